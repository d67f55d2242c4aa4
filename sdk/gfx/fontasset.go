package gfx

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"slices"
	"unicode/utf8"
)

// MaxLineHeight is the greatest line height of a font.
const MaxLineHeight = 1024

const (
	fontMagic   = "PFNT"
	fontVersion = 1
	fontHeader  = 20
	glyphBytes  = 20
	pairBytes   = 12
)

// A Glyph is one character of a font asset, as its payload has it.
type Glyph struct {
	Character rune
	// The glyph's part of the atlas.
	X, Y, Width, Height uint16
	// Where that part goes from the pen, which is at the top of the line, and how far the pen then moves.
	Left, Top, Advance int16
	_                  uint16
}

// A KerningPair moves the pen between two characters.
type KerningPair struct {
	First, Second rune
	Amount        int32
}

func comparePairs(a, b KerningPair) int {
	return cmp.Or(cmp.Compare(a.First, b.First), cmp.Compare(a.Second, b.Second))
}

// fontAsset is a font's payload, checked.
type fontAsset struct {
	lineHeight int
	glyphs     []Glyph
	pairs      []KerningPair
	atlas      *Image
}

// EncodeFont makes the payload of a font. It sorts the glyphs and the pairs, and keeps the first of any that repeat.
func EncodeFont(lineHeight int, glyphs []Glyph, pairs []KerningPair, atlas image.Image) ([]byte, error) {
	slices.SortStableFunc(glyphs, func(a, b Glyph) int { return cmp.Compare(a.Character, b.Character) })
	glyphs = slices.CompactFunc(glyphs, func(a, b Glyph) bool { return a.Character == b.Character })
	slices.SortStableFunc(pairs, comparePairs)
	pairs = slices.CompactFunc(pairs, func(a, b KerningPair) bool { return comparePairs(a, b) == 0 })
	picture, err := EncodeImage(atlas, 0, 0)
	if err != nil {
		return nil, err
	}
	payload := []byte(fontMagic)
	for _, part := range []any{[]uint32{fontVersion, uint32(lineHeight), uint32(len(glyphs)), uint32(len(pairs))}, glyphs, pairs, picture} {
		payload, _ = binary.Append(payload, le, part) // Each has a fixed size, which is all that it asks.
	}
	_, err = decodeFont(payload)
	return payload, err
}

func isFont(payload []byte) bool {
	return len(payload) >= fontHeader && string(payload[:4]) == fontMagic
}

func decodeFont(payload []byte) (*fontAsset, error) {
	field := func(index int) int64 { return int64(le.Uint32(payload[4+4*index:])) }
	tables := payload[fontHeader:]
	switch {
	case field(0) != fontVersion:
		return nil, fmt.Errorf("the font has format version %d, and this build reads version %d", field(0), fontVersion)
	case field(1) < 1 || field(1) > MaxLineHeight:
		return nil, fmt.Errorf("the font's line height is %d, and must be 1 to %d", field(1), MaxLineHeight)
	case field(2) > utf8.MaxRune || field(2)*glyphBytes+field(3)*pairBytes > int64(len(tables)):
		return nil, errors.New("the font ends in the middle of its tables")
	}
	atlas, err := DecodeImage(tables[field(2)*glyphBytes+field(3)*pairBytes:])
	if err != nil {
		return nil, fmt.Errorf("the font's atlas: %w", err)
	}
	atlas.isAtlas = true
	f := &fontAsset{int(field(1)), make([]Glyph, field(2)), make([]KerningPair, field(3)), atlas}
	for i := range f.glyphs {
		half := func(index int) uint16 { return le.Uint16(tables[i*glyphBytes+4+2*index:]) }
		g := Glyph{Character: rune(le.Uint32(tables[i*glyphBytes:])), X: half(0), Y: half(1), Width: half(2), Height: half(3),
			Left: int16(half(4)), Top: int16(half(5)), Advance: int16(half(6))}
		if i > 0 && g.Character <= f.glyphs[i-1].Character || int(g.X)+int(g.Width) > atlas.Width || int(g.Y)+int(g.Height) > atlas.Height {
			return nil, fmt.Errorf("the font's glyph %U is out of order, or outside its atlas", g.Character)
		}
		f.glyphs[i] = g
	}
	for i := range f.pairs {
		word := func(index int) int32 { return int32(le.Uint32(tables[len(f.glyphs)*glyphBytes+i*pairBytes+4*index:])) }
		pair := KerningPair{word(0), word(1), word(2)}
		if i > 0 && comparePairs(f.pairs[i-1], pair) >= 0 || pair.Amount != int32(int16(pair.Amount)) {
			return nil, fmt.Errorf("the font's kerning of %U and %U is out of order, or too large", pair.First, pair.Second)
		}
		f.pairs[i] = pair
	}
	return f, nil
}

// glyph gives nil for a character that takes no room.
func (f *fontAsset) glyph(character rune) *Glyph {
	if character < ' ' {
		return nil
	}
	for _, wanted := range [...]rune{character, utf8.RuneError} {
		index, found := slices.BinarySearchFunc(f.glyphs, wanted, func(g Glyph, wanted rune) int { return cmp.Compare(g.Character, wanted) })
		if found {
			return &f.glyphs[index]
		}
	}
	return nil
}

// A cursor follows the pen along a line. With no font, it is in the built-in one.
type cursor struct {
	font     *fontAsset
	x        int64
	previous *Glyph
}

// advance moves past a character, and gives its glyph, if it has one, with the pen's place for it.
func (c *cursor) advance(character rune) (g *Glyph, x int64) {
	if c.font == nil {
		c.x += CharWidth
		return nil, 0
	}
	if g = c.font.glyph(character); g == nil {
		return nil, 0
	}
	if c.previous != nil {
		if index, found := slices.BinarySearchFunc(c.font.pairs, KerningPair{c.previous.Character, g.Character, 0}, comparePairs); found {
			c.x += int64(c.font.pairs[index].Amount)
		}
	}
	x, c.x, c.previous = c.x, c.x+int64(g.Advance), g
	return g, x
}
