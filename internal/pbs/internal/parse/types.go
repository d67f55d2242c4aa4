package parse

import (
	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/lex"
)

func (p *parser) typ() ast.Type {
	p.descend()
	written := p.bareType()
	if p.at(lex.LeftBracket) && p.peek(1).Kind == lex.RightBracket {
		p.seek(p.index + 2)
		span := p.since(written.Where())
		p.softError(span, "an array's type has the brackets around its element", "write `["+p.file.Slice(written.Where())+"]`")
		written = &ast.ArrayType{Span: span, Element: written}
	}
	p.depth--
	return written
}

func (p *parser) bareType() ast.Type {
	p.note(Leading)
	start := p.token.Span
	switch {
	case p.accept(lex.LeftBracket):
		return p.collectionType()
	case p.accept(lex.LeftParen):
		return p.tupleType()
	case p.accept(lex.Fn):
		function := &ast.Func{Name: ast.Name{Span: start}}
		p.expect(lex.LeftParen)
		function.Params = p.parts()
		if p.accept(lex.Arrow) {
			function.Result = p.typ()
		}
		return &ast.FuncType{Span: p.since(start), Func: function}
	case p.acceptWord("optional"):
		if !p.atType() {
			p.expected("a type", "write `optional int`, with no brackets")
		}
		value := p.typ()
		return &ast.OptionalType{Span: p.since(start), Value: value}
	case p.atWord("result") && p.peek(1).Kind == lex.Less:
		return p.resultType()
	}
	name := p.name("a type")
	// In `n as int<limit`, the sign compares.
	if p.at(lex.Less) && p.token.Start == name.End && !isBasicType(name.Text) {
		args := p.typeArgs()
		return &ast.GenericType{Span: p.since(start), Name: name, Args: args}
	}
	return &name
}

func (p *parser) atType() bool {
	return p.at(lex.Name) || p.at(lex.LeftBracket) || p.at(lex.LeftParen) || p.at(lex.Fn)
}

// parts reads the types of a tuple or of a function's parameters, through the closing parenthesis.
func (p *parser) parts() (parts []ast.Field) {
	p.list(lex.RightParen, func() { parts = append(parts, ast.Field{Name: p.label(), Type: p.typ()}) })
	return parts
}

func (p *parser) collectionType() ast.Type {
	start := p.peek(-1).Span
	element := p.typ()
	if p.accept(lex.Colon) {
		value := p.typ()
		p.expect(lex.RightBracket)
		return &ast.MapType{Span: p.since(start), Key: element, Value: value}
	}
	if p.at(lex.Semicolon) {
		p.fail(p.token.Span, "an array's length is not part of its type", "write `[int]` for the type, and `[0; 10]` for ten zeros")
	}
	p.expect(lex.RightBracket)
	return &ast.ArrayType{Span: p.since(start), Element: element}
}

func (p *parser) tupleType() ast.Type {
	start := p.peek(-1).Span
	parts := p.parts()
	switch {
	case len(parts) == 0:
		p.fail(p.since(start), "a tuple needs parts", "for no value, write `void`")
	case len(parts) == 1 && parts[0].Name.Text == "":
		return parts[0].Type
	}
	return &ast.TupleType{Span: p.since(start), Parts: parts}
}

// label reads the `name:` before a part of a tuple, if it has one.
func (p *parser) label() ast.Name {
	if !p.token.Word || p.peek(1).Kind != lex.Colon {
		return ast.Name{}
	}
	name := p.word("")
	p.next()
	return name
}

func (p *parser) resultType() ast.Type {
	start := p.next().Span
	p.next()
	written := &ast.ResultType{Error: p.typ()}
	if !p.acceptClosingAngle() {
		p.expected("`>`", "write `result<Error> int`: only the error goes between the angle brackets")
	}
	if p.atType() {
		written.Value = p.typ()
	}
	written.Span = p.since(start)
	return written
}
