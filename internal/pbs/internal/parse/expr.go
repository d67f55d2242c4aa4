package parse

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/lex"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
)

// precedence is how tightly a binary operator binds, or 0 for any other token.
func precedence(kind lex.Kind) int {
	switch kind {
	case lex.Star, lex.Slash, lex.Percent:
		return 10
	case lex.Plus, lex.Minus:
		return 9
	case lex.ShiftLeft, lex.ShiftRight:
		return 8
	case lex.Ampersand:
		return 7
	case lex.Caret:
		return 6
	case lex.Pipe:
		return 5
	case lex.Equal, lex.NotEqual, lex.Less, lex.LessEqual, lex.Greater, lex.GreaterEqual:
		return 4
	case lex.And:
		return 3
	case lex.Or:
		return 2
	case lex.Else:
		return 1
	}
	return 0
}

func (p *parser) expr() ast.Expr { return p.binary(1) }

// nested reads an expression that counts as one level of nesting.
func (p *parser) nested(parse func() ast.Expr) ast.Expr {
	p.descend()
	value := parse()
	p.depth--
	return value
}

// binary reads operators that bind at least as tightly as loosest.
func (p *parser) binary(loosest int) ast.Expr {
	// The left side may be in parentheses, which are not part of its own span.
	start := p.token.Span
	left := p.unary()
	for p.accept(lex.As) {
		target := p.typ()
		left = &ast.Cast{Span: p.since(start), Value: left, Type: target}
	}
	for precedence(p.token.Kind) >= loosest {
		p.note(Infix)
		operator := p.next()
		var right ast.Expr
		switch {
		case operator.Kind != lex.Else:
			right = p.binary(precedence(operator.Kind) + 1)
		case p.at(lex.LeftBrace):
			right = p.block()
		default:
			// It groups to the right, so that `a else b else 0` tries each in turn.
			right = p.nested(p.expr)
		}
		left = &ast.Binary{Span: p.since(start), Operator: operator.Kind, OperatorAt: operator.Span, Left: left, Right: right}
		if operator.Kind.IsComparison() && p.token.Kind.IsComparison() {
			p.fail(p.token.Span, "comparisons can't be chained", "write `a < b && b < c`")
		}
	}
	return left
}

func (p *parser) unary() ast.Expr {
	p.note(Leading)
	if !p.at(lex.Minus) && !p.at(lex.Not) && !p.at(lex.Tilde) {
		start := p.token.Span
		return p.postfix(start, p.primary())
	}
	operator := p.next()
	// The lowest int has no positive twin to negate.
	if operator.Kind == lex.Minus && p.at(lex.Int) && strings.ReplaceAll(p.text(p.token), "_", "") == "9223372036854775808" {
		return &ast.Int{Span: operator.Through(p.next().Span), Value: math.MinInt64}
	}
	operand := p.nested(p.unary)
	return &ast.Unary{Span: p.since(operator.Span), Operator: operator.Kind, Operand: operand}
}

func (p *parser) postfix(start source.Span, value ast.Expr) ast.Expr {
	for {
		switch {
		case p.accept(lex.Dot):
			if p.at(lex.Int) {
				p.fail(p.token.Span, "the parts of a tuple have names, not numbers",
					"write `pair.name`, or unpack it with `let (a, b) = pair;`")
			}
			member := p.word("a name after the dot")
			value = &ast.Selector{Span: p.since(start), Base: value, Member: member}
		case p.at(lex.LeftParen), p.atTypeArgsOfCall():
			arguments := p.arguments()
			args := arguments.Args
			if callee, isName := value.(*ast.Name); isName && callee.Text == "function" {
				p.lambdaBody = p.token.Start
			}
			if callee, isName := value.(*ast.Name); isName && callee.Text == "handle" && len(args) == 1 && p.atHandleArms() {
				value = p.nested(func() ast.Expr { return p.handleArms(start, args[0]) })
				continue
			}
			value = &ast.Call{Span: p.since(start), Callee: value, Arguments: arguments}
		case p.at(lex.LeftBracket) && !p.atDeclaration():
			p.next()
			index := p.nested(p.expr)
			p.expect(lex.RightBracket)
			value = &ast.Index{Span: p.since(start), Base: value, Index: index}
		case p.at(lex.Not) && !p.token.Word:
			value = &ast.Propagate{Span: start.Through(p.next().Span), Value: value}
		default:
			return value
		}
	}
}

