package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

// callSite is a call or a `new`, with its arguments checked but not yet converted.
type callSite struct {
	at       ast.Node // all of it
	name     ast.Node // where a Trap points
	receiver hir.Expr
	typeArgs []*types.Type
	args     []operand
	labels   []ast.Name
}

// candidate is a function that has a place for each argument. Order gives each parameter's argument, or -1 for its default.
type candidate struct {
	*function
	order []int
}

// arrange gives each argument its parameter. If it can't, it returns a function that says why.
func (b *body) arrange(site *callSite, f *function) (order []int, report func()) {
	params, unnamed := f.signature.Params, len(site.args)-len(site.labels)
	wrongCount := func() { b.reportArgumentCount(site, f) }
	if len(site.args) > len(params) {
		return nil, wrongCount
	}
	order = slices.Repeat([]int{-1}, len(params))
	for i := range unnamed {
		order[i] = i
	}
	for i, label := range site.labels {
		switch index := slices.IndexFunc(params, func(param types.Field) bool { return param.Name == label.Text }); {
		case index < 0:
			return nil, func() {
				b.fail(label, diag.Arguments, "`%s` has no parameter `%s`", f.Name, label.Text).Hint("it is %s", b.signatures([]*function{f}))
			}
		case order[index] >= 0:
			return nil, func() { b.fail(label, diag.Arguments, "`%s` is given twice", label.Text) }
		default:
			order[index] = unnamed + i
		}
	}
	for i, at := range order {
		switch {
		case at >= 0 || f.hasDefault(i):
		case len(site.labels) == 0 && !f.hasDefault(len(params)-1):
			return nil, wrongCount
		default:
			return nil, func() {
				b.fail(site.at, diag.Arguments, "`%s` needs `%s`", f.Name, params[i].Name).Hint("it is %s", b.signatures([]*function{f}))
			}
		}
	}
	return order, nil
}

func (b *body) reportArgumentCount(site *callSite, f *function) {
	params := f.signature.Params
	if _, isNew := site.at.(*ast.New); isNew {
		b.fail(site.at, diag.Arguments, "`%s` takes %s, not %d", f.Name, diag.Plural(len(params), "value"), len(site.args)).
			Hint("give every field that has no default, in order: %s", b.signatures([]*function{f}))
		return
	}
	b.fail(site.at, diag.Arguments, "`%s` takes %s, not %d", f.Name, diag.Plural(len(params), "argument"), len(site.args)).
		Hint("it is %s", b.signatures([]*function{f}))
}

// resolveCall picks the function for a call and calls it, or reports why it can't.
func (b *body) resolveCall(site *callSite, overloads []*function) operand {
	if b.Index != nil {
		b.indexCall(site, overloads)
	}
	if len(site.typeArgs) > 0 && len(overloads) > 0 {
		generic := slices.DeleteFunc(slices.Clone(overloads), func(f *function) bool { return len(f.decl.TypeParams) != len(site.typeArgs) })
		if len(generic) == 0 {
			b.countsTypeArgs(site.name, overloads[0].Name, overloads[0].decl.TypeParams, site.typeArgs)
		}
		overloads = generic
	}
	var counted []candidate
	for _, f := range overloads {
		order, report := b.arrange(site, f)
		switch {
		case report == nil:
			counted = append(counted, candidate{f, order})
		case len(overloads) == 1 && !f.isBroken() && !site.isBroken():
			if report(); f.builds != nil {
				return operand{value: b.wrongCall(f.Result)}
			}
			return operand{value: invalid}
		}
	}
	if len(counted) == 1 && counted[0].isGeneric() {
		return b.callGeneric(site, counted[0])
	}
	best := counted
	if len(counted) > 1 {
		best = b.bestOverloads(site, counted)
	}
	if len(best) == 1 {
		return operand{value: b.complete(site, best[0])}
	}
	if len(overloads) > 0 && !site.isBroken() && !slices.ContainsFunc(overloads, (*function).isBroken) {
		b.reportNoOverload(site, overloads, counted, best)
	}
	return operand{value: invalid}
}

