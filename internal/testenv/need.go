// Package testenv waits for conditions, and decides what a test does on a machine that lacks one of its system packages.
//
// Under `./task test` and in CI, where the packages have just been installed, it fails: nothing is
// skipped there. Under a plain `go test` it skips, and says how to get what is missing.
package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// Need ends the test unless every program is on PATH (or, given as a path, exists).
func Need(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			Missing(t, program)
		}
	}
}

// Missing ends the test for want of something that is no program, such as a library.
func Missing(t testing.TB, what string) {
	t.Helper()
	const message = "%s is not installed; to install what the tests need, run: scripts/packages.sh test"
	if os.Getenv("CI") != "" || os.Getenv("PROMETEU_TEST_ALL") != "" {
		t.Fatalf(message, what)
	} else {
		t.Skipf(message, what)
	}
}
