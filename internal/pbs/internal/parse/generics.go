package parse

import (
	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/lex"
)

func isBasicType(name string) bool {
	return name == "int" || name == "float" || name == "str" || name == "bool"
}

// angled reads a list between < and >, if one starts here.
func (p *parser) angled(item func()) {
	if !p.accept(lex.Less) {
		return
	}
	for more := true; more; more = p.accept(lex.Comma) {
		item()
	}
	if !p.acceptClosingAngle() {
		p.expected("`,` or `>`", "")
	}
}

// acceptClosingAngle also takes the first sign of `>>`, `>=` or `>>=`, and leaves the rest as a token.
func (p *parser) acceptClosingAngle() bool {
	rest, splits := map[string]lex.Kind{">>": lex.Greater, ">=": lex.Assign, ">>=": lex.GreaterEqual}[p.text(p.token)]
	if !splits {
		return p.accept(lex.Greater)
	}
	p.token.Kind, p.token.StartsLine = rest, false
	p.token.Start++
	return true
}

func (p *parser) typeParams() (params []ast.TypeParam) {
	p.angled(func() {
		param := ast.TypeParam{Name: p.name("a type parameter")}
		if p.accept(lex.Colon) {
			param.Bound = p.typ()
		}
		params = append(params, param)
	})
	return params
}

func (p *parser) typeArgs() (args []ast.Type) {
	p.angled(func() { args = append(args, p.typ()) })
	return args
}

// atTypeArgsOfCall tells `decode<Save>(text)` from comparisons. Those don't chain, so only `f(a<b, c>(d))` could be
// either, and it compares unless it names a basic type.
func (p *parser) atTypeArgsOfCall() bool {
	const longest = 200
	if !p.at(lex.Less) || !p.peek(-1).Word || p.peek(-1).End != p.token.Start {
		return false
	}
	angles, brackets, several, basic := 1, 0, false, false
	for ahead := 1; ahead < longest && brackets >= 0; ahead++ {
		switch token := p.peek(ahead); token.Kind {
		case lex.Less:
			angles++
		case lex.Greater:
			angles--
		case lex.ShiftRight:
			angles -= 2
		case lex.LeftParen, lex.LeftBracket:
			brackets++
		case lex.RightParen, lex.RightBracket:
			brackets--
		case lex.Comma:
			several = several || brackets == 0
		case lex.Name:
			basic = basic || isBasicType(p.text(token))
		case lex.Colon, lex.Fn, lex.Arrow:
		default:
			return false
		}
		if angles <= 0 {
			return angles == 0 && brackets == 0 && p.peek(ahead+1).Kind == lex.LeftParen && (!several || basic || p.lists == 0)
		}
	}
	return false
}
