package host

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// Add gives the host a domain, with the plugins to try for it in order. Start starts it.
func (h *Host) Add(site Site, plugins []Plugin) *Domain {
	d := &Domain{Site: site, Index: len(h.Domains), host: h, plugins: plugins}
	h.Domains = append(h.Domains, d)
	return d
}

// Start starts a process for each domain that has none, side by side, and calls
// meanwhile as they come up. Where a plugin can't serve, its fallback does.
// It gives an error, or nil, for each domain; those that did start are left running.
func (h *Host) Start(meanwhile func()) []error {
	started := make([]*Process, len(h.Domains))
	failures := make([]error, len(h.Domains))
	var group sync.WaitGroup
	for i, d := range h.Domains {
		if d.process == nil {
			group.Go(func() { started[i], failures[i] = d.startFirstAble() })
		}
	}
	meanwhile()
	group.Wait()
	for i, d := range h.Domains {
		if started[i] != nil {
			d.adopt(started[i])
			d.Resume()
		}
	}
	return failures
}

func (d *Domain) startFirstAble() (*Process, error) {
	for {
		p, err := d.start()
		if err == nil || len(d.plugins) == 1 || d.host.ctx.Err() != nil {
			return p, err
		}
		d.Log.Warn(fmt.Sprintf("%s; using %s instead", Reason(err), d.plugins[1].Name))
		d.plugins = d.plugins[1:]
	}
}

// Reason gives an error from starting a plugin as one plain line.
func Reason(err error) string {
	f, is := errors.AsType[*fault.Fault](err)
	if !is {
		return err.Error()
	}
	if len(f.Stderr) > 0 {
		return wire.PrintableLine(fmt.Sprintf("%s: %s", f.Message, f.Stderr[0]))
	}
	return wire.PrintableLine(f.Message)
}

// start makes a process of the plugin in use, as of the last checkpoint.
func (d *Domain) start() (*Process, error) {
	p, err := d.requirements().prepare(d.host.ctx, d.Plugin(), d.state.snapshot())
	if err != nil || d.released {
		return p, err
	}
	if err := p.activate(); err != nil {
		return nil, p.abandon(err)
	}
	return p, nil
}

// requirements is a copy of what a domain asks of a plugin, which other goroutines can hold.
type requirements struct {
	site  Site
	needs []int
	exact bool
}

func (d *Domain) requirements() requirements { return requirements{d.Site, d.Needs, d.Exact} }

func (r requirements) prepare(ctx context.Context, plugin Plugin, target state) (*Process, error) {
	p, err := Launch(ctx, plugin, r.site)
	if err != nil {
		return nil, err
	}
	if err = p.Greet(); err == nil {
		err = r.check(p)
	}
	if err == nil && r.exact && p.Announcement.Approximate {
		p.Close()
		return nil, fmt.Errorf("the %s plugin %s is approximate, and this run needs exact output", r.site.Contract.Domain, plugin.Name)
	}
	if err == nil {
		err = p.bringTo(target)
	}
	if err != nil {
		return nil, p.abandon(err)
	}
	return p, nil
}

func (r requirements) check(p *Process) error {
	for i, call := range r.site.Contract.Calls {
		if !p.Served[i] && (call.Console || slices.Contains(r.needs, i)) {
			return &wire.BadMetadata{Problem: fmt.Sprintf("it doesn't serve the call %s version %d, which this game needs (its contract is version %d, the console's %d)",
				call.Name, call.Version, p.Announcement.ContractVersion, r.site.Contract.Version)}
		}
	}
	return nil
}

// Require sets the calls that a game uses, and checks that the present process serves them.
func (d *Domain) Require(calls []int) error {
	d.Needs = calls
	for d.process != nil {
		problem := d.requirements().check(d.process)
		if problem == nil {
			break
		}
		if err := d.fail(problem); err != nil {
			return err
		}
	}
	return nil
}

// adopt makes a prepared process the domain's, with the journal still held back.
func (d *Domain) adopt(p *Process) {
	d.process, d.held = p, true
	d.unanswered, d.unansweredBytes = nil, 0
	p.given = state{}
	p.OnWait = d.host.ctx.Err
	p.OnEvent = func(event wire.Effect) { _ = d.host.console.Effect(d, event) } // nobody waits on an event
	d.host.watch(p)
	d.host.console.Replaced(d)
}

// Respawn starts a process after a Panic, as of the last checkpoint. It takes the
// console's own commands, but the game's wait for Resume, since one may be what kills it.
func (d *Domain) Respawn() error {
	p, err := d.start()
	if err != nil {
		d.crashes.add(time.Now(), d.progress())
		return err
	}
	d.Restarts++
	d.adopt(p)
	return nil
}

// Resume sends a respawned process the journal.
func (d *Domain) Resume() {
	if d.process == nil || !d.held {
		return
	}
	d.held = false
	for _, e := range d.journal {
		d.send(e)
	}
}

// KeepsCrashing reports whether rebuilding the plugin in use has stopped helping.
func (d *Domain) KeepsCrashing() bool { return d.crashes.hopeless() }

// FallBack moves on to the next plugin, if there is one. Respawn starts it.
func (d *Domain) FallBack() bool {
	// A swap may have put one of the fallbacks in use.
	next := slices.IndexFunc(d.plugins, func(p Plugin) bool { return p.Name != d.Plugin().Name || p.Path != d.Plugin().Path })
	if next < 0 {
		return false
	}
	d.plugins, d.crashes = d.plugins[next:], crashLog{}
	return true
}

// DropFallbacks leaves the domain with only the plugin in use.
func (d *Domain) DropFallbacks() { d.plugins = d.plugins[:1] }

// fail ends the process, and lets the console decide how to go on.
func (d *Domain) fail(cause error) error {
	if err := d.host.ctx.Err(); err != nil {
		return err
	}
	p := d.process
	d.process, d.unanswered, d.unansweredBytes = nil, nil, 0
	d.crashes.add(time.Now(), d.progress())
	return d.host.console.Panic(d, p.Fail(cause))
}

// progress is the first request that no process has answered yet.
func (d *Domain) progress() uint64 {
	for _, e := range d.journal {
		if !e.committed {
			return e.Seq
		}
	}
	return 0
}

// Reset forgets a game, and leaves the process in its initial state for the next.
func (d *Domain) Reset() error {
	if err := d.Settle(); err != nil {
		return err
	}
	for _, e := range d.journal {
		d.state.apply(&e.Request)
	}
	requests := d.state.requestsTo(state{})
	d.forget()
	for _, request := range requests {
		if d.process != nil {
			d.send(&entry{Request: request})
		}
	}
	return nil
}

// Stop forgets a game and ends the process. Start makes another, at the Site then set.
func (d *Domain) Stop() {
	if d.process != nil {
		d.process.Close()
	}
	d.process, d.unanswered, d.unansweredBytes = nil, nil, 0
	d.forget()
}

func (d *Domain) forget() {
	d.state, d.journal, d.journalBytes, d.commands, d.Needs = state{}, nil, 0, nil, nil
}
