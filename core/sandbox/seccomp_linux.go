//go:build amd64 || arm64

package sandbox

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/prometeu-go/prometeu/core/sandbox/internal/broker"
)

// harmless are the calls that act only on the process itself, on descriptors
// that it holds, or on paths, which Landlock judges.
var harmless = [...]uint32{
	// memory
	unix.SYS_BRK, unix.SYS_MMAP, unix.SYS_MUNMAP, unix.SYS_MREMAP, unix.SYS_MPROTECT, unix.SYS_MADVISE, unix.SYS_MSYNC,
	unix.SYS_MINCORE, unix.SYS_MLOCK, unix.SYS_MUNLOCK, unix.SYS_MEMBARRIER, unix.SYS_MEMFD_CREATE, unix.SYS_GET_MEMPOLICY,
	// threads and children
	unix.SYS_EXECVE, unix.SYS_EXECVEAT, unix.SYS_EXIT, unix.SYS_EXIT_GROUP, unix.SYS_WAIT4, unix.SYS_WAITID, unix.SYS_FUTEX,
	unix.SYS_SET_TID_ADDRESS, unix.SYS_SET_ROBUST_LIST, unix.SYS_RSEQ, unix.SYS_SCHED_YIELD, unix.SYS_RESTART_SYSCALL,
	unix.SYS_SCHED_GETAFFINITY, unix.SYS_SCHED_GETPARAM, unix.SYS_SCHED_GETSCHEDULER, unix.SYS_SCHED_GETATTR,
	unix.SYS_SCHED_GET_PRIORITY_MAX, unix.SYS_SCHED_GET_PRIORITY_MIN, unix.SYS_GETPRIORITY, unix.SYS_GETCPU,
	// its own signals
	unix.SYS_RT_SIGACTION, unix.SYS_RT_SIGPROCMASK, unix.SYS_RT_SIGRETURN, unix.SYS_RT_SIGPENDING, unix.SYS_RT_SIGSUSPEND,
	unix.SYS_RT_SIGTIMEDWAIT, unix.SYS_SIGALTSTACK, unix.SYS_SIGNALFD4,
	// who and where it is
	unix.SYS_GETPID, unix.SYS_GETPPID, unix.SYS_GETTID, unix.SYS_GETPGID, unix.SYS_GETSID, unix.SYS_GETUID, unix.SYS_GETEUID,
	unix.SYS_GETGID, unix.SYS_GETEGID, unix.SYS_GETRESUID, unix.SYS_GETRESGID, unix.SYS_GETGROUPS, unix.SYS_CAPGET,
	unix.SYS_GETRLIMIT, unix.SYS_SETRLIMIT, unix.SYS_GETRUSAGE, unix.SYS_TIMES, unix.SYS_SYSINFO, unix.SYS_UNAME, unix.SYS_GETRANDOM,
	// time
	unix.SYS_CLOCK_GETTIME, unix.SYS_CLOCK_GETRES, unix.SYS_CLOCK_NANOSLEEP, unix.SYS_NANOSLEEP, unix.SYS_GETTIMEOFDAY,
	unix.SYS_GETITIMER, unix.SYS_SETITIMER, unix.SYS_TIMER_CREATE, unix.SYS_TIMER_SETTIME, unix.SYS_TIMER_GETTIME,
	unix.SYS_TIMER_GETOVERRUN, unix.SYS_TIMER_DELETE, unix.SYS_TIMERFD_CREATE, unix.SYS_TIMERFD_SETTIME, unix.SYS_TIMERFD_GETTIME,
	// descriptors
	unix.SYS_READ, unix.SYS_WRITE, unix.SYS_READV, unix.SYS_WRITEV, unix.SYS_PREAD64, unix.SYS_PWRITE64, unix.SYS_PREADV,
	unix.SYS_PWRITEV, unix.SYS_PREADV2, unix.SYS_PWRITEV2, unix.SYS_LSEEK, unix.SYS_CLOSE, unix.SYS_DUP,
	unix.SYS_DUP3, unix.SYS_PIPE2, unix.SYS_EVENTFD2, unix.SYS_FLOCK, unix.SYS_FSYNC, unix.SYS_FDATASYNC, unix.SYS_FTRUNCATE,
	unix.SYS_FADVISE64, unix.SYS_SENDFILE, unix.SYS_COPY_FILE_RANGE, unix.SYS_GETDENTS64, unix.SYS_FSTAT, unix.SYS_FSTATFS,
	unix.SYS_PPOLL, unix.SYS_PSELECT6, unix.SYS_EPOLL_CREATE1, unix.SYS_EPOLL_CTL, unix.SYS_EPOLL_PWAIT, unix.SYS_EPOLL_PWAIT2,
	// paths
	unix.SYS_NEWFSTATAT, unix.SYS_STATX, unix.SYS_STATFS, unix.SYS_FACCESSAT, unix.SYS_FACCESSAT2, unix.SYS_READLINKAT,
	unix.SYS_GETCWD, unix.SYS_CHDIR, unix.SYS_FCHDIR, unix.SYS_UMASK, unix.SYS_MKDIRAT, unix.SYS_UNLINKAT, unix.SYS_LINKAT,
	unix.SYS_SYMLINKAT, unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2,
	// sockets that it was allowed to make
	unix.SYS_BIND, unix.SYS_LISTEN, unix.SYS_ACCEPT, unix.SYS_ACCEPT4, unix.SYS_SHUTDOWN, unix.SYS_RECVFROM, unix.SYS_RECVMSG,
	unix.SYS_RECVMMSG, unix.SYS_GETSOCKNAME, unix.SYS_GETPEERNAME, unix.SYS_GETSOCKOPT, unix.SYS_SETSOCKOPT,
	// narrowing itself further
	unix.SYS_LANDLOCK_CREATE_RULESET, unix.SYS_LANDLOCK_ADD_RULE, unix.SYS_LANDLOCK_RESTRICT_SELF,
}

