// Package parse turns tokens into a syntax tree, by recursive descent.
//
// There are two kinds of mistake. When the meaning is plain (a missing semicolon, `var` for `let`), the parser
// reports it and goes on as if the text were right. Otherwise it abandons the statement or declaration, skips to
// the next one, and marks the tree as damaged so that the checker doesn't report the hole a second time.
package parse

import (
	"fmt"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/lex"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
)

type parser struct {
	lex.Result
	file   *source.File
	report *diag.List

	index int
	token lex.Token
	depth int
	// holes counts abandoned statements and declarations.
	holes int
	// inRange is set in the header of a counted loop, where `until` and `step` end an expression.
	inRange bool
	// lists counts the open lists, in which a comma may end an expression.
	lists int
	// lambdaBody is what follows the last `function(...)`. That is a call, but if it ends badly it was a closure.
	lambdaBody source.Pos
	// roles is nil unless the formatter asks.
	roles []Role
}

func newParser(file *source.File, report *diag.List) *parser {
	p := &parser{Result: lex.Scan(file, report), file: file, report: report}
	p.token = p.Tokens[0]
	return p
}

func (p *parser) seek(index int) {
	p.index = min(index, len(p.Tokens)-1)
	p.token = p.Tokens[p.index]
}

func (p *parser) next() lex.Token {
	token := p.token
	p.seek(p.index + 1)
	return token
}

func (p *parser) peek(ahead int) lex.Token {
	return p.Tokens[max(0, min(p.index+ahead, len(p.Tokens)-1))]
}

// since returns the span from start through the last token read.
func (p *parser) since(start source.Span) source.Span { return start.Through(p.peek(-1).Span) }

func (p *parser) text(token lex.Token) string { return p.file.Slice(token.Span) }

func (p *parser) at(kind lex.Kind) bool { return p.token.Kind == kind }

func (p *parser) atWord(word string) bool { return p.at(lex.Name) && p.text(p.token) == word }

func (p *parser) accept(kind lex.Kind) bool {
	found := p.at(kind)
	if found {
		p.next()
	}
	return found
}

func (p *parser) acceptWord(word string) bool { return p.atWord(word) && p.accept(lex.Name) }

func (p *parser) expect(kind lex.Kind) {
	if !p.accept(kind) {
		p.expected("`"+kind.String()+"`", "")
	}
}

// name reads a word that is not a keyword.
func (p *parser) name(what string) ast.Name {
	if p.token.Word && !p.at(lex.Name) {
		p.expected(what, fmt.Sprintf("`%s` is a keyword, so it can't be a name", p.text(p.token)))
	}
	return p.word(what)
}

// word reads any word, for a name that is only ever used after a dot.
func (p *parser) word(what string) ast.Name {
	if !p.token.Word {
		p.expected(what, "")
	}
	token := p.next()
	return ast.Name{Span: token.Span, Text: p.text(token)}
}

// list reads items separated by commas, through the closing bracket. A comma may follow the last.
func (p *parser) list(closing lex.Kind, item func()) {
	opening := p.peek(-1)
	p.lists++
	defer func() { p.lists-- }()
	for !p.accept(closing) {
		item()
		if p.accept(lex.Comma) || p.at(closing) {
			continue
		}
		hint := p.hintForStray()
		if hint == "" {
			line, column := p.file.Position(opening.Start)
			hint = fmt.Sprintf("the `%s` at line %d, column %d is still open", opening.Kind, line, column)
		}
		p.expected("`,` or `"+closing.String()+"`", hint)
	}
}

// semicolon ends a statement, and forgives its absence at the end of a line or a block.
func (p *parser) semicolon() {
	switch {
	case p.accept(lex.Semicolon):
	case p.token.StartsLine || p.at(lex.RightBrace) || p.at(lex.EOF):
		p.softError(p.peek(-1).After(), "expected `;` here", "every statement ends with a semicolon")
	default:
		p.expected("`;`", "")
	}
}

// softError reports a mistake that the parser can read past.
func (p *parser) softError(at source.Span, message, hint string) {
	p.report.Report(at, diag.Syntax, "%s", message).Hint("%s", hint)
}

// bailout is the panic that unwinds to the nearest attempt.
type bailout struct{}

// fail reports a mistake and abandons the construct.
func (p *parser) fail(at source.Span, message, hint string) {
	p.softError(at, message, hint)
	panic(bailout{})
}

// expected fails at the current token, which is not what the grammar needs.
func (p *parser) expected(what, hint string) {
	if p.at(lex.Invalid) {
		panic(bailout{})
	}
	if hint == "" {
		hint = p.hintForStray()
	}
	at, found := p.token.Span, fmt.Sprintf("`%.40s`", p.text(p.token))
	if p.at(lex.EOF) {
		at, found = p.peek(-1).After(), "the end of the file"
	} else if p.at(lex.StringMiddle) || p.at(lex.StringTail) {
		found = "`}`"
	}
	p.fail(at, "expected "+what+", found "+found, hint)
}

// attempt runs parse, and tells whether it came to its end.
func (p *parser) attempt(parse func()) (finished bool) {
	depth, inRange := p.depth, p.inRange
	defer func() {
		if finished {
			return
		}
		if reason := recover(); reason != (bailout{}) {
			panic(reason)
		}
		p.depth, p.inRange = depth, inRange
		p.holes++
		if p.report.Full() {
			p.seek(len(p.Tokens))
		}
	}()
	parse()
	return true
}

// descend bounds the recursion that the lexer can't see, such as a long run of prefix operators.
func (p *parser) descend() {
	p.depth++
	if p.depth > lex.MaxNesting {
		p.report.Report(p.token.Span, diag.Limit, "nesting is deeper than the limit of %d", lex.MaxNesting)
		panic(bailout{})
	}
}
