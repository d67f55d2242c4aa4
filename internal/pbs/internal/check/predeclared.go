package check

import (
	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// isPredeclaredCall tells whether a called name may have its built-in meaning, so `let ok = true;` hides nothing.
func (b *body) isPredeclaredCall(name string) bool {
	if variable := b.variables[name]; variable != nil {
		return !variable.mayBeCalled()
	}
	found := b.file.lookup(name)
	return len(found) == 0 || found[0].isVariable() && (found[0].typ == nil || found[0].typ.Kind != types.KindCallback)
}

// predeclaredCall checks the forms that look like calls but are part of the language.
func (b *body) predeclaredCall(call *ast.Call, name string) (o operand, known bool) {
	least, most, form := 1, 1, ""
	switch {
	case name == "some":
		form = "some(value)"
	case name == "ok":
		least, form = 0, "ok(value)"
	case name == "err":
		form = "err(Error.Case)"
	case name == "bind":
		least, most, form = 2, 2, "bind(context, function)"
	case name == "assert":
		most, form = 2, `assert(condition, "why")`
	case name != "out_of_bounds" || !b.file.module.Library:
		return operand{}, false
	}
	if len(call.Labels) > 0 || len(call.TypeArgs) > 0 {
		b.fail(call, diag.Arguments, "`%s` takes only plain arguments", name).Hint("write `%s`", form)
		return operand{value: invalid}, true
	}
	if len(call.Args) < least || len(call.Args) > most {
		b.fail(call, diag.Arguments, "`%s` does not take %s", name, diag.Plural(len(call.Args), "argument")).Hint("write `%s`", form)
		return operand{value: invalid}, true
	}
	switch name {
	case "some":
		o.untyped = b.someLiteral(b.operand(call.Args[0]))
	case "ok":
		o.untyped = b.okLiteral(call, b.operands(call.Args))
	case "err":
		o.untyped = b.errLiteral(b.operand(call.Args[0]))
	case "bind":
		o = b.bind(call.Args[0], call.Args[1])
	case "assert":
		o.value = b.assert(call)
	default:
		o.value = b.trapIf(call, boolConst(true), pbx.TrapOutOfBounds, b.valueAs(call.Args[0], types.Str))
	}
	return o, true
}

func (b *body) bind(written, target ast.Expr) operand {
	context := b.value(written)
	if t := context.Type(); t != types.Invalid && (t.Kind != types.KindStruct || t.Unboxed) {
		b.fail(written, diag.Type, "the context of `bind` must be a struct, and this is `%s`", t).
			Hint("wrap it in one, as in `declare struct Context(pub value: %s);`", t)
		return operand{value: invalid}
	}
	named := b.operand(target)
	var overloads []*function
	switch target := target.(type) {
	case *ast.Name:
		if b.variables[target.Text] == nil {
			overloads = functionsOf(b.file.lookup(target.Text))
		}
	case *ast.Selector:
		if space := b.namespace(target.Base); space != nil && space.isService() {
			overloads = b.callable(space.methods[target.Member.Text])
		}
	}
	if isInvalid(context) || named.defaultType() == types.Invalid {
		return operand{value: invalid}
	}
	if len(overloads) == 0 {
		b.fail(target, diag.Type, "`bind` takes the name of a top-level function, and this is %s", named)
	}
	return b.functionValue(target, overloads, context)
}

func (b *body) assert(call *ast.Call) hir.Expr {
	if compared, is := call.Args[0].(*ast.Binary); is && compared.Operator.IsComparison() && b.Testing && !b.file.module.Library {
		return b.assertComparison(call, compared)
	}
	condition, message := b.valueAs(call.Args[0], types.Bool), hir.Expr(strConst("assertion failed"))
	if len(call.Args) > 1 {
		reachable := b.reachable
		message = b.valueAs(call.Args[1], types.Str)
		b.reachable = reachable
	}
	if isInvalid(condition) {
		return invalid
	}
	return b.trapIf(call, not(condition), pbx.TrapExplicit, message)
}

// trapIf computes its message only if it Traps.
func (b *body) trapIf(at ast.Node, condition hir.Expr, kind pbx.TrapKind, message hir.Expr) hir.Expr {
	b.reachable = b.reachable && !isAlways(condition, true)
	return &hir.Seq{Typed: hir.Of(types.Void), Stmts: ifThen(condition, &hir.Trap{Kind: kind, Message: message, At: at.Where().Start})}
}
