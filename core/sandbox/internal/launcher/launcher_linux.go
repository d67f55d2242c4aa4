package launcher

import (
	"os"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Name is the launcher's argument 0. The others are the descriptor of its line
// to the core, then the program and its arguments. A Landlock ruleset, if any,
// is the descriptor after the line.
const Name = "prometeu-launcher"

// StepExecute is the last step, whose failure is the program's own.
const StepExecute = "execute"

// Limits are the kernel's limits for each process.
type Limits struct{ DataBytes, FileBytes, OpenFiles uint64 }

// Plan is what the launcher applies to itself. Both ends are one executable, so it travels as raw memory.
type Plan struct {
	// Mark tags an unconfined tree; see package tree.
	Mark uint64

	limits       Limits
	filterLength uint16
	filter       [1024]unix.SockFilter
}

// Confine adds the limits, a seccomp filter and the Landlock ruleset to the plan.
func (p *Plan) Confine(limits Limits, filter []unix.SockFilter) {
	p.limits = limits
	p.filterLength = uint16(copy(p.filter[:len(filter)], filter))
}

// Bytes is the plan's memory.
func (p *Plan) Bytes() []byte { return unsafe.Slice((*byte)(unsafe.Pointer(p)), unsafe.Sizeof(*p)) }

// ParseComplaint reads what a launcher says when it fails.
func ParseComplaint(complaint []byte) (step string, number syscall.Errno) {
	return string(complaint[1:]), syscall.Errno(complaint[0])
}

// Initialization runs on the first thread, which is the one that has the
// parent-death signal, and whose confinement the program will inherit.
func init() {
	if len(os.Args) < 3 || os.Args[0] != Name {
		return
	}
	line, err := strconv.Atoi(os.Args[1])
	if err == nil {
		step, err := launch(line, os.Args[2:])
		number, _ := err.(syscall.Errno)
		_, _ = unix.Write(line, append([]byte{byte(number)}, step...)) // nobody else could be told
	}
	os.Exit(127)
}

// launch returns only if it fails.
func launch(line int, program []string) (step string, err error) {
	var plan Plan
	for rest := plan.Bytes(); len(rest) > 0; {
		count, err := unix.Read(line, rest)
		if err == unix.EINTR {
			continue
		}
		if count <= 0 {
			return "read the plan", unix.EPIPE
		}
		rest = rest[count:]
	}
	environment := os.Environ()

	// Whatever the core itself inherited stops here too. Any kernel with Landlock has this call.
	unix.CloseOnExec(line)
	err = unix.CloseRange(uint(line), ^uint(0), unix.CLOSE_RANGE_CLOEXEC)
	switch {
	case plan.filterLength == 0:
		// Where the hard limit leaves no room for the mark, the tree is still known by its group.
		_ = unix.Setrlimit(unix.RLIMIT_LOCKS, &unix.Rlimit{Cur: plan.Mark, Max: unix.RLIM_INFINITY})
	case err != nil:
		return "close descriptors", err
	default:
		if step, err := confine(&plan, line+1); err != nil {
			return step, err
		}
	}
	return StepExecute, unix.Exec(program[0], program, environment)
}

func confine(plan *Plan, ruleset int) (step string, err error) {
	for _, limit := range [...]struct {
		resource int
		most     uint64
	}{
		{unix.RLIMIT_CORE, 0},
		{unix.RLIMIT_FSIZE, plan.limits.FileBytes},
		{unix.RLIMIT_NOFILE, plan.limits.OpenFiles},
		// A limit on address space would kill Go programs at their start.
		{unix.RLIMIT_DATA, plan.limits.DataBytes},
	} {
		if err := lowerLimit(limit.resource, limit.most); err != nil {
			return "set limits", err
		}
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return "give up new privileges", err
	}
	if err := dropCapabilities(); err != nil {
		return "drop capabilities", err
	}
	if _, _, number := unix.RawSyscall(unix.SYS_LANDLOCK_RESTRICT_SELF, uintptr(ruleset), 0, 0); number != 0 {
		return "apply the Landlock rules", number
	}
	// Without the flag, kernels before 5.16 slow every filtered process with a speculation barrier.
	filter := unix.SockFprog{Len: plan.filterLength, Filter: &plan.filter[0]}
	if _, _, number := unix.RawSyscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER,
		unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW, uintptr(unsafe.Pointer(&filter))); number != 0 {
		return "apply the seccomp filter", number
	}
	return "", nil
}

func lowerLimit(resource int, most uint64) error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(resource, &limit); err != nil {
		return err
	}
	most = min(most, limit.Max)
	return unix.Setrlimit(resource, &unix.Rlimit{Cur: most, Max: most})
}

// dropCapabilities leaves root only its right to files that other users own,
// so that a granted path works for it. Landlock still decides which paths.
func dropCapabilities() error {
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var held [2]unix.CapUserData
	if err := unix.Capget(&header, &held[0]); err != nil {
		return err
	}
	kept := held[0].Permitted & (1 << unix.CAP_DAC_OVERRIDE)
	held = [2]unix.CapUserData{{Effective: kept, Permitted: kept}}
	return unix.Capset(&header, &held[0])
}
