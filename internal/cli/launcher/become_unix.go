//go:build unix

package launcher

import (
	"os"
	"syscall"
)

// become replaces this process with a program. It returns only if that fails.
func become(program string) (exitCode int, err error) {
	return 0, &os.PathError{Op: "exec", Path: program, Err: syscall.Exec(program, os.Args, os.Environ())}
}
