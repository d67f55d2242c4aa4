package launcher

import (
	"os"

	"golang.org/x/sys/windows"

	"github.com/prometeu-go/prometeu/core/sandbox/job"
	"github.com/prometeu-go/prometeu/internal/cli/stdio"
)

// become runs a program to its end, since Windows can't replace a process. To end this process ends that one too.
func become(program string) (exitCode int, err error) {
	// The job is never closed: that would end this process before it gave its exit code.
	together, err := job.New(job.Limits{})
	if err == nil {
		err = together.Add(int(windows.GetCurrentProcessId()))
	}
	if err != nil {
		return 0, err
	}
	process, err := os.StartProcess(program, os.Args, &os.ProcAttr{Files: stdio.ForChild()})
	if err != nil {
		return 0, err
	}
	state, err := process.Wait()
	return state.ExitCode(), err
}
