package broker

import (
	"net"
	"os"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// DatagramFDs is how many descriptor numbers are set aside for datagram sockets.
const DatagramFDs = 8

const (
	mostRelays       = 4 * DatagramFDs
	largestDatagram  = 64 << 10
	mostDescriptors  = 253 // in one message: the kernel's SCM_MAX_FD
	descriptorLength = 4
)

// A relay stands in for a Unix datagram socket, which NVIDIA's driver needs.
//
// A real one can send to any address, and sendmsg hides that behind a pointer; to check every
// sendmsg would slow every frame. So the program gets one end of a SOCK_SEQPACKET pair, which keeps
// messages apart as datagrams do, but on which the kernel ignores addresses. The core forwards
// what comes out of the other end. That alone is what confines it. To learn where the program means
// to send, the socket gets one of a few descriptor numbers, and only sends on those come to the broker.
type relay struct {
	program *net.UnixConn // the core's end of the pair
	outside *net.UnixConn // a real datagram socket, only ever connected to an address that was checked
}

func (b *broker) newDatagramSocket(c *call) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	number := b.freeDatagramFD(c)
	if number == anyNumber || len(b.relays) == mostRelays {
		return 0, unix.EMFILE
	}
	flags := c.intArg(1)
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC|flags&unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return 0, err
	}
	defer unix.Close(pair[0]) // if the program doesn't get it, this ends the relay
	r := &relay{}
	if r.program, err = unixConn(pair[1]); err != nil {
		return 0, err
	}
	var programEnd unix.Stat_t
	if err = unix.Fstat(pair[0], &programEnd); err == nil {
		r.outside, err = net.ListenUnixgram("unixgram", &net.UnixAddr{Name: "", Net: "unixgram"})
	}
	if err != nil {
		r.program.Close()
		return 0, err
	}
	b.relays[programEnd.Ino] = r
	go func() {
		forward(r.program, r.outside)
		r.program.Close()
		r.outside.Close()
		b.mutex.Lock()
		defer b.mutex.Unlock()
		delete(b.relays, programEnd.Ino)
	}()
	go forward(r.outside, r.program)
	return c.install(pair[0], number, flags)
}

// unixConn takes over a descriptor.
func unixConn(fd int) (*net.UnixConn, error) {
	file := os.NewFile(uintptr(fd), "relay")
	defer file.Close()
	conn, err := net.FileConn(file)
	if err != nil {
		return nil, err
	}
	return conn.(*net.UnixConn), nil
}

func (b *broker) freeDatagramFD(c *call) int {
	for number := b.FirstDatagramFD; number < b.FirstDatagramFD+DatagramFDs; number++ {
		if _, err := os.Lstat(c.procPath("fd/" + strconv.Itoa(number))); os.IsNotExist(err) {
			return number
		}
	}
	return anyNumber
}

// relayOf gives the relay behind the call's first argument, or nil.
func (b *broker) relayOf(c *call) *relay {
	var file unix.Stat_t
	if unix.Stat(c.procPath("fd/"+strconv.Itoa(c.intArg(0))), &file) != nil || file.Mode&unix.S_IFMT != unix.S_IFSOCK {
		return nil
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.relays[file.Ino]
}

// send aims a relay at the address of a message, and then lets the kernel send that into the pair.
// A batch goes where its first message does.
func (b *broker) send(c *call) error {
	r := b.relayOf(c)
	if r == nil {
		return errResume
	}
	pointer, length := c.args[4], c.intArg(5)
	if c.number != unix.SYS_SENDTO {
		header, err := c.read(c.args[1], unix.SizeofMsghdr)
		if err != nil {
			return err
		}
		start := (*struct {
			name   uintptr
			length int32
		})(unsafe.Pointer(&header[0]))
		pointer, length = uint64(start.name), int(start.length)
	}
	if pointer == 0 || length == 0 {
		return errResume
	}
	to, err := c.readAddress(pointer, length)
	if err == nil {
		err = b.aim(c, r, to)
	}
	if err != nil {
		return err
	}
	return errResume
}

// aim connects a relay to an address, if the policy has it.
func (b *broker) aim(c *call, r *relay, to address) error {
	name := strings.TrimRight(to.abstractName(), "\x00") // NVIDIA pads its names with zeros
	if !to.isAbstract() {
		socket, err := c.pin(to.path())
		if err != nil {
			return err
		}
		defer socket.Close()
		name, to = socket.realPath(), unixAddress(socket.alias())
	}
	if !b.DatagramSockets.MatchString(name) {
		return unix.EACCES
	}
	raw, err := r.outside.SyscallConn()
	if err != nil {
		return err
	}
	if closed := raw.Control(func(fd uintptr) { err = to.pass(unix.SYS_CONNECT, int(fd)) }); closed != nil {
		return closed
	}
	return err
}

// forward copies messages, with their descriptors, until their source is closed. One that can't be delivered is dropped.
func forward(from, to *net.UnixConn) {
	data, control := make([]byte, largestDatagram), make([]byte, unix.CmsgSpace(mostDescriptors*descriptorLength))
	destination, err := to.SyscallConn()
	for err == nil {
		var length, controlLength int
		if length, controlLength, _, _, err = from.ReadMsgUnix(data, control); err != nil {
			return
		}
		// It doesn't wait for room, so that a peer that never reads can't keep the relay alive.
		err = destination.Control(func(fd uintptr) {
			_ = unix.Sendmsg(int(fd), data[:length], control[:controlLength], nil, unix.MSG_NOSIGNAL|unix.MSG_DONTWAIT)
		})
		for _, fd := range Descriptors(control[:controlLength]) {
			unix.Close(fd)
		}
	}
}

// Descriptors lists those that came in a message's control data.
func Descriptors(control []byte) (all []int) {
	messages, _ := unix.ParseSocketControlMessage(control) // the kernel wrote it
	for _, message := range messages {
		fds, _ := unix.ParseUnixRights(&message) // other kinds hold none
		all = append(all, fds...)
	}
	return all
}
