package check

import (
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// An enum with payloads is a union: a record that never changes, with its case's number and room for every case's fields.

func hasPayloads(decl *ast.Decl) bool {
	return slices.ContainsFunc(decl.Cases, func(c ast.Case) bool { return len(c.Fields) > 0 })
}

// addPayload lays out the next case of a union.
func (c *checker) addPayload(s *symbol, written ast.Case) {
	t := s.typ
	if len(t.Fields) == 0 {
		t.Fields = []types.Field{{Name: "<case>", Type: types.Int}}
	}
	index, first, fields := len(t.Payloads), len(t.Fields), c.resolveFields(s.inside(), written.Name, written.Fields)
	for _, field := range fields {
		t.Fields = append(t.Fields, types.Field{Name: written.Text + "." + field.Name, Type: types.Loose(field.Type)})
	}
	if len(fields) > 0 && types.CountSlots(t.Fields) > pbx.MaxSlots {
		c.fail(s.Name, diag.Limit, "the cases of `%s` have more fields than the limit of %d", t, pbx.MaxSlots-1)
		t.Fields = t.Fields[:first]
		fields = nil
	}
	f := builder(t.Name+"."+written.Text, s, written.Fields, fields, t)
	f.builds = func(at ast.Node, args []hir.Expr) hir.Expr {
		values := []hir.Expr{intConst(int64(index))}
		for i, field := range t.Fields[1:] {
			room := &hir.Wrap{Typed: hir.Of(field.Type)}
			if own := i + 1 - first; 0 <= own && own < len(args) {
				room.Value = args[own]
			}
			values = append(values, room)
		}
		return operate(at, t, pbx.OpRecordNew, values...)
	}
	t.Payloads, s.caseBuilders, s.firstFields = append(t.Payloads, fields), append(s.caseBuilders, f), append(s.firstFields, first)
	c.atEnd = append(c.atEnd, func() { c.checkDefaults(f) })
}

// caseValue is `Enum.Case` with no arguments.
func (b *body) caseValue(at *ast.Selector, s *symbol, index int) hir.Expr {
	if s.typ.Kind != types.KindUnion {
		return &hir.Const{Typed: hir.Of(s.typ), Bits: int64(index)}
	}
	f := s.caseBuilders[index]
	if len(f.signature.Params) > 0 {
		b.fail(at, diag.NotAValue, "`%s` has a payload", f.Name).Hint("give it: %s", b.signatures([]*function{f}))
		return invalid
	}
	return f.builds(at, nil)
}

func caseOf(union hir.Expr) hir.Expr { return &hir.Field{Typed: hir.Of(types.Int), Of: union} }

func isCase(union hir.Expr, index int) hir.Expr {
	return operate(nil, types.Bool, pbx.OpIntEq, caseOf(union), intConst(int64(index)))
}

// payloadField reads a field of the case that a union is known to be.
func (c *checker) payloadField(union hir.Expr, index, field int) hir.Expr {
	t := union.Type()
	at := c.declared[t].firstFields[index] + field
	return payload(&hir.Field{Typed: hir.Of(t.Fields[at].Type), Of: union, Index: at})
}

// unionPattern reads `Shape.Circle` or `Shape.Circle(r)`. It declares the names, and adds what sets them.
func (b *body) unionPattern(subject hir.Expr, pattern ast.Expr, alone bool, binding *[]hir.Stmt) (number hir.Expr, isUnion bool) {
	call, binds := pattern.(*ast.Call)
	if binds {
		pattern = call.Callee
	}
	selector, isSelector := pattern.(*ast.Selector)
	if !isSelector {
		return nil, false
	}
	s := b.namespace(selector.Base)
	if s == nil || s.Kind != ast.EnumDecl || !hasPayloads(s.Decl) {
		return nil, false
	}
	if b.Index != nil {
		b.indexExpression(selector, nil)
	}
	index, known := s.cases[selector.Member.Text]
	number = &hir.Const{Typed: hir.Of(s.typ), Bits: int64(index)}
	switch {
	case !known:
		b.reportNotInNamespace(s, selector.Member)
		number = invalid
	case isInvalid(subject):
		number = invalid
	case subject.Type() != s.typ:
		b.fail(pattern, diag.Type, "expected `%s`, found `%s`", subject.Type(), s.typ)
		number = invalid
	case binds && (len(call.Args) != len(s.typ.Payloads[index]) || len(call.Labels) > 0):
		b.fail(call, diag.Arguments, "`%s` has %s", b.quote(pattern), diag.Plural(len(s.typ.Payloads[index]), "field")).
			Hint("give a name or `_` for each, in order: it is %s", b.signatures(s.caseBuilders[index:index+1]))
		number = invalid
	}
	if !binds {
		return number, true
	}
	for i, arg := range call.Args {
		name, isName := arg.(*ast.Name)
		switch {
		case !isName:
			b.fail(arg, diag.Syntax, "a pattern only gives names to the fields").Hint("test the value with an `if` inside the arm")
		case !alone && name.Text != "_":
			b.fail(arg, diag.Misplaced, "an arm for several cases can't name their fields").Hint("give each case an arm of its own")
			b.declare(*name, types.Invalid)
		case isInvalid(number):
			b.declare(*name, types.Invalid)
		default:
			value := b.payloadField(subject, index, i)
			*binding = append(*binding, &hir.Assign{Place: b.declare(*name, value.Type()), Value: value})
		}
	}
	return number, true
}

// equalUnions calls a function, since a union may hold itself.
func (c *checker) equalUnions(left, right hir.Expr) hir.Expr {
	t := left.Type()
	s := c.declared[t]
	if s.equality == nil {
		a, b := newLocal(t), newLocal(t)
		s.equality = &hir.Function{Name: t.Name + ".==", At: s.Name.Span, File: s.file.tree.Source, Params: []*hir.Local{a, b}, Result: types.Bool}
		body := ifThen(not(c.equal(caseOf(a), caseOf(b))), &hir.Return{Value: boolConst(false)})
		for index, fields := range t.Payloads {
			alike := hir.Expr(boolConst(true))
			for field := range fields {
				alike = logic(true, alike, c.equal(c.payloadField(a, index, field), c.payloadField(b, index, field)))
			}
			if len(fields) > 0 {
				body = append(body, ifThen(isCase(a, index), &hir.Return{Value: alike})...)
			}
		}
		s.equality.Body = append(body, &hir.Return{Value: boolConst(true)})
	}
	return &hir.Call{Typed: hir.Of(types.Bool), Function: s.equality, Args: []hir.Expr{left, right}}
}
