package pbs

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// Severity says whether a diagnostic stops the build.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Diagnostic is one error or warning. Lines and columns count from 1, columns in characters, and the end is
// exclusive. One about a whole file has line 0.
type Diagnostic struct {
	File      string   `json:"file"`
	Line      int      `json:"line"`
	Column    int      `json:"column"`
	EndLine   int      `json:"end_line"`
	EndColumn int      `json:"end_column"`
	Severity  Severity `json:"severity"`
	Code      string   `json:"code"`
	Message   string   `json:"message"`
	Hint      string   `json:"hint,omitempty"`

	excerpt source.Excerpt
}

// Diagnostics is everything that one build reported, in the order of the source.
type Diagnostics []Diagnostic

// Describe gives each entry its line and column, and sorts them.
func Describe(report *diag.List, sources *source.Set) Diagnostics {
	var list Diagnostics
	for _, entry := range report.Entries {
		d := Diagnostic{
			File: entry.Path, Line: entry.Line, Column: entry.Column, EndLine: entry.Line, EndColumn: entry.Column,
			Severity: Error, Code: string(entry.Code), Message: entry.Message, Hint: entry.Advice,
		}
		if entry.IsWarning() {
			d.Severity = Warning
		}
		if span := entry.Span; span.Start != 0 {
			file := sources.File(span.Start)
			d.File, d.excerpt = file.Name, file.Excerpt(span)
			d.Line, d.Column = file.Position(span.Start)
			d.EndLine, d.EndColumn = file.Position(span.End)
		}
		list = append(list, d)
	}
	slices.SortStableFunc(list, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	if report.Full() {
		list = append(list, Diagnostic{Severity: Error, Code: string(diag.Limit),
			Message: fmt.Sprintf("stopped after %d errors", diag.MaxEntries)})
	}
	return list
}

// HasErrors tells whether the build failed.
func (list Diagnostics) HasErrors() bool {
	return slices.ContainsFunc(list, func(d Diagnostic) bool { return d.Severity == Error })
}

// Print writes each diagnostic for a person to read.
func (list Diagnostics) Print(out io.Writer) error {
	_, err := io.WriteString(out, list.String())
	return err
}

// String is the text that Print writes.
func (list Diagnostics) String() string {
	texts := make([]string, len(list))
	for i, d := range list {
		texts[i] = d.String()
	}
	return strings.Join(texts, "\n")
}

// Headline is the first line of String: the place, the code and the message.
func (d Diagnostic) Headline() string {
	place := ""
	switch {
	case d.Line > 0:
		place = fmt.Sprintf("%s:%d:%d: ", d.File, d.Line, d.Column)
	case d.File != "":
		place = d.File + ": "
	}
	return wire.PrintableLine(fmt.Sprintf("%s%s[%s]: %s", place, d.Severity, d.Code, d.Message))
}

// String gives the headline, the source line with the place underlined, and the hint.
func (d Diagnostic) String() string {
	var text strings.Builder
	text.WriteString(d.Headline() + "\n")
	number := strconv.Itoa(d.Line)
	gutter := strings.Repeat(" ", len(number))
	if d.excerpt != (source.Excerpt{}) {
		before, marked := visible(d.excerpt.Before), visible(d.excerpt.Marked)
		underline := strings.Repeat(" ", utf8.RuneCountInString(before)) + strings.Repeat("^", max(1, utf8.RuneCountInString(marked)))
		fmt.Fprintf(&text, "  %s | %s%s%s\n  %s | %s\n", number, before, marked, visible(d.excerpt.After), gutter, underline)
	}
	if d.Hint != "" {
		fmt.Fprintf(&text, "  %s = hint: %s\n", gutter, wire.Printable(d.Hint))
	}
	return text.String()
}

func visible(text string) string { return wire.Printable(strings.ReplaceAll(text, "\t", "    ")) }
