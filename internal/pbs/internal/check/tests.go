package check

import (
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/library"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// Every build checks the [Test] functions. Only one for Testing reaches them, so no cartridge has their code.

// booted leaves out of a game the modules that only @core:test brings in.
func (c *checker) booted(modules []*module) []*module {
	if c.Testing || !slices.ContainsFunc(modules, func(m *module) bool { return m.Path == library.Tests }) {
		return modules
	}
	hasTasks := slices.ContainsFunc(modules, func(m *module) bool {
		return m.Path != library.Tests && slices.ContainsFunc(m.Files, func(f *ast.File) bool {
			return slices.ContainsFunc(f.Imports, func(imported *ast.Import) bool { return imported.Module.Text == library.Tasks })
		})
	})
	return slices.DeleteFunc(slices.Clone(modules),
		func(m *module) bool { return m.Path == library.Tests || m.Path == library.Tasks && !hasTasks })
}

func (c *checker) findTests(modules []*module) (tests []*hir.Function) {
	for _, m := range modules {
		for s := range m.symbols() {
			if c.isLifecycle(s, testMark) && s.function != nil {
				tests = append(tests, &s.function.Function)
			}
		}
	}
	return tests
}

// driveTests has the wrapper do one of two things, as the runner says: a frame of the game, or the test's next stretch.
func (c *checker) driveTests(program *hir.Program, modules []*module, tests []*hir.Function) {
	all := modules[slices.IndexFunc(modules, func(m *module) bool { return m.Path == library.Tests })].all
	call := func(f *hir.Function, args ...hir.Expr) hir.Expr {
		return &hir.Call{Typed: hir.Of(f.Result), Function: f, Args: args}
	}
	drive := &all["drive"][0].function.Function
	list := &hir.Op{Typed: drive.Params[0].Typed, Op: pbx.OpArrayNew}
	for _, test := range tests {
		list.Args = append(list.Args, &hir.Bind{Typed: hir.Of(list.T.Element), Functions: []*hir.Function{test}})
	}
	ifPlaying := func(f *hir.Function, otherwise ...hir.Stmt) *hir.Function {
		playing := hir.Clause{Condition: call(&all["is_playing"][0].function.Function), Body: []hir.Stmt{&hir.Evaluate{Value: call(f)}}}
		return &hir.Function{Name: f.Name + ".<test>", At: drive.At, File: drive.File, Hidden: true, Result: types.Void,
			Body: ifElseChain([]hir.Clause{playing}, otherwise)}
	}
	program.Frame = ifPlaying(program.Frame, &hir.Evaluate{Value: call(drive, list)})
	program.Tasks.Resume, program.Tests = ifPlaying(program.Tasks.Resume), tests
}

// assertComparison is an assert whose message gives the values of both sides. Each is still computed once.
func (b *body) assertComparison(call *ast.Call, compared *ast.Binary) hir.Expr {
	var stmts []hir.Stmt
	message := hir.Expr(strConst("assertion failed"))
	if len(call.Args) > 1 {
		reachable := b.reachable
		message = b.valueAs(call.Args[1], types.Str)
		b.reachable = reachable
	}
	sides, joint := b.operands([]ast.Expr{compared.Left, compared.Right}), ": "
	var shown []hir.Expr
	for i, side := range sides {
		if side.untyped != nil || isInvalid(side.value) || hir.IsConstant(side.value) && !isNamed(side.at) {
			continue
		}
		sides[i].value = storeInTemp(&stmts, side.value)
		quote, span := strConst(""), side.at.Where()
		if side.value.Type() == types.Str {
			quote = strConst(`"`)
		}
		if isShown(side.value.Type(), map[*types.Type]bool{}) {
			label := joint + b.loader.Sources.File(span.Start).Slice(span) + " is "
			shown, joint = append(shown, strConst(label), quote, b.asText(side.at, sides[i].value), quote), ", and "
		}
	}
	condition := b.applyOperator(compared.OperatorAt, compared.Operator, sides[0], sides[1])
	if isInvalid(condition) || isInvalid(message) || slices.ContainsFunc(shown, isInvalid) {
		return invalid
	}
	for _, piece := range shown {
		message = b.concatenate(call, message, piece)
	}
	return sequence(stmts, b.trapIf(call, not(condition), pbx.TrapExplicit, message))
}

func isNamed(expr ast.Node) bool {
	_, isName := expr.(*ast.Name)
	return isName
}

// isShown tells whether a value is sure to have a text.
func isShown(t *types.Type, seen map[*types.Type]bool) bool {
	switch {
	case seen[t]:
		return true
	case t.Kind == types.KindContract || t.Kind == types.KindCallback || t.Kind == types.KindMap || t.Kind == types.KindResult:
		return false
	case t.Element != nil:
		return isShown(t.Element, seen)
	}
	seen[t] = true
	return !slices.ContainsFunc(t.Fields, func(field types.Field) bool { return !isShown(field.Type, seen) })
}
