package host

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// Start starts an endpoint for each wanted domain that has none, side by side, and calls
// meanwhile as they come up. Where a plugin can't serve, its fallback does.
// It gives an error, or nil, for each of All; those that did start are left running.
func (h *Host) Start(wanted func(*Domain) bool, meanwhile func()) []error {
	started := make([]*standby, len(h.all))
	failures := make([]error, len(h.all))
	var group sync.WaitGroup
	for i, d := range h.all {
		if d.endpoint == nil && d.swap == nil && wanted(d) {
			group.Go(func() { started[i], failures[i] = d.startWithFallbacks() })
		}
	}
	meanwhile()
	group.Wait()
	for i, d := range h.all {
		if started[i] != nil {
			d.adopt(started[i])
			d.Resume()
		}
	}
	return failures
}

func (d *Domain) startWithFallbacks() (*standby, error) {
	for {
		endpoint, err := d.start()
		if err == nil || len(d.plugins) == 1 || d.host.ctx.Err() != nil {
			return endpoint, err
		}
		d.Log.Warn(fmt.Sprintf("%s; using %s instead", Reason(err), d.plugins[1].Identity().Name))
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

// start makes an endpoint of the plugin in use, as of the last checkpoint.
func (d *Domain) start() (*standby, error) {
	plugin := d.standIn
	if plugin == nil {
		plugin = d.plugins[0]
	}
	next, err := d.requirements().start(d.host.ctx, plugin, d.journal.base.snapshot())
	// In mid-swap, the device is the successor's to take.
	if err == nil && (d.swap == nil || d.swap.release == nil) {
		err = next.activate()
	}
	if err != nil {
		return nil, err
	}
	return next, nil
}

// Require sets what a game needs of the domain's plugins, and checks the present one. Unless
// that is only too old, which gives ErrOutdated, one that falls short is a Panic.
func (d *Domain) Require(needs Needs) error {
	d.needs = needs
	for d.endpoint != nil {
		problem := d.requirements().check(d.endpoint.Info())
		if problem == nil || problem == ErrOutdated {
			return problem
		}
		if err := d.fail(problem); err != nil {
			return err
		}
	}
	return nil
}

// adopt makes an endpoint the domain's, with the journal still held back.
func (d *Domain) adopt(s *standby) {
	d.listenTo(s.Endpoint)
	d.held = true
	d.host.wakeOnDeath(s.Endpoint)
	d.host.listener.Replaced(d)
	for _, event := range s.early {
		d.host.listener.ApplyEffect(d, event)
	}
}

func (d *Domain) listenTo(e Endpoint) {
	d.endpoint = e
	e.Listen(func(event wire.Effect) { d.host.listener.ApplyEffect(d, event) }, d.whileWaiting)
}

// detach takes the endpoint, if any, from the domain. What it has not answered is still in the journal.
func (d *Domain) detach() Endpoint {
	e := d.endpoint
	d.endpoint, d.unanswered, d.unansweredBytes = nil, nil, 0
	return e
}

// Respawn starts an endpoint after a Panic, as of the last checkpoint. It takes the
// console's own commands, but the game's wait for Resume, since one may be what kills it.
func (d *Domain) Respawn() error {
	endpoint, err := d.start()
	if err != nil {
		d.crashes.add(time.Now(), d.journal.firstUncommitted())
		return err
	}
	d.Restarts++
	d.adopt(endpoint)
	return nil
}

// Resume sends a respawned endpoint the journal.
func (d *Domain) Resume() {
	if d.endpoint == nil || !d.held {
		return
	}
	d.held = false
	for _, e := range d.journal.entries {
		// A fallback may lack optional commands that its predecessor was sent.
		served := e.WithoutDeclined(d.Contract, d.endpoint.Info().Served).Data
		d.journal.bytes -= len(e.Data) - len(served)
		e.Data = served
		d.send(e)
	}
}

// KeepsCrashing reports whether rebuilding the plugin in use has stopped helping.
func (d *Domain) KeepsCrashing() bool { return d.crashes.overLimit() }

// FallBack moves on to the next plugin, if there is one. Respawn starts it.
func (d *Domain) FallBack() bool {
	// A swap may have put one of the fallbacks in use.
	current := d.Plugin()
	next := slices.IndexFunc(d.plugins, func(p Plugin) bool {
		return p.Identity().Name != current.Name || p.Identity().Path != current.Path
	})
	if next < 0 {
		return false
	}
	d.plugins, d.crashes = d.plugins[next:], crashLog{}
	return true
}

// DropFallbacks leaves the domain with only the plugin in use.
func (d *Domain) DropFallbacks() { d.plugins = d.plugins[:1] }

// fail ends the endpoint, and lets the listener decide how to go on.
func (d *Domain) fail(cause error) error {
	if err := d.host.ctx.Err(); err != nil {
		return err
	}
	d.crashes.add(time.Now(), d.journal.firstUncommitted())
	return d.host.listener.Panic(d, d.detach().Fail(cause))
}

// StartFault makes a Panic of whatever kept the domain's plugin from starting. An interruption is none, and is passed on.
func (d *Domain) StartFault(failure error) (*fault.Fault, error) {
	if err := d.host.ctx.Err(); err != nil {
		return nil, err
	}
	if f, is := errors.AsType[*fault.Fault](failure); is {
		return f, nil
	}
	f := fault.OfPlugin(failure, d.Culprit(d.Plugin().Name))
	f.Message = failure.Error() // it names the plugin already
	return f, nil
}

// Reset forgets a game, and leaves the endpoint in its initial state for the next.
func (d *Domain) Reset() error {
	if err := d.Settle(); err != nil {
		return err
	}
	for _, request := range d.forgetGame() {
		d.tell(request)
	}
	return nil
}

// Stop forgets a game and ends the endpoint. Start makes another, at the Site then set.
func (d *Domain) Stop() {
	if e := d.detach(); e != nil {
		e.Close()
	}
	d.forgetGame()
}

func (d *Domain) forgetGame() []wire.Request {
	d.commands, d.needs = nil, Needs{}
	return d.journal.clear()
}
