//go:build !linux

package sandbox

import (
	"runtime"
)

func kernelSupport() Support {
	return Support{Reason: "the sandbox needs Linux, and this is " + runtime.GOOS}
}

func canRead(string) bool { return true }

func spawn(launch *Launch, access *access, _ Support) (*Process, error) {
	command := launch.command(launch.Path, launch.Args, access)
	killAll, err := startApart(command, launch)
	if err != nil {
		return nil, err
	}
	process := &Process{pid: command.Process.Pid, done: make(chan struct{}), killAll: killAll}
	go func() {
		_ = command.Wait() // the state says it all
		process.stop("")
		process.finish(command.ProcessState)
	}()
	return process, nil
}
