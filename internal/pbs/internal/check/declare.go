package check

import (
	"maps"
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// function is anything that can be called.
type function struct {
	hir.Function
	signature types.Method
	decl      *ast.Func
	scope     scope
	// receiver is the type of `this`. It is passed first, and is not in the signature.
	receiver *types.Type
	// owner is the struct or the service whose insides the body may use.
	owner *symbol

	// A function with no body is one of these.
	op         pbx.Op
	external   *hir.Target
	dispatches bool
	method     int // which of its contract's methods it dispatches to
	builds     func(at ast.Node, args []hir.Expr) hir.Expr

	defaults map[int]hir.Expr // by parameter, once checked

	// A generic function has the scope that it is declared in, and makes a struct if it is a `new`.
	outside scope
	makes   *symbol
	// A template is never called, and an instance is checked only if it is. See unit for origin and generation.
	isTemplate, isInstance bool
	origin                 source.Span
	generation             int

	queued bool
}

// methodSet holds methods by name, with their overloads.
type methodSet map[string][]*function

type implementation struct{ structure, contract *types.Type }

func (f *function) marked(attribute string) bool {
	return ast.FindAttribute(f.decl.Attributes, attribute) != nil
}

func (s *symbol) marked(attribute string) bool {
	return ast.FindAttribute(s.Attributes, attribute) != nil
}

// isBroken tells whether a mistake in the signature has been reported.
func (f *function) isBroken() bool {
	if f.isGeneric() {
		return false
	}
	return f.Result == types.Invalid || slices.ContainsFunc(f.signature.Params, func(param types.Field) bool {
		return param.Type == types.Invalid
	})
}

// functionsOf returns the overloads among symbols, or nothing if any is too damaged to call.
func functionsOf(symbols []*symbol) []*function {
	var functions []*function
	for _, s := range symbols {
		if s.Kind == ast.FnDecl && s.function == nil {
			return nil
		}
		if s.function != nil {
			functions = append(functions, s.function)
		}
	}
	return functions
}

// declareType makes the type that a declaration names, still empty, so that types can refer to each other.
func (c *checker) declareType(s *symbol) {
	var kind types.Kind
	switch s.Kind {
	case ast.StructDecl:
		if kind = types.KindStruct; s.marked("Value") {
			kind = types.KindTuple
		}
	case ast.EnumDecl, ast.ErrorDecl:
		if kind = types.KindEnum; hasPayloads(s.Decl) {
			kind = types.KindUnion
		}
	case ast.ContractDecl:
		kind = types.KindContract
	case ast.CallbackDecl:
		kind = types.KindCallback
	default:
		return
	}
	s.typ = types.Declare(kind, s.Name.Text)
	s.typ.IsError, s.typ.IsStatus, s.typ.Unboxed = s.Kind == ast.ErrorDecl, s.marked("Status"), s.marked("Unboxed")
	c.declared[s.typ] = s
	if kind == types.KindTuple {
		s.typ.Slots = len(s.Fields)
	}
	if s.isGeneric() {
		s.instances = map[*types.Type]*types.Type{}
	}
	if basicType(s.Name.Text) != nil {
		c.fail(s.Name, diag.Duplicate, "`%s` is a built-in type", s.Name.Text).Hint("choose another name")
	}
	if s.Damaged {
		s.typ = types.Invalid
	}
}

func (c *checker) resolveDeclaration(s *symbol) {
	here := scope{file: s.file}
	if s.Kind == ast.FnDecl {
		c.checkAttributes(s.file, s.Attributes, initMark, frameMark, testMark)
	} else {
		c.checkAttributes(s.file, s.Attributes)
	}
	if s.Damaged {
		return
	}
	switch s.Kind {
	case ast.FnDecl:
		s.function = c.declareFunction(here, s.Func, nil)
		c.define(s.function)
	case ast.GlobalDecl:
		if s.Type != nil {
			s.typ = c.resolveValueType(here, s.Type)
			s.value = &hir.Global{Typed: hir.Of(s.typ), Name: s.Name.Text, Module: s.file.module.Path}
		}
	case ast.EnumDecl, ast.ErrorDecl:
		c.resolveCases(s)
	case ast.StructDecl:
		receiver := s.typ
		if s.isGeneric() {
			s.placeholders, receiver = c.templateScope(here, s.TypeParams).parameters, types.Invalid
		}
		s.typ.Fields = c.resolveFields(s.inside(), s.Name, s.Fields)
		c.resolveMethods(s, receiver, c.define)
		c.atEnd = append(c.atEnd, func() { c.checkDefaults(c.constructor(s.typ)) })
	case ast.ServiceDecl:
		c.resolveMethods(s, nil, c.define)
	case ast.HostDecl:
		c.resolveMethods(s, nil, c.bindToHost)
	case ast.ContractDecl:
		c.resolveMethods(s, s.typ, func(method *function) {
			if method.decl.Body != nil {
				c.fail(method.decl.Name, diag.Misplaced, "a contract's method has no body").
					Hint("end it with `;`, and give the body in `implements %s for YourStruct { ... }`", s.Name.Text)
			}
			c.refuseGeneric(method.decl, "a contract's method")
			method.dispatches, method.method = true, len(s.typ.Methods)
			s.typ.Methods = append(s.typ.Methods, method.signature)
		})
	case ast.CallbackDecl:
		c.refuseGeneric(s.Func, "a callback")
		for _, param := range s.Func.Params {
			if param.Default != nil {
				c.fail(param.Default, diag.Misplaced, "a callback's parameter has no default")
			}
		}
		signature := c.resolveSignature(c.templateScope(here, s.Func.TypeParams), s.Func)
		s.typ.Methods, s.typ.Structure = []types.Method{signature}, c.table.Callback(signature).Structure
	case ast.BuiltinDecl:
		if !s.file.module.Library {
			c.fail(s.Name, diag.Misplaced, "only the standard library gives methods to built-in types").
				Hint("write a function that takes the value")
		}
	}
}

func (c *checker) refuseGeneric(decl *ast.Func, what string) {
	if len(decl.TypeParams) > 0 {
		c.fail(decl.TypeParams[0].Name, diag.Misplaced, "%s has no type parameters", what)
	}
}

func (c *checker) resolveCases(s *symbol) {
	if len(s.Cases) == 0 {
		c.fail(s.Name, diag.Syntax, "`%s` needs at least one case", s.Name.Text)
	}
	s.cases = make(map[string]int, len(s.Cases))
	for _, name := range s.Cases {
		if earlier, taken := s.cases[name.Text]; taken {
			c.reportDuplicate(name.Name, s.Cases[earlier].Name)
			continue
		}
		s.cases[name.Text] = len(s.typ.Cases)
		s.typ.Cases = append(s.typ.Cases, name.Text)
		if s.typ.Kind == types.KindUnion {
			c.addPayload(s, name)
		}
	}
}

// resolveMethods declares the methods in a block. Complete gives each its behavior.
func (c *checker) resolveMethods(s *symbol, receiver *types.Type, complete func(*function)) {
	for _, decl := range s.Methods {
		if s.Kind == ast.HostDecl {
			c.checkAttributes(s.file, decl.Attributes, "Host", "Intrinsic")
		} else {
			c.checkAttributes(s.file, decl.Attributes)
		}
		method, set := c.declareFunction(s.inside(), decl, receiver), s.methods
		method.Name, method.owner = s.Name.Text+"."+method.Name, s
		if s.template != nil {
			method.Name = s.typ.Name + "." + decl.Name.Text
		}
		if method.isTemplate = method.isTemplate || s.isGeneric(); method.marked("Static") {
			if s.statics == nil {
				s.statics = methodSet{}
			}
			method.receiver, set = nil, s.statics
		}
		complete(method)
		overloads, clashes := set[decl.Name.Text], false
		for i, other := range overloads {
			clashes = clashes || s.template == nil && c.overloadClashes(method, other, i)
		}
		if !clashes {
			set[decl.Name.Text] = append(overloads, method)
		}
	}
}

// overloadClashes reports a function that can't be told from another of its name, the one at that position.
func (c *checker) overloadClashes(f, other *function, position int) bool {
	switch {
	case position >= maxOverloads-1:
		if f != nil {
			c.fail(f.decl.Name, diag.Limit, "`%s` has more overloads than the limit of %d", f.Name, maxOverloads)
		}
	case f == nil || other == nil || f.isBroken() || f.isGeneric() || other.isGeneric() ||
		!types.SameParams(f.signature.Params, other.signature.Params):
		return false
	default:
		c.fail(f.decl.Name, diag.Duplicate, "`%s` is declared twice with the same parameter types", f.Name).
			Hint("the other is at %s; overloads must differ in their parameters", c.place(other.decl.Name))
	}
	return true
}

func (c *checker) declareFunction(here scope, decl *ast.Func, receiver *types.Type) *function {
	if len(decl.TypeParams) == 0 {
		return c.declareSignature(here, decl, receiver)
	}
	f := c.declareSignature(c.templateScope(here, decl.TypeParams), decl, receiver)
	f.outside, f.isTemplate = here, true
	return f
}

func (c *checker) declareSignature(here scope, decl *ast.Func, receiver *types.Type) *function {
	signature := c.resolveSignature(here, decl)
	return &function{
		Function: hir.Function{
			Name: decl.Name.Text, At: decl.Name.Span, File: here.file.tree.Source,
			Hidden: here.file.module.Library, Result: signature.Result,
		},
		signature: signature, decl: decl, scope: here, receiver: receiver,
	}
}

// define gives a function its behavior, and has its body checked.
func (c *checker) define(f *function) {
	c.definePrimitive(f)
	if !f.isTemplate {
		c.enqueue(f)
	} else if !f.Hidden && f.decl.Body != nil {
		c.templates = append(c.templates, f)
	}
}

// definePrimitive handles a function with no body, which only the library may have outside `declare host`.
func (c *checker) definePrimitive(f *function) {
	switch {
	case f.decl.Body != nil:
	case !f.Hidden:
		c.fail(f.decl.Name, diag.Syntax, "`%s` needs a body", f.Name).Hint("write it in braces, in place of the `;`")
	case f.marked("Op"):
		name := c.attributeText(ast.FindAttribute(f.decl.Attributes, "Op"), "name")
		for op := pbx.Op(1); op != 0 && f.op == 0; op++ {
			if op.String() == name {
				f.op = op
			}
		}
	default:
		c.bindToHost(f)
	}
}

func (c *checker) enqueue(f *function) {
	if !f.queued && f.decl.Body != nil {
		f.queued = true
		c.pending = append(c.pending, f)
	}
}

func (c *checker) resolveImplements(s *symbol) {
	if s.Damaged {
		if structure, isName := s.Type.(*ast.Name); isName {
			c.assumeImplements(s.file, *structure, s.Name)
		}
		return
	}
	here := scope{file: s.file}
	contract, structure := c.resolveType(here, &s.Name), c.resolveType(here, s.Type)
	key := implementation{structure, contract}
	switch _, repeated := c.implementations[key]; {
	case contract == types.Invalid || structure == types.Invalid || c.report.Full():
		return
	case contract.Kind != types.KindContract:
		c.fail(s.Name, diag.Implements, "`%s` is not a contract", contract).Hint("write `implements Contract for Struct { ... }`")
		return
	case structure.Kind != types.KindStruct || structure.Unboxed:
		c.fail(s.Type, diag.Implements, "only a struct can implement a contract, and `%s` is not one", structure).
			Hint("wrap it in a struct of your own")
		return
	case repeated:
		c.fail(s.Name, diag.Duplicate, "`%s` already implements `%s`", structure, contract)
		return
	}
	functions, owner := make([]*hir.Function, len(contract.Methods)), c.declared[structure]
	if owner.implemented == nil {
		owner.implemented = methodSet{}
	}
	c.resolveMethods(s, structure, func(method *function) {
		name := method.decl.Name.Text
		method.Name, method.owner = structure.Name+"."+name, nil
		if owner.file.module == s.file.module {
			method.owner = owner
		}
		c.refuseGeneric(method.decl, "a contract's method")
		c.define(method)
		owner.implemented[name] = append(owner.implemented[name], method)
		if required := c.requirement(contract, method); required != nil {
			functions[required.method] = &method.Function
		}
	})
	c.implementations[key] = functions
	var missing []string
	for i, function := range functions {
		if function == nil && len(missing) <= 16 {
			missing = append(missing, "fn "+contract.Methods[i].String())
		}
	}
	if len(missing) > 0 {
		c.fail(s.Name, diag.Implements, "`%s` lacks some of the methods of `%s`", structure, contract).Hint("add %s", diag.Series(missing))
	}
}

// assumeImplements lets a struct convert to a contract although the block that says how has a syntax error.
func (c *checker) assumeImplements(f *file, structure, contract ast.Name) {
	if structures, contracts := f.lookup(structure.Text), f.lookup(contract.Text); len(structures) > 0 && len(contracts) > 0 {
		c.implementations[implementation{structures[0].typ, contracts[0].typ}] = nil
		structures[0].Damaged = true
	}
}

// requirement returns the contract's method that a method implements, or is taken to after a mistake.
func (c *checker) requirement(contract *types.Type, method *function) *function {
	name, declared := method.decl.Name, c.declared[contract].methods
	candidates := declared[name.Text]
	if len(candidates) == 0 {
		entry := c.fail(name, diag.Implements, "`%s` has no method `%s`", contract, name.Text)
		entry.Hint("a method of the struct's own goes in its `declare struct` block")
		c.suggest(entry, name, maps.Keys(declared))
		return nil
	}
	required := candidates[max(0, slices.IndexFunc(candidates, func(candidate *function) bool {
		return types.SameParams(candidate.signature.Params, method.signature.Params)
	}))]
	if !sameSignature(required.signature, method.signature) && !method.isBroken() && !required.isBroken() {
		c.fail(name, diag.Implements, "this method does not match the one in `%s`", contract).
			Hint("the contract has %s", c.signatures(candidates))
	}
	return required
}

func sameSignature(a, b types.Method) bool {
	return types.SameParams(a.Params, b.Params) && types.Same(a.Result, b.Result)
}
