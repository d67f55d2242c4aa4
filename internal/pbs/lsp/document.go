package lsp

import (
	"errors"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
)

// A document is a file that the editor has open. Its lines end with "\n", as the compiler's do: positions don't tell line ends apart.
type document struct {
	uri     uri.URI
	version int32
	text    string
	// name is its path in its workspace.
	name      string
	workspace *workspace
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (s *server) didOpen(params *protocol.DidOpenTextDocumentParams) (any, error) {
	opened := params.TextDocument
	if opened.URI == "" {
		return nil, errors.New("a document needs a URI")
	}
	d := &document{uri: opened.URI, version: opened.Version, text: lineEnds.Replace(opened.Text)}
	s.documents[opened.URI.FsPath()] = d
	s.adopt(d)
	return nil, nil
}

func (s *server) didChange(params *protocol.DidChangeTextDocumentParams) (any, error) {
	d, err := s.find(params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	for _, change := range params.ContentChanges {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangeWholeDocument:
			d.text = lineEnds.Replace(change.Text)
		case *protocol.TextDocumentContentChangePartial:
			from, until := offsetOf(d.text, change.Range.Start), offsetOf(d.text, change.Range.End)
			d.text = d.text[:min(from, until)] + lineEnds.Replace(change.Text) + d.text[max(from, until):]
		}
	}
	d.version, d.workspace.isStale, d.workspace.edited = params.TextDocument.Version, true, d
	return nil, nil
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) (any, error) {
	d, err := s.find(params.TextDocument.URI)
	if err == nil {
		delete(s.documents, d.uri.FsPath())
		delete(d.workspace.open, d.name)
		d.workspace.isStale, d.workspace.disk = true, nil
	}
	return nil, err
}

func (s *server) filesChanged([]byte) (any, error) {
	for _, w := range s.workspaces {
		w.isStale, w.disk = true, nil
	}
	return nil, nil
}

// offsetOf finds a position, whose columns are in UTF-16. One past the end of a line or of the text is that end.
func offsetOf(text string, at protocol.Position) (offset int) {
	for range at.Line {
		end := strings.IndexByte(text[offset:], '\n')
		if end < 0 {
			return len(text)
		}
		offset += end + 1
	}
	column := 0
	for index, char := range text[offset:] {
		if column >= int(at.Character) || char == '\n' {
			return offset + index
		}
		column += utf16.RuneLen(char)
	}
	return len(text)
}

func positionOf(file *source.File, pos source.Pos) protocol.Position {
	before, column := file.Text[:pos-file.Base], 0
	for _, char := range before[strings.LastIndexByte(before, '\n')+1:] {
		column += utf16.RuneLen(char)
	}
	return protocol.Position{Line: uint32(file.Line(pos) - 1), Character: uint32(column)}
}

func rangeOf(file *source.File, span source.Span) protocol.Range {
	return protocol.Range{Start: positionOf(file, span.Start), End: positionOf(file, span.End)}
}
