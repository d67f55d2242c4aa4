package mp3

import (
	"math"
	"slices"

	"github.com/prometeu-go/prometeu/sdk/audio/internal/dsp"
)

// unmix turns joint stereo into left and right. With intensity stereo, the bands above the second
// channel's last line are mono, and its scale factors place them. Other bands may be mid and side.
func unmix(h header, g *granule, positions *scaleFactors, spectra *[2]spectrum) {
	first, second := &spectra[0], &spectra[1]
	var occupied [longWindow + 1]bool // whether each window has had a line, going down
	for i, b := range slices.Backward(g.bands) {
		if slices.ContainsFunc(second[b.start:b.end], func(line float32) bool { return line != 0 }) {
			occupied[b.window], occupied[longWindow] = true, true
		}
		if h.intensity() && !occupied[b.window] {
			if left, right, ok := g.intensityGains(h, positions, i); ok {
				for line := b.start; line < b.end; line++ {
					first[line], second[line] = dsp.Mul(first[line], left), dsp.Mul(first[line], right)
				}
				continue
			}
		}
		for line := b.start; h.midSide() && line < b.end; line++ {
			mid, side := first[line], second[line]
			first[line], second[line] = dsp.Mul(mid+side, math.Sqrt2/2), dsp.Mul(mid-side, math.Sqrt2/2)
		}
	}
}

// intensityGains places a band. Its highest position means that it isn't intensity-coded after all.
func (g *granule) intensityGains(h header, positions *scaleFactors, band int) (left, right float32, ok bool) {
	windows := 3
	if g.layout == longLayout {
		windows = 1
	}
	if band >= len(g.bands)-windows { // the top bands have no scale factor of their own
		band -= windows
	}
	position := positions[band].value
	if !h.lowRate() {
		sine, cosine := dsp.CosPi(6-position, 12), dsp.CosPi(position, 12)
		return sine / (sine + cosine), cosine / (sine + cosine), position < 7
	}
	left, right = 1, quarterPower(-((position + 1) / 2 << g.intensityLog))
	if position%2 == 1 {
		left, right = right, left
	}
	return left, right, positions[band].bits == 0 || position != 1<<positions[band].bits-1
}
