// Package load finds and parses the modules of a program.
//
// It starts at the root and follows imports depth first, in order of their paths. The order in which modules are
// finished is therefore also the order in which they start at boot. A module that the root doesn't reach is not read.
package load

import (
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/library"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/parse"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
)

// appSpace starts the path of each of the game's modules. By itself it is the root.
const appSpace = "@app:"

// Module is a folder of source files.
type Module struct {
	Path    string // as imported: "@app:world/level"
	Folder  string // of one of the game's modules
	Library bool
	Files   []*ast.File // in order of name
	Barrel  []ast.BarrelEntry
	// HasBarrel tells an empty barrel from none.
	HasBarrel bool
	// damaged is set when a whole file could not be read, and skipped holds the words of lesser damage.
	damaged bool
	skipped map[string]bool
	loading bool
}

// MayHide tells whether text that could not be read may have declared a name, so that its absence proves nothing.
func (m *Module) MayHide(name string) bool { return m.damaged || m.skipped[name] }

// Loader reads one program.
type Loader struct {
	Files      fs.FS
	SourceRoot string
	Extension  string
	LoneFile   string // if set, the whole program
	Library    library.Library
	OnDemand   bool // whether any asset is fetched when it is first used
	Sources    *source.Set
	Report     *diag.List
	// Everything has the game's modules read though the root doesn't reach them, and Testing adds library.Tests.
	Everything, Testing bool
	// Trees, if set, keeps the files that parsed cleanly, for a later Loader of the same Sources.
	Trees map[*source.File]*ast.File

	Root *Module
	// Modules is what Load found, in the order of boot: the built-in methods first, and the root last.
	Modules []*Module
	// Targets gives the module of each import that has one.
	Targets map[*ast.Import]*Module

	known     map[string]*Module
	trail     []string
	folders   []string
	exporters map[string]string
}

// Load reads the root module and all that it reaches.
func (l *Loader) Load() {
	l.Targets, l.known = map[*ast.Import]*Module{}, map[string]*Module{}
	l.visit(l.open(library.Builtins))
	if l.OnDemand {
		l.visit(l.open(library.Assets))
	}
	root := l.open(appSpace)
	if root == nil {
		l.Report.ReportPath(l.SourceRoot, diag.Read, "there are no %s files here", l.Extension).
			Hint("a game's code starts in %s/main%s", l.SourceRoot, l.Extension)
		root = &Module{Path: appSpace, damaged: true}
	}
	if l.Testing {
		l.reach(library.Tests)
	}
	l.Root = root
	l.visit(root)
	if l.Everything {
		for _, path := range l.AppModules() {
			l.reach(path)
		}
	}
}

// reach opens a module and visits it, if that has not been done.
func (l *Loader) reach(path string) *Module {
	_, seen := l.known[path]
	module := l.open(path)
	if module != nil && !seen {
		l.visit(module)
	}
	return module
}

// Parse gives a file's tree.
func (l *Loader) Parse(file *source.File, report *diag.List) *ast.File {
	tree := l.Trees[file]
	if tree == nil {
		before := len(report.Entries)
		if tree = parse.File(file, report); l.Trees != nil && len(report.Entries) == before && !report.Full() {
			l.Trees[file] = tree
		}
	}
	return tree
}

// open reads a module's files, or returns nil if there is no such module.
func (l *Loader) open(path string) *Module {
	if module, seen := l.known[path]; seen {
		return module
	}
	module := &Module{Path: path, skipped: map[string]bool{}}
	if folder, isApp := strings.CutPrefix(path, appSpace); isApp {
		l.readApp(module, folder)
	} else {
		module.Library = true
		for _, file := range l.Library.Files(path) {
			module.Files = append(module.Files, l.Parse(l.Sources.Add(file.Name, file.Text), l.Report))
		}
	}
	for _, file := range module.Files {
		module.damaged = module.damaged || file.Refused
		for _, word := range file.Skipped {
			module.skipped[word] = true
		}
	}
	if len(module.Files) == 0 && !module.damaged {
		module = nil
	}
	l.known[path] = module
	return module
}

func (l *Loader) visit(module *Module) {
	module.loading = true
	l.trail = append(l.trail, module.Path)
	imports := map[string][]*ast.Import{}
	for _, file := range module.Files {
		for _, imported := range file.Imports {
			imports[imported.Module.Text] = append(imports[imported.Module.Text], imported)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(imports)) {
		target := l.reach(path)
		for _, imported := range imports[path] {
			l.link(imported, target)
		}
	}
	l.trail = l.trail[:len(l.trail)-1]
	module.loading = false
	l.Modules = append(l.Modules, module)
}

func (l *Loader) link(imported *ast.Import, target *Module) {
	written := imported.Module
	switch {
	case target == nil:
		l.reportUnknown(written)
	case target.loading:
		cycle := l.trail[slices.Index(l.trail, target.Path):]
		entry := l.Report.Report(written.Span, diag.ImportCycle, "imports form a cycle: %s", diag.Chain(cycle))
		entry.Hint("move what they share into a module that imports neither, or pass it in as a contract or a callback")
		if len(cycle) == 1 {
			entry.Hint("the files of one folder see each other's names with no import")
		}
	default:
		l.Targets[imported] = target
	}
}
