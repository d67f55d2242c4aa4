package pbx

func (c *codeChecker) recordOperation(in Instruction) {
	record, definition := Type(in.A), c.declared(in.A, Record)
	switch {
	case definition == nil:
	case in.Op == OpRecordNew:
		c.pop(definition.Slots...)
		c.push(record)
	case in.Op == OpRecordGet:
		c.pop(record)
		c.push(definition.Slots[in.B])
	default:
		c.pop(record, definition.Slots[in.B])
	}
}

func (c *codeChecker) arrayOperation(in Instruction) {
	array, definition := Type(in.A), c.declared(in.A, Array)
	if definition == nil {
		return
	}
	element := definition.Slots
	if in.Op == OpArrayGetSlot || in.Op == OpArraySetSlot {
		if !c.checkIndex("slot", int64(in.B), len(element)) {
			return
		}
		element = element[in.B : in.B+1]
	}
	switch in.Op {
	case OpArrayNew:
		for count := in.B; c.checkIndex("count", int64(count), MaxStack+1) && count > 0; count-- {
			c.pop(element...)
		}
		c.push(array)
	case OpArrayFilled:
		c.pop(element...)
		c.pop(Int)
		c.push(array)
	case OpArrayClone:
		c.pop(array)
		c.push(array)
	case OpArrayLen:
		c.pop(array)
		c.push(Int)
	case OpArrayGet, OpArrayGetSlot, OpArrayRemove:
		c.pop(array, Int)
		c.push(element...)
	case OpArraySet, OpArraySetSlot, OpArrayInsert:
		c.pop(element...)
		c.pop(array, Int)
	case OpArrayPush:
		c.pop(element...)
		c.pop(array)
	case OpArrayPop:
		c.pop(array)
		c.push(element...)
	case OpArrayShrink:
		c.pop(array, Int)
	case OpArrayCopy:
		c.pop(array, Int, array, Int, Int)
	}
}
