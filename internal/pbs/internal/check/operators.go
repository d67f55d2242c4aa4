package check

import (
	"slices"
	"strconv"
	"strings"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/lex"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

func isOrdered(t *types.Type) bool { return t == types.Int || t == types.Float || t == types.Str }

func isEquatable(t *types.Type) bool { return isEquatableBut(t, map[*types.Type]bool{}) }

// isEquatableBut passes over the types that it has seen, since a union may hold itself.
func isEquatableBut(t *types.Type, seen map[*types.Type]bool) bool {
	switch t.Kind {
	case types.KindTuple, types.KindUnion:
		if seen[t] {
			return true
		}
		seen[t] = true
		return !slices.ContainsFunc(t.Fields, func(field types.Field) bool { return !isEquatableBut(field.Type, seen) })
	case types.KindOptional, types.KindLoose:
		return isEquatableBut(t.Element, seen)
	case types.KindBool, types.KindEnum, types.KindAsset, types.KindStruct, types.KindContract:
		return true
	}
	return isOrdered(t)
}

func (b *body) unary(expr *ast.Unary) hir.Expr {
	o := b.operand(expr.Operand)
	if expr.Operator == lex.Not {
		if condition := b.convert(o, types.Bool); !isInvalid(condition) {
			return not(condition)
		}
		return invalid
	}
	value := b.withDefaultType(o)
	switch t := value.Type(); {
	case t == types.Int && expr.Operator == lex.Tilde:
		return operate(nil, t, pbx.OpIntNot, value)
	case t == types.Int:
		return operate(nil, t, pbx.OpIntNeg, value)
	case t == types.Float && expr.Operator == lex.Minus:
		return operate(nil, t, pbx.OpFloatNeg, value)
	case isValueStruct(t) && expr.Operator == lex.Minus && b.declared[t].methods["negated"] != nil:
		return b.invoke(expr, b.declared[t].methods["negated"][0], []hir.Expr{value})
	case t != types.Invalid:
		entry := b.fail(expr, diag.Operator, "`%s` does not apply to `%s`", expr.Operator, t)
		if t == types.Bool {
			entry.Hint("the opposite of a condition is `!%s`", b.quote(expr.Operand))
		}
		b.hintUnwrapping(entry, expr.Operand, t)
	}
	return invalid
}

func (b *body) binary(expr *ast.Binary) hir.Expr {
	switch expr.Operator {
	case lex.Else:
		return b.fallback(expr)
	case lex.And, lex.Or:
		left := b.valueAs(expr.Left, types.Bool)
		reachable := b.reachable
		right := b.valueAs(expr.Right, types.Bool)
		b.reachable = reachable
		if isInvalid(left) || isInvalid(right) {
			return invalid
		}
		return logic(expr.Operator == lex.And, left, right)
	}
	return b.applyOperator(expr.OperatorAt, expr.Operator, b.operand(expr.Left), b.operand(expr.Right))
}

var arithmetic = [...]struct{ onInts, onFloats pbx.Op }{
	lex.Plus:       {pbx.OpIntAdd, pbx.OpFloatAdd},
	lex.Minus:      {pbx.OpIntSub, pbx.OpFloatSub},
	lex.Star:       {pbx.OpIntMul, pbx.OpFloatMul},
	lex.Slash:      {pbx.OpIntDiv, pbx.OpFloatDiv},
	lex.Percent:    {onInts: pbx.OpIntRem},
	lex.ShiftLeft:  {onInts: pbx.OpIntShl},
	lex.ShiftRight: {onInts: pbx.OpIntShr},
	lex.Ampersand:  {onInts: pbx.OpIntAnd},
	lex.Caret:      {onInts: pbx.OpIntXor},
	lex.Pipe:       {onInts: pbx.OpIntOr},
}

// applyOperator gives both sides one type: the left's, unless only the right's fits both. So `x == none` and `none ==
// x` both work. So do `2 * speed` and `speed * 2`.
func (b *body) applyOperator(at source.Span, operator lex.Kind, left, right operand) hir.Expr {
	if result := b.operatorMethod(at, operator, left, right); result != nil {
		return result
	}
	t := commonType([]operand{left, right})
	if t == nil {
		return b.withDefaultType(left)
	}
	if other := right.defaultType(); other != nil && (other == types.Invalid || !b.fits(right, t) && b.fits(left, other)) {
		t = other
	}
	if t == types.Invalid {
		return invalid
	}
	var result hir.Expr
	if b.fits(left, t) && b.fits(right, t) {
		first, second := b.convert(left, t), b.convert(right, t)
		switch {
		case isInvalid(first) || isInvalid(second):
			return invalid
		case operator.IsComparison():
			result = b.compare(at, operator, first, second)
		default:
			result = b.calculate(at, operator, first, second)
		}
	}
	if result == nil {
		b.reportOperator(at, operator, left, right)
		return invalid
	}
	return result
}

func isValueStruct(t *types.Type) bool { return t != nil && t.Kind == types.KindTuple && t.Name != "" }

var operatorMethods = map[lex.Kind]string{lex.Plus: "plus", lex.Minus: "minus", lex.Star: "times", lex.Slash: "over"}

// operatorMethod applies an operator that one of the library's value structs has, or returns nil. `2.0 * v` is `v * 2.0`.
func (b *body) operatorMethod(at source.Span, operator lex.Kind, left, right operand) hir.Expr {
	swapped := operator == lex.Star && !isValueStruct(left.defaultType())
	if swapped {
		left, right = right, left
	}
	t := left.defaultType()
	if !isValueStruct(t) {
		return nil
	}
	for _, method := range b.declared[t].methods[operatorMethods[operator]] {
		if param := method.signature.Params[0].Type; b.fits(right, param) {
			var stmts []hir.Stmt
			other := b.convert(right, param)
			if swapped {
				other = storeInTemp(&stmts, other)
			}
			return sequence(stmts, b.invoke(at, method, []hir.Expr{b.convert(left, t), other}))
		}
	}
	return nil
}

// calculate returns nil if the operator is not for that type.
func (b *body) calculate(at source.Span, operator lex.Kind, left, right hir.Expr) hir.Expr {
	switch t, ops := left.Type(), arithmetic[operator]; {
	case t == types.Int:
		result := operate(at, t, ops.onInts, left, right)
		if b.inConstant() && !hir.IsConstant(result) && hir.IsConstant(left) && hir.IsConstant(right) {
			b.fail(at, diag.NotConstant, "this constant divides by zero")
			return invalid
		}
		return result
	case t == types.Float && ops.onFloats != 0:
		return operate(at, t, ops.onFloats, left, right)
	case t == types.Float && operator == lex.Percent:
		return intrinsic(at, t, "float.rem", left, right)
	case t == types.Str && operator == lex.Plus:
		return b.concatenate(at, left, right)
	}
	return nil
}

// compare returns nil if the operator is not for that type.
func (b *body) compare(at source.Span, operator lex.Kind, left, right hir.Expr) hir.Expr {
	// Tokens and operations both go == != < <= > >=.
	position := pbx.Op(operator - lex.Equal)
	switch t := left.Type(); {
	case t == types.Int:
		return operate(nil, types.Bool, pbx.OpIntEq+position, left, right)
	case t == types.Float:
		return operate(nil, types.Bool, pbx.OpFloatEq+position, left, right)
	case operator == lex.Equal:
		return b.equal(left, right)
	case operator == lex.NotEqual:
		if same := b.equal(left, right); same != nil {
			return not(same)
		}
	case t == types.Str:
		return b.compare(at, operator, b.textOrder(at, left, right), intConst(0))
	}
	return nil
}

// textOrder is below 0 if the left str goes first, and above 0 if the right does.
func (b *body) textOrder(at source.Span, left, right hir.Expr) hir.Expr {
	if first, second := constants([]hir.Expr{left, right}); first != nil {
		return intConst(int64(strings.Compare(first.Text, second.Text)))
	}
	return b.callBuiltin(at, "compare", left, right)
}

// equal returns nil for a type that has no ==.
func (c *checker) equal(left, right hir.Expr) hir.Expr {
	op := pbx.OpIntEq
	switch t := left.Type(); {
	case t.Kind == types.KindOptional:
		return c.equalOptionals(left, right)
	case !isEquatable(t):
		return nil
	case t.Kind == types.KindUnion:
		return c.equalUnions(left, right)
	case t.Kind == types.KindTuple:
		var stmts []hir.Stmt
		left, right = storeInTemp(&stmts, left), storeInTemp(&stmts, right)
		alike := hir.Expr(boolConst(true))
		for i := range t.Fields {
			alike = logic(true, alike, c.equal(part(left, i), part(right, i)))
		}
		return sequence(stmts, alike)
	case t == types.Float:
		op = pbx.OpFloatEq
	case t == types.Bool:
		op = pbx.OpBoolEq
	case t == types.Str:
		op = pbx.OpStrEq
	case t.IsReference():
		op = pbx.OpSame
	}
	return operate(nil, types.Bool, op, left, right)
}

func (c *checker) equalOptionals(left, right hir.Expr) hir.Expr {
	switch {
	case isAlways(isPresent(right), false):
		return not(isPresent(left))
	case isAlways(isPresent(left), false):
		return not(isPresent(right))
	case !isEquatable(left.Type()):
		return nil
	}
	var stmts []hir.Stmt
	left, right = storeInTemp(&stmts, left), storeInTemp(&stmts, right)
	alike := c.equal(isPresent(left), isPresent(right))
	return sequence(stmts, logic(true, alike, logic(false, not(isPresent(left)), c.equal(payload(left), payload(right)))))
}

func isNumbered(t *types.Type) bool {
	return t == types.Int || t == types.Asset || t.Kind == types.KindEnum
}

func (b *body) cast(at ast.Node, value hir.Expr, to *types.Type) hir.Expr {
	switch from := value.Type(); {
	case from == types.Invalid || to == types.Invalid:
		return invalid
	case from == types.Int && to == types.Float:
		return operate(nil, to, pbx.OpIntToFloat, value)
	case from == types.Float && to == types.Int:
		return operate(nil, to, pbx.OpFloatToInt, value)
	case from.Kind == types.KindEnum && to == types.Int, b.file.module.Library && isNumbered(from) && isNumbered(to):
		return retype(value, to)
	case from == types.Int && to == types.Str:
		if constant, isConst := value.(*hir.Const); isConst {
			return strConst(strconv.FormatInt(constant.Bits, 10))
		}
		return intrinsic(at, to, "int.to_str", value)
	case from == types.Float && to == types.Str:
		return intrinsic(at, to, "float.to_str", value)
	case from == types.Bool && to == types.Str:
		return conditional(value, strConst("true"), strConst("false"))
	case from.Kind == types.KindUnion && to == types.Str:
		return b.asText(at, value)
	case from.Kind == types.KindEnum && to == types.Str:
		return element(at, b.caseNames(from), retype(value, types.Int))
	case b.fits(operand{value: value}, to):
		return b.convert(operand{at: at, value: value}, to)
	}
	b.reportCast(at, value.Type(), to)
	return invalid
}

func (c *checker) caseNames(enum *types.Type) *hir.Data {
	declared := c.declared[enum]
	if declared.caseNames == nil {
		names := make([]hir.Expr, len(enum.Cases))
		for i, name := range enum.Cases {
			names[i] = strConst(name)
		}
		declared.caseNames = newData(c.table.Array(types.Str), names)
	}
	return declared.caseNames
}
