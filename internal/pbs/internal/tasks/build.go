package tasks

import (
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

func integer(value int) hir.Expr { return &hir.Const{Typed: hir.Of(types.Int), Bits: int64(value)} }

func boolean(value bool) hir.Expr {
	if value {
		return &hir.Const{Typed: hir.Of(types.Bool), Bits: 1}
	}
	return &hir.Const{Typed: hir.Of(types.Bool)}
}

func test(op pbx.Op, args ...hir.Expr) hir.Expr {
	return &hir.Op{Typed: hir.Of(types.Bool), Op: op, Args: args}
}

func calculate(op pbx.Op, args ...hir.Expr) hir.Expr {
	return &hir.Op{Typed: hir.Of(types.Int), Op: op, Args: args}
}

func not(condition hir.Expr) hir.Expr { return test(pbx.OpBoolNot, condition) }

func both(a, b hir.Expr) hir.Expr {
	return &hir.Logic{Typed: hir.Of(types.Bool), And: true, Left: a, Right: b}
}

func either(a, b hir.Expr) hir.Expr { return &hir.Logic{Typed: hir.Of(types.Bool), Left: a, Right: b} }

func assign(place, value hir.Expr) hir.Stmt { return &hir.Assign{Place: place, Value: value} }

func when(condition hir.Expr, body ...hir.Stmt) hir.Stmt {
	return &hir.If{Clauses: []hir.Clause{{Condition: condition, Body: body}}}
}

// shallowCopy returns a node whose operands can be replaced.
func shallowCopy(value hir.Expr) hir.Expr {
	switch value := value.(type) {
	case *hir.Tuple:
		return &hir.Tuple{Typed: value.Typed, Parts: slices.Clone(value.Parts)}
	case *hir.Op:
		return &hir.Op{Typed: value.Typed, Op: value.Op, Args: slices.Clone(value.Args), At: value.At}
	case *hir.Call:
		return &hir.Call{Typed: value.Typed, Function: value.Function, Args: slices.Clone(value.Args), At: value.At}
	case *hir.External:
		return &hir.External{Typed: value.Typed, Target: value.Target, Args: slices.Clone(value.Args), At: value.At}
	case *hir.Dispatch:
		return &hir.Dispatch{Typed: value.Typed, Method: value.Method, Args: slices.Clone(value.Args), At: value.At}
	case *hir.Wrap:
		return new(*value)
	case *hir.Tag:
		return new(*value)
	case *hir.Payload:
		return new(*value)
	case *hir.Part:
		return new(*value)
	case *hir.Field:
		return new(*value)
	case *hir.Element:
		return new(*value)
	case *hir.Retype:
		return new(*value)
	case *hir.Logic:
		return new(*value)
	case *hir.Bind:
		return new(*value)
	}
	return value
}
