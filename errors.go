package prometeu

import (
	"errors"
	"strings"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/internal/pbs"
)

// ErrQuit is Step's error once the game has quit, or asked for another cartridge, or its window was closed.
var ErrQuit = errors.New("the game has quit")

// ErrClosed is the error of a console that is used after Close.
var ErrClosed = errors.New("the console is closed")

// A Trap is the game's fault, and ends it. It has the Code, the Frame, a Message and the Stack.
type Trap struct{ fault.Fault }

func (t *Trap) Error() string { return strings.TrimSuffix(t.Describe(), "\n") }

// A Panic is a plugin's fault. It has the Code, the Frame, a Message, the Domain and the Plugin.
type Panic struct{ fault.Fault }

func (p *Panic) Error() string { return strings.TrimSuffix(p.Describe(), "\n") }

// classify gives a fault the type of its class, and passes any other error on.
func classify(err error) error {
	f, isFault := errors.AsType[*fault.Fault](err)
	switch {
	case !isFault:
		return err
	case f.Class() == fault.Trap:
		return &Trap{*f}
	}
	return &Panic{*f}
}

// A Diagnostic is one error or warning of a build, with its File, Line, Column and Message.
type Diagnostic = pbs.Diagnostic

// A BuildError says what is wrong in a game's sources or assets. Its text is what prometeu check prints.
type BuildError struct{ Diagnostics []Diagnostic }

func (e *BuildError) Error() string {
	return strings.TrimSuffix(pbs.Diagnostics(e.Diagnostics).String(), "\n")
}
