package mp3

import (
	"math"
	"sync"

	"github.com/prometeu-go/prometeu/sdk/audio/internal/dsp"
)

const (
	subbands = 32
	slots    = granuleSize / subbands // samples of a subband in a granule
	taps     = 16
)

type filterTables struct {
	keep, cross [8]float32 // the butterflies that cancel aliasing between subbands
	long        [slots][slots]float32
	short       [12][6]float32 // with its window
	windows     [4][2 * slots]float32
	matrix      [subbands][subbands / 2]float32
	synthesis   [taps][subbands]float32
}

var filters = sync.OnceValue(func() *filterTables {
	t := &filterTables{}
	for i, c := range [...]float64{-0.6, -0.535, -0.33, -0.185, -0.095, -0.041, -0.0142, -0.0037} {
		norm := math.Sqrt(1 + dsp.Mul(c, c))
		t.keep[i], t.cross[i] = float32(1/norm), float32(c/norm)
	}
	shortWindow := func(i int) float32 { return dsp.CosPi(2*i-11, 24) }
	for i := range t.short {
		for k := range t.short[i] {
			t.short[i][k] = dsp.Mul(shortWindow(i), dsp.CosPi((2*i+7)*(2*k+1), 24))
		}
	}
	for i := range slots {
		for k := range slots {
			t.long[i][k] = dsp.CosPi((2*i+1)*(2*k+1), 72)
		}
		// A start or stop window has one long edge and one short.
		longEdge, shortEdge, mirror := dsp.CosPi(2*i-35, 72), float32(0), 2*slots-1-i
		if i >= 12 {
			shortEdge = 1
		} else if i >= 6 {
			shortEdge = shortWindow(i - 6)
		}
		t.windows[0][i], t.windows[0][mirror] = longEdge, longEdge
		t.windows[1][i], t.windows[1][mirror] = longEdge, shortEdge
		t.windows[3][i], t.windows[3][mirror] = shortEdge, longEdge
	}
	t.windows[shortBlock] = t.windows[0] // for the long subbands of a mixed block
	for m := range t.matrix {
		for k := range t.matrix[m] {
			t.matrix[m][k] = dsp.CosPi(m*(2*k+1), 64)
		}
	}
	for i := range taps * subbands {
		weight := synthesisWindow[min(i, taps*subbands-i)]
		if i >= len(synthesisWindow) && i%64 != 0 {
			weight = -weight
		}
		t.synthesis[i/subbands][i%subbands] = float32(weight) / 65536
	}
	return t
})

// A filterBank turns one channel's spectra into samples. It remembers under two granules.
type filterBank struct {
	overlap [subbands][slots]float32
	history [taps][2][subbands]float32
	newest  int
}

// synthesize is the standard's hybrid filter bank. In order: alias reduction between neighbouring long subbands, an
// inverse MDCT of each subband, overlap with the granule before, frequency inversion, and the polyphase filter.
func (f *filterBank) synthesize(g *granule, lines *spectrum, out []int16, stride int) {
	t := filters()
	longSubbands := g.interleaveWindows(lines) / slots
	for edge := slots; edge < longSubbands*slots; edge += slots {
		for i := range t.keep {
			below, above := lines[edge-1-i], lines[edge+i]
			lines[edge-1-i] = dsp.Mul(below, t.keep[i]) - dsp.Mul(above, t.cross[i])
			lines[edge+i] = dsp.Mul(above, t.keep[i]) + dsp.Mul(below, t.cross[i])
		}
	}
	var samples [slots][subbands]float32
	for subband := range subbands {
		var block [2 * slots]float32
		if own := lines[subband*slots:][:slots]; subband < longSubbands {
			t.unfoldLong(&block, own, &t.windows[g.blockType])
		} else {
			t.unfoldShort(&block, own)
		}
		for slot := range slots {
			sample := block[slot] + f.overlap[subband][slot]
			if subband&slot&1 != 0 {
				sample = -sample
			}
			samples[slot][subband], f.overlap[subband][slot] = sample, block[slots+slot]
		}
	}
	for slot := range samples {
		f.merge(t, &samples[slot], out[slot*subbands*stride:], stride)
	}
}

// interleaveWindows puts the short bands' lines in order of frequency. It returns where they start.
func (g *granule) interleaveWindows(lines *spectrum) (start int) {
	if g.layout == longLayout {
		return granuleSize
	}
	coded := *lines
	for _, b := range g.bands {
		if b.window == longWindow {
			start = b.end
			continue
		}
		first := b.start - b.window*(b.end-b.start) + b.window
		for i, line := range coded[b.start:b.end] {
			lines[first+3*i] = line
		}
	}
	return start
}

// unfoldLong is the windowed inverse MDCT of 18 lines. Its 36 samples are symmetric in pairs, so only half are
// computed.
func (t *filterTables) unfoldLong(block *[2 * slots]float32, lines []float32, window *[2 * slots]float32) {
	const half = slots / 2
	for i := range half {
		rising, fading := dsp.Dot(lines, t.long[half+i][:]), -dsp.Dot(lines, t.long[i][:])
		block[i], block[slots-1-i] = rising, -rising
		block[3*half-1-i], block[3*half+i] = fading, fading
	}
	for i, weight := range window {
		block[i] = dsp.Mul(block[i], weight)
	}
}

// unfoldShort is three overlapping inverse MDCTs of 6 lines, which an encoder chooses at a sharp attack, to keep the
// noise close to it.
func (t *filterTables) unfoldShort(block *[2 * slots]float32, lines []float32) {
	for window := range 3 {
		var own [6]float32
		for k := range own {
			own[k] = lines[3*k+window]
		}
		for i := range t.short {
			block[6+6*window+i] += dsp.Dot(own[:], t.short[i][:])
		}
	}
}

// merge is the polyphase filter: it turns one sample of each subband into 32 of the sound.
func (f *filterBank) merge(t *filterTables, samples *[subbands]float32, out []int16, stride int) {
	const half = subbands / 2
	var folded [2][half]float32 // for the even and the odd rows of the matrix, which are symmetric
	for k := range half {
		folded[0][k], folded[1][k] = samples[k]+samples[subbands-1-k], samples[k]-samples[subbands-1-k]
	}
	var cosines [subbands + 1]float32
	for m := range t.matrix {
		cosines[m] = dsp.Dot(folded[m&1][:], t.matrix[m][:])
	}
	f.newest = (f.newest + taps - 1) % taps
	vector := &f.history[f.newest]
	for i := range half {
		vector[0][i], vector[0][half+i] = cosines[half+i], -cosines[subbands-i]
		vector[1][i], vector[1][half+i] = -cosines[half-i], -cosines[i]
	}
	var sums [subbands]float32
	for age := range taps {
		past, weights := &f.history[(f.newest+age)%taps][age&1], &t.synthesis[age]
		for i := range sums {
			sums[i] += dsp.Mul(past[i], weights[i])
		}
	}
	for i := range sums {
		out[i*stride] = dsp.Sample(sums[i])
	}
}
