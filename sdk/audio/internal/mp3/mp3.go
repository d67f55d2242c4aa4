// Package mp3 decodes MPEG-1, 2 and 2.5 Layer III, to the same samples on every machine.
//
// A frame holds one or two granules of 576 spectral lines a channel. Its side information says how
// they are coded in the main data, which may begin in earlier frames. The lines are scaled band by
// band, unmixed into left and right, and run through two filter banks.
//
// hajimehoshi/go-mp3 is not used because it refuses 8 to 12 kHz and misreads 22.05 kHz.
//
// The file may come from a stranger's cartridge: a damaged frame decodes to noise, in bounded time.
//
// The files follow a frame's way: frame.go finds it, side.go reads its side information, lines.go its Huffman codes
// and scale factors, stereo.go undoes joint stereo, and filter.go makes samples. Borrowing from earlier frames is what
// the standard calls the bit reservoir.
package mp3

import (
	"errors"
	"fmt"
	"slices"

	"github.com/prometeu-go/prometeu/sdk/audio/internal/track"
)

const granuleSize = 576

type spectrum [granuleSize]float32

// Open indexes a file, without decoding it.
func Open(file []byte) (*track.Track, error) {
	if first := firstHeader(file); first.synced() && !first.playable() {
		return nil, errors.New("it is MPEG Layer I or II, or has a free bit rate; encode it again")
	}
	frames, err := split(file)
	if err != nil {
		return nil, err
	}
	h := frames[0].header()
	summary, present := frames[0].summary()
	if present {
		frames = frames[1:]
	}
	// Some encoders count the summary's own frame.
	if len(frames) < summary.frames-1 {
		return nil, fmt.Errorf("it is cut short: it has %d of its %d frames", len(frames), summary.frames)
	}
	frameSize, leadIn := h.granules()*granuleSize, summary.delay+decoderDelay
	d := &decoder{frames: frames, layouts: newLayouts(h)}
	t := &track.Track{Rate: h.rate(), Channels: h.channels(), Decode: d.decode}
	if t.Length = len(frames)*frameSize - summary.delay - max(summary.padding, decoderDelay); t.Length <= 0 {
		return nil, errors.New("it has no samples")
	}
	for i := range frames {
		t.Starts = append(t.Starts, int32(i*frameSize-leadIn))
	}
	return t, nil
}

type decoder struct {
	frames   []frame
	layouts  [layoutCount][]band
	banks    [2]filterBank
	mainData []byte
}

func (d *decoder) decode(out []int16, index int) []int16 {
	if index == 0 {
		d.banks = [2]filterBank{}
	}
	h := d.frames[index].header()
	side := readSideInfo(d.frames[index], &d.layouts)
	r, complete := d.gather(index, side.mainDataBegin)
	var factors [2]scaleFactors
	for number := range h.granules() {
		var spectra [2]spectrum
		granules := side.granules[number][:h.channels()]
		for channel := 0; complete && channel < len(granules); channel++ {
			g := &granules[channel]
			end := r.position + g.bitCount
			g.readScaleFactors(r, &factors[channel])
			g.readLines(r, end, &spectra[channel])
			g.scale(&factors[channel], &spectra[channel])
			r.position = end
		}
		if h.midSide() || h.intensity() {
			unmix(h, &granules[1], &factors[1], &spectra)
		}
		start := len(out)
		out = slices.Grow(out, granuleSize*len(granules))[:start+granuleSize*len(granules)]
		for channel := range granules {
			d.banks[channel].synthesize(&granules[channel], &spectra[channel], out[start+channel:], len(granules))
		}
	}
	return out
}

// gather joins a frame's main data to the bytes that it borrows from the frames before.
// In a file that was cut from a longer one, the first frames lack them.
func (d *decoder) gather(index, borrowed int) (r *bitReader, complete bool) {
	first, available := index, 0
	for available < borrowed && first > max(index-borrowed, 0) {
		first--
		available += len(d.frames[first].mainData())
	}
	d.mainData = d.mainData[:0]
	for _, f := range d.frames[first : index+1] {
		d.mainData = append(d.mainData, f.mainData()...)
	}
	return &bitReader{d.mainData, 8 * (available - borrowed)}, available >= borrowed
}