// forbidden are calls that ordinary programs try. They fail as "not permitted"
// rather than "not implemented", which tells the author more.
var forbidden = [...]uint32{
	// Landlock doesn't judge changes to a file's mode, owner or times.
	unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_FCHOWN, unix.SYS_FCHOWNAT, unix.SYS_UTIMENSAT,
	// Staying in one process group is what lets one signal end the whole tree.
	unix.SYS_SETSID, unix.SYS_SETPGID,
	unix.SYS_CONNECT, unix.SYS_TRUNCATE, unix.SYS_PTRACE,
}

// buildFilter makes the seccomp filter for the program, whose first process has this pid.
func buildFilter(program *Program, support Support, brokered brokering, pid int) []syscall.SockFilter {
	table := callTable{}
	table.set(allow(), harmless[:]...)
	table.set(deny(), forbidden[:]...)
	table.addLegacyCalls(support, brokered)
	table.addFiles(support, brokered)
	table.addProcesses(support, uint32(pid))
	table.addSockets(program, brokered)
	table.addSending(brokered)
	table.addDevices(program)
	return compile(table)
}

type callTable map[uint32]verdict

func (t callTable) set(verdict verdict, numbers ...uint32) {
	for _, number := range numbers {
		t[number] = verdict
	}
}

// openVerdict refuses the ways of opening a file that get past Landlock:
// access mode 3, which asks for no right, and truncating while only reading.
// openat2 hides its flags behind a pointer, and so is left out.
func openVerdict(flags argument, support Support, brokered brokering) verdict {
	refused := []uint32{unix.O_ACCMODE, unix.O_ACCMODE | unix.O_TRUNC}
	if support.ABI < abiTruncate {
		refused = append(refused, unix.O_RDONLY|unix.O_TRUNC)
	}
	judged := flags.bits(unix.O_ACCMODE | unix.O_TRUNC).except(refused...)
	if brokered.rootFolder || brokered.hosts {
		return flags.bits(^uint32(unix.O_CLOEXEC|unix.O_DIRECTORY)).oneOf([]uint32{unix.O_RDONLY}, askBroker(), judged)
	}
	return judged
}

func (t callTable) addFiles(support Support, brokered brokering) {
	t[unix.SYS_OPENAT] = openVerdict(arg(2), support, brokered)
	if support.ABI >= abiTruncate {
		t[unix.SYS_TRUNCATE] = allow()
	}
	// Other modes can reserve disk beyond the limit on a file's size.
	t[unix.SYS_FALLOCATE] = arg(1).only(0)
	// A descriptor's owner is sent signals; a lease stalls whoever else opens the file.
	t[unix.SYS_FCNTL] = arg(1).except(unix.F_SETOWN, unix.F_SETOWN_EX, unix.F_SETLEASE)
}

func (t callTable) addProcesses(support Support, pid uint32) {
	// clone3 hides its flags behind a pointer, and so is left out.
	const escapes = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWNET | unix.CLONE_NEWIPC |
		unix.CLONE_NEWUTS | unix.CLONE_NEWCGROUP | unix.CLONE_PARENT
	// A thread with descriptors of its own would hide them from the watcher.
	hiddenFiles := arg(0).bits(unix.CLONE_THREAD | unix.CLONE_FILES).except(unix.CLONE_THREAD)
	t[unix.SYS_CLONE] = arg(0).bits(escapes).oneOf([]uint32{0}, hiddenFiles, deny())
	t[unix.SYS_CLOSE_RANGE] = arg(2).bits(unix.CLOSE_RANGE_UNSHARE).only(0)
	// So would a process that isn't dumpable.
	t[unix.SYS_PRCTL] = arg(0).except(unix.PR_SET_DUMPABLE, unix.PR_SET_PDEATHSIG, unix.PR_SET_PTRACER)

	// The newest filter's listener gets a call, so one of the program's own could let anything through.
	t[unix.SYS_SECCOMP] = arg(1).bits(unix.SECCOMP_FILTER_FLAG_NEW_LISTENER).only(0)

	itself := arg(0).only(0, pid)
	t.set(itself, unix.SYS_PRLIMIT64, unix.SYS_SCHED_SETAFFINITY, unix.SYS_SCHED_SETSCHEDULER,
		unix.SYS_SCHED_SETPARAM, unix.SYS_SCHED_SETATTR)
	t[unix.SYS_SETPRIORITY] = arg(0).oneOf([]uint32{unix.PRIO_PROCESS}, arg(1).only(0, pid), deny())

	// Mesa's AMD driver compares two of its own descriptors.
	t[unix.SYS_KCMP] = arg(0).oneOf([]uint32{pid}, arg(1).only(pid), deny())

	// Where Landlock can't keep signals inside the tree, only its first process and its group can be named.
	signals := allow()
	if support.ABI < abiScopes {
		signals = arg(0).only(0, pid, -pid)
	}
	t.set(signals, unix.SYS_KILL, unix.SYS_TKILL, unix.SYS_TGKILL, unix.SYS_RT_SIGQUEUEINFO, unix.SYS_RT_TGSIGQUEUEINFO)
}

