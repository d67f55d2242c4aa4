// Package huffman decodes prefix codes that are given by their lengths alone: each entry, in
// order, takes the lowest codeword of its length that is still free.
package huffman

import (
	"cmp"
	"errors"
	"slices"
	"sort"
)

const quickBits = 8

type word struct {
	bits   uint32 // aligned to the left
	entry  int32
	length uint8
}

// A Code maps the next bits of a stream to an entry.
type Code struct {
	words []word                  // in order of their bits
	quick [1<<quickBits + 1]int32 // for each leading byte, the last word that isn't above it
}

// New builds a code from lengths of at most 32. An entry of length 0 is unused.
func New(lengths []uint8) (*Code, error) {
	code := &Code{}
	var free [33]uint32 // the free codeword of each length; only the very first is zero
	for entry, length := range lengths {
		if length == 0 {
			continue
		}
		shorter := length
		for shorter > 0 && free[shorter] == 0 {
			shorter--
		}
		if shorter == 0 && len(code.words) > 0 {
			return nil, errors.New("a prefix code has more entries than codewords")
		}
		taken := free[shorter]
		free[shorter] = 0
		for split := length; split > shorter; split-- {
			free[split] = taken + 1<<(32-split)
		}
		code.words = append(code.words, word{taken, int32(entry), length})
	}
	if len(code.words) == 0 {
		code.words = []word{{length: 1}}
	}
	slices.SortFunc(code.words, func(a, b word) int { return cmp.Compare(a.bits, b.bits) })
	at := 0
	for leading := range code.quick {
		for at+1 < len(code.words) && uint64(code.words[at+1].bits) <= uint64(leading)<<(32-quickBits) {
			at++
		}
		code.quick[leading] = int32(at)
	}
	return code, nil
}

// Decode returns the entry that next starts with, top bit first, and its length in bits.
// Bits that are no codeword give a neighbouring entry.
func (c *Code) Decode(next uint32) (entry, length int) {
	leading := next >> (32 - quickBits)
	found := c.words[c.quick[leading]]
	if found.length > quickBits {
		near := c.words[c.quick[leading] : c.quick[leading+1]+1]
		found = near[sort.Search(len(near), func(i int) bool { return near[i].bits > next })-1]
	}
	return int(found.entry), int(found.length)
}
