// Package language tests PBS from source to output: the real compiler and the real VM, in one process.
//
// A file in testdata holds cases, each started by "=== name". A case is src/main.pbs, and any further files
// after "-- path --" lines. Comments say what must happen:
//
//	// > text                   the next line printed
//	// error E_CODE: text       a diagnostic on this line, with that text in its message or hint
//	// warning W_CODE: text     likewise
//	// trap CODE: text          the run ends with a Trap whose innermost frame is this line
//	// frames: 3                how long to run; the default is 1
//
// Nothing else may be printed or reported. A case with no [Frame] gets an empty one, and a file that uses Log gets
// the import.
package language

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/internal/pbs"
)

type testCase struct {
	name  string
	files fstest.MapFS
	// The rest is read from the comments.
	output  []string
	reports []expectation
	trap    *expectation
	frames  int
}

type expectation struct{ place, code, text string }

var (
	reportComment = regexp.MustCompile(`// (error|warning|trap) ([A-Z_]+)(?:: (.*?))?(?: +// |$)`)
	outputComment = regexp.MustCompile(`// >(?: (.*))?$`)
	framesComment = regexp.MustCompile(`// frames: (\d+)`)
)

func parseCase(name, text string) *testCase {
	c := &testCase{name: name, files: fstest.MapFS{}, frames: 1}
	archive := txtar.Parse([]byte(text))
	for _, file := range append([]txtar.File{{Name: "src/main.pbs", Data: archive.Comment}}, archive.Files...) {
		for i, line := range strings.Split(string(file.Data), "\n") {
			c.readComments(fmt.Sprintf("%s:%d", file.Name, i+1), line)
		}
		// A mutated case may have any name for a file, and MapFS never ends its walk of a malformed one.
		if len(file.Data) > 0 && fs.ValidPath(file.Name) {
			c.files[file.Name] = &fstest.MapFile{Data: slices.Clone(file.Data)}
		}
	}
	if !strings.Contains(strings.ToLower(text), "[frame") && !strings.Contains(text, "E_NO_FRAME") {
		c.files["src/zz.pbs"] = &fstest.MapFile{Data: []byte("[Frame] fn empty_frame() { }")}
	}
	return c
}

func (c *testCase) readComments(place, line string) {
	if found := outputComment.FindStringSubmatch(line); found != nil {
		c.output = append(c.output, found[1])
	}
	if found := framesComment.FindStringSubmatch(line); found != nil {
		c.frames, _ = strconv.Atoi(found[1])
	}
	for {
		found := reportComment.FindStringSubmatch(line)
		if found == nil {
			return
		}
		if wanted := (expectation{place, found[2], found[3]}); found[1] == "trap" {
			c.trap = &wanted
		} else {
			c.reports = append(c.reports, wanted)
		}
		_, line, _ = strings.Cut(line, strings.TrimSuffix(found[0], "// "))
	}
}

func (c *testCase) importLog() *testCase {
	for _, file := range c.files {
		if text := string(file.Data); strings.Contains(text, "Log.") && !strings.Contains(text, "import { Log") {
			file.Data = append([]byte("import { Log } from @sdk:log; "), file.Data...)
		}
	}
	return c
}

func readCases(t testing.TB) []*testCase {
	paths, _ := filepath.Glob("testdata/*.pbs")
	var cases []*testCase
	for _, path := range paths {
		for _, chunk := range strings.Split("\n"+readFile(t, path), "\n=== ")[1:] {
			name, text, _ := strings.Cut(chunk, "\n")
			cases = append(cases, parseCase(strings.TrimSuffix(filepath.Base(path), ".pbs")+"/"+name, text).importLog())
		}
	}
	if len(cases) == 0 {
		t.Fatal("there are no cases")
	}
	return cases
}

func readFile(t testing.TB, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestCases(t *testing.T) {
	for _, c := range readCases(t) {
		t.Run(c.name, c.run)
	}
}

func (c *testCase) run(t *testing.T) {
	program, diagnostics := pbs.Compile(pbs.Input{Files: c.files, Assets: testAssets})
	c.checkDiagnostics(t, diagnostics)
	if program == nil {
		return
	}
	printed, err := play(program, c.frames)
	if !slices.Equal(printed, c.output) {
		t.Errorf("printed:\n%s\nwant:\n%s", strings.Join(printed, "\n"), strings.Join(c.output, "\n"))
	}
	trap, trapped := errors.AsType[*fault.Fault](err)
	switch {
	case c.trap == nil && err == nil:
	case c.trap == nil || !trapped || len(trap.Stack) == 0:
		t.Errorf("ended with %v, want %v", err, c.trap)
	case !c.trap.matches(trap.Stack[0].File, trap.Stack[0].Line, string(trap.Code), trap.Message):
		t.Errorf("%v at %v, want %v", trap, trap.Stack, *c.trap)
	}
}

func (e expectation) matches(file string, line int, code, text string) bool {
	return e.place == fmt.Sprintf("%s:%d", file, line) && e.code == code && strings.Contains(text, e.text)
}

func (c *testCase) checkDiagnostics(t *testing.T, diagnostics pbs.Diagnostics) {
	unseen := slices.Clone(c.reports)
	for _, d := range diagnostics {
		index := slices.IndexFunc(unseen, func(e expectation) bool { return e.matches(d.File, d.Line, d.Code, d.Message+"\n"+d.Hint) })
		if index < 0 {
			t.Errorf("unexpected:\n%s", d)
		} else {
			unseen = slices.Delete(unseen, index, index+1)
		}
	}
	for _, e := range unseen {
		t.Errorf("%s: missing %s: %s", e.place, e.code, e.text)
	}
}
