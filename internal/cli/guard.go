package cli

import (
	"github.com/prometeu-go/prometeu/internal/config"
	"github.com/prometeu-go/prometeu/internal/output"
)

// newGuard keeps a command's outputs off these inputs and off the user's saves.
func newGuard(inputs ...string) output.Guard {
	guard := output.Guard{Inputs: inputs}
	// A config that can't be read is for the commands that need it to report.
	if usual, err := config.Load(config.Options{}); err == nil {
		guard.DataDirs = usual.DataDirs()
	}
	return guard
}
