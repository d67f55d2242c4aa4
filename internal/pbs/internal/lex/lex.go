// Package lex cuts source text into tokens.
//
// A string with insertions becomes several tokens (a head, the tokens of each insertion, middles and a tail), so
// the parser needs no second pass. Where another language's spelling has an exact equivalent (===, ~=, 'text'),
// the lexer reports it and gives the token that was meant.
package lex

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
)

// MaxNesting is how deep brackets, blocks and prefix operators may nest.
const MaxNesting = 500

// Result is a file's tokens. The last is always EOF.
type Result struct {
	Tokens  []Token
	Strings []string // the decoded text of each piece of a string
	// Refused is set, and there are no other tokens, when the file as a whole can't be read.
	Refused bool
}

type lexer struct {
	Result
	file       *source.File
	text       string
	offset     int
	startsLine bool
	depth      int
	// insertions has, for each \{ that is open, the count of braces open inside it.
	insertions []int
	report     *diag.List
}

// Scan returns the tokens of a file, which must be UTF-8.
func Scan(file *source.File, report *diag.List) Result {
	l := &lexer{file: file, text: file.Text, startsLine: true, report: report}
	l.Tokens = make([]Token, 0, min(len(l.text)/3+1, 1<<16))
	for l.skipBlanks(); l.offset < len(l.text) && !l.Refused; l.skipBlanks() {
		l.token()
		l.Refused = l.Refused || report.Full()
	}
	if l.Refused {
		l.Tokens = nil
	}
	l.offset = len(l.text)
	l.add(EOF, l.offset)
	return l.Result
}

func (l *lexer) since(start int) source.Span {
	return source.Span{Start: l.file.Base + source.Pos(start), End: l.file.Base + source.Pos(l.offset)}
}

func (l *lexer) add(kind Kind, start int) *Token {
	l.Tokens = append(l.Tokens, Token{Span: l.since(start), Kind: kind, StartsLine: l.startsLine})
	l.startsLine = false
	return &l.Tokens[len(l.Tokens)-1]
}

// peek returns a byte ahead, or 0 past the end.
func (l *lexer) peek(ahead int) byte {
	if l.offset+ahead < len(l.text) {
		return l.text[l.offset+ahead]
	}
	return 0
}

func (l *lexer) accept(text string) bool {
	found := strings.HasPrefix(l.text[l.offset:], text)
	if found {
		l.offset += len(text)
	}
	return found
}

// skipTo moves to the next occurrence of text, or to the end.
func (l *lexer) skipTo(text string) {
	before, _, _ := strings.Cut(l.text[l.offset:], text)
	l.offset += len(before)
}

func (l *lexer) skipBlanks() {
	for {
		switch char := l.peek(0); {
		case char == ' ' || char == '\t':
			l.offset++
		case char == '\n':
			l.offset++
			l.startsLine = true
		case char == '/' && l.peek(1) == '/':
			l.skipTo("\n")
		case char == '/' && l.peek(1) == '*':
			l.foreignComment("/*", "*/")
		case char == '-' && l.peek(1) == '-' && l.betweenStatements() && l.peek(2) == '[':
			l.foreignComment("--[", "]]")
		case char == '-' && l.peek(1) == '-' && (l.peek(2) <= ' ' || l.betweenStatements() && !l.decrementAhead()):
			l.foreignComment("--", "\n")
		case char == '#' && (l.peek(1) <= ' ' || l.offset == 0):
			l.foreignComment("#", "\n")
		default:
			return
		}
	}
}

func (l *lexer) betweenStatements() bool {
	if len(l.Tokens) == 0 {
		return true
	}
	last := l.Tokens[len(l.Tokens)-1].Kind
	return last == Semicolon || last == LeftBrace || last == RightBrace
}

// decrementAhead tells "--lives;" from a comment in the manner of Lua.
func (l *lexer) decrementAhead() bool {
	line, _, _ := strings.Cut(l.text[l.offset:min(len(l.text), l.offset+200)], "\n")
	return strings.Contains(line, ";")
}

func (l *lexer) foreignComment(opening, closing string) {
	start := l.offset
	l.offset += len(opening)
	l.report.Report(l.since(start), diag.Syntax, "`%s` does not start a comment in PBS", opening).
		Hint("start each line of a comment with `//`")
	l.skipTo(closing)
	l.accept(closing)
	l.startsLine = l.startsLine || strings.Contains(l.text[start:l.offset], "\n")
}

