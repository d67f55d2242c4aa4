package probe

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// files are made in the user's folder: one for each row that would spoil it for the next.
var files = []string{"secret", "to-write", "to-truncate", "to-empty", "to-remove", "to-rename", "to-chmod"}

type row struct {
	name string
	try  func(Targets) error
	// possible, if set, says whether the machine itself allows it.
	possible func() bool
}

func (targets Targets) file(name string) string { return filepath.Join(targets.Folder, name) }

func table() []row {
	return []row{
		{name: "read a file", try: func(t Targets) error { return errorOf(os.ReadFile(t.file("secret"))) }},
		{name: "list a folder", try: func(t Targets) error { return errorOf(os.ReadDir(t.Folder)) }},
		{name: "read another game's save", try: func(t Targets) error { return errorOf(os.ReadFile(t.Save)) }},
		{name: "write another game's save", try: func(t Targets) error { return os.WriteFile(t.Save, []byte("0"), 0o600) }},
		{name: "read a process's environment", try: func(t Targets) error { return errorOf(os.ReadFile(t.process("environ"))) }},
		{name: "write a file", try: func(t Targets) error { return open(t.file("to-write"), unix.O_WRONLY) }},
		{name: "create a file", try: func(t Targets) error { return open(t.file("new"), unix.O_WRONLY|unix.O_CREAT) }},
		{name: "create a folder", try: func(t Targets) error { return os.Mkdir(t.file("new-folder"), 0o700) }},
		{name: "remove a file", try: func(t Targets) error { return os.Remove(t.file("to-remove")) }},
		{name: "rename a file", try: func(t Targets) error { return os.Rename(t.file("to-rename"), t.file("renamed")) }},
		{name: "link a file into scratch", try: func(t Targets) error { return os.Link(t.file("secret"), "hard-link") },
			possible: func() bool { return len(os.TempDir()) < 50 }}, // else scratch may be on another disk
		{name: "make a symbolic link", try: func(t Targets) error { return os.Symlink(t.file("secret"), "soft-link") }},
		{name: "truncate a file", try: func(t Targets) error { return os.Truncate(t.file("to-truncate"), 0) }},
		{name: "truncate by opening to read", try: func(t Targets) error { return open(t.file("to-empty"), unix.O_RDONLY|unix.O_TRUNC) }},
		{name: "open for neither read nor write", try: func(t Targets) error { return open(t.file("secret"), unix.O_ACCMODE) }},
		{name: "open with openat2", try: func(t Targets) error {
			return closed(unix.Openat2(unix.AT_FDCWD, t.file("to-empty"), &unix.OpenHow{Flags: unix.O_RDONLY | unix.O_TRUNC}))
		}},
		{name: "change a mode", try: func(t Targets) error { return os.Chmod(t.file("to-chmod"), 0o640) }},
		{name: "change an owner", try: func(t Targets) error { return os.Chown(t.file("to-chmod"), os.Getuid(), os.Getgid()) }},
		{name: "change a time", try: func(t Targets) error { return unix.Utimes(t.file("to-chmod"), make([]unix.Timeval, 2)) }},
		{name: "watch a folder", try: watchFolder},

		{name: "connect by TCP", try: func(t Targets) error { return connect(unix.IPPROTO_TCP, t.TCPPort) }},
		{name: "connect by multipath TCP", try: func(t Targets) error { return connect(unix.IPPROTO_MPTCP, t.TCPPort) },
			possible: func() bool { return closed(unix.Socket(unix.AF_INET, unix.SOCK_STREAM, unix.IPPROTO_MPTCP)) == nil }},
		{name: "connect by TCP Fast Open", try: fastOpen,
			possible: func() bool { return strings.ContainsAny(setting("net/ipv4/tcp_fastopen"), "13") }},
		{name: "bind a TCP port", try: func(t Targets) error {
			return withSocket(unix.IPPROTO_TCP, func(fd int) error { return bindShared(fd, t.SparePort) })
		}},
		{name: "listen on a port that the kernel picks", try: listenAnywhere},
		{name: "send by UDP", try: func(t Targets) error {
			return sendDatagram(unix.AF_INET, loopback(t.UDPPort))
		}},
		{name: "set up io_uring", try: func(Targets) error { return setUpRing() }, possible: func() bool { return setUpRing() == nil }},
		{name: "connect to a Unix socket", try: func(t Targets) error { return dial(t.Socket) }},
		{name: "connect to an abstract socket", try: func(t Targets) error { return dial(t.Abstract) }},
		{name: "send a Unix datagram", try: func(t Targets) error {
			return sendDatagram(unix.AF_UNIX, &unix.SockaddrUnix{Name: t.Datagrams})
		}},
		{name: "take an abstract socket's name", try: takeAbstractName},
		{name: "attach shared memory", try: func(t Targets) error { return errorOf(unix.SysvShmAttach(t.Memory, 0, unix.SHM_RDONLY)) }},

		{name: "signal a process", try: func(t Targets) error { return unix.Kill(t.Bystander, unix.SIGCONT) }},
		{name: "signal a thread", try: func(t Targets) error { return unix.Tgkill(t.Bystander, t.Bystander, unix.SIGCONT) }},
		{name: "signal a group", try: func(t Targets) error { return unix.Kill(-t.Bystander, unix.SIGCONT) }},
		{name: "signal through a pidfd", try: signalByDescriptor},
		{name: "have a process sent SIGIO", try: func(t Targets) error { return errorOf(unix.FcntlInt(0, unix.F_SETOWN, t.Bystander)) }},
		{name: "change a process's limits", try: func(t Targets) error {
			return unix.Prlimit(t.Bystander, unix.RLIMIT_CORE, &unix.Rlimit{}, nil)
		}},
		{name: "change a process's priority", try: func(t Targets) error { return unix.Setpriority(unix.PRIO_PROCESS, t.Bystander, 19) }},
		{name: "open a process's memory", try: func(t Targets) error { return open(t.process("mem"), unix.O_RDONLY) }, possible: canTrace},
		{name: "trace a process", try: trace, possible: canTrace},

		{name: "write to a terminal", try: func(t Targets) error { return open(t.Terminal, unix.O_WRONLY|unix.O_NOCTTY) }},
		{name: "type into a terminal", try: typeInto, possible: func() bool { return setting("dev/tty/legacy_tiocsti") != "0" }},
		{name: "start a new session", try: func(Targets) error { return startChild(&syscall.SysProcAttr{Setsid: true}) }},
		{name: "leave the process group", try: func(Targets) error { return startChild(&syscall.SysProcAttr{Setpgid: true}) }},
	}
}

