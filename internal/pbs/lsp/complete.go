package lsp

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"go.lsp.dev/protocol"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/lex"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/parse"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
)

// filler stands at the cursor for what is yet to be typed.
const filler = "Z"

var (
	words = strings.Fields(`as assert bool break bytes callback const continue contract declare default else enum err error false float
		fn for from global handle if implements import in int let new none ok optional result return service some step str struct
		switch true until while assets`)
	// These match the text before the cursor, and the last what follows it.
	inModulePath  = regexp.MustCompile(`\bfrom\s+(@[^\s;]*|)$`)
	inImportNames = regexp.MustCompile(`\bimport\s*\{[^};]*$`)
	importedFrom  = regexp.MustCompile(`^[^};]*\}\s*from\s+(@[^\s;]+)`)
	endsInOperand = regexp.MustCompile(`[\pL\pN_)\]"]\s*$`)
)

// around gives the text just before an offset, which is enough for the patterns above.
func around(text string, offset int) string { return text[max(0, offset-1000):offset] }

// focusOn checks the code at the cursor. If the statement there doesn't parse, it is cut short and ended in the likely ways.
func (d *document) focusOn(offset int, inserted string, isReached func(*analysis) bool) (a *analysis) {
	before, after := d.text[:offset]+inserted, d.text[offset:]
	lineEnd := strings.IndexByte(after+"\n", '\n')
	closed := before + closers(before)
	texts := []string{before + after, closed + after, closed + ";" + after, closed + ";" + after[lineEnd:],
		closed + " { }" + after[lineEnd:], closed + " { }" + after, closed + ": { }" + after, closed + " = 0;" + after[lineEnd:]}
	// To parse one file is much quicker than to check it, so a text that parses whole is tried first.
	if whole := slices.IndexFunc(texts, parsesWhole); whole > 0 {
		texts[0], texts[whole] = texts[whole], texts[0]
	}
	for _, text := range texts {
		a = d.workspace.load(map[string]string{d.name: text})
		if a.index(a.file(d).Base + source.Pos(offset)); isReached(a) {
			break
		}
	}
	return a
}

func parsesWhole(text string) bool {
	isDamaged := func(function *ast.Func) bool { return function != nil && function.Damaged }
	return !slices.ContainsFunc(parse.File(new(source.Set).Add("", text), &diag.List{}).Decls, func(decl *ast.Decl) bool {
		return decl.Damaged || isDamaged(decl.Func) || slices.ContainsFunc(decl.Methods, isDamaged)
	})
}

// closers closes the brackets and strings that are open in a text's last statement.
func closers(text string) string {
	var open []string
	for _, token := range lex.Scan(new(source.Set).Add("", text), &diag.List{}).Tokens {
		switch token.Kind {
		case lex.LeftParen:
			open = append(open, ")")
		case lex.LeftBracket:
			open = append(open, "]")
		case lex.StringHead:
			open = append(open, `}"`)
		case lex.LeftBrace:
			open = append(open, "}")
		case lex.RightParen, lex.RightBracket, lex.RightBrace, lex.StringTail:
			open = open[:max(len(open)-1, 0)]
		}
	}
	slices.Reverse(open)
	return strings.Join(open[:slices.Index(append(open, "}"), "}")], "")
}

// isInProse tells whether the end of a text is in a comment or a string.
func isInProse(text string) bool {
	file := new(source.Set).Add("", text[strings.LastIndexByte(text, '\n')+1:]+filler)
	tokens := lex.Scan(file, &diag.List{}).Tokens
	return !slices.ContainsFunc(tokens, func(t lex.Token) bool { return t.Word && int(t.End-file.Base) == len(file.Text) })
}

