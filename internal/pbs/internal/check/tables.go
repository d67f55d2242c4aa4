package check

import (
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// A level's worth of `new Tile(3, 4)` would be as slow to compile as that much code. So a long literal whose leaves
// are all constants becomes a table of those constants, and one loop that builds the elements from its rows.

// shortLiteral is how many elements, at any depth, an array literal may have and still be plain code.
const shortLiteral = 16

// template says how to make each of a list of values from a row of constants.
type template struct {
	rows  []hir.Expr
	row   *types.Type
	build func(row hir.Expr) hir.Expr
}

// asTable returns a finished array literal, as a table if it is long and constant.
func (b *body) asTable(at ast.Node, literal hir.Expr) hir.Expr {
	if countLeaves(literal, shortLiteral+1) <= shortLiteral {
		return literal
	}
	plan := b.template(at, literal.Type(), []hir.Expr{literal})
	if plan == nil {
		return literal
	}
	return plan.build(plan.rows[0])
}

// countLeaves stops counting at limit.
func countLeaves(value hir.Expr, limit int) int {
	count := 0
	parts, _ := constructed(value)
	for _, part := range parts {
		if count += countLeaves(part, limit-count); count >= limit {
			break
		}
	}
	return max(count, 1)
}

// constructed returns the parts of a value that is a literal array, a new struct or a tuple.
func constructed(value hir.Expr) (parts []hir.Expr, isConstructed bool) {
	switch value := value.(type) {
	case *hir.Op:
		if value.Op == pbx.OpArrayNew || value.Op == pbx.OpRecordNew {
			return value.Args, true
		}
		if value.Op == pbx.OpArrayClone {
			if data, isData := value.Args[0].(*hir.Data); isData && data.OfLiteral {
				return data.Elements, true
			}
		}
	case *hir.Tuple:
		return value.Parts, true
	}
	return nil, false
}

// template plans for values of one type, or returns nil if any has a leaf that is not constant.
func (b *body) template(at ast.Node, t *types.Type, values []hir.Expr) *template {
	if hir.AllConstant(values) {
		return &template{rows: values, row: t, build: func(row hir.Expr) hir.Expr { return row }}
	}
	lists := make([][]hir.Expr, len(values))
	for i, value := range values {
		var isConstructed bool
		if lists[i], isConstructed = constructed(value); !isConstructed {
			return nil
		}
	}
	if t.Kind == types.KindArray {
		return b.arrayTemplate(at, t, lists)
	}
	return b.recordTemplate(at, t, lists)
}

// arrayTemplate plans for arrays of any lengths. Their elements share one inner template, and each array's row is a
// table of its elements' rows.
func (b *body) arrayTemplate(at ast.Node, t *types.Type, lists [][]hir.Expr) *template {
	inner := b.template(at, t.Element, slices.Concat(lists...))
	if inner == nil {
		return nil
	}
	plan, rest := &template{row: b.table.Array(inner.row)}, inner.rows
	for _, list := range lists {
		table := &hir.Table{Elements: rest[:len(list)], OfLiteral: true}
		plan.rows, rest = append(plan.rows, &hir.Data{Typed: hir.Of(plan.row), Table: table}), rest[len(list):]
	}
	plan.build = func(row hir.Expr) hir.Expr {
		var stmts []hir.Stmt
		loop := &hir.Loop{Counter: newLocal(types.Int), Array: storeInTemp(&stmts, row)}
		source := element(at, loop.Array, loop.Counter)
		if each := inner.build(source); each != source {
			return sequence(stmts, collectEach(at, t, loop, each))
		}
		return operate(at, t, pbx.OpArrayClone, row)
	}
	return plan
}

// recordTemplate plans for structs or tuples, with a template for each field. A row is a tuple of those fields' rows.
func (b *body) recordTemplate(at ast.Node, t *types.Type, lists [][]hir.Expr) *template {
	columns, fields := make([]*template, len(t.Fields)), make([]types.Field, len(t.Fields))
	for i, field := range t.Fields {
		column := make([]hir.Expr, len(lists))
		for row, list := range lists {
			column[row] = list[i]
		}
		if columns[i] = b.template(at, field.Type, column); columns[i] == nil {
			return nil
		}
		fields[i].Type = columns[i].row
	}
	plan := &template{row: b.table.Tuple(fields)}
	if plan.row.Slots == 0 || plan.row.Slots > pbx.MaxSlots {
		return nil
	}
	for row := range lists {
		tuple := &hir.Tuple{Typed: hir.Of(plan.row), Parts: make([]hir.Expr, len(columns))}
		for i, column := range columns {
			tuple.Parts[i] = column.rows[row]
		}
		plan.rows = append(plan.rows, tuple)
	}
	plan.build = func(row hir.Expr) hir.Expr {
		parts := make([]hir.Expr, len(columns))
		for i, column := range columns {
			parts[i] = column.build(part(row, i))
		}
		if t.Kind == types.KindTuple {
			return &hir.Tuple{Typed: hir.Of(t), Parts: parts}
		}
		return operate(at, t, pbx.OpRecordNew, parts...)
	}
	return plan
}
