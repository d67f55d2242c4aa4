// Package diag is the one path by which every stage reports a mistake.
//
// A stage reports and carries on with a placeholder that later stages accept in silence, so each mistake is
// reported once. A message says what is wrong; a hint says what to write instead.
package diag

import (
	"fmt"
	"strings"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
)

// Entry is one diagnostic. It has a Span, or else the Path of a file or folder that was not read as source.
type Entry struct {
	Code         Code
	Span         source.Span
	Path         string
	Line, Column int // in Path, if known
	Message      string
	Advice       string
}

// Hint tells the reader how to fix the mistake.
func (e *Entry) Hint(format string, args ...any) { e.Advice = fmt.Sprintf(format, args...) }

// IsWarning tells whether the build can succeed despite the entry.
func (e *Entry) IsWarning() bool { return strings.HasPrefix(string(e.Code), "W_") }

// MaxEntries is how many errors, and how many warnings, a List keeps.
const MaxEntries = 500

// List collects a build's diagnostics.
type List struct {
	Entries []*Entry
	// Quiet marks a list that nobody will read, which is always Full.
	Quiet bool

	errors, warnings int
	reported         map[source.Span]bool
}

// Report adds a diagnostic, unless that very span has an error already.
func (l *List) Report(span source.Span, code Code, format string, args ...any) *Entry {
	entry := &Entry{Code: code, Span: span}
	if l.reported[span] || !l.admit(entry) {
		return entry
	}
	if l.reported == nil {
		l.reported = map[source.Span]bool{}
	}
	l.reported[span] = !entry.IsWarning()
	entry.Message = fmt.Sprintf(format, args...)
	return entry
}

// ReportPath adds a diagnostic about a whole file or folder.
func (l *List) ReportPath(path string, code Code, format string, args ...any) *Entry {
	entry := &Entry{Code: code, Path: path, Message: fmt.Sprintf(format, args...)}
	l.admit(entry)
	return entry
}

func (l *List) admit(entry *Entry) bool {
	count := &l.errors
	if entry.IsWarning() {
		count = &l.warnings
	}
	*count++
	if *count > MaxEntries {
		return false
	}
	l.Entries = append(l.Entries, entry)
	return true
}

// HasError tells whether that very span has an error.
func (l *List) HasError(span source.Span) bool { return l.reported[span] }

// Failed tells whether there is an error.
func (l *List) Failed() bool { return l.errors > 0 }

// Full tells whether errors have been left out, so that looking for more is wasted work.
func (l *List) Full() bool { return l.Quiet || l.errors > MaxEntries }

// Plural writes a count and its noun: "1 argument", "2 arguments".
func Plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// Series writes names as "`a`, `b`, `c`", and cuts a long series short.
func Series(names []string) string {
	const shown = 16
	text := "`" + strings.Join(names[:min(len(names), shown)], "`, `") + "`"
	if len(names) > shown {
		text += fmt.Sprintf(" and %d more", len(names)-shown)
	}
	return text
}

// Chain writes a cycle as "a -> b -> a", and cuts the middle out of a long one.
func Chain(names []string) string {
	const shown = 16
	if len(names) > shown {
		names = append(names[:shown-2:shown-2], "...", names[len(names)-1])
	}
	return strings.Join(names, " -> ") + " -> " + names[0]
}
