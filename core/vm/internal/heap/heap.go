// Package heap allocates and collects a game's objects. It is plain Go over linear memory.
//
// The collector is precise and never moves an object. Marking sets one bit for every word that a live object
// covers, so the runs of clear bits are the free space and there is no sweep. Allocation bumps a pointer through
// one such run after another; translated code does the bumping itself, and calls here only for the next run.
//
// Objects stay put so that translated code can keep addresses in registers across a collection. When to collect
// depends on bytes allocated and never on time, so the cycles charged to a game are the same on every run.
// A large heap is marked in steps, which incremental.go describes.
package heap

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
)

// MaxLive is the most bytes that a game may keep reachable.
const MaxLive = 256 << 20

const (
	// minAllowance keeps a small heap within the processor's caches.
	minAllowance = 1 << 20
	// nearLimitAllowance keeps a game that lives close to MaxLive from collecting all the time.
	nearLimitAllowance = 32 << 20
	maxSpan            = 64 << 10
	// smallObject is the largest object that the bump span moves on for. A larger one is placed apart, so that it
	// doesn't waste the holes that it can't use.
	smallObject = 256
	// minSpan is the smallest hole worth a call from translated code.
	minSpan = 128
)

// The ways for an allocation to fail.
var (
	ErrFull       = fmt.Errorf("the live heap is limited to %d MiB", MaxLive>>20)
	ErrFragmented = errors.New("the live objects are scattered all over the heap")
)

// Heap manages the addresses from a layout's HeapStart to its LogStart.
type Heap struct {
	// Next and Limit bound the bump span. Whoever allocates from it advances Next.
	Next, Limit uint32
	// Work counts cycles spent here, for the owner to charge and reset.
	Work int64
	// Collections counts the collections so far.
	Collections int64
	Stress      Stress

	memory abi.Memory
	layout *abi.Layout
	roots  func(visit func(reference uint32))
	used   bitmap

	// The cursors only move up until the next collection. They and top count words from the heap's start. Large
	// objects have one for each power of two, so that the holes which one size passes over serve the smaller.
	smallCursor          uint32
	largeCursors         [32]uint32
	top                  uint32 // above everything handed out since the last collection, and everything live
	live                 int64
	allocated, allowance int64 // bytes handed out since the last collection, and how many call for the next

	// The collection in progress. Its marks, their top and their size become used, top and live when it ends.
	marking            bool
	marks              bitmap
	markedTop          uint32
	marked             int64
	pending            []uint32 // objects that are seen and not yet marked
	written            []uint32 // slots to read again
	unscanned          []arrayRest
	markWork, lastWork int64 // the cycles of this one, and of the one before
	pace, debt         int64 // the cycles that are owed for each byte allocated, and in all
	paidUntil          int64 // allocated, when it was last added to the debt
}

// New makes an empty heap. The roots function visits every reference outside the heap but the globals.
func New(memory abi.Memory, layout *abi.Layout, roots func(visit func(reference uint32))) *Heap {
	return &Heap{memory: memory, layout: layout, roots: roots, allowance: minAllowance}
}

// Size is the bytes in use: those live at the last collection, and those allocated since.
func (h *Heap) Size() int64 { return h.live + h.allocated - int64(h.Limit-h.Next) }

// Allocate returns room for an object, not cleared. The size is a whole number of words. The caller must give the
// object a valid shape before it allocates again.
func (h *Heap) Allocate(size int64) (uint32, error) {
	if size <= int64(h.Limit-h.Next) {
		h.Next += uint32(size)
		return h.Next - uint32(size), nil
	}
	if size > MaxLive {
		return 0, ErrFull
	}
	if h.Stress != Relaxed {
		return h.allocateUnderStress(uint32(size))
	}
	h.keepPace(size)
	if allocated := h.allocated + size; h.live+size <= MaxLive && (allocated <= h.allowance || h.marking && allocated <= h.headroom()) {
		if address, found := h.place(uint32(size), minSpan); found {
			return address, nil
		}
	}
	h.Collect()
	if h.live+size > MaxLive {
		return 0, ErrFull
	}
	// Holes too small to be worth a span are the last resort before failing.
	for _, smallestHole := range []uint32{minSpan, 0} {
		if address, found := h.place(uint32(size), smallestHole); found {
			return address, nil
		}
	}
	return 0, ErrFragmented
}

// place finds room without collecting. A small object starts a new bump span, which needs no bits because the cursor
// has passed it. A large one lies ahead of that cursor, so it is marked as used.
func (h *Heap) place(size, smallestHole uint32) (uint32, bool) {
	if size > smallObject {
		words := size / abi.Word
		cursor := &h.largeCursors[bits.Len32(words)]
		from, _, found := h.findHole(max(*cursor, h.smallCursor), words, words)
		if found {
			*cursor = from + words
			h.used.set(from, from+words)
			h.Work += int64(words) // for filling it, which translated code is not charged for
		}
		return h.address(from), found
	}
	from, until, found := h.findHole(h.smallCursor, max(size, smallestHole)/abi.Word, maxSpan/abi.Word)
	if found {
		h.smallCursor = until
		h.Work += int64(until-from) / 4
		h.Next, h.Limit = h.address(from)+size, h.address(until)
	}
	return h.address(from), found
}

// findHole claims the first free run of at least least words from a cursor on, cut to at most most.
func (h *Heap) findHole(cursor, least, most uint32) (from, until uint32, found bool) {
	const end = (abi.HeapSize - abi.LogSize) / abi.Word
	for until = cursor; until < end; {
		from = h.used.nextClear(h.used.skipShortRuns(until, least))
		until = h.used.nextSet(from, min(from+most, end))
		h.Work += 8
		if until >= from+least {
			h.top = max(h.top, until)
			h.allocated += int64(until-from) * abi.Word
			return from, until, true
		}
	}
	return 0, 0, false
}

func (h *Heap) address(word uint32) uint32 { return h.layout.HeapStart + word*abi.Word }
