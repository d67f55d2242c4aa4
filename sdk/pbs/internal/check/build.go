package check

import (
	"slices"

	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
	"github.com/prometeu-go/prometeu/sdk/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/sdk/pbs/internal/ir"
	"github.com/prometeu-go/prometeu/sdk/pbs/internal/types"
)

// invalid stands for any value that was reported as wrong.
var invalid ir.Expr = &ir.Const{Typed: ir.Of(types.Invalid)}

func isInvalid(value ir.Expr) bool { return value.Type() == types.Invalid }

func intConst(value int64) *ir.Const { return &ir.Const{Typed: ir.Of(types.Int), Bits: value} }

func floatConst(value float64) *ir.Const {
	return &ir.Const{Typed: ir.Of(types.Float), Bits: pbx.FloatBits(value)}
}

func strConst(text string) *ir.Const { return &ir.Const{Typed: ir.Of(types.Str), Text: text} }

func boolConst(value bool) *ir.Const {
	constant := &ir.Const{Typed: ir.Of(types.Bool)}
	if value {
		constant.Bits = 1
	}
	return constant
}

// isAlways tells whether a condition is known to have that value.
func isAlways(condition ir.Expr, value bool) bool {
	constant, isConst := condition.(*ir.Const)
	return isConst && constant.T == types.Bool && (constant.Bits != 0) == value
}

func newLocal(t *types.Type) *ir.Local { return &ir.Local{Typed: ir.Of(t)} }

// hold computes a value now, by adding to stmts, and returns something that may be read any number of times.
func hold(stmts *[]ir.Stmt, value ir.Expr) ir.Expr {
	if ir.IsConstant(value) {
		return value
	}
	local := newLocal(value.Type())
	*stmts = append(*stmts, &ir.Assign{Place: local, Value: value})
	return local
}

// after is the value of running stmts and then reading value.
func after(stmts []ir.Stmt, value ir.Expr) ir.Expr {
	if len(stmts) == 0 {
		return value
	}
	if only, isAssign := stmts[0].(*ir.Assign); isAssign && len(stmts) == 1 && only.Place == value {
		return only.Value
	}
	return &ir.Seq{Typed: ir.Of(value.Type()), Stmts: stmts, Value: value}
}

// choose runs the first clause whose condition holds. It leaves out what constant conditions rule out, so that a
// call under `if DEBUG` costs no capability.
func choose(clauses []ir.Clause, otherwise []ir.Stmt) []ir.Stmt {
	clauses = slices.DeleteFunc(clauses, func(clause ir.Clause) bool { return isAlways(clause.Condition, false) })
	if last := slices.IndexFunc(clauses, func(clause ir.Clause) bool { return isAlways(clause.Condition, true) }); last >= 0 {
		clauses, otherwise = clauses[:last], clauses[last].Body
	}
	if len(clauses) == 0 {
		return otherwise
	}
	return []ir.Stmt{&ir.If{Clauses: clauses, Else: otherwise}}
}

func when(condition ir.Expr, body ...ir.Stmt) []ir.Stmt {
	return choose([]ir.Clause{{Condition: condition, Body: body}}, nil)
}

// either is `if condition { yes } else { no }`.
func either(condition, yes, no ir.Expr) ir.Expr {
	result := newLocal(yes.Type())
	clause := ir.Clause{Condition: condition, Body: []ir.Stmt{&ir.Assign{Place: result, Value: yes}}}
	return after(choose([]ir.Clause{clause}, []ir.Stmt{&ir.Assign{Place: result, Value: no}}), result)
}

func logic(and bool, left, right ir.Expr) ir.Expr {
	switch {
	case isAlways(left, and):
		return right
	case isAlways(left, !and):
		return left
	}
	return &ir.Logic{Typed: ir.Of(types.Bool), And: and, Left: left, Right: right}
}

func not(condition ir.Expr) ir.Expr { return operate(nil, types.Bool, pbx.OpBoolNot, condition) }

