package wire

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable makes a game's or a plugin's text safe for a terminal: control
// characters other than tab and newline, and bytes that aren't UTF-8, are
// spelled out as escapes.
func Printable(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, drivesTerminal) {
		return text
	}
	var safe strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case size == 1 && (r == utf8.RuneError || drivesTerminal(r)):
			fmt.Fprintf(&safe, `\x%02x`, text[0])
		case drivesTerminal(r):
			fmt.Fprintf(&safe, `\u{%x}`, r)
		default:
			safe.WriteString(text[:size])
		}
		text = text[size:]
	}
	return safe.String()
}

// PrintableLine is Printable for text that must stay on one line.
func PrintableLine(text string) string { return strings.ReplaceAll(Printable(text), "\n", `\n`) }

func drivesTerminal(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
