package ast

import (
	"github.com/prometeu-go/prometeu/internal/pbs/internal/lex"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
)

// Expr is an expression: a *Name (`this` included), a *Block after the `else` operator, a *Switch, or one of the nodes below.
type Expr interface{ Node }

// Labeled is a value that may have a name before it.
type Labeled struct {
	Label Name
	Value Expr
}

// Arguments is what follows the name in a call or a `new`.
type Arguments struct {
	TypeArgs []Type
	Args     []Expr
	// Labels names the last of the Args, as in `hit(target, damage: 3)`.
	Labels []Name
}

type (
	// Bad stands for an expression or a type that was reported as wrong.
	Bad struct{ source.Span }
	// Int is an integer literal.
	Int struct {
		source.Span
		Value int64
	}
	// Float is a float literal.
	Float struct {
		source.Span
		Value float64
	}
	// Bool is `true` or `false`.
	Bool struct {
		source.Span
		Value bool
	}
	// String is a string literal, or a piece of one.
	String struct {
		source.Span
		Value string
	}
	// Interpolation is a string with insertions.
	Interpolation struct {
		source.Span
		Parts []Expr
	}
	// Array is `[a, b]`.
	Array struct {
		source.Span
		Elements []Expr
	}
	// Repeat is `[element; count]`.
	Repeat struct {
		source.Span
		Element, Count Expr
	}
	// Map is `[key: value]` or `[:]`.
	Map struct {
		source.Span
		Keys, Values []Expr
	}
	// Tuple is `(1, "x")` or `(a: 1, b: "x")`.
	Tuple struct {
		source.Span
		Parts []Labeled
	}
	// Unary is `-x`, `!x` or `~x`.
	Unary struct {
		source.Span
		Operator lex.Kind
		Operand  Expr
	}
	// Binary is `left operator right`, the `else` operator included.
	Binary struct {
		source.Span
		Operator    lex.Kind
		OperatorAt  source.Span
		Left, Right Expr
	}
	// Cast is `value as Type`.
	Cast struct {
		source.Span
		Value Expr
		Type  Type
	}
	// Selector is `base.member`.
	Selector struct {
		source.Span
		Base   Expr
		Member Name
	}
	// Index is `base[index]`.
	Index struct {
		source.Span
		Base, Index Expr
	}
	// Formatted is the insertion `\{value:format}`.
	Formatted struct {
		source.Span
		Value  Expr
		Format Name // without its colon
	}
	// Closure is `fn(x: int) -> int { ... }`. A parameter's type and the result are nil where they are left out.
	Closure struct {
		source.Span
		Func *Func
		// Words holds each name that occurs in it, once: all that it can capture.
		Words []string
	}
	// Call is `callee(args)` or `callee<Types>(args)`.
	Call struct {
		source.Span
		Callee Expr
		Arguments
	}
	// New is `new Type(args)`.
	New struct {
		source.Span
		Type Name
		Arguments
	}
	// Propagate is `value!`.
	Propagate struct {
		source.Span
		Value Expr
	}
	// If is a whole chain of `if` and `else if`, kept flat so that its length is not nesting.
	If struct {
		source.Span
		Clauses []Clause
		Else    *Block
	}
	// Handle is `handle value { arms }`.
	Handle struct {
		source.Span
		Value Expr
		Arms  []Arm
	}
)

// Clause is a condition and its block. With a Binding it is `if let binding = condition`.
type Clause struct {
	Binding   *Name
	Condition Expr
	Body      *Block
}

// Arm is a branch of a switch or a handle. The default arm has no patterns.
type Arm struct {
	Head     source.Span
	Patterns []Expr
	Body     *Block
	MapsTo   Expr // in a handle, the error that stands in place of a body
}

// Block is statements in braces. Tail is a last expression with no semicolon: the value of a block that has one.
type Block struct {
	source.Span
	Stmts []Stmt
	Tail  Expr
	// Bare marks an arm of a switch that is only its Tail, with no braces.
	Bare bool
}

// Stmt is a statement: a *Block, an *If, or one of the nodes below.
type Stmt interface{ Node }

type (
	// Let is `let name: Type = value;` or, unpacking a tuple, `let (a, b) = value;`.
	Let struct {
		source.Span
		Names   []Name
		Unpacks bool
		Type    Type
		Value   Expr
	}
	// Assign is `target = value;`. A compound assignment has its binary Operator; a plain one has lex.Assign.
	Assign struct {
		source.Span
		Operator      lex.Kind
		OperatorAt    source.Span
		Target, Value Expr
	}
	// Evaluate is an expression used as a statement.
	Evaluate struct {
		source.Span
		Value Expr
	}
	// While is `while condition { }` or `while let x = value { }`.
	While struct {
		source.Span
		Clause
	}
	// ForRange is `for variable from a until b step s { }`.
	ForRange struct {
		source.Span
		Variable          Name
		From, Until, Step Expr
		Body              *Block
	}
	// ForEach is `for name in array { }` or, unpacking each element, `for (a, b) in array { }`.
	ForEach struct {
		source.Span
		Names   []Name
		Unpacks bool
		Array   Expr
		Body    *Block
	}
	// Switch is `switch value { arms }`.
	Switch struct {
		source.Span
		Value Expr
		Arms  []Arm
	}
	// Jump is `break;` or `continue;`.
	Jump struct {
		source.Span
		Keyword lex.Kind
	}
	// Return is `return;` or `return value;`.
	Return struct {
		source.Span
		Value Expr
	}
)
