package debug

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/check"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/lex"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/parse"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// An Expression is a watch or a breakpoint's condition. It only reads: none of the game's code runs for it.
type Expression struct {
	tree    ast.Expr
	sources *source.Set
}

// Parse reads an expression.
func Parse(text string) (*Expression, error) {
	const longest = 4096
	if len(text) > longest {
		return nil, fmt.Errorf("the expression is longer than the limit of %d bytes", longest)
	}
	report, sources := &diag.List{}, &source.Set{}
	if tree := parse.Expression(sources.Add("", text), report); !report.Failed() {
		return &Expression{tree, sources}, nil
	}
	return nil, errors.New(report.Entries[0].Message)
}

// failure unwinds an evaluation.
type failure struct{ error }

func fail(format string, args ...any) Value { panic(failure{fmt.Errorf(format, args...)}) }

type evaluator struct {
	View
	*Expression
	call *Call
}

// Evaluate computes an expression as a call's statement would, or with no call from the globals alone.
func (v View) Evaluate(expression *Expression, call *Call) (value Value, err error) {
	defer func() {
		reason := recover()
		if failed, isFailure := reason.(failure); isFailure {
			err = failed.error
		} else if reason != nil {
			panic(reason)
		}
	}()
	return evaluator{v, expression, call}.value(expression.tree), nil
}

// Holds evaluates a condition in the innermost call.
func (v View) Holds(condition *Expression) (bool, error) {
	value, err := v.Evaluate(condition, &v.Calls()[0])
	if err == nil && value.t != types.Bool {
		err = fmt.Errorf("a condition is a `bool`, and this is `%s`", value.t)
	}
	return err == nil && value.slots[0] != 0, err
}

func (e evaluator) plain(t *types.Type, bits uint64) Value {
	return Value{e.View, t, []uint64{bits}, nil}
}

func (e evaluator) truth(holds bool) Value {
	if holds {
		return e.plain(types.Bool, 1)
	}
	return e.plain(types.Bool, 0)
}

func (e evaluator) value(expr ast.Expr) Value {
	switch expr := expr.(type) {
	case *ast.Int:
		return e.plain(types.Int, uint64(expr.Value))
	case *ast.Float:
		return e.plain(types.Float, math.Float64bits(expr.Value))
	case *ast.Bool:
		return e.truth(expr.Value)
	case *ast.String:
		return e.ofConstant(&hir.Const{Typed: hir.Of(types.Str), Text: expr.Value})
	case *ast.Name:
		return e.name(expr.Text)
	case *ast.Selector:
		return e.member(expr)
	case *ast.Index:
		return e.index(e.set(expr.Base).inner(), e.set(expr.Index))
	case *ast.Call:
		if method, isMethod := expr.Callee.(*ast.Selector); isMethod && method.Member.Text == "len" && len(expr.Args) == 0 {
			return e.length(e.set(method.Base).inner())
		}
		return fail("the debugger calls nothing but len(), so that it can't change the game")
	case *ast.Unary:
		return e.fold(expr, e.set(expr.Operand))
	case *ast.Cast:
		return e.fold(expr, e.set(expr.Value))
	case *ast.Binary:
		return e.binary(expr)
	}
	return fail("the debugger evaluates only names, literals, fields, elements, len(), casts and operators")
}

func (e evaluator) set(expr ast.Expr) Value {
	value := e.value(expr)
	if value.isUnset() {
		fail("that is not set yet")
	}
	return value
}

// topLevel finds a name: the file's own, or else its folder's, or else the one nearest to the root.
func (e evaluator) topLevel(text string) (found *hir.Name) {
	best := 0
	for index, name := range e.names {
		rank := 1
		if e.call != nil && name.File.Name == e.call.File {
			rank = 3
		} else if e.call != nil && path.Dir(name.File.Name) == path.Dir(e.call.File) {
			rank = 2
		}
		if name.Text == text && rank >= best {
			found, best = &e.names[index], rank
		}
	}
	return found
}

func (e evaluator) name(text string) Value {
	if e.call != nil {
		for _, local := range e.Locals(*e.call) {
			if local.Name == text {
				return local.Value
			}
		}
	}
	name := e.topLevel(text)
	if name == nil || name.Value == nil {
		return fail("there is no `%s` here", text)
	} else if global, isGlobal := name.Value.(*hir.Global); isGlobal {
		return e.global(global)
	}
	return e.ofConstant(name.Value)
}

