package parse

import (
	"fmt"

	"golang.org/x/text/unicode/norm"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/lex"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
)

// File parses a source file. It always returns a tree, with whatever could be read.
func File(file *source.File, report *diag.List) *ast.File { return newParser(file, report).tree() }

func (p *parser) tree() *ast.File {
	tree := &ast.File{Source: p.file, Refused: p.Refused}
	for !p.at(lex.EOF) {
		start, decl := p.index, &ast.Decl{}
		if !p.attempt(func() { p.topLevel(tree, decl) }) {
			decl.Damaged = true
			tree.Skipped = append(tree.Skipped, p.skipDeclaration(start)...)
		}
		if decl.Name.Text != "" {
			tree.Decls = append(tree.Decls, decl)
		}
	}
	p.markUsed(tree.Imports)
	return tree
}

// markUsed notes the imported names that occur again, other than after a dot.
func (p *parser) markUsed(imports []*ast.Import) {
	unseen := map[string]*ast.ImportedName{}
	for _, imported := range imports {
		for i := range imported.Names {
			unseen[imported.Names[i].Alias.Text] = &imported.Names[i]
		}
	}
	inImport, previous := false, lex.EOF
	for _, token := range p.Tokens {
		if len(unseen) == 0 {
			return
		}
		inImport = previous != lex.Dot && token.Kind == lex.Import || inImport && token.Kind != lex.Semicolon
		if token.Kind == lex.Name && !inImport && previous != lex.Dot {
			if name := unseen[p.text(token)]; name != nil {
				name.Used = true
				delete(unseen, name.Alias.Text)
			}
		}
		previous = token.Kind
	}
}

// Barrel parses a mod.barrel, and tells whether all of it could be read.
func Barrel(file *source.File, report *diag.List) (entries []ast.BarrelEntry, whole bool) {
	return newParser(file, report).barrel()
}

func (p *parser) barrel() (entries []ast.BarrelEntry, whole bool) {
	for !p.at(lex.EOF) {
		start := p.index
		if !p.attempt(func() { entries = append(entries, p.barrelEntry()) }) {
			p.skipRest(start)
		}
	}
	return entries, p.holes == 0 && !p.Refused
}

func (p *parser) barrelEntry() ast.BarrelEntry {
	const example = "an entry reads `pub fn spawn;` or `mod global score;`"
	entry := ast.BarrelEntry{Public: p.acceptWord("pub")}
	if !entry.Public && !p.acceptWord("mod") {
		p.expected("`pub` or `mod`", example)
	}
	kind, known := declaredKind(p.text(p.token))
	if p.at(lex.Fn) {
		kind = ast.FnDecl
	} else if !known {
		p.expected("the kind of the declaration", example)
	}
	p.next()
	entry.Kind, entry.Name = kind, p.name("a name")
	if kind == ast.FnDecl && p.at(lex.LeftParen) {
		entry.Signature = &ast.Func{Name: entry.Name}
		p.signature(entry.Signature)
	}
	p.semicolon()
	return entry
}

// declaredKind recognizes a word that may follow `declare`.
func declaredKind(word string) (ast.DeclKind, bool) {
	switch kind := ast.DeclKind(word); kind {
	case ast.ConstDecl, ast.GlobalDecl, ast.StructDecl, ast.EnumDecl, ast.ErrorDecl, ast.ServiceDecl, ast.HostDecl,
		ast.ContractDecl, ast.CallbackDecl, ast.BuiltinDecl:
		return kind, true
	}
	return "", false
}

func (p *parser) topLevel(tree *ast.File, decl *ast.Decl) {
	decl.Attributes = p.attributes()
	if p.atForeignModifier() {
		p.softError(p.next().Span, "a declaration does not say who can see it", "list it in the module's mod.barrel, as in `pub fn spawn;`")
	}
	if p.atWord("local") && p.text(p.peek(1)) == "function" {
		p.next()
	}
	switch {
	case p.at(lex.Import):
		tree.Imports = append(tree.Imports, p.importDecl())
	case p.at(lex.Fn), p.atForeignFn():
		p.fnKeyword()
		decl.Kind, decl.Name = ast.FnDecl, p.name("the function's name")
		decl.Func = &ast.Func{Name: decl.Name, Attributes: decl.Attributes}
		p.function(decl.Func)
	case p.accept(lex.Declare):
		p.declaration(decl)
	case p.accept(lex.Implements):
		decl.Kind, decl.Name = ast.ImplementsDecl, p.name("a contract")
		p.expect(lex.For)
		decl.Type = p.typ()
		p.methods(decl)
	case p.atBareDeclaration():
		p.softError(p.token.Span, "this declaration lacks `declare`", "write `declare "+p.text(p.token)+" "+p.text(p.peek(1))+"`")
		p.declaration(decl)
	case p.accept(lex.Semicolon):
	default:
		p.notADeclaration(decl)
	}
}

