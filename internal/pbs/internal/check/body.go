package check

import (
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

// body checks one function's code, or one initializer.
type body struct {
	*checker
	scope
	*unit
	closure *closure // if this is the body of one
	// At most one of function and initializes is set.
	function    *function
	initializes *symbol
	owner       *symbol

	variables map[string]*variable
	// inScope lists the variables in the order of their declaration, and blockStart is the innermost block's first.
	inScope    []*variable
	blockStart int
	blockEnd   source.Pos // of the last block to end
	// ended holds the variables whose block is over, for a hint.
	ended map[string]*variable

	loop *loop
	// reachable tells whether control can get to the statement being checked. It decides whether a return is missing.
	reachable bool
}

// variable is a local's entry in its scope. It links to the one that it shadows, so leaving a block costs only that
// block's variables.
type variable struct {
	name   ast.Name
	local  *hir.Local
	hides  *variable
	number int // its position in inScope
	owner  *body
	used   bool
}

func (c *checker) newBody(here scope, name string) *body {
	return &body{checker: c, scope: here, reachable: true, variables: map[string]*variable{},
		ended: map[string]*variable{},
		unit:  &unit{name: name, fixed: map[*hir.Local]string{}, assigned: map[*hir.Local]bool{}, names: map[string]int{}}}
}

func (b *body) inConstant() bool { return b.initializes != nil && b.initializes.Kind == ast.ConstDecl }

func (c *checker) checkFunction(f *function) {
	if c.skips(f) {
		return
	}
	c.checkDefaults(f)
	b := c.newBody(f.scope, f.Name)
	defer b.finish()
	b.function, b.owner, b.functions = f, f.owner, []*hir.Function{&f.Function}
	b.origin, b.generation, b.isTemplate = f.origin, f.generation, f.isTemplate
	if f.receiver != nil {
		f.Params = append(f.Params, b.declare(ast.Name{Text: "this"}, f.receiver))
		b.fixed[f.Params[0]] = "assign to its fields instead"
	}
	for i, param := range f.signature.Params {
		f.Params = append(f.Params, b.declare(f.decl.Params[i].Name, param.Type))
	}
	if f.Result == types.Void || f.Result == types.Invalid {
		f.Body = b.block(f.decl.Body, nil)
		return
	}
	f.Body = b.block(f.decl.Body, func(tail ast.Expr, _ *ast.Block) []hir.Stmt {
		if tail != nil {
			b.expression(tail)
			b.fail(tail, diag.MissingReturn, "a function does not return its last value by itself").
				Hint("write `return %s;`", b.quote(tail))
			b.reachable = false
		}
		return nil
	})
	if b.reachable {
		b.reportMissingReturn(f)
	}
}

func (b *body) reportMissingReturn(f *function) {
	end := f.decl.Body.End
	entry := b.fail(source.Span{Start: end - 1, End: end}, diag.MissingReturn,
		"`%s` can get here without returning its `%s`", f.Name, f.Result)
	entry.Hint("end every path with `return value;`")
	if f.Result.Kind == types.KindResult && f.Result.Element == types.Void {
		entry.Hint("end with `return ok();`")
	}
}

// declare adds a variable to the innermost block. The name _ declares nothing.
func (b *body) declare(name ast.Name, t *types.Type) *hir.Local {
	declared := &variable{name: name, local: &hir.Local{Typed: hir.Of(t), Name: name.Text, Scope: source.Span{Start: name.Start}}, owner: b,
		hides: b.variables[name.Text], number: len(b.inScope)}
	if name.Text == "_" {
		return declared.local
	}
	if b.Index != nil {
		b.Index.typed(name, Variable, t)
	}
	if earlier := declared.hides; earlier != nil && earlier.owner == b && earlier.number >= b.blockStart {
		b.fail(name, diag.Duplicate, "`%s` is already declared in this block", name.Text).
			Hint("to change it, write `%s = ...;` with no `let`", name.Text)
	}
	b.variables[name.Text], b.inScope = declared, append(b.inScope, declared)
	return declared.local
}

// scoped runs check in a block of its own.
func (b *body) scoped(check func()) {
	outer := b.blockStart
	b.blockStart = len(b.inScope)
	check()
	for _, declared := range slices.Backward(b.inScope[b.blockStart:]) {
		name := declared.name.Text
		declared.local.Scope.End = b.blockEnd
		if b.ended[name], b.variables[name] = declared, declared.hides; declared.hides == nil {
			delete(b.variables, name)
		}
	}
	b.inScope, b.blockStart = b.inScope[:b.blockStart], outer
}

// ending receives the value of a block that is used as an expression. Tail is nil if the block has none.
type ending func(tail ast.Expr, block *ast.Block) []hir.Stmt

// block checks statements in braces. With an ending, an `if` or a `switch` at their end passes it on to its branches.
func (b *body) block(block *ast.Block, end ending) (stmts []hir.Stmt) {
	b.scoped(func() {
		defer func() { b.blockEnd = block.End }()
		for i, stmt := range block.Stmts {
			if end != nil && i == len(block.Stmts)-1 && block.Tail == nil && endsInValue(block) {
				if chain, isIf := stmt.(*ast.If); isIf {
					stmts = append(stmts, b.ifChain(chain, end)...)
				} else {
					stmts = append(stmts, b.switchStatement(stmt.(*ast.Switch), end)...)
				}
				return
			}
			reachable := b.reachable
			if stmts = b.appendStatement(stmts, stmt); reachable && !b.reachable && i+1 < len(block.Stmts) {
				b.warn(block.Stmts[i+1], diag.Unreachable, "this code can never run", "every path leaves before it gets here")
			}
		}
		if _, isHandle := block.Tail.(*ast.Handle); (isHandle || block.Bare) && end == nil {
			stmts = b.appendStatement(stmts, &ast.Evaluate{Span: block.Tail.Where(), Value: block.Tail})
		} else if end != nil && (block.Tail != nil || b.reachable) {
			stmts = append(stmts, end(block.Tail, block)...)
		} else if block.Tail != nil {
			b.fail(block.Tail.Where().After(), diag.Syntax, "expected `;` here").Hint("every statement ends with a semicolon")
			b.expression(block.Tail)
		}
	})
	return stmts
}

// endsInValue tells whether a block has a tail, of its own or in a branch of a final `switch`, or `if` with an `else`.
func endsInValue(block *ast.Block) bool {
	if block.Tail != nil || len(block.Stmts) == 0 {
		return block.Tail != nil
	}
	if choice, isSwitch := block.Stmts[len(block.Stmts)-1].(*ast.Switch); isSwitch {
		return slices.ContainsFunc(choice.Arms, func(arm ast.Arm) bool { return endsInValue(arm.Body) })
	}
	chain, isIf := block.Stmts[len(block.Stmts)-1].(*ast.If)
	return isIf && chain.Else != nil &&
		(endsInValue(chain.Else) || slices.ContainsFunc(chain.Clauses, func(clause ast.Clause) bool { return endsInValue(clause.Body) }))
}

// appendStatement checks a statement, and keeps it if it can run.
func (b *body) appendStatement(stmts []hir.Stmt, stmt ast.Stmt) []hir.Stmt {
	if !b.reachable {
		b.statement(stmt)
		b.reachable = false
		return stmts
	}
	return append(append(stmts, &hir.Line{At: stmt.Where().Start}), b.statement(stmt)...)
}

// statement gives a list, since one statement of the source may need temporaries, or fold away to nothing.
func (b *body) statement(stmt ast.Stmt) []hir.Stmt {
	switch stmt := stmt.(type) {
	case *ast.Let:
		return b.let(stmt)
	case *ast.Assign:
		return b.assign(stmt)
	case *ast.Evaluate:
		return b.evaluate(stmt.Value)
	case *ast.Block:
		return b.block(stmt, nil)
	case *ast.If:
		return b.ifChain(stmt, nil)
	case *ast.Switch:
		return b.switchStatement(stmt, nil)
	case *ast.While:
		return b.while(stmt)
	case *ast.ForRange:
		return b.forRange(stmt)
	case *ast.ForEach:
		return b.forEach(stmt)
	case *ast.Jump:
		return b.jump(stmt)
	}
	return b.returnStatement(stmt.(*ast.Return))
}

// let checks the value before it declares the names, so `let x = x + 1;` reads the outer x.
func (b *body) let(let *ast.Let) []hir.Stmt {
	if let.Type == nil {
		return b.bindNames(let.Value, let.Names, let.Unpacks, b.value(let.Value), b.declareLet)
	}
	t := b.resolveValueType(b.scope, let.Type)
	value := b.valueAs(let.Value, t)
	if isInvalid(value) {
		value = newLocal(t)
	}
	return b.bindNames(let.Value, let.Names, let.Unpacks, value, b.declareLet)
}

// bindNames declares a variable for a value, or one for each part of it.
func (b *body) bindNames(at ast.Node, names []ast.Name, unpacks bool, value hir.Expr,
	declare func(ast.Name, *types.Type) *hir.Local,
) (stmts []hir.Stmt) {
	t := value.Type()
	if !unpacks {
		return []hir.Stmt{&hir.Assign{Place: declare(names[0], t), Value: value}}
	}
	if t != types.Invalid && (t.Kind != types.KindTuple || len(t.Fields) != len(names)) {
		b.fail(at, diag.Type, "expected a tuple of %s, found `%s`", diag.Plural(len(names), "part"), t).
			Hint("write `_` for a part that you don't need; to count the elements of an array, write `items.enumerate()`")
		value = invalid
	}
	value = storeInTemp(&stmts, value)
	for i, name := range names {
		piece := invalid
		if !isInvalid(value) {
			piece = part(value, i)
		}
		stmts = append(stmts, &hir.Assign{Place: declare(name, piece.Type()), Value: piece})
	}
	return stmts
}

// evaluate checks an expression that stands as a statement. Dropping a status is an error, since a failed save would
// otherwise pass unseen.
func (b *body) evaluate(expr ast.Expr) []hir.Stmt {
	o := b.expression(expr)
	_, isCall := expr.(*ast.Call)
	_, isHandle := expr.(*ast.Handle)
	_, isPropagate := expr.(*ast.Propagate)
	switch {
	case o.defaultType() == types.Invalid:
	case o.untyped != nil && o.untyped.isCall:
		b.withDefaultType(o)
	case o.untyped != nil || !isCall && !isHandle && !isPropagate:
		b.reportUnusedValue(expr, o)
	case isStatus(o.value):
		b.fail(expr, diag.IgnoredStatus, "this call can fail, and its `%s` is ignored", o.value.Type()).
			Hint("check it, or write `let _ = %s;` to ignore it on purpose", b.quote(expr))
	}
	return []hir.Stmt{&hir.Evaluate{Value: o.value}}
}

// isStatus tells whether a value says that something may have failed. A game's own host call may have any enum.
func isStatus(value hir.Expr) bool {
	first := value.Type()
	if first.Kind == types.KindTuple {
		first = first.Fields[0].Type
	}
	_, isHostCall := value.(*hir.External)
	return first.IsStatus || first.Kind == types.KindResult || isHostCall && first.Kind == types.KindEnum
}

// returnStatement makes what follows unreachable even if it is wrong, so that one mistake isn't also reported as a
// missing return.
func (b *body) returnStatement(stmt *ast.Return) []hir.Stmt {
	defer func() { b.reachable = false }()
	if b.function == nil {
		b.fail(stmt, diag.Misplaced, "`return` is only for functions")
		return nil
	}
	if b.closure != nil {
		value := operand{at: stmt, value: &hir.Seq{Typed: hir.Of(types.Void)}}
		if stmt.Value != nil {
			value = b.expression(stmt.Value)
		}
		return []hir.Stmt{b.closure.returnLater(value)}
	}
	name, result := b.function.Name, b.function.Result
	switch {
	case stmt.Value == nil && result != types.Void && result != types.Invalid:
		b.fail(stmt, diag.Type, "`%s` must return a value of type `%s`", name, result)
	case stmt.Value == nil:
	case result != types.Void:
		return []hir.Stmt{&hir.Return{Value: b.valueAs(stmt.Value, result)}}
	default:
		o := b.expression(stmt.Value)
		if t := o.defaultType(); t != types.Void && t != types.Invalid {
			entry := b.fail(stmt.Value, diag.Type, "`%s` returns nothing, but this is %s", name, o)
			if t != nil {
				entry.Hint("to return it, write `-> %s` after the parameters", t)
			}
		}
		return []hir.Stmt{&hir.Return{Value: o.value}}
	}
	return []hir.Stmt{&hir.Return{}}
}
