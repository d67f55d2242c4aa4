package lower

import (
	"math"

	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/core/vm/internal/ir"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

func (a *activation) valueOperation(in pbx.Instruction) {
	switch in.Op {
	case pbx.OpInt:
		a.push(a.Int(in.A))
	case pbx.OpFloat:
		a.push(a.Float(math.Float64frombits(uint64(in.A))))
	case pbx.OpBool:
		a.push(a.Bool(in.A != 0))
	case pbx.OpStr:
		a.push(a.Constant(ir.Reference, int64(a.layout.Strings[in.A])))
	case pbx.OpData:
		a.push(a.Constant(ir.Reference, int64(a.layout.Data[in.A])))
	case pbx.OpNull:
		a.push(a.Constant(a.irType(pbx.Type(in.A)), 0))
	case pbx.OpDrop:
		a.popOne()
	case pbx.OpDup:
		a.push(a.stack[len(a.stack)-1])
	case pbx.OpLocalGet:
		a.push(a.local(int(in.A)))
		if mustBeSet(a.function.LocalType(int(in.A))) && a.function.flow.locals[in.A].mayBeUnset {
			a.requireReference(abi.TrapNull, 0)
		}
	case pbx.OpLocalSet:
		a.setLocal(int(in.A), a.popOne())
	case pbx.OpGlobalGet:
		a.push(a.Load(a.global(in.A)))
		if mustBeSet(a.program.Globals[in.A].Type) && a.setAt[in.A] > a.function.enteredAt {
			a.requireReference(abi.TrapUnsetGlobal, in.A)
		}
	case pbx.OpGlobalSet:
		a.Store(a.global(in.A), a.popOne())
	default:
		a.referenceOperation(in)
	}
}

// mustBeSet tells whether a slot's initial zero is no legal value of its type, so that a read before any write must
// Trap.
func mustBeSet(t pbx.Type) bool { return t.IsReference() && !t.IsNullable() }

// requireReference Traps if the top of the stack is null.
func (a *activation) requireReference(trap abi.Service, operand int64) {
	a.require(a.Not(a.IsZero(a.stack[len(a.stack)-1])), trap, operand)
}

func (a *activation) referenceOperation(in pbx.Instruction) {
	switch record := pbx.Type(in.A); in.Op {
	case pbx.OpIsNull:
		a.push(a.IsZero(a.popOne()))
	case pbx.OpUnwrap:
		a.requireReference(abi.TrapNull, 0)
	case pbx.OpSame:
		a.push(a.Equal(a.popTwo()))
	case pbx.OpRecordNew:
		a.expandIfHot(in, len(a.layout.Shape(record).Slots), ir.Reference)
	case pbx.OpRecordGet:
		a.push(a.Load(a.field(record, a.popOne(), int(in.B))))
	case pbx.OpRecordSet:
		object, value := a.popTwo()
		a.Store(a.field(record, object, int(in.B)), value)
	case pbx.OpBind:
		context := a.Constant(ir.Reference, 0)
		if a.program.Impls[in.A].Context != pbx.Void {
			context = a.popOne()
		}
		a.push(a.Bind(implNumber(in.A), context))
	case opImplBelow:
		a.push(a.Less(a.Impl(a.popOne()), a.Int(implNumber(in.A))))
	case opContext:
		a.push(a.Context(a.popOne()))
	}
}

func (a *activation) global(index int64) ir.Place {
	base := a.Constant(ir.Address, 0)
	return ir.Place{Address: base, Owner: base, Slot: a.layout.Globals.Slots[index],
		Type: a.irType(a.program.Globals[index].Type), Class: globalClass(index)}
}

func (a *activation) field(record pbx.Type, object *ir.Node, slot int) ir.Place {
	t := a.irType(a.program.Definition(record).Slots[slot])
	return ir.Place{Address: object, Owner: object, Slot: a.layout.Shape(record).Slots[slot], Type: t, Class: a.slotClass(record, slot)}
}

// headerField is a number in an object's header.
func headerField(object *ir.Node, offset uint32, width uint8, class ir.Class) ir.Place {
	return ir.Place{Address: object, Owner: object, Slot: abi.Slot{Offset: offset, Width: width}, Type: ir.Int, Class: class}
}

func (a *activation) allocate(size *ir.Node) *ir.Node {
	return a.Allocate(a.site(abi.Allocate, 0), size)
}

func (a *activation) newRecord(record pbx.Type) {
	shape := a.layout.Shape(record)
	object := a.allocate(a.Int(int64(shape.Size)))
	a.Initialize(headerField(object, 0, abi.HeaderSize, ir.Immutable), a.Int(int64(shape.Header)))
	for slot, value := range a.pop(len(shape.Slots)) {
		a.Initialize(a.field(record, object, slot), value)
	}
	a.push(object)
}

var plainOperations = [...]ir.Op{
	pbx.OpIntAdd: ir.Add, pbx.OpIntSub: ir.Sub, pbx.OpIntMul: ir.Mul, pbx.OpIntDiv: ir.Div, pbx.OpIntRem: ir.Rem,
	pbx.OpIntAnd: ir.And, pbx.OpIntOr: ir.Or, pbx.OpIntXor: ir.Xor,
	pbx.OpIntShl: ir.Shl, pbx.OpIntShr: ir.Shr, pbx.OpIntShrU: ir.ShrUnsigned,
	pbx.OpFloatAdd: ir.FloatAdd, pbx.OpFloatSub: ir.FloatSub, pbx.OpFloatMul: ir.FloatMul, pbx.OpFloatDiv: ir.FloatDiv,
	pbx.OpFloatEq: ir.FloatEqual, pbx.OpFloatLt: ir.FloatLess, pbx.OpFloatLe: ir.FloatLessEqual,
	pbx.OpFloatGt: ir.FloatLess, pbx.OpFloatGe: ir.FloatLessEqual,
	pbx.OpFloatNeg: ir.FloatNeg, pbx.OpIntToFloat: ir.IntToFloat, pbx.OpFloatToInt: ir.FloatToInt,
}

func (a *activation) arithmetic(op pbx.Op) {
	switch top := a.popOne(); op {
	case pbx.OpIntNeg:
		a.push(a.Binary(ir.Sub, a.Int(0), top))
	case pbx.OpIntNot:
		a.push(a.Binary(ir.Xor, top, a.Int(-1)))
	case pbx.OpBoolNot:
		a.push(a.Not(top))
	case pbx.OpBoolToInt:
		a.push(a.Cast(ir.Int, top))
	case pbx.OpFloatNeg, pbx.OpIntToFloat, pbx.OpFloatToInt:
		a.push(a.FloatUnary(plainOperations[op], top))
	default:
		a.push(a.binary(op, a.popOne(), top))
	}
}

// binary reduces the comparisons to equal and less, so that the optimizer sees a > b and b < a as one value. Floats
// keep their own `<=`, since with a NaN it isn't the negation of `>`.
func (a *activation) binary(op pbx.Op, x, y *ir.Node) *ir.Node {
	switch op {
	case pbx.OpIntDiv, pbx.OpIntRem:
		a.require(a.Not(a.IsZero(y)), abi.TrapDivZero, 0)
		return a.Divide(plainOperations[op], x, y)
	case pbx.OpIntEq, pbx.OpBoolEq:
		return a.Equal(x, y)
	case pbx.OpIntNe:
		return a.Not(a.Equal(x, y))
	case pbx.OpIntLt:
		return a.Less(x, y)
	case pbx.OpIntLe:
		return a.Not(a.Less(y, x))
	case pbx.OpIntGt:
		return a.Less(y, x)
	case pbx.OpIntGe:
		return a.Not(a.Less(x, y))
	case pbx.OpFloatNe:
		return a.Not(a.FloatBinary(ir.FloatEqual, x, y))
	case pbx.OpFloatGt, pbx.OpFloatGe:
		x, y = y, x
	}
	if x.Type == ir.Float {
		return a.FloatBinary(plainOperations[op], x, y)
	}
	return a.Binary(plainOperations[op], x, y)
}
