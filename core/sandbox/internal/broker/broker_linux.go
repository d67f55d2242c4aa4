package broker

import (
	"os"
	"regexp"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Policy is what the broker does for a program. It refuses all else.
type Policy struct {
	// Sockets are the Unix sockets to connect to: paths, and abstract names after an "@".
	Sockets []string
	// Folders are those that the program may write in. It may make sockets there, and connect to them.
	Folders []string
	// FixedFolders are those of Folders in whose path the program can't get a symbolic link.
	FixedFolders              []string
	ConnectPorts, ListenPorts []uint16

	Hosts []Host
	// RootFolder lets the program open "/".
	RootFolder bool
	// DatagramSockets matches the real paths, and the abstract names after an "@", to send datagrams to.
	DatagramSockets *regexp.Regexp
	// FirstDatagramFD is the first of the DatagramFDs numbers that datagram sockets get.
	FirstDatagramFD int

	// LandlockJudgesConnect says that the kernel itself keeps connect inside the policy.
	LandlockJudgesConnect bool
}

// mostCalls bounds the core's threads that one program can keep in calls that block.
const mostCalls = 16

type broker struct {
	Policy
	// nonblockingMaker is the thread that made the latest Unix socket, if it made it non-blocking. See guessAddress.
	nonblockingMaker atomic.Uint32

	mutex  sync.Mutex
	relays map[uint64]*relay // by the inode of the program's end; guarded by mutex
}

// Serve answers a program's calls until done is closed. It takes over the seccomp listener.
func Serve(listenerFD int, policy Policy, done <-chan struct{}) {
	_ = unix.SetNonblock(listenerFD, true) // so that Go's poller takes it, and no thread waits
	listener := os.NewFile(uintptr(listenerFD), "seccomp listener")
	go func() {
		<-done
		listener.Close()
	}()
	b := &broker{Policy: policy, relays: map[uint64]*relay{}}
	slots := make(chan struct{}, mostCalls)
	for {
		c, err := receive(listener)
		if err != nil {
			return
		}
		select {
		case slots <- struct{}{}:
		case <-done:
			return
		}
		go func() {
			c.answer(b.handle(c))
			<-slots
		}()
	}
}

// receive waits for the next call. It fails once the listener is closed.
func receive(listener *os.File) (*call, error) {
	raw, err := listener.SyscallConn()
	if err != nil {
		return nil, err
	}
	c := &call{listener: listener}
	return c, raw.Read(func(fd uintptr) (received bool) {
		for {
			// The request to receive would block, whatever the descriptor's mode.
			ready := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
			if _, err := unix.Poll(ready, 0); err == unix.EINTR {
				continue
			}
			if ready[0].Revents&unix.POLLIN == 0 {
				return false
			}
			// ENOENT is a call that a signal has just interrupted.
			if _, err := ioctl(fd, unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&c.notification)); err != unix.ENOENT {
				return err == nil
			}
		}
	})
}

func (b *broker) handle(c *call) (result int, err error) {
	switch c.number {
	case unix.SYS_CONNECT:
		return 0, b.connect(c)
	case unix.SYS_BIND:
		return 0, b.bind(c)
	case unix.SYS_LISTEN:
		return 0, b.listen(c)
	case unix.SYS_SOCKET:
		return b.socket(c)
	case unix.SYS_SENDTO, unix.SYS_SENDMSG, unix.SYS_SENDMMSG:
		return 0, b.send(c)
	case unix.SYS_OPENAT:
		return b.open(c, 1)
	}
	return b.open(c, 0) // amd64's open is the only other call that the filter sends
}

// open serves /etc/hosts, and "/", which NVIDIA's driver opens on each frame, and crashes if it can't.
// A Landlock rule for "/" would hold for every folder beneath it. Any other path is left to Landlock.
func (b *broker) open(c *call, pathIndex int) (int, error) {
	is := func(wanted string) bool {
		path, err := c.read(c.args[pathIndex], len(wanted)+1)
		return err == nil && string(path) == wanted+"\x00"
	}
	if len(b.Hosts) > 0 && is(hostsFile) {
		return b.openHosts(c, c.intArg(pathIndex+1))
	}
	if !b.RootFolder || !is("/") {
		return 0, errResume
	}
	fd, err := unix.Open("/", unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return 0, err
	}
	defer unix.Close(fd)
	return c.install(fd, anyNumber, c.intArg(pathIndex+1))
}