func (s *server) complete(params *protocol.CompletionParams) ([]protocol.CompletionItem, error) {
	d, err := s.find(params.TextDocument.URI)
	items := []protocol.CompletionItem{}
	if err != nil || isLibrary(d.name) {
		return items, err
	}
	offset := offsetOf(d.text, params.Position)
	before := around(d.text, offset)
	switch {
	case isInProse(before):
		return items, nil
	case inImportNames.MatchString(before):
		return d.completeImportedName(offset), nil
	case inModulePath.MatchString(before) && strings.Contains(before[strings.LastIndexByte(before, ';')+1:], "import"):
		return d.completeModule(offset, inModulePath.FindStringSubmatch(before)[1]), nil
	}
	a := d.focusOn(offset, filler, func(a *analysis) bool { return a.Reached })
	offered := map[string]bool{}
	for _, entity := range a.Candidates {
		if name := entity.Name.Text; !offered[name] {
			offered[name] = true
			items = append(items, protocol.CompletionItem{Label: name, Kind: kinds[entity.Kind].completion,
				Detail: protocol.NewOptional(a.declaration(entity)), Documentation: markdown(a.docs(entity))})
		}
	}
	if a.IsMember || strings.HasSuffix(strings.TrimRightFunc(before, isInWord), ".") {
		return items, nil
	}
	for _, word := range words {
		items = append(items, protocol.CompletionItem{Label: word, Kind: protocol.CompletionItemKindKeyword})
	}
	if tree := a.tree(d); tree != nil {
		for _, name := range slices.Sorted(maps.Keys(a.Exporters())) {
			// The tree has the filler, so an import goes where the text has it only if that is before the cursor.
			if edit := importEdit(tree, name, a.Exporters()[name]); !offered[name] && edit.Range.End.Line < params.Position.Line {
				items = append(items, protocol.CompletionItem{Label: name, Kind: protocol.CompletionItemKindModule,
					SortText: protocol.NewOptional("~" + name),
					Detail:   protocol.NewOptional("import from " + a.Exporters()[name]), AdditionalTextEdits: []protocol.TextEdit{edit}})
			}
		}
	}
	return items, nil
}

func isInWord(char rune) bool {
	return char == '_' || unicode.In(char, unicode.L, unicode.M, unicode.N)
}

func (a *analysis) tree(d *document) *ast.File {
	for _, module := range a.Modules {
		for _, file := range module.Files {
			if file.Source.Name == d.name {
				return file
			}
		}
	}
	return nil
}

func (d *document) completeImportedName(offset int) (items []protocol.CompletionItem) {
	from, exporters := importedFrom.FindStringSubmatch(d.text[offset:]), d.workspace.load(nil).Exporters()
	for _, name := range slices.Sorted(maps.Keys(exporters)) {
		if from == nil || from[1] == exporters[name] {
			items = append(items, protocol.CompletionItem{Label: name, Detail: protocol.NewOptional(exporters[name])})
		}
	}
	return items
}

func (d *document) completeModule(offset int, typed string) (items []protocol.CompletionItem) {
	a, file := d.workspace.load(nil), new(source.Set).Add("", d.text)
	replaced := rangeOf(file, source.Span{Start: file.Base + source.Pos(offset-len(typed)), End: file.Base + source.Pos(offset)})
	for _, module := range append(a.Library.Modules(), a.AppModules()...) {
		items = append(items, protocol.CompletionItem{Label: module, Kind: protocol.CompletionItemKindModule,
			TextEdit: &protocol.TextEdit{Range: replaced, NewText: module}})
	}
	return items
}

func (s *server) signatureHelp(params *protocol.SignatureHelpParams) (*protocol.SignatureHelp, error) {
	d, err := s.find(params.TextDocument.URI)
	if err != nil || isLibrary(d.name) {
		return nil, err
	}
	offset, inserted := offsetOf(d.text, params.Position), filler
	if rest := strings.TrimLeft(d.text[offset:], " "); endsInOperand.MatchString(around(d.text, offset)) ||
		rest != "" && !strings.ContainsRune("),;}\n", rune(rest[0])) {
		inserted = ""
	}
	a := d.focusOn(offset, inserted, func(a *analysis) bool { return a.Overloads != nil })
	if a.Overloads == nil {
		return nil, nil
	}
	help := &protocol.SignatureHelp{ActiveParameter: protocol.NewNullable(uint32(a.Argument))}
	for index, overload := range a.Overloads {
		active := a.Argument
		if a.Label != "" {
			active = slices.IndexFunc(overload.Func.Params, func(param ast.Field) bool { return param.Name.Text == a.Label })
		}
		signature := protocol.SignatureInformation{Label: a.declaration(overload), Documentation: markdown(a.docs(overload))}
		for _, param := range a.params(overload.Func) {
			signature.Parameters = append(signature.Parameters, protocol.ParameterInformation{Label: protocol.String(param)})
		}
		if 0 <= active && active < len(signature.Parameters) && help.ActiveSignature == nil {
			help.ActiveSignature, help.ActiveParameter = new(uint32(index)), protocol.NewNullable(uint32(active))
		}
		help.Signatures = append(help.Signatures, signature)
	}
	return help, nil
}
