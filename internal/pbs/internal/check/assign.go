package check

import (
	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/lex"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

// assign treats a map's entry apart, since that is a call into the library and not a place. The value is checked even
// if the target is wrong, so that its mistakes are found in the same run.
func (b *body) assign(stmt *ast.Assign) (stmts []hir.Stmt) {
	var place hir.Expr
	if index, isIndex := stmt.Target.(*ast.Index); isIndex {
		base := b.value(index.Base)
		if base.Type().Kind == types.KindMap {
			return b.assignToMap(stmt, base, b.valueAs(index.Index, base.Type().Key))
		}
		place = b.index(index, base)
	} else {
		place = b.value(stmt.Target)
	}
	if isInvalid(place) || !b.assignable(stmt.Target, place) {
		b.operand(stmt.Value)
		return nil
	}
	if stmt.Operator != lex.Assign {
		place = evaluateOnce(&stmts, place)
	}
	return append(stmts, &hir.Assign{Place: place, Value: b.assignedValue(stmt, place), Changes: true})
}

// assignedValue is the right side, or for `+=` and the like, the result of the operator.
func (b *body) assignedValue(stmt *ast.Assign, current hir.Expr) hir.Expr {
	if stmt.Operator == lex.Assign {
		return b.valueAs(stmt.Value, current.Type())
	}
	right := b.operand(stmt.Value)
	if t := current.Type(); (t == types.Int || t == types.Float || t == types.Str) && !b.fits(right, t) {
		return b.convert(right, t)
	}
	result := b.applyOperator(stmt.OperatorAt, stmt.Operator, operand{at: stmt.Target, value: current}, right)
	return b.convert(operand{at: stmt, value: result}, current.Type())
}

func (b *body) assignToMap(stmt *ast.Assign, table, key hir.Expr) (stmts []hir.Stmt) {
	var value hir.Expr
	if stmt.Operator == lex.Assign {
		value = b.valueAs(stmt.Value, table.Type().Element)
	} else {
		table, key = storeInTemp(&stmts, table), storeInTemp(&stmts, key)
		value = b.assignedValue(stmt, b.callBuiltin(stmt, "at", table, key))
	}
	return append(stmts, &hir.Evaluate{Value: b.callBuiltin(stmt, "set", table, key, value)})
}

// evaluateOnce computes once what leads to a place, so that it can be both read and written.
func evaluateOnce(stmts *[]hir.Stmt, place hir.Expr) hir.Expr {
	switch place := place.(type) {
	case *hir.Field:
		place.Of = storeInTemp(stmts, place.Of)
	case *hir.Element:
		place.Of, place.Index = storeInTemp(stmts, place.Of), storeInTemp(stmts, place.Index)
	case *hir.Part:
		evaluateOnce(stmts, place.Of)
	}
	return place
}

// isReadOnly tells whether an array is plainly a constant, or inside one. The VM catches those that are less plain.
func isReadOnly(array hir.Expr) bool {
	switch array := array.(type) {
	case *hir.Element:
		return isReadOnly(array.Of)
	case *hir.Part:
		return isReadOnly(array.Of)
	}
	return hir.IsConstant(array)
}

func (b *body) reportConstantArray(at ast.Node) {
	b.fail(at, diag.ReadOnly, "a constant array can't be changed").Hint("declare it with `declare global`, or change a `copy()` of it")
}

// namesAPlace looks at the text, because folding can turn an expression such as `text + ""` into a bare variable.
func namesAPlace(target ast.Expr) bool {
	switch target.(type) {
	case *ast.Name, *ast.Selector, *ast.Index:
		return true
	}
	return false
}

// assignable tells whether a place may be written, and reports why not. A tuple is a value, so its part is writable
// only if the whole is.
func (b *body) assignable(target ast.Expr, place hir.Expr) bool {
	if !namesAPlace(target) {
		b.reportNotAPlace(target, place)
		return false
	}
	switch place := place.(type) {
	case *hir.Global:
		return true
	case *hir.Local:
		reason, isFixed := b.fixed[place]
		if isFixed {
			b.fail(target, diag.ReadOnly, "`%s` can't be assigned", b.quote(target)).Hint("%s", reason)
		}
		b.assigned[place] = true
		return !isFixed
	case *hir.Part:
		return b.assignable(target, place.Of)
	case *hir.Field:
		t := place.Of.Type()
		if b.mayUse(t, place.Index, ast.Writable) {
			return true
		}
		declared := b.declared[t]
		name := declared.Fields[place.Index].Name
		entry := b.fail(target, diag.ReadOnly, "only the methods of `%s` may change its field `%s`", t, name.Text)
		if !declared.file.module.Library {
			entry.Hint("to let other code change it, write `pub mut %s` at %s", name.Text, b.place(name))
		}
	case *hir.Element:
		if !isReadOnly(place.Of) {
			return true
		}
		b.reportConstantArray(target)
	default:
		b.reportNotAPlace(target, place)
	}
	return false
}

func isIndexing(expr ast.Expr) bool {
	_, isIndex := expr.(*ast.Index)
	return isIndex
}

func (b *body) reportNotAPlace(target ast.Expr, value hir.Expr) {
	_, isName := target.(*ast.Name)
	selector, isSelector := target.(*ast.Selector)
	switch {
	case isName:
		b.fail(target, diag.ReadOnly, "`%s` is a constant", b.quote(target)).Hint("for a value that changes, write `declare global`")
	case isIndexing(target) && hir.IsConstant(value):
		b.reportConstantArray(target)
	case isSelector && isIndexing(selector.Base) && hir.IsConstant(value):
		b.reportConstantArray(target)
	case isSelector && isIndexing(selector.Base):
		whole := b.quote(selector.Base)
		b.fail(target, diag.ReadOnly, "`%s` gives a copy of the tuple, so its parts can't be assigned", whole).
			Hint("change it in a variable and put it back, with `%s = changed;`, or keep structs in the map", whole)
	default:
		b.fail(target, diag.ReadOnly, "this can't be assigned to").Hint("only a variable, a field or an element can")
	}
}
