// Package hir is the typed tree that the checker gives to the emitter.
//
// It is much smaller than the language. Names and overloads are resolved, constants are folded, and every
// convenience (switch, handle, else, if let, maps, interpolation) is spelled out with these few nodes. It can't be
// wrong: the checker builds a Program only from a source with no errors.
package hir

import (
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// Program is a checked game. It lists only the roots; everything else is found by following calls.
type Program struct {
	Boot  []*Function // to run once, in this order
	Frame *Function
	Tasks *Tasks // nil unless the game imports them
	// Prologue, if set, runs before all else in each frame.
	Prologue *Function
	// Tests and Names are listed only for the tools that need them.
	Tests []*Function
	Names []Name
}

// Name is a global, a constant or an enum.
type Name struct {
	Text  string
	File  *source.File
	Type  *types.Type
	Value Expr // nil for an enum
}

// Tasks names the parts of @core:task that the compiler works with.
type Tasks struct {
	Wait   *Function   // Traps, unless its call is in a task and so was rewritten
	Sleep  *Function   // notes how many frames the running task is about to wait
	Begin  *Function   // turns a `fn()` into a Paused; the compiler writes its body
	Resume *Function   // resumes the tasks that are due; the wrapper calls it
	Paused *types.Type // the contract of a call in progress that gives nothing
}

// Function is code with a name.
type Function struct {
	Name     string
	At       source.Span // of its name
	File     *source.File
	Hidden   bool // the standard library's, and so left out of stack traces
	Exported bool
	Params   []*Local
	Result   *types.Type
	Body     []Stmt
	// Homes gives the place on the heap of each variable that must outlive a wait.
	Homes map[*Local]Expr
}

// Expr is an expression. A *Local or a *Global is one too, and reads that variable.
type Expr interface{ Type() *types.Type }

// Typed gives an expression its type.
type Typed struct{ T *types.Type }

// Type returns the expression's type.
func (t Typed) Type() *types.Type { return t.T }

// Of is short for Typed{t}.
func Of(t *types.Type) Typed { return Typed{t} }

type (
	// Local is a parameter, a variable or a temporary.
	Local struct {
		Typed
		Name string // empty for a temporary
		// Cell is set if a closure shares the variable. It holds a record whose one field is the value.
		Cell *Local
		// Scope is where its name means it. A parameter's has no End.
		Scope source.Span
	}
	// Global is a variable that lasts from frame to frame.
	Global struct {
		Typed
		Name string
		// Module is as it would be imported, and empty for one of the compiler's own.
		Module string
	}
	// Const is a str, or the bits of any value that is one plain number.
	Const struct {
		Typed
		Bits int64
		Text string
	}
	// Data is a read-only array of constants.
	Data struct {
		Typed
		*Table
	}
	// Tuple is its parts side by side.
	Tuple struct {
		Typed
		Parts []Expr
	}
	// Wrap makes an optional or a result. An optional with no Value is none. A result has a Tag: 0 for ok, else
	// its error's case plus 1.
	Wrap struct {
		Typed
		Tag, Value Expr
	}
	// Tag reads a result's tag, or whether an optional has a value.
	Tag struct {
		Typed
		Of Expr
	}
	// Payload reads the value in an optional or a result that is known to have one.
	Payload struct {
		Typed
		Of Expr
	}
	// Part is a part of a tuple.
	Part struct {
		Typed
		Of    Expr
		Index int
	}
	// Field is a field of a struct.
	Field struct {
		Typed
		Of    Expr
		Index int
	}
	// Element is an element of an array or of bytes.
	Element struct {
		Typed
		Of, Index Expr
		At        source.Pos
	}
	// Retype gives a value another type that has the same slots.
	Retype struct {
		Typed
		Value Expr
	}
	// Op is one PBX operation on its arguments.
	Op struct {
		Typed
		Op   pbx.Op
		Args []Expr
		At   source.Pos
	}
	// Logic is && or ||.
	Logic struct {
		Typed
		And         bool
		Left, Right Expr
	}
	// Call calls a function.
	Call struct {
		Typed
		Function *Function
		Args     []Expr
		At       source.Pos
	}
	// External calls a domain or, with no Domain, an intrinsic.
	External struct {
		Typed
		Target Target
		Args   []Expr
		At     source.Pos
	}
	// Bind makes a contract or a callback of functions and, if not nil, the struct that each takes first.
	Bind struct {
		Typed
		Context   Expr
		Functions []*Function
	}
	// Dispatch calls a method of the contract or callback that is its first argument.
	Dispatch struct {
		Typed
		Method int
		Args   []Expr
		At     source.Pos
	}
	// Seq runs statements and then gives Value, which is nil if the type is void.
	Seq struct {
		Typed
		Stmts []Stmt
		Value Expr
	}
)

// Table is the content of a Data. It is emitted once, however many share it.
type Table struct {
	Elements []Expr
	// OfLiteral marks one that holds an array literal's constants, and so has a single use.
	OfLiteral bool
}

// Target names a host call or an intrinsic.
type Target struct {
	Domain, Name string
	Version      int
}

// IsConstant tells whether value is known now, and can stand in a Data.
func IsConstant(value Expr) bool {
	switch value := value.(type) {
	case nil, *Const, *Data:
		return true
	case *Wrap:
		return IsConstant(value.Tag) && IsConstant(value.Value)
	case *Tuple:
		return AllConstant(value.Parts)
	}
	return false
}

// AllConstant tells whether every value IsConstant.
func AllConstant(values []Expr) bool {
	for _, value := range values {
		if !IsConstant(value) {
			return false
		}
	}
	return true
}

// Stmt is a statement.
type Stmt interface{ stmt() }

type (
	// Line says where the statements after it come from.
	Line struct{ At source.Pos }
	// Assign stores in a Local, a Global, a Field, an Element, or a Part of one of those. Unless it Changes a Local,
	// it declares it, which makes a new Cell.
	Assign struct {
		Place, Value Expr
		Changes      bool
	}
	// Evaluate computes a value and drops it.
	Evaluate struct{ Value Expr }
	// If runs the body of the first clause whose condition holds, or else Else.
	If struct {
		Clauses []Clause
		Else    []Stmt
	}
	// Loop has one of three forms. With a Condition it is a while loop. With an Array, Counter takes each index of
	// that. Otherwise Counter takes each value of Range: from, until and step.
	Loop struct {
		Condition Expr
		Array     Expr
		Range     []Expr
		Counter   *Local
		Body      []Stmt
		At        source.Pos
		Replaces  *Loop // the loop that the jumps in a rewritten one still name
	}
	// Jump leaves a loop or, if Continues, starts its next round.
	Jump struct {
		Loop      *Loop
		Continues bool
	}
	// Return leaves the function, with a Value unless that is nil.
	Return struct{ Value Expr }
	// Trap ends the game.
	Trap struct {
		Kind    pbx.TrapKind
		Message Expr
		At      source.Pos
	}
)

// Clause is a branch of an If.
type Clause struct {
	Condition Expr
	Body      []Stmt
}

func (*Line) stmt()     {}
func (*Assign) stmt()   {}
func (*Evaluate) stmt() {}
func (*If) stmt()       {}
func (*Loop) stmt()     {}
func (*Jump) stmt()     {}
func (*Return) stmt()   {}
func (*Trap) stmt()     {}