func (l *lexer) token() {
	start := l.offset
	switch char := l.text[start]; {
	case isDigit(char) || char == '.' && isDigit(l.peek(1)) && !l.followsOperand():
		l.number()
	case char == '"':
		l.offset++
		l.stringPiece(start, String, StringHead)
	case char == '\'' || char == '`':
		l.foreignString(char)
	case char == '}' && len(l.insertions) > 0 && l.insertions[len(l.insertions)-1] == 0:
		l.insertions = l.insertions[:len(l.insertions)-1]
		l.offset++
		l.stringPiece(start, StringTail, StringMiddle)
	case char == ':' && l.skipFormat():
		l.add(Format, start)
	case l.skipWord():
		l.add(wordKind(l.text[start:l.offset]), start).Word = true
	default:
		l.punctuation()
	}
	if l.depth+len(l.insertions) > MaxNesting {
		l.report.Report(l.since(start), diag.Limit, "nesting is deeper than the limit of %d", MaxNesting)
		l.Refused = true
	}
}

func (l *lexer) followsOperand() bool {
	if len(l.Tokens) == 0 {
		return false
	}
	last := l.Tokens[len(l.Tokens)-1].Kind
	return last == Name || last == Int || last == Float || last == RightParen || last == RightBracket
}

func isDigit(char byte) bool { return '0' <= char && char <= '9' }

func isLetter(char byte) bool { return 'a' <= char|0x20 && char|0x20 <= 'z' || char == '_' }

// skipWord passes letters, digits and underscores, and tells whether there were any.
func (l *lexer) skipWord() bool {
	start := l.offset
	for {
		char := l.peek(0)
		if isLetter(char) || isDigit(char) {
			l.offset++
			continue
		}
		if char < utf8.RuneSelf {
			return l.offset > start
		}
		letter, size := utf8.DecodeRuneInString(l.text[l.offset:])
		if !unicode.IsLetter(letter) && !unicode.IsMark(letter) {
			return l.offset > start
		}
		l.offset += size
	}
}

func (l *lexer) punctuation() {
	start := l.offset
	if l.foreignOperator() {
		return
	}
	kind := Invalid
	for candidate := LeftParen; candidate < Increment; candidate++ {
		spelling := spellings[candidate]
		if len(spelling) > len(spellings[kind]) && spelling[0] == l.text[start] && strings.HasPrefix(l.text[start:], spelling) {
			kind = candidate
			if kind <= Colon {
				break
			}
		}
	}
	l.offset += len(spellings[kind])
	switch {
	case kind == Invalid:
		l.strayCharacter()
	case Star <= kind && kind <= Pipe && l.accept("="):
		l.add(Compound, start).Operator = kind
	case l.isIncrement(kind):
		l.offset++
		l.add(Increment, start).Operator = kind
	default:
		l.add(kind, start)
		l.countBracket(kind)
	}
}

// isIncrement tells "n--;" and "--n;" from "a--b", which is a subtraction.
func (l *lexer) isIncrement(kind Kind) bool {
	return kind == Plus && l.peek(0) == '+' ||
		kind == Minus && l.peek(0) == '-' && (!l.followsOperand() && isLetter(l.peek(1)) || strings.IndexByte(";)],", l.peek(1)) >= 0)
}

func (l *lexer) countBracket(kind Kind) {
	change := 0
	switch kind {
	case LeftParen, LeftBracket, LeftBrace:
		change = 1
	case RightParen, RightBracket, RightBrace:
		change = -1
	}
	l.depth = max(0, l.depth+change)
	if len(l.insertions) > 0 && (kind == LeftBrace || kind == RightBrace) {
		l.insertions[len(l.insertions)-1] += change
	}
}

var foreignOperators = [...]struct {
	spelling string
	meant    Kind
	hint     string
}{
	{"===", Equal, "write `==`, which never converts its operands"},
	{"!==", NotEqual, "write `!=`, which never converts its operands"},
	{"~=", NotEqual, "write `!=`"},
	{"::", Dot, "write a dot, as in `Mode.Title`"},
	{"??", Else, "write `value else fallback`"},
	{"**", Invalid, "write `Math.pow(base, exponent)`, from @core:math"},
}

func (l *lexer) foreignOperator() bool {
	start := l.offset
	for i := range foreignOperators {
		if operator := &foreignOperators[i]; operator.spelling[0] == l.text[start] && l.accept(operator.spelling) {
			l.report.Report(l.since(start), diag.Syntax, "PBS has no `%s` operator", operator.spelling).Hint("%s", operator.hint)
			l.add(operator.meant, start)
			return true
		}
	}
	return false
}

func (l *lexer) strayCharacter() {
	start := l.offset
	char, size := utf8.DecodeRuneInString(l.text[start:])
	l.offset += size
	entry := l.report.Report(l.since(start), diag.Syntax, "unexpected character %#U", char)
	switch {
	case unicode.IsSpace(char):
		entry.Hint("replace it with a plain space")
		return
	case unicode.In(char, unicode.Pi, unicode.Pf):
		entry.Hint("strings take straight quotes: \"text\"")
	}
	l.add(Invalid, start)
}
