package gfx

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// The size of a character's cell in the built-in font, its spacing included.
const (
	CharWidth  = 6
	LineHeight = 10
)

//go:embed font.txt
var fontSheet string

// glyph has the bit row*CharWidth + column set for each pixel of ink.
type glyph uint64

type font struct {
	latin1  [256]glyph
	others  map[rune]glyph
	unknown glyph
}

var builtInFont = sync.OnceValue(func() *font {
	parsed := &font{others: map[rune]glyph{}}
	_, blocks, _ := strings.Cut(strings.ReplaceAll(fontSheet, "\r", ""), "\n\n")
	for block := range strings.SplitSeq(blocks, "\n\n") {
		parsed.addBlock(strings.Split(block, "\n"))
	}
	return parsed
})

// addBlock reads a line of code points, and the glyphs below it.
func (f *font) addBlock(lines []string) {
	for index, name := range strings.Fields(lines[0]) {
		character, err := strconv.ParseUint(name, 16, 16)
		if err != nil {
			panic("font.txt: " + err.Error())
		}
		var shape glyph
		for row, line := range lines[1:][:LineHeight] {
			for column, mark := range line[index*(CharWidth+1):][:CharWidth] {
				if mark == '#' {
					shape |= 1 << (row*CharWidth + column)
				}
			}
		}
		switch {
		case character == utf8.RuneError:
			f.unknown = shape
		case int(character) < len(f.latin1):
			f.latin1[character] = shape
		default:
			f.others[rune(character)] = shape
		}
	}
}

// first is the glyph of the character that text begins with.
func (f *font) first(text string, onlyLatin1 bool) glyph {
	character, _ := utf8.DecodeRuneInString(text)
	if int(character) < len(f.latin1) {
		return f.latin1[character]
	}
	if shape, has := f.others[character]; has && !onlyLatin1 {
		return shape
	}
	return f.unknown
}
