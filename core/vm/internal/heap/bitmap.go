package heap

import "math/bits"

// bitmap has a bit for each word of the heap. It grows as bits are set; those past its end are clear.
type bitmap []uint64

const allBits = ^uint64(0)

// reset clears every bit, and makes room for claims below until.
func (b *bitmap) reset(until uint32) {
	clear(*b)
	b.grow(until)
}

func (b *bitmap) grow(until uint32) {
	if missing := int(until/64) + 1 - len(*b); missing > 0 {
		*b = append(*b, make([]uint64, missing)...)
	}
}

// claim sets a bit, and tells whether it was clear.
func (b bitmap) claim(bit uint32) bool {
	chunk, mask := &b[bit/64], uint64(1)<<(bit%64)
	wasClear := *chunk&mask == 0
	*chunk |= mask
	return wasClear
}

func (b bitmap) has(bit uint32) bool { return b[bit/64]>>(bit%64)&1 != 0 }

func (b *bitmap) set(from, until uint32) {
	b.grow(until)
	chunks, mask := *b, allBits<<(from%64)
	for chunk := from / 64; chunk < until/64; chunk++ {
		chunks[chunk] |= mask
		mask = allBits
	}
	chunks[until/64] |= mask &^ (allBits << (until % 64))
}

// nextClear returns the first clear bit from a position on. There always is one, past the end.
func (b bitmap) nextClear(from uint32) uint32 {
	for ; int(from/64) < len(b); from = from&^63 + 64 {
		if rest := ^b[from/64] >> (from % 64); rest != 0 {
			return from + uint32(bits.TrailingZeros64(rest))
		}
	}
	return from
}

// nextSet returns the first set bit in a range, or the range's end.
func (b bitmap) nextSet(from, until uint32) uint32 {
	for ; from < until && int(from/64) < len(b); from = from&^63 + 64 {
		if rest := b[from/64] >> (from % 64); rest != 0 {
			return min(from+uint32(bits.TrailingZeros64(rest)), until)
		}
	}
	return until
}

// skipShortRuns passes over runs of clear bits that are shorter than a length, or than 64 if that is less. It takes a chunk at a time,
// so a million small holes don't hold up one allocation. It may stop early.
func (b bitmap) skipShortRuns(from, length uint32) uint32 {
	length = min(length, 64)
	for ; int(from/64)+1 < len(b); from = from&^63 + 64 {
		// A bit stays set in starts while that many from it on are clear.
		starts, above := ^b[from/64]&(allBits<<(from%64)), ^b[from/64+1]
		for run := uint32(1); run < length && starts != 0; {
			shift := min(run, length-run)
			starts &= starts>>shift | above<<(64-shift)
			above &= above >> shift
			run += shift
		}
		if starts != 0 {
			return from&^63 + uint32(bits.TrailingZeros64(starts))
		}
	}
	return from
}
