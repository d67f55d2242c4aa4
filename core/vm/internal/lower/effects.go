package lower

import (
	"github.com/prometeu-go/prometeu/core/vm/internal/ir"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// Memory is divided into classes by type: one for the contents of all bytes, one for each global, one for each
// slot of a record or an element, and two more for each array type.
const (
	bytesClass       = ir.Class(1)
	firstGlobalClass = 1
	lengthSlot       = -1
	storageSlot      = -2 // the address and capacity of the elements
)

func (t *translator) numberClasses() {
	next := firstGlobalClass + len(t.program.Globals)
	for _, definition := range t.program.Types {
		if definition.Kind == pbx.Array {
			next -= storageSlot
		}
		var slots ir.Classes
		for slot := range definition.Slots {
			slots = slots.With(ir.ClassOf(next + slot))
		}
		t.firstClass, t.allSlots = append(t.firstClass, next), append(t.allSlots, slots)
		next += len(definition.Slots)
	}
}

func globalClass(global int64) ir.Class { return ir.ClassOf(firstGlobalClass + int(global)) }

func (t *translator) slotClass(owner pbx.Type, slot int) ir.Class {
	return ir.ClassOf(t.firstClass[owner.Index()] + slot)
}

// effectsOf returns what an instruction may do to objects that exist already, and whether it may allocate. For a
// call, that is the callee's to say.
func (t *translator) effectsOf(in pbx.Instruction) (effects ir.Effects) {
	switch in.Op {
	case pbx.OpGlobalSet:
		effects.Writes = effects.Writes.With(globalClass(in.A))
	case pbx.OpRecordSet:
		effects.Writes = effects.Writes.With(t.slotClass(pbx.Type(in.A), int(in.B)))
	case pbx.OpBytesSet:
		effects.Writes = effects.Writes.With(bytesClass)
	case pbx.OpRecordNew, pbx.OpArrayNew, pbx.OpArrayFilled, pbx.OpArrayClone, pbx.OpBytesNew, pbx.OpStrConcat, opFormat:
		effects.Collects = true
	case opGrowArray:
		effects = ir.Effects{Writes: effects.Writes.With(t.slotClass(pbx.Type(in.A), storageSlot)), Collects: true}
	case pbx.OpCallHost:
		if !t.appendsInline(in.A) {
			effects = ir.Effects{Writes: effects.Writes.With(bytesClass), Collects: true}
		}
	case pbx.OpIntrinsic:
		effects = intrinsicEffects(t.program.Intrinsics[in.A])
	case pbx.OpArraySet, pbx.OpArraySetSlot, pbx.OpArrayCopy, pbx.OpArrayPush, pbx.OpArrayInsert,
		pbx.OpArrayPop, pbx.OpArrayRemove, pbx.OpArrayShrink:
		effects = t.arrayEffects(in)
	}
	return effects
}

func (t *translator) arrayEffects(in pbx.Instruction) ir.Effects {
	array := pbx.Type(in.A)
	definition := t.program.Definition(array)
	if definition == nil || definition.Kind != pbx.Array {
		// The verifier lets this pass only in code that never runs.
		return ir.Effects{}
	}
	elements, length := t.allSlots[array.Index()], t.slotClass(array, lengthSlot)
	switch in.Op {
	case pbx.OpArraySetSlot:
		return ir.Effects{Writes: ir.Classes{}.With(t.slotClass(array, int(in.B)))}
	case pbx.OpArrayPush, pbx.OpArrayInsert:
		return ir.Effects{Writes: elements.With(length, t.slotClass(array, storageSlot)), Collects: true}
	case pbx.OpArrayRemove:
		return ir.Effects{Writes: elements.With(length)}
	case pbx.OpArrayPop, pbx.OpArrayShrink:
		return ir.Effects{Writes: ir.Classes{}.With(length)}
	}
	return ir.Effects{Writes: elements}
}
