package parse

import (
	"os"
	"path/filepath"
	"testing"
	"unicode/utf8"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
)

// FuzzParse checks that parsing ends, that damage is never silent, and that every report points into the text.
func FuzzParse(f *testing.F) {
	paths, _ := filepath.Glob("../library/*/*/*.pbs")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
		f.Add(string(text[:len(text)/2]))
	}
	f.Add("pub fn spawn(x: int) -> [str: int];\nmod global score;")
	f.Add(`fn f() { let s = "a\{"b\{1}"} \u{e9}\`)
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return // the loader refuses such a file before it is parsed
		}
		file := new(source.Set).Add("main.pbs", text)
		var asSource, asBarrel diag.List
		tree := File(file, &asSource)
		damaged := tree.Refused || len(tree.Skipped) > 0
		_, whole := Barrel(file, &asBarrel)
		if damaged && !asSource.Failed() || !whole && !asBarrel.Failed() {
			t.Error("text was skipped with no error")
		}
		for _, entry := range append(asSource.Entries, asBarrel.Entries...) {
			if span := entry.Span; span.Start < file.Base || span.End < span.Start || int(span.End-file.Base) > len(text) {
				t.Errorf("%q is reported at %v, outside the text", entry.Message, span)
			}
		}
	})
}
