package format

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestStyle(t *testing.T) {
	for before, want := range map[string]string{
		"":                                  "",
		"\n\n// only  \n\n":                 "// only\n",
		"import{A,B as C}from @app:a-b/c ;": "import { A, B as C } from @app:a-b/c;\n",
		"[Frame]fn f( a:int=-1 )->[ int ]\n{\n\n\treturn [ a-1,- - a,a*-2 ] ;\n\n}": "[Frame] fn f(a: int = -1) -> [int] {\n" +
			"    return [a - 1, - -a, a * -2];\n}\n",
		"fn f(){if(a<b){g<int>( 1 )!;}\nelse{x [0]=!y;}}": "fn f() { if (a < b) { g<int>(1)!; } else { x[0] = !y; } }\n",
		"fn f(p:A<B<int> >)->result<E>[int]{let(a,b)=(1,[:]);for i from(0)until-1{}}": "fn f(p: A<B<int> >) -> result<E> [int] " +
			"{ let (a, b) = (1, [:]); for i from (0) until -1 { } }\n",
		"fn f() {\nif a&&\nb { // one\nlong(\"\\{ a+b }  //\"); // two\ng(); // three\n\n\n// four\n}\n}": "fn f() {\n    if a &&\n" +
			"        b {                   // one\n        long(\"\\{ a+b }  //\"); // two\n" +
			"        g();                  // three\n\n        // four\n    }\n}\n",
		"fn f() {\nxs\n.map(fn(x) {\nx\n})\n.len();\ng(1,\n2);\n}": "fn f() {\n    xs\n        .map(fn(x) {\n            x\n        })\n" +
			"        .len();\n    g(1,\n        2);\n}\n",
	} {
		if got, mistakes := Source("a.pbs", before); got != want || mistakes != nil {
			t.Errorf("%q became\n%s%v\nand not\n%s", before, got, mistakes, want)
		}
	}
}

func TestASyntaxErrorLeavesTheText(t *testing.T) {
	for _, text := range []string{"fn f( {", "fn  f() { let a = 1 }", "fn  f() { /* no */ }", "fn  f() { \"open }"} {
		if got, mistakes := Source("a.pbs", text); got != text || !mistakes.HasErrors() {
			t.Errorf("%q became %q, with %v", text, got, mistakes)
		}
	}
}

// Each source in the repository is given random blanks, line breaks and comments between its tokens.
func TestAnyLayoutKeepsItsCommentsAndSettles(t *testing.T) {
	comment, random, checked := regexp.MustCompile(`(?m)// .*\S`), rand.New(rand.NewPCG(1, 2)), 0
	root := os.DirFS("../..")
	err := fs.WalkDir(root, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !IsSource(path.Base(name)) {
			return err
		}
		text, err := fs.ReadFile(root, name)
		file, mistakes := read(name, string(text))
		if err != nil || mistakes != nil {
			return err
		}
		var shaken strings.Builder
		p, end := &printer{parsed: file}, 0
		for at := 0; at < len(file.tokens)-1; at++ {
			at = p.verbatimThrough(at)
			next := int(file.tokens[at].End - file.Base)
			shaken.WriteString(file.Text[end:next])
			if end = next; !p.isAngle(at + 1) {
				shaken.WriteString([]string{"", "", "", "", "  ", "\t", "\n ", "\n\n\n ", " // note\n "}[random.IntN(9)])
			}
		}
		once, mistakes := Source(name, shaken.String())
		twice, _ := Source(name, once)
		if checked++; mistakes != nil || once != twice {
			t.Errorf("%s: %v; it settles: %t", name, mistakes, once == twice)
		}
		if !slices.Equal(comment.FindAllString(shaken.String(), -1), comment.FindAllString(once, -1)) {
			t.Errorf("%s: its comments changed", name)
		}
		return nil
	})
	if err != nil || checked < 50 {
		t.Errorf("%v, after %d files", err, checked)
	}
}
