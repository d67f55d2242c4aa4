package host

import (
	"context"
	"errors"
	"time"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A Swap replaces a domain's plugin while the game runs, so that neither plugin can hold the game up.
//
//  1. Off the frame loop, the new plugin starts and is given the domain's state.
//  2. The old one releases its device, and serves on without it.
//  3. Off the loop, the new one takes the device.
//  4. Between two frames the newest checkpoint moves across, and the old one is ended.
//
// A new plugin that fails or hangs is refused, and the old one gets its device back. An old
// one that has stopped answering is killed, and the new one is rebuilt from the journal.
type Swap struct {
	// Held keeps the swap from going past its first step. It is for a swap that is prepared ahead of its frame.
	Held bool

	domain *Domain
	plugin Plugin
	done   func(pause time.Duration, err error)
	cancel context.CancelFunc
	// isSplit says that the old plugin keeps its device, and goes on as a stage behind the new one.
	isSplit bool

	// next belongs to the step that is running off the loop, if there is one, and step delivers that step's end.
	next    *standby
	step    chan error
	working bool

	prepared   bool   // step 1 is done
	release    *entry // the request of step 2, once it is sent
	releasedAt time.Time
	activated  bool // step 3 has begun
	// patience is how long the loop waits for the new plugin in step 4, before it leaves that to a later frame.
	patience time.Duration
	// pause adds up how long the frame loop has worked on the swap.
	pause time.Duration
}

// unresponsiveAfter is how long a plugin may keep silent once its successor is ready. Killing one that was only
// slow changes nothing for the game, since the successor is sent whatever it left unanswered.
const unresponsiveAfter = 200 * time.Millisecond

var errUnresponsive = errors.New("it doesn't answer, and its successor is ready")

// BeginSwap starts preparing a plugin, for a domain with no swap under way. Advance or AdvanceSwaps carries it on.
// When it is over, done is called with nil, a *Refused or ErrAbandoned.
func (d *Domain) BeginSwap(plugin Plugin, done func(pause time.Duration, err error)) *Swap {
	return d.beginSwap(plugin, d.requirements(), done)
}

func (d *Domain) beginSwap(plugin Plugin, requirements requirements, done func(time.Duration, error)) *Swap {
	ctx, cancel := context.WithCancel(d.host.ctx)
	s := &Swap{domain: d, plugin: plugin, done: done, cancel: cancel, step: make(chan error, 1), patience: 4 * time.Millisecond}
	d.swap = s
	target := d.journal.base.snapshot()
	s.offLoop(func() (err error) {
		s.next, err = requirements.start(ctx, plugin, target)
		return err
	})
	return s
}

// Swap gives the domain's swap that is under way, or nil.
func (d *Domain) Swap() *Swap { return d.swap }

// ErrAbandoned ends a swap whose game has ended.
var ErrAbandoned = errors.New("the game ended first")

// A Refused is why a swap was given up. The old plugin serves on.
type Refused struct{ Cause error }

func (r *Refused) Error() string {
	if f, is := errors.AsType[*fault.Fault](r.Cause); is && f.Hint != "" && f.Code == fault.PluginCrashed {
		return Reason(f) + ". " + f.Hint
	}
	return Reason(r.Cause)
}

func (r *Refused) Unwrap() error { return r.Cause }

// AdvanceSwaps takes the steps that are ready, of every swap. Its error ends the run.
func (h *Host) AdvanceSwaps() error {
	for _, d := range h.all {
		if d.swap != nil {
			if err := d.swap.Advance(0); err != nil {
				return err
			}
		}
	}
	return nil
}

// AbandonSwaps gives up the swaps under way, because their game is ending.
func (h *Host) AbandonSwaps() {
	for _, d := range h.all {
		d.abandonSwap()
	}
}

func (d *Domain) abandonSwap() {
	if s := d.swap; s != nil {
		s.cancel()
		if !s.working || <-s.step == nil {
			s.next.Close()
		}
		s.refuse(ErrAbandoned)
	}
}

// Advance takes the steps that are ready, or become so within the wait. Its error ends the run.
//
// The old plugin may fail while Advance waits for it. The listener may then call Advance
// again from its Panic screen, and the swap is what makes the domain serve again.
func (s *Swap) Advance(wait time.Duration) error {
	deadline := time.Now().Add(wait)
	for progress := true; progress && !s.isOver(); {
		start := time.Now()
		var err error
		if progress, err = s.takeStep(deadline); err != nil {
			return err
		}
		if progress {
			s.pause += time.Since(start)
		}
	}
	return nil
}

func (s *Swap) isOver() bool { return s.domain.swap != s }

func (s *Swap) takeStep(deadline time.Time) (progress bool, err error) {
	switch d := s.domain; {
	case s.working:
		return s.collectStep(time.Until(deadline)), nil
	case s.Held || s.isSplit && !d.Serving():
		return false, nil
	case s.release == nil && !s.isSplit:
		s.release, s.releasedAt = d.tell(wire.Request{Op: wire.OpRelease}), time.Now()
	case d.isDue(s.release):
		return s.awaitRelease(deadline)
	case len(d.commands) > 0 || len(d.unanswered) > 0:
		// The old plugin must be idle, or both could work on one device or file.
		return true, d.Settle()
	case !s.activated:
		s.passDevice()
	default:
		return s.switchOver(deadline), nil
	}
	return true, nil
}

func (s *Swap) offLoop(step func() error) {
	s.working = true
	s.domain.host.background.Go(func() {
		s.step <- step()
		s.domain.host.Wake()
	})
}

// collectStep reports whether the step off the loop has ended within the wait. One that failed ends the swap.
func (s *Swap) collectStep(wait time.Duration) bool {
	if wait <= 0 && len(s.step) == 0 {
		return false
	}
	var timeout <-chan time.Time
	if len(s.step) == 0 {
		timeout = time.After(wait)
	}
	select {
	case failure := <-s.step:
		if s.working, s.prepared = false, true; failure != nil {
			s.refuse(failure)
		}
		return true
	case <-timeout:
		return false
	}
}

// awaitRelease waits only a moment beyond the deadline, since closing a window can take longer than a frame.
func (s *Swap) awaitRelease(deadline time.Time) (progress bool, err error) {
	const moment = 2 * time.Millisecond
	if err := s.domain.pollReplies(moment); err != nil || !s.domain.isDue(s.release) {
		return true, err
	}
	if time.Since(s.releasedAt) > unresponsiveAfter {
		return true, s.takeOver()
	}
	return time.Now().Before(deadline), nil
}

func (s *Swap) passDevice() {
	d, next := s.domain, s.next
	if d.endpoint != nil && !s.isSplit {
		d.endpoint.SetActive(false)
	}
	s.activated = true
	target := d.journal.base.snapshot()
	s.offLoop(func() error {
		next.sendState(target)
		if err := next.await(); err != nil {
			return err
		}
		return next.activate()
	})
}

// switchOver reports whether the swap is over. If the new plugin is slow to restore, the game goes on
// meanwhile, and the next try has a newer checkpoint and more patience.
func (s *Swap) switchOver(deadline time.Time) bool {
	start, d := time.Now(), s.domain
	s.next.sendState(d.journal.base.snapshot())
	err := s.next.awaitFor(max(s.patience, time.Until(deadline)))
	s.pause += time.Since(start)
	switch {
	case err == errNotYet:
		s.patience *= 2
		s.offLoop(s.next.await)
		return false
	case err != nil:
		s.refuse(err)
		return true
	}
	if s.isSplit {
		d.Split(s.plugin)
	} else {
		d.host.closeInBackground(d.detach())
		d.plugins = append([]Plugin{s.plugin}, d.plugins[min(1, len(d.plugins)):]...)
	}
	d.crashes, d.swap = crashLog{}, nil
	d.adopt(s.next)
	d.Resume()
	s.cancel()
	s.done(s.pause, nil)
	return true
}

// canTakeOver reports whether the new plugin is ready to replace an old one that doesn't answer.
func (s *Swap) canTakeOver() bool {
	if s.working {
		s.collectStep(0)
	}
	return s.prepared && !s.Held && !s.isSplit && !s.isOver()
}

// takeOver kills the old plugin, and finishes the swap at once, since nothing serves meanwhile.
// That is no Panic. If the new plugin is refused after all, the old one is started again.
func (s *Swap) takeOver() error {
	d := s.domain
	d.detach().Fail(&wire.Refusal{Reason: errUnresponsive.Error()})
	if err := s.Advance(wire.Forever); err != nil || d.endpoint != nil {
		return err
	}
	return d.revive()
}

// revive starts the plugin again, whose end was no Panic.
func (d *Domain) revive() error {
	if failure := d.Respawn(); failure != nil {
		f, err := d.StartFault(failure)
		if err != nil {
			return err
		}
		return d.host.listener.Panic(d, f)
	}
	d.Resume()
	return nil
}

// refuse gives the device back to the old plugin. The new one is gone already.
func (s *Swap) refuse(cause error) {
	d := s.domain
	d.swap = nil
	s.cancel()
	if s.release != nil && d.endpoint != nil && d.host.ctx.Err() == nil {
		d.endpoint.SetActive(true)
		d.tell(wire.Request{Op: wire.OpActivate})
		d.host.listener.Replaced(d)
	}
	if cause != ErrAbandoned {
		cause = &Refused{cause}
	}
	s.done(s.pause, cause)
}
