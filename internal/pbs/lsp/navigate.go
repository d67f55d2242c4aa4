package lsp

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/check"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
)

// A target is the name under the cursor. Its To is nil if there is none.
type target struct {
	*analysis
	check.Reference
	workspace *workspace
}

func (s *server) targetAt(params protocol.TextDocumentPositionParams) (target, error) {
	d, err := s.find(params.TextDocument.URI)
	if err != nil {
		return target{}, err
	}
	d.workspace.disk = nil // a rename must see the files as they are
	found := target{analysis: d.workspace.load(nil).index(0), workspace: d.workspace}
	file := found.file(d)
	pos := file.Base + source.Pos(offsetOf(file.Text, params.Position))
	for _, reference := range found.References {
		if reference.Name.Start <= pos && pos <= reference.Name.End {
			found.Reference = reference
		}
	}
	return found, nil
}

func (s *server) hover(params *protocol.HoverParams) (*protocol.Hover, error) {
	t, err := s.targetAt(params.TextDocumentPositionParams)
	if t.To == nil {
		return nil, err
	}
	return &protocol.Hover{
		Contents: markdown("```pbs\n" + t.declaration(t.To) + "\n```\n" + t.docs(t.To)),
		Range:    new(rangeOf(t.Sources.File(t.Name.Start), t.Name.Span)),
	}, nil
}

func (s *server) definition(params *protocol.DefinitionParams) ([]protocol.Location, error) {
	t, err := s.targetAt(params.TextDocumentPositionParams)
	if t.To == nil || t.To.Name.Start == 0 {
		return nil, err
	}
	location, err := t.workspace.locate(t.To.Name.Span)
	return []protocol.Location{location}, err
}

// family stands for an entity and all that must share its name: a contract's method and its implementations.
func family(entity *check.Entity) *check.Entity { return cmp.Or(entity.Implements, entity) }

// inGame lists the references in the game's own files, in order.
func (a *analysis) inGame() []check.Reference {
	list := slices.DeleteFunc(slices.Collect(maps.Values(a.References)),
		func(r check.Reference) bool { return isLibrary(a.nameOf(r.Name)) })
	slices.SortFunc(list, func(x, y check.Reference) int {
		return cmp.Or(strings.Compare(a.nameOf(x.Name), a.nameOf(y.Name)), cmp.Compare(x.Name.Start, y.Name.Start))
	})
	return list
}

// nameOf gives the name of the file that a word is in.
func (a *analysis) nameOf(word ast.Name) string { return a.Sources.File(word.Start).Name }

func (s *server) references(params *protocol.ReferenceParams) (locations []protocol.Location, err error) {
	t, err := s.targetAt(params.TextDocumentPositionParams)
	if t.To == nil {
		return nil, err
	}
	for _, r := range t.inGame() {
		if family(r.To) == family(t.To) && (params.Context.IncludeDeclaration || r.Name != r.To.Name) {
			location, _ := t.workspace.locate(r.Name.Span) // only the library's files are written
			locations = append(locations, location)
		}
	}
	return locations, nil
}

func (s *server) documentSymbols(params *protocol.DocumentSymbolParams) ([]protocol.SymbolInformation, error) {
	d, err := s.find(params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	return d.workspace.symbols(func(file string, _ string) bool { return file == d.name }), nil
}

func (s *server) workspaceSymbols(params *protocol.WorkspaceSymbolParams) (found []protocol.SymbolInformation, _ error) {
	for _, w := range s.workspaces {
		found = append(found, w.symbols(func(file, name string) bool {
			return !isLibrary(file) && strings.Contains(strings.ToLower(name), strings.ToLower(params.Query))
		})...)
	}
	return found, nil
}

func (w *workspace) symbols(wanted func(file, name string) bool) (found []protocol.SymbolInformation) {
	for _, module := range w.load(nil).Modules {
		for _, file := range module.Files {
			add := func(name ast.Name, kind ast.DeclKind, container *string) {
				if !wanted(file.Source.Name, name.Text) {
					return
				}
				location, _ := w.locate(name.Span) // a file of the library is open already
				found = append(found, protocol.SymbolInformation{Location: location,
					BaseSymbolInformation: protocol.BaseSymbolInformation{Name: name.Text, Kind: kinds[kind].symbol,
						ContainerName: container}})
			}
			for _, decl := range file.Decls {
				add(decl.Name, decl.Kind, nil)
				for _, field := range decl.Fields {
					add(field.Name, check.Field, &decl.Name.Text)
				}
				for _, each := range decl.Cases {
					add(each.Name, check.Case, &decl.Name.Text)
				}
				for _, method := range decl.Methods {
					add(method.Name, check.Method, &decl.Name.Text)
				}
			}
		}
	}
	return found
}
