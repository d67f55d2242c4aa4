package heap

import (
	"math"

	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
)

// Cycles charged for marking an object, and for looking at a reference.
const objectCost, referenceCost = 40, 2

// scanChunk is how many references of an array are looked at in one go.
const scanChunk = 512

// arrayRest is the start of an array, which is yet to be scanned. Scanning goes downward, so that removing an element can't hide another.
type arrayRest struct {
	array uint32
	until int64
}

// Collect frees every object that the globals and the roots don't reach. It empties the bump span.
func (h *Heap) Collect() {
	h.begin()
	h.drain(math.MaxInt64)
	h.finish()
}

// Adopt takes over the objects that someone has laid out in the first bytes of an empty heap.
func (h *Heap) Adopt(size int) {
	h.top = uint32(size / abi.Word)
	h.Collect()
}

// begin starts marking, afresh if it was in progress.
func (h *Heap) begin() {
	h.marks.reset(h.top)
	h.Work += int64(h.top / 64)
	h.marking, h.markedTop, h.marked, h.markWork = true, 0, 0, 0
	h.pending, h.unscanned, h.written = h.pending[:0], h.unscanned[:0], h.written[:0]
	h.visitRoots()
}

func (h *Heap) visitRoots() {
	h.visitAll(0, h.layout.Globals.References)
	h.roots(h.visit)
}

// step marks for some cycles, and ends the collection if that is enough.
func (h *Heap) step(cycles int64) {
	h.marks.grow(h.top)
	if until := h.Work + cycles; h.drain(until) {
		h.visitWritten()
		if h.visitRoots(); h.drain(until) {
			h.finish()
		}
	}
}

// drain marks until Work reaches a limit, and tells whether nothing is left.
func (h *Heap) drain(until int64) bool {
	start := h.Work
	for h.Work < until && len(h.pending)+len(h.unscanned) > 0 {
		if len(h.pending) > 0 {
			h.markBatch()
		} else {
			rest := h.unscanned[len(h.unscanned)-1]
			h.unscanned = h.unscanned[:len(h.unscanned)-1]
			h.scan(rest.array, min(rest.until, h.memory.Length(rest.array)))
		}
	}
	h.markWork += h.Work - start
	return len(h.pending)+len(h.unscanned) == 0
}

// markBatch reads the headers of several objects before it marks any, so that their cache misses overlap.
func (h *Heap) markBatch() {
	var objects, headers [16]uint32
	count := copy(objects[:], h.pending[max(len(h.pending)-len(objects), 0):])
	h.pending = h.pending[:len(h.pending)-count]
	for index, object := range objects[:count] {
		headers[index] = h.memory.Uint32(object)
	}
	for index, object := range objects[:count] {
		h.mark(object, headers[index])
	}
}

func (h *Heap) finish() {
	h.used, h.marks = h.marks, h.used
	h.marking, h.top, h.live, h.lastWork = false, h.markedTop, h.marked, h.markWork
	h.Next, h.Limit, h.smallCursor, h.allocated = 0, 0, 0, 0
	clear(h.largeCursors[:])
	// Allocating twice the live size between collections keeps the cost of marking in proportion to allocation.
	h.allowance = max(minAllowance, min(2*h.live, h.headroom()))
	h.Collections++
}

// headroom is the most that may be allocated before the limit on live bytes is checked again.
func (h *Heap) headroom() int64 { return max(MaxLive-h.live, nearLimitAllowance) }

// visit queues an object the first time that it is seen. Null and constants lie below the heap.
func (h *Heap) visit(object uint32) {
	if object >= h.layout.HeapStart && h.marks.claim((object-h.layout.HeapStart)/abi.Word) {
		h.pending = append(h.pending, object)
	}
}

func (h *Heap) visitAll(base uint32, offsets []uint32) {
	// This is visit in the collector's hottest loop, with the heap's fields in registers.
	memory, marks, start := h.memory, h.marks, h.layout.HeapStart
	for _, offset := range offsets {
		if object := memory.Uint32(base + offset); object >= start && marks.claim((object-start)/abi.Word) {
			h.pending = append(h.pending, object)
		}
	}
	h.Work += int64(len(offsets)) * referenceCost
}

func (h *Heap) shapeOf(object uint32) *abi.Shape { return &h.layout.Shapes[h.memory.Uint32(object)] }

// mark covers an object's words and queues what it refers to. The queue is a slice and not recursion, so a long list
// can't overflow Go's stack. An array's elements lie apart from it with no header of their own, and are covered
// through it.
func (h *Heap) mark(object, header uint32) {
	h.Work += objectCost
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
	h.cover(object, abi.ArraySize)
	if h.coverElements(object, shape); len(shape.References) > 0 {
		h.scan(object, h.memory.Length(object))
	}
}

func (h *Heap) coverElements(array uint32, shape *abi.Shape) {
	h.cover(h.memory.Uint32(array+abi.ArrayData), abi.Align(h.memory.Uint32(array+abi.ArrayCapacity)*shape.Size))
}

// scan visits the last of an array's elements below an index, and leaves the others for later.
func (h *Heap) scan(array uint32, until int64) {
	count := int64(max(scanChunk/len(h.shapeOf(array).References), 1))
	if h.Stress == InSteps {
		count = 1
	}
	if until > count {
		h.unscanned = append(h.unscanned, arrayRest{array, until - count})
	}
	h.visitElements(array, max(until-count, 0), until)
}

func (h *Heap) visitElements(array uint32, from, until int64) {
	shape, elements := h.shapeOf(array), h.memory.Uint32(array+abi.ArrayData)
	for index := from; index < until && len(shape.References) > 0; index++ {
		h.visitAll(elements+uint32(index)*shape.Size, shape.References)
	}
}

// cover marks words as live. It is all the sweeping there is: what no call covers is free.
func (h *Heap) cover(address, size uint32) {
	from := (address - h.layout.HeapStart) / abi.Word
	until := from + size/abi.Word
	h.marks.set(from, until)
	h.markedTop = max(h.markedTop, until)
	h.marked += int64(size)
}
