package lossless

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// Encode packs interleaved little-endian samples of one or two channels.
func Encode(pcm []byte, channels int) []byte {
	index := 4 * blockCount(len(pcm)/(2*channels))
	w := bitWriter{data: make([]byte, index, index+len(pcm)/2)}
	values, best, at := make([]int32, blockSamples), make([]int32, blockSamples), 0
	for block := range slices.Chunk(pcm, 2*channels*blockSamples) {
		sample := func(i int) int32 { return int32(int16(binary.LittleEndian.Uint16(block[2*i:]))) }
		values := values[:len(block)/(2*channels)]
		for channel := range channels {
			for i := range values {
				if values[i] = sample(i*channels + channel); channel > 0 {
					values[i] -= sample(i * channels)
				}
			}
			w.writeChannel(values, best[:len(values)])
		}
		w.write(0, (8-w.count)%8)
		binary.LittleEndian.PutUint32(w.data[at:], uint32(len(w.data)-index))
		at += 4
	}
	return w.data
}

type bitWriter struct {
	data    []byte
	pending uint64
	count   int // of the lowest bits of pending, which are not in data yet
}

func (w *bitWriter) write(value uint32, size int) {
	w.pending = w.pending<<size | uint64(value)
	for w.count += size; w.count >= 8; w.count -= 8 {
		w.data = append(w.data, byte(w.pending>>(w.count-8)))
	}
}

func fold(value int32) uint32 { return uint32(value<<1 ^ value>>31) }

// writeChannel takes the order that leaves the smallest values. Both slices are overwritten.
func (w *bitWriter) writeChannel(values, best []int32) {
	bestOrder, bestSum := 0, uint64(1<<63)
	for order := range maxOrder + 1 {
		sum, previous := uint64(0), int32(0)
		for i, value := range values {
			if order > 0 {
				values[i], previous = value-previous, value
			}
			sum += uint64(fold(values[i]))
		}
		if sum >= bestSum {
			break
		}
		bestOrder, bestSum = order, sum
		copy(best, values)
	}
	k := max(bits.Len64(bestSum/uint64(len(values)))-1, 0)
	w.write(uint32(bestOrder<<riceBits|k), orderBits+riceBits)
	for _, value := range best {
		folded := fold(value)
		if q := int(folded >> k); q < escape {
			w.write(1<<k|folded&(1<<k-1), q+1+k)
		} else {
			w.write(folded, 2*escape)
		}
	}
}
