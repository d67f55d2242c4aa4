package lsp

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/check"
)

var kinds = map[ast.DeclKind]struct {
	symbol     protocol.SymbolKind
	completion protocol.CompletionItemKind
}{
	ast.FnDecl:         {protocol.SymbolKindFunction, protocol.CompletionItemKindFunction},
	ast.ConstDecl:      {protocol.SymbolKindConstant, protocol.CompletionItemKindConstant},
	ast.GlobalDecl:     {protocol.SymbolKindVariable, protocol.CompletionItemKindVariable},
	ast.StructDecl:     {protocol.SymbolKindStruct, protocol.CompletionItemKindStruct},
	ast.EnumDecl:       {protocol.SymbolKindEnum, protocol.CompletionItemKindEnum},
	ast.ErrorDecl:      {protocol.SymbolKindEnum, protocol.CompletionItemKindEnum},
	ast.ServiceDecl:    {protocol.SymbolKindModule, protocol.CompletionItemKindModule},
	ast.HostDecl:       {protocol.SymbolKindModule, protocol.CompletionItemKindModule},
	ast.ContractDecl:   {protocol.SymbolKindInterface, protocol.CompletionItemKindInterface},
	ast.CallbackDecl:   {protocol.SymbolKindInterface, protocol.CompletionItemKindInterface},
	ast.ImplementsDecl: {symbol: protocol.SymbolKindInterface},
	ast.BuiltinDecl:    {symbol: protocol.SymbolKindClass},
	check.Field:        {protocol.SymbolKindField, protocol.CompletionItemKindField},
	check.Case:         {protocol.SymbolKindEnumMember, protocol.CompletionItemKindEnumMember},
	check.Method:       {protocol.SymbolKindMethod, protocol.CompletionItemKindMethod},
	check.Variable:     {completion: protocol.CompletionItemKindVariable},
	check.Asset:        {completion: protocol.CompletionItemKindFile},
	check.Folder:       {completion: protocol.CompletionItemKindFolder},
}

func markdown(text string) *protocol.MarkupContent {
	return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: strings.TrimSpace(text)}
}

// quote gives the start of a node's source, on one line.
func (a *analysis) quote(node ast.Node) string {
	const longest = 80
	span := node.Where()
	if span.Start == 0 {
		return ""
	}
	text := a.Sources.File(span.Start).Slice(span)
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return strings.ReplaceAll(text, "\n", " ")
}

func (a *analysis) params(function *ast.Func) (texts []string) {
	for _, param := range function.Params {
		text := param.Name.Text + ": " + a.quote(param.Type)
		if param.Default != nil {
			text += " = " + a.quote(param.Default)
		}
		texts = append(texts, text)
	}
	return texts
}

// declaration writes an entity much as its source does.
func (a *analysis) declaration(entity *check.Entity) string {
	text := entity.Name.Text
	if function := entity.Func; function != nil && (entity.Kind != check.Case || len(function.Params) > 0) {
		var typeParams []string
		for _, param := range function.TypeParams {
			typeParams = append(typeParams, param.Name.Text)
		}
		if typeParams != nil {
			text += "<" + strings.Join(typeParams, ", ") + ">"
		}
		if text += "(" + strings.Join(a.params(function), ", ") + ")"; function.Result != nil && function.Result.Where().Start != 0 {
			text += " -> " + a.quote(function.Result)
		}
	} else if entity.Type != "" {
		text += ": " + entity.Type
	}
	if entity.Value != nil {
		text += " = " + a.quote(entity.Value)
	}
	switch kind := entity.Kind; {
	case entity.Name.Start == 0 || kind == check.Field || kind == check.Case:
		return text
	case kind == check.Method || kind == ast.FnDecl:
		return "fn " + text
	case kind == check.Variable:
		return "let " + text
	}
	return "declare " + string(entity.Kind) + " " + text
}

// docs gives the comment above a declaration, and above its attributes. What only shares a line with one has none.
func (a *analysis) docs(entity *check.Entity) string {
	if entity.Name.Start == 0 {
		return ""
	}
	file := a.Sources.File(entity.Name.Start)
	var comment []string
	for before, isOwn := file.Text[:entity.Name.Start-file.Base], true; before != ""; isOwn = false {
		start := strings.LastIndexByte(before, '\n')
		line := strings.TrimSpace(before[start+1:])
		before = before[:max(start, 0)]
		if words, isComment := strings.CutPrefix(line, "//"); isComment {
			comment = append(comment, strings.TrimSpace(words))
		} else if isOwn && strings.ContainsAny(line, "({") || !isOwn && !(strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]")) {
			break
		}
	}
	slices.Reverse(comment)
	return strings.Join(comment, "\n")
}
