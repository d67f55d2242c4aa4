package firmware

import (
	"errors"
	"io"
	"time"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/firmware/internal/input"
	"github.com/prometeu-go/prometeu/core/firmware/internal/tape"
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// loop runs frames until the game or the run is over.
func (c *Console) loop() error {
	c.clock.restart()
	for c.frame != c.options.Frames && !c.game.over() {
		if err := c.awaitFrame(); err != nil {
			return err
		}
		if c.game.over() {
			break
		}
		if err := c.runFrame(); err == io.EOF {
			break // the replay's end
		} else if err != nil {
			return err
		}
	}
	return c.settle()
}

func (g *game) over() bool { return g.quit || g.next != nil }

// awaitFrame does all that belongs between two frames, until the next is due.
func (c *Console) awaitFrame() error {
	for err := c.host.Poll(); ; err = c.host.Idle(c.clock.nextLook()) {
		if err == nil {
			err = c.attend()
		}
		if err != nil || c.game.over() {
			return err
		}
		if c.clock.startFrame(c.options.Paced) {
			return c.makeScheduledSwaps()
		}
	}
}

func (c *Console) runFrame() error {
	g, start := c.game, time.Now()
	state, err := c.takeInput()
	if err != nil {
		return err
	}
	g.resident.handed = 0
	if g.registers.Latch(state) {
		g.machine.SetRegisters(padRegisters, g.registers.Pad[:])
		g.machine.SetRegisters(touchRegister, g.registers.Touch[:])
	}
	g.machine.SetRegisters(frameRegister, []int64{g.frame})
	if err := c.checkReplay(g.machine.Frame()); err != nil {
		return err
	}
	played := time.Since(start)
	if err := c.endFrame(); err != nil {
		return err
	}
	c.frame++
	g.frame++
	c.remote.frame.Store(c.frame)
	c.countFrame(played)
	return c.stdout.Flush()
}

func (c *Console) takeInput() (state input.State, err error) {
	if buttons, scripted := c.outputs.script[c.frame]; scripted {
		c.input.SetPad(0, buttons)
	}
	state = c.input.Take()
	if c.outputs.player != nil {
		state, err = c.outputs.player.NextFrame()
	}
	if c.game.recorder != nil && err == nil {
		c.game.recorder.BeginFrame(state)
	}
	return state, err
}

// checkReplay gives the way that a frame ended, unless the replay says that it should have ended otherwise.
func (c *Console) checkReplay(ending error) error {
	if c.outputs.player == nil {
		return ending
	}
	difference := ending
	if f, is := errors.AsType[*fault.Fault](ending); is && f.Class() == fault.Trap {
		difference = c.outputs.player.EndFrame(f.Code)
	} else if ending == nil {
		difference = c.outputs.player.EndFrame("")
	}
	if difference == nil {
		return ending
	}
	if _, is := errors.AsType[*tape.Difference](difference); is {
		// An earlier frame, still being drawn, may differ too.
		if err := c.settle(); err != nil {
			return err
		}
	}
	return difference
}

// endFrame ticks the domains. The picture and the sound are made while the next frame runs.
func (c *Console) endFrame() error {
	// These are waited for, since their effects may end the game with this frame.
	for _, d := range c.host.Domains {
		if d != c.gfx && d != c.audio && (d.HasWork() || d.Contract.TicksAlways()) {
			if err := d.Wait(tick(d, c.frame, false, nil)); err != nil {
				return err
			}
		}
	}
	if err := c.picture.tick(c, c.gfx, c.wantsPixels(), c.takePixels); err != nil {
		return err
	}
	if c.overlay.standIn {
		c.overlay.standIn = false
		c.sendOverlay()
	}
	if err := c.sound.tick(c, c.audio, c.wantsSamples(), c.takeSamples); err != nil {
		return err
	}
	return nil
}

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

// A pipeline is a domain whose ticks aren't waited for at once.
type pipeline struct {
	// tickets holds the last frames' ticks, each at its frame's number modulo the length.
	tickets [16]host.Ticket
	// done counts the frames that the domain has finished.
	done int64
}

func (p *pipeline) tick(c *Console, d *host.Domain, capture bool, take func(captured []byte, asked bool) error) error {
	p.tickets[c.frame%int64(len(p.tickets))] = tick(d, c.frame, capture, func(results []wire.Value) error {
		if err := take(results[0].Bytes, capture); err != nil {
			return err
		}
		p.done++
		return nil
	})
	// A player feels each frame of lead as lag. With nobody to feel it, a longer
	// lead lets each process work in runs, and wakes it less often.
	lead := 1
	if !c.options.Paced && !c.attended() && d.Backlog() < smallBacklog {
		lead = len(p.tickets) - 1
	}
	return d.Wait(p.tickets[(c.frame+int64(len(p.tickets)-lead))%int64(len(p.tickets))])
}

const smallBacklog = 256 << 10

// settle waits until every domain has done all that it was asked.
func (c *Console) settle() error {
	for _, d := range c.host.Domains {
		if err := d.Settle(); err != nil {
			return err
		}
	}
	return c.stdout.Flush()
}

// drain is settle for a run that is over: the surviving domains finish the frames
// and lines that they were sent, and a fault among them changes nothing any more.
func (c *Console) drain() {
	c.draining = true
	for _, d := range c.host.Domains {
		_ = d.Settle()
	}
}
