package broker

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

func (b *broker) connect(c *call) error {
	to, err := c.readAddress(c.args[1], c.intArg(2))
	if err == unix.EPERM || err == unix.ENOSYS {
		to, err = b.guessAddress(c)
	}
	if err != nil {
		return err
	}
	if relay := b.relayOf(c); relay != nil {
		return b.aim(c, relay, to)
	}
	if isGranted, err := b.connectHost(c, to); isGranted {
		return err
	}
	switch {
	case to.hasPortAmong(b.ConnectPorts), to.isAbstract() && slices.Contains(b.Sockets, to.abstractName()):
		return connectTo(c, to)
	case to.family() != unix.AF_UNIX || to.isAbstract():
		return unix.EACCES
	}
	socket, err := c.pin(to.path())
	if err != nil {
		return err
	}
	defer socket.Close()
	// Granted paths are looked up now, so that a server that has restarted is still reached.
	if !slices.ContainsFunc(b.socketPaths(), socket.isAt) && !socket.isWithin(b.Folders) {
		return unix.EACCES
	}
	return connectTo(c, unixAddress(socket.alias()))
}

func (b *broker) socketPaths() []string {
	return slices.DeleteFunc(slices.Clone(b.Sockets), func(name string) bool { return !filepath.IsAbs(name) })
}

// connectTo connects the program's socket to an address that has been checked.
func connectTo(c *call, to address) error {
	socket, err := c.duplicate()
	if err != nil {
		return connectReplacement(c, to)
	}
	defer unix.Close(socket)
	// Before Linux 5.19 a signal can restart a call that the broker has carried out.
	if err := to.pass(unix.SYS_CONNECT, socket); err != unix.EISCONN {
		return err
	}
	return nil
}

// connectReplacement is for a socket that the core may not duplicate. It connects a new one, and
// puts that under the same number. Options that the program had set on its own are lost.
func connectReplacement(c *call, to address) error {
	flags, err := c.procField("fdinfo/"+strconv.Itoa(c.intArg(0)), "flags", 8)
	if err != nil {
		return unix.EBADF
	}
	socket, err := unix.Socket(to.family(), unix.SOCK_STREAM|unix.SOCK_CLOEXEC|flags&unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	outcome := to.pass(unix.SYS_CONNECT, socket)
	if outcome == nil || outcome == unix.EINPROGRESS {
		if _, err := c.install(socket, c.intArg(0), flags); err != nil {
			return err
		}
	}
	return outcome
}

// guessAddress is for a program whose memory the core may not read. All that shows is the address's
// length, which is enough to tell the few granted sockets apart. A wrong guess is a granted socket too.
func (b *broker) guessAddress(c *call) (address, error) {
	length := c.intArg(2)
	// libpulse gives the whole structure's size. So does glibc when it looks for nscd, and it would wait
	// five seconds for a sound server to answer. Of the two, only glibc makes its socket non-blocking from the start.
	fitsAny := length == unix.SizeofSockaddrUnix && b.nonblockingMaker.Load() != c.thread
	for _, path := range b.socketPaths() {
		// X11's abstract name is as long as its path with the final zero.
		fits := fitsAny || length == familyBytes+len(path) || length == familyBytes+len(path)+1
		if _, err := os.Stat(path); fits && err == nil {
			return unixAddress(path), nil
		}
	}
	if b.LandlockJudgesConnect {
		return nil, errResume
	}
	return nil, unix.EACCES
}

// socket makes a Unix datagram socket. Of any other socket it only takes note, for guessAddress.
func (b *broker) socket(c *call) (int, error) {
	const typeBits = 0xf
	if c.intArg(1)&typeBits == unix.SOCK_DGRAM {
		return b.newDatagramSocket(c)
	}
	if c.intArg(1)&unix.SOCK_NONBLOCK != 0 {
		b.nonblockingMaker.Store(c.thread)
	} else {
		b.nonblockingMaker.CompareAndSwap(c.thread, 0)
	}
	return 0, errResume // the filter has checked the arguments, none of which is a pointer
}
