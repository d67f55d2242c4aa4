package broker

import (
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// bind gives a socket a granted port, or a path in one of the program's folders. It gives no
// abstract name, under which the program could pose as a server that isn't running.
func (b *broker) bind(c *call) error {
	if b.relayOf(c) != nil {
		return nil // replies come to the relay's own name
	}
	name, err := c.readAddress(c.args[1], c.intArg(2))
	if err != nil {
		return err
	}
	socket, err := c.duplicate()
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	switch {
	case name.hasPortAmong(b.ListenPorts):
		return bindOnce(socket, name)
	case name.family() != unix.AF_UNIX || name.isAbstract():
		return unix.EACCES
	}
	dir, base := filepath.Split(name.path())
	if slices.ContainsFunc(b.FixedFolders, func(folder string) bool { return dir == folder+"/" }) {
		return bindOnce(socket, name) // as it was spelled, since a program reads the name back to announce it
	}
	folder, err := c.pin(dir + ".")
	if err != nil {
		return err
	}
	defer folder.Close()
	if !folder.isWithin(b.Folders) {
		return unix.EACCES
	}
	return bindOnce(socket, unixAddress(folder.alias()+"/"+base))
}

// bindOnce succeeds if the socket has this path already: before Linux 5.19 a signal can restart a call that was carried out.
func bindOnce(socket int, name address) error {
	bound, _ := unix.Getsockname(socket)
	if local, is := bound.(*unix.SockaddrUnix); is && name.family() == unix.AF_UNIX && local.Name == name.path() {
		return nil
	}
	return name.pass(unix.SYS_BIND, socket)
}

// listen refuses a TCP socket without a granted port, for which the kernel would pick one.
func (b *broker) listen(c *call) error {
	socket, err := c.duplicate()
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	if !b.mayListen(socket) {
		return unix.EACCES
	}
	if err := unix.Listen(socket, c.intArg(1)); err != nil {
		return err
	}
	// A socket whose connection failed still reports the port that it had for that, and has now been given another.
	if !b.mayListen(socket) {
		_ = unix.Shutdown(socket, unix.SHUT_RDWR) // it can't fail on a socket that listens
		return unix.EACCES
	}
	return nil
}

func (b *broker) mayListen(socket int) bool {
	switch local, _ := unix.Getsockname(socket); local := local.(type) {
	case *unix.SockaddrUnix:
		return true // bind has judged its path
	case *unix.SockaddrInet4:
		return slices.Contains(b.ListenPorts, uint16(local.Port))
	case *unix.SockaddrInet6:
		return slices.Contains(b.ListenPorts, uint16(local.Port))
	}
	return false
}
