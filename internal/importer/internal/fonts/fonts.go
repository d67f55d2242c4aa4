// Package fonts turns font files into the payload that sdk/gfx draws from.
//
// Each format gives a picture and some measures for each character. The pictures are then packed
// into one atlas. Nothing here depends on floating point's rounding, so every machine builds the same bytes.
package fonts

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// font is a font on its way to a payload.
type font struct {
	lineHeight int
	glyphs     []glyph
	pairs      []gfx.KerningPair
	pixels     int
}

type glyph struct {
	character rune
	picture   *image.NRGBA
	// offset is from the pen, at the top of the line, to the picture.
	offset  image.Point
	advance int
}

var errTooLarge = fmt.Errorf(`the glyphs don't fit in %d x %[1]d pixels; give the font a smaller "size", or list its "characters"`,
	gfx.MaxImageSide)

// reserve comes before a picture is made, so that a font that is too large is refused early.
func (f *font) reserve(size image.Point) error {
	if min(size.X, size.Y) < 0 || max(size.X, size.Y) > gfx.MaxImageSide {
		return errTooLarge
	}
	if f.pixels += size.X * size.Y; f.pixels > gfx.MaxImageSide*gfx.MaxImageSide {
		return errTooLarge
	}
	return nil
}

// encode packs the glyphs in shelves, tallest first.
func (f *font) encode() ([]byte, error) {
	if len(f.glyphs) == 0 {
		return nil, errors.New("the font has no characters")
	}
	slices.SortStableFunc(f.glyphs, func(a, b glyph) int { return cmp.Compare(b.picture.Rect.Dy(), a.picture.Rect.Dy()) })
	width := 128
	for _, g := range f.glyphs {
		for width < g.picture.Rect.Dx() || width*width < f.pixels {
			width *= 2
		}
	}
	placed := make([]gfx.Glyph, len(f.glyphs))
	var at image.Point
	bottom := 1
	for i, g := range f.glyphs {
		size := g.picture.Rect.Size()
		if at.X+size.X > width {
			at = image.Pt(0, bottom)
		}
		if bottom = max(bottom, at.Y+size.Y); bottom > gfx.MaxImageSide {
			return nil, errTooLarge
		}
		if min(g.offset.X, g.offset.Y, g.advance) < math.MinInt16 || max(g.offset.X, g.offset.Y, g.advance) > math.MaxInt16 {
			return nil, fmt.Errorf("the glyph of %U has an offset or an advance of over %d pixels", g.character, math.MaxInt16)
		}
		placed[i] = gfx.Glyph{Character: g.character, X: uint16(at.X), Y: uint16(at.Y), Width: uint16(size.X), Height: uint16(size.Y),
			Left: int16(g.offset.X), Top: int16(g.offset.Y), Advance: int16(g.advance)}
		at.X += size.X
	}
	atlas := image.NewNRGBA(image.Rect(0, 0, width, bottom))
	for i, g := range f.glyphs {
		for y := range g.picture.Rect.Dy() {
			copy(atlas.Pix[atlas.PixOffset(int(placed[i].X), int(placed[i].Y)+y):], g.picture.Pix[y*g.picture.Stride:][:4*g.picture.Rect.Dx()])
		}
	}
	return gfx.EncodeFont(f.lineHeight, placed, f.pairs, atlas)
}
