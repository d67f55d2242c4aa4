package scaffold

import (
	"os"
	"strings"
	"testing"
)

func TestNewPluginsPinTheVersionsThatWeTest(t *testing.T) {
	for _, name := range []string{"go.mod", "go.sum"} {
		ours, err := os.ReadFile("../../../" + name)
		if err != nil {
			t.Fatal(err)
		}
		theirs, err := templates.ReadFile("templates/" + name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(theirs)) {
			pinned, _, _ := strings.Cut(strings.TrimSpace(line), " //")
			if !strings.Contains(string(ours), pinned) {
				t.Errorf("%s no longer has %q; run go generate here", name, pinned)
			}
		}
	}
}