func (p *parser) arguments() (list ast.Arguments) {
	list.TypeArgs = p.typeArgs()
	p.expect(lex.LeftParen)
	p.list(lex.RightParen, func() {
		if label := p.label(); label.Text != "" {
			list.Labels = append(list.Labels, label)
		} else if len(list.Labels) > 0 {
			p.fail(p.token.Span, "an argument with no name can't follow a named one", "name this one too, or move it forward")
		}
		list.Args = append(list.Args, p.nested(p.expr))
	})
	return list
}

func (p *parser) primary() ast.Expr {
	token := p.token
	switch token.Kind {
	case lex.Name, lex.This:
		p.refuseForeignExpression()
		if p.atHandle() {
			return p.nested(p.handle)
		}
		return &ast.Name{Span: p.next().Span, Text: p.text(token)}
	case lex.Int, lex.Float:
		return p.number()
	case lex.True, lex.False:
		return &ast.Bool{Span: p.next().Span, Value: token.Kind == lex.True}
	case lex.String:
		return p.stringPiece()
	case lex.StringHead:
		return p.nested(p.interpolation)
	case lex.LeftParen:
		return p.nested(p.parenthesized)
	case lex.LeftBracket:
		return p.nested(p.collection)
	case lex.If:
		return p.nested(func() ast.Expr { return p.ifChain() })
	case lex.Switch:
		return p.nested(func() ast.Expr { return p.switchStatement() })
	case lex.New:
		p.next()
		name := p.name("a struct's name")
		args := p.arguments()
		return &ast.New{Span: p.since(token.Span), Type: name, Arguments: args}
	case lex.LeftBrace:
		p.expected("a value", "an array is `[1, 2]`, a map is `[\"key\": 1]`, and a struct is made with `new Name(...)`")
	case lex.Fn:
		return p.nested(p.closure)
	case lex.Pipe, lex.Or:
		p.expected("a value", lambdaHint)
	}
	p.expected("a value", "")
	return nil
}

func (p *parser) closure() ast.Expr {
	first, start := p.index, p.next().Span
	function := &ast.Func{Name: ast.Name{Span: start}}
	if !p.accept(lex.LeftParen) {
		p.expected("`(`", lambdaHint)
	}
	p.list(lex.RightParen, func() {
		param := ast.Field{Name: p.name("a parameter's name")}
		if p.accept(lex.Colon) {
			param.Type = p.typ()
		}
		function.Params = append(function.Params, param)
	})
	if p.accept(lex.Arrow) {
		function.Result = p.typ()
	}
	inRange, lists := p.inRange, p.lists
	p.inRange, p.lists = false, 0
	defer func() { p.inRange, p.lists = inRange, lists }()
	function.Body = p.block()
	closure, seen := &ast.Closure{Span: p.since(start), Func: function}, map[string]bool{}
	for i, token := range p.Tokens[first+1 : p.index] {
		if word := p.text(token); (token.Kind == lex.Name || token.Kind == lex.This) && p.Tokens[first+i].Kind != lex.Dot && !seen[word] {
			seen[word], closure.Words = true, append(closure.Words, word)
		}
	}
	return closure
}

// atHandle tells the start of a handle expression from a variable that is called handle.
func (p *parser) atHandle() bool {
	if !p.atWord("handle") {
		return false
	}
	following := p.peek(1)
	if p.inRange && (p.text(following) == "until" || p.text(following) == "step") {
		return false
	}
	return following.Kind == lex.Name || following.Kind == lex.This || following.Kind == lex.New || following.Kind == lex.If
}

// atHandleArms tells `handle (f()) { E.Bad -> ... }` from a call of a function named handle that a block follows.
func (p *parser) atHandleArms() bool {
	if !p.at(lex.LeftBrace) {
		return false
	}
	ahead := 1
	for p.peek(ahead).Word || p.peek(ahead).Kind == lex.Dot || p.peek(ahead).Kind == lex.Comma {
		ahead++
	}
	return p.peek(ahead).Kind == lex.Arrow
}

func (p *parser) handle() ast.Expr { return p.handleArms(p.next().Span, p.expr()) }

