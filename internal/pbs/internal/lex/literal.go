package lex

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
)

// number takes in any letters that follow, so that the parser can refuse "12px" as a whole.
func (l *lexer) number() {
	start, kind := l.offset, Int
	prefixed := l.peek(0) == '0' && (l.peek(1)|0x20 == 'x' || l.peek(1)|0x20 == 'b')
	l.skipWord()
	if prefixed {
		l.add(Int, start)
		return
	}
	if l.peek(0) == '.' && l.peek(1) != '.' && !isLetter(l.peek(1)) {
		kind = Float
		l.offset++
		l.skipWord()
	}
	if l.text[l.offset-1]|0x20 == 'e' && (l.peek(0) == '-' || l.peek(0) == '+') && isDigit(l.peek(1)) {
		l.offset++
		l.skipWord()
	}
	text := l.text[start:l.offset]
	if strings.ContainsAny(text, "eE") {
		kind = Float
	}
	if text[0] == '.' || text[len(text)-1] == '.' {
		meant := "0" + text
		if text[0] != '.' {
			meant = text + "0"
		}
		l.report.Report(l.since(start), diag.Literal, "a float needs a digit on each side of its point").Hint("write `%s`", meant)
	}
	l.add(kind, start)
}

// stringPiece reads text up to a closing quote, which makes it a last piece, or up to an insertion.
func (l *lexer) stringPiece(start int, last, beforeInsertion Kind) {
	var text strings.Builder
	kind := last
	for {
		run := strings.IndexAny(l.text[l.offset:], "\"\\\n")
		if run < 0 {
			run = len(l.text) - l.offset
		}
		text.WriteString(l.text[l.offset : l.offset+run])
		l.offset += run
		if l.accept(`"`) {
			break
		}
		if l.accept(`\{`) {
			kind = beforeInsertion
			l.insertions = append(l.insertions, 0)
			break
		}
		if l.peek(0) != '\\' {
			l.unclosedString(start)
			return
		}
		l.escape(&text)
	}
	if raw := l.text[start:l.offset]; strings.Contains(raw, "${") && strings.Contains(raw[1:], "}") {
		l.report.Report(l.since(start), diag.Interpolation, "`${...}` is plain text in PBS").Hint("to insert a value, write `\\{value}`")
	}
	l.addString(kind, start, text.String())
}

func (l *lexer) unclosedString(start int) {
	entry := l.report.Report(l.since(start), diag.Literal, "this string is not closed on its line")
	if len(l.insertions) > 0 {
		entry.Hint("an insertion `\\{value}` before it lacks its `}`")
	} else {
		entry.Hint("end it with `\"`; for a line break inside it, write `\\n`")
	}
	l.insertions = l.insertions[:0]
	l.add(Invalid, start)
}

func (l *lexer) addString(kind Kind, start int, text string) {
	l.add(kind, start).Literal = int32(len(l.Strings))
	l.Strings = append(l.Strings, text)
}

func (l *lexer) escape(text *strings.Builder) {
	const letters, meanings = `ntr"\`, "\n\t\r\"\\"
	start := l.offset
	l.offset++
	if index := strings.IndexByte(letters, l.peek(0)); index >= 0 {
		l.offset++
		text.WriteByte(meanings[index])
		return
	}
	if l.accept("u{") {
		digits := l.offset
		l.skipWord()
		code, err := strconv.ParseUint(l.text[digits:l.offset], 16, 21)
		if !l.accept("}") || err != nil || !utf8.ValidRune(rune(code)) {
			l.report.Report(l.since(start), diag.Literal, "this escape is not a Unicode character").
				Hint("write its number in hexadecimal, as in `\\u{e9}`")
		}
		text.WriteRune(rune(code))
		return
	}
	if l.peek(0) != '\n' {
		_, size := utf8.DecodeRuneInString(l.text[l.offset:])
		l.offset += size
	}
	l.report.Report(l.since(start), diag.Literal, "unknown escape `%s`", l.text[start:l.offset]).
		Hint("%s", `the escapes are \n \t \r \" \\ \u{e9} and \{value}`)
}

func (l *lexer) foreignString(quote byte) {
	start := l.offset
	l.offset++
	for l.offset < len(l.text) && l.peek(0) != quote && l.peek(0) != '\n' {
		l.offset++
	}
	content := l.text[start+1 : l.offset]
	closed := l.accept(string(quote))
	if closed && len(l.Tokens) > 0 && l.file.Slice(l.Tokens[len(l.Tokens)-1].Span) == "from" {
		// A module takes no quotes of any kind, as the parser will say.
		l.addString(String, start, content)
		return
	}
	entry := l.report.Report(l.since(start), diag.Literal, "strings take double quotes")
	if !closed {
		l.add(Invalid, start)
		return
	}
	entry.Hint("write \"%.80s\"", strings.ReplaceAll(content, "${", `\{`))
	l.addString(String, start, content)
}

// skipFormat passes a colon and what follows it, if that runs straight to the end of an insertion.
func (l *lexer) skipFormat() bool {
	if len(l.insertions) == 0 || l.insertions[len(l.insertions)-1] != 0 {
		return false
	}
	length := 1
	for isLetter(l.peek(length)) || isDigit(l.peek(length)) || strings.IndexByte(".+-<>^#?%", l.peek(length)) >= 0 {
		length++
	}
	if l.peek(length) != '}' {
		return false
	}
	l.offset += length
	return true
}
