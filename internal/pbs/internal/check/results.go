package check

import (
	"strings"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// optional checks an expression that the word `let` or `else` unwraps.
func (b *body) optional(expr ast.Expr, word string) hir.Expr {
	value := b.value(expr)
	t := value.Type()
	if t.Kind == types.KindOptional || t == types.Invalid {
		return value
	}
	entry := b.fail(expr, diag.Type, "`%s` takes an optional here, and this is `%s`", word, t)
	entry.Hint("this value is always there, so use it as it is")
	b.hintUnwrapping(entry, expr, t)
	return invalid
}

// fallback checks `optional else value`. The value may be optional too, or a block, which may leave instead.
func (b *body) fallback(expr *ast.Binary) hir.Expr {
	var stmts, otherwise []hir.Stmt
	optional := storeInTemp(&stmts, b.optional(expr.Left, "else"))
	other, reachable := &branchValues{body: b}, b.reachable
	if block, isBlock := expr.Right.(*ast.Block); isBlock {
		otherwise = b.block(block, other.end)
	} else {
		otherwise = other.end(expr.Right, nil)
	}
	b.reachable = reachable
	if isInvalid(optional) {
		return invalid
	}
	present := payload(optional)
	if !b.allFit(other.values, present.Type()) && b.allFit(other.values, optional.Type()) {
		present = optional
	}
	result := newLocal(present.Type())
	if !other.storeIn(result) {
		return invalid
	}
	clause := hir.Clause{Condition: isPresent(optional), Body: []hir.Stmt{&hir.Assign{Place: result, Value: present}}}
	return sequence(append(stmts, ifElseChain([]hir.Clause{clause}, otherwise)...), result)
}

// result checks a value that `!` or `handle` unwraps, and holds it.
func (b *body) result(stmts *[]hir.Stmt, expr ast.Node, value hir.Expr, word string) (held, tag hir.Expr) {
	t := value.Type()
	if t.Kind == types.KindResult {
		held = storeInTemp(stmts, value)
		return held, &hir.Tag{Typed: hir.Of(types.Int), Of: held}
	}
	if t != types.Invalid {
		entry := b.fail(expr, diag.Type, "`%s` takes a result, and this is `%s`", word, t)
		if isStatus(value) {
			entry.Hint("a status is an ordinary value: compare it with `==`, or `switch` on it")
		}
		b.hintUnwrapping(entry, expr, t)
	}
	return invalid, invalid
}

// ownResult returns the enclosing function's result, for an error to leave by. It is nil if that is no result.
func (b *body) ownResult(at ast.Node, failure *types.Type) *types.Type {
	switch {
	case b.function == nil:
		b.fail(at, diag.Misplaced, "an initializer can't pass an error up")
	case b.function.Result.Kind == types.KindResult:
		return b.function.Result
	case b.function.Result != types.Invalid && failure != types.Invalid:
		b.fail(at, diag.Type, "this passes an error up, but `%s` does not return a result", b.function.Name).
			Hint("recover here with `handle ... { default -> { ok(value) } }`, or declare the function `-> result<%s>`", failure)
	}
	return nil
}

func (b *body) propagate(expr *ast.Propagate) hir.Expr {
	return b.passUp(expr.Value, b.value(expr.Value), expr)
}

// passUp gives the value in a result, and returns its error from the enclosing function.
func (b *body) passUp(written ast.Node, value hir.Expr, at ast.Node) hir.Expr {
	var stmts []hir.Stmt
	held, tag := b.result(&stmts, written, value, "!")
	if isInvalid(held) {
		return invalid
	}
	failure, reachable := held.Type().Error, b.reachable
	var leave hir.Stmt
	if b.closure != nil && b.function.Result == nil {
		leave = b.closure.returnLater(operand{at: at, untyped: b.errLiteral(operand{at: at, value: errorOf(tag, held.Type())})})
	} else if own := b.ownResult(at, failure); own != nil && own.Error != failure {
		b.fail(at, diag.Type, "this passes up a `%s`, but `%s` fails with `%s`", failure, b.function.Name, own.Error).
			Hint("map one to the other: `handle %s { default -> %s.Case }`", b.quote(written), own.Error)
	} else if own != nil {
		leave = &hir.Return{Value: wrap(own, tag, nil)}
	}
	if b.reachable = reachable; leave != nil {
		stmts = append(stmts, ifThen(operate(nil, types.Bool, pbx.OpIntNe, tag, intConst(0)), leave)...)
	}
	return sequence(stmts, payload(held))
}

// errorOf is the error that a result's tag stands for.
func errorOf(tag hir.Expr, result *types.Type) hir.Expr {
	return retype(operate(nil, types.Int, pbx.OpIntSub, tag, intConst(1)), result.Error)
}

// handle gives a result's value. For an error, an arm recovers with ok(value), or returns an error of its own.
func (b *body) handle(expr *ast.Handle) hir.Expr {
	var stmts []hir.Stmt
	held, tag := b.result(&stmts, expr.Value, b.value(expr.Value), "handle")
	if isInvalid(held) {
		return invalid
	}
	t, reachable := held.Type(), b.reachable
	value := newLocal(t.Element)
	var onError []hir.Stmt
	failure := storeInTemp(&onError, errorOf(tag, t))
	onError = append(onError, b.arms(expr, failure, expr.Arms, func(arm ast.Arm) []hir.Stmt {
		end := func(tail ast.Expr, block *ast.Block) []hir.Stmt { return b.endArm(tail, block, t, value) }
		if arm.Body != nil {
			return b.block(arm.Body, end)
		}
		if armCall(arm.MapsTo) != "" {
			return end(arm.MapsTo, nil)
		}
		return b.returnError(b.operand(arm.MapsTo))
	})...)
	b.reachable = reachable
	succeeded := hir.Clause{
		Condition: operate(nil, types.Bool, pbx.OpIntEq, tag, intConst(0)),
		Body:      []hir.Stmt{&hir.Assign{Place: value, Value: payload(held)}},
	}
	return sequence(append(stmts, ifElseChain([]hir.Clause{succeeded}, onError)...), value)
}

// armCall returns "ok" or "err" if the expression is a call of that, and otherwise "".
func armCall(expr ast.Expr) string {
	if call, isCall := expr.(*ast.Call); isCall {
		if name, isName := call.Callee.(*ast.Name); isName && (name.Text == "ok" || name.Text == "err" && len(call.Args) == 1) {
			return name.Text
		}
	}
	return ""
}

func (b *body) endArm(tail ast.Expr, block *ast.Block, handled *types.Type, value *hir.Local) []hir.Stmt {
	const hint = "write `ok(value)` to recover or `err(Error.Case)` to fail, last and with no `;` after it"
	switch armCall(tail) {
	case "ok":
		return []hir.Stmt{&hir.Assign{Place: value, Value: b.okValue(tail, b.operands(tail.(*ast.Call).Args), handled)}}
	case "err":
		return b.returnError(b.operand(tail.(*ast.Call).Args[0]))
	}
	if tail != nil {
		b.fail(tail, diag.Type, "an arm of `handle` ends with `ok` or `err`").Hint("%s", strings.Replace(hint, "value", b.quote(tail), 1))
	} else if handled.Element != types.Void {
		b.fail(source.Span{Start: block.End - 1, End: block.End}, diag.Type, "this arm gives no value").Hint(hint)
	}
	return nil
}

func (b *body) returnError(failure operand) []hir.Stmt {
	b.reachable = false
	t := failure.defaultType()
	if t == nil || t != types.Invalid && !t.IsError {
		b.fail(failure.at, diag.Type, "expected an error, found %s", failure).
			Hint("to recover with this value, write `{ ok(%s) }`", b.quote(failure.at))
		return nil
	}
	if b.closure != nil && b.function.Result == nil {
		return []hir.Stmt{b.closure.returnLater(operand{at: failure.at, untyped: b.errLiteral(failure)})}
	}
	own := b.ownResult(failure.at, t)
	if own == nil {
		return nil
	}
	return []hir.Stmt{&hir.Return{Value: b.failed(own, failure)}}
}
