package check

import (
	"iter"
	"maps"
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/library"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/load"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

// visibility is how far a top-level name reaches.
type visibility uint8

const (
	inFile   visibility = iota
	inModule            // mod
	exported            // pub
)

// symbol is a top-level declaration. Each overload of a function is one.
type symbol struct {
	*ast.Decl
	file       *file
	visibility visibility
	listed     bool // in the barrel
	continues  bool // adds methods to a library service of the same name

	typ      *types.Type // the type that it declares, or a variable's
	function *function   // of a fn
	methods  methodSet   // of a struct, a service or a contract
	// implemented holds the methods that a struct has for its contracts.
	implemented methodSet
	// statics holds the methods of one of the library's structs that are called on its name.
	statics     methodSet
	constructor *function

	// A generic struct has instances, and placeholders for its type parameters. An instance has a template.
	instances    map[*types.Type]*types.Type
	placeholders bindings
	template     *symbol

	cases     map[string]int
	caseNames *hir.Data
	// For each case of a union, what makes it, and the first of its fields in the record.
	caseBuilders []*function
	firstFields  []int
	equality     *hir.Function

	value    hir.Expr // a constant's value, or the *hir.Global
	initial  hir.Expr // a global's first value
	progress progress
	inCycle  bool
}

// progress marks a constant or a global during a search for cycles.
type progress uint8

const (
	unvisited progress = iota
	visiting
	finished
)

// names holds symbols by name. Only functions share one.
type names map[string][]*symbol

type module struct {
	*load.Module
	files  []*file
	all    names
	shared names // those that every file of the module sees
}

type file struct {
	tree    *ast.File
	module  *module
	symbols []*symbol
	// own holds the file's declarations, and imported its imports. A failed import is there with no symbols.
	own, imported names
}

// lookup returns what a top-level name means in the file: one symbol, or a function's overloads.
func (f *file) lookup(name string) []*symbol {
	own, shared := f.own[name], f.module.shared[name]
	switch {
	case len(own) == 0 && len(shared) == 0:
		return f.imported[name]
	case len(own) == 0:
		return shared
	case own[0].Kind != ast.FnDecl:
		return own
	}
	for _, other := range shared {
		if other.file != f && other.Kind == ast.FnDecl {
			own = append(slices.Clip(own), other)
		}
	}
	return own
}

// suppressesUnknown tells whether a name's absence follows from a mistake that has been reported.
func (f *file) suppressesUnknown(name string) bool {
	_, failedImport := f.imported[name]
	return failedImport || f.module.MayHide(name)
}

func (f *file) visibleNames() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, table := range []names{f.own, f.module.shared, f.imported} {
			for name := range table {
				if !yield(name) {
					return
				}
			}
		}
	}
}

func (m *module) symbols() iter.Seq[*symbol] {
	return func(yield func(*symbol) bool) {
		for _, file := range m.files {
			for _, symbol := range file.symbols {
				if !yield(symbol) {
					return
				}
			}
		}
	}
}

// declareModule gives every declaration of a module its name and its type. Functions get their names last, because
// clashes and barrels depend on their signatures.
func (c *checker) declareModule(loaded *load.Module) *module {
	m := &module{Module: loaded, all: names{}, shared: names{}}
	c.modules[loaded] = m
	if loaded.Path == library.Builtins {
		c.builtins = m
	}
	for _, tree := range loaded.Files {
		f := &file{tree: tree, module: m, own: names{}, imported: names{}}
		m.files = append(m.files, f)
		for _, decl := range tree.Decls {
			c.collect(f, decl)
		}
	}
	c.publish(m, false)
	for _, f := range m.files {
		c.bindImports(f)
	}
	for symbol := range m.symbols() {
		c.resolveDeclaration(symbol)
	}
	c.publish(m, true)
	for symbol := range m.symbols() {
		if symbol.Kind == ast.ImplementsDecl {
			c.resolveImplements(symbol)
		}
	}
	for _, f := range m.files {
		c.refuseImportClashes(f)
	}
	return m
}

// collect gives a declaration its symbol and its default visibility. The library's services of one name share their
// methods, which is how handwritten helpers join the calls that come from a contract.
func (c *checker) collect(f *file, decl *ast.Decl) {
	s := &symbol{Decl: decl, file: f, methods: methodSet{}}
	f.symbols = append(f.symbols, s)
	c.declareType(s)
	switch {
	case f.module.Library && load.PublicInLibrary(decl):
		s.visibility = exported
	case !f.module.HasBarrel:
		s.visibility = inModule
	}
	if !s.isNamed() {
		return
	}
	namesakes := f.module.all[decl.Name.Text]
	if f.module.Library && s.isService() && len(namesakes) > 0 && namesakes[0].isService() {
		s.methods, s.continues = namesakes[0].methods, true
		return
	}
	f.module.all[decl.Name.Text] = append(namesakes, s)
}

func (s *symbol) isNamed() bool {
	return s.Kind != ast.ImplementsDecl && s.Kind != ast.BuiltinDecl && !s.continues
}

func (s *symbol) isService() bool { return s.Kind == ast.ServiceDecl || s.Kind == ast.HostDecl }

func (s *symbol) isVariable() bool { return s.Kind == ast.ConstDecl || s.Kind == ast.GlobalDecl }

func (s *symbol) isType() bool { return s.typ != nil && !s.isVariable() }

