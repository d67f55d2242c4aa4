package emit

import (
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// values pushes each value in turn.
func (c *functionEmitter) values(values []hir.Expr) {
	before := c.waiting
	for _, value := range values {
		c.value(value)
		c.waiting += value.Type().Slots
	}
	// The margin covers the slots that wait outside any list, a few for each level of nesting.
	c.tooDeep = c.tooDeep || c.waiting > pbx.MaxStack/2
	c.waiting = before
}

// reference returns the operand that names a struct's, an array's or a contract's type.
func (c *functionEmitter) reference(t *types.Type) int64 { return int64(c.slots(t)[0]) }

// value pushes the slots of an expression. Nil has none.
func (c *functionEmitter) value(value hir.Expr) {
	switch value := value.(type) {
	case nil:
	case *hir.Const:
		if value.T == types.Str {
			c.op(pbx.OpStr, c.text(value.Text))
		} else {
			c.constant(c.slots(value.T)[0], value.Bits)
		}
	case *hir.Data:
		c.op(pbx.OpData, c.table(value))
	case *hir.Tuple:
		c.values(value.Parts)
	case *hir.Wrap:
		tag, absent := c.wrapping(value)
		c.value(tag)
		c.value(value.Value)
		for _, slot := range absent {
			c.constant(slot, 0)
		}
	case *hir.Retype:
		c.value(value.Value)
	case *hir.Op:
		c.operation(value)
	case *hir.Logic:
		c.logic(value)
	case *hir.Call:
		c.call(value.Args, value.At, pbx.OpCall, c.number(value.Function), 0)
	case *hir.External:
		if value.Target.Domain == "" {
			c.call(value.Args, value.At, pbx.OpIntrinsic, c.external(value), 0)
		} else {
			c.call(value.Args, value.At, pbx.OpCallHost, c.external(value), 0)
		}
	case *hir.Dispatch:
		c.call(value.Args, value.At, pbx.OpCallMethod, c.reference(value.Args[0].Type()), value.Method)
	case *hir.Bind:
		c.value(value.Context)
		c.op(pbx.OpBind, c.impl(value))
	case *hir.Seq:
		c.statements(value.Stmts)
		c.value(value.Value)
	default:
		c.read(value)
	}
}

func (c *functionEmitter) call(args []hir.Expr, at source.Pos, op pbx.Op, a int64, b int) {
	c.values(args)
	c.at(at)
	c.op2(op, a, b)
}

// constant pushes a plain number, or null for a reference.
func (c *functionEmitter) constant(slot pbx.Type, bits int64) {
	switch slot {
	case pbx.Int:
		c.op(pbx.OpInt, bits)
	case pbx.Float:
		c.op(pbx.OpFloat, bits)
	case pbx.Bool:
		c.op(pbx.OpBool, bits)
	default:
		c.op(pbx.OpNull, int64(slot))
	}
}

func (c *functionEmitter) logic(logic *hir.Logic) {
	result := c.temporary(types.Bool)
	// The right side is the result if it runs, so it needs no branch of its own.
	if logic.And {
		c.op(pbx.OpBool, 0)
	} else {
		c.op(pbx.OpBool, 1)
	}
	c.op(pbx.OpLocalSet, result)
	c.jumpIf(logic.Left, !logic.And, c.block())
	c.value(logic.Right)
	c.op(pbx.OpLocalSet, result)
	c.end()
	c.op(pbx.OpLocalGet, result)
}

func (c *functionEmitter) operation(operation *hir.Op) {
	op, args := operation.Op, operation.Args
	switch {
	case op == pbx.OpStrConcat:
		c.concatenate(args, operation.At)
	case op == pbx.OpArrayNew:
		c.arrayLiteral(operation)
	case op == pbx.OpRecordNew || op == pbx.OpArrayFilled:
		c.call(args, operation.At, op, c.reference(operation.T), 0)
	case op >= pbx.OpArrayClone && op <= pbx.OpArrayCopy:
		c.call(args, operation.At, op, c.reference(args[0].Type()), 0)
	default:
		c.call(args, operation.At, op, 0, 0)
	}
}

// concatenate joins any number of strings as a tree, so that each byte is copied only a few times.
func (c *functionEmitter) concatenate(parts []hir.Expr, at source.Pos) {
	if len(parts) == 1 {
		c.value(parts[0])
		return
	}
	before, groups := c.waiting, 0
	for group := range slices.Chunk(parts, (len(parts)+pbx.MaxConcat-1)/pbx.MaxConcat) {
		c.concatenate(group, at)
		c.waiting++
		groups++
	}
	c.waiting = before
	c.at(at)
	c.op(pbx.OpStrConcat, int64(groups))
}

// arrayLiteral makes an array of its first elements and pushes the rest, so that few wait on the stack.
func (c *functionEmitter) arrayLiteral(literal *hir.Op) {
	const slotsAtOnce = 32
	array := c.reference(literal.T)
	first := min(len(literal.Args), slotsAtOnce/literal.T.Element.Slots)
	c.call(literal.Args[:first], literal.At, pbx.OpArrayNew, array, first)
	for _, element := range literal.Args[first:] {
		c.op(pbx.OpDup, 0)
		c.value(element)
		c.op(pbx.OpArrayPush, array)
	}
}
