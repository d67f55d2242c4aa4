package check

import (
	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/lex"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

// loop is a loop whose body is being checked.
type loop struct {
	hir.Loop
	broken bool // a break can leave it
}

// loopBody checks a loop's body. Prelude declares the loop's variables, and returns what starts each round.
func (b *body) loopBody(at ast.Node, body *ast.Block, prelude func(*loop) []hir.Stmt) []hir.Stmt {
	current, outer, reachable := &loop{}, b.loop, b.reachable
	current.At = at.Where().Start
	b.scoped(func() {
		current.Body = prelude(current)
		b.loop = current
		current.Body = append(current.Body, b.block(body, nil)...)
	})
	b.loop, b.reachable = outer, reachable && (current.broken || !isAlways(current.Condition, true))
	return []hir.Stmt{&current.Loop}
}

func (b *body) while(stmt *ast.While) []hir.Stmt {
	return b.loopBody(stmt, stmt.Body, func(current *loop) (binding []hir.Stmt) {
		current.Condition, binding = b.condition(stmt.Clause)
		return binding
	})
}

func (b *body) forRange(stmt *ast.ForRange) []hir.Stmt {
	bounds := []hir.Expr{b.valueAs(stmt.From, types.Int), b.valueAs(stmt.Until, types.Int), intConst(1)}
	if stmt.Step != nil {
		bounds[2] = b.valueAs(stmt.Step, types.Int)
		if step, isConst := bounds[2].(*hir.Const); isConst && step.T == types.Int && step.Bits == 0 {
			b.fail(stmt.Step, diag.Type, "a loop's step can't be 0").Hint("to loop for ever, write `while true { ... }`")
		}
	}
	return b.loopBody(stmt, stmt.Body, func(current *loop) []hir.Stmt {
		current.Range, current.Counter = bounds, b.declare(stmt.Variable, types.Int)
		b.fixed[current.Counter] = "the loop sets it; to skip ahead, use `step` or a `while` loop"
		return nil
	})
}

// forEach keeps the array in a temporary, so that assigning to its variable in the body doesn't change what is walked.
func (b *body) forEach(stmt *ast.ForEach) (stmts []hir.Stmt) {
	if call := b.libraryForm(stmt.Array, "parts"); call != nil {
		return b.forEachPart(stmt, b.value(call.Args[0]))
	}
	array := b.value(stmt.Array)
	enumerated := b.enumerated(array)
	switch t := array.Type(); {
	case enumerated != nil:
		array = enumerated
	case t.Kind == types.KindMap && stmt.Unpacks:
		array = b.callBuiltin(stmt, "pairs", array)
	case t.Kind != types.KindArray && t != types.Invalid:
		b.reportNotIterable(stmt, t)
		array = invalid
	}
	array = storeInTemp(&stmts, array)
	return append(stmts, b.loopBody(stmt, stmt.Body, func(current *loop) []hir.Stmt {
		current.Array, current.Counter = array, newLocal(types.Int)
		item := invalid
		if !isInvalid(array) {
			item = element(stmt, array, current.Counter)
		}
		if enumerated != nil {
			pair := b.builtinMethodsOf(array.Type(), "enumerate")[0].Result.Element
			item = &hir.Tuple{Typed: hir.Of(pair), Parts: []hir.Expr{current.Counter, item}}
		}
		return b.bindNames(stmt.Array, stmt.Names, stmt.Unpacks, item, func(name ast.Name, t *types.Type) *hir.Local {
			variable := b.declare(name, t)
			b.fixed[variable] = "it is a copy of the element; to change the array, " +
				"count with `for i from 0 until items.len()` and assign to `items[i]`"
			return variable
		})
	})...)
}

// enumerated returns the array in `array.enumerate()`, which a loop walks with no array of pairs.
func (b *body) enumerated(value hir.Expr) hir.Expr {
	if call, isCall := value.(*hir.Call); isCall && len(call.Args) == 1 && call.Args[0].Type().Kind == types.KindArray &&
		call.Function == &b.builtinMethodsOf(call.Args[0].Type(), "enumerate")[0].Function {
		return call.Args[0]
	}
	return nil
}

func (b *body) jump(stmt *ast.Jump) []hir.Stmt {
	if b.loop == nil {
		b.fail(stmt, diag.Misplaced, "`%s` is only for loops", stmt.Keyword).
			Hint("an arm of a `switch` ends by itself; to leave a function, write `return;`")
		return nil
	}
	b.loop.broken = b.loop.broken || stmt.Keyword == lex.Break && b.reachable
	b.reachable = false
	return []hir.Stmt{&hir.Jump{Loop: &b.loop.Loop, Continues: stmt.Keyword == lex.Continue}}
}