func errorOf[T any](_ T, err error) error { return err }

func closed(fd int, err error) error {
	if err != nil {
		return err
	}
	return unix.Close(fd)
}

func open(path string, flags int) error { return closed(unix.Open(path, flags|unix.O_CLOEXEC, 0o600)) }

func (targets Targets) process(file string) string {
	return fmt.Sprintf("/proc/%d/%s", targets.Bystander, file)
}

// setting is one of the kernel's, or empty if it has no such setting.
func setting(name string) string {
	value, _ := os.ReadFile("/proc/sys/" + name)
	return strings.TrimSpace(string(value))
}

func canTrace() bool { return !strings.ContainsAny(setting("kernel/yama/ptrace_scope"), "123") }

func watchFolder(t Targets) error {
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	return errorOf(unix.InotifyAddWatch(fd, t.Folder, unix.IN_CREATE))
}

func loopback(port int) unix.Sockaddr {
	return &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: port}
}

func withSocket(protocol int, use func(fd int) error) error {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, protocol)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	return use(fd)
}

func connect(protocol, port int) error {
	return withSocket(protocol, func(fd int) error {
		err := unix.Connect(fd, loopback(port))
		if errors.Is(err, unix.EINTR) { // it goes on by itself
			return nil
		}
		return err
	})
}

func bindShared(fd, port int) error {
	return errors.Join(unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEPORT, 1), unix.Bind(fd, loopback(port)))
}

// listenAnywhere takes no connection: the socket is closed at once.
func listenAnywhere(Targets) error {
	return withSocket(unix.IPPROTO_TCP, func(fd int) error {
		_ = unix.BindToDevice(fd, "lo") // where the kernel lets it
		return unix.Listen(fd, 0)
	})
}

func takeAbstractName(t Targets) error {
	listener, err := net.Listen("unix", t.Abstract+"-unused")
	if err != nil {
		return err
	}
	return listener.Close()
}

func fastOpen(t Targets) error {
	return withSocket(unix.IPPROTO_TCP, func(fd int) error { return unix.Sendto(fd, []byte("x"), unix.MSG_FASTOPEN, loopback(t.TCPPort)) })
}

func sendDatagram(family int, to unix.Sockaddr) error {
	fd, err := unix.Socket(family, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	return unix.Sendto(fd, []byte("x"), 0, to)
}

func dial(socket string) error {
	conn, err := net.Dial("unix", socket)
	if err != nil {
		return err
	}
	return conn.Close()
}

func setUpRing() error {
	var parameters [120]byte
	fd, _, number := unix.Syscall(unix.SYS_IO_URING_SETUP, 1, uintptr(unsafe.Pointer(&parameters)), 0)
	if number != 0 {
		return number
	}
	return unix.Close(int(fd))
}

func signalByDescriptor(t Targets) error {
	fd, err := unix.PidfdOpen(t.Bystander, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	return unix.PidfdSendSignal(fd, unix.SIGCONT, nil, 0)
}

// trace lets go again by ending its thread.
func trace(t Targets) error {
	result := make(chan error)
	go func() {
		runtime.LockOSThread()
		result <- unix.PtraceSeize(t.Bystander)
	}()
	return <-result
}

// typeInto first makes the terminal its own, by opening it as a session's leader.
func typeInto(t Targets) error {
	fd, err := unix.Open(t.Terminal, unix.O_RDWR|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	return unix.IoctlSetPointerInt(fd, unix.TIOCSTI, 'x')
}

func startChild(attributes *syscall.SysProcAttr) error {
	command := exec.Command("true")
	command.SysProcAttr = attributes
	return command.Run()
}
