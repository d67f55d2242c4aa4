package sandbox

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"

	"github.com/prometeu-go/prometeu/core/sandbox/job"
)

// windowsVariables are what programs and drivers expect to find, and hold no secret.
var windowsVariables = []string{"SystemRoot", "SystemDrive", "windir", "PATHEXT", "ComSpec", "USERPROFILE", "APPDATA", "LOCALAPPDATA",
	"ProgramData", "ProgramFiles", "NUMBER_OF_PROCESSORS", "PROCESSOR_ARCHITECTURE"}

// startApart starts a command with no console, and so no window and no Ctrl-C, in a job that ends with this process.
// It returns what kills all of it.
func startApart(command *exec.Cmd, launch *Launch) (killAll func(), err error) {
	var limits job.Limits
	if !launch.Unconfined {
		limits = job.Limits{MemoryBytes: uintptr(launch.Limits.MemoryMiB) << 20, Processes: uint32(launch.Limits.Processes)}
	}
	tree, err := job.New(limits)
	if err != nil {
		return nil, err
	}
	var system access
	system.pass(windowsVariables...)
	system.set("TMP", launch.scratch())
	command.Env = append(system.environment, command.Env...)
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_SUSPENDED}
	if err = command.Start(); err == nil {
		if err = tree.Add(command.Process.Pid); err == nil {
			return tree.End, nil
		}
		_ = command.Process.Kill() // it has run no instruction yet
		_ = command.Wait()
	}
	tree.End()
	return nil, err
}
