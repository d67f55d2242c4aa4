package format

import (
	"github.com/prometeu-go/prometeu/internal/pbs/internal/lex"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/parse"
)

func opens(kind lex.Kind) bool {
	return kind == lex.LeftParen || kind == lex.LeftBracket || kind == lex.LeftBrace
}

func closes(kind lex.Kind) bool {
	return kind == lex.RightParen || kind == lex.RightBracket || kind == lex.RightBrace
}

// joins tells whether a token belongs on the line of the one before it.
func (p *printer) joins(at int) bool {
	switch before := p.tokens[at-1].Kind; p.tokens[at].Kind {
	case lex.LeftBrace:
		return before != lex.Semicolon && before != lex.LeftBrace && before != lex.RightBrace
	case lex.Else:
		return before == lex.RightBrace
	}
	return false
}

// startsItem tells a token that starts a statement, a declaration or an element from one that goes on with it.
func (p *printer) startsItem(at int) bool {
	if at == 0 {
		return true
	}
	switch kind, before := p.tokens[at].Kind, p.tokens[at-1].Kind; before {
	case lex.RightBrace:
		return kind != lex.Dot && kind != lex.Else && kind != lex.As && kind != lex.LeftBrace && p.roles[at] != parse.Infix ||
			kind == lex.LeftBrace && p.tokens[at].StartsLine
	case lex.Semicolon, lex.Comma:
		return true
	default:
		return opens(before)
	}
}

// isAngle tells the brackets of `Pool<int>` from operators.
func (p *printer) isAngle(at int) bool {
	switch token := p.tokens[at]; token.Kind {
	case lex.Less, lex.Greater, lex.ShiftRight, lex.GreaterEqual:
		return p.roles[at] != parse.Infix
	}
	return false
}

// isSpaced tells whether a space comes between a token and the one before it on its line.
func (p *printer) isSpaced(at int) bool {
	before, token := p.tokens[at-1], p.tokens[at]
	isMember := at > 1 && p.tokens[at-2].Kind == lex.Dot
	switch {
	// These pairs would read as one token.
	case before.Kind == lex.Minus && token.Kind == lex.Minus,
		before.Kind == lex.Int && token.Kind == lex.Dot,
		p.isAngle(at-1) && before.Kind != lex.Less && p.isAngle(at) && (before.Kind == lex.Greater || before.End != token.Start):
		return true
	case before.Kind == lex.LeftParen, before.Kind == lex.LeftBracket, before.Kind == lex.Dot, p.isAngle(at-1) && before.Kind == lex.Less:
		return false
	case p.roles[at-1] == parse.Leading && !before.Word && (before.Kind == lex.Minus || before.Kind == lex.Not || before.Kind == lex.Tilde):
		return false
	}
	switch token.Kind {
	case lex.RightParen, lex.RightBracket, lex.Comma, lex.Semicolon, lex.Colon, lex.Dot:
		return false
	case lex.LeftParen, lex.LeftBracket, lex.Not:
		return p.roles[at] != 0 || (before.Kind == lex.Let || before.Kind == lex.For) && !isMember
	}
	return !p.isAngle(at)
}
