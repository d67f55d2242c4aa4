package load

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/parse"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

// What is in this file runs only after an error, so it may read modules that the program doesn't import.

func (l *Loader) reportUnknown(written ast.Name) {
	entry := l.Report.Report(written.Span, diag.UnknownModule, "there is no module `%s`", written.Text)
	if l.Report.Crowded() {
		return
	}
	folder, isApp := strings.CutPrefix(written.Text, appSpace)
	modules := append(l.Library.Modules(), l.AppModules()...)
	_, name, _ := strings.Cut(written.Text, ":")
	near := l.Report.Nearest(written.Text, slices.Values(modules))
	if index := slices.IndexFunc(modules, func(module string) bool { return strings.HasSuffix(module, ":"+name) }); index >= 0 {
		near = modules[index]
	}
	_, err := fs.Stat(l.Files, path.Join(l.SourceRoot, strings.TrimSuffix(folder, l.Extension)+l.Extension))
	switch {
	case isApp && l.LoneFile != "":
		entry.Hint("a lone file has no other modules; `prometeu new` makes a project, whose folders under %s/ are modules", l.SourceRoot)
	case isApp && err == nil:
		entry.Hint("a module is a folder, not a file; the files of one folder see each other's names with no import")
	case near != "" && strings.HasPrefix(near, appSpace) == isApp || strings.HasSuffix(near, ":"+name):
		entry.Hint("did you mean `%s`?", near)
	case isApp:
		entry.Hint("that would be the folder %s/%s, with at least one %s file in it", l.SourceRoot, folder, l.Extension)
	default:
		entry.Hint("the library has %s; a domain of your own needs --contract", diag.Series(l.Library.Modules()))
	}
}

// AppModules lists the folders under the source root.
func (l *Loader) AppModules() []string {
	if l.folders != nil || l.LoneFile != "" {
		return l.folders
	}
	l.folders = []string{}
	// A folder that can't be read only costs a hint.
	_ = fs.WalkDir(l.Files, l.SourceRoot, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || name == l.SourceRoot {
			return nil
		}
		if textfile.IsLitter(entry.Name()) {
			return fs.SkipDir
		}
		l.folders = append(l.folders, appSpace+strings.TrimPrefix(name, l.SourceRoot+"/"))
		return nil
	})
	return l.folders
}

// Exporters maps each public name, of the library and of the game, to a module that has it.
func (l *Loader) Exporters() map[string]string {
	if l.exporters != nil {
		return l.exporters
	}
	l.exporters = map[string]string{}
	var unheard diag.List
	for _, module := range l.Library.Modules() {
		for _, file := range l.Library.Files(module) {
			for _, decl := range l.Parse(l.Sources.Add(file.Name, file.Text), &unheard).Decls {
				if PublicInLibrary(decl) {
					l.exporters[decl.Name.Text] = module
				}
			}
		}
	}
	for _, module := range l.AppModules() {
		file := l.read(path.Join(l.SourceRoot, strings.TrimPrefix(module, appSpace), BarrelName), &unheard)
		if file == nil {
			continue
		}
		entries, _ := parse.Barrel(file, &unheard)
		for _, entry := range entries {
			if entry.Public {
				l.exporters[entry.Name.Text] = module
			}
		}
	}
	return l.exporters
}

// PublicInLibrary tells whether a game may import a declaration of the library, which has no barrels.
func PublicInLibrary(decl *ast.Decl) bool {
	switch decl.Kind {
	case ast.FnDecl, ast.GlobalDecl, ast.ImplementsDecl, ast.BuiltinDecl:
		return false
	}
	return ast.FindAttribute(decl.Attributes, "Internal") == nil
}
