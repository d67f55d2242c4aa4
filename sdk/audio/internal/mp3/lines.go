package mp3

import (
	"math"
	"strings"
	"sync"

	"github.com/prometeu-go/prometeu/sdk/audio/internal/dsp"
	"github.com/prometeu-go/prometeu/sdk/audio/internal/huffman"
)

// scaleFactors has a value for each band, and the width that it was coded in.
type scaleFactors [maxBands]struct{ value, bits int }

func (g *granule) readScaleFactors(r *bitReader, factors *scaleFactors) {
	rest := factors[:]
	for _, group := range g.factorGroups {
		for i := 0; !group.shared && i < group.count; i++ {
			rest[i].value, rest[i].bits = r.read(group.bits), group.bits
		}
		rest = rest[group.count:]
	}
	clear(rest)
}

// A code maps codewords to small numbers, packed into a byte.
type code struct {
	*huffman.Code
	symbols []uint8
}

func (c *code) read(r *bitReader) int {
	entry, length := c.Decode(r.peek())
	r.position += length
	return int(c.symbols[entry])
}

var codes = sync.OnceValue(func() (parsed [len(codeTexts)]*code) {
	const digits = "0123456789abcdefghij"
	for table, text := range codeTexts {
		if text == "" {
			continue
		}
		c := &code{}
		var lengths []uint8
		for word := range strings.FieldsSeq(text) {
			digit := func(i int) uint8 { return uint8(strings.IndexByte(digits, word[i])) }
			c.symbols, lengths = append(c.symbols, digit(0)<<4|digit(1)), append(lengths, digit(2))
		}
		var err error
		if c.Code, err = huffman.New(lengths); err != nil {
			panic(err)
		}
		parsed[table] = c
	}
	return parsed
})

// magnitudes holds n^(4/3) for every n that can be coded.
var magnitudes = sync.OnceValue(func() []float32 {
	table, root := make([]float32, 15+1<<13), 1.0
	for n := 1; n < len(table); n++ {
		for range 4 { // Newton's method, from the cube root of n-1
			root = (root + root + float64(n)/dsp.Mul(root, root)) / 3
		}
		table[n] = float32(dsp.Mul(float64(n), root))
	}
	return table
})

// readLines reads the large lines in pairs, then small ones in fours until the bits run out.
func (g *granule) readLines(r *bitReader, endBit int, lines *spectrum) {
	codes, magnitudes := codes(), magnitudes()
	readLine := func(size, extraBits int) float32 {
		if size == 0 {
			return 0
		}
		if size == 15 {
			size += r.read(extraBits)
		}
		if r.flag() {
			return -magnitudes[size]
		}
		return magnitudes[size]
	}
	at := 0
	for _, region := range g.regions {
		pairs, extraBits := codes[region.table], 0
		if region.table >= 16 {
			pairs, extraBits = codes[region.table&^7], escapeBits[region.table-16]
		}
		for ; pairs != nil && at < region.end; at += 2 {
			pair := pairs.read(r)
			lines[at] = readLine(pair>>4, extraBits)
			lines[at+1] = readLine(pair&15, extraBits)
		}
		at = region.end
	}
	for quads := codes[firstQuadTable+g.quadTable]; at < granuleSize && r.position < endBit; at += 4 {
		quad, sizes := lines[at:min(at+4, granuleSize)], quads.read(r)
		for i := range quad {
			quad[i] = readLine(sizes>>(3-i)&1, 0)
		}
		if r.position > endBit {
			clear(quad)
		}
	}
}

// quarterPower returns 2^(n/4).
func quarterPower(n int) float32 {
	return float32(math.Ldexp([...]float64{1, 1.189207115002721, math.Sqrt2, 1.681792830507429}[n&3], n>>2))
}

// scale is requantization: each band is multiplied by 2 to the power of a quarter of its gain. 210 is the standard's
// bias.
func (g *granule) scale(factors *scaleFactors, lines *spectrum) {
	for i, b := range g.bands {
		factor := factors[i].value
		if g.preemphasis && b.window == longWindow {
			factor += preemphasis[i]
		}
		gain := quarterPower(g.gain - 210 - g.windowGains[b.window] - factor<<g.factorShift)
		for line := b.start; line < b.end; line++ {
			lines[line] = dsp.Mul(lines[line], gain)
		}
	}
}
