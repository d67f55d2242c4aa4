// Package doctor finds out what works on this machine, and what would fix the rest.
//
// It doesn't guess from files and variables: it starts each plugin that the
// config would, confined as a game would have it, and reports what happened.
package doctor

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/internal/config"
	"github.com/prometeu-go/prometeu/internal/userdir"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// Finding is one thing that was looked at.
type Finding struct {
	Subject string
	Works   bool
	Summary string
	Notes   []string
	Fix     string
}

// Report is all the findings.
type Report struct {
	Findings []Finding
	// CanPlay says that every domain has a plugin that serves, if only a fallback.
	CanPlay bool
}

// Examine tries the machine under a config.
func Examine(ctx context.Context, settings *config.Config) Report {
	support := sandbox.Available()
	report := Report{Findings: []Finding{examineFolders(settings), examineSandbox(settings, support)}, CanPlay: true}
	findings, served := make([][]Finding, len(contract.Domains)), make([]bool, len(contract.Domains))
	var group sync.WaitGroup
	for i, domain := range contract.Domains {
		group.Go(func() { findings[i], served[i] = examineDomain(ctx, settings, domain, support) })
	}
	group.Wait()
	for i := range findings {
		report.Findings, report.CanPlay = append(report.Findings, findings[i]...), report.CanPlay && served[i]
	}
	return report
}

func examineFolders(settings *config.Config) Finding {
	finding := Finding{Subject: "files"}
	dir, err := settings.DataDir()
	if err == nil {
		finding.Summary = "saves and the library are in " + dir
		_, err = userdir.Runtime()
	}
	if finding.Works = err == nil; !finding.Works {
		finding.Summary = err.Error()
	}
	for _, file := range settings.Files {
		finding.Notes = append(finding.Notes, "config: "+file)
	}
	return finding
}

func examineSandbox(settings *config.Config, support sandbox.Support) Finding {
	switch {
	case settings.Unconfined():
		return Finding{Subject: "sandbox", Summary: "turned off: plugins can do all that you can",
			Fix: `leave out --sandbox=off, and sandbox = "off" in your config`}
	case !support.Confines():
		return Finding{Subject: "sandbox", Summary: "not available: " + support.Reason,
			Notes: []string{"built-in plugins run unconfined; any other is refused unless you pass --sandbox=off"},
			Fix:   "use Linux 5.13 or later with Landlock on, on amd64 or arm64"}
	}
	return Finding{Subject: "sandbox", Works: true, Summary: fmt.Sprintf("Landlock ABI %d and seccomp confine every plugin", support.ABI)}
}

// Print writes the report as a table.
func (r Report) Print(out io.Writer) error {
	width := 0
	for _, finding := range r.Findings {
		width = max(width, len(finding.Subject))
	}
	var text strings.Builder
	line := func(mark, subject, words string) {
		fmt.Fprintf(&text, "%-3s %-*s  %s\n", mark, width, wire.PrintableLine(subject), wire.PrintableLine(words))
	}
	for _, finding := range r.Findings {
		mark := "NO"
		if finding.Works {
			mark = "ok"
		}
		line(mark, finding.Subject, finding.Summary)
		for _, note := range finding.Notes {
			line("", "", note)
		}
		if finding.Fix != "" {
			line("", "", "fix: "+finding.Fix)
		}
	}
	_, err := io.WriteString(out, text.String())
	return err
}
