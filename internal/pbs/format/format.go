// Package format lays out PBS source in the one style.
//
// It copies the compiler's tokens and the comments between them, and chooses only the blanks: indentation, the spaces
// within a line, and empty lines. Where a line ends is the author's choice, but that `{` and `else` join the line before.
// The result is parsed again, and refused unless it has the same tokens in the same roles.
package format

import (
	"path"
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/lex"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/load"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/parse"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
)

// parsed is a file as the parser saw it.
type parsed struct {
	*source.File
	tokens []lex.Token
	roles  []parse.Role
}

func read(name, text string) (parsed, pbs.Diagnostics) {
	sources, report := &source.Set{}, &diag.List{}
	file := parsed{File: sources.Add(name, text)}
	if file.tokens, file.roles = parse.Roles(file.File, path.Base(name) == load.BarrelName, report); report.Failed() {
		return file, pbs.Describe(report, sources)
	}
	return file, nil
}

// Source formats the text of a source file or a barrel, whose lines end with "\n". With any diagnostics, it gives the text as it was.
func Source(name, text string) (string, pbs.Diagnostics) {
	before, mistakes := read(name, text)
	if mistakes != nil {
		return text, mistakes
	}
	formatted := layOut(before)
	if formatted == text {
		return text, nil
	}
	after, mistakes := read(name, formatted)
	isSame := func(a, b lex.Token) bool { return before.Slice(a.Span) == after.Slice(b.Span) }
	if mistakes != nil || !slices.Equal(before.roles, after.roles) || !slices.EqualFunc(before.tokens, after.tokens, isSame) {
		return text, pbs.Diagnostics{{File: name, Severity: pbs.Error, Code: string(diag.Internal),
			Message: "formatting would change what this file means", Hint: "this is a bug in Prometeu, not in the game"}}
	}
	return formatted, nil
}

// IsSource tells whether a file of that name is one that Source takes.
func IsSource(name string) bool { return load.IsSource(name, pbs.Frontend().Extension) }
