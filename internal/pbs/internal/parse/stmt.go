package parse

import (
	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/lex"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
)

func (p *parser) block() *ast.Block {
	block := &ast.Block{Span: p.token.Span}
	if !p.accept(lex.LeftBrace) {
		hint := p.hintForStray()
		if hint == "" {
			hint = "a body always goes in braces, even a single statement"
		}
		p.expected("`{`", hint)
	}
	p.descend()
	for !p.accept(lex.RightBrace) {
		if p.at(lex.EOF) || p.atDeclaration() {
			p.unclosed(block.Span)
			break
		}
		start := p.index
		if !p.attempt(func() { p.statement(block) }) {
			p.skipRest(start)
		}
	}
	p.depth--
	block.Span = p.since(block.Span)
	return block
}

func (p *parser) unclosed(opening source.Span) {
	p.softError(opening, "this `{` is never closed", "add the missing `}`: here, or in one of the blocks inside")
	p.holes++
}

// statement adds the next statement to block, or sets its tail.
func (p *parser) statement(block *ast.Block) {
	var stmt ast.Stmt
	switch {
	case p.at(lex.Let), p.atForeignLet():
		stmt = p.let()
	case p.at(lex.If):
		stmt = p.ifChain()
	case p.at(lex.While):
		stmt = &ast.While{Span: p.next().Span, Clause: p.clause()}
	case p.at(lex.For):
		stmt = p.forLoop()
	case p.at(lex.Switch):
		stmt = p.switchStatement()
	case p.at(lex.Break), p.at(lex.Continue):
		keyword := p.next()
		stmt = &ast.Jump{Span: keyword.Span, Keyword: keyword.Kind}
		p.semicolon()
	case p.at(lex.Return):
		stmt = p.returnStatement()
	case p.at(lex.LeftBrace):
		stmt = p.block()
	case p.accept(lex.Semicolon):
	default:
		p.refuseForeignStatement()
		stmt = p.simpleStatement(block)
	}
	if stmt != nil {
		block.Stmts = append(block.Stmts, stmt)
	}
}

func (p *parser) refuseForeignStatement() {
	at, following := p.token.Span, p.peek(1)
	switch {
	case p.at(lex.Fn) && following.Kind != lex.LeftParen, p.atForeignFn():
		p.fail(at, "a function can't be declared inside another",
			"write `let "+p.text(following)+" = fn() { ... };`, or look above for a missing `}`")
	case p.at(lex.Declare), p.at(lex.Import):
		p.fail(at, "`"+p.text(p.token)+"` belongs at the top level", "move it out of the function; for a local variable, write `let`")
	case p.at(lex.Name) && following.Kind == lex.Name && p.peek(2).Kind == lex.Assign && !following.StartsLine:
		p.fail(at, "a variable is declared with `let`", "write `let "+p.text(following)+" = ...;`")
	case (p.atWord("do") || p.atWord("loop") || p.atWord("repeat")) && (following.Kind == lex.LeftBrace || following.Kind == lex.Name):
		p.fail(at, "PBS has no `"+p.text(p.token)+"` loop", "write `while true { ... }`, and leave it with `break;`")
	case p.atWord("try") && following.Kind == lex.LeftBrace, p.atWord("throw") && (following.Kind == lex.Name || following.Kind == lex.New):
		p.fail(at, "PBS has no exceptions", "return a `result`, and recover from its errors with `handle`")
	case p.atWord("end") && (following.StartsLine && following.Kind == lex.Name || following.Kind == lex.EOF):
		p.expected("a statement or `}`", "")
	}
}

func (p *parser) let() ast.Stmt {
	keyword := p.next()
	if keyword.Kind != lex.Let {
		p.softError(keyword.Span, "a variable is declared with `let`, not `"+p.text(keyword)+"`", "write `let "+p.text(p.token)+" = ...;`")
	}
	if p.atWord("mut") && p.peek(1).Kind == lex.Name {
		p.softError(p.next().Span, "`let` takes no `mut`", "remove it: every variable can be assigned")
	}
	let := &ast.Let{Span: keyword.Span, Unpacks: p.accept(lex.LeftParen)}
	addName := func() { let.Names = append(let.Names, p.name("a variable's name")) }
	if let.Unpacks {
		p.list(lex.RightParen, addName)
	} else {
		addName()
	}
	if p.accept(lex.Colon) {
		let.Type = p.typ()
	}
	switch {
	case p.at(lex.Comma):
		p.fail(p.token.Span, "`let` declares one variable", "write a `let` for each; to unpack a tuple, write `let (a, b) = pair;`")
	case !p.accept(lex.Assign):
		p.expected("`=` and a value", "a variable always starts with a value; if it has none yet, write `let x: optional int = none;`")
	}
	let.Value = p.expr()
	p.semicolon()
	return let
}

