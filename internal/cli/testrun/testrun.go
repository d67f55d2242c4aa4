// Package testrun runs a game's [Test] functions, each on a console of its own with the reference domains and saves in memory.
//
// A test is a call that can wait (@core:test in the library). It runs between frames until it asks for some, the game
// plays those, and the test goes on. It reaches this package through a sixth domain.
package testrun

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/host/inprocess"
	"github.com/prometeu-go/prometeu/core/input"
	"github.com/prometeu-go/prometeu/core/session"
	"github.com/prometeu-go/prometeu/core/vm"
	"github.com/prometeu-go/prometeu/internal/pbs"
	"github.com/prometeu-go/prometeu/internal/reference"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/fs"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

//go:embed testing.json
var contractText []byte

// maxFrames ends a test that waits for what never comes: an hour of play.
const maxFrames = 60 * 60 * 60

// A Suite is a game that was built for testing.
type Suite struct {
	Cartridge *cart.Cartridge
	Tests     []pbs.Test
	// Pictures is the folder of stored screens, and Updating has them written.
	Pictures string
	Updating bool
}

// A Result is how one test went.
type Result struct {
	Name   string `json:"name"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Passed bool   `json:"passed"`
	Frames int64  `json:"frames"`
	Output string `json:"output"`
	// Message says why it failed, and Stack where, innermost first.
	Message string       `json:"message,omitempty"`
	Stack   []fault.Site `json:"stack,omitempty"`
}

// A trial is one test in progress.
type trial struct {
	*Suite
	session *session.Session
	screen  gfx.Frame
	// turn is the test's number while it runs, and -1 while the game does.
	turn int64
	// What the test left to be done: the input to play, and the frames to run, or -1 if it is over.
	lines  []input.Line
	frames int64
}

// Run runs the test of that number. Its error is for what lies outside the test.
func (s *Suite) Run(ctx context.Context, number int) (Result, error) {
	test, t := s.Tests[number], &trial{Suite: s}
	domain, err := contract.Parse(contractText)
	if err != nil {
		return Result{}, err
	}
	plugins, printed := reference.Plugins(new(fs.MemoryFolder)), &strings.Builder{}
	plugins[pbs.TestDomain] = []host.Plugin{inprocess.Of(plugin.Plugin{Name: "runner", Open: func(*plugin.Session) (plugin.Handler, error) {
		return plugin.Handler{Contract: domain, State: stateless{}, Command: func(int, wire.Packed) {},
			Query: func(call int, args []wire.Value) []wire.Value { return t.answer(domain.Calls[call].Name, args) }}, nil
	}})}
	t.session, err = session.New(ctx, session.Options{
		Contracts: append(slices.Clip(contract.Builtins()), domain), Plugins: plugins, Renderers: reference.Renderers(),
		Budget: vm.DefaultBudget, Stdout: printed, Hooks: session.Hooks{LongFrame: ctx.Err},
	})
	if err != nil {
		return Result{}, err
	}
	t.session.Picture.Observe(t)
	failure := t.play(ctx, int64(number))
	frames, err := t.session.Frame(), t.session.Close()
	result := Result{Name: test.Name, File: test.File, Line: test.Line, Passed: failure == nil, Frames: frames, Output: printed.String()}
	if f, isFault := errors.AsType[*fault.Fault](failure); isFault {
		if result.Message, result.Stack = f.Message, f.Stack; f.Code != fault.Explicit {
			result.Message = string(f.Code) + ": " + f.Message
		}
	} else if failure != nil {
		result.Message = failure.Error()
	}
	return result, cmp.Or(ctx.Err(), err)
}

func (t *trial) play(ctx context.Context, number int64) error {
	cartridge := *t.Cartridge
	cartridge.Manifest.Capabilities = append(slices.Clip(cartridge.Manifest.Capabilities), pbs.TestDomain)
	err := t.session.Load(session.Game{Cartridge: &cartridge})
	if err == nil {
		err = t.session.Boot()
	}
	for err == nil {
		t.turn = number
		if err = t.session.Interlude(); err != nil || t.frames < 0 {
			break
		}
		for _, line := range t.lines {
			t.session.Play(line)
		}
		if t.turn, t.lines = -1, nil; t.frames > maxFrames-t.session.Frame() {
			return fmt.Errorf("the test would run past the limit of %d frames", maxFrames)
		}
		for ; t.frames > 0 && err == nil; t.frames-- {
			if t.session.HasQuit() {
				return errors.New("the game has quit, and the test asks for more frames")
			}
			_, err = t.session.Step()
			err = cmp.Or(err, ctx.Err())
		}
	}
	_ = t.session.Settle() // its last lines are printed, and the first error is what matters
	return err
}

func (t *trial) answer(call string, args []wire.Value) []wire.Value {
	problem := func(err error) []wire.Value {
		if err != nil {
			return []wire.Value{wire.Str(err.Error())}
		}
		return []wire.Value{wire.Str("")}
	}
	switch call {
	case "turn":
		return []wire.Value{wire.Int(t.turn)}
	case "pause":
		t.frames = args[0].Int
		return []wire.Value{wire.Bool(true)}
	case "hold":
		line, err := input.ParseLine(args[0].Str())
		t.lines = append(t.lines, line)
		return problem(err)
	case "pixel":
		at := image.Pt(int(args[0].Int), int(args[1].Int))
		if !at.In(t.screen.Bounds()) {
			return []wire.Value{wire.Int(-1)}
		}
		return []wire.Value{wire.Int(rgb(&t.screen, at.X, at.Y))}
	case "screen":
		return problem(t.compare(args[0].Str()))
	}
	return nil
}

// Wants asks for the last of the frames that the test asked for.
func (t *trial) Wants(int64) bool { return t.frames == 1 }

// Observe keeps it.
func (t *trial) Observe(capture session.Capture) error {
	copy(t.screen.Bytes(), capture.Data)
	return nil
}

type stateless struct{}

func (stateless) Checkpoint() []byte   { return nil }
func (stateless) Restore([]byte) error { return nil }
