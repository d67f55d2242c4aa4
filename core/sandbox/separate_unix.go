//go:build unix && !linux

package sandbox

import (
	"os/exec"
	"syscall"
)

// startApart starts a command out of reach of the terminal's signals, and returns what kills its group.
func startApart(command *exec.Cmd, _ *Launch) (killAll func(), err error) {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return func() { _ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }, command.Start()
}
