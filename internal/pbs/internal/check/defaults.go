package check

import (
	"strings"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

func (f *function) hasDefault(index int) bool {
	return index < len(f.decl.Params) && f.decl.Params[index].Default != nil
}

// defaultValue returns what stands for an argument that is left out: a constant, or a call of a function that computes
// it afresh, with the names that the declaration sees.
func (b *body) defaultValue(at ast.Node, f *function, index int) hir.Expr {
	value := b.checkDefault(f, index, b.unit)
	if call, isCall := value.(*hir.Call); isCall {
		value = &hir.Call{Typed: call.Typed, Function: call.Function, At: at.Where().Start}
	}
	if f.marked("Starts") {
		return b.throughHere(at, value)
	}
	return value
}

// checkDefault takes the unit that needs the default, or nil for its declaration.
func (c *checker) checkDefault(f *function, index int, user *unit) hir.Expr {
	if f.defaults == nil {
		f.defaults = map[int]hir.Expr{}
	}
	if value := f.defaults[index]; value != nil {
		return value
	}
	written, t := f.decl.Params[index], f.signature.Params[index].Type
	code := &hir.Function{
		Name: strings.TrimPrefix(f.Name, "new ") + "." + written.Name.Text + ".<default>", At: written.Name.Span,
		File: f.scope.file.tree.Source, Hidden: f.Hidden, Result: t,
	}
	f.defaults[index] = &hir.Call{Typed: hir.Of(t), Function: code}
	b := c.newBody(f.scope, code.Name)
	b.owner, b.isTemplate = f.owner, f.isTemplate
	if user != nil {
		b.generation = user.generation
	}
	value := b.valueAs(written.Default, t)
	b.finish()
	code.Body = []hir.Stmt{&hir.Return{Value: value}}
	if hir.IsConstant(value) {
		f.defaults[index] = value
	}
	if f.builds != nil && f.Result.Kind == types.KindStruct {
		noteDefault(f.Result, written, value)
	}
	return f.defaults[index]
}

// checkDefaults finds the mistakes in defaults that no call uses.
func (c *checker) checkDefaults(f *function) {
	for i := range f.signature.Params {
		if f.hasDefault(i) {
			c.checkDefault(f, i, nil)
		}
	}
}

// throughHere wraps a callback in a function of the game's, at this line. A task is resumed through one, so that the
// stack of a Trap shows where it was started.
func (b *body) throughHere(at ast.Node, callback hir.Expr) hir.Expr {
	t := callback.Type()
	through := &hir.Function{
		Name: b.uniqueName("a task started in " + b.unit.name), At: at.Where(), File: b.file.tree.Source,
		Hidden: b.file.module.Library, Result: t.Methods[0].Result,
	}
	call := &hir.Dispatch{Typed: hir.Of(through.Result), Args: []hir.Expr{callback}}
	for _, param := range t.Methods[0].Params {
		local := newLocal(param.Type)
		through.Params, call.Args = append(through.Params, local), append(call.Args, local)
	}
	through.Body = []hir.Stmt{&hir.Return{Value: call}}
	return &hir.Bind{Typed: hir.Of(t), Functions: []*hir.Function{through}}
}

// noteDefault keeps what a field starts as, for the objects that a hot edit adds it to.
func noteDefault(owner *types.Type, field ast.Field, value hir.Expr) {
	noted := pbx.Default{IsComputed: true}
	switch value := value.(type) {
	case *hir.Const:
		noted = pbx.Default{Bits: value.Bits, Text: value.Text}
	case *hir.Wrap:
		noted.IsComputed = value.Value != nil
	default:
		kind, span := value.Type().Kind, field.Default.Where()
		size := int(span.End - span.Start)
		isEmpty := kind == types.KindArray && size == len("[]") || kind == types.KindMap && size == len("[:]")
		noted.IsComputed = !isEmpty
	}
	if owner.Defaults == nil {
		owner.Defaults = map[string]pbx.Default{}
	}
	owner.Defaults[field.Name.Text] = noted
}
