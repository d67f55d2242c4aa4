// Package lossless stores 16-bit samples exactly, in less room, with a decoder small enough for a browser to download.
//
// A file is a little-endian u32 for each block of 1,024 samples, which is where the block ends among the blocks, and then the
// blocks. Each stands alone, so a reader can start anywhere. Bits fill a byte from its highest. A block has its channels in
// turn, the second as its difference from the first. A channel is 3 bits of order, which is how many times its values are
// differenced, starting from zeros; 5 bits of Rice parameter k; and then each value, folded to 2v or -2v-1. A folded value
// whose bits above the lowest k make q is q zeros, a one, and those k bits. If q is 24 or more, it is 24 zeros and then 24 bits.
package lossless

import (
	"encoding/binary"
	"errors"
	"math/bits"

	"github.com/prometeu-go/prometeu/sdk/audio/internal/track"
)

const (
	blockSamples = 1024
	maxOrder     = 4
	orderBits    = 3
	riceBits     = 5
	escape       = 24
)

func blockCount(length int) int { return (length + blockSamples - 1) / blockSamples }

// Open indexes a file. A damaged block decodes to noise.
func Open(file []byte, channels, length int) (*track.Track, error) {
	count := blockCount(length)
	if len(file) < 4*count {
		return nil, errors.New("it is cut short")
	}
	t := &track.Track{Channels: channels, Length: length, Starts: make([]int32, count)}
	for block := range t.Starts {
		t.Starts[block] = int32(block * blockSamples)
	}
	blocks, values := file[4*count:], make([]int32, blockSamples)
	t.Decode = func(out []int16, block int) []int16 {
		r := bitReader{data: blocks}
		if block > 0 {
			r.position = 8 * int64(binary.LittleEndian.Uint32(file[4*block-4:]))
		}
		start, values := len(out), values[:min(blockSamples, length-block*blockSamples)]
		out = append(out, make([]int16, channels*len(values))...)
		for channel := range channels {
			r.readChannel(values)
			for i, value := range values {
				if at := start + i*channels + channel; channel == 0 {
					out[at] = int16(value)
				} else {
					out[at] = int16(value) + out[at-1]
				}
			}
		}
		return out
	}
	return t, nil
}

type bitReader struct {
	data     []byte
	position int64
}

// peek gives at least the next 57 bits, from the highest. Past the end they are zeros.
func (r *bitReader) peek() uint64 {
	rest := r.data[min(r.position/8, int64(len(r.data))):]
	if len(rest) < 8 {
		var padded [8]byte
		copy(padded[:], rest)
		rest = padded[:]
	}
	return binary.BigEndian.Uint64(rest) << (r.position % 8)
}

func (r *bitReader) readChannel(values []int32) {
	header := int(r.peek() >> (64 - orderBits - riceBits))
	order, k := header>>riceBits, header%(1<<riceBits)
	r.position += orderBits + riceBits
	for i := range values {
		window := r.peek()
		folded, size := uint32(window>>(64-2*escape)), 2*escape
		if q := bits.LeadingZeros64(window); q < escape {
			folded, size = uint32(q)<<k|uint32(window<<(q+1)>>(64-k)), q+1+k
		}
		r.position += int64(size)
		values[i] = int32(folded>>1) ^ -int32(folded&1)
	}
	for range order {
		for i := 1; i < len(values); i++ {
			values[i] += values[i-1]
		}
	}
}
