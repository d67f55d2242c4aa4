// Package lsp is PBS's language server.
//
// It keeps the text of the open documents, and answers each question by running the compiler's own first stages over the
// project with that text in place of the files' (workspace.go). Unchanged files aren't parsed again. To complete or to
// show a signature, it mends the line that is being typed, and checks only the function around it (complete.go).
//
// One goroutine does all the work. Diagnostics wait until no message does, so that they never hold up an answer.
package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/prometeu-go/prometeu/internal/pbs"
	"github.com/prometeu-go/prometeu/internal/pbs/framing"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

// Options is what the server knows of projects.
type Options struct {
	// ProjectOf gives the folder of the project that a source file is in, or "" if it stands alone.
	ProjectOf func(path string) string
	// Assets gives a project's assets as they are now. It is called often.
	Assets    func(folder string) []pbs.Asset
	Contracts []*contract.Contract
	// LibraryFolder is where the library's source is written, for the editor to show.
	LibraryFolder string
}

type server struct {
	Options
	out        io.Writer
	writeErr   error
	handlers   map[string]handler
	documents  map[string]*document // by path
	workspaces map[string]*workspace
	// shownLibrary has what each written file of the library would be as a document, by path.
	shownLibrary map[string]document
	// versioned says that the editor can refuse an edit that was made for older text.
	versioned  bool
	isShutDown bool
}

type handler func(params []byte) (result any, err error)

// handle makes a handler of a function with the protocol's types.
func handle[Params, Result any](answer func(*Params) (Result, error)) handler {
	return func(raw []byte) (any, error) {
		params := new(Params)
		if err := protocol.Unmarshal(raw, params); err != nil {
			return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
		}
		return answer(params)
	}
}

// Serve answers an editor until it says to exit, or its input ends.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	s := &server{Options: options, out: out, documents: map[string]*document{}, workspaces: map[string]*workspace{},
		shownLibrary: map[string]document{}}
	s.handlers = map[string]handler{
		"initialize":                      handle(s.initialize),
		"shutdown":                        func([]byte) (any, error) { s.isShutDown = true; return nil, nil },
		"textDocument/didOpen":            handle(s.didOpen),
		"textDocument/didChange":          handle(s.didChange),
		"textDocument/didClose":           handle(s.didClose),
		"textDocument/didSave":            s.filesChanged,
		"workspace/didChangeWatchedFiles": s.filesChanged,
		"textDocument/completion":         handle(s.complete),
		"textDocument/signatureHelp":      handle(s.signatureHelp),
		"textDocument/hover":              handle(s.hover),
		"textDocument/definition":         handle(s.definition),
		"textDocument/references":         handle(s.references),
		"textDocument/rename":             handle(s.rename),
		"textDocument/documentSymbol":     handle(s.documentSymbols),
		"workspace/symbol":                handle(s.workspaceSymbols),
		"textDocument/formatting":         handle(s.format),
		"textDocument/codeAction":         handle(s.codeActions),
	}
	// Completion follows a keystroke at once, and goes first. The files that weren't edited wait for a lull in the typing.
	const grace, lull = 2 * time.Millisecond, 200 * time.Millisecond
	messages := framing.Messages(in)
	for idle := time.NewTimer(grace); s.writeErr == nil; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-idle.C:
			s.guarded(func() {
				if s.publishDiagnostics() {
					idle.Reset(lull)
				}
			})
		case message, isOpen := <-messages:
			if !isOpen || s.receive(message) == "exit" {
				return nil
			}
			idle.Reset(grace)
		}
	}
	return s.writeErr
}

// receive handles a message, and gives its method.
func (s *server) receive(body []byte) (method string) {
	message, err := jsonrpc2.DecodeMessage(body)
	if err != nil {
		s.send(jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, jsonrpc2.NewError(jsonrpc2.ParseError, "not a JSON-RPC message: "+err.Error())))
		return ""
	}
	request, isRequest := message.(jsonrpc2.RequestMessage)
	if !isRequest {
		return ""
	}
	call, isCall := message.(*jsonrpc2.Call)
	var encoded []byte
	switch answer := s.handlers[request.Method()]; {
	case answer == nil && !isCall:
	case answer == nil:
		err = jsonrpc2.NewError(jsonrpc2.MethodNotFound, "there is no method "+request.Method())
	case s.isShutDown:
		err = jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has been shut down")
	default:
		err = errBug
		s.guarded(func() {
			result, failure := answer(request.Params())
			if err = failure; err == nil {
				encoded, err = protocol.Marshal(result)
			}
		})
	}
	if isCall {
		s.send(jsonrpc2.NewResponse(call.ID(), encoded, err))
	} else if err != nil {
		s.logError(request.Method() + ": " + err.Error())
	}
	return request.Method()
}

var errBug = errors.New("this met a bug in Prometeu; the server's log has more")

// guarded keeps a bug that some half-typed text has found from ending the server.
func (s *server) guarded(work func()) {
	defer func() {
		if bug := recover(); bug != nil {
			s.logError(fmt.Sprintf("a bug in Prometeu: %v\n%s", bug, debug.Stack()))
		}
	}()
	work()
}

func (s *server) logError(message string) {
	s.notify("window/logMessage", &protocol.LogMessageParams{Type: protocol.MessageTypeError, Message: message})
}

func (s *server) notify(method string, params any) {
	if encoded, err := protocol.Marshal(params); err == nil {
		s.send(jsonrpc2.NewNotification(method, encoded))
	}
}

func (s *server) send(message jsonrpc2.Message) {
	s.writeErr = cmp.Or(s.writeErr, framing.Write(s.out, jsonrpc2.AppendMessage(nil, message)))
}

func (s *server) initialize(params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	if workspace := params.Capabilities.Workspace; workspace != nil && workspace.WorkspaceEdit != nil {
		s.versioned = *cmp.Or(workspace.WorkspaceEdit.DocumentChanges, new(false))
	}
	const yes = protocol.Boolean(true)
	return &protocol.InitializeResult{ServerInfo: protocol.ServerInfo{Name: "prometeu"}, Capabilities: protocol.ServerCapabilities{
		PositionEncoding: protocol.PositionEncodingKindUTF16,
		TextDocumentSync: &protocol.TextDocumentSyncOptions{
			OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: yes,
		},
		CompletionProvider:    &protocol.CompletionOptions{TriggerCharacters: []string{".", "@"}},
		SignatureHelpProvider: &protocol.SignatureHelpOptions{TriggerCharacters: []string{"(", ","}},
		HoverProvider:         yes, DefinitionProvider: yes, ReferencesProvider: yes, RenameProvider: yes, CodeActionProvider: yes,
		DocumentSymbolProvider: yes, WorkspaceSymbolProvider: yes, DocumentFormattingProvider: yes,
	}}, nil
}

func (s *server) find(address uri.URI) (*document, error) {
	if open := s.documents[address.FsPath()]; open != nil {
		return open, nil
	}
	return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, string(address)+" is not open")
}
