package heap

import "github.com/prometeu-go/prometeu/core/vm/internal/abi"

// A large heap is marked a step at a time, while the game runs. A reference that is stored in an object which has been scanned would be
// missed, so the owner reports each slot that is Written. Slots are read again late, when most of the short-lived objects that passed
// through them are gone. New objects start unseen. Marking ends in a step that looks at those slots and the roots, and runs out of work.

const (
	// largeHeap is the most live bytes that are marked in one go.
	largeHeap = 2 << 20
	// The cycles of a step between frames, and the least of one within a frame.
	idleStep, leastStep = 1 << 20, 1 << 16
	// overduePace is for marking that should have ended. It is more than the cost of marking all that is allocated.
	overduePace = 4
	// maxWritten bounds the slots that wait to be read again, and so the time that it takes.
	maxWritten = 1 << 17
)

// Marking tells whether a collection is in progress.
func (h *Heap) Marking() bool { return h.marking }

// Abandon forgets the collection in progress, for an owner that has lost track of what was Written.
func (h *Heap) Abandon() { h.marking = false }

// Written notes the address at which a reference was stored. It frees nothing, so it may come at any time.
func (h *Heap) Written(slot uint32) {
	if !h.isSeen(slot) {
		return
	}
	if h.written = append(h.written, slot); len(h.written) == maxWritten {
		h.visitWritten()
	}
}

// visitWritten may read a slot that is no longer in use. What it holds was live during this collection, so it has not been freed.
func (h *Heap) visitWritten() {
	h.visitAll(0, h.written)
	h.written = h.written[:0]
}

// BeforeMove must come before an array's elements move to other indexes, since they may leave the slots that were Written.
func (h *Heap) BeforeMove(array uint32) {
	if h.isSeen(array) && len(h.shapeOf(array).References) > 0 {
		h.visitWritten()
	}
}

// Stored notes that a range of an array's elements were replaced.
func (h *Heap) Stored(array uint32, from, until int64) {
	if h.isSeen(array) {
		h.visitElements(array, from, until)
	}
}

// Inserted notes a new element, which has moved the later ones up.
func (h *Heap) Inserted(array uint32, index int64) {
	if !h.isSeen(array) {
		return
	}
	h.visitElements(array, index, index+1)
	h.Work += int64(len(h.unscanned))
	for at := range h.unscanned {
		if h.unscanned[at].array == array {
			h.unscanned[at].until++
		}
	}
}

// Grown notes that an array's elements have moved to new room.
func (h *Heap) Grown(array uint32) {
	if h.isSeen(array) {
		h.coverElements(array, h.shapeOf(array))
	}
}

// isSeen tells whether an address is the start of an object that is queued, or within one that is marked.
func (h *Heap) isSeen(address uint32) bool {
	if !h.marking {
		return false
	}
	h.marks.grow(h.top)
	return h.marks.has((address - h.layout.HeapStart) / abi.Word)
}

// CollectIfDue collects a little ahead of need. Between frames that costs the game nothing.
func (h *Heap) CollectIfDue() {
	switch h.beginIfDue(0); {
	case h.marking:
		h.debt -= idleStep
		h.step(idleStep)
	case h.allocated > h.allowance*7/8:
		h.Collect()
	}
}

// beginIfDue starts early, at a pace that takes half the allowance if the work is that of the last time.
func (h *Heap) beginIfDue(size int64) {
	if !h.marking && h.live > largeHeap && h.allocated+size > min(h.allowance/2, h.headroom()/4) {
		h.begin()
		h.pace, h.debt, h.paidUntil = h.lastWork/(h.allowance/2)+1, 0, h.allocated
	}
}

// keepPace marks in proportion to what the game has allocated, less what was done between frames.
func (h *Heap) keepPace(size int64) {
	if h.beginIfDue(size); !h.marking {
		return
	}
	pace := h.pace
	if h.markWork > h.lastWork {
		pace = max(pace, overduePace)
	}
	h.debt += pace * (h.allocated - h.paidUntil)
	if h.paidUntil = h.allocated; h.debt >= leastStep {
		h.step(h.debt)
		h.debt = 0
	}
}
