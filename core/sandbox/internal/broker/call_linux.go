package broker

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The kernel's struct seccomp_notif, struct seccomp_notif_resp and struct seccomp_notif_addfd.
type (
	notification struct {
		id          uint64
		thread, _   uint32
		number, _   uint32
		instruction uint64
		args        [6]uint64
	}
	response struct {
		id    uint64
		value int64
		errno int32 // negated
		flags uint32
	}
	descriptorToAdd struct {
		id                             uint64
		flags, source, target, fdFlags uint32
	}
)

// errResume has the kernel go on with the call. It reads the arguments afresh, so no check made here holds.
var errResume = errors.New("resume the call")

// A call is a system call in which one of the program's threads waits.
type call struct {
	notification
	listener *os.File
}

func ioctl(fd, request uintptr, argument unsafe.Pointer) (int, error) {
	for {
		switch result, _, errno := unix.Syscall(unix.SYS_IOCTL, fd, request, uintptr(argument)); errno {
		case 0:
			return int(result), nil
		case unix.EINTR:
		default:
			return 0, errno
		}
	}
}

// ask sends the kernel a request about this call.
func (c *call) ask(request uintptr, argument unsafe.Pointer) (result int, err error) {
	raw, err := c.listener.SyscallConn()
	if err != nil {
		return 0, err
	}
	if closed := raw.Control(func(fd uintptr) { result, err = ioctl(fd, request, argument) }); closed != nil {
		return 0, closed
	}
	return result, err
}

// answer ends the call.
func (c *call) answer(value int, err error) {
	reply := response{id: c.id, value: int64(value)}
	switch errno, isErrno := errors.AsType[unix.Errno](err); {
	case err == errResume:
		reply = response{id: c.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
	case isErrno:
		reply.errno = -int32(errno)
	case err != nil:
		reply.errno = -int32(unix.EACCES)
	}
	_, _ = c.ask(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&reply)) // it fails if the thread is gone
}

// stillWaits proves that what was just read by the thread's id came from that thread, and not from an heir to the id.
func (c *call) stillWaits() error {
	_, err := c.ask(unix.SECCOMP_IOCTL_NOTIF_ID_VALID, unsafe.Pointer(&c.id))
	return err
}

// intArg is an argument that the kernel takes as a C int.
func (c *call) intArg(index int) int { return int(int32(c.args[index])) }

func (c *call) procPath(name string) string {
	return "/proc/" + strconv.Itoa(int(c.thread)) + "/" + name
}

// procField gives the value of one "Name: value" line in a file of the thread's in /proc.
func (c *call) procField(file, name string, base int) (int, error) {
	text, err := os.ReadFile(c.procPath(file))
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(text), "\n"+name+":\t")
	value, _, _ := strings.Cut(rest, "\n")
	number, err := strconv.ParseInt(value, base, 32)
	return int(number), err
}

// read copies the program's memory.
func (c *call) read(pointer uint64, length int) ([]byte, error) {
	copied, err := readMemory(int(c.thread), pointer, length)
	if err != nil {
		return nil, err
	}
	return copied, c.stillWaits()
}

func readMemory(pid int, pointer uint64, length int) ([]byte, error) {
	copied := make([]byte, length)
	local := unix.Iovec{Base: &copied[0]}
	local.SetLen(length)
	count, err := unix.ProcessVMReadv(pid, []unix.Iovec{local}, []unix.RemoteIovec{{Base: uintptr(pointer), Len: length}}, 0)
	if err == nil && count < length {
		err = unix.EFAULT
	}
	return copied, err
}

// duplicate gives the core a descriptor of the socket that is the call's first argument. The caller closes it.
func (c *call) duplicate() (int, error) {
	process, err := c.procField("status", "Tgid", 10)
	if err != nil {
		return 0, err
	}
	fd, err := duplicateFrom(process, c.intArg(0))
	if err != nil {
		return 0, err
	}
	if err := c.stillWaits(); err != nil {
		unix.Close(fd)
		return 0, err
	}
	return fd, nil
}

func duplicateFrom(pid, fd int) (int, error) {
	process, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return 0, err
	}
	defer unix.Close(process)
	return unix.PidfdGetfd(process, fd, 0)
}

const anyNumber = -1

// install gives the program a duplicate of one of the core's descriptors, under a number, and returns that.
// Of the flags, only O_CLOEXEC counts.
func (c *call) install(fd, number, flags int) (int, error) {
	request := descriptorToAdd{id: c.id, source: uint32(fd), fdFlags: uint32(flags & unix.O_CLOEXEC)}
	if number != anyNumber {
		request.flags, request.target = unix.SECCOMP_ADDFD_FLAG_SETFD, uint32(number)
	}
	return c.ask(unix.SECCOMP_IOCTL_NOTIF_ADDFD, unsafe.Pointer(&request))
}

// CanInspect reports whether the core may read a child's memory and duplicate its descriptors.
// Both count as tracing, which Yama's ptrace_scope 2 and 3 forbid, as do some containers.
func CanInspect(pid int) bool {
	_, readErr := readMemory(pid, 0, 1)
	_, duplicateErr := duplicateFrom(pid, -1)
	// The kernel checks the permission before it looks at these arguments, which are bad on purpose.
	return readErr == unix.EFAULT && duplicateErr == unix.EBADF
}