func (p *parser) notADeclaration(decl *ast.Decl) {
	at, following := p.token.Span, p.peek(1)
	switch {
	case (p.at(lex.Let) || p.atForeignLet()) && following.Kind == lex.Name:
		decl.Kind, decl.Name = ast.GlobalDecl, ast.Name{Span: following.Span, Text: p.text(following)}
		p.fail(at, "a variable outside a function is a global",
			fmt.Sprintf("write `declare global %s: int = 0;`, with its own type and value", decl.Name.Text))
	case p.atWord("class"):
		p.fail(at, "PBS has structs, not classes",
			"write `declare struct Ball(pub x: int) { fn move() { ... } }`, and make one with `new Ball(0)`")
	case p.at(lex.RightBrace):
		p.fail(at, "this `}` closes nothing", "remove it, or look above for a missing `{`")
	case p.token.Word && !p.atWord("end"):
		p.fail(at, "a statement can't stand outside a function",
			"put it in a function marked `[Init]` to run it once, or `[Frame]` to run it every frame")
	}
	p.expected("a declaration", "")
}

func (p *parser) importDecl() *ast.Import {
	const example = "an import reads `import { Gfx } from @sdk:gfx;`"
	p.next()
	if !p.accept(lex.LeftBrace) {
		p.expected("`{`", example)
	}
	imported := &ast.Import{}
	p.list(lex.RightBrace, func() {
		name := p.name("a name to import")
		alias := name
		if p.accept(lex.As) {
			alias = p.name("an alias")
		}
		imported.Names = append(imported.Names, ast.ImportedName{Name: name, Alias: alias})
	})
	if !p.acceptWord("from") {
		p.expected("`from`", example)
	}
	if !p.at(lex.At) {
		p.expected("a module", "a module is written with no quotes: `@sdk:gfx`, or `@app:world` for the folder src/world")
	}
	// A folder's name need not be a word, so the path is all that touches the @.
	span := p.next().Span
	for p.token.Start == span.End && !p.at(lex.Semicolon) && !p.at(lex.EOF) {
		span.End = p.next().End
	}
	if p.at(lex.Name) && !p.token.StartsLine {
		p.expected("`;`", "a module's path has no spaces; if its folder's name has one, rename the folder")
	}
	// One module has one path, however an editor spells its accents.
	imported.Module = ast.Name{Span: span, Text: norm.NFC.String(p.file.Slice(span))}
	p.semicolon()
	return imported
}

func (p *parser) attributes() []ast.Attribute {
	var attributes []ast.Attribute
	for p.at(lex.LeftBracket) {
		p.note(Attribute)
		p.next()
		attribute := ast.Attribute{Name: p.name("an attribute, such as `Frame`")}
		if p.accept(lex.LeftParen) {
			p.list(lex.RightParen, func() {
				label := p.word("the argument's name")
				p.expect(lex.Assign)
				attribute.Args = append(attribute.Args, ast.Labeled{Label: label, Value: p.expr()})
			})
		}
		p.expect(lex.RightBracket)
		attributes = append(attributes, attribute)
	}
	return attributes
}

func (p *parser) declaration(decl *ast.Decl) {
	kind, known := declaredKind(p.text(p.token))
	if p.at(lex.Fn) {
		p.fail(p.peek(-1).Span, "a function takes no `declare`", "start it with `fn`")
	} else if !known {
		p.expected("what to declare", "that is one of: const global struct enum error service contract callback host")
	}
	keyword := p.word("")
	if kind == ast.BuiltinDecl {
		decl.Kind, decl.Name, decl.Type = kind, keyword, p.typ()
		if p.at(lex.LeftParen) {
			p.fields(decl)
		}
		p.methods(decl)
		return
	}
	decl.Kind, decl.Name = kind, p.name("a name")
	switch kind {
	case ast.ConstDecl, ast.GlobalDecl:
		p.variable(decl)
	case ast.EnumDecl, ast.ErrorDecl:
		p.cases(decl)
	case ast.StructDecl:
		decl.TypeParams = p.typeParams()
		p.fields(decl)
		if p.at(lex.LeftBrace) {
			p.methods(decl)
		} else {
			p.semicolon()
		}
	case ast.CallbackDecl:
		decl.Func = &ast.Func{Name: decl.Name}
		p.signature(decl.Func)
		p.semicolon()
	default:
		p.methods(decl)
	}
}

func (p *parser) variable(decl *ast.Decl) {
	example := fmt.Sprintf("write `declare %s %s: int = 0;`, with its own type and value", decl.Kind, decl.Name.Text)
	if p.accept(lex.Colon) {
		decl.Type = p.typ()
	}
	if !p.accept(lex.Assign) {
		p.expected("`=` and a value", example)
	}
	decl.Value = p.expr()
	p.semicolon()
}