func (site *callSite) isBroken() bool {
	return slices.Contains(site.typeArgs, types.Invalid) ||
		slices.ContainsFunc(site.args, func(arg operand) bool { return arg.defaultType() == types.Invalid })
}

func (b *body) infer(site *callSite, generic candidate) *inference {
	n := &inference{checker: b.checker, generic: generic.function, found: bindings{}}
	for i, arg := range site.typeArgs {
		n.found[generic.decl.TypeParams[i].Name.Text] = arg
	}
	n.fromArguments(site.args, generic.order)
	return n
}

// callGeneric stays untyped if the arguments don't settle the types, so that the call's use may.
func (b *body) callGeneric(site *callSite, generic candidate) operand {
	n := b.infer(site, generic)
	build := func(args []*types.Type) hir.Expr {
		if f := b.instanceFor(site.name, generic.function, args); f != nil {
			return b.complete(site, candidate{f, generic.order})
		}
		if unmet := b.unmetBound(generic.outside, generic.decl.TypeParams, args); unmet != "" && !slices.Contains(args, types.Invalid) {
			b.fail(site.name, diag.Implements, "in `%s`, %s", generic.Name, unmet)
		}
		return invalid
	}
	if site.isBroken() {
		return operand{value: invalid}
	}
	if !slices.Contains(n.args(), nil) {
		return operand{value: build(n.args())}
	}
	open := generic.decl.TypeParams[slices.Index(n.args(), nil)].Name.Text
	return operand{untyped: &untyped{
		what: "this use of `" + generic.Name + "`", isCall: true,
		hint:    fmt.Sprintf("its arguments don't say what `%s` is; write `%s<...>(...)`", open, generic.Name),
		accepts: func(t *types.Type) bool { return !slices.Contains(n.withResult(t), nil) },
		fits:    always,
		build:   func(t *types.Type) hir.Expr { return b.convert(operand{at: site.at, value: build(n.withResult(t))}, t) },
	}}
}

// bestOverloads returns those that fit the arguments best. An int literal is taken for a float only if nothing fits otherwise.
func (b *body) bestOverloads(site *callSite, counted []candidate) []candidate {
	var concrete []candidate
	for _, c := range counted {
		if c.isGeneric() {
			c.function = b.instanceFor(site.name, c.function, b.infer(site, c).args())
		}
		if c.function != nil {
			concrete = append(concrete, c)
		}
	}
	b.settleClosures(site, concrete)
	b.literalsAreInts = true
	best := b.mostExact(site, concrete)
	b.literalsAreInts = false
	if len(best) == 0 {
		best = b.mostExact(site, concrete)
	}
	return best
}

// settleClosures checks each closure whose parameters all the candidates agree on, so that its result can choose among them.
func (b *body) settleClosures(site *callSite, candidates []candidate) {
	for at, arg := range site.args {
		if arg.untyped == nil || arg.untyped.resultFor == nil {
			continue
		}
		var wanted [][]types.Field
		for _, c := range candidates {
			if t := c.signature.Params[slices.Index(c.order, at)].Type; t.Kind == types.KindCallback && b.fits(arg, t) {
				wanted = append(wanted, t.Methods[0].Params)
			}
		}
		if len(wanted) > 1 && !slices.ContainsFunc(wanted, func(params []types.Field) bool { return !types.SameParams(params, wanted[0]) }) {
			arg.untyped.resultFor(wanted[0])
		}
	}
}

func (b *body) mostExact(site *callSite, candidates []candidate) (best []candidate) {
	var bestRank []int
	for _, c := range candidates {
		rank := b.rank(site, c)
		if order := slices.Compare(rank, bestRank); order > 0 {
			best, bestRank = []candidate{c}, rank
		} else if rank != nil && order == 0 && !hides(best[0].function, c.function) {
			best = append(best, c)
		}
	}
	return best
}

// rank is nil if an argument does not fit. It prefers arguments that already have their parameter's type, then a
// function that is not generic, and then fewer defaults.
func (b *body) rank(site *callSite, c candidate) []int {
	exact := 0
	for i, at := range c.order {
		switch t := c.signature.Params[i].Type; {
		case at < 0:
		case !b.fits(site.args[at], t):
			return nil
		case types.Same(site.args[at].defaultType(), t):
			exact++
		}
	}
	return []int{exact, -len(c.decl.TypeParams), len(site.args) - len(c.order)}
}

