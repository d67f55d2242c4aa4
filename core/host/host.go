// Package host runs domains as plugin processes, and outlives any of them.
//
// Plugins are disposable because a Domain can always rebuild one. It keeps the
// assets handed over, the last checkpoint, and a journal of the requests since.
// A new process gets those three in that order, and is then where the old one
// was. A swap and a recovery differ only in when that happens.
//
// All of a Host belongs to one goroutine, the frame loop. It sends without
// waiting and reads replies when it needs them, so no message changes hands
// between goroutines. Only processes that don't serve yet, or any more, are
// worked on elsewhere.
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

// A Console is what a Host reports to, on the frame loop.
type Console interface {
	// Effect carries out a reply's effect or an event. Its bytes are valid only
	// during the call, and it may send to domains but not wait for them.
	Effect(d *Domain, effect wire.Effect) error
	// Panic is told that a domain's process has failed and is gone. It returns
	// nil when the domain serves again, and the interrupted call then goes on.
	Panic(d *Domain, f *fault.Fault) error
	// Replaced is told that a domain has a new process.
	Replaced(d *Domain)
}

// A Host is a console's domains.
type Host struct {
	Domains []*Domain

	ctx     context.Context
	console Console
	wake    chan struct{}
	timer   *time.Timer
	// background counts the goroutines that start or end processes.
	background sync.WaitGroup
}

// New makes a host without domains. Every wait ends when the context does.
func New(ctx context.Context, console Console) *Host {
	return &Host{ctx: ctx, console: console, wake: make(chan struct{}, 1), timer: time.NewTimer(time.Hour)}
}

// Poll sends the commands that are waiting, takes in what has come, and
// notices dead plugins. It doesn't wait.
func (h *Host) Poll() error {
	if err := h.ctx.Err(); err != nil {
		return err
	}
	for _, d := range h.Domains {
		d.flush()
		if err := d.pump(0); err != nil {
			return err
		}
		if d.process != nil && d.process.ended() {
			if err := d.fail(wire.ErrClosed); err != nil {
				return err
			}
		}
	}
	return nil
}

// Idle sleeps until a time, or until Wake is called or a plugin dies, and then polls.
func (h *Host) Idle(until time.Time) error {
	for _, d := range h.Domains {
		// A large frame doesn't fit the connection, and only moves on while someone waits on it.
		for d.unansweredBytes > largeBacklog && time.Now().Before(until) {
			if err := d.pump(time.Until(until)); err != nil {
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

const largeBacklog = 256 << 10

// Wake ends the current or the next Idle. Any goroutine may call it.
func (h *Host) Wake() {
	select {
	case h.wake <- struct{}{}:
	default:
	}
}

// Close ends every process. Swaps under way must have been abandoned first.
func (h *Host) Close() {
	for _, d := range h.Domains {
		h.retire(d.process)
		d.process = nil
	}
	h.background.Wait()
}

// retire ends a process without holding up the frame loop.
func (h *Host) retire(p *Process) {
	if p != nil {
		p.leaveTerminal()
		h.background.Go(p.Close)
	}
}

// watch raises the alarm when a process ends, so that its death is noticed even if nobody calls it.
func (h *Host) watch(p *Process) {
	go func() {
		<-p.done
		h.Wake()
	}()
}