// addSockets allows only sockets that must connect before they send, so that
// connect is the one way out, and that is the broker's or nobody's. Any plugin
// has to listen on a Unix socket.
func (t callTable) addSockets(program *Program, brokered brokering) {
	socketType := arg(1).bits(0xf)
	connected := []uint32{unix.SOCK_STREAM, unix.SOCK_SEQPACKET}
	local, datagram, other := allow(), deny(), fail(unix.EACCES)
	if brokered.connect && !brokered.canInspect {
		local = askBroker()
	}
	if brokered.firstDatagramFD != 0 {
		datagram = socketType.oneOf([]uint32{unix.SOCK_DGRAM}, askBroker(), deny())
	}
	t[unix.SYS_SOCKETPAIR] = arg(0).oneOf([]uint32{unix.AF_UNIX}, socketType.only(connected...), other)
	if program.Has(Listen) || program.Has(Connect) {
		// Landlock's ports don't apply to multipath TCP or SCTP.
		plainTCP := socketType.oneOf([]uint32{unix.SOCK_STREAM}, arg(2).only(0, unix.IPPROTO_TCP), deny())
		other = arg(0).oneOf([]uint32{unix.AF_INET, unix.AF_INET6}, plainTCP, other)
		if brokered.canInspect {
			t[unix.SYS_LISTEN] = askBroker()
		}
	}
	t[unix.SYS_SOCKET] = arg(0).oneOf([]uint32{unix.AF_UNIX}, socketType.oneOf(connected, local, datagram), other)
	if brokered.connect {
		t[unix.SYS_CONNECT] = askBroker()
	}
	if brokered.canInspect {
		t[unix.SYS_BIND] = askBroker()
	}
}

// addSending lets a send through at once, unless it is on one of the descriptors that datagram sockets get.
func (t callTable) addSending(brokered brokering) {
	send := allow()
	if brokered.firstDatagramFD != 0 {
		send = arg(0).bits(^uint32(broker.DatagramFDs-1)).oneOf([]uint32{uint32(brokered.firstDatagramFD)}, askBroker(), allow())
	}
	// TCP Fast Open connects as it sends, unseen by Landlock and the broker.
	t[unix.SYS_SENDMSG] = arg(2).bits(unix.MSG_FASTOPEN).oneOf([]uint32{0}, send, deny())
	t.set(arg(3).bits(unix.MSG_FASTOPEN).oneOf([]uint32{0}, send, deny()), unix.SYS_SENDTO, unix.SYS_SENDMMSG)
}

// addDevices allows ioctls by family, the second byte of the request, from the
// kernel's ioctl-number.rst. The file systems' families, which can change a
// file that is open only for reading, are never among them.
func (t callTable) addDevices(program *Program) {
	families := []uint32{'T' << 8} // descriptors' modes, terminals and ALSA's timers
	if program.Has(Display) {
		// DRM, dma-buf, sync files, NVIDIA and its modesetting, WSL's GPU, input events
		families = append(families, 'd'<<8, 'b'<<8, '>'<<8, 'F'<<8, 'm'<<8, 'G'<<8, 'E'<<8)
		// GLFW watches /dev/input for new pads.
		t.set(allow(), unix.SYS_INOTIFY_INIT1, unix.SYS_INOTIFY_ADD_WATCH, unix.SYS_INOTIFY_RM_WATCH)
	}
	if program.Has(Sound) {
		families = append(families, 'A'<<8, 'U'<<8) // PCM and control
		t.set(allow(), unix.SYS_SEMGET, unix.SYS_SEMOP, unix.SYS_SEMTIMEDOP, unix.SYS_SEMCTL)
	}
	if program.Has(Display) || program.Has(Sound) {
		// X11 passes images, and ALSA mixes programs, in System V shared memory.
		t.set(allow(), unix.SYS_SHMGET, unix.SYS_SHMAT, unix.SYS_SHMDT, unix.SYS_SHMCTL)
	}
	typing := []uint32{unix.TIOCSTI, unix.TIOCLINUX, unix.TIOCSCTTY, unix.TIOCCONS, unix.TIOCSETD}
	t[unix.SYS_IOCTL] = arg(1).oneOf(typing, deny(), arg(1).bits(0xff00).oneOf(families, allow(), fail(unix.ENOTTY)))
}
