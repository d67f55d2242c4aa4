package sandbox

import (
	"os/exec"
	"syscall"
)

// separate keeps the console's Ctrl-C from a command, and returns what kills it.
func separate(command *exec.Cmd) (killAll func()) {
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	return func() { _ = command.Process.Kill() }
}
