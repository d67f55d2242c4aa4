package host

import (
	"context"
	"time"

	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A Swap replaces a domain's plugin while the game runs.
//
// The slow steps, starting the new process and letting it take the device, are
// made off the frame loop, and the old process serves all the while. The loop
// itself only has the old one release its device, and later moves the newest
// checkpoint across.
type Swap struct {
	// Pause adds up how long the frame loop has worked on the swap.
	Pause time.Duration

	domain *Domain
	plugin Plugin
	cancel context.CancelFunc
	next   *Process
	// step delivers the end of the step that is running off the loop.
	step      chan error
	activated bool
}

// BeginSwap starts preparing a plugin. Advance carries the swap on.
func (d *Domain) BeginSwap(plugin Plugin) *Swap {
	ctx, cancel := context.WithCancel(d.host.ctx)
	s := &Swap{domain: d, plugin: plugin, cancel: cancel, step: make(chan error, 1)}
	requirements, target := d.requirements(), d.state.snapshot()
	s.offLoop(func() (err error) {
		s.next, err = requirements.prepare(ctx, plugin, target)
		return err
	})
	return s
}

func (s *Swap) offLoop(step func() error) {
	s.domain.host.background.Go(func() {
		s.step <- step()
		s.domain.host.Wake()
	})
}

// A Refused is why a swap was given up. The old plugin serves on.
type Refused struct{ Cause error }

func (r *Refused) Error() string { return Reason(r.Cause) }

// Advance takes the steps that are ready, or with wait all of them, and reports
// whether the swap is over. An error that is no *Refused ends the run.
func (s *Swap) Advance(wait bool) (over bool, err error) {
	for wait || len(s.step) > 0 {
		start := time.Now()
		failure := <-s.step
		switch {
		case failure != nil:
			over, err = true, s.refuse(failure)
		case !s.activated:
			err = s.passDevice()
		default:
			over, err = true, s.switchOver()
		}
		s.Pause += time.Since(start)
		if over || err != nil {
			s.cancel()
			return true, err
		}
	}
	return false, nil
}

func (s *Swap) passDevice() error {
	d, next := s.domain, s.next
	d.released = true
	if old := d.process; old != nil {
		d.send(&entry{Request: wire.Request{Op: wire.OpRelease}})
		if err := d.Settle(); err != nil {
			d.host.retire(next)
			return err
		}
		old.leaveTerminal()
	}
	s.activated = true
	target := d.state.snapshot()
	s.offLoop(func() error {
		err := next.bringTo(target)
		if err == nil {
			err = next.activate()
		}
		if err != nil {
			return next.abandon(err)
		}
		return nil
	})
	return nil
}

func (s *Swap) switchOver() error {
	d := s.domain
	// The old process must be idle first, or both could work on one file.
	if err := d.Settle(); err != nil {
		d.host.retire(s.next)
		return err
	}
	if err := s.next.bringTo(d.state.snapshot()); err != nil {
		return s.refuse(s.next.abandon(err))
	}
	d.host.retire(d.process)
	d.plugins = append([]Plugin{s.plugin}, d.plugins[1:]...)
	d.crashes, d.released = crashLog{}, false
	d.adopt(s.next)
	d.Resume()
	return nil
}

// refuse gives the device back to the old process. The new one is gone already.
func (s *Swap) refuse(cause error) error {
	d := s.domain
	if err := d.host.ctx.Err(); err != nil {
		return err
	}
	if d.released && d.process != nil {
		d.process.takeTerminal()
		d.send(&entry{Request: wire.Request{Op: wire.OpActivate}})
		d.host.console.Replaced(d)
	}
	d.released = false
	return &Refused{cause}
}

// Abandon ends a swap that isn't over, because its game is ending.
func (s *Swap) Abandon() {
	s.cancel()
	if <-s.step == nil {
		s.next.Close()
	}
	_ = s.refuse(context.Canceled)
}
