package check

import (
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// A `new`, and a case with a payload, are calls of functions that build their value in place. So they take defaults,
// named arguments and type arguments as any call does.

func (b *body) construct(expr *ast.New) operand {
	site := b.callSite(expr, expr, expr.Arguments)
	b.indexType(b.scope, expr.Type)
	if found := b.file.lookup(expr.Type.Text); len(found) > 0 && found[0].isGeneric() && !found[0].Damaged {
		if b.refusesOpaque(expr, found[0].typ) {
			return operand{value: invalid}
		}
		return b.resolveCall(site, []*function{b.constructor(found[0].typ)})
	}
	switch t := b.resolveType(b.scope, &expr.Type); {
	case t == types.Invalid:
	case t != types.Bytes && (b.declared[t] == nil || b.declared[t].Kind != ast.StructDecl):
		b.fail(expr.Type, diag.Type, "`new` makes a struct or `bytes`, and `%s` is neither", t)
	case t == types.Bytes || !b.refusesOpaque(expr, t):
		return b.resolveCall(site, []*function{b.constructor(t)})
	}
	return operand{value: invalid}
}

func (b *body) refusesOpaque(expr *ast.New, t *types.Type) bool {
	refuses := !b.file.module.Library && b.declared[t].isOpaque()
	if refuses {
		b.fail(expr.Type, diag.Private, "only %s can make a `%s`", b.declared[t].file.module.Path, t)
	}
	return refuses
}

// isOpaque tells whether a struct is the library's, with fields that only the library knows how to fill.
func (s *symbol) isOpaque() bool {
	return s.file.module.Library &&
		slices.ContainsFunc(s.Fields, func(field ast.Field) bool { return field.Access == ast.Private && field.Default == nil })
}

// builder returns a function of those fields that has no code of its own.
func builder(name string, s *symbol, written []ast.Field, fields []types.Field, t *types.Type) *function {
	f := &function{
		Function:  hir.Function{Name: name, Result: t},
		signature: types.Method{Name: name, Params: fields, Result: types.Void}, decl: &ast.Func{Params: written},
	}
	if s != nil {
		f.scope, f.owner, f.Hidden, f.isTemplate = s.inside(), s, s.file.module.Library, s.isGeneric()
	}
	return f
}

// constructor returns the function behind `new`, or nil for Invalid.
func (c *checker) constructor(t *types.Type) *function {
	switch t {
	case types.Invalid:
		return nil
	case types.Bytes:
		f := builder("new bytes", nil, nil, []types.Field{{Name: "length", Type: types.Int}}, t)
		f.builds = func(at ast.Node, args []hir.Expr) hir.Expr { return operate(at, t, pbx.OpBytesNew, args...) }
		return f
	}
	s := c.declared[t]
	if s.constructor != nil {
		return s.constructor
	}
	f := builder("new "+t.Name, s, s.Fields, t.Fields, t)
	s.constructor = f
	if s.isGeneric() {
		result := &ast.GenericType{Name: s.Name}
		for _, param := range s.TypeParams {
			result.Args = append(result.Args, &param.Name)
		}
		f.makes, f.outside, f.decl.TypeParams, f.decl.Result, f.decl.Name = s, scope{file: s.file}, s.TypeParams, result, s.Name
		return f
	}
	f.builds = func(at ast.Node, args []hir.Expr) hir.Expr {
		switch {
		case t.Unboxed:
			return retype(args[0], t)
		case t.Kind == types.KindTuple:
			return &hir.Tuple{Typed: hir.Of(t), Parts: args}
		}
		return operate(at, t, pbx.OpRecordNew, args...)
	}
	return f
}

// enumFunctions returns what `Enum.name(...)` calls: a case with a payload, or `all`.
func (c *checker) enumFunctions(s *symbol, name string) []*function {
	if s.cases == nil {
		return nil
	}
	t := s.typ
	index, isCase := s.cases[name]
	if !isCase && name == "all" && t.Kind == types.KindEnum {
		all := builder(t.Name+".all", s, nil, nil, c.table.Array(t))
		all.builds = func(at ast.Node, _ []hir.Expr) hir.Expr {
			return operate(at, all.Result, pbx.OpArrayClone, c.allCases(s))
		}
		return []*function{all}
	}
	if isCase && t.Kind == types.KindUnion && len(t.Payloads[index]) > 0 {
		return []*function{s.caseBuilders[index]}
	}
	return nil
}

func (c *checker) allCases(s *symbol) hir.Expr {
	if s.value == nil {
		cases := make([]hir.Expr, len(s.typ.Cases))
		for i := range cases {
			cases[i] = &hir.Const{Typed: hir.Of(s.typ), Bits: int64(i)}
		}
		s.value = newData(c.table.Array(s.typ), cases)
	}
	return s.value
}
