package parse

import (
	"strings"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/lex"
)

const lambdaHint = "a closure reads `fn(x) { x + 1 }`, or in full `fn(x: int) -> int { return x + 1; }`"

// refuseForeignExpression stops at another language's word, if what follows shows that it is not a name here.
func (p *parser) refuseForeignExpression() {
	following := p.peek(1)
	if following.Kind != lex.Name && following.Kind != lex.This && following.Kind != lex.Int || following.StartsLine ||
		p.inRange && (p.text(following) == "until" || p.text(following) == "step") {
		return
	}
	switch word := p.text(p.token); word {
	case "match":
		p.fail(p.token.Span, "PBS spells `match` as `switch`", "write `switch shape { Shape.Circle(r): { ... } default: { ... } }`")
	case "yield", "await":
		p.fail(p.token.Span, "PBS has no `"+word+"`", "in a task from @core:task, write `Task.wait(frames)` or `task.join()`")
	}
}

// hintForStray explains a token that is out of place because it belongs to another language.
func (p *parser) hintForStray() string {
	if p.token.Start == p.lambdaBody {
		return lambdaHint
	}
	switch p.token.Kind {
	case lex.Question:
		return "choose with `if condition { a } else { b }`; pass an error up with `!`; write an optional type as `optional T`"
	case lex.DotDot:
		return "join strings with `+` or \"\\{value}\"; count with `for i from 0 until 10`"
	case lex.FatArrow:
		return lambdaHint
	case lex.Hash:
		return "the length of an array or a string is `value.len()`"
	case lex.Increment:
		return "write `n " + p.token.Operator.String() + "= 1;` as a statement of its own"
	case lex.Colon:
		if p.peek(1).Kind == lex.Name && p.peek(2).Kind == lex.LeftParen {
			return "call a method with a dot: `value." + p.text(p.peek(1)) + "()`"
		}
	case lex.Return, lex.Break, lex.Continue:
		if p.peek(-1).Kind == lex.Else {
			return "put it in a block: `maybe else { " + p.text(p.token) + "; }`"
		}
	case lex.Assign:
		return "to compare, write `==`; an assignment is a statement of its own"
	case lex.Name:
		if p.atWord("then") || p.atWord("do") || p.atWord("end") {
			return "a block goes in braces, as in `if x > 0 { ... }`; there is no `then`, `do` or `end`"
		}
	}
	return ""
}

// atDeclaration tells whether the current token can only start a top-level declaration.
func (p *parser) atDeclaration() bool {
	switch p.token.Kind {
	case lex.Declare, lex.Import, lex.Implements, lex.Fn:
		return p.token.StartsLine && p.indentation() == 0 && p.peek(1).Kind != lex.LeftParen
	case lex.LeftBracket:
		return p.token.StartsLine && p.indentation() == 0 && p.peek(1).Kind == lex.Name &&
			p.peek(2).Kind == lex.RightBracket && p.peek(3).Kind == lex.Fn
	}
	return false
}

// indentation counts the blanks before a token that starts its line.
func (p *parser) indentation() int {
	before := p.file.Text[:p.token.Start-p.file.Base]
	return len(before) - len(strings.TrimRight(before, " \t"))
}

// skipRest passes what is left of a statement or a method that failed, where start was its first token. Brackets
// can't be trusted after a mistake, so a line that is indented no further than that token also ends it.
func (p *parser) skipRest(start int) {
	failedAt := p.index
	p.seek(start)
	indentation, ownLine := p.indentation(), p.token.StartsLine
	braces, brackets := 0, 0
	for !p.at(lex.EOF) {
		passed := p.index >= failedAt && p.index > start
		switch {
		case passed && p.atDeclaration(), passed && braces <= 0 && p.at(lex.RightBrace):
			return
		case passed && braces <= 0 && ownLine && p.token.StartsLine && p.indentation() <= indentation && p.startsStatement():
			return
		}
		switch p.next().Kind {
		case lex.LeftBrace:
			braces++
		case lex.RightBrace:
			braces--
			if passed && braces == 0 && brackets <= 0 && !p.at(lex.Else) && !p.at(lex.Semicolon) {
				return
			}
		case lex.LeftParen, lex.LeftBracket:
			brackets++
		case lex.RightParen, lex.RightBracket:
			brackets--
		case lex.Semicolon:
			if p.index > failedAt && braces <= 0 && brackets <= 0 {
				return
			}
		}
	}
}

func (p *parser) startsStatement() bool {
	return p.token.Word && !p.at(lex.Else) && !p.atWord("end") && !p.atWord("elseif")
}

// skipDeclaration passes what is left of a top-level declaration that failed, where start was its first token.
// It returns the names in all of it.
func (p *parser) skipDeclaration(start int) (names []string) {
	p.seek(max(p.index, start+1))
	for !p.at(lex.EOF) && !p.atDeclaration() && !p.at(lex.Declare) && !p.at(lex.Import) {
		if p.token.StartsLine && p.indentation() == 0 && p.atForeignDeclaration() {
			break
		}
		p.next()
	}
	for _, token := range p.Tokens[start:p.index] {
		if token.Kind == lex.Name {
			names = append(names, p.text(token))
		}
	}
	return names
}

func (p *parser) atForeignDeclaration() bool {
	return p.at(lex.Let) || p.atForeignFn() || p.atForeignLet() || p.atBareDeclaration() || p.atForeignModifier() || p.atWord("class")
}

func (p *parser) atForeignModifier() bool {
	return (p.atWord("pub") || p.atWord("export")) && p.peek(1).Word
}

// atForeignFn tells whether a function starts here with another language's word for `fn`.
func (p *parser) atForeignFn() bool {
	return (p.atWord("function") || p.atWord("func") || p.atWord("def") || p.atWord("void")) && p.peek(1).Kind == lex.Name
}

// atForeignLet tells whether a variable starts here with another language's word for `let`.
func (p *parser) atForeignLet() bool {
	return (p.atWord("var") || p.atWord("local") || p.atWord("const")) && p.peek(1).Kind == lex.Name
}

// atBareDeclaration tells whether a declaration starts here without its `declare`.
func (p *parser) atBareDeclaration() bool {
	_, known := declaredKind(p.text(p.token))
	return known && p.peek(1).Kind == lex.Name
}
