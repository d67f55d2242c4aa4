//go:build !windows

package stdio

import (
	"fmt"
	"os"
)

// Attach has nothing to do on this system.
func Attach(onInterrupt func()) {}

// IsUnseen is never so on this system.
func IsUnseen() bool { return false }

// ShowError prints why a program ends.
func ShowError(program, text string) { fmt.Fprintf(os.Stderr, "%s: %s\n", program, text) }