// simpleStatement reads an assignment or an expression. An expression that ends its block becomes the tail.
func (p *parser) simpleStatement(block *ast.Block) ast.Stmt {
	value := p.expr()
	operator := p.token
	assign := &ast.Assign{Operator: operator.Operator, OperatorAt: operator.Span, Target: value}
	switch operator.Kind {
	case lex.Assign:
		assign.Operator = lex.Assign
		fallthrough
	case lex.Compound:
		p.next()
		assign.Value = p.expr()
	case lex.Increment:
		p.next()
		p.softError(operator.Span, "PBS has no `"+p.text(operator)+"` operator",
			"write `"+p.file.Slice(value.Where())+" "+operator.Operator.String()+"= 1;`")
		assign.Value = &ast.Bad{Span: operator.Span}
	case lex.RightBrace:
		block.Tail = value
		return nil
	default:
		if _, endsInBrace := value.(*ast.Handle); !endsInBrace {
			p.semicolon()
		}
		return &ast.Evaluate{Span: value.Where(), Value: value}
	}
	assign.Span = p.since(value.Where())
	p.semicolon()
	return assign
}

func (p *parser) returnStatement() ast.Stmt {
	stmt := &ast.Return{Span: p.next().Span}
	if !p.at(lex.Semicolon) && !p.at(lex.RightBrace) {
		stmt.Value = p.expr()
	}
	if p.at(lex.Comma) {
		p.fail(p.token.Span, "a function returns one value", "for several, declare `-> (a: int, b: int)` and write `return (a, b);`")
	}
	p.semicolon()
	return stmt
}

func (p *parser) ifChain() *ast.If {
	chain := &ast.If{Span: p.next().Span}
	for {
		chain.Clauses = append(chain.Clauses, p.clause())
		if p.atWord("elseif") || p.atWord("elif") {
			p.softError(p.token.Span, "PBS has no `"+p.text(p.token)+"`", "write `else if`")
			p.next()
			continue
		}
		if !p.accept(lex.Else) {
			break
		}
		if !p.accept(lex.If) {
			chain.Else = p.block()
			break
		}
	}
	chain.Span = p.since(chain.Span)
	return chain
}

func (p *parser) clause() ast.Clause {
	var clause ast.Clause
	if p.accept(lex.Let) {
		name := p.name("a variable's name")
		if !p.accept(lex.Assign) {
			p.expected("`=`", "write `if let value = maybe { ... }`: the name stands alone, with no pattern around it")
		}
		clause.Binding = &name
	}
	clause.Condition = p.expr()
	clause.Body = p.block()
	return clause
}

func (p *parser) forLoop() ast.Stmt {
	const forms = "count with `for i from 0 until 10 { ... }`, which stops before 10; visit an array with `for item in items { ... }`"
	keyword := p.next().Span
	each := &ast.ForEach{Span: keyword, Unpacks: p.at(lex.LeftParen) && p.peek(2).Kind == lex.Comma}
	switch {
	case each.Unpacks:
		p.next()
		p.list(lex.RightParen, func() { each.Names = append(each.Names, p.name("a variable's name")) })
	case !p.at(lex.Name):
		p.expected("the loop's variable", forms)
	default:
		each.Names = []ast.Name{p.name("")}
	}
	if p.at(lex.Comma) {
		p.expected("`in`", "two variables go in parentheses: `for (index, item) in items.enumerate()`, or `for (key, value) in map`")
	}
	if p.acceptWord("in") {
		each.Array = p.expr()
		each.Body = p.block()
		return each
	}
	if each.Unpacks || !p.acceptWord("from") {
		p.expected("`from` or `in`", forms)
	}
	loop := &ast.ForRange{Span: keyword, Variable: each.Names[0]}
	p.inRange = true
	loop.From = p.expr()
	if !p.acceptWord("until") {
		p.expected("`until`", forms)
	}
	loop.Until = p.expr()
	if p.acceptWord("step") {
		loop.Step = p.expr()
	}
	p.inRange = false
	loop.Body = p.block()
	return loop
}

func (p *parser) switchStatement() *ast.Switch {
	const form = "an arm reads `Mode.Title: { ... }`, with no `case` and no `break`"
	stmt := &ast.Switch{Span: p.next().Span, Value: p.expr()}
	p.arms(func() {
		if following := p.peek(1).Kind; p.atWord("case") && following != lex.Colon && following != lex.Dot && following != lex.Comma {
			p.fail(p.token.Span, "an arm takes no `case`", form)
		}
		arm := p.patterns()
		if !p.accept(lex.Colon) {
			p.expected("`:`", form)
		}
		if p.at(lex.LeftBrace) {
			arm.Body = p.block()
		} else {
			value := p.expr()
			arm.Body = &ast.Block{Span: value.Where(), Tail: value, Bare: true}
			if !p.at(lex.Comma) && !p.at(lex.RightBrace) {
				p.expected("`,` after the arm's value", "statements go in braces: "+form)
			}
		}
		stmt.Arms = append(stmt.Arms, arm)
	})
	return stmt
}

// arms reads the braces of a switch or a handle. A comma may follow an arm.
func (p *parser) arms(arm func()) {
	p.expect(lex.LeftBrace)
	for !p.accept(lex.RightBrace) {
		arm()
		p.accept(lex.Comma)
	}
}

func (p *parser) patterns() ast.Arm {
	arm := ast.Arm{Head: p.token.Span}
	if p.acceptWord("default") || p.acceptWord("_") {
		return arm
	}
	for more := true; more; more = p.accept(lex.Comma) {
		arm.Patterns = append(arm.Patterns, p.expr())
	}
	return arm
}