func (e evaluator) member(expr *ast.Selector) Value {
	if base, isName := expr.Base.(*ast.Name); isName {
		if enum := e.topLevel(base.Text); enum != nil && enum.Value == nil && enum.Type.Kind == types.KindEnum {
			if index := slices.Index(enum.Type.Cases, expr.Member.Text); index >= 0 {
				return e.plain(enum.Type, uint64(index))
			}
			return fail("`%s` has no case `%s`", base.Text, expr.Member.Text)
		}
	}
	base := e.set(expr.Base)
	for _, field := range base.Fields(pbx.MaxSlots) {
		if field.Name == expr.Member.Text {
			return field.Value
		}
	}
	return fail("%s has no field `%s`", base.show(0), expr.Member.Text)
}

func (e evaluator) index(base, index Value) (found Value) {
	if base.t.Kind == types.KindMap {
		base.entries(func(key, value Value) bool {
			if isEqual(key, index) {
				found = value
			}
			return found.t == nil
		})
		if found.t == nil {
			fail("the map has no key %s", index)
		}
		return found
	} else if !base.isArray() || index.t != types.Int {
		return fail("`%s` can't be indexed by `%s`", base.t, index.t)
	} else if index.slots[0] >= uint64(base.Len()) {
		return fail("index %s is out of range for length %d", index, base.Len())
	}
	return base.Element(int(index.slots[0]))
}

func (e evaluator) length(of Value) Value {
	switch {
	case of.t == types.Str:
		return e.plain(types.Int, uint64(len(of.text())))
	case of.t.Kind == types.KindMap:
		return of.named("count")
	case !of.isArray():
		fail("`%s` has no len()", of.t)
	}
	return e.plain(types.Int, uint64(of.Len()))
}

func isEqual(a, b Value) bool {
	switch {
	case !types.Same(a.t, b.t):
		fail("`%s` can't be compared with `%s`", a.t, b.t)
	case a.t == types.Str:
		return a.text() == b.text()
	case a.t.Kind == types.KindTuple || a.t.Kind == types.KindOptional || a.t.Kind == types.KindUnion:
		return a.show(16) == b.show(16)
	}
	return slices.Equal(a.slots, b.slots)
}

func (e evaluator) binary(expr *ast.Binary) Value {
	left, operator := e.set(expr.Left), expr.Operator
	none, isName := expr.Right.(*ast.Name)
	switch isEquality := operator == lex.Equal || operator == lex.NotEqual; {
	case left.t == types.Bool && operator == lex.And && left.slots[0] == 0, left.t == types.Bool && operator == lex.Or &&
		left.slots[0] != 0:
		return left
	case left.t.Kind == types.KindOptional && (operator == lex.Else || isEquality && isName && none.Text == "none"):
		held, isHeld := left.content()
		if isEquality {
			return e.truth(isHeld == (operator == lex.NotEqual))
		} else if isHeld {
			return held
		}
		return e.value(expr.Right)
	case isEquality && left.t != types.Int && left.t != types.Float:
		return e.truth(isEqual(left, e.set(expr.Right)) == (operator == lex.Equal))
	}
	right := e.set(expr.Right)
	if left.t == types.Float && right.t == types.Int {
		right = e.plain(types.Float, math.Float64bits(float64(int64(right.slots[0]))))
	} else if left.t == types.Int && right.t == types.Float {
		left = e.plain(types.Float, math.Float64bits(float64(int64(left.slots[0]))))
	}
	return e.fold(expr, left, right)
}

// fold has the compiler apply an operator to plain values, so that it means here just what it does in the game.
func (e evaluator) fold(operation ast.Expr, operands ...Value) Value {
	var constants []*hir.Const
	for _, operand := range operands {
		constant := &hir.Const{Typed: hir.Of(operand.t), Bits: int64(operand.slots[0])}
		if operand.t == types.Str {
			constant.Bits, constant.Text = 0, operand.text()
		} else if operand.t.Kind == types.KindEnum {
			constant.T = types.Int
		} else if operand.t != types.Int && operand.t != types.Float && operand.t != types.Bool {
			fail("the debugger computes with numbers, text and bools, and this is `%s`", operand.t)
		}
		constants = append(constants, constant)
	}
	result, problem := check.Fold(e.sources, operation, constants...)
	if result == nil {
		fail("%s", cmp.Or(problem, "that has no value; a division by zero, say"))
	}
	return e.ofConstant(result)
}
