//go:build unix && !linux

package sandbox

import (
	"os/exec"
	"syscall"
)

// separate keeps the terminal's signals from a command, and returns what kills its group.
func separate(command *exec.Cmd) (killAll func()) {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return func() { _ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
