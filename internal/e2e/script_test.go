package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScripts runs testdata/AREA/*.txtar. Beside testscript's own commands they have
// "exits CODE COMMAND...", which runs a program and checks its exit code, and $REPO.
func TestScripts(t *testing.T) {
	t.Parallel()
	areas, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, area := range areas {
		scripts, _ := filepath.Glob(filepath.Join("testdata", area.Name(), "*.txtar"))
		if len(scripts) == 0 {
			continue
		}
		t.Run(area.Name(), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{
				Files: scripts,
				Setup: func(env *testscript.Env) error {
					home, err := os.MkdirTemp("", "e2e")
					env.Defer(func() { os.RemoveAll(home) })
					for _, variable := range append(userEnvironment(t, home), "REPO="+repository) {
						name, value, _ := strings.Cut(variable, "=")
						env.Setenv(name, value)
					}
					return err
				},
				Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
			})
		})
	}
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE COMMAND...")
	}
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, is := errors.AsType[*exec.ExitError](err); is {
		got, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit code %d, want %s", got, args[0])
	}
}
