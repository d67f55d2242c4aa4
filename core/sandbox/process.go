package sandbox

import (
	"os"
	"sync"
	"syscall"
)

// Process is a running program, with all the processes that it starts.
type Process struct {
	pid      int
	confined bool
	program  Program
	done     chan struct{}

	// mutex guards the rest, and is held while killing, so that the tree is never signalled after its leader is reaped.
	mutex   sync.Mutex
	killAll func() // nil once the pid may belong to somebody else
	ending  string
	killed  bool
}

// Pid is the id of the first process.
func (p *Process) Pid() int { return p.pid }

// Confined reports whether the sandbox is in force.
func (p *Process) Confined() bool { return p.confined }

// Done is closed when the first process has been reaped, and the others killed.
func (p *Process) Done() <-chan struct{} { return p.done }

// Ending says how the process ended, as in "exit status 2", "signal: killed"
// or "passed its cap of 256 MiB of scratch space". It is empty while it runs.
func (p *Process) Ending() string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.ending
}

// WasKilled reports whether SIGKILL ended it, as it does one that passes a cap. Its last words then say nothing about why.
func (p *Process) WasKilled() bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.killed
}

// Kill ends the whole tree, stopped or not, and waits for Done. It may be called again.
func (p *Process) Kill() {
	p.stop("")
	<-p.done
}

// stop kills the tree. A reason, if given, replaces the exit status in Ending.
func (p *Process) stop(reason string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.killAll != nil {
		p.ending = reason
		p.killAll()
		p.killAll = nil
	}
}

// finish records the end of the first process.
func (p *Process) finish(state *os.ProcessState) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	status, _ := state.Sys().(syscall.WaitStatus)
	p.killed = status.Signal() == syscall.SIGKILL
	if p.ending == "" {
		p.ending = state.String()
	}
	close(p.done)
}
