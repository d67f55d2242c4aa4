package pbx

import (
	"fmt"
	"strconv"
	"strings"
)

// delimiters end a word of the text form, as white space does.
const delimiters = `(){};"`

// SyntaxError is a fault in the text form.
type SyntaxError struct {
	Line   int
	Reason string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

// tokens reads the text form a word, a quoted string or a bracket at a time. The end of the text is the empty
// token, and is all that follows an error.
type tokens struct {
	rest     string
	next     string
	nextLine int
	line     int // of the last token taken
	err      error
}

func newTokens(text string) tokens {
	t := tokens{rest: strings.TrimPrefix(text, "\uFEFF"), nextLine: 1}
	t.take()
	return t
}

func (t *tokens) fail(format string, args ...any) {
	if t.err == nil {
		t.err = &SyntaxError{Line: t.line, Reason: fmt.Sprintf(format, args...)}
	}
	t.rest, t.next = "", ""
}

func (t *tokens) take() string {
	token := t.next
	t.line = t.nextLine
	t.skipBlanks()
	length := strings.IndexAny(t.rest, delimiters+" \t\r\n")
	switch {
	case length < 0:
		length = len(t.rest)
	case t.rest[0] == '"':
		quoted, err := strconv.QuotedPrefix(t.rest)
		if err != nil {
			t.line = t.nextLine
			t.fail("a string is not closed, or has a bad escape")
		}
		length = len(quoted)
	case length == 0:
		length = 1
	}
	t.next, t.rest = t.rest[:length], t.rest[length:]
	return token
}

func (t *tokens) skipBlanks() {
	for inComment := false; t.rest != ""; t.rest = t.rest[1:] {
		switch letter := t.rest[0]; {
		case letter == '\n':
			t.nextLine++
			inComment = false
		case letter == ';':
			inComment = true
		case !inComment && letter != ' ' && letter != '\t' && letter != '\r':
			return
		}
	}
}

func (t *tokens) accept(token string) bool {
	found := t.next == token
	if found {
		t.take()
	}
	return found
}

func (t *tokens) expect(token string) {
	if found := t.take(); found != token {
		t.unexpected(strconv.Quote(token), found)
	}
}

func (t *tokens) unexpected(wanted, found string) {
	if found == "" {
		t.fail("expected %s, found the end of the text", wanted)
	}
	t.fail("expected %s, found %.40q", wanted, found)
}

// until tells whether a list goes on, and takes its closing bracket if not.
func (t *tokens) until(closing string) bool {
	if t.next == "" || t.next == closing {
		t.expect(closing)
		return false
	}
	return true
}

func (t *tokens) quoted() string {
	token := t.take()
	text, err := strconv.Unquote(token)
	if err != nil || token[0] != '"' {
		t.unexpected("a quoted string", token)
	}
	return text
}

func (t *tokens) integer(token string, bits int) int64 {
	value, err := strconv.ParseInt(token, 0, bits)
	if err != nil {
		t.unexpected(fmt.Sprintf("a number of at most %d bits", bits), token)
	}
	return value
}
