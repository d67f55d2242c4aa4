package gfx

import (
	"math/bits"
	"strings"
	"unicode/utf8"
)

// TextWidth is the width in pixels of the longest line of text.
func TextWidth(text string) int {
	longest := 0
	for line := range strings.SplitSeq(text, "\n") {
		cells := 0
		for i := range len(line) {
			if utf8.RuneStart(line[i]) {
				cells++
			}
		}
		longest = max(longest, cells)
	}
	return longest * CharWidth
}

// Text paints text in the built-in font, with its first cell's top left corner at (x, y).
func (c *Canvas) Text(text string, x, y, color int64) {
	c.TextScaled(text, x, y, color, 1)
}

// TextScaled paints text with each pixel of the font a square of scale x scale pixels.
func (c *Canvas) TextScaled(text string, x, y, color, scale int64) {
	if !c.hasSize(scale, scale) {
		return
	}
	x, y = c.toScreen(x, y)
	pen := pen{canvas: c, font: builtInFont(), paint: c.color(color), scale: uint64(scale)}
	for line := range strings.SplitSeq(text, "\n") {
		if y >= int64(c.clip.y.until) {
			return
		}
		y = pen.place(pen.rows[:], c.clip.y, y)
		if pen.rows[0] < pen.rows[LineHeight] {
			pen.drawLine(line, x)
		}
	}
}

// pen draws text one cell at a time. It holds where on the screen, within the clip,
// each row and column of the current cell begins, and where the last ones end.
type pen struct {
	canvas  *Canvas
	font    *font
	paint   Color
	scale   uint64
	rows    [LineHeight + 1]int
	columns [CharWidth + 1]int
}

// place sets the edges of a cell that begins at position, and returns where the next cell begins.
func (p *pen) place(edges []int, clip span, position int64) int64 {
	edges[0] = clip.clamp(position)
	for i := 1; i < len(edges); i++ {
		position = advance(position, p.scale)
		edges[i] = clip.clamp(position)
	}
	return position
}

func (p *pen) drawLine(line string, x int64) {
	clip := p.canvas.clip.x
	plain := p.scale == 1 && p.rows[LineHeight]-p.rows[0] == LineHeight
	for i := 0; i < len(line) && x < int64(clip.until); i++ {
		if !utf8.RuneStart(line[i]) {
			continue
		}
		shape := p.font.first(line[i:])
		if plain && x >= int64(clip.from) && x+CharWidth <= int64(clip.until) {
			p.drawWhole(shape, int(x))
			x += CharWidth
		} else if x = p.place(p.columns[:], clip, x); p.columns[0] < p.columns[CharWidth] {
			p.drawPlaced(shape)
		}
	}
}

// drawWhole draws a glyph that is neither clipped nor scaled.
func (p *pen) drawWhole(shape glyph, x int) {
	cell := p.canvas.frame[p.rows[0]*Width+x:]
	for ; shape != 0; shape &= shape - 1 {
		bit := uint(bits.TrailingZeros64(uint64(shape)))
		cell[bit/CharWidth*(Width-CharWidth)+bit] = p.paint
	}
}

// drawPlaced draws a glyph between the pen's edges, as a rectangle for each run of ink.
func (p *pen) drawPlaced(shape glyph) {
	for row := range LineHeight {
		ink := uint8(shape>>(row*CharWidth)) & (1<<CharWidth - 1)
		for ink != 0 {
			from := bits.TrailingZeros8(ink)
			until := from + bits.TrailingZeros8(^(ink >> from))
			p.canvas.fill(area{span{p.columns[from], p.columns[until]}, span{p.rows[row], p.rows[row+1]}}, p.paint)
			ink &^= 1<<until - 1
		}
	}
}