func (p *parser) cases(decl *ast.Decl) {
	if !p.accept(lex.LeftParen) {
		p.expected("`(`", fmt.Sprintf("the cases go in parentheses: `declare %s %s(First, Second);`", decl.Kind, decl.Name.Text))
	}
	p.list(lex.RightParen, func() {
		added := ast.Case{Name: p.word("a case")}
		if decl.Kind == ast.ErrorDecl && p.at(lex.LeftParen) {
			p.fail(p.token.Span, "an error's case has no payload", "only the cases of an `enum` do")
		}
		if p.accept(lex.LeftParen) {
			p.list(lex.RightParen, func() { added.Fields = append(added.Fields, p.field(p.word("a field's name"), ast.Readable)) })
		}
		decl.Cases = append(decl.Cases, added)
		if p.at(lex.Assign) {
			p.fail(p.token.Span, "a case takes no value", "`as int` counts the cases from 0; for other numbers, declare constants")
		}
	})
	p.semicolon()
}

func (p *parser) fields(decl *ast.Decl) {
	if !p.accept(lex.LeftParen) {
		p.expected("`(`", fmt.Sprintf("the fields go in parentheses: `declare struct %s(pub x: int, pub mut y: int);`", decl.Name.Text))
	}
	p.list(lex.RightParen, func() {
		access := ast.Private
		if p.peek(1).Word && p.acceptWord("pub") {
			access = ast.Readable
		}
		if p.peek(1).Word && p.acceptWord("mut") {
			if access == ast.Private {
				p.softError(p.peek(-1).Span, "`mut` goes with `pub`",
					"write `pub mut` to let other code change the field; the struct's methods always can")
			}
			access = ast.Writable
		}
		decl.Fields = append(decl.Fields, p.field(p.word("a field's name"), access))
	})
}

// field reads what follows the name of a field or a parameter.
func (p *parser) field(name ast.Name, access ast.Access) ast.Field {
	field := ast.Field{Name: name, Type: p.annotation(name), Access: access}
	if p.accept(lex.Assign) {
		field.Default = p.nested(p.expr)
	}
	return field
}

// annotation reads the `: Type` that a field or a parameter must have.
func (p *parser) annotation(name ast.Name) ast.Type {
	switch {
	case p.accept(lex.Colon):
		return p.typ()
	case p.at(lex.Name):
		p.fail(name.Through(p.token.Span), "the name comes first, then a colon and the type", "as in `speed: int`")
	}
	p.softError(name.Span, "`"+name.Text+"` needs a type", "write `"+name.Text+": int`, or whichever type it has")
	return &ast.Bad{Span: name.Span}
}

func (p *parser) methods(decl *ast.Decl) {
	opening := p.token.Span
	p.expect(lex.LeftBrace)
	for !p.accept(lex.RightBrace) {
		if p.at(lex.EOF) || p.atDeclaration() && !p.at(lex.Fn) {
			p.unclosed(opening)
			return
		}
		start := p.index
		if !p.attempt(func() { decl.Methods = append(decl.Methods, p.method()) }) {
			decl.Damaged = true
			p.skipRest(start)
		}
	}
}

func (p *parser) method() *ast.Func {
	attributes := p.attributes()
	if p.atWord("pub") && p.peek(1).Kind == lex.Fn {
		p.softError(p.next().Span, "a method takes no `pub`", "remove it: every method is public")
	}
	if !p.at(lex.Fn) && !p.atForeignFn() {
		p.expected("`fn`", "only methods go between these braces, and each starts with `fn`")
	}
	p.fnKeyword()
	method := &ast.Func{Name: p.word("the method's name"), Attributes: attributes}
	p.function(method)
	return method
}

func (p *parser) fnKeyword() {
	if token := p.next(); token.Kind != lex.Fn {
		p.softError(token.Span, "a function starts with `fn`, not `"+p.text(token)+"`",
			"write `fn "+p.text(p.token)+"`; a whole one reads `fn double(n: int) -> int { return 2 * n; }`")
	}
}

func (p *parser) function(function *ast.Func) {
	p.signature(function)
	if p.accept(lex.Semicolon) {
		return
	}
	holes := p.holes
	function.Body = p.block()
	function.Damaged = p.holes > holes
}

func (p *parser) signature(function *ast.Func) {
	function.TypeParams = p.typeParams()
	p.expect(lex.LeftParen)
	if (p.at(lex.This) || p.atWord("self")) && p.peek(1).Kind != lex.Colon {
		p.softError(p.next().Span, "a method does not list its receiver", "remove it, and write `this` in the body")
		p.accept(lex.Comma)
	}
	p.list(lex.RightParen, func() { function.Params = append(function.Params, p.field(p.name("a parameter's name"), ast.Private)) })
	if p.at(lex.Colon) {
		p.softError(p.token.Span, "the result's type follows `->`", "write `fn "+function.Name.Text+"(...) -> "+p.text(p.peek(1))+"`")
	}
	if p.accept(lex.Arrow) || p.accept(lex.Colon) {
		function.Result = p.typ()
	}
}
