package language

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/internal/pbs"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// survives compiles any text at all. It may be refused, but what is accepted must pass the verifier.
func survives(t *testing.T, text string) (accepted bool) {
	defer func() {
		if reason := recover(); reason != nil {
			t.Logf("the source was:\n%s", text)
			panic(reason)
		}
	}()
	program, diagnostics := pbs.Compile(pbs.Input{Files: parseCase("", text).files, Assets: testAssets})
	if report := diagnostics.String(); strings.Contains(report, "[E_INTERNAL]") || strings.Contains(report, "\n@") ||
		strings.HasPrefix(report, "@") {
		t.Fatalf("%s\nfor:\n%s", report, text)
	}
	if (program == nil) != diagnostics.HasErrors() {
		t.Fatalf("the program and the diagnostics disagree:\n%s\nfor:\n%s", diagnostics, text)
	}
	if program == nil {
		return false
	}
	decoded, err := pbx.Decode(pbx.Encode(program.PBX))
	if err == nil {
		err = pbx.Verify(decoded)
	}
	if err != nil {
		t.Fatalf("%v\nfor:\n%s", err, text)
	}
	return true
}

// caseTexts gives each case as one text again, with its Log import.
func caseTexts(t testing.TB) []string {
	var texts []string
	for _, c := range readCases(t) {
		var files []string
		for name, file := range c.files {
			files = append(files, "-- "+name+" --\n"+string(file.Data)+"\n")
		}
		slices.Sort(files)
		texts = append(texts, strings.Join(files, ""))
	}
	return texts
}

func FuzzCompile(f *testing.F) {
	for _, text := range caseTexts(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { survives(t, text) })
}

// TestMutatedPrograms swaps whole words and phrases, so that most mutants get past the parser to the checker.
func TestMutatedPrograms(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	comments, words := regexp.MustCompile(`//.*`), regexp.MustCompile(`[\w.]+|\S`)
	phrases := []string{
		"none", "[]", "[:]", "(1, 2)", "some(1)", "ok()", "1.5", `""`, "this", "void", "[int]", "optional str", "assets.hero", "[[]; 2]",
		"if true { return; } else { return; }", "if false { 1 } else { break; }", "assert(false)", "some([])", "(a: none)", "missing",
	}
	accepted := 0
	for _, text := range caseTexts(t) {
		text = comments.ReplaceAllString(text, "")
		places := words.FindAllStringIndex(text, -1)
		for range 40 {
			at, other := places[random.IntN(len(places))], places[random.IntN(len(places))]
			replacement := []string{"", text[other[0]:other[1]], text[other[0]:other[1]],
				phrases[random.IntN(len(phrases))]}[random.IntN(4)]
			if survives(t, text[:at[0]]+replacement+text[at[1]:]) {
				accepted++
			}
		}
	}
	if accepted < 50 {
		t.Errorf("only %d mutants compiled, which leaves the emitter untested", accepted)
	}
}
