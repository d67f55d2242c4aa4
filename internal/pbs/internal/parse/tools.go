package parse

import (
	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/lex"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
)

// Role tells apart the uses of a token that are spaced differently: the two minus signs of `a - -b`, say.
type Role uint8

// The roles. Most tokens have none.
const (
	Leading   Role = iota + 1 // it starts an operand or a type
	Infix                     // it is a binary operator
	Attribute                 // it is the bracket that opens one
)

func (p *parser) note(role Role) {
	if p.roles != nil {
		p.roles[p.index] = role
	}
}

// Roles parses a source file or a barrel, and gives its tokens with the role of each.
func Roles(file *source.File, isBarrel bool, report *diag.List) ([]lex.Token, []Role) {
	p := newParser(file, report)
	if p.roles = make([]Role, len(p.Tokens)); isBarrel {
		p.barrel()
	} else {
		p.tree()
	}
	return p.Tokens, p.roles
}

// Expression parses a text that is one expression. The result is good only if nothing was reported.
func Expression(file *source.File, report *diag.List) (value ast.Expr) {
	p := newParser(file, report)
	p.attempt(func() {
		if value = p.expr(); !p.at(lex.EOF) {
			p.expected("the end of the expression", "")
		}
	})
	return value
}
