// Package fault is the console's one taxonomy of what can go wrong.
//
// There are three classes. A status is an ordinary return value, so it never
// comes here. A Trap is the game's fault, and ends the game. A Panic is a
// plugin's or the runtime's, and halts the console. Nobody picks a class:
// whoever finds a fault names its Code, and Code.Class decides.
package fault

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A Class says whose fault it is.
type Class string

// The classes that end or halt a game.
const (
	Trap  Class = "trap"
	Panic Class = "panic"
)

// A Code says what happened.
type Code string

// A game broke a contract. These are found when it is linked, before frame 0.
const (
	UnknownSyscall    Code = "UNKNOWN_SYSCALL"
	UnknownIntrinsic  Code = "UNKNOWN_INTRINSIC"
	BadArity          Code = "BAD_ARITY"
	BadArgType        Code = "BAD_ARG_TYPE"
	BadCallShape      Code = "BAD_CALL_SHAPE"
	MissingCapability Code = "MISSING_CAPABILITY"
	BadBytecode       Code = "BAD_BYTECODE"
)

// A game went wrong while it ran.
const (
	DivZero       Code = "DIV_ZERO"
	OutOfBounds   Code = "OUT_OF_BOUNDS"
	StackOverflow Code = "STACK_OVERFLOW"
	OutOfMemory   Code = "OUT_OF_MEMORY"
	FrameBudget   Code = "FRAME_BUDGET"
	Explicit      Code = "EXPLICIT"
)

// A plugin or the runtime went wrong.
const (
	PluginCrashed Code = "PLUGIN_CRASHED"
	PluginHung    Code = "PLUGIN_HUNG"
	BadReply      Code = "BAD_REPLY"
	BadMetadata   Code = "BAD_METADATA"
	Internal      Code = "INTERNAL"
)

// Class is the one classifier. What isn't known to be the game's fault is never blamed on it.
func (c Code) Class() Class {
	switch c {
	case UnknownSyscall, UnknownIntrinsic, BadArity, BadArgType, BadCallShape, MissingCapability, BadBytecode,
		DivZero, OutOfBounds, StackOverflow, OutOfMemory, FrameBudget, Explicit:
		return Trap
	}
	return Panic
}

// A Fault is a Trap or a Panic.
type Fault struct {
	Code      Code   `json:"code"`
	Frame     int64  `json:"frame"`
	Message   string `json:"message"`
	Domain    string `json:"domain"`
	Recovered bool   `json:"recovered"`
	// Stack is where a Trap happened, innermost first.
	Stack []Site `json:"stack"`

	// The rest describes the plugin behind a Panic.
	Plugin   string   `json:"plugin,omitempty"`
	Role     string   `json:"role,omitempty"`
	Ending   string   `json:"ending,omitempty"`
	Stderr   []string `json:"stderr,omitempty"`
	Confined bool     `json:"confined,omitempty"`
	Hint     string   `json:"hint,omitempty"`
}

// A Site is a place in a game's source.
type Site struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
}

func (s Site) String() string { return fmt.Sprintf("%s (%s:%d)", s.Function, s.File, s.Line) }

// New makes a fault.
func New(code Code, message string) *Fault { return &Fault{Code: code, Message: message} }

// Class tells a Trap from a Panic.
func (f *Fault) Class() Class { return f.Code.Class() }

func (f *Fault) Error() string { return fmt.Sprintf("%s: %s", f.Code, f.Message) }

// A Culprit is the plugin that a Panic is about.
type Culprit struct {
	Domain, Plugin string
	// Role is empty for the plugin that was chosen for the domain, and otherwise a word such as "filter".
	Role string
}

func (c Culprit) String() string {
	return fmt.Sprintf("the %s %s %s", c.Domain, cmp.Or(c.Role, "plugin"), c.Plugin)
}

// OfPlugin gives the Panic for an error on a plugin's connection. No such error can be a Trap.
func OfPlugin(err error, culprit Culprit) *Fault {
	code, happened := PluginCrashed, "was lost"
	if errors.Is(err, wire.ErrSilent) {
		code, happened = PluginHung, "hung"
	} else if _, is := errors.AsType[*wire.BadReply](err); is {
		code, happened = BadReply, "broke its contract"
	} else if _, is := errors.AsType[*wire.BadMetadata](err); is {
		code, happened = BadMetadata, "broke its contract"
	} else if _, is := errors.AsType[*wire.Refusal](err); is {
		happened = "can't serve"
	}
	message := fmt.Sprintf("%s %s: %v", culprit, happened, err)
	return &Fault{Code: code, Message: message, Domain: culprit.Domain, Plugin: culprit.Plugin, Role: culprit.Role}
}
