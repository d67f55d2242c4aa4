package heap

import "github.com/prometeu-go/prometeu/core/vm/internal/abi"

// Cycles charged for marking an object, and for looking at a reference.
const objectCost, referenceCost = 40, 2

// Collect frees every object that the globals and the roots don't reach. It empties the bump span.
func (h *Heap) Collect() {
	h.used.reset(h.top)
	h.Work += int64(h.top / 64)
	h.top, h.live = 0, 0

	h.visitAll(0, h.layout.Globals.References)
	h.roots(h.visit)
	for len(h.pending) > 0 {
		object := h.pending[len(h.pending)-1]
		h.pending = h.pending[:len(h.pending)-1]
		h.mark(object)
	}

	h.Next, h.Limit, h.smallCursor, h.allocated = 0, 0, 0, 0
	clear(h.largeCursors[:])
	// Allocating twice the live size between collections keeps the cost of marking in proportion to allocation.
	h.allowance = max(minAllowance, min(2*h.live, max(MaxLive-h.live, nearLimitAllowance)))
	h.Collections++
}

// Adopt takes over the objects that someone has laid out in the first bytes of an empty heap.
func (h *Heap) Adopt(size int) {
	h.top = uint32(size / abi.Word)
	h.Collect()
}

// visit queues an object the first time that it is seen. Null and constants lie below the heap.
func (h *Heap) visit(object uint32) {
	if object >= h.layout.HeapStart && h.used.claim((object-h.layout.HeapStart)/abi.Word) {
		h.pending = append(h.pending, object)
	}
}

func (h *Heap) visitAll(base uint32, offsets []uint32) {
	for _, offset := range offsets {
		h.visit(h.memory.Uint32(base + offset))
	}
	h.Work += int64(len(offsets)) * referenceCost
}

// mark covers an object's words and queues what it refers to. The queue is a slice and not recursion, so a long list
// can't overflow Go's stack. An array's elements lie apart from it with no header of their own, and are covered
// through it.
func (h *Heap) mark(object uint32) {
	h.Work += objectCost
	header := h.memory.Uint32(object)
	if header&abi.BlobHeader != 0 {
		h.cover(object, uint32(abi.BlobSize(h.memory.Length(object))))
		return
	}
	shape := &h.layout.Shapes[header]
	if !shape.IsArray {
		h.cover(object, shape.Size)
		h.visitAll(object, shape.References)
		return
	}
	element := h.memory.Uint32(object + abi.ArrayData)
	h.cover(object, abi.ArraySize)
	h.cover(element, abi.Align(h.memory.Uint32(object+abi.ArrayCapacity)*shape.Size))
	if len(shape.References) > 0 {
		for range h.memory.Length(object) {
			h.visitAll(element, shape.References)
			element += shape.Size
		}
	}
}

// cover marks words as live. It is all the sweeping there is: what no call covers is free.
func (h *Heap) cover(address, size uint32) {
	from := (address - h.layout.HeapStart) / abi.Word
	until := from + size/abi.Word
	h.used.set(from, until)
	h.top = max(h.top, until)
	h.live += int64(size)
}
