package check

import (
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/lex"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// scope is where top-level names and types are looked up.
type scope struct {
	file *file
	// parameters gives type parameters their types, in generic code and in a method of a built-in type.
	parameters bindings
}

func basicType(name string) *types.Type {
	for _, basic := range [...]*types.Type{types.Int, types.Float, types.Bool, types.Str, types.Bytes, types.Void, types.Asset} {
		if basic.Name == name {
			return basic
		}
	}
	return nil
}

// namedType returns the type of that name, or nil.
func (s scope) namedType(name string) *types.Type {
	if basic := basicType(name); basic != nil {
		return basic
	}
	if parameter := s.parameters[name]; parameter != nil {
		return parameter
	}
	if found := s.file.lookup(name); len(found) > 0 && found[0].isType() {
		return found[0].typ
	}
	return nil
}

// resolveValueType is resolveType for anything but a result, where void makes no sense.
func (c *checker) resolveValueType(here scope, written ast.Type) *types.Type {
	t := c.resolveType(here, written)
	if t == types.Void {
		c.fail(written, diag.Type, "there is no value of type `void`").Hint("`void` is only for a function's result")
		return types.Invalid
	}
	return t
}

func (c *checker) resolveType(here scope, written ast.Type) *types.Type {
	switch written := written.(type) {
	case nil:
		return types.Void
	case *ast.Name:
		c.indexType(here, *written)
		t := here.namedType(written.Text)
		if t == nil {
			c.reportUnknownType(here.file, *written)
		} else if s := c.declared[t]; s != nil && s.isGeneric() {
			c.fail(written, diag.Type, "`%s` needs its type arguments", written.Text).Hint("write `%s<%s>`, with a type for each",
				written.Text, s.TypeParams[0].Name.Text)
		} else {
			return t
		}
	case *ast.GenericType:
		return c.genericType(here, written)
	case *ast.ArrayType:
		return c.bounded(here, written, c.table.Array(c.resolveValueType(here, written.Element)))
	case *ast.MapType:
		return c.mapType(here, written.Key, c.resolveValueType(here, written.Key), c.resolveValueType(here, written.Value))
	case *ast.OptionalType:
		return c.bounded(here, written, c.table.Optional(c.resolveValueType(here, written.Value)))
	case *ast.TupleType:
		return c.bounded(here, written, c.table.Tuple(c.resolveFields(here, written, written.Parts)))
	case *ast.ResultType:
		failure := c.resolveType(here, written.Error)
		if failure != types.Invalid && !failure.IsError {
			c.fail(written.Error, diag.Type, "`%s` is not an error type", failure).
				Hint("declare one with `declare error Problem(Bad, Worse);`, and write `result<Problem> int`")
			failure = types.Invalid
		}
		return c.bounded(here, written, c.table.Result(failure, c.resolveType(here, written.Value)))
	case *ast.FuncType:
		return c.callbackType(here, written, c.resolveSignature(here, written.Func))
	}
	return types.Invalid
}

func (c *checker) callbackType(here scope, at ast.Node, signature types.Method) *types.Type {
	if signature.Result == types.Invalid || slices.Contains(fieldTypes(signature.Params), types.Invalid) {
		return types.Invalid
	}
	return c.bounded(here, at, c.table.Callback(signature))
}

// isKey tells whether a type can be a map's key.
func isKey(t *types.Type) bool {
	if t.Kind == types.KindTuple {
		return !slices.ContainsFunc(t.Fields, func(part types.Field) bool { return !isKey(part.Type) && part.Type != types.Bool })
	}
	return t == types.Str || isNumbered(t)
}

// bounded refuses a type past the limits. The library may add a few slots to a game's largest type.
func (c *checker) bounded(here scope, at ast.Node, t *types.Type) *types.Type {
	switch {
	case here.file.module.Library:
		return t
	case t.Slots > maxValueSlots:
		c.fail(at, diag.Limit, "this type has more parts than the limit of %d", maxValueSlots).Hint("use a struct or an array")
	case t.Depth > lex.MaxNesting:
		c.fail(at, diag.Limit, "this type nests deeper than the limit of %d", lex.MaxNesting)
	default:
		return t
	}
	return types.Invalid
}

// mapType returns [key: value], with the fields that the library keeps a map in.
func (c *checker) mapType(here scope, at ast.Node, key, value *types.Type) *types.Type {
	if key != types.Invalid && !isKey(key) {
		c.fail(at, diag.Type, "`%s` can't be the key of a map", key).Hint("a key is an `int`, a `str`, a plain enum, an `Asset`, or a tuple of those")
		return types.Invalid
	}
	t := c.bounded(here, at, c.table.Map(key, value))
	for _, spelling := range []*types.Type{t, t.Unlabeled()} {
		for block, inside := range c.builtinBlocks(spelling) {
			if spelling.Fields == nil && block.Fields != nil {
				spelling.Fields = c.resolveFields(inside, at, block.Fields)
			}
		}
	}
	return t
}

// resolveFields resolves the fields of a struct, the parts of a tuple, or parameters.
func (c *checker) resolveFields(here scope, whole ast.Node, written []ast.Field) []types.Field {
	// One slot is kept for a method's receiver.
	const limit = pbx.MaxSlots - 1
	fields, slots := make([]types.Field, len(written)), 0
	for i, field := range written {
		fields[i] = types.Field{Name: field.Name.Text, Type: c.resolveValueType(here, field.Type)}
		if slots += max(1, fields[i].Type.Slots); slots > limit {
			c.fail(whole, diag.Limit, "this has more fields or parameters than the limit of %d", limit)
			fields[i].Type = types.Invalid
			return fields[:i+1]
		}
		for _, earlier := range written[:i] {
			if field.Name.Text != "" && earlier.Name.Text == field.Name.Text {
				c.reportDuplicate(field.Name, earlier.Name)
				break
			}
		}
	}
	return fields
}

func (c *checker) resolveSignature(here scope, written *ast.Func) types.Method {
	return types.Method{
		Name:   written.Name.Text,
		Params: c.resolveFields(here, written.Name, written.Params),
		Result: c.resolveType(here, written.Result),
	}
}
