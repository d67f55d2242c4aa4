// Package track reads any part of a compressed sound without decoding what comes before it.
//
// A codec splits its file into packets. A packet's samples depend on that packet and the two before
// it, and on nothing else, so a sample is the same whether it is reached by playing or by seeking.
// That is why a voice's position is all that a checkpoint needs.
package track

import (
	"fmt"
	"sort"
)

const (
	// MaxBytes is the size of the largest file. With maxPackets it bounds the cost of opening one.
	MaxBytes   = 64 << 20
	maxPackets = 1 << 19

	warmUpPackets = 2
	keptSamples   = 1 << 14 // how far a reader can step back without seeking
)

// CheckSize refuses a file that is too large to index quickly.
func CheckSize(bytes, packets int) error {
	if bytes > MaxBytes || packets > maxPackets {
		return fmt.Errorf("it is past the limit of %d MiB and %d packets for one track; split it", MaxBytes>>20, maxPackets)
	}
	return nil
}

// A Track is an open file. It is for one goroutine.
type Track struct {
	Rate, Channels, Length int
	// Starts holds the position of each packet's first sample. The encoder's lead-in is negative.
	Starts []int32
	// Decode appends a packet's interleaved samples. They are right if the two packets before it,
	// where there are any, were the last to be decoded.
	Decode func(out []int16, packet int) []int16

	decoded []int16
	from    int // the position of decoded[0]
	next    int // the packet that follows decoded
}

// Read fills out with interleaved samples, starting at a position. What the file lacks is silence.
func (t *Track) Read(out []int16, position int) {
	end := position + len(out)/t.Channels
	if t.next == 0 || position < t.from || position > t.from+len(t.decoded)/t.Channels {
		t.seek(position)
	} else if behind := position - t.from; behind > keptSamples {
		t.decoded = t.decoded[:copy(t.decoded, t.decoded[behind*t.Channels:])]
		t.from = position
	}
	for ; t.next < len(t.Starts) && int(t.Starts[t.next]) < end; t.next++ {
		t.decoded = t.Decode(t.decoded, t.next)
	}
	offset := min((position-t.from)*t.Channels, len(t.decoded))
	clear(out[copy(out, t.decoded[offset:]):])
}

func (t *Track) seek(position int) {
	t.next = sort.Search(len(t.Starts), func(i int) bool { return int(t.Starts[i]) > position }) - 1
	for packet := max(t.next-warmUpPackets, 0); packet < t.next; packet++ {
		t.decoded = t.Decode(t.decoded[:0], packet)
	}
	t.decoded, t.from = t.decoded[:0], int(t.Starts[t.next])
}