// operate applies a PBX operation, now if its arguments are known. At may be nil if it can't Trap.
func operate(at ast.Node, result *types.Type, op pbx.Op, args ...ir.Expr) ir.Expr {
	if folded := fold(op, args); folded != nil {
		return folded
	}
	operation := &ir.Op{Typed: ir.Of(result), Op: op, Args: args}
	if at != nil {
		operation.At = at.Where().Start
	}
	return operation
}

func intrinsic(at ast.Node, result *types.Type, name string, args ...ir.Expr) ir.Expr {
	if folded := foldIntrinsic(name, args); folded != nil {
		return folded
	}
	return &ir.External{Typed: ir.Of(result), Target: ir.Target{Name: name}, Args: args, At: at.Where().Start}
}

func retype(value ir.Expr, t *types.Type) ir.Expr {
	if constant, isConst := value.(*ir.Const); isConst {
		return &ir.Const{Typed: ir.Of(t), Bits: constant.Bits, Text: constant.Text}
	}
	return &ir.Retype{Typed: ir.Of(t), Value: value}
}

// isPresent tells whether an optional has a value.
func isPresent(optional ir.Expr) ir.Expr {
	if wrap, isWrap := optional.(*ir.Wrap); isWrap && ir.IsConstant(wrap) {
		return boolConst(wrap.Value != nil)
	}
	return &ir.Tag{Typed: ir.Of(types.Bool), Of: optional}
}

// payload is the value in an optional or a result that has one.
func payload(holder ir.Expr) ir.Expr {
	if wrap, isWrap := holder.(*ir.Wrap); isWrap && wrap.Value != nil && ir.IsConstant(wrap) {
		return relabel(wrap.Value, wrap.T.Element)
	}
	return &ir.Payload{Typed: ir.Of(holder.Type().Element), Of: holder}
}

func part(tuple ir.Expr, index int) ir.Expr {
	t := tuple.Type().Fields[index].Type
	if literal, isTuple := tuple.(*ir.Tuple); isTuple && ir.IsConstant(literal) {
		return relabel(literal.Parts[index], t)
	}
	return &ir.Part{Typed: ir.Of(t), Of: tuple, Index: index}
}

// relabel gives a value a type that differs at most in the names of tuples' parts. A constant stays constant.
func relabel(value ir.Expr, t *types.Type) ir.Expr {
	if value.Type() == t {
		return value
	}
	switch value := value.(type) {
	case *ir.Tuple:
		return &ir.Tuple{Typed: ir.Of(t), Parts: value.Parts}
	case *ir.Wrap:
		return &ir.Wrap{Typed: ir.Of(t), Tag: value.Tag, Value: value.Value}
	case *ir.Data:
		return &ir.Data{Typed: ir.Of(t), Table: value.Table}
	}
	return &ir.Retype{Typed: ir.Of(t), Value: value}
}

func newData(t *types.Type, elements []ir.Expr) *ir.Data {
	return &ir.Data{Typed: ir.Of(t), Table: &ir.Table{Elements: elements}}
}

func element(at ast.Node, array, index ir.Expr) ir.Expr {
	t := array.Type().Element
	if array.Type() == types.Bytes {
		t = types.Int
	}
	if data, isData := array.(*ir.Data); isData {
		if position, isConst := index.(*ir.Const); isConst && uint64(position.Bits) < uint64(len(data.Elements)) {
			return relabel(data.Elements[position.Bits], t)
		}
	}
	return &ir.Element{Typed: ir.Of(t), Of: array, Index: index, At: at.Where().Start}
}

// collectEach builds an array with one element for each round of a loop.
func collectEach(at ast.Node, t *types.Type, loop *ir.Loop, each ir.Expr) ir.Expr {
	var stmts []ir.Stmt
	array := hold(&stmts, operate(at, t, pbx.OpArrayNew))
	loop.At = at.Where().Start
	loop.Body = []ir.Stmt{&ir.Evaluate{Value: operate(at, types.Void, pbx.OpArrayPush, array, each)}}
	return after(append(stmts, loop), array)
}
