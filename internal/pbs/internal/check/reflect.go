package check

import (
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

// The library turns any value into text or JSON with these few views of a type, which library.go lists. All are settled
// at compile time.

var kindNames = map[types.Kind]string{
	types.KindInt: "int", types.KindFloat: "float", types.KindBool: "bool", types.KindStr: "str", types.KindBytes: "bytes",
	types.KindAsset: "asset", types.KindEnum: "enum", types.KindUnion: "union", types.KindStruct: "struct", types.KindArray: "array",
	types.KindMap: "map", types.KindTuple: "tuple", types.KindOptional: "optional", types.KindResult: "result",
	types.KindContract: "contract", types.KindCallback: "callback",
}

func (c *checker) kindName(t *types.Type) string {
	switch s := c.declared[t]; {
	case s == nil || s.Kind != ast.StructDecl:
		return kindNames[t.Kind]
	case s.isOpaque() || t.Unboxed:
		return "opaque"
	case t.Kind == types.KindTuple:
		return "value"
	}
	return "struct"
}

// libraryForm returns the call, if the expression is the library's call of that name.
func (b *body) libraryForm(expr ast.Expr, name string) *ast.Call {
	if call, isCall := expr.(*ast.Call); isCall && b.file.module.Library {
		if callee, isName := call.Callee.(*ast.Name); isName && callee.Text == name {
			return call
		}
	}
	return nil
}

// reflection returns nil for any other name.
func (b *body) reflection(call *ast.Call, name string) hir.Expr {
	subject := func() *types.Type { return b.resolveType(b.scope, call.TypeArgs[0]) }
	switch name {
	case "kind":
		return strConst(b.kindName(subject()))
	case "type_name":
		return strConst(subject().String())
	case "case_names":
		return b.caseNames(subject())
	case "case_of":
		value := b.value(call.Args[0])
		if value.Type().Kind == types.KindResult {
			return &hir.Tag{Typed: hir.Of(types.Int), Of: value}
		}
		return caseOf(value)
	case "identity":
		return &hir.Bind{Typed: hir.Of(subject()), Context: b.value(call.Args[0])}
	case "assemble":
		return b.assemble(call, subject(), b.value(call.Args[0]), b.value(call.Args[1]))
	case "refuse":
		b.fail(call, diag.Type, "%s", b.value(call.Args[0]).(*hir.Const).Text)
		b.reachable = false
		return invalid
	}
	return nil
}

// switchOnKind checks only the arm that is taken.
func (b *body) switchOnKind(stmt *ast.Switch) []hir.Stmt {
	kind := b.value(stmt.Value).(*hir.Const).Text
	return b.block(stmt.Arms[slices.IndexFunc(stmt.Arms, func(arm ast.Arm) bool {
		return arm.Patterns == nil || slices.ContainsFunc(arm.Patterns, func(pattern ast.Expr) bool { return pattern.(*ast.String).Value == kind })
	})].Body, nil)
}

// forEachPart checks the body once for each part that a variable's value may have.
func (b *body) forEachPart(stmt *ast.ForEach, whole hir.Expr) (stmts []hir.Stmt) {
	round := func(name string, value hir.Expr) (body []hir.Stmt) {
		b.scoped(func() {
			body = []hir.Stmt{
				&hir.Assign{Place: b.declare(stmt.Names[0], types.Str), Value: strConst(name)},
				&hir.Assign{Place: b.declare(stmt.Names[1], value.Type()), Value: value},
			}
			body = append(body, b.block(stmt.Body, nil)...)
		})
		return body
	}
	switch t := whole.Type(); t.Kind {
	case types.KindUnion:
		for index, fields := range t.Payloads {
			for i, field := range fields {
				stmts = append(stmts, ifThen(isCase(whole, index), round(field.Name, b.payloadField(whole, index, i))...)...)
			}
		}
	case types.KindResult:
		tag := &hir.Tag{Typed: hir.Of(types.Int), Of: whole}
		succeeded := hir.Clause{Condition: b.equal(tag, intConst(0))}
		if t.Element != types.Void {
			succeeded.Body = round("", payload(whole))
		}
		return ifElseChain([]hir.Clause{succeeded}, round("", errorOf(tag, t)))
	case types.KindTuple:
		for i, field := range t.Fields {
			stmts = append(stmts, round(field.Name, part(whole, i))...)
		}
	default:
		for i, field := range t.Fields {
			stmts = append(stmts, round(field.Name, &hir.Field{Typed: hir.Of(field.Type), Of: whole, Index: i})...)
		}
	}
	return stmts
}

// assemble makes a struct, a tuple or that case of a union. It takes each field from `from.field<F>(name, position)!`,
// but for one with a default that is not `from.has(name)`.
func (b *body) assemble(at ast.Node, t *types.Type, from, number hir.Expr) hir.Expr {
	call := func(f *function) hir.Expr {
		args := make([]hir.Expr, len(f.signature.Params))
		for i, param := range f.signature.Params {
			name, read := strConst(param.Name), b.instanceFor(at, b.methodsOf(from.Type(), "field")[0], []*types.Type{param.Type})
			if read == nil {
				return invalid
			}
			args[i] = b.passUp(at, b.invoke(at, read, []hir.Expr{from, name, intConst(int64(i))}), at)
			if f.hasDefault(i) && !isInvalid(args[i]) {
				has := b.invoke(at, b.methodsOf(from.Type(), "has")[0], []hir.Expr{from, name})
				args[i] = conditional(has, args[i], b.defaultValue(at, f, i))
			}
		}
		return f.builds(at, args)
	}
	s := b.declared[t]
	switch {
	case s == nil:
		tuple := builder("", nil, nil, t.Fields, t)
		tuple.builds = func(_ ast.Node, parts []hir.Expr) hir.Expr { return &hir.Tuple{Typed: hir.Of(t), Parts: parts} }
		return call(tuple)
	case t.Kind != types.KindUnion:
		return call(b.constructor(t))
	}
	result := newLocal(t)
	var clauses []hir.Clause
	for index, f := range s.caseBuilders {
		body := []hir.Stmt{&hir.Assign{Place: result, Value: call(f)}}
		clauses = append(clauses, hir.Clause{Condition: b.equal(number, intConst(int64(index))), Body: body})
	}
	return sequence(ifElseChain(clauses, nil), result)
}
