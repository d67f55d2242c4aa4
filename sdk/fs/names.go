package fs

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
)

const (
	// escapeMark starts an escaped name. What follows has only lower-case letters, digits and a little
	// punctuation, and %xx for any other byte, so no two such names differ only by case.
	escapeMark = "%%"
	// A name that would be too long that way has, for each of its bytes, this private character plus the byte.
	// Windows counts a name's length in characters, so that always fits.
	privateBase = 0xF100
)

// escapeName gives a name that Windows takes, and tells from that of any other.
func escapeName(name string) string {
	escaped, private := []byte(escapeMark), []rune{}
	for i, b := range []byte(name) {
		if 'a' <= b && b <= 'z' || '0' <= b && b <= '9' || b == '-' || b == '_' || b == '.' && i < len(name)-1 {
			escaped = append(escaped, b)
		} else {
			escaped = fmt.Appendf(escaped, "%%%02x", b)
		}
		private = append(private, privateBase+rune(b))
	}
	if len(escaped) > maxPartBytes {
		return string(private)
	}
	return string(escaped)
}

// unescapeName undoes escapeName, and leaves any other name as it is.
func unescapeName(onDisk string) string {
	var name string
	if escaped, isMarked := strings.CutPrefix(onDisk, escapeMark); isMarked {
		name, _ = url.PathUnescape(escaped) // the comparison below finds a bad one
	} else {
		var bytes []byte
		for _, character := range onDisk {
			bytes = append(bytes, byte(character))
		}
		name = string(bytes)
	}
	if name == "" || escapeName(name) != onDisk {
		return onDisk
	}
	return name
}

// isPlainName reports whether Windows would keep a name as it is, and it can't be taken for an escaped one.
func isPlainName(name string) bool {
	stem, _, _ := strings.Cut(strings.ToUpper(name), ".")
	stem = strings.TrimRight(stem, " ")
	isPort := (strings.HasPrefix(stem, "COM") || strings.HasPrefix(stem, "LPT")) && len([]rune(stem)) == 4 &&
		strings.Contains("0123456789¹²³", stem[3:])
	isDevice := isPort || slices.Contains([]string{"CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"}, stem)
	return !isDevice && !strings.ContainsAny(name, `<>:"|?*`) && strings.TrimRight(name, ". ") == name && unescapeName(name) == name
}
