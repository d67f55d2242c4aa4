// Package host runs domains on plugins, and outlives any of those.
//
// Plugins are disposable because a Domain can always rebuild one. Its journal keeps the assets handed over, the
// last checkpoint, and the requests since. A new Endpoint gets those three in that order, and is then where the
// old one was. A swap and a recovery differ only in when that happens.
//
// An Endpoint is the one seam to a running plugin. Package process makes one of a confined go-plugin process,
// and package inprocess of Go code in this process.
//
// Beside the domains that a game calls, a host has stages, which are sent a domain's finished frames: filters,
// mirrors, and a display behind a renderer. A stage is a Domain too, so it is rebuilt and swapped the same way.
//
// All of a Host belongs to one goroutine, the frame loop. It sends without waiting and reads replies when it
// needs them, so no message changes hands between goroutines. Only endpoints that don't serve yet, or any more,
// are worked on elsewhere.
//
// The package names no domain: what it knows of one is its contract.
package host

import (
	"context"
	"sync"
	"time"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A Listener is what a Host reports to, on the frame loop.
type Listener interface {
	// CheckEffects sees all of a reply's effects before any is applied, and changes nothing.
	// A *wire.BadReply makes the reply a Panic.
	CheckEffects(d *Domain, effects []wire.Effect) error
	// ApplyEffect carries out a checked effect or an event. Its bytes are valid only
	// during the call, and it may send to domains but not wait for them.
	ApplyEffect(d *Domain, effect wire.Effect)
	// Panic is told that a domain's endpoint has failed and is gone. It returns
	// nil when the domain serves again, and the interrupted call then goes on.
	Panic(d *Domain, f *fault.Fault) error
	// Replaced is told that a domain's device has a new owner.
	Replaced(d *Domain)
	// Removed is told that a stage is gone for good.
	Removed(d *Domain)
	// Waiting is called every few milliseconds while a plugin keeps the frame loop waiting.
	// It may begin a swap or remove a stage, and must do nothing else with a domain.
	Waiting()
}

// A Host is a console's domains.
type Host struct {
	// Domains are those that a game calls.
	Domains []*Domain

	// all is those and then the stages. It is replaced and never changed in place, since a loop over it may add or remove one.
	all      []*Domain
	ctx      context.Context
	listener Listener
	wake     chan struct{}
	timer    *time.Timer
	// background counts the goroutines that start or end endpoints.
	background sync.WaitGroup
}

// New makes a host without domains. Every wait ends when the context does.
func New(ctx context.Context, listener Listener) *Host {
	return &Host{ctx: ctx, listener: listener, wake: make(chan struct{}, 1), timer: time.NewTimer(time.Hour)}
}

// Add gives the host a domain, with at least one plugin to try for it, in order. Start starts it.
func (h *Host) Add(site Site, plugins []Plugin) *Domain {
	d := &Domain{Site: site, Index: len(h.Domains), host: h, plugins: plugins}
	h.Domains, h.all = append(h.Domains, d), append(h.all, d)
	return d
}

// Domain finds a domain by its name, or gives nil.
func (h *Host) Domain(name string) *Domain {
	for _, d := range h.Domains {
		if d.Contract.Domain == name {
			return d
		}
	}
	return nil
}

// Poll sends the commands that are waiting, takes in what has come, and
// notices dead plugins. It doesn't wait.
func (h *Host) Poll() error {
	if err := h.ctx.Err(); err != nil {
		return err
	}
	for _, d := range h.all {
		d.flush()
		if err := d.pollReplies(0); err != nil {
			return err
		}
		if d.endpoint != nil && hasEnded(d.endpoint) {
			if err := d.fail(wire.ErrClosed); err != nil {
				return err
			}
		}
	}
	return nil
}

// Idle sleeps until a time, or until Wake is called or a plugin dies, and then polls.
func (h *Host) Idle(until time.Time) error {
	const largeBacklog = 256 << 10
	for _, d := range h.all {
		// A large frame doesn't fit the connection, and only moves on while someone waits on it.
		for d.unansweredBytes > largeBacklog && d.Role != Mirror && time.Now().Before(until) {
			if err := d.pollReplies(time.Until(until)); err != nil {
				return err
			}
		}
	}
	h.timer.Reset(time.Until(until))
	select {
	case <-h.timer.C:
	case <-h.wake:
	case <-h.ctx.Done():
	}
	return h.Poll()
}

// Wake ends the current or the next Idle. Any goroutine may call it.
func (h *Host) Wake() {
	select {
	case h.wake <- struct{}{}:
	default:
	}
}

// Close gives up the swaps under way, and ends every endpoint.
func (h *Host) Close() {
	h.AbandonSwaps()
	for _, d := range h.all {
		h.closeInBackground(d.detach())
	}
	h.background.Wait()
	h.timer.Stop()
}

// closeInBackground ends an endpoint without holding up the frame loop.
func (h *Host) closeInBackground(e Endpoint) {
	if e != nil {
		e.SetActive(false)
		h.background.Go(e.Close)
	}
}

// wakeOnDeath has an endpoint's end noticed even if nobody calls it.
func (h *Host) wakeOnDeath(e Endpoint) {
	go func() {
		<-e.Done()
		h.Wake()
	}()
}
