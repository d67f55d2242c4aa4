// Package launcher is the small program at the front of a bundle.
//
// It unpacks the player and its plugins into the user's cache, unless an earlier run or another game of the same
// release has done so, and then becomes that player. Left unpacked in the bundle, they would more than treble its size.
package launcher

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/prometeu-go/prometeu/internal/cli/bundle"
	"github.com/prometeu-go/prometeu/internal/cli/stdio"
	"github.com/prometeu-go/prometeu/internal/runtimes"
)

// Main plays the game in this executable, and gives the exit code.
func Main() int {
	stdio.Attach(func() {}) // Ctrl-C reaches the player too, whose end is this program's.
	code, err := launch()
	if err != nil {
		stdio.ShowError(filepath.Base(os.Args[0]), err.Error())
		return 1
	}
	return code
}

func launch() (exitCode int, err error) {
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	game, err := bundle.Open(self)
	if err != nil {
		return 0, err
	} else if game == nil {
		return 0, fmt.Errorf("%w (there is no game at its end)", bundle.ErrDamaged)
	}
	err = bundle.TryCaches(func(cache string) error {
		folder, err := game.UnpackPrograms(cache)
		if err == nil {
			err = os.Setenv(bundle.PathVariable, self)
		}
		if err == nil {
			exitCode, err = become(filepath.Join(folder, runtimes.Host.Executable(runtimes.Player)))
		}
		return err
	})
	return exitCode, errors.Join(err, game.Close())
}
