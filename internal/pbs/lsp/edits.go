package lsp

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/prometeu-go/prometeu/internal/pbs"
	"github.com/prometeu-go/prometeu/internal/pbs/format"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/check"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/lex"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
)

// edit names the version of each open document, so that the editor refuses it if the user has typed on.
func (w *workspace) edit(byFile map[string][]protocol.TextEdit) *protocol.WorkspaceEdit {
	whole := &protocol.WorkspaceEdit{}
	if !w.versioned {
		whole.Changes = map[uri.URI][]protocol.TextEdit{}
	}
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		if !w.versioned {
			whole.Changes[w.uriOf(name)] = byFile[name]
			continue
		}
		change := &protocol.TextDocumentEdit{}
		if change.TextDocument.URI = w.uriOf(name); w.open[name] != nil {
			change.TextDocument.Version = new(w.open[name].version)
		}
		for _, edit := range byFile[name] {
			change.Edits = append(change.Edits, &edit)
		}
		whole.DocumentChanges = append(whole.DocumentChanges, change)
	}
	return whole
}

// format replaces only the lines from the first that changes to the last. Text with a syntax error stays as it is.
func (s *server) format(params *protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
	d, err := s.find(params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	formatted, _ := format.Source(d.name, d.text)
	if formatted == d.text {
		return nil, nil
	}
	old, lines := strings.SplitAfter(d.text, "\n"), strings.SplitAfter(formatted, "\n")
	file := new(source.Set).Add("", d.text)
	span := source.Span{Start: file.Base, End: file.Base + source.Pos(len(d.text))}
	for ; min(len(old), len(lines)) > 0 && old[0] == lines[0]; old, lines = old[1:], lines[1:] {
		span.Start += source.Pos(len(old[0]))
	}
	for ; min(len(old), len(lines)) > 0 && old[len(old)-1] == lines[len(lines)-1]; old, lines = old[:len(old)-1], lines[:len(lines)-1] {
		span.End -= source.Pos(len(old[len(old)-1]))
	}
	return []protocol.TextEdit{{Range: rangeOf(file, span), NewText: strings.Join(lines, "")}}, nil
}

// importEdit adds a name to the file's import of a module, or else adds an import above the others.
func importEdit(file *ast.File, name, module string) protocol.TextEdit {
	at, text := file.Source.Base, "import { "+name+" } from "+module+";\n"
	for index, imported := range file.Imports {
		if imported.Module.Text == module && len(imported.Names) > 0 {
			at, text = imported.Names[len(imported.Names)-1].Alias.End, ", "+name
			break
		} else if index == 0 {
			start := strings.LastIndex(file.Source.Text[:imported.Module.Start-at], "import {")
			at += source.Pos(strings.LastIndexByte(file.Source.Text[:max(start, 0)], '\n') + 1)
		}
	}
	return protocol.TextEdit{Range: rangeOf(file.Source, source.Span{Start: at, End: at}), NewText: text}
}

func (s *server) codeActions(params *protocol.CodeActionParams) (actions []protocol.CodeAction, _ error) {
	d, err := s.find(params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	a := d.workspace.load(nil).index(0)
	file, offered := a.tree(d), map[string]bool{}
	for _, entry := range a.Report.Entries {
		if entry.Code != diag.UnknownName && entry.Code != diag.UnknownType || file == nil ||
			a.Sources.File(entry.Span.Start) != file.Source {
			continue
		}
		name, line := file.Source.Slice(entry.Span), positionOf(file.Source, entry.Span.Start).Line
		if module := a.Exporters()[name]; module != "" && !offered[name] && params.Range.Start.Line <= line &&
			line <= params.Range.End.Line {
			offered[name] = true
			actions = append(actions, protocol.CodeAction{
				Title: "Import " + name + " from " + module, Kind: new(protocol.CodeActionKindQuickFix), IsPreferred: new(true),
				Edit: d.workspace.edit(map[string][]protocol.TextEdit{d.name: {importEdit(file, name, module)}}),
			})
		}
	}
	return actions, nil
}

// rename checks the renamed program, and refuses unless every name in it means what it did.
func (s *server) rename(params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	t, err := s.targetAt(params.TextDocumentPositionParams)
	name := params.NewName
	switch tokens := lex.Scan(new(source.Set).Add("", name), &diag.List{}).Tokens; {
	case err != nil:
		return nil, err
	case t.To == nil || t.To.Name.Start == 0 || t.Name.Text != t.To.Name.Text:
		return nil, errors.New("there is nothing here that can be renamed")
	case isLibrary(t.nameOf(family(t.To).Name)):
		return nil, fmt.Errorf("`%s` is the library's", t.Name.Text)
	case len(tokens) != 2 || tokens[0].Kind != lex.Name || int(tokens[0].End-tokens[0].Start) != len(name):
		return nil, fmt.Errorf("%q can't be a name", name)
	case t.Report.Failed():
		return nil, fmt.Errorf("code with an error may hide a use of this name, so mend this first: %s", t.firstError())
	}
	edits, texts, meanings := map[string][]protocol.TextEdit{}, map[string]string{}, t.meanings()
	pieces, copied := map[*source.File][]string{}, map[*source.File]source.Pos{}
	for _, r := range t.inGame() {
		if file := t.Sources.File(r.Name.Start); family(r.To) == family(t.To) && r.Name.Text == t.Name.Text {
			edits[file.Name] = append(edits[file.Name], protocol.TextEdit{Range: rangeOf(file, r.Name.Span), NewText: name})
			pieces[file], copied[file] = append(pieces[file], file.Text[copied[file]:r.Name.Start-file.Base]), r.Name.End-file.Base
		}
	}
	for file, kept := range pieces {
		texts[file.Name] = strings.Join(append(kept, file.Text[copied[file]:]), name)
	}
	switch renamed := t.workspace.load(texts).index(0); {
	case renamed.Report.Failed():
		return nil, fmt.Errorf("that would be an error: %s", renamed.firstError())
	case !slices.Equal(renamed.meanings(), meanings):
		return nil, fmt.Errorf("`%s` is taken: some code would come to mean something else", name)
	}
	return t.workspace.edit(edits), nil
}

func (a *analysis) firstError() string {
	all := pbs.Describe(a.Report, a.Sources)
	return all[slices.IndexFunc(all, func(d pbs.Diagnostic) bool { return d.Severity == pbs.Error })].Headline()
}

// meanings gives, for each name in the game, the number of the first that means the same.
func (a *analysis) meanings() (numbers []int) {
	first := map[*check.Entity]int{}
	for number, r := range a.inGame() {
		if _, isSeen := first[r.To]; !isSeen {
			first[r.To] = number
		}
		numbers = append(numbers, first[r.To])
	}
	return numbers
}
