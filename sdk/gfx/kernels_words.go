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
func quadAt(base unsafe.Pointer, offset int) uint64  { return uint64(*(*uint32)(unsafe.Add(base, offset))) }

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

func fillWords(frame *Frame, where area, color Color) {
	pixels := uint64(color) * laneOnes
	for x, width := 0, where.x.length(); x < width; x += vectorPixels {
		a, b, c, d := lanes(width-x), lanes(width-x-4), lanes(width-x-8), lanes(width-x-12)
		top := unsafe.Pointer(&frame[where.first()+x])
		for y := range where.y.length() {
			row := unsafe.Add(top, 2*Width*y)
			merge(wordAt(row, 0), pixels, a)
			merge(wordAt(row, 8), pixels, b)
			merge(wordAt(row, 16), pixels, c)
			merge(wordAt(row, 24), pixels, d)
		}
	}
}

func blendWords(frame *Frame, where area, img *Image, first, rowStep int, mirrored bool) {
	pixels, alphas, height := unsafe.Pointer(&img.Pixels[first]), unsafe.Pointer(&img.Alpha[first]), where.y.length()
	for x, width := 0, where.x.length(); x < width; x += vectorPixels {
		a, b, c, d := lanes(width-x), lanes(width-x-4), lanes(width-x-8), lanes(width-x-12)
		top := unsafe.Pointer(&frame[where.first()+x])
		for y := 0; y < height && !mirrored; y++ {
			row, from, alpha := unsafe.Add(top, 2*Width*y), unsafe.Add(pixels, 2*(y*rowStep+x)), unsafe.Add(alphas, y*rowStep+x)
			merge(wordAt(row, 0), *wordAt(from, 0), spread(quadAt(alpha, 0))&a)
			merge(wordAt(row, 8), *wordAt(from, 8), spread(quadAt(alpha, 4))&b)
			merge(wordAt(row, 16), *wordAt(from, 16), spread(quadAt(alpha, 8))&c)
			merge(wordAt(row, 24), *wordAt(from, 24), spread(quadAt(alpha, 12))&d)
		}
		for y := 0; y < height && mirrored; y++ {
			last := y*rowStep - x - (vectorPixels - 1)
			row, from, alpha := unsafe.Add(top, 2*Width*y), unsafe.Add(pixels, 2*last), unsafe.Add(alphas, last)
			merge(wordAt(row, 0), reversed(*wordAt(from, 24)), reversed(spread(quadAt(alpha, 12)))&a)
			merge(wordAt(row, 8), reversed(*wordAt(from, 16)), reversed(spread(quadAt(alpha, 8)))&b)
			merge(wordAt(row, 16), reversed(*wordAt(from, 8)), reversed(spread(quadAt(alpha, 4)))&c)
			merge(wordAt(row, 24), reversed(*wordAt(from, 0)), reversed(spread(quadAt(alpha, 0)))&d)
		}
	}
}
