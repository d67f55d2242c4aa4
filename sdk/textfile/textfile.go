// Package textfile reads files as people's editors leave them. It is the one
// place where a user's bytes become text, and the one place that knows which
// files in a folder are an editor's or a system's litter.
package textfile

import (
	"bytes"
	"fmt"
	"io/fs"
	"strings"
	"unicode"
	"unicode/utf8"

	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// Error is a fault in a user's file. Lines and columns count from 1, and a
// fault of the whole file has line 0.
type Error struct {
	File         string
	Line, Column int
	Message      string
}

// Errorf reports a fault of a whole file.
func Errorf(file, format string, args ...any) error {
	return &Error{File: file, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// ErrorAt reports a fault at a byte of a file's decoded text.
func ErrorAt(file string, text []byte, offset int, message string) *Error {
	before := text[:max(0, min(offset, len(text)))]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return &Error{file, 1 + bytes.Count(before, []byte{'\n'}), 1 + utf8.RuneCount(line), message}
}

// StrayAt is a message for a syntax error at a byte that starts a character beyond ASCII, and "" for any other. Text
// that was pasted from a page or a word processor has such characters, which look like the ones that they replace.
func StrayAt(text []byte, offset int) string {
	character, size := utf8.DecodeRune(text[max(0, min(offset, len(text))):])
	switch {
	case size < 2:
		return ""
	case character == '\u00a0' || character == '\u202f':
		return fmt.Sprintf("this is a no-break space (%U); type an ordinary space", character)
	case unicode.IsSpace(character) || !unicode.IsGraphic(character):
		return fmt.Sprintf("this is an invisible character (%U); remove it, or type an ordinary space", character)
	case unicode.In(character, unicode.Pi, unicode.Pf):
		return fmt.Sprintf(`this is a curly quote, %c (%[1]U); type a straight one, "`, character)
	}
	return fmt.Sprintf("%c (%[1]U) can't stand here, outside quotes", character)
}

// Decode returns a file's text as UTF-8, honouring and dropping a byte order
// mark, with every line ending in "\n". Any error is an *Error.
func Decode(file string, data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(utf.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, ErrorAt(file, text, len(text), err.Error())
	}
	if bytes.ContainsRune(text, '\r') {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	if utf8.Valid(text) {
		return text, nil
	}
	for offset := 0; ; {
		character, size := utf8.DecodeRune(text[offset:])
		if character == utf8.RuneError && size == 1 {
			return nil, ErrorAt(file, text, offset, "this is not UTF-8 text; save the file as UTF-8")
		}
		offset += size
	}
}

// Locate returns a path from a user's text as the files spell it, or unchanged if
// there is none. Editors write an accented letter as one character, while folders
// that come from macOS name it with two.
func Locate(files fs.FS, path string) string {
	for _, spelling := range []string{path, norm.NFD.String(path), norm.NFC.String(path)} {
		if _, err := fs.Stat(files, spelling); err == nil {
			return spelling
		}
	}
	return path
}

// IsLitter reports whether a file or folder of this name is hidden, a backup
// or a system's bookkeeping, and so no part of a project.
func IsLitter(name string) bool {
	name = strings.ToLower(name)
	switch name {
	case "thumbs.db", "desktop.ini", "__macosx", "icon\r", "4913": // Vim probes a folder with 4913.
		return true
	}
	for _, suffix := range []string{"~", ".bak", ".swp", ".swo", ".tmp", ".orig", ".rej", "___jb_tmp___",
		"___jb_old___", ":zone.identifier"} {
		if strings.HasSuffix(name, suffix) {
			return true
		}
	}
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") ||
		strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#")
}
