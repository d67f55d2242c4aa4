package cli

import (
	"fmt"
	"io"
	"time"
)

// importProgress gives a project's Progress, which prints a line every two seconds of an import. A short one prints nothing.
func importProgress(out io.Writer) func(done, total int) {
	const interval = 2 * time.Second
	var next time.Time
	return func(done, total int) {
		if now := time.Now(); done == 0 {
			next = now.Add(interval)
		} else if now.After(next) {
			next = now.Add(interval)
			fmt.Fprintf(out, "importing assets: %d of %d files\n", done, total)
		}
	}
}
