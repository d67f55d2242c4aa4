package gfx

// The kernels are the three loops that touch most pixels: fill, blend and fade. These are
// their plain forms; kernels_amd64.s does the same with AVX2, and kernels_words.go with 64-bit words.
// No area given to one is empty.

// vectorPixels is how many pixels a vector kernel handles at once.
const vectorPixels = 16

func (f *Frame) rowOf(where area, y int) []Color {
	return f.Row(y)[where.x.from:where.x.until]
}

func fillPortable(frame *Frame, where area, color Color) {
	first := frame.rowOf(where, where.y.from)
	for x := range first {
		first[x] = color
	}
	for y := where.y.from + 1; y < where.y.until; y++ {
		copy(frame.rowOf(where, y), first)
	}
}

// blendPortable draws an image's opaque pixels, from the one at index first. Each row
// starts rowStep pixels after the last, and is read backward if mirrored.
func blendPortable(frame *Frame, where area, img *Image, first, rowStep int, mirrored bool) {
	step := 1
	if mirrored {
		step = -1
	}
	pixels := img.Pixels
	alpha := img.Alpha[:len(pixels)]
	for y := where.y.from; y < where.y.until; y++ {
		row, source := frame.rowOf(where, y), first
		for x, old := range row {
			mask := Color(int8(alpha[source]) >> 7)
			row[x] = old&^mask | pixels[source]&mask
			source += step
		}
		first += rowStep
	}
}

const fullFade = 255

// fading is a fade's arithmetic: a channel becomes (old*keep + its addend) / fullFade.
type fading struct{ keep, red, green, blue uint16 }

func newFading(target Color, amount uint16) fading {
	addend := func(channel Color) uint16 { return uint16(channel)*amount + fullFade/2 }
	return fading{fullFade - amount, addend(target >> 11), addend(target >> 5 & 0x3F), addend(target & 0x1F)}
}

func fadePortable(frame *Frame, where area, by fading) {
	for y := where.y.from; y < where.y.until; y++ {
		row := frame.rowOf(where, y)
		for x, old := range row {
			red := (uint16(old>>11)*by.keep + by.red) / fullFade
			green := (uint16(old>>5&0x3F)*by.keep + by.green) / fullFade
			blue := (uint16(old&0x1F)*by.keep + by.blue) / fullFade
			row[x] = Color(red<<11 | green<<5 | blue)
		}
	}
}
