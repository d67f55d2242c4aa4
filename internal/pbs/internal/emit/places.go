package emit

import (
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// locate finds the whole that a value is some slots of, and the first of those slots. A part of a tuple in an array
// is read or written alone, with no copy of the rest.
func (c *functionEmitter) locate(value hir.Expr) (whole hir.Expr, offset int) {
	for {
		switch inner := value.(type) {
		case *hir.Part:
			value, offset = inner.Of, offset+types.CountSlots(inner.Of.Type().Fields[:inner.Index])
		case *hir.Payload:
			value, offset = inner.Of, offset+tagSlots(inner.Of.Type())
		case *hir.Tag:
			value = inner.Of
		case *hir.Local:
			if inner.Cell != nil {
				value = &hir.Field{Typed: inner.Typed, Of: inner.Cell}
			} else if value = c.source.Homes[inner]; value == nil {
				return inner, offset
			}
		default:
			return value, offset
		}
	}
}

// access is how to reach the slots of a whole: push the operands, then use get or set on a slot.
type access struct {
	functionEmitter *functionEmitter
	whole           hir.Expr
	operands        []hir.Expr
	get, set        pbx.Op
	// For a variable, a is the index of its first slot. For a record or an array, a is the type and b the first slot.
	a int64
	b int
}

// access treats a value that is stored nowhere, such as a call's result, as a variable, by spilling it.
func (c *functionEmitter) access(whole hir.Expr) access {
	reach := access{functionEmitter: c, whole: whole, get: pbx.OpLocalGet, set: pbx.OpLocalSet}
	switch whole := whole.(type) {
	case *hir.Local:
		reach.a = c.local(whole)
	case *hir.Global:
		reach.get, reach.set, reach.a = pbx.OpGlobalGet, pbx.OpGlobalSet, c.global(whole)
	case *hir.Field:
		reach.get, reach.set, reach.a = pbx.OpRecordGet, pbx.OpRecordSet, c.reference(whole.Of.Type())
		reach.operands, reach.b = []hir.Expr{whole.Of}, types.CountSlots(whole.Of.Type().Fields[:whole.Index])
	case *hir.Element:
		reach.get, reach.set, reach.a = pbx.OpArrayGetSlot, pbx.OpArraySetSlot, c.reference(whole.Of.Type())
		reach.operands = []hir.Expr{whole.Of, whole.Index}
	default:
		reach.a = c.local(c.spill(whole))
	}
	return reach
}

// spill computes a value into a temporary.
func (c *functionEmitter) spill(value hir.Expr) *hir.Local {
	temporary := &hir.Local{Typed: hir.Of(value.Type())}
	c.assign(temporary, value)
	return temporary
}

// fixOperands computes the operands once, for an access that pushes them several times.
func (a *access) fixOperands() {
	for i, operand := range a.operands {
		a.operands[i] = a.functionEmitter.spill(operand)
	}
}

func (a *access) use(op pbx.Op, slot int) {
	if element, isElement := a.whole.(*hir.Element); isElement {
		a.functionEmitter.at(element.At)
	}
	if len(a.operands) == 0 {
		a.functionEmitter.op(op, a.a+int64(slot))
	} else {
		a.functionEmitter.op2(op, a.a, a.b+slot)
	}
}

// read pushes a variable, a field, an element, or some slots of any value.
func (c *functionEmitter) read(value hir.Expr) {
	if element, isElement := value.(*hir.Element); isElement {
		c.wholeElement(element, nil, pbx.OpArrayGet, pbx.OpBytesGet)
		return
	}
	if tag, isTag := value.(*hir.Tag); isTag && tagSlots(tag.Of.Type()) == 0 {
		c.value(tag.Of)
		c.op(pbx.OpIsNull, 0)
		c.op(pbx.OpBoolNot, 0)
		return
	}
	whole, offset := c.locate(value)
	reach, wanted, stored := c.access(whole), c.slots(value.Type()), c.slots(whole.Type())
	if len(wanted) != 1 {
		reach.fixOperands()
	}
	for i, slot := range wanted {
		c.values(reach.operands)
		reach.use(reach.get, offset+i)
		if stored[offset+i] != slot {
			c.op(pbx.OpUnwrap, 0)
		}
	}
}

// wholeElement reads an element or, given a value, writes it.
func (c *functionEmitter) wholeElement(element *hir.Element, value hir.Expr, onArray, onBytes pbx.Op) {
	args := []hir.Expr{element.Of, element.Index}
	if value != nil {
		args = append(args, value)
	}
	if element.Of.Type() == types.Bytes {
		c.call(args, element.At, onBytes, 0, 0)
	} else {
		c.call(args, element.At, onArray, c.reference(element.Of.Type()), 0)
	}
}

// assign stores a value slot by slot. An instruction that writes a field or an element takes its owner from under the
// value, so a value of several slots goes to a temporary first, and the owner is pushed again for each.
func (c *functionEmitter) assign(place, value hir.Expr) {
	if element, isElement := place.(*hir.Element); isElement {
		c.wholeElement(element, value, pbx.OpArraySet, pbx.OpBytesSet)
		return
	}
	whole, offset := c.locate(place)
	reach, count := c.access(whole), place.Type().Slots
	if len(reach.operands) == 0 || count == 1 {
		c.values(reach.operands)
		c.value(value)
		for slot := count - 1; slot >= 0; slot-- {
			reach.use(reach.set, offset+slot)
		}
		return
	}
	reach.fixOperands()
	first := c.local(c.spill(value))
	for slot := range count {
		c.values(reach.operands)
		c.op(pbx.OpLocalGet, first+int64(slot))
		reach.use(reach.set, offset+slot)
	}
}
