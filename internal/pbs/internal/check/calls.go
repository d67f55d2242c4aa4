package check

import (
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

// call checks the arguments once, untyped, and converts them only after an overload is chosen.
func (b *body) call(call *ast.Call) operand {
	if name, isName := call.Callee.(*ast.Name); isName && b.isPredeclaredCall(name.Text) {
		if b.file.module.Library {
			if value := b.reflection(call, name.Text); value != nil {
				return operand{value: value}
			}
		}
		if o, known := b.predeclaredCall(call, name.Text); known {
			return o
		}
	}
	receiver, overloads := b.callee(call.Callee)
	if b.Index != nil {
		b.indexExpression(call.Callee, nil)
	}
	name := ast.Node(call.Callee)
	if selector, isSelector := call.Callee.(*ast.Selector); isSelector {
		name = selector.Member
	}
	site := b.callSite(call, name, call.Arguments)
	site.receiver = receiver
	return b.resolveCall(site, overloads)
}

func (b *body) callSite(at, name ast.Node, written ast.Arguments) *callSite {
	return &callSite{at: at, name: name, typeArgs: b.typeArgs(b.scope, written.TypeArgs), args: b.operands(written.Args), labels: written.Labels}
}

// callee returns what a call may mean, and its receiver if it has one. With no overloads, the fault is reported.
func (b *body) callee(callee ast.Expr) (receiver hir.Expr, overloads []*function) {
	switch callee := callee.(type) {
	case *ast.Name:
		variable, found := b.variables[callee.Text], b.file.lookup(callee.Text)
		// A variable that can't be called doesn't hide a function, so `let area = area();` works twice.
		if len(found) > 0 && found[0].Kind == ast.FnDecl && (variable == nil || !variable.mayBeCalled()) {
			return nil, functionsOf(found)
		}
	case *ast.Selector:
		if space := b.namespace(callee.Base); space != nil {
			if functions := b.enumFunctions(space, callee.Member.Text); functions != nil {
				return nil, functions
			}
			return nil, b.serviceMethods(space, callee.Member)
		}
		base := b.receiver(callee.Base)
		t, name := base.Type(), callee.Member.Text
		if methods := b.methodsOf(t, name); len(methods) > 0 || t == types.Invalid {
			return base, methods
		}
		if t.FieldIndex(name) < 0 || t.Kind == types.KindMap {
			b.reportUnknownMember(callee, t, "method")
			return nil, nil
		}
		return b.callbackCallee(callee, b.field(callee, base))
	}
	return b.callbackCallee(callee, b.value(callee))
}

// mayBeCalled counts Invalid, which is the type of a template's `fn(T)`.
func (v *variable) mayBeCalled() bool {
	return v.local.T.Kind == types.KindCallback || v.local.T == types.Invalid
}

func (b *body) callbackCallee(at ast.Expr, value hir.Expr) (receiver hir.Expr, overloads []*function) {
	t := value.Type()
	if t.Kind == types.KindCallback {
		signature := t.Methods[0]
		return value, []*function{{
			Function:  hir.Function{Name: signature.Name, Result: signature.Result},
			signature: signature, decl: &ast.Func{}, dispatches: true,
		}}
	}
	if t != types.Invalid {
		entry := b.fail(at, diag.NotCallable, "`%s` is not a function: its type is `%s`", b.quote(at), t)
		entry.Hint("remove the parentheses")
		b.hintUnwrapping(entry, at, t)
	}
	return nil, nil
}

// methodsOf returns the overloads that a value of a type has for a name.
func (b *body) methodsOf(t *types.Type, name string) []*function {
	declared := b.declared[t]
	if declared == nil || t.Kind == types.KindEnum {
		return b.callable(b.builtinMethodsOf(t, name))
	}
	if declared.methods == nil {
		declared.methods = methodSet{}
		b.resolveMethods(declared, t, func(*function) {})
	}
	return b.callable(append(slices.Clip(declared.methods[name]), declared.implemented[name]...))
}

// invoke calls a function with arguments that fit, the receiver first.
func (b *body) invoke(at ast.Node, f *function, args []hir.Expr) hir.Expr {
	result, pos := hir.Of(f.Result), at.Where().Start
	switch {
	case f.builds != nil:
		return f.builds(at, args)
	case f.op != 0:
		return operate(at, f.Result, f.op, args...)
	case f.external != nil:
		b.fetchOnDemand(at, f, args)
		return &hir.External{Typed: result, Target: *f.external, Args: args, At: pos}
	case f.dispatches:
		return &hir.Dispatch{Typed: result, Method: f.method, Args: args, At: pos}
	}
	if !b.require(at, f) {
		return invalid
	}
	return &hir.Call{Typed: result, Function: &f.Function, Args: args, At: pos}
}

// require has an instance checked, if this is its first use.
func (b *body) require(at ast.Node, f *function) bool {
	if f.queued || b.isTemplate {
		return true
	}
	if f.origin, f.generation = b.origin, b.generation+1; f.origin.Start == 0 {
		f.origin = at.Where()
	}
	if !b.canInstantiate(at, f.generation) {
		return false
	}
	b.enqueue(f)
	return true
}

// functionValue is a function's name used as a callback. With a context, it is bind(context, name).
func (b *body) functionValue(at ast.Node, overloads []*function, context hir.Expr) operand {
	if len(overloads) == 0 || slices.ContainsFunc(overloads, (*function).isBroken) {
		return operand{value: invalid}
	}
	// taking returns the overload with those parameters. The result may be nil.
	taking := func(params []types.Field, result *types.Type) *function {
		if context != nil {
			params = slices.Concat([]types.Field{{Type: context.Type()}}, params)
		}
		for _, f := range overloads {
			if f.isGeneric() && len(params) == len(f.decl.Params) {
				n := &inference{checker: b.checker, generic: f, found: bindings{}}
				for i, param := range params {
					n.match(f.decl.Params[i].Type, param.Type)
				}
				f = b.instanceFor(at, f, n.withResult(result))
			}
			if f != nil && f.decl.Body != nil && types.SameParams(f.signature.Params, params) && (result == nil || types.Same(f.Result, result)) {
				return f
			}
		}
		return nil
	}
	match := func(t *types.Type) *function { return taking(t.Methods[0].Params, t.Methods[0].Result) }
	name := b.quote(at)
	value := &untyped{
		what:    "the function `" + name + "`",
		hint:    "to call it, write `" + name + "()`; to keep it, give the variable a type such as `fn(int) -> int`",
		accepts: isKind(types.KindCallback),
		fits:    func(t *types.Type) bool { return match(t) != nil },
		build: func(t *types.Type) hir.Expr {
			f := match(t)
			if f == nil {
				b.reportCallbackMismatch(at, overloads, context, t)
			}
			if f == nil || !b.require(at, f) {
				return invalid
			}
			return &hir.Bind{Typed: hir.Of(t), Context: context, Functions: []*hir.Function{&f.Function}}
		},
		resultFor: func(params []types.Field) *types.Type {
			if f := taking(params, nil); f != nil {
				return f.Result
			}
			return nil
		},
	}
	if only := overloads[0]; len(overloads) == 1 && context == nil && !only.isGeneric() {
		value.defaultType = b.table.Callback(only.signature)
	}
	return operand{untyped: value}
}

func (b *body) reportCallbackMismatch(at ast.Node, overloads []*function, context hir.Expr, callback *types.Type) {
	entry := b.fail(at, diag.Type, "`%s` does not fit the callback `%s`", b.quote(at), callback.Methods[0])
	switch params := overloads[0].signature.Params; {
	case overloads[0].decl.Body == nil:
		entry.Hint("a host call can't be a callback; call it from a closure, as in `fn(x) { f(x) }`")
	case context != nil:
		entry.Hint("it must take a `%s` first, and then the callback's parameters; it is %s", context.Type(), b.signatures(overloads))
	case len(params) == len(callback.Methods[0].Params)+1 && params[0].Type.Kind == types.KindStruct:
		entry.Hint("to give it its first argument now, write `bind(%s, %s)`", params[0].Name, b.quote(at))
	default:
		entry.Hint("it is %s", b.signatures(overloads))
	}
}
