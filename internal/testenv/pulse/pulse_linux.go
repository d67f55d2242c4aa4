package pulse

import (
	"os/exec"
	"syscall"
)

// endWithParent leaves no server behind a test that timed out, since that runs no cleanups.
func endWithParent(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