func (p *parser) handleArms(start source.Span, value ast.Expr) ast.Expr {
	handle := &ast.Handle{Span: start, Value: value}
	p.arms(func() {
		arm := p.patterns()
		if !p.accept(lex.Arrow) {
			p.expected("`->`", "an arm reads `Error.Bad -> { ok(0) }` or `Error.Bad -> Other.Failed`")
		}
		if p.at(lex.LeftBrace) {
			arm.Body = p.block()
		} else {
			arm.MapsTo = p.expr()
		}
		handle.Arms = append(handle.Arms, arm)
	})
	handle.Span = p.since(handle.Span)
	return handle
}

func (p *parser) number() ast.Expr {
	token := p.next()
	digits := strings.ReplaceAll(p.text(token), "_", "")
	var value ast.Expr
	var err error
	switch {
	case token.Kind == lex.Float:
		literal := &ast.Float{Span: token.Span}
		literal.Value, err = strconv.ParseFloat(digits, 64)
		value = literal
	case len(digits) > 1 && digits[0] == '0' && (digits[1]|0x20 == 'x' || digits[1]|0x20 == 'b'):
		// These spell out bits, so they may use all 64.
		var bits uint64
		bits, err = strconv.ParseUint(digits, 0, 64)
		value = &ast.Int{Span: token.Span, Value: int64(bits)}
	default:
		literal := &ast.Int{Span: token.Span}
		literal.Value, err = strconv.ParseInt(digits, 10, 64)
		value = literal
	}
	switch {
	case err == nil:
		return value
	case errors.Is(err, strconv.ErrRange):
		p.report.Report(token.Span, diag.Literal, "this number does not fit in 64 bits").
			Hint("the largest int is %d, and the largest float about 1.8e308", int64(math.MaxInt64))
	default:
		p.report.Report(token.Span, diag.Literal, "`%.40s` is not a number", p.text(token)).
			Hint("numbers look like 12, 1_000, 0xFF, 0b101, 1.5 and 2e-3; a name can't start with a digit")
	}
	return &ast.Bad{Span: token.Span}
}

func (p *parser) stringPiece() ast.Expr {
	token := p.next()
	return &ast.String{Span: token.Span, Value: p.Strings[token.Literal]}
}

func (p *parser) interpolation() ast.Expr {
	start := p.token.Span
	parts := []ast.Expr{p.stringPiece()}
	for last := false; !last; {
		inserted := p.expr()
		if p.at(lex.Format) {
			format := ast.Name{Span: p.token.Span, Text: p.text(p.next())[1:]}
			inserted = &ast.Formatted{Span: p.since(inserted.Where()), Value: inserted, Format: format}
		}
		parts = append(parts, inserted)
		last = p.at(lex.StringTail)
		if !last && !p.at(lex.StringMiddle) {
			p.expected("`}` to end the insertion", "")
		}
		parts = append(parts, p.stringPiece())
	}
	return &ast.Interpolation{Span: p.since(start), Parts: parts}
}

func (p *parser) parenthesized() ast.Expr {
	start := p.next().Span
	var parts []ast.Labeled
	p.list(lex.RightParen, func() { parts = append(parts, ast.Labeled{Label: p.label(), Value: p.expr()}) })
	switch {
	case p.at(lex.FatArrow):
		p.fail(p.token.Span, "PBS has no `=>`", lambdaHint)
	case len(parts) == 0:
		p.fail(p.since(start), "expected a value between these parentheses", "")
	case len(parts) == 1 && parts[0].Label.Text == "":
		return parts[0].Value
	}
	return &ast.Tuple{Span: p.since(start), Parts: parts}
}

// collection reads an array, a repeated element or a map. What follows the first value tells which.
func (p *parser) collection() ast.Expr {
	start := p.next().Span
	if p.accept(lex.Colon) {
		p.expect(lex.RightBracket)
		return &ast.Map{Span: p.since(start)}
	}
	var firsts, values []ast.Expr
	var count ast.Expr
	p.list(lex.RightBracket, func() {
		firsts = append(firsts, p.expr())
		switch {
		case len(firsts) == 1 && p.accept(lex.Semicolon):
			count = p.expr()
			if !p.at(lex.RightBracket) {
				p.expected("`]`", "")
			}
		case len(values) > 0 || len(firsts) == 1 && p.at(lex.Colon):
			p.expect(lex.Colon)
			values = append(values, p.expr())
		}
	})
	switch {
	case count != nil:
		return &ast.Repeat{Span: p.since(start), Element: firsts[0], Count: count}
	case len(values) > 0:
		return &ast.Map{Span: p.since(start), Keys: firsts, Values: values}
	}
	return &ast.Array{Span: p.since(start), Elements: firsts}
}
