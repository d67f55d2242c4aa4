package session

import (
	"cmp"
	"errors"
	"time"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/input"
	"github.com/prometeu-go/prometeu/core/vm"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A Cost is what one frame took.
type Cost struct {
	vm.Stats
	// Time is the VM's, with its waits for queries. No game can see it.
	Time time.Duration
}

// Step runs one frame: it latches the input, runs function 0, and ticks the domains.
// A Trap comes back as a *fault.Fault, and the end of a replay as io.EOF. After any error the game is over.
func (s *Session) Step() (cost Cost, err error) {
	g, frame := s.game, pastFrame{input: s.Input.Take()}
	if s.options.Rewind {
		frame.exports, err = s.remember()
	}
	if g.tape != nil && err == nil {
		frame.input, err = g.tape.BeginFrame(frame.input)
	}
	if err == nil {
		cost, err = s.runFrame(frame.input)
	}
	if s.options.Rewind && err == nil {
		g.history.add(frame)
	}
	return cost, err
}

func (s *Session) runFrame(state input.State) (Cost, error) {
	g, start := s.game, time.Now()
	g.resident.handed = 0
	if err := s.checkTape(g.run(state)); err != nil {
		return Cost{}, err
	}
	cost := Cost{g.machine.Stats(), time.Since(start)}
	if err := s.tickDomains(); err != nil {
		return Cost{}, err
	}
	s.frame++
	g.frame++
	return cost, s.Flush()
}

// Interlude runs function 0 between two frames: no input is latched, and no domain ticks. A test acts on its game in these.
func (s *Session) Interlude() error { return cmp.Or(s.game.machine.Frame(), s.Settle()) }

// checkTape gives the way that a frame ended, unless the tape says that it should have ended otherwise.
func (s *Session) checkTape(ending error) error {
	tape := s.game.tape
	if tape == nil || s.again != nil {
		return ending
	}
	f, isFault := errors.AsType[*fault.Fault](ending)
	difference := ending
	if ending == nil {
		difference = tape.EndFrame("")
	} else if isFault && f.Class() == fault.Trap {
		difference = tape.EndFrame(f.Code)
	}
	if _, differs := errors.AsType[*Difference](difference); differs {
		// An earlier frame, still being drawn, may differ too.
		return cmp.Or(s.Settle(), difference)
	}
	return ending
}

// tickDomains ends the frame. The pipelined domains come last, and work on it while the next one runs.
func (s *Session) tickDomains() error {
	for _, d := range s.Host.Domains {
		// These are waited for, since their effects may end the game with this frame.
		if !d.Contract.Pipelined && needsTick(d) {
			if err := d.Wait(tick(d, s.frame, false, nil)); err != nil {
				return err
			}
		}
	}
	for _, output := range s.pipelines {
		if err := output.tick(s.frame, s.Lead); err != nil {
			return err
		}
	}
	return nil
}

func needsTick(d *host.Domain) bool { return d.HasWork() || d.Contract.TicksAlways() }

// tick sends a domain's tick, whose second parameter, if it is a bool, asks for a capture.
func tick(d *host.Domain, frame int64, capture bool, onResults func([]wire.Value) error) host.Ticket {
	call := d.Contract.CallIndex(contract.Tick)
	params := d.Contract.Calls[call].Params
	args := make([]wire.Value, len(params))
	for i, param := range params {
		args[i].Kind = wire.KindOf(param.Type)
	}
	args[0].Int = frame
	if capture {
		args[1].Int = 1
	}
	return d.Ask(call, args, onResults)
}

// Settle waits until every domain has done all that it was asked.
func (s *Session) Settle() error {
	for _, d := range s.Host.Domains {
		if err := d.Settle(); err != nil {
			return err
		}
	}
	for _, output := range s.pipelines {
		if err := output.settleChain(s.frame - 1); err != nil {
			return err
		}
	}
	return s.Flush()
}

// AbortFrame is Settle for a frame that a fault cut short. The calls made before the fault
// still take effect, and the half-made picture and sound are dropped unobserved.
func (s *Session) AbortFrame() error {
	for _, output := range s.pipelines {
		if output.Serving() {
			tick(output.Domain, s.frame, false, nil)
		}
	}
	return s.Settle()
}
