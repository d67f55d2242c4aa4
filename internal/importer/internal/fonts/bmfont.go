package fonts

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"html"
	"image"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// A BMFont is an AngelCode .fnt file, in its text, XML or binary form. Its pictures are in other files, the pages.
type BMFont struct {
	// Pages holds each page's file, relative to the font's, by its id.
	Pages      map[int]string
	lineHeight int
	chars      []bmChar
	pairs      []gfx.KerningPair
}

type bmChar struct {
	id, advance, page, channels int
	part                        image.Rectangle
	offset                      image.Point
}

var (
	// A tag and its attributes look alike in text and in XML.
	bmTag       = regexp.MustCompile(`(?m)(?:^|<)[ \t]*(common|page|char|kerning)((?:\s+\w+=(?:"[^"\n]*"|[^\s>]*))+)`)
	bmAttribute = regexp.MustCompile(`(\w+)=(?:"([^"]*)"|([^\s>]*))`)
)

// ParseBMFont reads a .fnt file.
func ParseBMFont(data []byte) (*BMFont, error) {
	f := &BMFont{Pages: map[int]string{}}
	parse := f.parseText
	if bytes.HasPrefix(data, []byte("BMF")) {
		parse = f.parseBinary
	}
	if err := parse(data); err != nil {
		return nil, err
	}
	if f.lineHeight == 0 || len(f.Pages) == 0 {
		return nil, errors.New("this is not a BMFont file: it has no lineHeight, or no page")
	}
	return f, nil
}

func (f *BMFont) parseText(data []byte) (err error) {
	for _, tag := range bmTag.FindAllStringSubmatch(string(data), -1) {
		attributes := map[string]string{}
		for _, each := range bmAttribute.FindAllStringSubmatch(tag[2], -1) {
			attributes[each[1]] = each[2] + each[3]
		}
		number := func(name string) int {
			value, parseErr := strconv.ParseInt(attributes[name], 10, 32)
			if parseErr != nil && attributes[name] != "" {
				err = fmt.Errorf("a %s has %s=%.20q, which is not a whole number", tag[1], name, attributes[name])
			}
			return int(value)
		}
		switch tag[1] {
		case "common":
			f.lineHeight = number("lineHeight")
		case "page":
			if f.Pages[number("id")] = attributes["file"]; strings.HasPrefix(tag[0], "<") {
				f.Pages[number("id")] = html.UnescapeString(attributes["file"])
			}
		case "char":
			part := image.Rectangle{Max: image.Pt(number("width"), number("height"))}.Add(image.Pt(number("x"), number("y")))
			f.chars = append(f.chars, bmChar{number("id"), number("xadvance"), number("page"), number("chnl"),
				part, image.Pt(number("xoffset"), number("yoffset"))})
		case "kerning":
			f.pairs = append(f.pairs, gfx.KerningPair{First: rune(number("first")), Second: rune(number("second")), Amount: int32(number("amount"))})
		}
	}
	return err
}

func (f *BMFont) parseBinary(data []byte) error {
	const common, pages, chars, pairs, charBytes, pairBytes = 2, 3, 4, 5, 20, 10
	le := binary.LittleEndian
	rest, isKnown := bytes.CutPrefix(data, []byte("BMF\x03"))
	if !isKnown {
		return errors.New("only version 3 of BMFont's binary form can be read; export it as text")
	}
	for len(rest) > 0 {
		if len(rest) < 5 || int64(le.Uint32(rest[1:])) > int64(len(rest)-5) {
			return errors.New("the BMFont file is truncated")
		}
		kind, block := rest[0], rest[5:][:le.Uint32(rest[1:])]
		rest = rest[5+len(block):]
		switch {
		case kind == common && len(block) >= 2:
			f.lineHeight = int(le.Uint16(block))
		case kind == pages:
			for id, file := range strings.Split(strings.TrimSuffix(string(block), "\x00"), "\x00") {
				f.Pages[id] = file
			}
		case kind == chars && len(block)%charBytes == 0:
			for char := range slices.Chunk(block, charBytes) {
				half := func(index int) int { return int(int16(le.Uint16(char[4+2*index:]))) }
				part := image.Rectangle{Max: image.Pt(half(2), half(3))}.Add(image.Pt(half(0), half(1)))
				f.chars = append(f.chars, bmChar{int(int32(le.Uint32(char))), half(6), int(char[18]), int(char[19]), part, image.Pt(half(4), half(5))})
			}
		case kind == pairs && len(block)%pairBytes == 0:
			for pair := range slices.Chunk(block, pairBytes) {
				f.pairs = append(f.pairs, gfx.KerningPair{
					First: rune(le.Uint32(pair)), Second: rune(le.Uint32(pair[4:])), Amount: int32(int16(le.Uint16(pair[8:])))})
			}
		case kind != 1:
			return errors.New("the BMFont file is damaged")
		}
	}
	return nil
}

// Encode makes the payload. It asks for one page at a time, and only for those in use.
func (f *BMFont) Encode(load func(file string) (*image.NRGBA, error)) ([]byte, error) {
	made := font{lineHeight: f.lineHeight, pairs: f.pairs}
	slices.SortStableFunc(f.chars, func(a, b bmChar) int { return a.page - b.page })
	var page *image.NRGBA
	var isMask bool
	for i, char := range f.chars {
		file, exists := f.Pages[char.page]
		if !exists {
			return nil, fmt.Errorf("character %d is on page %d, which the font doesn't list", char.id, char.page)
		}
		if i == 0 || char.page != f.chars[i-1].page {
			var err error
			if page, err = load(file); err != nil {
				return nil, err
			}
			isMask = page.Opaque()
		}
		if err := made.reserve(char.part.Size()); err != nil || !char.part.In(page.Rect) {
			return nil, fmt.Errorf("character %d lies outside %s, or the font is over %d x %[3]d pixels in all", char.id, file, gfx.MaxImageSide)
		}
		character := rune(char.id)
		if char.id == -1 { // the glyph for missing characters
			character = utf8.RuneError
		}
		made.glyphs = append(made.glyphs, glyph{character, char.cut(page, isMask), char.offset, char.advance})
	}
	return made.encode()
}

// cut keeps a glyph's colours, unless it lies in one channel, or on a page with no transparency. Then it is white.
func (c bmChar) cut(page *image.NRGBA, isMask bool) *image.NRGBA {
	channel, isPacked := map[int]int{1: 2, 2: 1, 4: 0, 8: 3}[c.channels]
	picture := image.NewNRGBA(image.Rectangle{Max: c.part.Size()})
	for i := range len(picture.Pix) / 4 {
		pixel := [4]byte(page.Pix[page.PixOffset(c.part.Min.X+i%c.part.Dx(), c.part.Min.Y+i/c.part.Dx()):])
		if isPacked || isMask {
			pixel = [4]byte{0xFF, 0xFF, 0xFF, pixel[channel]}
		}
		copy(picture.Pix[4*i:], pixel[:])
	}
	return picture
}