// publish puts either the functions or all the other declarations in scope, as far as the barrel says.
func (c *checker) publish(m *module, functions bool) {
	for _, entry := range m.Barrel {
		if (entry.Kind == ast.FnDecl) == functions && !c.report.Full() {
			c.applyBarrelEntry(m, entry)
		}
	}
	for s := range m.symbols() {
		if !s.isNamed() || (s.Kind == ast.FnDecl) != functions {
			continue
		}
		name := s.Name.Text
		if c.clashes(s, s.file.own[name]) {
			continue
		}
		s.file.own[name] = append(s.file.own[name], s)
		if s.visibility > inFile && !c.isFileLocalInit(s) && !c.clashes(s, m.shared[name]) {
			m.shared[name] = append(m.shared[name], s)
		}
	}
	if functions {
		for s := range m.symbols() {
			if s.isNamed() && s.visibility == inFile {
				c.clashes(s, m.shared[s.Name.Text])
			}
		}
	}
}

// isFileLocalInit lets each file call its [Init] function the same, though the module has no barrel.
func (c *checker) isFileLocalInit(s *symbol) bool {
	return s.marked(initMark) && slices.ContainsFunc(s.file.module.shared[s.Name.Text], func(other *symbol) bool {
		return other.marked(initMark)
	})
}

// clashes reports a declaration that can't share its name with one of the others.
func (c *checker) clashes(s *symbol, others []*symbol) bool {
	for i, other := range others {
		if s.Kind != ast.FnDecl || other.Kind != ast.FnDecl {
			c.reportDuplicate(s.Name, other.Name)
			return true
		}
		if other != s && c.overloadClashes(s.function, other.function, i) {
			return true
		}
	}
	return false
}

func (c *checker) reportDuplicate(name, earlier ast.Name) {
	if name.Start < earlier.Start {
		name, earlier = earlier, name
	}
	c.fail(name, diag.Duplicate, "`%s` is declared twice", name.Text).Hint("the other is at %s; rename one of them", c.place(earlier))
}

// applyBarrelEntry widens the visibility of what an entry names. A wrong entry still exports its namesake, so that the
// mistake isn't reported again at each import.
func (c *checker) applyBarrelEntry(m *module, entry ast.BarrelEntry) {
	namesakes, found := m.all[entry.Name.Text], false
	for _, s := range namesakes {
		if s.Kind != entry.Kind && !(s.isService() && entry.Kind == ast.ServiceDecl) ||
			entry.Signature != nil && !c.hasSignature(s, entry.Signature) {
			continue
		}
		if s.listed {
			c.fail(entry.Name, diag.Barrel, "`%s` is listed twice", entry.Name.Text).Hint("keep one entry; `pub` includes `mod`")
			return
		}
		found, s.listed, s.visibility = true, true, inModule
		if entry.Public {
			s.visibility = exported
		}
	}
	switch {
	case found || m.MayHide(entry.Name.Text):
	case len(namesakes) == 0:
		c.suggest(c.fail(entry.Name, diag.Barrel, "no file of this module declares `%s`", entry.Name.Text), entry.Name, maps.Keys(m.all))
	case namesakes[0].Kind != entry.Kind:
		c.fail(entry.Name, diag.Barrel, "`%s` is declared with `%s`, not `%s`", entry.Name.Text, namesakes[0].Kind, entry.Kind).
			Hint("see %s", c.place(namesakes[0].Name))
		namesakes[0].visibility = exported
	default:
		c.fail(entry.Name, diag.Barrel, "no `%s` has this signature", entry.Name.Text).
			Hint("there is %s", c.signatures(functionsOf(namesakes)))
		namesakes[0].visibility = exported
	}
}

// hasSignature reads a barrel's signature with the names that the function's own file has.
func (c *checker) hasSignature(s *symbol, written *ast.Func) bool {
	if s.function == nil {
		return true
	}
	heard := c.report
	c.report = &diag.List{Quiet: true}
	signature := c.resolveSignature(c.templateScope(scope{file: s.file}, written.TypeParams), written)
	c.report = heard
	return types.SameParams(signature.Params, s.function.signature.Params) &&
		(written.Result == nil || types.Same(signature.Result, s.function.Result))
}

func (c *checker) bindImports(f *file) {
	for _, imported := range f.tree.Imports {
		target := c.modules[c.loader.Targets[imported]]
		for _, name := range imported.Names {
			var symbols []*symbol
			if target != nil {
				symbols = c.findExported(f, target, name.Name)
			}
			if earlier := f.imported[name.Alias.Text]; len(earlier) == 0 {
				f.imported[name.Alias.Text] = symbols
			} else if len(symbols) > 0 && symbols[0] != earlier[0] {
				c.fail(name.Alias, diag.Duplicate, "`%s` is already imported from %s", name.Alias.Text, earlier[0].file.module.Path).
					Hint("give one of them another name: `%s as Other`", name.Name.Text)
			}
		}
	}
}

func (c *checker) findExported(importer *file, target *module, name ast.Name) []*symbol {
	var symbols []*symbol
	for _, s := range target.shared[name.Text] {
		if s.visibility == exported || importer.module.Library {
			symbols = append(symbols, s)
		}
	}
	hidden := target.all[name.Text]
	switch {
	case len(symbols) > 0 || target.MayHide(name.Text) || c.report.Full():
	case len(hidden) > 0 && !target.Library:
		c.fail(name, diag.Private, "`%s` is private to %s", name.Text, target.Path).
			Hint("add `pub %s %s;` to %s/%s", hidden[0].Kind, name.Text, target.Folder, load.BarrelName)
	default:
		c.reportNotExported(target, name)
	}
	return symbols
}

func (c *checker) refuseImportClashes(f *file) {
	for _, imported := range f.tree.Imports {
		for _, name := range imported.Names {
			if local := slices.Concat(f.own[name.Alias.Text], f.module.shared[name.Alias.Text]); len(local) > 0 {
				c.fail(name.Alias, diag.Duplicate, "`%s` is imported here, and also declared at %s",
					name.Alias.Text, c.place(local[0].Name)).
					Hint("import it under another name: `%s as Other`", name.Name.Text)
			}
		}
	}
}
