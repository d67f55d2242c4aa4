package host

import (
	"context"
	"errors"
	"time"

	"github.com/prometeu-go/prometeu/core/fault"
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
	step                     chan error
	working, activated, over bool
	outcome                  error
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
	s.working = true
	s.domain.host.background.Go(func() {
		s.step <- step()
		s.domain.host.Wake()
	})
}

// A Refused is why a swap was given up. The old plugin serves on.
type Refused struct{ Cause error }

func (r *Refused) Error() string {
	if f, is := errors.AsType[*fault.Fault](r.Cause); is && f.Hint != "" && f.Code == fault.PluginCrashed {
		return Reason(f) + ". " + f.Hint
	}
	return Reason(r.Cause)
}

// Advance takes the steps that are ready, or with wait all of them, and reports
// whether the swap is over. An error that is no *Refused ends the run.
//
// The old process may fail while Advance waits for it. The console may then call
// Advance again from its Panic screen, and the swap is what mends the domain.
func (s *Swap) Advance(wait bool) (over bool, err error) {
	for !s.over && (!s.working || wait || len(s.step) > 0) {
		start := time.Now()
		s.takeStep()
		s.Pause += time.Since(start)
	}
	return s.over, s.outcome
}

func (s *Swap) takeStep() {
	switch d := s.domain; {
	case s.working:
		s.working = false
		if failure := <-s.step; failure != nil {
			s.refuse(failure)
		}
	case !d.released:
		d.released = true
		if d.process != nil {
			d.send(&entry{Request: wire.Request{Op: wire.OpRelease}})
		}
	case len(d.commands) > 0 || len(d.unanswered) > 0:
		// The old process must be idle, or both could work on one device or file.
		if err := d.Settle(); err != nil {
			s.Abandon()
			s.outcome = err
		}
	case !s.activated:
		s.passDevice()
	default:
		s.switchOver()
	}
}

func (s *Swap) passDevice() {
	d, next := s.domain, s.next
	if d.process != nil {
		d.process.leaveTerminal()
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
}

func (s *Swap) switchOver() {
	d := s.domain
	if err := s.next.bringTo(d.state.snapshot()); err != nil {
		s.refuse(s.next.abandon(err))
		return
	}
	d.host.retire(d.process)
	d.plugins = append([]Plugin{s.plugin}, d.plugins[1:]...)
	d.crashes = crashLog{}
	s.end(nil)
	d.adopt(s.next)
	d.Resume()
}

// refuse gives the device back to the old process. The new one is gone already.
func (s *Swap) refuse(cause error) {
	d := s.domain
	if err := d.host.ctx.Err(); err != nil {
		s.end(err)
		return
	}
	if d.released && d.process != nil {
		d.process.takeTerminal()
		d.send(&entry{Request: wire.Request{Op: wire.OpActivate}})
		d.host.console.Replaced(d)
	}
	s.end(&Refused{cause})
}

func (s *Swap) end(outcome error) {
	s.cancel()
	s.over, s.outcome, s.domain.released = true, outcome, false
}

// Abandon ends a swap, if it isn't over, because its game is ending.
func (s *Swap) Abandon() {
	if s.over {
		return
	}
	s.cancel()
	if !s.working || <-s.step == nil {
		s.next.Close()
	}
	s.refuse(context.Canceled)
}
