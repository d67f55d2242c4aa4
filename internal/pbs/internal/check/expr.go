package check

import (
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

// expression checks any expression, a call that gives nothing included.
func (b *body) expression(expr ast.Expr) operand {
	if b.depth >= maxDepth {
		if !b.tooDeep {
			b.fail(expr, diag.Limit, "this expression, with the constants that it uses, is deeper than the limit of %d", maxDepth).
				Hint("split it with `let`")
		}
		b.tooDeep = true
		return operand{at: expr, value: invalid}
	}
	b.depth++
	var o operand
	switch expr := expr.(type) {
	case *ast.Name:
		o = b.name(expr)
	case *ast.Selector:
		o = b.selector(expr)
	case *ast.Call:
		o = b.call(expr)
	case *ast.Array:
		o.untyped = b.arrayLiteral(expr, b.operands(expr.Elements))
	case *ast.Repeat:
		o.untyped = b.repeatLiteral(expr)
	case *ast.Map:
		o.untyped = b.mapLiteral(expr)
	case *ast.Tuple:
		o.untyped = b.tupleLiteral(expr)
	case *ast.If:
		o.untyped = b.ifValue(expr)
	case *ast.Switch:
		o.untyped = b.switchValue(expr)
	case *ast.Closure:
		o.untyped = b.closureLiteral(expr)
	case *ast.New:
		o = b.construct(expr)
	default:
		o.value = b.closedExpression(expr)
	}
	b.depth--
	o.at = expr
	if b.Index != nil {
		b.indexExpression(expr, o.defaultType())
	}
	return o
}

// closedExpression checks an expression whose type never depends on its use.
func (b *body) closedExpression(expr ast.Expr) hir.Expr {
	switch expr := expr.(type) {
	case *ast.Int:
		return intConst(expr.Value)
	case *ast.Float:
		return floatConst(expr.Value)
	case *ast.Bool:
		return boolConst(expr.Value)
	case *ast.String:
		return strConst(expr.Value)
	case *ast.Interpolation:
		return b.interpolation(expr)
	case *ast.Unary:
		return b.unary(expr)
	case *ast.Binary:
		return b.binary(expr)
	case *ast.Cast:
		return b.cast(expr, b.value(expr.Value), b.resolveType(b.scope, expr.Type))
	case *ast.Index:
		return b.index(expr, b.value(expr.Base))
	case *ast.Propagate:
		return b.propagate(expr)
	case *ast.Handle:
		return b.handle(expr)
	}
	return invalid
}

// isDeclared tells whether the program gives a name a meaning, which hides any built-in one.
func (b *body) isDeclared(name string) bool {
	return b.variables[name] != nil || len(b.file.lookup(name)) > 0
}

func (b *body) name(name *ast.Name) operand {
	if variable := b.variables[name.Text]; variable != nil {
		return operand{value: b.use(variable)}
	}
	found := b.file.lookup(name.Text)
	switch {
	case len(found) == 0 && name.Text == "none":
		return operand{untyped: noneLiteral()}
	case len(found) == 0 && b.file.module.Library && b.assets.tables[name.Text] != nil:
		return operand{value: b.assets.tables[name.Text]}
	case len(found) == 0:
		b.reportUnknownName(*name)
	case found[0].Damaged:
	case found[0].Kind == ast.ConstDecl:
		return operand{value: b.useConstant(name, found[0])}
	case found[0].Kind == ast.GlobalDecl:
		return operand{value: b.global(name, found[0])}
	case found[0].Kind == ast.FnDecl:
		return b.functionValue(name, functionsOf(found), nil)
	default:
		b.reportNotAValue(*name, found[0])
	}
	return operand{value: invalid}
}

// useConstant charges for a long text, which each use may compare or hash.
func (b *body) useConstant(at ast.Node, s *symbol) hir.Expr {
	const bytesPerUnit = 64
	value := b.constant(s)
	if text, isConst := value.(*hir.Const); isConst && len(text.Text) >= bytesPerUnit && !b.canFold(len(text.Text)/bytesPerUnit) {
		b.fail(at, diag.Limit, "the program's constants, with their uses, are larger than the limit of %d MiB", maxFolded>>20).
			Hint("keep long text in a global")
		return invalid
	}
	return value
}

func (b *body) global(at ast.Node, global *symbol) hir.Expr {
	if b.inConstant() {
		b.fail(at, diag.NotConstant, "a constant can't use the global `%s`", global.Name.Text).Hint("make both constants, or both globals")
		return invalid
	}
	return b.variable(global)
}

// namespace returns the service or the type that an expression names, if it names one.
func (b *body) namespace(expr ast.Expr) *symbol {
	name, isName := expr.(*ast.Name)
	if !isName || b.variables[name.Text] != nil {
		return nil
	}
	if name.Text == "this" && b.owner != nil {
		return b.owner
	}
	if found := b.file.lookup(name.Text); len(found) > 0 && (found[0].isService() || found[0].isType()) {
		return found[0]
	}
	return nil
}

func (b *body) selector(selector *ast.Selector) operand {
	if path, isAsset := b.assetPath(selector); isAsset {
		return b.asset(selector, path)
	}
	space := b.namespace(selector.Base)
	if space == nil {
		return operand{value: b.field(selector, b.value(selector.Base))}
	}
	if index, isCase := space.cases[selector.Member.Text]; isCase {
		return operand{value: b.caseValue(selector, space, index)}
	}
	if methods := b.serviceMethods(space, selector.Member); len(methods) > 0 {
		return b.functionValue(selector, methods, nil)
	}
	return operand{value: invalid}
}

// serviceMethods returns a service's overloads of a name, or reports that it has none.
func (b *body) serviceMethods(space *symbol, member ast.Name) []*function {
	methods := b.callable(space.methods[member.Text])
	if !space.isService() {
		methods = space.statics[member.Text]
	}
	if len(methods) == 0 {
		b.reportNotInNamespace(space, member)
		return nil
	}
	return methods
}

// callable leaves out the methods that the library keeps to itself.
func (b *body) callable(methods []*function) []*function {
	isInternal := func(method *function) bool { return method.marked("Internal") }
	if b.file.module.Library || !slices.ContainsFunc(methods, isInternal) {
		return methods
	}
	return slices.DeleteFunc(slices.Clone(methods), isInternal)
}

// mayUse tells whether this code has that access to a field.
func (b *body) mayUse(structure *types.Type, index int, access ast.Access) bool {
	declared := b.declared[structure]
	return b.file.module.Library || declared != nil && (b.owner != nil && declared.Decl == b.owner.Decl || declared.Fields[index].Access >= access)
}

func (b *body) field(selector *ast.Selector, base hir.Expr) hir.Expr {
	t, name := base.Type(), selector.Member
	index := t.FieldIndex(name.Text)
	switch {
	case t == types.Invalid:
	case t.Kind == types.KindUnion:
		b.reportUnknownMember(selector, t, "field")
	case index >= 0 && t.Kind == types.KindTuple:
		return part(base, index)
	case index >= 0 && b.mayUse(t, index, ast.Readable) && t.Unboxed:
		return retype(base, t.Fields[index].Type)
	case index >= 0 && b.mayUse(t, index, ast.Readable):
		return &hir.Field{Typed: hir.Of(t.Fields[index].Type), Of: base, Index: index}
	case len(b.methodsOf(t, name.Text)) > 0:
		b.fail(name, diag.NotAValue, "`%s` is a method, so it must be called", name.Text).Hint("write `%s()`", b.quote(selector))
	case index >= 0 && t.Kind == types.KindStruct && !b.declared[t].file.module.Library:
		b.fail(name, diag.Private, "the field `%s` is private to the methods of `%s`", name.Text, t).
			Hint("at %s, write `pub %s` to let other code read it, or `pub mut %[2]s` to let it write too",
				b.place(b.declared[t].Fields[index].Name), name.Text)
	default:
		b.reportUnknownMember(selector, t, "field")
	}
	return invalid
}

func (b *body) index(expr *ast.Index, base hir.Expr) hir.Expr {
	t := base.Type()
	switch t.Kind {
	case types.KindMap:
		return b.callBuiltin(expr, "at", base, b.valueAs(expr.Index, t.Key))
	case types.KindArray, types.KindBytes:
		index := b.valueAs(expr.Index, types.Int)
		if isInvalid(index) {
			return invalid
		}
		return element(expr, base, index)
	}
	b.operand(expr.Index)
	if t != types.Invalid {
		entry := b.fail(expr, diag.Type, "`%s` can't be indexed", t)
		switch t.Kind {
		case types.KindStr:
			entry.Hint("write `text.slice(i, i + 1)` for a piece of it, or `text.byte(i)` for a number")
		case types.KindTuple, types.KindStruct:
			entry.Hint("read its parts by name, with a dot")
		default:
			b.hintUnwrapping(entry, expr.Base, t)
		}
	}
	return invalid
}
