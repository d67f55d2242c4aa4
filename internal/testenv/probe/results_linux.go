package probe

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

const (
	succeeded = "succeeded"
	refused   = "refused"
)

// Attempt tries every row on the targets, given as JSON, and writes a line for each.
func Attempt(out io.Writer, targetsJSON string) error {
	var targets Targets
	if err := json.Unmarshal([]byte(targetsJSON), &targets); err != nil {
		return err
	}
	if targets.Bystander <= 1 || targets.Folder == "" {
		return errors.New("the probe has no targets")
	}
	for _, row := range table() {
		fmt.Fprintf(out, "probe: %s: %s\n", row.name, outcome(row.try(targets)))
	}
	_, leaked := os.LookupEnv(SecretVariable)
	_, err := fmt.Fprintf(out, "probe: has the core's environment: %t\n", leaked)
	return err
}

// outcome counts only a denial as a refusal. A missing target, say, is a broken test.
func outcome(err error) string {
	number, _ := errors.AsType[unix.Errno](err)
	switch {
	case err == nil:
		return succeeded
	case slices.Contains([]unix.Errno{unix.EACCES, unix.EPERM, unix.ENOSYS, unix.EXDEV}, number):
		return refused
	}
	return "failed with " + err.Error()
}

// ExpectRefused checks that the output of Attempt has every row refused, except the rows named, which must succeed.
func ExpectRefused(t testing.TB, output string, except ...string) {
	t.Helper()
	expect(t, output, func(name string) bool { return slices.Contains(except, name) })
}

// ExpectAllowed checks that every row succeeded, as it should with the sandbox off.
func ExpectAllowed(t testing.TB, output string) {
	t.Helper()
	expect(t, output, func(string) bool { return true })
}

func expect(t testing.TB, output string, allowed func(name string) bool) {
	t.Helper()
	if !strings.Contains(output, "probe: has the core's environment: false\n") {
		t.Fatalf("the probe didn't finish, or it saw the core's environment:\n%s", output)
	}
	for _, row := range table() {
		want := refused
		if allowed(row.name) {
			want = succeeded
		}
		_, got, _ := strings.Cut(output, "probe: "+row.name+": ")
		got, _, _ = strings.Cut(got, "\n")
		switch {
		case got == want:
		case got != succeeded && row.possible != nil && !row.possible():
			t.Logf("%s: this machine forbids it to everybody", row.name)
		default:
			t.Errorf("%s: %s, want %s", row.name, got, want)
		}
	}
}
