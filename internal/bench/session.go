package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// session is what the suites of one run share.
type session struct {
	binaries string // the folder with prometeu and its cgo plugins
	scratch  string // removed at the end
	runs     int
	only     string
}

func (s *session) build() (err error) {
	if s.binaries != "" {
		s.binaries, err = filepath.Abs(s.binaries)
		return err
	}
	s.binaries = filepath.Join(s.scratch, "bin")
	build := exec.Command("sh", "scripts/build.sh", s.binaries)
	build.Stdout, build.Stderr = os.Stderr, os.Stderr
	if err := build.Run(); err != nil {
		return fmt.Errorf("can't build the commands (run this from the top of the checkout): %w", err)
	}
	return nil
}

// wants tells whether -only lets a row be measured.
func (s *session) wants(row string) bool { return strings.Contains(row, s.only) }

// prometeu returns the real command, kept away from the user's saves, cache and configuration.
func (s *session) prometeu(args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(s.binaries, "prometeu"), args...)
	cmd.Env = os.Environ()
	for _, kind := range []string{"DATA", "CONFIG", "CACHE", "STATE"} {
		cmd.Env = append(cmd.Env, "XDG_"+kind+"_HOME="+filepath.Join(s.scratch, strings.ToLower(kind)))
	}
	return cmd
}

// writeFile puts a file in the scratch folder, and returns its path.
func (s *session) writeFile(name string, content []byte) (string, error) {
	path := filepath.Join(s.scratch, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, content, 0o666)
}

// fastest runs a new command -runs times, and returns its shortest time from start to exit and its standard output.
func (s *session) fastest(command func() *exec.Cmd) (best time.Duration, output string, err error) {
	for run := range max(s.runs, 1) {
		var stdout, stderr bytes.Buffer
		cmd := command()
		cmd.Stdout, cmd.Stderr = &stdout, &stderr
		start := time.Now()
		if err := cmd.Run(); err != nil {
			return 0, "", fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
		}
		if took := time.Since(start); run == 0 || took < best {
			best = took
		}
		output = stdout.String()
	}
	return best, output, nil
}