// hides tells whether a function wins over a later one with the same parameters. A struct's own method wins over
// one that it has for a contract, and a file's own [Init] over another file's.
func hides(first, later *function) bool {
	isOwn := first.receiver == nil || first.owner != nil && slices.Contains(first.owner.methods[first.signature.Name], first)
	return isOwn && len(first.decl.TypeParams) == 0 && types.SameParams(first.signature.Params, later.signature.Params)
}

func (b *body) reportNoOverload(site *callSite, overloads []*function, counted, best []candidate) {
	list := func(candidates []candidate) string {
		functions := make([]*function, len(candidates))
		for i, c := range candidates {
			functions[i] = c.function
		}
		return b.signatures(functions)
	}
	described := make([]string, len(site.args))
	for i, arg := range site.args {
		described[i] = strings.ReplaceAll(arg.String(), "`", "")
	}
	switch name := overloads[0].Name; {
	case len(best) > 1:
		b.fail(site.at, diag.Ambiguous, "this call fits more than one `%s`", name).
			Hint("it fits %s; put an argument in a variable with a type", list(best))
	case len(counted) == 0 && len(site.labels) > 0:
		b.fail(site.at, diag.Arguments, "no `%s` takes arguments with these names", name).Hint("there is %s", b.signatures(overloads))
	case len(counted) == 0:
		b.fail(site.at, diag.Arguments, "no `%s` takes %s", name, diag.Plural(len(site.args), "argument")).
			Hint("there is %s", b.signatures(overloads))
	default:
		b.fail(site.at, diag.Arguments, "no `%s` takes (%s)", name, strings.Join(described, ", ")).Hint("there is %s", list(counted))
	}
}

// complete converts the arguments for the function that was chosen, and calls it. They are evaluated as they are written.
func (b *body) complete(site *callSite, target candidate) hir.Expr {
	if b.Index != nil {
		b.indexTarget(site, target.function)
	}
	args := make([]operand, len(target.order))
	for i, at := range target.order {
		if at >= 0 {
			args[i] = site.args[at]
		} else {
			args[i] = operand{at: site.at, value: b.defaultValue(site.name, target.function, i)}
		}
	}
	var values []hir.Expr
	var fit bool
	if target.Hidden && !b.file.module.Library {
		values, fit = b.libraryArguments(target.function, args)
	} else {
		values, fit = b.arguments(args, target.signature.Params)
	}
	if !fit {
		return b.wrongCall(target.Result)
	}
	receiver := site.receiver
	if receiver != nil && !b.meetsConstraints(site.at.(*ast.Call).Callee, target.function, receiver) {
		return invalid
	}
	var stmts []hir.Stmt
	if len(site.labels) > 0 && !slices.IsSorted(target.order) {
		receiver = storeInTemp(&stmts, receiver)
		for at := range site.args {
			i := slices.Index(target.order, at)
			values[i] = storeInTemp(&stmts, values[i])
		}
	}
	if receiver != nil {
		values = slices.Insert(values, 0, receiver)
	}
	result := b.invoke(site.name, target.function, values)
	if b.inConstant() && target.builds == nil && !hir.IsConstant(result) {
		b.fail(site.at, diag.NotConstant, "a constant can't call a function").Hint("write `declare global` in place of `declare const`")
		return invalid
	}
	return sequence(stmts, result)
}

// wrongCall stands for a call or a `new` whose arguments were reported. It keeps its type, so that mistakes in the
// use of its value are found in the same run. A constant would report it again, for not being constant.
func (b *body) wrongCall(result *types.Type) hir.Expr {
	if b.inConstant() {
		return invalid
	}
	return &hir.Call{Typed: hir.Of(result), Function: &hir.Function{}}
}

func (b *body) arguments(args []operand, params []types.Field) (values []hir.Expr, fit bool) {
	values = make([]hir.Expr, len(args), len(args)+1)
	for i, arg := range args {
		values[i] = b.convert(arg, params[i].Type)
	}
	return values, !slices.ContainsFunc(values, isInvalid)
}
