package bindgen

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// The longest line of generated code, with a tab as wide as tabWidth.
const maxColumns, tabWidth = 140, 4

// wrapLists breaks each long line of formatted code after a comma, where Go allows that without changing its meaning.
// Comments and the contract's JSON, whose commas are text, are wrapped already.
func wrapLists(code []byte) []byte {
	var wrapped []byte
	for line := range bytes.Lines(code) {
		indent := len(line) - len(bytes.TrimLeft(line, "\t"))
		line = line[indent:]
		isText := bytes.HasPrefix(line, []byte("//")) || bytes.HasPrefix(line, []byte(`"`)) || bytes.Contains(line, []byte("MustParse("))
		for room := maxColumns - indent*tabWidth; !isText && len(line)-1 > room; {
			comma := bytes.LastIndex(line[:room], []byte(", "))
			if comma < 0 {
				break
			}
			wrapped = append(append(wrapped, line[:comma]...), ",\n"...)
			line, room = line[comma+2:], maxColumns-(indent+1)*tabWidth
		}
		wrapped = append(wrapped, line...)
	}
	return wrapped
}

// quoteInLines gives a text as a sum of string literals, each on a line of its own.
func quoteInLines(text string) string {
	var literals []string
	for piece := range slices.Chunk([]rune(text), 80) {
		literals = append(literals, strconv.Quote(string(piece)))
	}
	return strings.Join(literals, " +\n")
}
