// Package scripts tests the shell scripts behind the tasks.
package scripts

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Stand-ins for the system's commands, so that the tests install nothing.
const (
	lacksTmux  = `case "$*" in *tmux) exit 1 ;; esac; echo installed`
	lacksNone  = `echo installed`
	recordsUse = `echo "ran apt-get $*" >&2`
	succeeds   = `[ "$1" = -n ] || exec "$@"`
	fails      = `exit 1`
)

func TestPackagesAreInstalledOrNamed(t *testing.T) {
	const (
		announced = "Installing missing system packages: tmux\nran apt-get update -qq\n"
		installed = announced + "ran apt-get install -y -qq --no-install-recommends tmux\n"
		advice    = "To install them, run:\n    sudo apt-get update && sudo apt-get install -y --no-install-recommends tmux\n"
	)
	for _, c := range []struct{ name, user, dpkg, apt, sudo, want string }{
		{"as root", "0", lacksTmux, recordsUse, fails, installed},
		{"through sudo", "1000", lacksTmux, recordsUse, succeeds, installed},
		{"without the right to", "1000", lacksTmux, recordsUse, fails,
			"Some system packages are missing, and installing them takes root. Going on without them. " + advice},
		{"when apt fails", "0", lacksTmux, fails, fails,
			"Installing missing system packages: tmux\nThe packages could not be installed. Going on without them. " + advice},
		{"with none missing", "0", lacksNone, recordsUse, fails, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			commands := t.TempDir()
			for name, body := range map[string]string{"id": "echo " + c.user, "dpkg-query": c.dpkg, "apt-get": c.apt, "sudo": c.sudo} {
				if err := os.WriteFile(filepath.Join(commands, name), []byte("#!/bin/sh\n"+body+"\n"), 0o755); err != nil {
					t.Fatal(err)
				}
			}
			// Reading the script here, not in the shell, tells go test's cache that the result depends on it.
			source, err := os.ReadFile("packages.sh")
			if err != nil {
				t.Fatal(err)
			}
			script := exec.Command("sh", "-c", string(source), "packages.sh", "build", "test")
			script.Env = []string{"PATH=" + strings.Join([]string{commands, os.Getenv("PATH")}, ":")}
			if said, err := script.CombinedOutput(); err != nil || string(said) != c.want {
				t.Errorf("it ended with %v, and said:\n%s\nwant:\n%s", err, said, c.want)
			}
		})
	}
}
