package session

import (
	"context"
	"encoding/binary"
	"errors"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/input"
	"github.com/prometeu-go/prometeu/core/vm"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A repeat is a past frame that is being run again.
type repeat struct {
	answers []byte
	// picture, if set, is where to leave the frame's.
	picture *[]byte
}

func (r *repeat) nextAnswer() ([]wire.Value, error) {
	if len(r.answers) == 0 {
		return nil, errors.New("a frame that was run again made a call that it had not made")
	}
	size := 4 + binary.LittleEndian.Uint32(r.answers)
	var reply wire.Reply
	err := reply.Decode(r.answers[4:size])
	r.answers = r.answers[size:]
	return reply.Results, err
}

// A shadow works out a keyframe's values off the frame loop, where walking a large heap would make a frame
// late. It runs the frames since the last keyframe again, on a machine of its own that has no domains.
type shadow struct {
	ctx     context.Context
	program []byte
	config  vm.Config
	last    keyframe
	frames  []pastFrame
}

func (s shadow) run() ([]byte, error) {
	values, err := s.last.values()
	if err != nil {
		return nil, err
	}
	answerer := &shadowHost{shadow: &s}
	s.config.Host, s.config.Budget = answerer, 0
	g := &game{frame: s.last.Frame}
	if g.machine, err = vm.Load(s.program, s.config); err != nil {
		return nil, err
	}
	defer g.free()
	image, err := g.machine.Prepare(values, nil, nil)
	if err = errors.Join(err, g.registers.Decode(s.last.Input)); err != nil {
		return nil, err
	}
	g.machine.Install(image)
	g.machine.SetRegisters(seedRegister, []int64{s.last.Seed})
	for _, frame := range s.frames {
		answerer.answers = frame.answers
		if err := errors.Join(s.ctx.Err(), g.run(frame.input)); err != nil {
			return nil, err
		}
		g.frame++
	}
	return g.machine.Values(), nil
}

type shadowHost struct {
	*shadow
	repeat
}

func (h *shadowHost) Commands(int, []byte) error { return nil }
func (h *shadowHost) Poll() error                { return h.ctx.Err() }

func (h *shadowHost) Query(domain, call int, args []wire.Value) ([]wire.Value, error) {
	return host.ThroughWindows(h.config.Contracts[domain], call, args, func([]wire.Value) ([]wire.Value, error) { return h.nextAnswer() })
}

// run has the machine run a frame on some input.
func (g *game) run(state input.State) error {
	if g.registers.Latch(state) {
		for _, table := range inputTables(&g.registers) {
			g.machine.SetRegisters(table.name, table.values)
		}
	}
	g.machine.SetRegisters(frameRegister, []int64{g.frame})
	return g.machine.Frame()
}
