package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A reader follows docs/tutorial.md on a machine.
type reader struct {
	*machine
	watching *console // the `run --watch` that the tutorial leaves running
}

func TestTutorialWordForWord(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(filepath.Join(repository, "docs", "tutorial.md"))
	if err != nil {
		t.Fatal(err)
	}
	r := &reader{machine: newMachine(t)}
	// A block of code goes into the last source file that the text has named.
	file, sourceFile := "", regexp.MustCompile("`(src/\\w+\\.pbs)`")
	for i, part := range strings.Split(string(page), "```") {
		language, block, _ := strings.Cut(part, "\n")
		switch {
		case i%2 == 0:
			for _, named := range sourceFile.FindAllStringSubmatch(part, -1) {
				file = named[1]
			}
		case language == "pbs":
			r.write(file, block)
		case language == "diff":
			r.edit(file, block)
		case language == "sh":
			for line := range strings.Lines(block) {
				r.typeIn(strings.Fields(line))
			}
		default:
			t.Fatalf("a reader can't follow a block of %q", language)
		}
	}
	wantText(t, r.run(0, "run", "rain.pmc", "--headless", "--frames", "3600", "--data-dir", "unplayed").stdout.String(), "New best: ")
}

func (r *reader) edit(file, diff string) {
	var before, after string
	for line := range strings.Lines(diff) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	source := r.read(file)
	if count := strings.Count(source, before); count != 1 {
		r.t.Fatalf("%s has these lines %d times:\n%s", file, count, before)
	}
	r.write(file, strings.Replace(source, before, after, 1))
}

func (r *reader) typeIn(words []string) {
	switch command := strings.Join(words, " "); {
	case words[0] == "cd":
		r.dir = r.path(words[1])
	case command == "prometeu run --hot":
		r.watching = r.start(words[1:]...)
		r.watching.awaitFrame(1)
	case command == "prometeu check": // The tutorial's mistake, on purpose.
		wantText(r.t, r.run(1, "check").stderr.String(), "Wave", "@sdk:audio")
		r.watching.awaitText("Wave")
		r.watching.awaitMoreFrames(2)
	case words[0] == "prometeu":
		if r.watching != nil && !r.watching.hasEnded() {
			r.watching.interrupt()
		}
		r.run(0, words[1:]...)
	default:
		game := r.startProgram(r.path(words[0]), words[1:]...)
		game.awaitFrame(2)
		game.interrupt()
	}
}
