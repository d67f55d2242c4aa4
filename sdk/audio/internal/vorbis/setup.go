package vorbis

import (
	"bytes"
	"errors"
	"fmt"
)

const (
	headerPackets        = 3
	identificationHeader = 1
	setupHeader          = 5
	signatureSize        = 7
)

func isHeader(packet []byte, kind byte) bool {
	return bytes.HasPrefix(packet, append([]byte{kind}, "vorbis"...))
}

// A setup is what the headers say: everything that a packet can refer to.
type setup struct {
	rate, channels int
	spectrumSizes  [2]int // of a short and a long block
	codebooks      []*codebook
	floors         []*floor
	residues       []*residue
	mappings       []*mapping
	modes          []mode
}

type mode struct {
	long    int // an index into spectrumSizes
	mapping *mapping
}

// A mapping says how each channel is coded.
type mapping struct {
	couplings [][2]int // the magnitude's channel, and the angle's
	submapOf  [maxChannels]int
	floors    []*floor
	residues  []*residue
}

// A setupReader keeps its first error, and reads on harmlessly after it.
type setupReader struct {
	bitReader
	setup
	err       error
	allowance int // bounds the time and memory that the codebooks take
}

func (r *setupReader) require(sound bool, part string) {
	if r.err == nil && (!sound || r.exhausted()) {
		r.err = fmt.Errorf("its header is damaged, in a %s", part)
	}
}

// index reads a number that must be under limit.
func (r *setupReader) index(bitCount, limit int, part string) int {
	value := r.read(bitCount)
	r.require(value < limit, part)
	return min(value, limit-1)
}

func (r *setupReader) book(part string) *codebook {
	return r.codebooks[r.index(8, len(r.codebooks), part)]
}

// readList reads a count and then that many items. The list is never empty.
func readList[T any](r *setupReader, countBits int, readItem func() T) []T {
	count := r.read(countBits) + 1
	list := []T{readItem()}
	for len(list) < count && r.err == nil {
		list = append(list, readItem())
	}
	return list
}

// readSetup parses the headers, and checks every index in them once, so that decoding a packet need not.
func readSetup(packets [][]byte) (*setup, error) {
	if len(packets) < headerPackets || !isHeader(packets[0], identificationHeader) || !isHeader(packets[2], setupHeader) {
		return nil, errors.New("its headers are missing")
	}
	r := &setupReader{bitReader: bitReader{data: packets[0][signatureSize:]}, allowance: 1 << 21}
	version := r.read(32)
	r.channels, r.rate = r.read(8), r.read(32)
	r.position += 3 * 32 // bit rates
	short, long := r.read(4), r.read(4)
	r.spectrumSizes = [2]int{1 << short / 2, 1 << long / 2}
	r.require(version == 0 && r.channels > 0 && 6 <= short && short <= long && long <= 13, "block size")
	if r.err != nil {
		return nil, r.err
	}
	if r.channels > maxChannels {
		return nil, fmt.Errorf("it has %d channels, over the limit of %d", r.channels, maxChannels)
	}

	r.bitReader = bitReader{data: packets[2][signatureSize:]}
	r.codebooks = readList(r, 8, r.readCodebook)
	readList(r, 6, func() int { return r.index(16, 1, "transform") })
	r.floors = readList(r, 6, r.readFloor)
	r.residues = readList(r, 6, r.readResidue)
	r.mappings = readList(r, 6, r.readMapping)
	r.modes = readList(r, 6, r.readMode)
	r.require(r.flag(), "mode")
	return &r.setup, r.err
}

func (r *setupReader) readMapping() *mapping {
	const part = "mapping"
	r.index(16, 1, part)
	m, submaps := &mapping{}, 1
	if r.flag() {
		submaps += r.read(4)
	}
	if r.flag() {
		m.couplings = readList(r, 8, func() [2]int {
			pair := [2]int{r.read(width(r.channels - 1)), r.read(width(r.channels - 1))}
			r.require(pair[0] != pair[1] && max(pair[0], pair[1]) < r.channels, part)
			return pair
		})
	}
	r.index(2, 1, part)
	if submaps > 1 {
		for channel := range r.channels {
			m.submapOf[channel] = r.index(4, submaps, part)
		}
	}
	for range submaps {
		r.position += 8
		m.floors = append(m.floors, r.floors[r.index(8, len(r.floors), part)])
		m.residues = append(m.residues, r.residues[r.index(8, len(r.residues), part)])
	}
	return m
}

func (r *setupReader) readMode() mode {
	long := r.read(1)
	r.index(32, 1, "mode")
	return mode{long, r.mappings[r.index(8, len(r.mappings), "mode")]}
}

// modeOf reads the start of a packet. It fails for one that holds no sound.
func (s *setup) modeOf(r *bitReader) (mode, bool) {
	isHeader, number := r.flag(), r.read(width(len(s.modes)-1))
	if isHeader || r.exhausted() || number >= len(s.modes) {
		return mode{}, false
	}
	return s.modes[number], true
}
