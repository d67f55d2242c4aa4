// Package e2e runs the real commands, with real plugin processes, as users do.
//
// Short cases are scripts in testdata. Those that kill, stop or look at a
// running console are Go, on a machine of their own: see machine_test.go.
package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/prometeu-go/prometeu/internal/runtimes"
	"github.com/prometeu-go/prometeu/internal/testenv"
)

// repository and binDir are absolute. Programs are built in the same place each time, so that unchanged ones aren't linked again.
var repository, binDir string

func TestMain(m *testing.M) {
	repository, _ = filepath.Abs("../..")
	binDir = filepath.Join(repository, "bin", "e2e")
	if err := build("./cmd/prometeu"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	if err := script("build-runtime.sh", binDir, string(runtimes.Host)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	desktopErr = errors.Join(build("./cmd/prometeu-gfx-glfw"), build("./cmd/prometeu-audio-beep"))
	os.Exit(m.Run())
}

// prometeu gives the command's path. Looking at the programs from within a test
// is what tells go test's cache that the result depends on them.
func prometeu() string {
	for _, name := range []string{"prometeu", "prometeu-gfx-glfw", "prometeu-audio-beep"} {
		_, _ = os.Stat(filepath.Join(binDir, name))
	}
	shipped, _ := filepath.Glob(filepath.Join(binDir, runtimes.Folder, "*", "*"))
	for _, path := range shipped {
		_, _ = os.Stat(path)
	}
	return filepath.Join(binDir, "prometeu")
}

func build(pattern string) error {
	cmd := exec.Command("go", "build", "-o", binDir+string(filepath.Separator), pattern)
	cmd.Dir = repository
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %v\n%s", pattern, err, output)
	}
	return nil
}

// script runs one of the repository's scripts.
func script(name string, args ...string) error {
	cmd := exec.Command(filepath.Join(repository, "scripts", name), args...)
	cmd.Dir = repository
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %v\n%s", name, err, output)
	}
	return nil
}

var desktopErr error

// needDesktop is for tests of the glfw and beep plugins, which need C libraries to build.
func needDesktop(t *testing.T) {
	t.Helper()
	if desktopErr != nil {
		t.Log(desktopErr)
		testenv.Missing(t, "libgl-dev")
	}
}

var programs sync.Map

// program builds a main package of this module, such as "./internal/e2e/internal/mischief", once, and gives its path.
func program(t testing.TB, pkg string) string {
	t.Helper()
	once, _ := programs.LoadOrStore(pkg, sync.OnceValue(func() error { return build(pkg) }))
	if err := once.(func() error)(); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(binDir, filepath.Base(pkg))
}
