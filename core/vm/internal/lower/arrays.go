package lower

import (
	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/core/vm/internal/ir"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

const (
	// emptyArrayBytes is the room that an empty array starts with, since the first pushes nearly always follow.
	emptyArrayBytes = 32
	// maxFoldedOffset keeps a load at a constant index within the zero page, should it be moved ahead of its check.
	maxFoldedOffset = 4096
	// maxHelperSlots is the largest array literal that is worth a helper.
	maxHelperSlots = 8
)

// array is an array that the code here works on.
type array struct {
	a      *activation
	kind   pbx.Type
	shape  *abi.Shape
	object *ir.Node
}

func (a *activation) array(kind pbx.Type, object *ir.Node) array {
	return array{a, kind, a.layout.Shape(kind), object}
}

func (r array) lengthPlace() ir.Place {
	return headerField(r.object, abi.LengthOffset, 4, r.a.slotClass(r.kind, lengthSlot))
}

func (r array) storagePlace(offset uint32) ir.Place {
	return headerField(r.object, offset, 4, r.a.slotClass(r.kind, storageSlot))
}

func (r array) length() *ir.Node { return r.a.lengthOf(r.lengthPlace()) }

// lengthOf reads the length of an array or a blob. That of a constant is known.
func (a *activation) lengthOf(place ir.Place) *ir.Node {
	if place.Address.Op == ir.Const {
		return a.Int(a.constantLengths[place.Address.Imm])
	}
	return a.Load(place)
}

// requireIndex checks an index, and returns the condition that it checked.
func (a *activation) requireIndex(index, length *ir.Node) *ir.Node {
	inRange := a.Below(index, length)
	a.require(inRange, abi.TrapIndex, 0, index, length)
	return inRange
}

// element returns the place of one slot of an element, whose index the guard has checked.
func (r array) element(index, guard *ir.Node, slot int) ir.Place {
	a, stride := r.a, int64(r.shape.Size)
	place := ir.Place{
		Owner: r.object, Slot: r.shape.Slots[slot], Type: a.irType(a.program.Definition(r.kind).Slots[slot]),
		Class: a.slotClass(r.kind, slot), Guard: guard, GuardClass: a.slotClass(r.kind, lengthSlot),
	}
	data := a.Constant(ir.Address, r.object.Imm+abi.ArraySize)
	if r.object.Op != ir.Const {
		data = a.Load(r.dataPlace())
	}
	return a.indexed(place, data, index, stride)
}

func (r array) dataPlace() ir.Place {
	place := r.storagePlace(abi.ArrayData)
	place.Type = ir.Address
	return place
}

// indexed completes a place with its address. A small constant part of the index goes to its offset, so that
// neighboring elements share an address, and with it wazero's own check.
func (a *activation) indexed(place ir.Place, base, index *ir.Node, stride int64) ir.Place {
	variable, constant := a.SplitConstant(index)
	if constant >= 0 && constant < maxFoldedOffset/stride {
		index, place.Offset = variable, place.Offset+uint32(constant*stride)
	}
	if place.Address = base; !index.IsConst(0) {
		place.Address = a.Index(base, index, stride)
	}
	return place
}

// get pushes the slots in a range of an element.
func (r array) get(index *ir.Node, from, until int) {
	guard := r.a.requireIndex(index, r.length())
	for slot := from; slot < until; slot++ {
		value := r.constantElement(index, slot)
		if value == nil {
			value = r.a.Load(r.element(index, guard, slot))
		}
		r.a.push(value)
	}
}

func (r array) store(index *ir.Node, from int, values []*ir.Node) {
	for offset, value := range values {
		r.a.Store(r.element(index, nil, from+offset), value)
	}
}

// writableArray returns the array that lies under that many slots on the stack. Constants lie below the heap.
func (a *activation) writableArray(kind pbx.Type, slotsAbove int) array {
	object := a.stack[len(a.stack)-1-slotsAbove]
	if a.hasConstants[kind.Index()] && object.Op != ir.Allocate {
		a.require(a.Not(a.Less(a.Cast(ir.Int, object), a.Int(int64(a.layout.HeapStart)))), abi.TrapReadOnly, 0)
	}
	return a.array(kind, object)
}

// arrayOperation translates reads and writes in line, where the optimizer can drop their checks. Work that grows with
// the array's length goes to Go.
func (a *activation) arrayOperation(in pbx.Instruction) {
	kind := pbx.Type(in.A)
	from, until := 0, len(a.layout.Shape(kind).Slots)
	if in.Op == pbx.OpArrayGetSlot || in.Op == pbx.OpArraySetSlot {
		from, until = int(in.B), int(in.B)+1
	}
	switch slots := until - from; in.Op {
	case pbx.OpArrayNew:
		if slots*int(in.B) > maxHelperSlots {
			a.expand(in)
		} else {
			a.expandIfHot(in, slots*int(in.B), ir.Reference)
		}
	case pbx.OpArrayFilled:
		a.serve(abi.ArrayFilled, in, 1+slots, ir.Reference)
	case pbx.OpArrayClone:
		a.serve(abi.ArrayClone, in, 1, ir.Reference)
	case pbx.OpArrayLen:
		a.push(a.array(kind, a.popOne()).length())
	case pbx.OpArrayGet, pbx.OpArrayGetSlot:
		object, index := a.popTwo()
		a.array(kind, object).get(index, from, until)
	case pbx.OpArraySet, pbx.OpArraySetSlot:
		target := a.writableArray(kind, 1+slots)
		operands := a.pop(2 + slots)
		a.requireIndex(operands[1], target.length())
		target.store(operands[1], from, operands[2:])
	default:
		a.resizingOperation(in, kind, slots)
	}
}

func (a *activation) resizingOperation(in pbx.Instruction, kind pbx.Type, slots int) {
	switch in.Op {
	case pbx.OpArrayPush:
		a.expandIfHot(in, 1+slots)
	case pbx.OpArrayPop:
		target := a.writableArray(kind, 0)
		a.popOne()
		filled := a.Less(a.Int(0), target.length())
		a.require(filled, abi.TrapEmpty, 0)
		last := a.Offset(target.length(), -1)
		for slot := range slots {
			a.push(a.Load(target.element(last, filled, slot)))
		}
		a.Store(target.lengthPlace(), last)
	case pbx.OpArrayShrink:
		target := a.writableArray(kind, 1)
		_, length := a.popTwo()
		a.require(a.Below(length, a.Offset(target.length(), 1)), abi.TrapShrink, 0, length, target.length())
		a.Store(target.lengthPlace(), length)
	case pbx.OpArrayInsert:
		a.writableArray(kind, 1+slots)
		a.serve(abi.ArrayInsert, in, 2+slots)
	case pbx.OpArrayRemove:
		target := a.writableArray(kind, 1)
		object, index := a.popTwo()
		target.get(index, 0, slots)
		a.push(object, index)
		a.serve(abi.ArrayDelete, in, 2)
	case pbx.OpArrayCopy:
		a.writableArray(kind, 4)
		a.serve(abi.ArrayCopy, in, 5)
	}
}

// newArray makes the header and the first elements in one allocation. It tells the optimizer what each element holds,
// so that reading a literal back loads nothing.
func (a *activation) newArray(kind pbx.Type, count int) {
	shape := a.layout.Shape(kind)
	capacity := int64(count)
	if count == 0 {
		capacity = emptyArrayBytes / int64(shape.Size)
	}
	made := a.array(kind, a.allocate(a.Int(shape.ArraySize(capacity))))
	a.Initialize(headerField(made.object, 0, abi.HeaderSize, ir.Immutable), a.Int(int64(shape.Header)))
	a.Initialize(made.lengthPlace(), a.Int(int64(count)))
	a.Initialize(made.dataPlace(), a.Index(made.object, a.Int(abi.ArraySize), 1))
	a.Initialize(made.storagePlace(abi.ArrayCapacity), a.Int(capacity))
	for at, value := range a.pop(count * len(shape.Slots)) {
		index, slot := at/len(shape.Slots), at%len(shape.Slots)
		place := made.element(a.Int(0), nil, slot)
		place.Offset += uint32(index) * shape.Size
		a.Know(place, value)
		place.Address, place.Offset = made.object, place.Offset+abi.ArraySize
		a.Initialize(place, value)
	}
	a.push(made.object)
}

func (a *activation) pushElement(kind pbx.Type) {
	slots := len(a.layout.Shape(kind).Slots)
	target := a.writableArray(kind, slots)
	values := a.pop(1 + slots)[1:]
	length := target.length()
	a.BeginIf(a.Less(length, a.Load(target.storagePlace(abi.ArrayCapacity))))
	a.Else()
	a.push(target.object)
	a.callHelper(pbx.Instruction{Op: opGrowArray, A: int64(kind)}, 1)
	a.End()
	target.store(length, 0, values)
	a.Store(target.lengthPlace(), a.Offset(length, 1))
}

// growArray doubles the room of a short array, which costs less than a call to Go. It leaves any other to Go.
func (a *activation) growArray(kind pbx.Type) {
	full := a.array(kind, a.popOne())
	length, stride := full.length(), a.Int(int64(full.shape.Size))
	size := a.Binary(ir.Mul, length, stride)
	done, slow := a.BeginBlock(), a.BeginBlock()
	a.BranchIf(a.Not(a.Below(a.Offset(size, -1), a.Int(shortCopy))), slow)
	capacity := a.Select(a.Less(length, a.Int(2)), a.Int(abi.MinCapacity), a.Binary(ir.Add, length, length))
	elements := a.allocate(a.Binary(ir.And, a.Offset(a.Binary(ir.Mul, capacity, stride), abi.Word-1), a.Int(-abi.Word)))
	// A collection in progress must hear of the new room, and the allocation may have begun one.
	a.BranchIf(a.Not(a.IsZero(a.GetGlobal(abi.GlobalLog))), slow)
	a.Copy(ir.Immutable, elements, a.Load(full.dataPlace()), a.Cast(ir.Address, size), full.object)
	a.Store(full.dataPlace(), a.Cast(ir.Address, elements))
	a.Store(full.storagePlace(abi.ArrayCapacity), capacity)
	a.Branch(done)
	a.End()
	a.Serve(a.site(abi.ArrayGrow, int64(kind)), ir.Classes{}.With(a.slotClass(kind, storageSlot)), nil, full.object)
	a.End()
}
