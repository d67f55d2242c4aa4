package gfx

// A surface is what calls paint on: the screen, or a canvas. Kernels touch up to
// vectorPixels past its last pixel, and write back what they found there.
type surface struct {
	pixels        []Color
	alpha         []uint8 // nil for the screen, which is opaque
	width, height int
}

func (s *surface) bounds() area { return area{span{0, s.width}, span{0, s.height}} }

// first is the index of an area's top left pixel.
func (s *surface) first(where area) int { return where.y.from*s.width + where.x.from }

func (s *surface) rowOf(where area, y int) []Color {
	return s.pixels[y*s.width:][where.x.from:where.x.until]
}

// setAlpha does nothing on the screen.
func (s *surface) setAlpha(where area, alpha uint8) {
	if s.alpha == nil {
		return
	}
	first := s.alpha[s.first(where):][:where.x.length()]
	for x := range first {
		first[x] = alpha
	}
	for y := where.y.from + 1; y < where.y.until; y++ {
		copy(s.alpha[y*s.width+where.x.from:], first)
	}
}

// A source is the pixels that a kernel paints an area with. It starts at the index first.
// Each row starts rowStep pixels after the last, and is read backward if mirrored.
type source struct {
	*Image
	first, rowStep int
	mirrored       bool
}
