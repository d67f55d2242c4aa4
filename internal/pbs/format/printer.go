package format

import (
	"strings"
	"unicode/utf8"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/lex"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/parse"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
)

const indentWidth = 4

// A line is the part of printer.code from start on, and a comment. With neither, it is empty.
type line struct {
	indent, start int
	comment       string
}

// A bracket is one that is open. The file itself is the outermost.
type bracket struct {
	// inside is the indentation of the lines in it, and item that of the line on which its latest statement or element began.
	inside, item int
	// hangs says that code follows it on its own line, so that a broken element is indented already.
	hangs       bool
	isAttribute bool
}

type printer struct {
	parsed
	code  []byte
	lines []line
	open  []bracket
	// afterAttribute says that the last token closed one.
	afterAttribute bool
}

func layOut(file parsed) string {
	p := &printer{parsed: file, open: []bracket{{}}, code: make([]byte, 0, len(file.Text))}
	end := file.Base
	for at := 0; at < len(p.tokens); at++ {
		p.separate(at, p.Slice(source.Span{Start: end, End: p.tokens[at].Start}))
		last := p.verbatimThrough(at)
		end = p.tokens[last].End
		p.code = append(p.code, p.Slice(source.Span{Start: p.tokens[at].Start, End: end})...)
		p.track(at)
		at = last
	}
	return p.String()
}

// verbatimThrough gives the last token of a string with insertions or of a module's path, which are copied as they are.
func (p *printer) verbatimThrough(at int) int {
	switch p.tokens[at].Kind {
	case lex.At:
		for next := p.tokens[at+1]; next.Start == p.tokens[at].End && next.Kind != lex.Semicolon; next = p.tokens[at+1] {
			at++
		}
	case lex.StringHead:
		for depth := 1; depth > 0; {
			switch at++; p.tokens[at].Kind {
			case lex.StringHead:
				depth++
			case lex.StringTail:
				depth--
			}
		}
	}
	return at
}

// separate writes what stands for the blanks and comments before a token.
func (p *printer) separate(at int, gap string) {
	token, top := p.tokens[at], &p.open[len(p.open)-1]
	hasComment := strings.Contains(gap, "//")
	if at > 0 && token.Kind != lex.EOF && (!token.StartsLine || !hasComment && p.joins(at)) {
		if p.isSpaced(at) {
			p.code = append(p.code, ' ')
		}
		if p.startsItem(at) {
			top.item = p.lines[len(p.lines)-1].indent
		}
		return
	}
	indent, commentIndent := top.inside, top.inside
	switch {
	case closes(token.Kind):
		indent--
	case p.startsItem(at):
		top.item = indent
	case !top.hangs && !p.afterAttribute && token.Kind != lex.LeftBrace && token.Kind != lex.Else || p.roles[at] == parse.Infix &&
		!top.hangs:
		indent, commentIndent = indent+1, indent+1
	}
	if token.Kind == lex.If || token.Kind == lex.Switch {
		top.item = indent
	}
	// Empty lines count as one, and as none at the start or the end of a block.
	mayBeEmpty, isEmpty, index := at > 0 && !opens(p.tokens[at-1].Kind), false, 0
	for text := range strings.Lines(gap) {
		comment := strings.TrimSpace(text)
		switch index++; {
		case index == 1 && at > 0:
			p.lines[len(p.lines)-1].comment = comment
		case comment == "":
			isEmpty = isEmpty || strings.HasSuffix(text, "\n")
		default:
			p.newLine(isEmpty && mayBeEmpty, commentIndent, comment)
			mayBeEmpty, isEmpty = true, false
		}
	}
	if token.Kind != lex.EOF {
		p.newLine(isEmpty && mayBeEmpty && !closes(token.Kind), indent, "")
	}
}

func (p *printer) newLine(afterEmpty bool, indent int, comment string) {
	if afterEmpty {
		p.lines = append(p.lines, line{start: len(p.code)})
	}
	p.lines = append(p.lines, line{indent, len(p.code), comment})
}

// track follows the brackets. A block is indented from the start of its statement, however that is broken.
func (p *printer) track(at int) {
	kind, top := p.tokens[at].Kind, p.open[len(p.open)-1]
	p.afterAttribute = closes(kind) && top.isAttribute
	if closes(kind) {
		p.open = p.open[:len(p.open)-1]
	} else if opens(kind) {
		indent := p.lines[len(p.lines)-1].indent
		if kind == lex.LeftBrace {
			indent = top.item
		}
		p.open = append(p.open, bracket{inside: indent + 1, isAttribute: p.roles[at] == parse.Attribute,
			hangs: kind != lex.LeftBrace && !p.tokens[at+1].StartsLine})
	}
}

// String aligns the comments that end neighbouring lines.
func (p *printer) String() string {
	codeOf := func(index int) []byte {
		if index+1 == len(p.lines) {
			return p.code[p.lines[index].start:]
		}
		return p.code[p.lines[index].start:p.lines[index+1].start]
	}
	widthOf := func(index int) int { return p.lines[index].indent*indentWidth + utf8.RuneCount(codeOf(index)) }
	var text strings.Builder
	text.Grow(2 * len(p.code))
	column, alignedUntil := 0, 0
	for index, line := range p.lines {
		code := codeOf(index)
		text.WriteString(strings.Repeat(" ", line.indent*indentWidth))
		text.Write(code)
		if line.comment != "" && len(code) > 0 {
			if index >= alignedUntil {
				column, alignedUntil = 0, index
			}
			for ; alignedUntil < len(p.lines) && len(codeOf(alignedUntil)) > 0 && p.lines[alignedUntil].comment != "" &&
				p.lines[alignedUntil].indent == line.indent; alignedUntil++ {
				column = max(column, widthOf(alignedUntil))
			}
			text.WriteString(strings.Repeat(" ", column-widthOf(index)+1))
		}
		text.WriteString(line.comment)
		text.WriteByte('\n')
	}
	return text.String()
}
