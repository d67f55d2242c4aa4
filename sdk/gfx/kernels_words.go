package gfx

import "unsafe"

// These kernels do four pixels at a time in a 64-bit word, for processors with no vector form here: a browser's above all.
// Like the vector kernels they work on strips of vectorPixels columns, and need that much room past an area. Their
// rows are unrolled and have no branch, since Go's wasm pays dearly for each jump.

// laneOnes has the lowest bit of each of a word's four pixels.
const laneOnes = 0x0001_0001_0001_0001

// lanes gives laneOnes for the first so many pixels of a word.
func lanes(count int) uint64 { return laneOnes &^ (^uint64(0) << (16 * max(count, 0))) }

func wordAt(base unsafe.Pointer, offset int) *uint64 { return (*uint64)(unsafe.Add(base, offset)) }
func quadAt(base unsafe.Pointer, offset int) uint64 {
	return uint64(*(*uint32)(unsafe.Add(base, offset)))
}

// spread moves the top bits of four alphas to where laneOnes has its bits. Its other bits are noise.
func spread(alphas uint64) uint64 {
	alphas = (alphas | alphas<<16) & 0x0000_8080_0000_8080
	return (alphas | alphas<<8) >> 7
}

// reversed gives a word's four pixels in the opposite order.
func reversed(word uint64) uint64 {
	const evenLanes = 0x0000_FFFF_0000_FFFF
	word = word<<32 | word>>32
	return word&evenLanes<<16 | word>>16&evenLanes
}

// merge replaces the pixels of a word whose lanes are chosen.
func merge(target *uint64, pixels, chosen uint64) { *target ^= (*target ^ pixels) & (chosen * 0xFFFF) }

func fillWords(target *surface, where area, color Color) {
	pixels, stride := uint64(color)*laneOnes, 2*target.width
	for x, width := 0, where.x.length(); x < width; x += vectorPixels {
		a, b, c, d := lanes(width-x), lanes(width-x-4), lanes(width-x-8), lanes(width-x-12)
		top := unsafe.Pointer(&target.pixels[target.first(where)+x])
		isWhole, end := width-x >= vectorPixels, stride*where.y.length()
		for offset := 0; offset < end && isWhole; offset += stride {
			row := unsafe.Add(top, offset)
			*wordAt(row, 0), *wordAt(row, 8), *wordAt(row, 16), *wordAt(row, 24) = pixels, pixels, pixels, pixels
		}
		for offset := 0; offset < end && !isWhole; offset += stride {
			row := unsafe.Add(top, offset)
			merge(wordAt(row, 0), pixels, a)
			merge(wordAt(row, 8), pixels, b)
			merge(wordAt(row, 16), pixels, c)
			merge(wordAt(row, 24), pixels, d)
		}
	}
}

func stampWords(target *surface, where area, img source) {
	pixels, alphas, height := unsafe.Pointer(&img.Pixels[img.first]), unsafe.Pointer(&img.Alpha[img.first]), where.y.length()
	stride, rowStep, mirrored := 2*target.width, img.rowStep, img.mirrored
	for x, width := 0, where.x.length(); x < width; x += vectorPixels {
		a, b, c, d := lanes(width-x), lanes(width-x-4), lanes(width-x-8), lanes(width-x-12)
		top := unsafe.Pointer(&target.pixels[target.first(where)+x])
		for y := 0; y < height && !mirrored; y++ {
			row, from, alpha := unsafe.Add(top, stride*y), unsafe.Add(pixels, 2*(y*rowStep+x)), unsafe.Add(alphas, y*rowStep+x)
			merge(wordAt(row, 0), *wordAt(from, 0), spread(quadAt(alpha, 0))&a)
			merge(wordAt(row, 8), *wordAt(from, 8), spread(quadAt(alpha, 4))&b)
			merge(wordAt(row, 16), *wordAt(from, 16), spread(quadAt(alpha, 8))&c)
			merge(wordAt(row, 24), *wordAt(from, 24), spread(quadAt(alpha, 12))&d)
		}
		for y := 0; y < height && mirrored; y++ {
			last := y*rowStep - x - (vectorPixels - 1)
			row, from, alpha := unsafe.Add(top, stride*y), unsafe.Add(pixels, 2*last), unsafe.Add(alphas, last)
			merge(wordAt(row, 0), reversed(*wordAt(from, 24)), reversed(spread(quadAt(alpha, 12)))&a)
			merge(wordAt(row, 8), reversed(*wordAt(from, 16)), reversed(spread(quadAt(alpha, 8)))&b)
			merge(wordAt(row, 16), reversed(*wordAt(from, 8)), reversed(spread(quadAt(alpha, 4)))&c)
			merge(wordAt(row, 24), reversed(*wordAt(from, 0)), reversed(spread(quadAt(alpha, 0)))&d)
		}
	}
}

// Mixing gives each pixel a weight of its own, so there a word holds one pixel, with a lane for each channel.
const channelOnes = 0x0001_0001_0001

func unpacked(pixel Color) uint64 {
	word := uint64(pixel)
	return word&0x1F | word&0x07E0<<11 | word&0xF800<<21
}

func packed(channels uint64) Color {
	return Color(channels&0x1F | channels>>11&0x07E0 | channels>>21&0xF800)
}

// lanesOver255 is over255 in each lane, or of a lone number under 65536.
func lanesOver255(channels uint64) uint64 {
	channels += 128 * channelOnes
	return (channels + channels>>8&(0xFF*channelOnes)) >> 8 & (0xFF * channelOnes)
}

