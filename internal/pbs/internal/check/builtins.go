package check

import (
	"iter"
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

type builtinMethod struct {
	receiver *types.Type
	name     string
}

// builtinBlocks yields the library's `declare builtin` blocks that apply to a type, each with its parameters bound.
func (c *checker) builtinBlocks(t *types.Type) iter.Seq2[*symbol, scope] {
	return func(yield func(*symbol, scope) bool) {
		for block := range c.builtins.symbols() {
			if block.Kind != ast.BuiltinDecl {
				continue
			}
			inside := scope{file: block.file}
			if inside.matches(block.Type, t) && !yield(block, inside) {
				return
			}
		}
	}
}

// matches tells whether a pattern such as [T] describes a type, and binds its parameters.
func (s *scope) matches(pattern ast.Type, t *types.Type) bool {
	switch pattern := pattern.(type) {
	case *ast.ArrayType:
		return t.Kind == types.KindArray && s.matches(pattern.Element, t.Element)
	case *ast.MapType:
		return t.Kind == types.KindMap && s.matches(pattern.Key, t.Key) && s.matches(pattern.Value, t.Element)
	case *ast.TupleType:
		return t.Kind == types.KindTuple && slices.EqualFunc(pattern.Parts, t.Fields, func(part ast.Field, field types.Field) bool {
			return part.Name.Text == field.Name && s.matches(part.Type, field.Type)
		})
	case *ast.Name:
		if basic := basicType(pattern.Text); basic != nil {
			return basic == t
		}
		if s.parameters == nil {
			s.parameters = bindings{}
		}
		s.parameters[pattern.Text] = t
		return true
	}
	return false
}

// builtinMethodsOf returns a built-in type's overloads of a name. Their bodies are checked only if they are called.
func (c *checker) builtinMethodsOf(receiver *types.Type, name string) []*function {
	key := builtinMethod{receiver, name}
	methods, known := c.builtinMethods[key]
	if known {
		return methods
	}
	for block, inside := range c.builtinBlocks(receiver) {
		for _, decl := range block.Methods {
			if decl.Name.Text != name {
				continue
			}
			method := c.declareFunction(inside, decl, receiver)
			method.Name = receiver.String() + "." + name
			c.definePrimitive(method)
			if method.isGeneric() || !slices.ContainsFunc(methods, func(earlier *function) bool { return sameSignature(earlier.signature, method.signature) }) {
				methods = append(methods, method)
			}
		}
	}
	c.builtinMethods[key] = methods
	return methods
}

// callBuiltin calls a method that the language itself relies on, with its receiver first.
func (b *body) callBuiltin(at ast.Node, name string, args ...hir.Expr) hir.Expr {
	if slices.ContainsFunc(args, isInvalid) {
		return invalid
	}
	return b.invoke(at, b.builtinMethodsOf(args[0].Type(), name)[0], args)
}

// meetsConstraints checks what a method of a built-in type asks of its receiver.
func (b *body) meetsConstraints(at ast.Node, method *function, receiver hir.Expr) bool {
	element := receiver.Type().Element
	switch {
	case method.marked("Changes") && isReadOnly(receiver):
		b.reportConstantArray(at)
	case method.marked("Ordered") && !isOrdered(element):
		b.fail(at, diag.Type, "`%s` values have no order of their own", element).
			Hint("pass a function that tells whether its first argument goes before its second: `fn before(a: %s, b: %[1]s) -> bool`",
				element)
	case method.marked("Numeric") && element != types.Int && element != types.Float && element.Name != "Vec2":
		b.fail(at, diag.Type, "`%s` values can't be added up", element).Hint("make numbers of them first, with `map`")
	case method.marked("Equatable") && !isEquatable(element):
		b.fail(at, diag.Type, "`%s` values can't be compared with `==`", element).Hint("search with a loop")
	default:
		return true
	}
	return false
}
