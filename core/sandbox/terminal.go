package sandbox

import (
	"os"

	"github.com/prometeu-go/prometeu/core/sandbox/internal/guardian"
)

// GuardTerminal calls change, which sets the terminal's modes. If this process
// dies before it calls release, then on Linux the modes are put back and reset
// is written to the terminal. The file is left in blocking mode.
func GuardTerminal(terminal *os.File, reset string, change func() error) (release func(), err error) {
	return guardian.WatchTerminal(terminal, reset, change)
}
