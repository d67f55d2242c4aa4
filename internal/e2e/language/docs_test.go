package language

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const (
	docsFolder     = "../../../docs/"
	compilerFolder = "../../pbs/internal/"
)

// TestExamplesInTheDocs takes each example as a case, with no import added.
func TestExamplesInTheDocs(t *testing.T) {
	for _, page := range []string{"language.md", "library.md", "assets.md", "maps.md"} {
		examples := regexp.MustCompile("(?s)```pbs\n(.*?)```").FindAllStringSubmatch(readFile(t, docsFolder+page), -1)
		if len(examples) == 0 {
			t.Errorf("%s has no examples", page)
		}
		for i, example := range examples {
			t.Run(fmt.Sprint(page, "/", i+1), parseCase(page, example[1]).run)
		}
	}
}

func TestEveryCodeIsDocumented(t *testing.T) {
	page := readFile(t, docsFolder+"diagnostics.md")
	for _, code := range regexp.MustCompile(`"([EW]_\w+)"`).FindAllStringSubmatch(readFile(t, compilerFolder+"diag/codes.go"), -1) {
		if !strings.Contains(page, "`"+code[1]+"`") {
			t.Errorf("diagnostics.md lacks %s", code[1])
		}
	}
}

func TestEveryPublicMethodIsDocumented(t *testing.T) {
	page := readFile(t, docsFolder+"library.md")
	paths, _ := filepath.Glob(compilerFolder + "library/*/*/*.pbs")
	methods := regexp.MustCompile(`(\[Internal\].*\n)?    fn (\w+)[(<]`)
	internalType := regexp.MustCompile(`(?ms)^\[Internal\]\ndeclare (struct|host) [^\n]*\{$.*?^\}`)
	if len(paths) == 0 {
		t.Fatal("the library has moved")
	}
	for _, path := range paths {
		if folder := filepath.Base(filepath.Dir(path)); folder == "map" || folder == "animation" {
			continue // it has a page of its own
		}
		for _, method := range methods.FindAllStringSubmatch(internalType.ReplaceAllString(readFile(t, path), ""), -1) {
			if method[1] == "" && !strings.Contains(page, method[2]+"(") && !strings.Contains(page, method[2]+"<") {
				t.Errorf("%s: %s is not in the docs", path, method[2])
			}
		}
	}
}
