package vorbis

import (
	"math"

	"github.com/prometeu-go/prometeu/sdk/audio/internal/dsp"
	"github.com/prometeu-go/prometeu/sdk/audio/internal/huffman"
)

const (
	maxDimensions = 255
	entryCost     = 8 // of sorting a codeword, against 1 for a value
)

// A codebook maps codewords to entries and, optionally, each entry to a vector.
type codebook struct {
	code       *huffman.Code
	dimensions int
	vectors    []float32
}

func (b *codebook) vector(r *bitReader) []float32 {
	return b.vectors[r.entry(b.code)*b.dimensions:][:b.dimensions]
}

func (r *setupReader) readCodebook() *codebook {
	const part, sync = "codebook", 0x564342
	r.require(r.read(24) == sync, part)
	book := &codebook{dimensions: r.read(16)}
	entries := r.read(24)
	r.allowance -= entries * (book.dimensions + entryCost)
	r.require(entries > 0 && book.dimensions > 0 && book.dimensions <= maxDimensions && r.allowance >= 0, part)
	if r.err != nil {
		return book
	}
	var err error
	book.code, err = huffman.New(r.readLengths(entries))
	r.require(err == nil, part)
	if lookup := r.index(4, 3, part); lookup != 0 {
		book.vectors = r.readVectors(entries, book.dimensions, lookup == 1)
	}
	return book
}

// readLengths reads each entry's codeword length, where 0 is an unused entry. An ordered book gives only how many
// entries have each length.
func (r *setupReader) readLengths(entries int) []uint8 {
	lengths := make([]uint8, entries)
	if ordered := r.flag(); !ordered {
		sparse := r.flag()
		for entry := range lengths {
			if !sparse || r.flag() {
				lengths[entry] = uint8(r.read(5) + 1)
			}
		}
		return lengths
	}
	rest := lengths
	for length := r.read(5) + 1; len(rest) > 0 && length <= 32; length++ {
		run := r.index(width(len(rest)), len(rest)+1, "codebook")
		for entry := range run {
			rest[entry] = uint8(length)
		}
		rest = rest[run:]
	}
	return lengths
}

// readVectors reads every vector or, for a lattice, the levels whose combinations they are.
func (r *setupReader) readVectors(entries, dimensions int, lattice bool) []float32 {
	minimum, delta := r.readFloat(), r.readFloat()
	levelBits, cumulative := r.read(4)+1, r.flag()
	count := entries * dimensions
	if lattice {
		count = integerRoot(entries, dimensions)
	}
	levels := make([]float32, count)
	for i := range levels {
		levels[i] = dsp.Mul(float32(r.read(levelBits)), delta) + minimum
	}
	vectors := make([]float32, 0, entries*dimensions)
	for entry := range entries {
		digits, base := entry, float32(0)
		for range dimensions {
			level := len(vectors)
			if lattice {
				level, digits = digits%count, digits/count
			}
			vectors = append(vectors, levels[level]+base)
			if cumulative {
				base += levels[level]
			}
		}
	}
	return vectors
}

func (r *setupReader) readFloat() float32 {
	mantissa, exponent := r.read(21), r.read(10)
	if r.flag() {
		mantissa = -mantissa
	}
	return float32(math.Ldexp(float64(mantissa), exponent-788))
}

// integerRoot returns the greatest number whose power doesn't exceed n.
func integerRoot(n, exponent int) int {
	for root := 1; ; root++ {
		power := 1
		for range exponent {
			if power *= root + 1; power > n {
				return root
			}
		}
	}
}
