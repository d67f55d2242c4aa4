package check

import (
	"strings"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

// An Index is what an editor wants of a check: what each name means. Making one changes no result.
type Index struct {
	// References has every name that was resolved, declarations included, by where it starts.
	References map[source.Pos]Reference
	entities   map[source.Pos]*Entity
	typeOf     map[source.Span]*types.Type

	// With a Focus, only the code around that place is checked, though it has syntax errors, and the rest is filled in.
	Focus source.Pos
	// Candidates is what could stand in place of the name there, if Reached says that the checker came to one.
	Candidates []*Entity
	Reached    bool
	IsMember   bool
	// Overloads is what the innermost call around it may mean. It is in the argument of that number, or of that label.
	Overloads []*Entity
	Argument  int
	Label     string
}

// A Reference is one occurrence of a name.
type Reference struct {
	Name ast.Name
	To   *Entity
}

// An Entity is something with a name. A part of a tuple or an asset has no place in the source.
type Entity struct {
	Name ast.Name
	// Kind is that of a declaration, or one of those below.
	Kind ast.DeclKind
	Func *ast.Func
	// Type is a variable's or a field's, as far as it is known.
	Type string
	// Value is a constant's, as written.
	Value ast.Expr
	// Implements is the contract's method that this one must share its name with.
	Implements *Entity
}

// The kinds of entity that aren't declared at the top level.
const (
	Variable ast.DeclKind = "let"
	Field    ast.DeclKind = "field"
	Case     ast.DeclKind = "case"
	Method   ast.DeclKind = "method"
	Asset    ast.DeclKind = "asset"
	Folder   ast.DeclKind = "folder"
)

// NewIndex makes an empty index. The focus may be 0.
func NewIndex(focus source.Pos) *Index {
	return &Index{Focus: focus, References: map[source.Pos]Reference{}, entities: map[source.Pos]*Entity{},
		typeOf: map[source.Span]*types.Type{}}
}

func (x *Index) entity(name ast.Name, kind ast.DeclKind) *Entity {
	if name.Start == 0 {
		return &Entity{Name: name, Kind: kind}
	}
	if x.entities[name.Start] == nil {
		x.entities[name.Start] = &Entity{Name: name, Kind: kind}
		x.refer(name, x.entities[name.Start])
	}
	return x.entities[name.Start]
}

func (x *Index) refer(name ast.Name, to *Entity) {
	if to != nil && name.Start != 0 && x.Focus == 0 {
		x.References[name.Start] = Reference{name, to}
	}
}

func (x *Index) typed(name ast.Name, kind ast.DeclKind, t *types.Type) *Entity {
	entity := x.entity(name, kind)
	if entity.Type == "" && t != nil && t != types.Invalid {
		entity.Type = t.String()
	}
	return entity
}

func (x *Index) ofSymbol(s *symbol) *Entity {
	entity := x.entity(s.Name, s.Kind)
	if entity.Func = s.Func; s.Kind == ast.ConstDecl {
		entity.Value = s.Value
	}
	if s.isVariable() && s.value != nil {
		x.typed(s.Name, s.Kind, s.value.Type())
	}
	return entity
}

func (x *Index) ofMethod(decl *ast.Func) *Entity {
	entity := x.entity(decl.Name, Method)
	entity.Func = decl
	return entity
}

// ofFunction names a function that the compiler made, such as a `new`, by what it is called in messages.
func (x *Index) ofFunction(f *function) *Entity {
	if f.decl.Name.Start != 0 && f.makes == nil {
		return x.ofMethod(f.decl)
	}
	return &Entity{Name: ast.Name{Text: f.Name}, Kind: Method, Func: f.decl}
}

func (x *Index) holdsFocus(span source.Span) bool {
	return span.Start <= x.Focus && x.Focus <= span.End
}

// skips tells whether a function's body is not worth checking. One with a syntax error would give errors that aren't there.
func (c *checker) skips(f *function) bool {
	if c.Index == nil {
		return f.decl.Damaged || c.Only != nil && f.File != c.Only && f.origin.Start == 0
	}
	// A block that is never closed ends with its last token.
	return c.Index.Focus != 0 && !c.Index.holdsFocus(f.decl.Body.Span)
}

// indexDeclarations runs once everything has its symbol.
func (c *checker) indexDeclarations(modules []*module) {
	x := c.Index
	for _, m := range modules {
		for s := range m.symbols() {
			if s.isNamed() {
				x.ofSymbol(s)
			}
			for _, field := range s.Fields {
				x.entity(field.Name, Field).Type = c.quoteBare(field.Type)
			}
			for _, each := range s.Cases {
				x.entity(each.Name, Case).Func = &ast.Func{Params: each.Fields}
			}
			for _, method := range s.Methods {
				if entity := x.ofMethod(method); s.Kind == ast.ImplementsDecl {
					for _, contract := range s.file.lookup(s.Name.Text) {
						for _, required := range contract.methods[method.Name.Text] {
							entity.Implements = x.ofMethod(required.decl)
						}
					}
				}
			}
		}
		for _, entry := range m.Barrel {
			for _, s := range m.all[entry.Name.Text] {
				x.refer(entry.Name, x.ofSymbol(s))
			}
		}
		for _, f := range m.files {
			for _, imported := range f.tree.Imports {
				for _, name := range imported.Names {
					for _, s := range f.imported[name.Alias.Text] {
						x.refer(name.Alias, x.ofSymbol(s))
						x.refer(name.Name, x.ofSymbol(s))
					}
				}
			}
		}
	}
}

// indexType notes a type's name.
func (c *checker) indexType(here scope, name ast.Name) {
	x := c.Index
	if x == nil {
		return
	}
	if found := here.file.lookup(name.Text); len(found) > 0 && here.parameters[name.Text] == nil {
		x.refer(name, x.ofSymbol(found[0]))
	}
	if x.holdsFocus(name.Span) && !x.Reached {
		c.offerSymbols(here.file, (*symbol).isType)
	}
}

// indexExpression notes a name or a member, which has been checked. Its type may be nil.
func (b *body) indexExpression(expr ast.Expr, t *types.Type) {
	x := b.Index
	x.typeOf[expr.Where()] = t
	switch expr := expr.(type) {
	case *ast.Name:
		if v := b.variables[expr.Text]; v != nil {
			x.refer(*expr, x.typed(v.name, Variable, v.local.T))
		} else if found := b.file.lookup(expr.Text); len(found) > 0 {
			x.refer(*expr, x.ofSymbol(found[0]))
		}
		if x.holdsFocus(expr.Span) && !x.Reached {
			b.offerSymbols(b.file, func(*symbol) bool { return true })
			for _, v := range b.variables {
				x.Candidates = append(x.Candidates, x.typed(v.name, Variable, v.local.T))
			}
		}
	case *ast.Selector:
		if b.namespace(expr.Base) != nil {
			b.indexExpression(expr.Base, nil)
		}
		if x.holdsFocus(expr.Member.Span) && !x.Reached {
			x.Candidates, x.Reached, x.IsMember = append(b.members(expr.Base, ""), b.assetsUnder(expr)...), true, true
		} else if x.Focus == 0 {
			if members := b.members(expr.Base, expr.Member.Text); len(members) > 0 {
				x.refer(expr.Member, members[0])
			}
		}
	}
}

// members lists what may follow an expression and a dot: all of it, or what has one name.
func (b *body) members(base ast.Expr, wanted string) (found []*Entity) {
	x := b.Index
	wants := func(name string) bool { return wanted == "" || wanted == name }
	addMethods := func(decls []*ast.Func, static bool) {
		for _, decl := range decls {
			if wants(decl.Name.Text) && (ast.FindAttribute(decl.Attributes, "Static") != nil) == static &&
				(b.file.module.Library || ast.FindAttribute(decl.Attributes, "Internal") == nil) {
				found = append(found, x.ofMethod(decl))
			}
		}
	}
	addSet := func(set methodSet) {
		for _, overloads := range set {
			for _, f := range overloads {
				addMethods([]*ast.Func{f.decl}, false)
			}
		}
	}
	if space := b.namespace(base); space != nil {
		for _, each := range space.Cases {
			if wants(each.Text) {
				found = append(found, x.entity(each.Name, Case))
			}
		}
		if addMethods(space.Methods, true); space.isService() {
			addSet(space.methods)
		}
		return found
	}
	t := x.typeOf[base.Where()]
	if t == nil || t == types.Invalid {
		return nil
	}
	declared := b.declared[t]
	for i, field := range t.Fields {
		switch {
		case !wants(field.Name) || field.Name == "" || t.Kind == types.KindUnion || t.Kind == types.KindMap:
		case declared == nil:
			found = append(found, x.typed(ast.Name{Text: field.Name}, Field, field.Type))
		case wanted != "" || t.Kind == types.KindTuple || b.mayUse(t, i, ast.Readable):
			found = append(found, x.typed(declared.Fields[i].Name, Field, field.Type))
		}
	}
	if declared != nil && t.Kind != types.KindEnum {
		addMethods(declared.Methods, false)
		addSet(declared.implemented)
		return found
	}
	for block := range b.builtinBlocks(t) {
		addMethods(block.Methods, false)
	}
	return found
}

// assetsUnder lists the files and folders that could be the last name of an asset's path.
func (b *body) assetsUnder(selector *ast.Selector) (found []*Entity) {
	path, isAsset := b.assetPath(selector)
	for _, asset := range b.assets.all {
		rest, isUnder := strings.CutPrefix(asset.Name, strings.TrimSuffix(path, selector.Member.Text))
		if name, _, isFolder := strings.Cut(rest, "."); isAsset && isUnder && isFolder {
			found = append(found, &Entity{Name: ast.Name{Text: name}, Kind: Folder})
		} else if isAsset && isUnder && name != "" {
			found = append(found, &Entity{Name: ast.Name{Text: name}, Kind: Asset, Type: string(asset.Kind) + ", " + asset.Path})
		}
	}
	return found
}

func (c *checker) offerSymbols(f *file, wanted func(*symbol) bool) {
	c.Index.Reached = true
	for name := range f.visibleNames() {
		for _, s := range f.lookup(name) {
			if entity := *c.Index.ofSymbol(s); wanted(s) {
				entity.Name.Text = name
				c.Index.Candidates = append(c.Index.Candidates, &entity)
			}
		}
	}
}

// indexCall notes the overloads of the call that the focus is in.
func (b *body) indexCall(site *callSite, overloads []*function) {
	x, name := b.Index, site.name.Where()
	if made, isNew := site.at.(*ast.New); isNew {
		name = made.Type.Span
	}
	if x.Overloads != nil || !x.holdsFocus(source.Span{Start: name.End + 1, End: site.at.Where().End - 1}) {
		return
	}
	for _, f := range overloads {
		x.Overloads = append(x.Overloads, x.ofFunction(f))
	}
	for x.Argument < len(site.args)-1 && site.args[x.Argument+1].at.Where().Start <= x.Focus {
		x.Argument++
	}
	if label := x.Argument - len(site.args) + len(site.labels); label >= 0 && label < len(site.labels) {
		x.Label = site.labels[label].Text
	}
}

// indexTarget notes the overload that a call turned out to mean, and the parameters that it names.
func (b *body) indexTarget(site *callSite, target *function) {
	x := b.Index
	if called, isNoted := x.References[site.name.Where().Start]; isNoted && target.decl.Name.Start != 0 && target.builds == nil {
		x.refer(called.Name, x.ofMethod(target.decl))
	}
	for _, label := range site.labels {
		for _, param := range target.decl.Params {
			if param.Name.Text == label.Text {
				x.refer(label, x.entity(param.Name, Variable))
			}
		}
	}
}
