package check

import (
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

// call checks the arguments once, untyped, and converts them only after an overload is chosen.
func (b *body) call(call *ast.Call) operand {
	if name, isName := call.Callee.(*ast.Name); isName && b.isPredeclaredCall(name.Text) {
		if o, known := b.predeclaredCall(call, name.Text); known {
			return o
		}
	}
	receiver, overloads := b.callee(call.Callee)
	args := b.operands(call.Args)
	target := b.chooseOverload(call, overloads, args)
	if target == nil {
		return operand{value: invalid}
	}
	var values []hir.Expr
	var fit bool
	if target.Hidden && !b.file.module.Library {
		values, fit = b.libraryArguments(target, args)
	} else {
		values, fit = b.arguments(args, target.signature.Params)
	}
	if !fit {
		return operand{value: b.wrongCall(target.Result)}
	}
	if receiver != nil && !b.meetsConstraints(call.Callee, target, receiver) {
		return operand{value: invalid}
	}
	if receiver != nil {
		values = slices.Insert(values, 0, receiver)
	}
	at := call.Callee
	if selector, isSelector := at.(*ast.Selector); isSelector {
		at = selector.Member
	}
	result := b.invoke(at, target, values)
	if b.initializes != nil && !hir.IsConstant(result) {
		b.reportInitializerCall(call)
		result = invalid
	}
	return operand{value: result}
}

// wrongCall stands for a call or a `new` whose arguments were reported. It keeps its type, so that mistakes in the
// use of its value are found in the same run. An initializer would report it again, for not being constant.
func (b *body) wrongCall(result *types.Type) hir.Expr {
	if b.initializes != nil {
		return invalid
	}
	return &hir.Call{Typed: hir.Of(result), Function: &hir.Function{}}
}

func (b *body) reportInitializerCall(call *ast.Call) {
	if b.inConstant() {
		b.fail(call, diag.NotConstant, "a constant can't call a function").Hint("declare a global, and set it in an `[Init]` function")
	} else {
		b.fail(call, diag.InitializerCall, "a global's initializer can't call a function").
			Hint("start `%s` with a plain value, and set it in an `[Init]` function", b.initializes.Name.Text)
	}
}

// callee returns what a call may mean, and its receiver if it has one. With no overloads, the fault is reported.
func (b *body) callee(callee ast.Expr) (receiver hir.Expr, overloads []*function) {
	switch callee := callee.(type) {
	case *ast.Name:
		variable, found := b.variables[callee.Text], b.file.lookup(callee.Text)
		// A variable that can't be called doesn't hide a function, so `let area = area();` works twice.
		if len(found) > 0 && found[0].Kind == ast.FnDecl && (variable == nil || variable.local.T.Kind != types.KindCallback) {
			return nil, functionsOf(found)
		}
	case *ast.Selector:
		if space := b.namespace(callee.Base); space != nil {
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
	return b.callable(append(slices.Clip(declared.methods[name]), declared.implemented[name]...))
}

// chooseOverload picks the function for a call, or reports why there is none.
func (b *body) chooseOverload(call *ast.Call, overloads []*function, args []operand) *function {
	var counted, best []*function
	bestExact := -1
	for _, f := range overloads {
		if len(f.signature.Params) == len(args) {
			counted = append(counted, f)
		}
	}
	if len(counted) == 1 {
		return counted[0]
	}
	for _, f := range counted {
		if exact := b.exactArguments(f, args); exact > bestExact {
			best, bestExact = []*function{f}, exact
		} else if exact >= 0 && exact == bestExact && !hides(best[0], f) {
			best = append(best, f)
		}
	}
	if len(best) == 1 {
		return best[0]
	}
	described := make([]string, len(args))
	for i, arg := range args {
		if arg.defaultType() == types.Invalid {
			return nil
		}
		described[i] = arg.String()
	}
	switch {
	case len(overloads) == 0 || slices.ContainsFunc(overloads, (*function).isBroken):
	case len(overloads) == 1:
		f := overloads[0]
		b.fail(call, diag.Arguments, "`%s` takes %s, not %d", f.Name, diag.Plural(len(f.signature.Params), "argument"), len(args)).
			Hint("it is %s", signatures(overloads))
	case len(best) > 1:
		b.fail(call, diag.Ambiguous, "this call fits more than one `%s`", best[0].Name).
			Hint("it fits %s; put an argument in a variable with a type", signatures(best))
	case len(counted) == 0:
		b.fail(call, diag.Arguments, "no `%s` takes %s", overloads[0].Name, diag.Plural(len(args), "argument")).
			Hint("there is %s", signatures(overloads))
	default:
		b.fail(call, diag.Arguments, "no `%s` takes (%s)", overloads[0].Name, strings.ReplaceAll(strings.Join(described, ", "), "`", "")).
			Hint("there is %s", signatures(counted))
	}
	return nil
}

// hides tells whether a function wins over a later one with the same parameters. A struct's own method wins over
// one that it has for a contract, and a file's own [Init] over another file's.
func hides(first, later *function) bool {
	isOwn := first.receiver == nil || first.owner != nil && slices.Contains(first.owner.methods[first.signature.Name], first)
	return isOwn && types.SameParams(first.signature.Params, later.signature.Params)
}

// exactArguments counts the arguments that already have their parameter's type, or gives -1 if any does not fit.
func (b *body) exactArguments(f *function, args []operand) int {
	exact := 0
	for i, arg := range args {
		if !b.fits(arg, f.signature.Params[i].Type) {
			return -1
		}
		if types.Same(arg.defaultType(), f.signature.Params[i].Type) {
			exact++
		}
	}
	return exact
}

func (b *body) arguments(args []operand, params []types.Field) (values []hir.Expr, fit bool) {
	values = make([]hir.Expr, len(args), len(args)+1)
	for i, arg := range args {
		values[i] = b.convert(arg, params[i].Type)
	}
	return values, !slices.ContainsFunc(values, isInvalid)
}

// invoke calls a function with arguments that fit, the receiver first.
func (b *body) invoke(at ast.Node, f *function, args []hir.Expr) hir.Expr {
	result, pos := hir.Of(f.Result), at.Where().Start
	switch {
	case f.op != 0:
		return operate(at, f.Result, f.op, args...)
	case f.external != nil:
		b.fetchOnDemand(at, f, args)
		return &hir.External{Typed: result, Target: *f.external, Args: args, At: pos}
	case f.dispatches:
		return &hir.Dispatch{Typed: result, Method: f.method, Args: args, At: pos}
	}
	if !f.queued && len(b.builtinMethods) > maxInstances {
		b.fail(at, diag.Limit, "the program's arrays and maps need more methods than the limit of %d", maxInstances).
			Hint("use fewer kinds of element")
		return invalid
	}
	b.enqueue(f)
	return &hir.Call{Typed: result, Function: &f.Function, Args: args, At: pos}
}

// functionValue is a function's name used as a callback. With a context, it is bind(context, name).
func (b *body) functionValue(at ast.Node, overloads []*function, context hir.Expr) operand {
	if len(overloads) == 0 || slices.ContainsFunc(overloads, (*function).isBroken) {
		return operand{value: invalid}
	}
	match := func(t *types.Type) *function {
		wanted := t.Methods[0]
		if context != nil {
			wanted.Params = slices.Concat([]types.Field{{Type: context.Type()}}, wanted.Params)
		}
		for _, f := range overloads {
			if f.decl.Body != nil && sameSignature(f.signature, wanted) {
				return f
			}
		}
		return nil
	}
	name := b.quote(at)
	return operand{untyped: &untyped{
		what:    "the function `" + name + "`",
		hint:    "to call it, write `" + name + "()`; to keep it, give the variable a type from `declare callback`",
		accepts: isKind(types.KindCallback),
		fits:    func(t *types.Type) bool { return match(t) != nil },
		build: func(t *types.Type) hir.Expr {
			if f := match(t); f != nil {
				return &hir.Bind{Typed: hir.Of(t), Context: context, Functions: []*hir.Function{&f.Function}}
			}
			b.reportCallbackMismatch(at, overloads, context, t)
			return invalid
		},
	}}
}

func (b *body) reportCallbackMismatch(at ast.Node, overloads []*function, context hir.Expr, callback *types.Type) {
	entry := b.fail(at, diag.Type, "`%s` does not fit the callback `%s`", b.quote(at), callback.Methods[0])
	switch params := overloads[0].signature.Params; {
	case overloads[0].decl.Body == nil:
		entry.Hint("a host call can't be a callback; call it from a function of your own")
	case context != nil:
		entry.Hint("it must take a `%s` first, and then the callback's parameters; it is %s", context.Type(), signatures(overloads))
	case len(params) == len(callback.Methods[0].Params)+1 && params[0].Type.Kind == types.KindStruct:
		entry.Hint("to give it its first argument now, write `bind(%s, %s)`", params[0].Name, b.quote(at))
	default:
		entry.Hint("it is %s", signatures(overloads))
	}
}
