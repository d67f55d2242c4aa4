package check

import (
	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/load"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
)

// Fold computes a unary or binary operation or a cast for a debugger, with these values in place of its operands.
// It gives nil if that would Trap, and also says why if it is wrong.
func Fold(sources *source.Set, operation ast.Expr, values ...*hir.Const) (result *hir.Const, problem string) {
	here := &module{Module: &load.Module{}}
	c := &checker{loader: &load.Loader{Sources: sources, LoneFile: "."}, report: &diag.List{}, builtins: here}
	b := c.newBody(scope{file: &file{module: here, own: names{}}}, "")
	bind := func(index int, written ast.Expr) ast.Expr {
		name := ast.Name{Span: written.Where(), Text: string(rune('0' + index))}
		b.file.own[name.Text] = []*symbol{{Decl: &ast.Decl{Kind: ast.ConstDecl, Name: name}, value: values[index], progress: finished}}
		return &name
	}
	switch written := operation.(type) {
	case *ast.Unary:
		operation = &ast.Unary{Span: written.Span, Operator: written.Operator, Operand: bind(0, written.Operand)}
	case *ast.Cast:
		operation = &ast.Cast{Span: written.Span, Value: bind(0, written.Value), Type: written.Type}
	case *ast.Binary:
		operation = &ast.Binary{Span: written.Span, Operator: written.Operator, OperatorAt: written.OperatorAt,
			Left: bind(0, written.Left), Right: bind(1, written.Right)}
	}
	if result, _ = b.value(operation).(*hir.Const); c.report.Failed() {
		return nil, c.report.Entries[0].Message
	}
	return result, ""
}

// listNames lists the top-level names that a debugger's expressions may use.
func listNames(modules []*module) (list []hir.Name) {
	for _, m := range modules {
		for s := range m.symbols() {
			if s.isVariable() && s.value != nil {
				list = append(list, hir.Name{Text: s.Name.Text, File: s.file.tree.Source, Type: s.value.Type(), Value: s.value})
			} else if s.cases != nil {
				list = append(list, hir.Name{Text: s.Name.Text, File: s.file.tree.Source, Type: s.typ})
			}
		}
	}
	return list
}
