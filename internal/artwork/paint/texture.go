package paint

import "math"

// Ramp is a run of colours that stands in for a smooth gradient.
type Ramp []Color

var bayer = [4][4]float64{{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}}

// Band gives the colour at a position from 0 to 1, with hard edges between colours.
func (r Ramp) Band(position float64) Color {
	return r[max(0, min(len(r)-1, int(position*float64(len(r)))))]
}

// Dither is Band for the pixel at x, y, with each colour woven into the next near their border.
func (r Ramp) Dither(position float64, x, y int) Color {
	return r.Band(position + (bayer[y&3][x&3]/15-0.5)*0.6/float64(len(r)))
}

// Hash gives a number from 0 up to 1 that looks random and depends only on its arguments.
func Hash(x, y int) float64 {
	bits := uint32(x)*0x9E3779B1 ^ uint32(y)*0x85EBCA77
	bits = (bits ^ bits>>15) * 0x2C1B3C6D
	bits = (bits ^ bits>>12) * 0x297A2D39
	return float64(bits^bits>>15) / (1 << 32)
}

// Skyline gives a rough height from 0 to 1 at each position. It has about that many peaks between
// positions 0 and 1, and then repeats, so that pictures made from it tile.
func Skyline(position float64, peaks, seed int) float64 {
	height := 0.0
	for octave, weight := range []float64{0.64, 0.24, 0.08, 0.04} {
		count := peaks << octave
		whole, part := math.Modf(position * float64(count))
		left, right := Hash(int(whole)%count, seed+octave), Hash((int(whole)+1)%count, seed+octave)
		height += weight * (left + (right-left)*part)
	}
	return height
}

// Wave is a sine with a period of 1.
func Wave(phase float64) float64 { return math.Sin(2 * math.Pi * phase) }

// Fire runs from a flame's edge to its heart.
var Fire = Ramp{0xD8302C, 0xF87820, 0xFFC030, 0xFFF4B0}

// Flame draws a flickering teardrop that fills a square.
func Flame(size int, phase float64) *Canvas {
	return New(size, size).Shade(func(x, y int) Color {
		across, up := (float64(x)+0.5)/float64(size)-0.5, 0.66-(float64(y)+0.5)/float64(size)
		depth := 1 - math.Hypot(across, up)/0.34
		if up > 0 {
			sway := 0.2 * up * Wave(up*1.6-phase)
			height := 0.62 + 0.04*Wave(2*phase)
			depth = max(depth, 1-math.Abs(across-sway)/0.33-math.Pow(up/height, 1.5))
		}
		if depth <= 0 {
			return Clear
		}
		return Fire.Band(depth * 1.7)
	})
}
