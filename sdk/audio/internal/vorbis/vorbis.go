// Package vorbis decodes Ogg Vorbis, to the same samples on every machine.
//
// Ogg pages carry packets. The first three are headers, which set up codebooks and the floors,
// residues and mappings that use them. Each later packet is a short or long block of spectrum:
// floor times residue. Its cosine transform, overlapped with that of the block before, is the sound.
//
// jfreymuth/oggvorbis is not used because its samples change where Go fuses multiplications.
//
// The file may come from a stranger's cartridge. A header is checked so that no packet can then
// take more than bounded time and memory, and a damaged packet decodes to noise.
package vorbis

import (
	"errors"
	"slices"

	"github.com/prometeu-go/prometeu/sdk/audio/internal/dsp"
	"github.com/prometeu-go/prometeu/sdk/audio/internal/track"
)

// maxChannels is that of 7.1. The importer mixes down what has more than two.
const maxChannels = 8

// Open indexes a file, without decoding it. With verify, it checks each page's CRC as well.
func Open(file []byte, verify bool) (*track.Track, error) {
	s, err := demultiplex(file, verify, func(packet []byte) bool { return isHeader(packet, identificationHeader) })
	if err != nil {
		return nil, err
	}
	setup, err := readSetup(s.packets)
	if err != nil {
		return nil, err
	}
	d := newDecoder(setup)
	t := &track.Track{Rate: setup.rate, Channels: setup.channels, Decode: d.decode}
	total, origin, previousSize := 0, int64(0), 0
	for i := headerPackets; i < len(s.packets); i++ {
		if mode, ok := setup.modeOf(&bitReader{data: s.packets[i]}); ok {
			d.packets, t.Starts = append(d.packets, s.packets[i]), append(t.Starts, int32(total))
			size := setup.spectrumSizes[mode.long]
			if previousSize > 0 {
				total += previousSize/2 + size/2
			}
			previousSize = size
		}
		if i+1 == s.first.packets {
			origin = s.first.granule - int64(total)
		}
	}

	// The first page may ask to drop a lead-in, and the last the padding. If they are one, it is padding.
	if s.first == s.last {
		origin = max(origin, 0)
	}
	leadIn := -min(max(origin, -int64(total)), 0)
	for i := range t.Starts {
		t.Starts[i] -= int32(leadIn)
	}
	if t.Length = int(min(s.last.granule-max(origin, 0), int64(total)-leadIn)); t.Length <= 0 {
		return nil, errors.New("it has no samples")
	}
	return t, nil
}

type decoder struct {
	*setup
	packets    [][]byte
	transforms [2]*dsp.DCT4
	slopes     [2][]float32 // the rising half of each window

	current, previous [maxChannels][]float32 // spectra, and then their transforms
	previousLong      int
	interleaved       []float32
	classes           [maxChannels][]uint8
}

func newDecoder(s *setup) *decoder {
	longest := s.spectrumSizes[1]
	d := &decoder{setup: s, interleaved: make([]float32, s.channels*longest)}
	for long, size := range s.spectrumSizes {
		d.transforms[long] = dsp.NewDCT4(size)
		for i := range size {
			sine := dsp.SinPi(float64(2*i+1) / float64(4*size))
			d.slopes[long] = append(d.slopes[long], float32(dsp.SinPi(dsp.Mul(dsp.Mul(sine, sine), 0.5))))
		}
	}
	for channel := range s.channels {
		d.current[channel], d.previous[channel] = make([]float32, longest), make([]float32, longest)
		d.classes[channel] = make([]uint8, s.channels*longest+maxDimensions)
	}
	return d
}

