package conformance

import (
	"math"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

const startCase = "start"

// genericCases need only a contract, so they serve every domain.
func genericCases() []testCase {
	return []testCase{
		{name: startCase, rule: "it greets, restores the empty checkpoint, activates and ends a frame", write: func(s *script) {
			s.ticks(2)
		}},
		{name: "shutdown", rule: "it ends by itself, and well, when the connection closes", write: func(s *script) {
			s.tick()
			s.note(recordStop)
		}},
		{name: "every-call", rule: "it announces and answers each call of the contract", write: func(s *script) {
			s.everyCall(0, nil)
			s.everyCall(1, nil)
		}},
		{name: "other-contract", rule: "it takes a call's number from the greeting, and passes over calls that it doesn't know",
			contract: renumbered, write: func(s *script) { s.everyCall(0, nil) }},
		{name: "edge-arguments", rule: "no argument that a game can pass makes it fail", write: (*script).edgeArguments},
		{name: "release", rule: "it serves on after a release, and can be activated again", write: func(s *script) {
			s.everyCall(0, nil)
			s.send(&wire.Request{Op: wire.OpRelease})
			s.everyCall(1, nil)
			s.send(&wire.Request{Op: wire.OpActivate})
			s.everyCall(0, nil)
		}},
		{name: "swap", rule: "a new instance goes on from its checkpoint", write: func(s *script) {
			s.everyCall(0, nil)
			s.swapToSubject()
			s.everyCall(1, nil)
			s.swapToSubject()
			s.everyCall(0, nil)
			s.everyCall(1, nil)
		}},
		{name: "crash", rule: "after a crash in mid-frame, a rebuilt instance gives the same replies", write: func(s *script) {
			s.everyCall(0, nil)
			s.everyCall(1, s.crashInNextCall)
			s.everyCall(0, nil)
			s.everyCall(1, nil)
		}},
	}
}

// unknownCall is a call of a newer contract, which no game of the case uses.
const unknownCall = "call_from_the_future"

func renumbered(c *contract.Contract) *contract.Contract {
	newer := *c
	newer.Version++
	newer.Calls = append(slices.Clone(c.Calls), contract.Call{Name: unknownCall, Version: 1, Console: true})
	slices.Reverse(newer.Calls)
	return &newer
}

// everyCall is a frame in which a game makes each call once, with ordinary
// arguments. If disturb is set, it comes before the frame's last request.
func (s *script) everyCall(variant int, disturb func()) {
	for index := range s.contract.Calls {
		if call := &s.contract.Calls[index]; !call.Console && !s.skips(call) {
			s.make(index, s.ordinaryArguments(call, variant))
		}
	}
	if disturb != nil {
		s.flush()
		disturb()
	}
	s.tick()
}

// edgeArguments gives each parameter of each call its extreme values, one at a time, and then all at once.
func (s *script) edgeArguments() {
	for index := range s.contract.Calls {
		call := &s.contract.Calls[index]
		if call.Console || s.skips(call) || len(call.Params) == 0 {
			continue
		}
		for i, param := range call.Params {
			for _, edge := range edgeValues(param.Type) {
				args := s.ordinaryArguments(call, 0)
				args[i] = edge
				s.make(index, args)
				s.tick()
			}
		}
		for round := range 2 {
			var args []wire.Value
			for i, param := range call.Params {
				args = append(args, edgeValues(param.Type)[(i/2+round)%2])
			}
			s.make(index, args)
			s.tick()
		}
	}
}

// make makes a call, be it a command or a query.
func (s *script) make(index int, args []wire.Value) {
	if s.contract.Calls[index].IsCommand() {
		s.commands = wire.AppendCommand(s.commands, index, args...)
	} else {
		s.call(index, args...)
	}
}

func (s *script) ordinaryArguments(call *contract.Call, variant int) []wire.Value {
	args := make([]wire.Value, len(call.Params))
	for i, param := range call.Params {
		word := []string{"first", "second"}[variant]
		switch kind := wire.KindOf(param.Type); {
		case param.Type.IsEnum():
			args[i] = wire.Int(int64((1 - variant) % len(s.contract.Enum(string(param.Type)).Cases)))
		case param.Name == "color":
			args[i] = wire.Int(0x40C0FF >> variant)
		case kind == wire.KindInt:
			args[i] = wire.Int(int64(1 + variant + i*i%11))
		case kind == wire.KindFloat:
			args[i] = wire.Float(1.5 + float64(variant))
		case kind == wire.KindBool:
			args[i] = wire.Bool(variant == 0)
		default:
			args[i] = wire.Value{Kind: kind, Bytes: []byte(word)}
		}
	}
	return args
}

// edgeValues gives at least two values, the most extreme first.
func edgeValues(t contract.Type) []wire.Value {
	switch kind := wire.KindOf(t); {
	case t == contract.FillWindow:
		return []wire.Value{wire.Int(0), wire.Int(1 << 20)}
	case kind == wire.KindInt:
		return []wire.Value{wire.Int(math.MinInt64), wire.Int(math.MaxInt64), wire.Int(-1), wire.Int(1<<32 + 1)}
	case kind == wire.KindFloat:
		return []wire.Value{wire.Float(math.NaN()), wire.Float(math.Inf(1)), wire.Float(math.Inf(-1)), wire.Float(0), wire.Float(5e-324)}
	case kind == wire.KindBool:
		return []wire.Value{wire.Bool(false), wire.Bool(true)}
	default:
		var values []wire.Value
		for _, text := range []string{"", "\xff\x00\x1b[2J\n\xc3", "ação 日本語", strings.Repeat("long ", 2000)} {
			values = append(values, wire.Value{Kind: kind, Bytes: []byte(text)})
		}
		return values
	}
}

// badCheckpointCase is for the domains whose checkpoints have a format.
func badCheckpointCase() testCase {
	return testCase{name: "bad-checkpoint", rule: "it refuses a checkpoint that it can't read", write: func(s *script) {
		s.restore([]byte("\xfe not a checkpoint"))
	}}
}
