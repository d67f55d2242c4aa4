package check

import (
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// invalid stands for any value that was reported as wrong.
var invalid hir.Expr = &hir.Const{Typed: hir.Of(types.Invalid)}

func isInvalid(value hir.Expr) bool { return value.Type() == types.Invalid }

func intConst(value int64) *hir.Const { return &hir.Const{Typed: hir.Of(types.Int), Bits: value} }

func floatConst(value float64) *hir.Const {
	return &hir.Const{Typed: hir.Of(types.Float), Bits: pbx.FloatBits(value)}
}

func strConst(text string) *hir.Const { return &hir.Const{Typed: hir.Of(types.Str), Text: text} }

func boolConst(value bool) *hir.Const {
	constant := &hir.Const{Typed: hir.Of(types.Bool)}
	if value {
		constant.Bits = 1
	}
	return constant
}

// isAlways tells whether a condition is known to have that value.
func isAlways(condition hir.Expr, value bool) bool {
	constant, isConst := condition.(*hir.Const)
	return isConst && constant.T == types.Bool && (constant.Bits != 0) == value
}

func newLocal(t *types.Type) *hir.Local { return &hir.Local{Typed: hir.Of(t)} }

// storeInTemp computes a value now, by adding to stmts, and returns something that may be read any number of times.
func storeInTemp(stmts *[]hir.Stmt, value hir.Expr) hir.Expr {
	if hir.IsConstant(value) {
		return value
	}
	local := newLocal(value.Type())
	*stmts = append(*stmts, &hir.Assign{Place: local, Value: value})
	return local
}

// sequence is the value of running stmts and then reading value.
func sequence(stmts []hir.Stmt, value hir.Expr) hir.Expr {
	if len(stmts) == 0 {
		return value
	}
	if only, isAssign := stmts[0].(*hir.Assign); isAssign && len(stmts) == 1 && only.Place == value {
		return only.Value
	}
	return &hir.Seq{Typed: hir.Of(value.Type()), Stmts: stmts, Value: value}
}

// ifElseChain runs the first clause whose condition holds. It leaves out what constant conditions rule out, so that a
// call under `if DEBUG` costs no capability.
func ifElseChain(clauses []hir.Clause, otherwise []hir.Stmt) []hir.Stmt {
	clauses = slices.DeleteFunc(clauses, func(clause hir.Clause) bool { return isAlways(clause.Condition, false) })
	if last := slices.IndexFunc(clauses, func(clause hir.Clause) bool { return isAlways(clause.Condition, true) }); last >= 0 {
		clauses, otherwise = clauses[:last], clauses[last].Body
	}
	if len(clauses) == 0 {
		return otherwise
	}
	return []hir.Stmt{&hir.If{Clauses: clauses, Else: otherwise}}
}

func ifThen(condition hir.Expr, body ...hir.Stmt) []hir.Stmt {
	return ifElseChain([]hir.Clause{{Condition: condition, Body: body}}, nil)
}

// conditional is `if condition { yes } else { no }`.
func conditional(condition, yes, no hir.Expr) hir.Expr {
	result := newLocal(yes.Type())
	clause := hir.Clause{Condition: condition, Body: []hir.Stmt{&hir.Assign{Place: result, Value: yes}}}
	return sequence(ifElseChain([]hir.Clause{clause}, []hir.Stmt{&hir.Assign{Place: result, Value: no}}), result)
}

// logic is `and` or `or`. Only a constant on the left is folded, because the left side's effects must still happen.
func logic(and bool, left, right hir.Expr) hir.Expr {
	switch {
	case isAlways(left, and):
		return right
	case isAlways(left, !and):
		return left
	}
	return &hir.Logic{Typed: hir.Of(types.Bool), And: and, Left: left, Right: right}
}

func not(condition hir.Expr) hir.Expr { return operate(nil, types.Bool, pbx.OpBoolNot, condition) }

// operate applies a PBX operation, now if its arguments are known. At may be nil if it can't Trap.
func operate(at ast.Node, result *types.Type, op pbx.Op, args ...hir.Expr) hir.Expr {
	if folded := fold(op, args); folded != nil {
		return folded
	}
	operation := &hir.Op{Typed: hir.Of(result), Op: op, Args: args}
	if at != nil {
		operation.At = at.Where().Start
	}
	return operation
}

// intrinsic calls an operation that the VM provides, or folds the call.
func intrinsic(at ast.Node, result *types.Type, name string, args ...hir.Expr) hir.Expr {
	if folded := foldIntrinsic(name, args); folded != nil {
		return folded
	}
	return &hir.External{Typed: hir.Of(result), Target: hir.Target{Name: name}, Args: args, At: at.Where().Start}
}

// retype changes a value's type and not its bits, as from an enum to an int.
func retype(value hir.Expr, t *types.Type) hir.Expr {
	if constant, isConst := value.(*hir.Const); isConst {
		return &hir.Const{Typed: hir.Of(t), Bits: constant.Bits, Text: constant.Text}
	}
	return &hir.Retype{Typed: hir.Of(t), Value: value}
}

// isPresent tells whether an optional has a value.
func isPresent(optional hir.Expr) hir.Expr {
	if wrap, isWrap := optional.(*hir.Wrap); isWrap && hir.IsConstant(wrap) {
		return boolConst(wrap.Value != nil)
	}
	return &hir.Tag{Typed: hir.Of(types.Bool), Of: optional}
}

// payload is the value in an optional or a result that has one.
func payload(holder hir.Expr) hir.Expr {
	if wrap, isWrap := holder.(*hir.Wrap); isWrap && wrap.Value != nil && hir.IsConstant(wrap) {
		return relabel(wrap.Value, wrap.T.Element)
	}
	return &hir.Payload{Typed: hir.Of(holder.Type().Element), Of: holder}
}

// part is one part of a tuple. It folds only if the whole tuple is constant, since the other parts may have effects.
func part(tuple hir.Expr, index int) hir.Expr {
	t := tuple.Type().Fields[index].Type
	if literal, isTuple := tuple.(*hir.Tuple); isTuple && hir.IsConstant(literal) {
		return relabel(literal.Parts[index], t)
	}
	return &hir.Part{Typed: hir.Of(t), Of: tuple, Index: index}
}

// relabel gives a value a type that differs at most in the names of tuples' parts. A constant stays constant.
func relabel(value hir.Expr, t *types.Type) hir.Expr {
	if value.Type() == t {
		return value
	}
	switch value := value.(type) {
	case *hir.Tuple:
		return &hir.Tuple{Typed: hir.Of(t), Parts: value.Parts}
	case *hir.Wrap:
		return &hir.Wrap{Typed: hir.Of(t), Tag: value.Tag, Value: value.Value}
	case *hir.Data:
		return &hir.Data{Typed: hir.Of(t), Table: value.Table}
	}
	return &hir.Retype{Typed: hir.Of(t), Value: value}
}

func newData(t *types.Type, elements []hir.Expr) *hir.Data {
	return &hir.Data{Typed: hir.Of(t), Table: &hir.Table{Elements: elements}}
}

// element is array[index]. A constant index outside a constant array isn't folded, so it Traps if it ever runs.
func element(at ast.Node, array, index hir.Expr) hir.Expr {
	t := array.Type().Element
	if array.Type() == types.Bytes {
		t = types.Int
	}
	if data, isData := array.(*hir.Data); isData {
		if position, isConst := index.(*hir.Const); isConst && uint64(position.Bits) < uint64(len(data.Elements)) {
			return relabel(data.Elements[position.Bits], t)
		}
	}
	return &hir.Element{Typed: hir.Of(t), Of: array, Index: index, At: at.Where().Start}
}

// collectEach builds an array with one element for each round of a loop.
func collectEach(at ast.Node, t *types.Type, loop *hir.Loop, each hir.Expr) hir.Expr {
	var stmts []hir.Stmt
	array := storeInTemp(&stmts, operate(at, t, pbx.OpArrayNew))
	loop.At = at.Where().Start
	loop.Body = []hir.Stmt{&hir.Evaluate{Value: operate(at, types.Void, pbx.OpArrayPush, array, each)}}
	return sequence(append(stmts, loop), array)
}
