package lsp

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing/fstest"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/prometeu-go/prometeu/internal/pbs"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/check"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/load"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/tasks"
)

// maxRemembered bounds the old versions of files that a workspace's sources hold, in bytes.
const maxRemembered = 32 << 20

// A workspace is a project, or a file that stands alone.
type workspace struct {
	*server
	folder, loneFile string
	open             map[string]*document // by name
	sources          *source.Set
	trees            map[*source.File]*ast.File
	disk             *disk
	assets           []pbs.Asset
	// edited is the document whose own diagnostics are due first.
	edited *document
	// isStale says that diagnostics are due, and reported holds the files that have some.
	isStale  bool
	reported map[uri.URI]bool
}

// adopt gives a document its workspace. A file of the library goes to the one that it was last shown for.
func (s *server) adopt(d *document) {
	path := d.uri.FsPath()
	if shown, isLibrary := s.shownLibrary[path]; isLibrary {
		d.workspace, d.name = shown.workspace, shown.name
		return
	}
	folder, key, loneFile := s.ProjectOf(path), "", ""
	if key = folder; folder == "" {
		folder, key, loneFile = filepath.Dir(path), path, filepath.Base(path)
	}
	if s.workspaces[key] == nil {
		s.workspaces[key] = &workspace{server: s, folder: folder, loneFile: loneFile, open: map[string]*document{},
			reported: map[uri.URI]bool{}}
	}
	name, _ := filepath.Rel(folder, path) // the one is in the other
	d.workspace, d.name = s.workspaces[key], filepath.ToSlash(name)
	d.workspace.open[d.name], d.workspace.isStale, d.workspace.disk = d, true, nil
}

// An analysis is one run of the compiler's front end.
type analysis struct {
	*load.Loader
	*check.Index
	assets []pbs.Asset
}

// load reads the workspace as the editor has it, but for some files.
func (w *workspace) load(replaced map[string]string) *analysis {
	if w.sources == nil || w.sources.End() > maxRemembered {
		w.sources, w.trees = &source.Set{}, map[*source.File]*ast.File{}
	}
	if w.disk == nil || time.Since(w.disk.readAt) > trusted {
		if w.disk = newDisk(w.folder); w.loneFile == "" {
			w.assets = w.Assets(w.folder)
		}
	}
	files := overlay{w.disk, fstest.MapFS{}}
	for name, d := range w.open {
		files.unsaved[name] = &fstest.MapFile{Data: []byte(d.text)}
	}
	for name, text := range replaced {
		files.unsaved[name] = &fstest.MapFile{Data: []byte(text)}
	}
	input := pbs.Input{Files: files, LoneFile: w.loneFile, Contracts: w.Contracts, Assets: w.assets}
	a := &analysis{Loader: input.Loader(w.sources, &diag.List{}), assets: input.Assets}
	a.Everything, a.Trees = true, w.trees
	a.Load()
	maps.DeleteFunc(w.trees, func(file *source.File, _ *ast.File) bool { return w.sources.Latest(file.Name) != file })
	return a
}

// index checks all the code, or with a focus only what is around that.
func (a *analysis) index(focus source.Pos) *analysis {
	a.Index = check.NewIndex(focus)
	options := check.Options{Assets: a.assets, Index: a.Index}
	if focus != 0 {
		options.Only = a.Sources.File(focus)
	}
	check.Program(a.Loader, options)
	return a
}

// file gives a document as the compiler last read it. One that it didn't read is in no module.
func (a *analysis) file(d *document) *source.File {
	if file := a.Sources.Latest(d.name); file != nil {
		return file
	}
	return a.Sources.Add(d.name, d.text)
}

// publishDiagnostics does the edited documents alone if there are any, and then tells that the rest are still due.
func (s *server) publishDiagnostics() (hasMore bool) {
	for key, w := range s.workspaces {
		if d := w.edited; d != nil && w.open[d.name] == d {
			w.edited, hasMore = nil, true
			w.publish(map[uri.URI][]protocol.Diagnostic{d.uri: w.diagnose(d)[d.uri]})
		} else if w.isStale {
			w.isStale = false
			w.publish(w.diagnose(nil))
		}
		if len(w.open) == 0 {
			delete(s.workspaces, key)
		}
	}
	return hasMore
}

func (w *workspace) publish(found map[uri.URI][]protocol.Diagnostic) {
	for address, list := range found {
		params := &protocol.PublishDiagnosticsParams{URI: address, Diagnostics: append([]protocol.Diagnostic{}, list...)}
		if d := w.documents[address.FsPath()]; d != nil {
			params.Version = protocol.NewOptional(d.version)
		}
		if w.notify("textDocument/publishDiagnostics", params); len(list) > 0 {
			w.reported[address] = true
		} else {
			delete(w.reported, address)
		}
	}
}

// diagnose checks one document's code, or with nil all. It has an entry too for each file that may need clearing.
func (w *workspace) diagnose(only *document) map[uri.URI][]protocol.Diagnostic {
	found := map[uri.URI][]protocol.Diagnostic{}
	for address := range w.reported {
		found[address] = nil
	}
	if len(w.open) == 0 {
		return found
	}
	a := w.load(nil)
	options := check.Options{Assets: a.assets}
	if only != nil {
		options.Only = a.file(only)
	}
	if checked := check.Program(a.Loader, options); checked != nil {
		tasks.Rewrite(checked, a.Report)
	}
	for _, d := range w.open {
		found[d.uri] = nil
	}
	for _, entry := range a.Report.Entries {
		name := entry.Path
		d := protocol.Diagnostic{Severity: protocol.DiagnosticSeverityError, Code: protocol.String(entry.Code),
			Source: protocol.NewOptional("prometeu"), Message: protocol.String(strings.TrimSpace(entry.Message + "\n" + entry.Advice))}
		if entry.Span.Start != 0 {
			file := a.Sources.File(entry.Span.Start)
			name, d.Range = file.Name, rangeOf(file, entry.Span)
		}
		if entry.IsWarning() {
			d.Severity = protocol.DiagnosticSeverityWarning
		}
		if !isLibrary(name) {
			found[w.uriOf(name)] = append(found[w.uriOf(name)], d)
		}
	}
	return found
}

func isLibrary(name string) bool { return strings.HasPrefix(name, "@") }

func (w *workspace) uriOf(name string) uri.URI {
	if d := w.open[name]; d != nil {
		return d.uri
	}
	return uri.File(filepath.Join(w.folder, name))
}

// locate writes a file of the library out, since an editor shows only files. The folder is named for the text, so none is ever rewritten.
func (w *workspace) locate(span source.Span) (protocol.Location, error) {
	file := w.sources.File(span.Start)
	if !isLibrary(file.Name) {
		return protocol.Location{URI: w.uriOf(file.Name), Range: rangeOf(file, span)}, nil
	}
	base := strings.Replace(path.Base(file.Name), ".json", ".contract.pbs", 1)
	written := filepath.Join(w.LibraryFolder, fmt.Sprintf("%.8x", sha256.Sum256([]byte(file.Text))), base)
	location := protocol.Location{URI: uri.File(written), Range: rangeOf(file, span)}
	w.shownLibrary[location.URI.FsPath()] = document{name: file.Name, workspace: w}
	if _, err := os.Stat(written); err == nil {
		return location, nil
	}
	return location, cmp.Or(os.MkdirAll(filepath.Dir(written), 0o777), os.WriteFile(written, []byte(file.Text), 0o444))
}
