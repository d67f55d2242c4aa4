package check

import (
	"fmt"
	"maps"
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

// Generic code is checked afresh for each list of types that it is used with, and what goes wrong there is shown at the
// call. It is also checked once as a template, in which a type parameter is its bound, or else Invalid. That finds the
// mistakes that no types would mend.

// bindings gives type parameters their types.
type bindings map[string]*types.Type

type instanceKey struct {
	generic *function
	args    *types.Type
}

func (f *function) isGeneric() bool { return len(f.decl.TypeParams) > 0 && !f.isInstance }

func (s *symbol) isGeneric() bool { return len(s.TypeParams) > 0 && s.template == nil }

// with returns the scope with more type parameters.
func (s scope) with(params []ast.TypeParam, args []*types.Type) scope {
	inner := scope{file: s.file, parameters: bindings{}}
	maps.Copy(inner.parameters, s.parameters)
	for i, param := range params {
		inner.parameters[param.Name.Text] = args[i]
	}
	return inner
}

func (c *checker) templateScope(here scope, params []ast.TypeParam) scope {
	args := make([]*types.Type, len(params))
	for i, param := range params {
		if earlier := slices.IndexFunc(params[:i], func(p ast.TypeParam) bool { return p.Name.Text == param.Name.Text }); earlier >= 0 {
			c.reportDuplicate(param.Name, params[earlier].Name)
		}
		args[i] = c.bound(here, param)
	}
	return here.with(params, args)
}

// bound returns the contract that a type parameter must implement, or Invalid.
func (c *checker) bound(here scope, param ast.TypeParam) *types.Type {
	if param.Bound == nil {
		return types.Invalid
	}
	bound := c.resolveType(here, param.Bound)
	if bound != types.Invalid && bound.Kind != types.KindContract {
		c.fail(param.Bound, diag.Type, "a type parameter's bound is a contract, and `%s` is not one", bound)
		return types.Invalid
	}
	return bound
}

// unmetBound explains why the types don't suit the parameters, or returns "".
func (c *checker) unmetBound(here scope, params []ast.TypeParam, args []*types.Type) string {
	for i, param := range params {
		bound := c.bound(here, param)
		if _, implements := c.implementations[implementation{args[i], bound}]; !implements && bound != args[i] && bound != types.Invalid {
			return fmt.Sprintf("`%s` must implement `%s`, and `%s` does not", param.Name.Text, bound, args[i])
		}
	}
	return ""
}

// canInstantiate counts an instance toward the limits.
func (c *checker) canInstantiate(at ast.Node, generation int) bool {
	switch c.instanceCount++; {
	case generation > maxGenerations:
		c.fail(at, diag.Limit, "this generic code needs itself for ever larger types, past the limit of %d", maxGenerations)
	case c.instanceCount > maxInstances:
		c.fail(at, diag.Limit, "the program's generic code, arrays and maps need more methods than the limit of %d", maxInstances).
			Hint("use fewer kinds of element")
	default:
		return true
	}
	return false
}

// instance returns a generic function for those types. It is nil after a mistake.
func (c *checker) instance(at ast.Node, generic *function, args []*types.Type) *function {
	if slices.Contains(args, types.Invalid) {
		return nil
	}
	if generic.makes != nil {
		return c.constructor(c.structInstance(at, generic.makes, args))
	}
	key := instanceKey{generic, c.table.List(args)}
	if c.instances[key] == nil {
		f := c.declareSignature(generic.outside.with(generic.decl.TypeParams, args), generic.decl, generic.receiver)
		f.Name, f.owner, f.isInstance = types.Instance(generic.Name, args), generic.owner, true
		c.instances[key] = f
	}
	return c.instances[key]
}

func (c *checker) genericType(here scope, written *ast.GenericType) *types.Type {
	args := c.typeArgs(here, written.Args)
	c.indexType(here, written.Name)
	found := here.file.lookup(written.Name.Text)
	if len(found) == 0 || !found[0].isGeneric() {
		if len(found) > 0 && found[0].Damaged {
			return types.Invalid
		}
		if c.resolveType(here, &written.Name) != types.Invalid {
			c.fail(written, diag.Type, "`%s` takes no type arguments", written.Name.Text)
		}
		return types.Invalid
	}
	generic := found[0]
	if generic.Damaged || !c.countsTypeArgs(written, generic.Name.Text, generic.TypeParams, args) || slices.Contains(args, types.Invalid) {
		return types.Invalid
	}
	// An `implements` may not have been read yet.
	c.atEnd = append(c.atEnd, func() {
		if unmet := c.unmetBound(scope{file: generic.file}, generic.TypeParams, args); unmet != "" {
			c.fail(written, diag.Implements, "in `%s`, %s", generic.Name.Text, unmet)
		}
	})
	return c.structInstance(written, generic, args)
}

func (c *checker) typeArgs(here scope, written []ast.Type) []*types.Type {
	args := make([]*types.Type, len(written))
	for i, arg := range written {
		args[i] = c.resolveValueType(here, arg)
	}
	return args
}

func (c *checker) countsTypeArgs(at ast.Node, name string, params []ast.TypeParam, args []*types.Type) bool {
	if len(args) != len(params) {
		c.fail(at, diag.Arguments, "`%s` takes %s, not %d", name, diag.Plural(len(params), "type argument"), len(args))
	}
	return len(args) == len(params)
}

// structInstance returns a generic struct for those types. Its methods are declared when they are first looked for.
func (c *checker) structInstance(at ast.Node, generic *symbol, args []*types.Type) *types.Type {
	key := c.table.List(args)
	if t := generic.instances[key]; t != nil {
		return t
	}
	if !c.canInstantiate(at, c.structDepth) {
		return types.Invalid
	}
	t := types.Declare(types.KindStruct, types.Instance(generic.Name.Text, args))
	s := &symbol{Decl: generic.Decl, file: generic.file, typ: t, template: generic}
	t.Args, generic.instances[key], c.declared[t] = args, t, s
	c.structDepth++
	c.blaming(at.Where(), t.Name, func() { t.Fields = c.resolveFields(s.inside(), s.Name, s.Fields) })
	c.structDepth--
	return t
}

// inside is the scope of a declaration's fields and methods.
func (s *symbol) inside() scope {
	if s.template == nil {
		return scope{file: s.file, parameters: s.placeholders}
	}
	return scope{file: s.file}.with(s.TypeParams, s.typ.Args)
}

// blaming runs a check of an instance, and shows its errors at the code that asked for the instance.
func (c *checker) blaming(origin source.Span, name string, check func()) {
	heard, own := c.report, &diag.List{}
	c.report = own
	check()
	c.report = heard
	for _, entry := range own.Entries {
		switch {
		case entry.IsWarning() || heard.HasError(entry.Span):
		case entry.Code == diag.Limit:
			c.fail(origin, entry.Code, "%s", entry.Message).Advice = entry.Advice
		case c.loader.Sources.File(entry.Span.Start).Name[0] == '@':
			c.fail(origin, entry.Code, "this does not work for these types: %s", entry.Message).Hint("that is in the library's `%s`", name)
		default:
			c.fail(origin, entry.Code, "`%s` does not work: %s", name, entry.Message).Hint("that is at %s", c.place(entry.Span))
		}
	}
}

// inference finds the types of a generic function's parameters.
type inference struct {
	*checker
	generic *function
	found   bindings
}

func (n *inference) isOpen(name string) bool {
	return n.found[name] == nil && slices.ContainsFunc(n.generic.decl.TypeParams, func(p ast.TypeParam) bool { return p.Name.Text == name })
}

// match binds the open parameters in a written type to the parts of t in their places. A mismatch is left for the
// conversion of the argument to report.
func (n *inference) match(pattern ast.Type, t *types.Type) {
	if t == nil || t == types.Void {
		return
	}
	parts := typeParts(pattern)
	var given []*types.Type
	switch pattern := pattern.(type) {
	case *ast.Name:
		if n.isOpen(pattern.Text) {
			n.found[pattern.Text] = t
		}
	case *ast.ArrayType, *ast.OptionalType:
		given = []*types.Type{t.Element}
	case *ast.MapType:
		given = []*types.Type{t.Key, t.Element}
	case *ast.ResultType:
		given = []*types.Type{t.Error, t.Element}
	case *ast.GenericType:
		given = t.Args
	case *ast.TupleType:
		given = fieldTypes(t.Fields)
	case *ast.FuncType:
		if t.Kind == types.KindCallback && len(t.Methods) > 0 {
			given = append(fieldTypes(t.Methods[0].Params), t.Methods[0].Result)
		}
	}
	for i, part := range parts {
		if t == types.Invalid {
			n.match(part, t)
		} else if len(given) == len(parts) {
			n.match(part, given[i])
		}
	}
}

func fieldTypes(fields []types.Field) []*types.Type {
	list := make([]*types.Type, len(fields))
	for i, field := range fields {
		list[i] = field.Type
	}
	return list
}

// typeParts returns the types that a written one is made of. A result that is left out is nil.
func typeParts(written ast.Type) (parts []ast.Type) {
	switch written := written.(type) {
	case *ast.ArrayType:
		return []ast.Type{written.Element}
	case *ast.OptionalType:
		return []ast.Type{written.Value}
	case *ast.MapType:
		return []ast.Type{written.Key, written.Value}
	case *ast.ResultType:
		return []ast.Type{written.Error, written.Value}
	case *ast.GenericType:
		return written.Args
	case *ast.TupleType:
		for _, part := range written.Parts {
			parts = append(parts, part.Type)
		}
	case *ast.FuncType:
		for _, param := range written.Func.Params {
			parts = append(parts, param.Type)
		}
		parts = append(parts, written.Func.Result)
	}
	return parts
}

func (n *inference) isKnown(written ast.Type) bool {
	if name, isName := written.(*ast.Name); isName {
		return !n.isOpen(name.Text)
	}
	return !slices.ContainsFunc(typeParts(written), func(part ast.Type) bool { return !n.isKnown(part) })
}

// fromArguments goes from the surest to the least sure: an int literal may be meant as a float, and a closure may need
// the types of its parameters before it has a result.
func (n *inference) fromArguments(args []operand, order []int) {
	params := n.generic.decl.Params
	for _, literals := range []bool{false, true} {
		for i, at := range order {
			if at >= 0 && isIntLiteral(args[at].at) == literals {
				n.match(params[i].Type, args[at].defaultType())
			}
		}
	}
	for i, at := range order {
		wanted, isFunction := params[i].Type.(*ast.FuncType)
		if at < 0 || !isFunction || args[at].untyped == nil || args[at].untyped.resultFor == nil || n.isKnown(wanted) ||
			slices.ContainsFunc(wanted.Func.Params, func(param ast.Field) bool { return !n.isKnown(param.Type) }) {
			continue
		}
		here := n.generic.outside.with(n.generic.decl.TypeParams, n.args())
		n.match(wanted.Func.Result, args[at].untyped.resultFor(n.resolveFields(here, wanted, wanted.Func.Params)))
	}
}

// args lists the types found, with nil for each that is not.
func (n *inference) args() []*types.Type {
	args := make([]*types.Type, len(n.generic.decl.TypeParams))
	for i, param := range n.generic.decl.TypeParams {
		args[i] = n.found[param.Name.Text]
	}
	return args
}

// withResult is args, helped by the type that the call's result must have.
func (n *inference) withResult(t *types.Type) []*types.Type {
	further := &inference{checker: n.checker, generic: n.generic, found: maps.Clone(n.found)}
	further.match(n.generic.decl.Result, t)
	return further.args()
}

// instanceFor returns the instance that suits the types, or nil.
func (c *checker) instanceFor(at ast.Node, generic *function, args []*types.Type) *function {
	if slices.Contains(args, nil) || c.unmetBound(generic.outside, generic.decl.TypeParams, args) != "" {
		return nil
	}
	var f *function
	c.blaming(at.Where(), generic.Name, func() { f = c.instance(at, generic, args) })
	return f
}
