package gfx

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// mostInk bounds the pixels of one call's glyphs, which a font may pile on one another.
const mostInk = 1 << 20

// Font chooses the font of later text. 0 is the built-in one.
func (c *Canvas) Font(font int64) {
	if c.font = font; font != 0 && c.fonts[font] == nil {
		c.odd("font", "asset %d is not a resident font, so the built-in one is used", font)
	}
}

// chosenFont is nil for the built-in one.
func (c *Canvas) chosenFont() *fontAsset {
	if c.font == 0 {
		return nil
	}
	return c.fonts[c.font]
}

func (f *fontAsset) height() int64 {
	if f == nil {
		return LineHeight
	}
	return int64(f.lineHeight)
}

// characters gives each with its place. Broken UTF-8 is a U+FFFD for each byte that could start a character.
func characters(text string) iter.Seq2[int, rune] {
	return func(yield func(int, rune) bool) {
		for i, character := range text {
			if utf8.RuneStart(text[i]) && !yield(i, character) {
				return
			}
		}
	}
}

func (f *fontAsset) width(line string) int64 {
	pen := cursor{font: f}
	for _, character := range characters(line) {
		pen.advance(character)
	}
	return pen.x
}

// wrap gives the lines of a text. A width under 1 is no limit.
func (f *fontAsset) wrap(text string, width int64) iter.Seq[string] {
	if width < 1 {
		return strings.SplitSeq(text, "\n")
	}
	return func(yield func(string) bool) {
		for rest := range strings.SplitSeq(text, "\n") {
			for isFirst := true; isFirst || rest != ""; isFirst = false {
				end := f.fit(rest, width)
				if !yield(strings.TrimRight(rest[:end], " ")) {
					return
				}
				rest = rest[end:]
			}
		}
	}
}

// fit is the length of the first line of a paragraph.
func (f *fontAsset) fit(paragraph string, width int64) int {
	pen, lastBreak, previous := cursor{font: f}, 0, rune(-1)
	for i, character := range characters(paragraph) {
		if previous >= 0 && mayBreak(previous, character) {
			lastBreak = i
		}
		if pen.advance(character); pen.x > width && previous >= 0 && character != ' ' {
			if lastBreak > 0 {
				return lastBreak
			}
			return i
		}
		previous = character
	}
	return len(paragraph)
}

// mayBreak knows that Chinese and Japanese have no spaces, and start no line with a closing mark.
func mayBreak(before, after rune) bool {
	isWide := func(r rune) bool { return r >= 0x2E80 && r <= 0x9FFF || r >= 0xFF00 && r <= 0xFFEF }
	return before == ' ' || before == '-' || (isWide(before) || isWide(after)) && !strings.ContainsRune("、。，．！？：；）」』ー", after)
}

// TextSize measures text in the chosen font, as [Canvas.TextBox] would wrap it.
func (c *Canvas) TextSize(text string, wrapWidth int64) (width, height int64) {
	font := c.chosenFont()
	for line := range font.wrap(text, min(wrapWidth, farthest)) {
		width, height = max(width, font.width(line)), height+font.height()
	}
	return width, height
}

// TextBox paints text that is wrapped to a width, and aligned within it.
func (c *Canvas) TextBox(text string, x, y, width int64, align Align, color int64) {
	if !c.hasSize(width, 1) {
		return
	}
	if align < AlignLeft || align > AlignRight {
		c.odd("align", "there is no alignment %d, so Left was used", int64(align))
		align = AlignLeft
	}
	c.write(text, x, y, textStyle{color: color, scale: 1, width: min(width, farthest), align: align})
}

type textStyle struct {
	color, scale int64
	// width is 0 for text that isn't wrapped.
	width int64
	align Align
	// latin1 limits the built-in font to what version 1 of the calls shows.
	latin1 bool
}

func (s *textStyle) indent(font *fontAsset, line string) int64 {
	if s.align == AlignLeft {
		return 0
	}
	return (s.width - font.width(line)) * int64(s.align) >> 1
}

// writeInFont paints text in a font asset, at a point on the screen.
func (c *Canvas) writeInFont(font *fontAsset, text string, x, y int64, style textStyle) {
	if max(gap(x, 0), gap(y, 0)) > 1<<53 {
		return
	}
	scale, before, ink := min(style.scale, widest), c.brush, 0
	tint := before.tinted(c.color(style.color)).widen()
	c.brush.red, c.brush.green, c.brush.blue = uint16(tint.R), uint16(tint.G), uint16(tint.B)
	c.stateChanged()
	defer func() { c.brush = before; c.stateChanged() }()
	for line := range font.wrap(text, style.width) {
		pen := cursor{font: font, x: style.indent(font, line)}
		for _, character := range characters(line) {
			g, penX := pen.advance(character)
			if g == nil {
				continue
			}
			across := extent{x + (penX+int64(g.Left))*scale, int64(g.Width) * scale}
			down := extent{y + int64(g.Top)*scale, int64(g.Height) * scale}
			where := area{c.clip.x.sized(across.start, across.length), c.clip.y.sized(down.start, down.length)}
			if where.empty() {
				continue
			}
			if ink += where.x.length() * where.y.length(); ink > mostInk {
				c.odd("ink", "a text's glyphs cover over %d pixels, so the rest were not drawn", mostInk)
				return
			}
			if atlas := font.atlas; scale == 1 {
				first := (int(g.Y)+where.y.from-int(down.start))*atlas.Width + int(g.X) + where.x.from - int(across.start)
				c.paint(where, source{Image: atlas, first: first, rowStep: atlas.Width})
			} else {
				c.resample(atlas, extent{int64(g.X), int64(g.Width)}, extent{int64(g.Y), int64(g.Height)}, across, down, 0)
			}
		}
		y += font.height() * scale
	}
}
