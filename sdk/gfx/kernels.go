package gfx

// The kernels are the loops that touch most pixels: fill, stamp, mix, fade, stretch and turn. These are
// their plain forms; kernels_amd64.s does the same with AVX2, and kernels_words.go with 64-bit words.
// No area given to one is empty.

// vectorPixels is how many pixels a vector kernel handles at once.
const vectorPixels = 16

func fillPortable(target *surface, where area, color Color) {
	first := target.rowOf(where, where.y.from)
	for x := range first {
		first[x] = color
	}
	for y := where.y.from + 1; y < where.y.until; y++ {
		copy(target.rowOf(where, y), first)
	}
}

func (s *source) step() int {
	if s.mirrored {
		return -1
	}
	return 1
}

// stampPortable copies the pixels whose alpha is at least 128. It is mix for a hard image and a plain brush on the screen.
func stampPortable(target *surface, where area, from source) {
	for y := where.y.from; y < where.y.until; y++ {
		row, index := target.rowOf(where, y), from.first
		for x, old := range row {
			mask := Color(int8(from.Alpha[index]) >> 7)
			row[x] = old&^mask | from.Pixels[index]&mask
			index += from.step()
		}
		from.first += from.rowStep
	}
}

// over255 divides by 255, to the nearest.
func over255(n uint32) uint32 { return (n + 127) / 255 }

// mixPortable paints as the contract's introduction says, to the letter.
func mixPortable(target *surface, where area, from source, with *brush) {
	for y := where.y.from; y < where.y.until; y++ {
		index := from.first
		for x := where.x.from; x < where.x.until; x++ {
			alpha := from.Alpha[index]
			if !from.soft {
				alpha = uint8(int8(alpha) >> 7)
			}
			if cover := over255(uint32(alpha) * uint32(with.alpha)); cover != 0 && with.ditherLanes(x, y)&1 != 0 {
				target.mixPixel(y*target.width+x, with.tinted(from.Pixels[index]), cover, Blend(with.mode))
			}
			index += from.step()
		}
		from.first += from.rowStep
	}
}

// cover adds to a canvas pixel's alpha. It gives the colour that was there, and how much the new one weighs against that.
func (s *surface) cover(index int, cover uint32) (old Color, weight uint32) {
	under := uint32(s.alpha[index])
	total := cover + over255(under*(opaque-cover))
	s.alpha[index] = uint8(total)
	if under == 0 {
		return 0, opaque
	}
	return s.pixels[index], (cover*opaque + total/2) / total
}

func (s *surface) mixPixel(index int, color Color, cover uint32, mode Blend) {
	old, weight := s.pixels[index], cover
	if s.alpha != nil && mode != BlendMultiply {
		old, weight = s.cover(index, cover)
	}
	oldRed, oldGreen, oldBlue := old.split()
	red, green, blue := color.split()
	switch mode {
	case BlendAdd:
		s.pixels[index] = join(min(oldRed+over255(red*weight), 31), min(oldGreen+over255(green*weight), 63),
			min(oldBlue+over255(blue*weight), 31))
		return
	case BlendMultiply:
		wide := color.widen()
		red, green, blue = over255(oldRed*uint32(wide.R)), over255(oldGreen*uint32(wide.G)), over255(oldBlue*uint32(wide.B))
	}
	keep := opaque - weight
	s.pixels[index] = join(over255(oldRed*keep+red*weight), over255(oldGreen*keep+green*weight), over255(oldBlue*keep+blue*weight))
}

const fullFade = 255

// fading is a fade's arithmetic: a channel becomes (old*keep + its addend) / fullFade.
type fading struct{ keep, red, green, blue uint16 }

func newFading(target Color, amount uint16) fading {
	addend := func(channel Color) uint16 { return uint16(channel)*amount + fullFade/2 }
	return fading{fullFade - amount, addend(target >> 11), addend(target >> 5 & 0x3F), addend(target & 0x1F)}
}

func fadePortable(target *surface, where area, by fading) {
	for y := where.y.from; y < where.y.until; y++ {
		row := target.rowOf(where, y)
		for x, old := range row {
			red := (uint16(old>>11)*by.keep + by.red) / fullFade
			green := (uint16(old>>5&0x3F)*by.keep + by.green) / fullFade
			blue := (uint16(old&0x1F)*by.keep + by.blue) / fullFade
			row[x] = Color(red<<11 | green<<5 | blue)
		}
	}
}

// stretchPortable fills a strip, vectorPixels wide, with the image's pixel at each sum of a row's offset and a column's.
// The columns are at most vectorPixels, and all lie one way from the first.
func stretchPortable(strip, img *Image, columns, rows []int32) {
	for y, offset := range rows {
		for x, column := range columns {
			strip.Pixels[y*vectorPixels+x], strip.Alpha[y*vectorPixels+x] = img.Pixels[offset+column], img.Alpha[offset+column]
		}
	}
}

// groupPixels is how many pixels a vector kernel gathers at once.
const groupPixels = 8

// bandWidth is an area's width, in whole groups.
func bandWidth(where area) int { return (where.x.length() + groupPixels - 1) &^ (groupPixels - 1) }

// turnPortable fills a band with what an area shows of the tile whose first pixel is at corner. The rest is transparent.
func turnPortable(band, img *Image, corner int, where area, u, v tileAxis) {
	width := bandWidth(where)
	clear(band.Alpha[:width*where.y.length()])
	fromPixels, stride := img.Pixels[corner:], int64(img.Width)
	fromAlpha := img.Alpha[corner:][:len(fromPixels)]
	for y := where.y.from; y < where.y.until; y++ {
		across, down := u.inRow(y), v.inRow(y)
		inside := where.x.within(across, 0, u.last).within(down, 0, v.last)
		if inside.empty() {
			continue
		}
		first := (y-where.y.from)*width + inside.from - where.x.from
		pixels, alpha := band.Pixels[first:][:inside.length()], band.Alpha[first:][:inside.length()]
		column, row := across.at(inside.from), down.at(inside.from)
		for x := range pixels {
			index := row>>texelBits*stride + column>>texelBits
			pixels[x], alpha[x] = fromPixels[index], fromAlpha[index]
			column, row = column+across.step, row+down.step
		}
	}
}