// decode appends the sound from the centre of the block before to the centre of this one. So a packet needs only its
// predecessor, and the first gives nothing.
func (d *decoder) decode(out []int16, packet int) []int16 {
	r := &bitReader{data: d.packets[packet]}
	mode, _ := d.modeOf(r)
	r.position += 2 * mode.long // the sizes of the neighbouring blocks, which the index knows
	size, previousSize := d.spectrumSizes[mode.long], d.spectrumSizes[d.previousLong]
	for channel := range d.channels {
		d.current[channel] = d.current[channel][:size]
		clear(d.current[channel])
	}
	d.readSpectra(r, mode.mapping)

	start, count := len(out), (previousSize/2+size/2)*d.channels
	out = slices.Grow(out, count)[:start+count]
	for channel := range d.channels {
		d.transforms[mode.long].Transform(d.current[channel])
		overlap(out[start+channel:], d.channels, d.previous[channel][:previousSize], d.current[channel], d.slopes[mode.long&d.previousLong])
	}
	d.current, d.previous, d.previousLong = d.previous, d.current, mode.long
	if packet == 0 {
		return out[:start] // it has nothing to overlap with
	}
	return out
}

// readSpectra follows the specification's order: floors, residues, inverse coupling, and the product of floor and
// residue. If either of two coupled channels is audible, both residues are coded, since each is needed to recover the
// other.
func (d *decoder) readSpectra(r *bitReader, m *mapping) {
	var curves [maxChannels]curve
	var audible [maxChannels]bool
	for channel := range d.channels {
		audible[channel] = m.floors[m.submapOf[channel]].read(r, &curves[channel])
	}
	coded := audible
	for _, pair := range m.couplings {
		either := coded[pair[0]] || coded[pair[1]]
		coded[pair[0]], coded[pair[1]] = either, either
	}
	for submap, residue := range m.residues {
		spectra, members := make([][]float32, 0, maxChannels), make([][]float32, 0, maxChannels)
		for channel := range d.channels {
			if m.submapOf[channel] == submap {
				if members = append(members, d.current[channel]); coded[channel] {
					spectra = append(spectra, d.current[channel])
				}
			}
		}
		switch {
		case len(spectra) == 0:
		case residue.layout == interleaving && len(members) > 1:
			d.readInterleaved(r, residue, members)
		default:
			residue.read(r, spectra, &d.classes)
		}
	}
	for _, pair := range slices.Backward(m.couplings) {
		uncouple(d.current[pair[0]], d.current[pair[1]])
	}
	for channel := range d.channels {
		if audible[channel] {
			m.floors[m.submapOf[channel]].apply(&curves[channel], d.current[channel])
		} else {
			clear(d.current[channel])
		}
	}
}

// readInterleaved reads a residue of type 2, which codes its channels as one vector.
func (d *decoder) readInterleaved(r *bitReader, residue *residue, spectra [][]float32) {
	all := d.interleaved[:len(spectra)*len(spectra[0])]
	clear(all)
	residue.read(r, [][]float32{all}, &d.classes)
	for channel, spectrum := range spectra {
		for i := range spectrum {
			spectrum[i] = all[i*len(spectra)+channel]
		}
	}
}

// uncouple turns a square-polar pair of spectra back into two channels.
func uncouple(magnitudes, angles []float32) {
	for i, magnitude := range magnitudes {
		angle := angles[i]
		difference := angle
		if magnitude > 0 {
			difference = -angle
		}
		if angle > 0 {
			angles[i] = magnitude + difference
		} else {
			magnitudes[i], angles[i] = magnitude-difference, magnitude
		}
	}
}

// overlap writes the sound from the centre of one block to the centre of the next. Each transform
// unfolds outwards from the seam between them, and the slope crossfades the two.
func overlap(out []int16, stride int, previous, current, slope []float32) {
	seam, last, reach := len(previous)/2, len(current)-1, len(slope)/2
	for i := range reach {
		fading, rising := previous[i], current[last-i]
		low, high := slope[reach-1-i], slope[reach+i]
		out[(seam-1-i)*stride] = dsp.Sample(dsp.Mul(rising, low) - dsp.Mul(fading, high))
		out[(seam+i)*stride] = dsp.Sample(-dsp.Mul(rising, high) - dsp.Mul(fading, low))
	}
	for i := reach; i < seam; i++ {
		out[(seam-1-i)*stride] = dsp.Sample(-previous[i])
	}
	for i := reach; i < len(current)/2; i++ {
		out[(seam+i)*stride] = dsp.Sample(-current[last-i])
	}
}
