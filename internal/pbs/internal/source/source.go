// Package source holds the text of a build's files.
//
// The files are laid end to end, so one small number, a Pos, names a byte in any of them. Lines and columns are
// worked out only when something asks for them.
package source

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// Pos is a byte's place in a Set. Zero is nowhere.
type Pos int32

// Span is a run of text, with End excluded.
type Span struct{ Start, End Pos }

// Where returns the span itself, so that whatever embeds a Span can be asked for it through an interface.
func (s Span) Where() Span { return s }

// Through returns the span from the start of s to the end of last.
func (s Span) Through(last Span) Span { return Span{s.Start, last.End} }

// After returns the empty span that follows s.
func (s Span) After() Span { return Span{s.End, s.End} }

// File is one source text, whose lines end with "\n".
type File struct {
	Name string
	Text string
	Base Pos // of the first byte

	lineStarts []int
	// The last answer of Position. Diagnostics are mostly in order, so on a huge line each counts on from there.
	lastOffset, lastColumn int
}

// Set is all the files of a build.
type Set struct {
	files  []*File
	latest map[string]*File
}

// Add appends a file, unless the last of that name has the same text. So an editor's set serves many builds.
func (s *Set) Add(name, text string) *File {
	if known := s.latest[name]; known != nil && known.Text == text {
		return known
	} else if s.latest == nil {
		s.latest = map[string]*File{}
	}
	file := &File{Name: name, Text: text, Base: s.End()}
	s.files, s.latest[name] = append(s.files, file), file
	return file
}

// Latest returns the last file of that name, or nil.
func (s *Set) Latest(name string) *File { return s.latest[name] }

// End is where the next file would start.
func (s *Set) End() Pos {
	if len(s.files) == 0 {
		return 1
	}
	last := s.files[len(s.files)-1]
	return last.Base + Pos(len(last.Text)) + 1
}

// File returns the file that holds pos.
func (s *Set) File(pos Pos) *File {
	return s.files[sort.Search(len(s.files), func(i int) bool { return s.files[i].Base > pos })-1]
}

// Slice returns the text of a span of the file.
func (f *File) Slice(span Span) string { return f.Text[span.Start-f.Base : span.End-f.Base] }

// Line returns the line of pos, from 1.
func (f *File) Line(pos Pos) int {
	if f.lineStarts == nil {
		start := 0
		for line := range strings.SplitSeq(f.Text, "\n") {
			f.lineStarts = append(f.lineStarts, start)
			start += len(line) + 1
		}
	}
	return sort.SearchInts(f.lineStarts, int(pos-f.Base)+1)
}

// Position returns the line and column of pos, both from 1. Columns count characters.
func (f *File) Position(pos Pos) (line, column int) {
	line = f.Line(pos)
	offset, start := int(pos-f.Base), f.lineStarts[line-1]
	if f.lastOffset <= start || f.lastOffset > offset {
		f.lastOffset, f.lastColumn = start, 1
	}
	f.lastOffset, f.lastColumn = offset, f.lastColumn+utf8.RuneCountInString(f.Text[f.lastOffset:offset])
	return line, f.lastColumn
}

// Excerpt is a span's first line, in three parts.
type Excerpt struct{ Before, Marked, After string }

// Excerpt returns the text around a span, with each part cut short if it is long.
func (f *File) Excerpt(span Span) Excerpt {
	const reach = 120
	line := f.Line(span.Start)
	start, first := int(span.Start-f.Base), f.lineStarts[line-1]
	rest, _, _ := strings.Cut(f.Text[start:min(len(f.Text), start+3*reach)], "\n")
	marked := min(int(span.End-span.Start), len(rest), reach)
	excerpt := Excerpt{f.Text[first:start], rest[:marked], rest[marked:]}
	if len(excerpt.Before) > reach {
		excerpt.Before = "..." + f.Text[start-reach:start]
	}
	if len(excerpt.After) > reach {
		excerpt.After = excerpt.After[:reach] + "..."
	}
	// A cut may fall inside a character.
	return Excerpt{strings.ToValidUTF8(excerpt.Before, ""), strings.ToValidUTF8(excerpt.Marked, ""), strings.ToValidUTF8(excerpt.After, "")}
}
