package guardian

import (
	"fmt"
	"os"
	"strconv"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/prometeu-go/prometeu/core/sandbox/internal/tree"
)

// Tree is the duty to kill a process tree.
func Tree(family tree.Tree) Duty { return Duty(fmt.Sprintf("tree %d %d", family.Leader, family.Mark)) }

// shared guards every tree and folder of this process.
var shared struct {
	sync.Mutex // guards both fields, and the order of the lines in the guardian's pipe
	guardian   *guardian
	duties     map[Duty]bool
}

// Watch has a duty done if this process ends before it calls Forget.
func Watch(duty Duty) error {
	shared.Lock()
	defer shared.Unlock()
	if shared.duties == nil {
		shared.duties = map[Duty]bool{}
	}
	shared.duties[duty] = true
	if shared.guardian != nil {
		if shared.guardian.send('+', duty) == nil {
			return nil
		}
		shared.guardian.stop() // somebody killed it
	}
	var err error
	if shared.guardian, err = start(nil); err != nil {
		delete(shared.duties, duty)
		return err
	}
	for duty := range shared.duties {
		if err := shared.guardian.send('+', duty); err != nil {
			return err
		}
	}
	return nil
}

// Forget withdraws a duty, if it was ever given.
func Forget(duty Duty) {
	shared.Lock()
	defer shared.Unlock()
	delete(shared.duties, duty)
	switch {
	case shared.guardian == nil:
	case len(shared.duties) == 0:
		shared.guardian.stop()
		shared.guardian = nil
	default:
		_ = shared.guardian.send('-', duty) // the next Watch replaces a dead guardian
	}
}

// WatchTerminal calls change, and has it undone if this process ends before it calls release.
func WatchTerminal(terminal *os.File, reset string, change func() error) (release func(), err error) {
	before, err := modesOf(terminal)
	if err != nil {
		return nil, err
	}
	// A guardian of its own, because it must inherit the terminal.
	guardian, err := start(terminal)
	if err != nil {
		return nil, err
	}
	release = sync.OnceFunc(guardian.stop)
	defer func() {
		if err != nil {
			guardian.stop()
		}
	}()
	if err := change(); err != nil {
		return nil, err
	}
	after, err := modesOf(terminal)
	if err != nil {
		return nil, err
	}
	if err := guardian.send('+', Duty(fmt.Sprintf("terminal %x %x %q", modeBytes(before), modeBytes(after), reset))); err != nil {
		return nil, err
	}
	return release, nil
}

func modesOf(terminal *os.File) (*unix.Termios, error) {
	return unix.IoctlGetTermios(int(terminal.Fd()), unix.TCGETS)
}

// guardian is the core's handle on the process.
type guardian struct {
	process *os.Process
	pipe    *os.File
}

func start(terminal *os.File) (*guardian, error) {
	theirs, ours, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	process, err := os.StartProcess("/proc/self/exe", []string{name}, &os.ProcAttr{
		Dir:   "/",
		Env:   []string{"GOMAXPROCS=1"},
		Files: []*os.File{theirs, terminal, nil},
		Sys:   &syscall.SysProcAttr{Setsid: true},
	})
	if err != nil {
		ours.Close()
		return nil, fmt.Errorf("can't start the guardian process: %w", err)
	}
	return &guardian{process, ours}, nil
}

func (g *guardian) send(sign byte, duty Duty) error {
	_, err := g.pipe.WriteString(string(sign) + strconv.Quote(string(duty)) + "\n")
	return err
}

// stop ends the guardian with its duties undone.
func (g *guardian) stop() {
	_ = g.process.Kill() // it may be dead already
	_, _ = g.process.Wait()
	g.pipe.Close()
}