func mixWords(target *surface, where area, from source, with *brush) {
	if Blend(with.mode) == BlendMultiply {
		mixPortable(target, where, from, with)
		return
	}
	if *with == plainBrush && !from.mirrored {
		if from.soft && target.alpha == nil {
			mixPlainWords(target, where, from)
			return
		}
		if !from.soft && target.alpha != nil {
			stampWords(target, where, from)
			stampAlphaWords(target, where, from)
			return
		}
	}
	// These masks take the place of branches.
	var hard, add uint64
	if !from.soft {
		hard = 0xFF
	}
	if Blend(with.mode) == BlendAdd {
		add = 0xFF
	}
	red, green, blue, strength := uint64(with.red), uint64(with.green), uint64(with.blue), uint64(with.alpha)
	pixels, alphas, step, onCanvas := from.Pixels, from.Alpha[:len(from.Pixels)], from.step(), target.alpha != nil
	for y := where.y.from; y < where.y.until; y++ {
		row, index, dither := target.rowOf(where, y), from.first-step, with.ditherLanes(where.x.from, y)*0xFF
		for x, old := range row {
			index += step
			alpha := uint64(alphas[index])
			alpha = (alpha&^hard | -(alpha>>7)&hard) & (dither >> (x & 3 * 16))
			weight := lanesOver255(alpha * strength)
			if weight == 0 {
				continue
			}
			if onCanvas {
				under, share := target.cover(y*target.width+where.x.from+x, uint32(weight))
				old, weight = under, uint64(share)
			}
			color := uint64(pixels[index])
			tinted := lanesOver255(color>>11*red<<32 | color>>5&0x3F*green<<16 | color&0x1F*blue)
			// Add is the same sum with all of the old colour kept. What then passes a channel's top fills the channel.
			sum := lanesOver255(unpacked(old)*((opaque-weight)|add) + tinted*weight)
			over := sum & 0x0020_0040_0020
			row[x] = packed(sum | (over - (over>>5&0x0001_0000_0001 | over>>6&0x0000_0001_0000)))
		}
		from.first += from.rowStep
	}
}

// mixPlainWords is for a soft image and a plain brush on the screen.
func mixPlainWords(target *surface, where area, from source) {
	pixels, alphas := unsafe.Pointer(&from.Pixels[from.first]), unsafe.Pointer(&from.Alpha[from.first])
	top, width := unsafe.Pointer(&target.pixels[target.first(where)]), where.x.length()
	for x := 0; x < width; x += 4 {
		inside := ^(^uint64(0) << (8 * min(width-x, 4)))
		for y := range where.y.length() {
			alpha := quadAt(alphas, y*from.rowStep+x) & inside
			if alpha == 0 {
				continue
			}
			word := wordAt(top, 2*(y*target.width+x))
			old, over := *word, *wordAt(pixels, 2*(y*from.rowStep+x))
			a, b, c, d := alpha&0xFF, alpha>>8&0xFF, alpha>>16&0xFF, alpha>>24
			*word = uint64(packed(lanesOver255(unpacked(Color(old))*(opaque-a)+unpacked(Color(over))*a))) |
				uint64(packed(lanesOver255(unpacked(Color(old>>16))*(opaque-b)+unpacked(Color(over>>16))*b)))<<16 |
				uint64(packed(lanesOver255(unpacked(Color(old>>32))*(opaque-c)+unpacked(Color(over>>32))*c)))<<32 |
				uint64(packed(lanesOver255(unpacked(Color(old>>48))*(opaque-d)+unpacked(Color(over>>48))*d)))<<48
		}
	}
}

// stampAlphaWords makes a canvas opaque wherever stamp copies a pixel, eight at a time.
func stampAlphaWords(target *surface, where area, from source) {
	const byteOnes = 0x0101_0101_0101_0101
	alphas, top := unsafe.Pointer(&from.Alpha[from.first]), unsafe.Pointer(&target.alpha[target.first(where)])
	for x, width := 0, where.x.length(); x < width; x += 8 {
		inside := byteOnes &^ (^uint64(0) << (8 * (width - x)))
		for y := range where.y.length() {
			*wordAt(top, y*target.width+x) |= *wordAt(alphas, y*from.rowStep+x) >> 7 & inside * 0xFF
		}
	}
}

// stretchWords gathers four columns at a time, and repeats a row by storing its word again.
func stretchWords(strip, img *Image, columns, rows []int32) {
	var lanes [vectorPixels]int
	for x, column := range columns {
		lanes[x%vectorPixels] = int(column)
	}
	toPixels, toAlphas := unsafe.Pointer(&strip.Pixels[0]), unsafe.Pointer(&strip.Alpha[0])
	for x := 0; x < len(columns); x += 4 {
		a, b, c, d := lanes[x], lanes[x+1], lanes[x+2], lanes[x+3]
		var pixels uint64
		var alphas uint32
		previous := int32(-1)
		for y, offset := range rows {
			if offset != previous {
				from, alpha := img.Pixels[offset:], img.Alpha[offset:]
				pixels = uint64(from[a]) | uint64(from[b])<<16 | uint64(from[c])<<32 | uint64(from[d])<<48
				alphas = uint32(alpha[a]) | uint32(alpha[b])<<8 | uint32(alpha[c])<<16 | uint32(alpha[d])<<24
			}
			previous = offset
			*wordAt(toPixels, 2*(y*vectorPixels+x)), *(*uint32)(unsafe.Add(toAlphas, y*vectorPixels+x)) = pixels, alphas
		}
	}
}
