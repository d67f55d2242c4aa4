package debugger

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/session"
	"github.com/prometeu-go/prometeu/core/vm"
	"github.com/prometeu-go/prometeu/internal/pbs/debug"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// A game is the debugger's side of the console's goroutine. The editor's side touches only the first group of fields.
type game struct {
	ctx         context.Context
	editor      *adapter
	info        debug.Info
	breakpoints atomic.Pointer[breakpoints]
	pausing     atomic.Bool
	orders      chan string

	session *session.Session
	history history
	goal    goal
	live    runner
	past    past
	encoded []byte
	serial  int64 // counts frames, and the game keeps a copy: if they differ, it has been given other values
}

// attach lets the debugger into every program that a session links. Only the one that was built for it has probes.
func (g *game) attach(s *session.Session) {
	g.session = s
	s.Instrument = func(config *vm.Config) {
		if g.past.machine == nil {
			g.past.reciter.contracts = config.Contracts
			aside := *config
			aside.Host, aside.Debugger, aside.Profile = &g.past.reciter, &g.past, nil
			g.past.machine = sync.OnceValues(func() (*vm.Machine, error) { return vm.Load(g.encoded, aside) })
			go g.past.machine() // the first step back waits for it
		}
		config.Host, config.Debugger = recorder{config.Host, &g.history, config.Contracts}, g
	}
}

// Probe is the live game's.
func (g *game) Probe(m *vm.Machine, name string, flags []byte, told int64) (int64, error) {
	r := &g.live
	if name == pbx.ProbeFrame {
		isJump := told != g.serial || r.Memory != m
		if r.View = (debug.View{Info: &g.info, Memory: m}); isJump {
			r.flagged = nil
		}
		g.history.begin(m, r.Ticks(), isJump)
		r.now, g.serial = moment{frame: g.history.last()}, g.serial+1
		return g.serial, nil
	}
	r.now.tick = told
	if reason := r.reasonToStop(); reason != "" {
		// What the game has printed comes out, and no plugin owes an answer while time stands still.
		if err := cmp.Or(m.Flush(), g.session.Settle()); err != nil {
			return 0, err
		}
		g.halt(reason, nil)
	}
	return r.arm(flags, g.goal.from), g.ctx.Err()
}

// Trapped stops after the statement that failed.
func (g *game) Trapped(m *vm.Machine, trap *fault.Fault) {
	if g.live.Memory == m {
		g.live.now.tick = g.live.Ticks() + 1
		_ = g.session.Settle() // the Trap is what matters
		g.halt("exception", trap)
	}
}

// halt keeps the live game where it is until it is to go on from there. Meanwhile the user may wander in its past.
func (g *game) halt(reason string, trap *fault.Fault) {
	defer g.past.leave()
	for shown := &g.live; ; {
		g.pausing.Store(false)
		g.editor.stopped(shown, reason, trap)
		var order string
		select {
		case order = <-g.orders:
		case <-g.ctx.Done():
			return
		}
		if g.goal = (goal{from: never}); order != "continue" && order != "reverseContinue" {
			g.goal = shown.stepGoal(order)
		}
		switch {
		case order == "stepBack" || order == "reverseContinue":
			reason, shown = g.past.goBack(shown.now, order == "stepBack"), &g.past.runner
		case shown == &g.live:
			return
		default:
			reason = g.past.goOn()
		}
		if reason == "" { // The past has caught up.
			if shown, reason = &g.live, "exception"; trap == nil {
				if reason = shown.reasonToStop(); reason == "" {
					return
				}
			}
		}
	}
}
