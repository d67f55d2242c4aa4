package vorbis

import (
	"encoding/binary"
	"math/bits"

	"github.com/prometeu-go/prometeu/sdk/audio/internal/huffman"
)

// A bitReader reads a packet, lowest bit first. Past the end it reads zeros.
type bitReader struct {
	data     []byte
	position int
}

func (r *bitReader) exhausted() bool { return r.position > 8*len(r.data) }

func (r *bitReader) peek() uint32 {
	rest := r.data[min(r.position>>3, len(r.data)):]
	if len(rest) < 8 {
		var padded [8]byte
		copy(padded[:], rest)
		rest = padded[:]
	}
	return uint32(binary.LittleEndian.Uint64(rest) >> (r.position & 7))
}

func (r *bitReader) read(count int) int {
	value := r.peek() & (1<<count - 1)
	r.position += count
	return int(value)
}

func (r *bitReader) flag() bool { return r.read(1) == 1 }

func (r *bitReader) entry(code *huffman.Code) int {
	entry, length := code.Decode(bits.Reverse32(r.peek()))
	r.position += length
	return entry
}

// width is the number of bits that hold n.
func width(n int) int { return bits.Len(uint(n)) }
