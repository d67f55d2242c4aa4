package heap

import "github.com/prometeu-go/prometeu/core/vm/internal/abi"

// Stress is a way for tests to collect far too often. What is freed is spoiled, so that a missed reference shows at once.
type Stress uint8

const (
	// Relaxed is the ordinary way.
	Relaxed Stress = iota
	// AtOnce collects at every allocation, which finds a missing root.
	AtOnce
	// InSteps is always marking, a few objects at each allocation, which finds a store that isn't reported.
	InSteps
)

func (h *Heap) allocateUnderStress(size uint32) (uint32, error) {
	top := h.top
	if h.Stress == AtOnce {
		h.Collect()
	} else if h.marking {
		h.step(4 * objectCost)
	}
	if !h.marking {
		for word := h.used.nextClear(0); word < top; word = h.used.nextClear(word + 1) {
			h.memory.SetUint64(h.address(word), 0x7A7A7A7A7A7A7A7A)
		}
		if h.Stress == InSteps {
			h.begin()
		}
	}
	from, until, found := h.findHole(h.smallCursor, size/abi.Word, size/abi.Word)
	if h.smallCursor, h.Work = until, 0; !found {
		return 0, ErrFull
	}
	return h.address(from), nil
}
