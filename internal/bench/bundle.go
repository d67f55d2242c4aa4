package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/prometeu-go/prometeu/internal/runtimes"
)

// bundleSuite measures the demo's native bundles: their size, and what unpacking adds to the first start.
func bundleSuite(s *session) error {
	if _, err := runtimes.FindIn(s.binaries, runtimes.Windows); err != nil {
		if err := errorWithOutput(exec.Command("sh", "scripts/build-runtime.sh", s.binaries, string(runtimes.Windows))); err != nil {
			return err
		}
	}
	game := filepath.Join(s.scratch, "game")
	sizes := newTable("The demo for", "Size", "Target")
	for _, target := range []runtimes.Target{runtimes.Windows, runtimes.Host} {
		bundleErr := errorWithOutput(s.prometeu("bundle", "internal/games/demo", "--target", string(target), "-o", target.Executable(game)))
		info, err := os.Stat(target.Executable(game))
		if err := errors.Join(bundleErr, err); err != nil {
			return err
		}
		sizes.add(string(target), fmt.Sprintf("%.1f MB", float64(info.Size())/1e6), verdict("20 MB", info.Size() <= 20e6))
	}
	sizes.print()

	caches := 0
	play := func() *exec.Cmd {
		cmd := exec.Command(game, "--headless", "--frames", "1")
		cmd.Env = append(s.prometeu().Env, "XDG_CACHE_HOME="+filepath.Join(s.scratch, fmt.Sprint("cache", caches)))
		return cmd
	}
	first, _, firstErr := s.fastest(func() *exec.Cmd { caches++; return play() })
	later, _, laterErr := s.fastest(play)
	if err := errors.Join(firstErr, laterErr); err != nil {
		return err
	}
	starts := newTable("One headless frame, on this machine", "From start to exit")
	starts.add("the first time", duration(first))
	starts.add("later", duration(later))
	starts.print()
	return nil
}
