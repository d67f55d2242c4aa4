package launcher

import (
	"os"
	"strconv"
	"syscall"
	"unsafe"
)

// Name is the launcher's argument 0. The others are the descriptor of its line
// to the core, then the program and its arguments. A Landlock ruleset, if any,
// is the descriptor after the line.
const Name = "prometeu-launcher"

// StepExecute is the last step, whose failure is the program's own.
const StepExecute = "execute"

// StepFilter fails with EBUSY where a listener is asked for, and the core itself runs under a filter that has one.
const StepFilter = "apply the seccomp filter"

// From the kernel's headers, since importing x/sys/unix would make the launcher wait its turn.
const (
	limitLocks          = 10
	closeRangeOnExec    = 4
	setNoNewPrivileges  = 38
	seccompSetFilter    = 1
	seccompNoBarrier    = 4
	seccompNewListener  = 8
	seccompWaitKillable = 32
	capabilityVersion3  = 0x20080522
	capabilityDAC       = 1 // CAP_DAC_OVERRIDE
)

// Calls are the numbers of the system calls that package syscall is too old to know.
type Calls struct{ CloseRange, LandlockRestrictSelf, Seccomp uintptr }

// Limits are the kernel's limits for each process.
type Limits struct{ DataBytes, FileBytes, OpenFiles uint64 }

// Plan is what the launcher applies to itself. Both ends are one executable, so it travels as raw memory.
type Plan struct {
	// Mark tags an unconfined tree; see package tree.
	Mark  uint64
	Calls Calls
	// Listens has the launcher send the filter's listener, for the broker, down the line with one byte.
	Listens bool

	limits       Limits
	filterLength uint16
	filter       [1024]syscall.SockFilter
}

// Confine adds the limits, a seccomp filter and the Landlock ruleset to the plan.
func (p *Plan) Confine(limits Limits, filter []syscall.SockFilter) {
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
		_, _ = syscall.Write(line, append([]byte{byte(number)}, step...)) // nobody else could be told
	}
	os.Exit(127)
}

// launch returns only if it fails.
func launch(line int, program []string) (step string, err error) {
	var plan Plan
	for rest := plan.Bytes(); len(rest) > 0; {
		count, err := syscall.Read(line, rest)
		if err == syscall.EINTR {
			continue
		}
		if count <= 0 {
			return "read the plan", syscall.EPIPE
		}
		rest = rest[count:]
	}
	environment := os.Environ()

	// Whatever the core itself inherited stops here too. Any kernel with Landlock has this call.
	syscall.CloseOnExec(line)
	err = call(plan.Calls.CloseRange, uintptr(line), 1<<32-1, closeRangeOnExec)
	switch {
	case plan.filterLength == 0:
		// Where the hard limit leaves no room for the mark, the tree is still known by its group.
		_ = syscall.Setrlimit(limitLocks, &syscall.Rlimit{Cur: plan.Mark, Max: 1<<64 - 1})
	case err != nil:
		return "close descriptors", err
	default:
		if step, err := confine(&plan, line); err != nil {
			return step, err
		}
	}
	return StepExecute, syscall.Exec(program[0], program, environment)
}

func confine(plan *Plan, line int) (step string, err error) {
	for _, limit := range [...]struct {
		resource int
		most     uint64
	}{
		{syscall.RLIMIT_CORE, 0},
		{syscall.RLIMIT_FSIZE, plan.limits.FileBytes},
		{syscall.RLIMIT_NOFILE, plan.limits.OpenFiles},
		// A limit on address space would kill Go programs at their start.
		{syscall.RLIMIT_DATA, plan.limits.DataBytes},
	} {
		if err := lowerLimit(limit.resource, limit.most); err != nil {
			return "set limits", err
		}
	}
	if err := call(syscall.SYS_PRCTL, setNoNewPrivileges, 1, 0); err != nil {
		return "give up new privileges", err
	}
	if err := dropCapabilities(); err != nil {
		return "drop capabilities", err
	}
	if err := call(plan.Calls.LandlockRestrictSelf, uintptr(line+1), 0, 0); err != nil {
		return "apply the Landlock rules", err
	}
	listener, err := applyFilter(plan)
	if err != nil || !plan.Listens {
		return StepFilter, err
	}
	// The listener closes on exec. A program that kept it could answer its own calls.
	return "send the seccomp listener", syscall.Sendmsg(line, []byte{0}, syscall.UnixRights(listener), nil, 0)
}

func applyFilter(plan *Plan) (listener int, err error) {
	filter := syscall.SockFprog{Len: plan.filterLength, Filter: &plan.filter[0]}
	apply := func(flags uintptr) (int, error) {
		// Without this flag, kernels before 5.16 slow every filtered process with a speculation barrier.
		flags |= seccompNoBarrier
		fd, _, number := syscall.RawSyscall(plan.Calls.Seccomp, seccompSetFilter, flags, uintptr(unsafe.Pointer(&filter)))
		return int(fd), errorOf(number)
	}
	if !plan.Listens {
		return apply(0)
	}
	// From Linux 5.19, signals can be kept from interrupting a call that the broker has begun.
	if listener, err = apply(seccompNewListener | seccompWaitKillable); err == syscall.EINVAL {
		return apply(seccompNewListener)
	}
	return listener, err
}

func lowerLimit(resource int, most uint64) error {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(resource, &limit); err != nil {
		return err
	}
	most = min(most, limit.Max)
	return syscall.Setrlimit(resource, &syscall.Rlimit{Cur: most, Max: most})
}

// dropCapabilities leaves root only its right to files that other users own,
// so that a granted path works for it. Landlock still decides which paths.
func dropCapabilities() error {
	type sets struct{ effective, permitted, _ uint32 } // the last is the inheritable set
	header := struct{ version, pid uint32 }{version: capabilityVersion3}
	var held [2]sets
	exchange := func(number uintptr) error {
		_, _, failure := syscall.RawSyscall(number, uintptr(unsafe.Pointer(&header)), uintptr(unsafe.Pointer(&held)), 0)
		return errorOf(failure)
	}
	if err := exchange(syscall.SYS_CAPGET); err != nil {
		return err
	}
	kept := held[0].permitted & (1 << capabilityDAC)
	held = [2]sets{{effective: kept, permitted: kept}}
	return exchange(syscall.SYS_CAPSET)
}

func call(number, first, second, third uintptr) error {
	_, _, failure := syscall.RawSyscall6(number, first, second, third, 0, 0, 0)
	return errorOf(failure)
}

func errorOf(number syscall.Errno) error {
	if number == 0 {
		return nil
	}
	return number
}
