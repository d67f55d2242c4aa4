package wasm

import (
	"math/bits"

	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/core/vm/internal/ir"
)

// wazero checks every access against the size of memory, but remembers for each base how far it has checked, until
// the next loop. So all constant addresses are offsets from one base, and the first access through a base is
// preceded by a load of its farthest byte, which wazero checks and then drops.

// stretch is a list of nodes that is being written.
type stretch struct {
	ended bool
	loop  *ir.Node
}

func (e *encoder) baseOf(access *ir.Node) (base *value, offset int64) {
	address := access.Args[0]
	if address.Op == ir.Const {
		return &e.static, address.Imm + access.Imm
	}
	return &e.values[address.ID()], access.Imm
}

// pushAddress pushes the base of a load or a store, and returns its offset.
func (e *encoder) pushAddress(access *ir.Node) int64 {
	base, offset := e.baseOf(access)
	if base.local == 0 {
		e.push(access.Args[0])
	} else {
		e.pushBase(base, offset+int64(access.Width))
	}
	return offset
}

func (e *encoder) pushBase(base *value, end int64) {
	if base.checked == nil || base.checked.ended || base.checked.loop != e.stretch.loop {
		base.checked = e.stretch
		if end < base.reach && !e.module.isShared() { // a browser checks with guard pages
			e.indexed(opLocalGet, base.local)
			e.access(opI32Load8, base.reach-1)
			e.op(opDrop)
		}
	}
	e.indexed(opLocalGet, base.local)
}

func (e *encoder) index(node *ir.Node) {
	e.pushAs(ir.Address, node.Args[1])
	if stride := node.Imm; stride&(stride-1) != 0 {
		e.constant(opI32Const, stride)
		e.op(opI32Mul)
	} else if stride > 1 {
		e.constant(opI32Const, int64(bits.TrailingZeros64(uint64(stride))))
		e.op(opI32Shl)
	}
	e.push(node.Args[0])
	e.op(opI32Add)
}

func (e *encoder) store(node *ir.Node) {
	offset, stored := e.pushAddress(node), node.Args[2]
	e.push(stored)
	_, store := memoryOpcodes(stored.Type, node.Width)
	e.access(store, offset)
	if node.Op == ir.Store && stored.Type >= ir.Reference && stored.Op != ir.Const && node.Args[0].Op != ir.Const {
		e.logSlot(node)
	}
}

// logSlot is the collector's write barrier. A global needs none, and nor does an object that is being made.
func (e *encoder) logSlot(store *ir.Node) {
	e.op(opGlobalGet, abi.GlobalLog, opI64Const, 0, opI64Eq)
	e.unless(func() {
		e.op(opGlobalGet, abi.GlobalLog, opI32WrapI64)
		e.constant(opI32Const, abi.LogSize-1)
		e.op(opI32And)
		e.push(store.Args[0])
		e.constant(opI32Const, store.Imm)
		e.op(opI32Add)
		e.access(opI32Store, e.module.log)
		e.op(opGlobalGet, abi.GlobalLog, opI64Const, 4, opI64Add, opGlobalSet, abi.GlobalLog)
	})
}

// keepRoots puts the values that the collector must see in the frame.
func (e *encoder) keepRoots(values ...*ir.Node) {
	for _, value := range values {
		if offset := int64(value.RootOffset); offset != 0 {
			e.pushBase(&e.frame, offset+4)
			e.push(value)
			_, store := memoryOpcodes(value.Type, 4)
			e.access(store, offset)
		}
	}
}
