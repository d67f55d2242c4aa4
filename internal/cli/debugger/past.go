package debugger

import (
	"errors"
	"iter"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/vm"
	"github.com/prometeu-go/prometeu/internal/pbs/debug"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// errLeft ends a run of the past.
var errLeft = errors.New("left")

// A past runs the history again on a machine of its own, as a coroutine. No plugin knows of it.
type past struct {
	runner
	machine func() (*vm.Machine, error)
	reciter reciter

	// A run ends just before until. Each statement from watched on goes to visit, as do some before, and it may stop there.
	until, watched moment
	visit          func() (reason string)
	// keeps is a frame to make a keyframe of in passing, since the next step back will want it too.
	keeps int

	yield func(reason string) bool
	next  func() (string, bool)
	stop  func()
}

// Probe is the machine's.
func (p *past) Probe(m *vm.Machine, name string, flags []byte, told int64) (int64, error) {
	if name == pbx.ProbeFrame {
		if p.now.frame == p.keeps {
			p.history.keep(p.keeps, m)
		}
		return 0, nil
	}
	if p.now.tick = told; !p.now.isBefore(p.until) {
		return 0, errLeft
	}
	if reason := p.visit(); reason != "" && !p.yield(reason) {
		return 0, errLeft
	}
	return p.arm(flags, p.watched, p.until), p.ctx.Err()
}

// Trapped has nothing to do: the live game has met the same Trap.
func (*past) Trapped(*vm.Machine, *fault.Fault) {}

func (p *past) leave() {
	if p.stop != nil {
		p.stop()
	}
}

// run starts at a keyframe, and gives the reason of its first stop, or "" if it came to its end.
func (p *past) run(keyframe int) string {
	p.leave()
	p.next, p.stop = iter.Pull(func(yield func(string) bool) {
		p.yield = yield
		if err := p.play(keyframe); err != nil {
			p.editor.print("console", "the past can't be run again: "+err.Error()+"\n")
		}
	})
	reason, _ := p.next()
	return reason
}

func (p *past) play(keyframe int) error {
	m, err := p.machine()
	if err != nil {
		return err
	}
	p.View = debug.View{Info: &p.info, Memory: m}
	for number := keyframe; number <= p.history.last() && (moment{number, 1}).isBefore(p.until); number++ {
		frame := p.history.frame(number)
		if number == keyframe || frame.isJump {
			image, err := m.Prepare(frame.values, nil, nil)
			if err != nil {
				return err
			}
			m.Install(image)
			p.flagged = nil
		}
		for name, table := range frame.registers {
			m.SetRegisters(name, table)
		}
		m.Revive()
		p.now, p.reciter.answers = moment{frame: number}, frame.answers
		if err := m.Frame(); err == errLeft || p.ctx.Err() != nil {
			break
		}
	}
	return nil
}

// goOn runs forward to the game's goal, and gives "" if it reaches the live game first.
func (p *past) goOn() string {
	p.until, p.watched, p.visit = p.live.now, p.goal.from, p.reasonToStop
	reason, _ := p.next()
	return reason
}

// goBack stops at the last breakpoint before a moment or, for a step, where the goal was last met. With neither, it stops
// at the first statement that is remembered.
func (p *past) goBack(from moment, isStep bool) (reason string) {
	found, reason := moment{frame: p.history.first}, "entry"
	p.keeps = max(from.frame-1, p.history.first)
	// A step most likely ends in this frame or the one before. Beyond those, the search goes a keyframe at a time.
	for p.until = from; reason == "entry" && p.history.first < p.until.frame+min(int(p.until.tick), 1); {
		last := p.until.frame - 1 + min(int(p.until.tick), 1)
		start := moment{frame: p.history.keyframeAt(last)}
		if last >= from.frame-1 {
			start.frame = last
		}
		if p.watched = never; isStep {
			p.watched = start
		}
		p.visit = func() string {
			if p.now.isBefore(start) {
				return ""
			} else if isStep && p.goal.isMet(&p.runner) {
				found, reason = p.now, "step"
			} else if p.isAtBreakpoint() {
				found, reason = p.now, "breakpoint"
			}
			return ""
		}
		p.run(p.history.keyframeAt(start.frame))
		if p.until = start; reason == "entry" && (p.pausing.Swap(false) || p.ctx.Err() != nil) {
			found, reason = start, "pause"
		}
	}
	p.until, p.watched = p.live.now, found
	p.visit = func() string {
		if p.now.isBefore(found) {
			return ""
		}
		return reason
	}
	if stop := p.run(p.history.keyframeAt(found.frame)); stop != "" {
		return stop
	}
	// There is nothing before the live game, which must not take that for an order to go on.
	p.goal = goal{p.live.now, func(*runner) bool { return true }}
	return ""
}
