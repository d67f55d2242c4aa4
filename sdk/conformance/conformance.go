// Package conformance grades a plugin without a game.
//
// A case is a recording: a script runs against the domain's reference plugin,
// undisturbed, and its requests and replies are kept. One player then sends
// those requests to the plugin under test, swapping or crashing it where the
// script says, and stops at the first reply that differs. The same player plays
// the traces of real games: see Replay.
//
// The package starts no process. It reaches plugins through a Dialer, and gives
// them only scratch files.
//
// The cases_*.go files hold the scripts, and script.go records one. player.go plays a recording, rebuild.go acts out
// the console's swaps and recoveries, and compare*.go judge a reply. To add a check, write a script that makes the
// calls: it needs no expected pixels or samples, since the reference gives those.
package conformance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// Options adjust Check. The zero value runs every case.
type Options struct {
	// Only names the cases to run.
	Only []string
	// Progress, if set, is given each result as it comes.
	Progress func(Result)
}

// A Report is the grade of one plugin.
type Report struct {
	Domain      string   `json:"domain"`
	Plugin      string   `json:"plugin"`
	Approximate bool     `json:"approximate"`
	Passed      bool     `json:"passed"`
	Results     []Result `json:"cases"`
}

// A Result is the outcome of one case.
type Result struct {
	Name string `json:"name"`
	// Rule is what the case holds the plugin to.
	Rule   string `json:"rule"`
	Passed bool   `json:"passed"`
	// Skipped says why a case that counts as passed doesn't apply to the plugin.
	Skipped string   `json:"skipped,omitempty"`
	Seconds float64  `json:"seconds"`
	Failure *Failure `json:"failure,omitempty"`
}

// Failed names the cases that failed.
func (r *Report) Failed() []string {
	var names []string
	for _, result := range r.Results {
		if !result.Passed {
			names = append(names, result.Name)
		}
	}
	return names
}

// Check runs a domain's cases, each on a new instance of the plugin. If the
// plugin can't even start, that is the only result. The error is for a check
// that couldn't be made, not for one that failed.
//
// A domain beyond the five has no reference, so its plugin is held to its own
// undisturbed replies.
func Check(ctx context.Context, c *contract.Contract, dial Dialer, options Options) (*Report, error) {
	suite := suiteFor(c, dial)
	cases, err := suite.choose(options.Only)
	if err != nil {
		return nil, err
	}
	report := &Report{Domain: c.Domain, Passed: true}
	suite.announcement = announcementOf(ctx, c, dial)
	for _, each := range cases {
		began := time.Now()
		result := Result{Name: each.name, Rule: each.rule}
		var err error
		if suite.isOlder() && each.since > suite.announcement.ContractVersion {
			err = skipped("it needs a later version of the contract")
		} else {
			err = suite.run(ctx, each, dial, report)
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if reason, is := errors.AsType[skipped](err); is {
			result.Skipped, err = string(reason), nil
		}
		if err != nil && !errors.As(err, &result.Failure) {
			return nil, fmt.Errorf("case %s: %w", each.name, err)
		}
		result.Passed, result.Seconds = err == nil, time.Since(began).Seconds()
		report.Passed = report.Passed && result.Passed
		report.Results = append(report.Results, result)
		if options.Progress != nil {
			options.Progress(result)
		}
		if !result.Passed && each.name == startCase {
			break
		}
	}
	return report, nil
}

// A testCase is a named script, or else a probe.
type testCase struct {
	name, rule string
	write      func(*script)
	// since is the first version of the contract that has all that the case uses, if that isn't 1.
	since int
	probe func(*probe)
	// contract, if set, derives the contract that the console has in this case.
	contract func(*contract.Contract) *contract.Contract
}

// A suite is all that is known about checking one domain.
type suite struct {
	contract  *contract.Contract
	reference Dialer
	// ownReference says that the reference is the plugin under test.
	ownReference bool
	// prepare gives every case its files and assets.
	prepare func(*script)
	cases   []testCase
	// announcement is the subject's, or zero if it couldn't be had.
	announcement wire.Announcement
}

// announcementOf leaves a plugin that doesn't start to the first case, which says why.
func announcementOf(ctx context.Context, c *contract.Contract, dial Dialer) wire.Announcement {
	if c.Version == 1 {
		return wire.Announcement{}
	}
	p := &player{ctx: ctx, contract: c, subject: dial}
	defer p.close()
	_ = p.start()
	return p.announcement
}

func (s suite) isOlder() bool {
	return s.announcement.Domain != "" && s.announcement.ContractVersion < s.contract.Version
}

// skips reports whether a call is left out of the generic cases, because the subject was made before it.
func (s suite) skips(call *contract.Call) bool {
	return s.isOlder() && !slices.Contains(s.announcement.Calls, wire.CallID{Name: call.Name, Version: call.Version, Signature: call.Signature()})
}

func suiteFor(c *contract.Contract, subject Dialer) suite {
	known := map[string]func() suite{
		"gfx": gfxSuite, "audio": audioSuite, "assets": assetsSuite, "fs": fsSuite, "system": systemSuite,
	}
	s := suite{reference: subject, ownReference: true, prepare: func(*script) {}}
	if build := known[c.Domain]; build != nil {
		s = build()
	}
	s.contract, s.cases = c, slices.Concat(genericCases(), s.cases, deviceCases[c.Domain])
	if size := frameSizes[c.Domain]; size > 0 {
		s.cases = filterCases(size)
	}
	return s
}

// referenceDialer serves one of the SDK's own implementations.
func referenceDialer(open func(*plugin.Session) (plugin.Handler, error)) Dialer {
	return InProcess(plugin.Plugin{Name: "reference", Open: open})
}

func (s suite) choose(only []string) ([]testCase, error) {
	if len(only) == 0 {
		return s.cases, nil
	}
	var names []string
	for _, each := range s.cases {
		names = append(names, each.name)
	}
	for _, name := range only {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("the %s domain has no case %q; it has %q", s.contract.Domain, name, names)
		}
	}
	return slices.DeleteFunc(slices.Clone(s.cases), func(each testCase) bool { return !slices.Contains(only, each.name) }), nil
}

// run records a case and plays it to the subject. A wrong plugin gives a *Failure.
func (s suite) run(ctx context.Context, each testCase, subject Dialer, report *Report) error {
	if each.probe != nil {
		return (&probe{ctx: ctx, contract: s.contract, dial: subject}).run(each.probe, report)
	}
	recorded := s.record(ctx, each)
	if recorded.err != nil && s.ownReference {
		return recorded.err
	} else if recorded.err != nil {
		return fmt.Errorf("the reference plugin failed: %v", recorded.err)
	}
	p := &player{ctx: ctx, contract: recorded.contract, subject: subject, shapeOnly: s.ownReference && s.contract.External}
	if !s.ownReference {
		p.reference = s.reference
	}
	defer func() {
		if p.announcement.Domain != "" {
			report.Plugin, report.Approximate = p.announcement.Name, p.announcement.Approximate
		}
		p.close()
	}()
	for _, record := range recorded.records {
		if err := p.play(record); err != nil {
			return err
		}
	}
	return nil
}
