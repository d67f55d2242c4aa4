package check

import (
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/lex"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// operand is a checked expression whose use is not known yet. It has either a value or an untyped form.
type operand struct {
	at      ast.Node
	value   hir.Expr
	untyped *untyped
}

// untyped is an expression that takes its type from its use: [], none, ok(1), a function's name, or a literal that
// may hold one of those. So each argument is checked once, however many overloads it is tried against.
type untyped struct {
	what string // for messages: "an array"
	hint string // how to give it a type, if it has none of its own
	// defaultType is the type that it has when nothing asks for one, or nil.
	defaultType *types.Type
	// accepts tells whether build can be tried on a type, and fits whether that would report nothing.
	accepts, fits func(*types.Type) bool
	build         func(*types.Type) hir.Expr
	// resultFor, of a function or a closure, returns what it gives for those parameters, or nil.
	resultFor func(params []types.Field) *types.Type
	isCall    bool
}

func isKind(kind types.Kind) func(*types.Type) bool {
	return func(t *types.Type) bool { return t.Kind == kind }
}

func always(*types.Type) bool { return true }

// defaultType is the type that the operand has if nothing asks for another, or nil.
func (o operand) defaultType() *types.Type {
	if o.untyped != nil {
		return o.untyped.defaultType
	}
	return o.value.Type()
}

// commonType returns the type of the first operand that has one of its own, or nil. Int literals give way to a float.
func commonType(operands []operand) (common *types.Type) {
	for _, o := range operands {
		switch t := o.defaultType(); {
		case t == types.Int && isIntLiteral(o.at):
			common = t
		case t != nil && (common == nil || t == types.Float):
			return t
		case t != nil:
			return common
		}
	}
	return common
}

func isIntLiteral(expr ast.Node) bool {
	if negated, isUnary := expr.(*ast.Unary); isUnary && negated.Operator == lex.Minus {
		expr = negated.Operand
	}
	_, isInt := expr.(*ast.Int)
	return isInt
}

func (o operand) String() string {
	if t := o.defaultType(); t != nil {
		return "`" + t.String() + "`"
	}
	return o.untyped.what
}

// fits tells whether convert would report nothing.
func (c *checker) fits(o operand, t *types.Type) bool {
	switch {
	case t == types.Invalid || o.defaultType() == types.Invalid:
		return true
	case o.untyped != nil:
		return o.untyped.accepts(t) && o.untyped.fits(t)
	}
	from := o.value.Type()
	_, implements := c.implementations[implementation{from, t}]
	return types.Same(from, t) || implements || t == types.Float && from == types.Int && isIntLiteral(o.at) && !c.literalsAreInts ||
		t.Kind == types.KindCallback && from.Structure == t.Structure && (from.Name == "" || t.Name == "") ||
		t.Kind == types.KindTuple && len(t.Fields) == 1 && c.fits(o, t.Fields[0].Type)
}

func (c *checker) allFit(operands []operand, t *types.Type) bool {
	return !slices.ContainsFunc(operands, func(o operand) bool { return !c.fits(o, t) })
}

// convert makes an operand a value of a type. A struct becomes a contract that it implements, and an int literal a float.
func (c *checker) convert(o operand, t *types.Type) hir.Expr {
	switch {
	case t == types.Invalid || o.defaultType() == types.Invalid:
		return invalid
	case o.untyped != nil && o.untyped.accepts(t):
		return o.untyped.build(t)
	case o.untyped != nil || !c.fits(o, t):
		c.hintConversion(c.fail(o.at, diag.Type, "expected `%s`, found %s", t, o), o, t)
		return invalid
	}
	from := o.value.Type()
	switch {
	case types.Same(from, t) || t.Kind == types.KindCallback:
		return relabel(o.value, t)
	case t == types.Float:
		return operate(nil, t, pbx.OpIntToFloat, o.value)
	case t.Kind == types.KindContract:
		return &hir.Bind{Typed: hir.Of(t), Context: o.value, Functions: c.implementations[implementation{from, t}]}
	}
	// A tuple of one part has no literal of its own: (x) is just x.
	return &hir.Tuple{Typed: hir.Of(t), Parts: []hir.Expr{c.convert(o, t.Fields[0].Type)}}
}

func (c *checker) convertAll(operands []operand, t *types.Type) []hir.Expr {
	values := make([]hir.Expr, len(operands))
	for i, o := range operands {
		values[i] = c.convert(o, t)
	}
	return values
}

// withDefaultType makes an operand a value of its own type.
func (c *checker) withDefaultType(o operand) hir.Expr {
	if t := o.defaultType(); t != nil {
		return c.convert(o, t)
	}
	c.fail(o.at, diag.CannotInfer, "%s has no type of its own here", o.untyped.what).Hint("%s", o.untyped.hint)
	return invalid
}

// operand checks an expression that must have a value.
func (b *body) operand(expr ast.Expr) operand {
	o := b.expression(expr)
	if o.defaultType() == types.Void {
		b.fail(expr, diag.Type, "this gives no value").Hint("a function that returns something says so, as in `fn area() -> int`")
		return operand{at: expr, value: invalid}
	}
	return o
}

func (b *body) operands(exprs []ast.Expr) []operand {
	operands := make([]operand, len(exprs))
	for i, expr := range exprs {
		operands[i] = b.operand(expr)
	}
	return operands
}

// value checks an expression whose use asks for no type, as in `let x = ...`.
func (b *body) value(expr ast.Expr) hir.Expr { return b.withDefaultType(b.operand(expr)) }

// valueAs checks an expression whose use asks for a type.
func (b *body) valueAs(expr ast.Expr, t *types.Type) hir.Expr { return b.convert(b.operand(expr), t) }
