package gfx

import (
	"math/bits"
	"strings"
	"unicode/utf8"
)

// TextWidth is the width in pixels of the longest line of text, in the built-in font.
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

// Text is version 1 of the call, whose built-in font ends with Latin-1.
func (c *Canvas) Text(text string, x, y, color int64) {
	c.TextScaled(text, x, y, color, 1)
}

// TextScaled is version 1 of the call, whose built-in font ends with Latin-1.
func (c *Canvas) TextScaled(text string, x, y, color, scale int64) {
	c.write(text, x, y, textStyle{color: color, scale: scale, latin1: true})
}

// TextV2 paints text in the chosen font, with its first line's top left corner at (x, y).
func (c *Canvas) TextV2(text string, x, y, color int64) {
	c.TextScaledV2(text, x, y, color, 1)
}

// TextScaledV2 paints text with each pixel of the font a square of scale x scale pixels.
func (c *Canvas) TextScaledV2(text string, x, y, color, scale int64) {
	c.write(text, x, y, textStyle{color: color, scale: scale})
}

func (c *Canvas) write(text string, x, y int64, style textStyle) {
	if !c.hasSize(style.scale, style.scale) {
		return
	}
	x, y = c.toScreen(x, y)
	font := c.chosenFont()
	if font != nil {
		c.writeInFont(font, text, x, y, style)
		return
	}
	pen := pen{canvas: c, font: builtInFont(), latin1: style.latin1, paint: c.color(style.color), scale: uint64(style.scale)}
	if style.width == 0 {
		for line := range strings.SplitSeq(text, "\n") {
			if y = pen.nextLine(line, x, y); y >= int64(c.clip.y.until) {
				return
			}
		}
		return
	}
	pen.drawWrapped(text, x, y, style)
}

// drawWrapped takes a copy of the pen, since its loop would move the plain calls' pen to the heap.
func (p pen) drawWrapped(text string, x, y int64, style textStyle) {
	var builtIn *fontAsset
	for line := range builtIn.wrap(text, style.width) {
		// A sum that wraps around is as far off the screen.
		if y = p.nextLine(line, x+style.indent(builtIn, line), y); y >= int64(p.canvas.clip.y.until) {
			return
		}
	}
}

// nextLine draws a line, and returns where the next one begins.
func (p *pen) nextLine(line string, x, y int64) int64 {
	if y = p.place(p.rows[:], p.canvas.clip.y, y); p.rows[0] < p.rows[LineHeight] {
		p.drawLine(line, x)
	}
	return y
}

// pen draws text one cell at a time. It holds where on the screen, within the clip,
// each row and column of the current cell begins, and where the last ones end.
type pen struct {
	canvas  *Canvas
	font    *font
	latin1  bool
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
	plain := p.canvas.direct && p.scale == 1 && p.rows[LineHeight]-p.rows[0] == LineHeight
	for i := 0; i < len(line) && x < int64(clip.until); i++ {
		if !utf8.RuneStart(line[i]) {
			continue
		}
		shape := p.font.latin1[line[i]]
		if line[i] >= utf8.RuneSelf {
			shape = p.font.first(line[i:], p.latin1)
		}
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
