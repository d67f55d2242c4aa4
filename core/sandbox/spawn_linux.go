package sandbox

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/prometeu-go/prometeu/core/sandbox/internal/broker"
	"github.com/prometeu-go/prometeu/core/sandbox/internal/guardian"
	"github.com/prometeu-go/prometeu/core/sandbox/internal/launcher"
	"github.com/prometeu-go/prometeu/core/sandbox/internal/tree"
)

func canRead(path string) bool { return unix.Access(path, unix.R_OK) == nil }

// errListenerTaken says that the core runs under a seccomp filter with a listener, of which a process can have only one.
var errListenerTaken = errors.New("another sandbox or a container already supervises this process's system calls")

func spawn(launch *Launch, access *access, support Support) (*Process, error) {
	process, err := spawnLauncher(launch, access, support, true)
	if err == errListenerTaken {
		return spawnLauncher(launch, access, support, false)
	}
	return process, err
}

// spawnLauncher starts the launcher, and works out its plan while it boots.
func spawnLauncher(launch *Launch, access *access, support Support, withBroker bool) (*Process, error) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	line, launcherEnd := os.NewFile(uintptr(ends[0]), "launcher"), os.NewFile(uintptr(ends[1]), "launcher")
	defer line.Close()
	defer launcherEnd.Close()

	lineDescriptor := strconv.Itoa(3 + len(launch.Files))
	command := launch.command("/proc/self/exe", append([]string{lineDescriptor, launch.Path}, launch.Args...), access)
	command.Args[0] = launcher.Name
	command.ExtraFiles = append(command.ExtraFiles, launcherEnd)
	// A session of its own has no terminal, so Ctrl-C and Ctrl-Z reach only the core.
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}

	plan := launcher.Plan{Calls: launcher.Calls{
		CloseRange: unix.SYS_CLOSE_RANGE, LandlockRestrictSelf: unix.SYS_LANDLOCK_RESTRICT_SELF, Seccomp: unix.SYS_SECCOMP}}
	var rules *ruleset
	if support.Confines() {
		if rules, err = newRuleset(support); err != nil {
			return nil, err
		}
		defer rules.file.Close()
		command.ExtraFiles = append(command.ExtraFiles, rules.file)
	} else {
		plan.Mark = 1<<62 | rand.Uint64()>>2
	}

	process := &Process{confined: support.Confines(), program: launch.Program, done: make(chan struct{})}
	started := make(chan error)
	go process.supervise(command, plan.Mark, started)
	if err := <-started; err != nil {
		return nil, err
	}
	launcherEnd.Close()

	var startBroker func(listener int)
	if process.confined {
		brokered := brokeringOf(launch, withBroker && broker.CanInspect(process.pid))
		err = brokered.check(launch, support, withBroker)
		if err == nil {
			err = rules.add(append(access.paths, pathRule{"/proc/" + strconv.Itoa(process.pid), useRead}), launch.Grants)
		}
		plan.Listens = brokered.connect || brokered.canInspect
		plan.Confine(hardLimits(launch.Limits), buildFilter(&launch.Program, support, brokered, process.pid))
		startBroker = func(listener int) { go broker.Serve(listener, brokered.policy(launch, access, support), process.done) }
	}
	if err == nil {
		err = execute(line, &plan, launch, startBroker)
	}
	if err != nil {
		process.Kill()
		return nil, err
	}
	if process.confined {
		go process.enforce(launch)
	}
	return process, nil
}

// execute sends the plan. The launcher answers with a complaint, or closes the line by executing the program.
func execute(line *os.File, plan *launcher.Plan, launch *Launch, startBroker func(listener int)) error {
	if _, err := line.Write(plan.Bytes()); err != nil {
		return fmt.Errorf("the launcher is gone: %w", err)
	}
	var complaint []byte
	if plan.Listens {
		first, control := make([]byte, 1), make([]byte, unix.CmsgSpace(4))
		length, controlLength, err := 0, 0, error(unix.EINTR)
		for err == unix.EINTR {
			length, controlLength, _, _, err = unix.Recvmsg(int(line.Fd()), first, control, unix.MSG_CMSG_CLOEXEC)
		}
		if err != nil {
			return fmt.Errorf("the launcher is gone: %w", err)
		}
		if listeners := broker.Descriptors(control[:controlLength]); len(listeners) == 1 {
			startBroker(listeners[0])
		} else {
			complaint = first[:length]
		}
	}
	rest, err := io.ReadAll(line)
	if err != nil {
		return fmt.Errorf("the launcher is gone: %w", err)
	}
	if complaint = append(complaint, rest...); len(complaint) == 0 {
		return nil
	}
	step, number := launcher.ParseComplaint(complaint)
	if step == launcher.StepFilter && number == unix.EBUSY {
		return errListenerTaken
	}
	if step != launcher.StepExecute {
		return fmt.Errorf("%s: %w", step, number)
	}
	return explainExecution(launch, number)
}

// explainExecution names the cause where the kernel's word for it would mislead.
func explainExecution(launch *Launch, number syscall.Errno) error {
	info, err := os.Stat(launch.Path)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return fmt.Errorf("%s is a folder, not a program", launch.Path)
	case unix.Access(launch.Path, unix.X_OK) != nil:
		return fmt.Errorf("%s is not executable", launch.Path)
	case number == unix.ENOEXEC:
		return fmt.Errorf("%s is not a program for this machine", launch.Path)
	case number == unix.ENOENT:
		return fmt.Errorf("%s needs an interpreter that is missing (see its first line, which must not end in CRLF)", launch.Path)
	case number == unix.EACCES && !launch.Unconfined:
		return fmt.Errorf("%s needs an interpreter outside the sandbox; grant its folder with --allow DOMAIN=read:PATH", launch.Path)
	}
	return fmt.Errorf("%s: %w", launch.Path, number)
}

// supervise starts the command and stays with it to its end.
func (p *Process) supervise(command *exec.Cmd, mark uint64, started chan<- error) {
	// The parent-death signal comes when the forking thread ends, not the process, so keep that thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := command.Start(); err != nil {
		started <- err
		return
	}
	p.pid = command.Process.Pid
	family := tree.Tree{Leader: p.pid, Mark: mark}
	p.killAll = family.Kill
	err := guardian.Watch(guardian.Tree(family))
	if err != nil {
		p.stop("")
	}
	started <- err

	// Until the leader is reaped, its id can't pass to a stranger: kill the rest first.
	for errors.Is(unix.Waitid(unix.P_PID, p.pid, nil, unix.WEXITED|unix.WNOWAIT, nil), unix.EINTR) {
	}
	p.stop("")
	guardian.Forget(guardian.Tree(family))
	_ = command.Wait() // the state says it all
	p.finish(command.ProcessState)
}
