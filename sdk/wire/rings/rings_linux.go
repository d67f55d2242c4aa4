package rings

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/prometeu-go/prometeu/sdk/wire"
)

const (
	ringSize   = 512 << 10
	headerSize = 4096
	sharedSize = headerSize + 2*ringSize
	// spinTime covers a typical query, so that back-to-back ones never sleep.
	spinTime = 25 * time.Microsecond
	// plentyOfWork is as many unread bytes as keep a plugin busy for longer than the core takes to wake.
	plentyOfWork = ringSize * 5 / 8
)

// knock is what is written to a doorbell. Only its arrival matters.
var knock [1]byte

// What an end sleeps for.
const (
	wantsBytes = 1 << iota
	wantsRoom
)

// A ringEnd is what one end publishes. Each field has a cache line of its own.
type ringEnd struct {
	written atomic.Uint64
	_       [120]byte
	read    atomic.Uint64
	_       [120]byte
	asleep  atomic.Uint32
	_       [124]byte
}

// A ringConn is a Conn over two rings of bytes in shared memory. A socket is
// its doorbell: it wakes an end that sleeps, and tells when the other has died.
//
// The other end can write anything there at any time, so each end counts for
// itself, checks the other's counts, and copies a message out before reading it.
type ringConn struct {
	shared       []byte
	mine, theirs *ringEnd
	out, in      []byte
	doorbell     *os.File
	doorbellFD   int
	isPlugin     bool

	// lock guards the sending side, down to closed, since any goroutine may Send. The rest belongs to Receive.
	lock    sync.Mutex
	written uint64
	queue   [][]byte // what didn't fit
	backlog atomic.Bool
	closed  bool

	read      uint64
	assembler wire.Assembler
	hungUp    bool
	rings     [16]byte
}

// New makes the core's end of a faster carrier, and the two files that
// the plugin passes to Open. The caller closes those when it has handed them on.
func New() (wire.Conn, []*os.File, error) {
	fd, err := unix.MemfdCreate("prometeu-rings", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, nil, err
	}
	memory := os.NewFile(uintptr(fd), "rings")
	err = memory.Truncate(sharedSize)
	if err == nil {
		// Unsealed, a plugin could shrink the file and kill the core with SIGBUS.
		_, err = unix.FcntlInt(uintptr(fd), unix.F_ADD_SEALS, unix.F_SEAL_SHRINK|unix.F_SEAL_GROW|unix.F_SEAL_SEAL)
	}
	var doorbells [2]int
	if err == nil {
		doorbells, err = unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	}
	if err != nil {
		return nil, nil, errors.Join(err, memory.Close())
	}
	theirDoorbell := os.NewFile(uintptr(doorbells[1]), "doorbell")
	conn, err := mapRings(fd, doorbells[0], 0)
	if err != nil {
		return nil, nil, errors.Join(err, memory.Close(), theirDoorbell.Close())
	}
	return conn, []*os.File{memory, theirDoorbell}, nil
}

// Open makes the plugin's end from the descriptors that it inherited, and takes them over.
func Open(memory, doorbell int) (wire.Conn, error) {
	// If a wrapper script closed them, these numbers are this process's own files by now.
	if seals, err := unix.FcntlInt(uintptr(memory), unix.F_GET_SEALS, 0); err != nil || seals&unix.F_SEAL_SHRINK == 0 {
		return nil, errors.New("the descriptor is not the console's shared memory")
	}
	defer unix.Close(memory)
	unix.CloseOnExec(doorbell)
	return mapRings(memory, doorbell, 1)
}

func mapRings(memory, doorbell, side int) (wire.Conn, error) {
	var shared []byte
	err := unix.SetNonblock(doorbell, true)
	if err == nil {
		shared, err = unix.Mmap(memory, 0, sharedSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	}
	if err != nil {
		return nil, errors.Join(err, unix.Close(doorbell))
	}
	ends := (*[2]ringEnd)(unsafe.Pointer(&shared[0]))
	rings := [2][]byte{shared[headerSize:][:ringSize], shared[headerSize+ringSize:]}
	return &ringConn{shared: shared, mine: &ends[side], theirs: &ends[1-side], out: rings[side], in: rings[1-side],
		doorbell: os.NewFile(uintptr(doorbell), "doorbell"), doorbellFD: doorbell, isPlugin: side == 1}, nil
}

func (c *ringConn) Send(head, data []byte) {
	var length [4]byte
	binary.LittleEndian.PutUint32(length[:], uint32(len(head)+len(data)))
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.closed {
		return
	}
	c.writeQueue()
	c.writeOrQueue(bytes.Clone(c.write(length[:])))
	c.writeOrQueue(bytes.Clone(c.write(head)))
	c.writeOrQueue(data)
	c.publish()
}

// write copies what fits into the ring, unless others are queued first, and gives the rest.
func (c *ringConn) write(part []byte) []byte {
	if len(c.queue) > 0 {
		return part
	}
	return c.fill(part)
}

func (c *ringConn) writeOrQueue(part []byte) {
	if part = c.write(part); len(part) > 0 {
		c.queue = append(c.queue, part)
	}
}

func (c *ringConn) room() uint64 { return ringSize - min(c.written-c.theirs.read.Load(), ringSize) }

func (c *ringConn) fill(part []byte) (rest []byte) {
	if len(part) == 0 {
		return nil
	}
	size := min(uint64(len(part)), c.room())
	copied := copy(c.out[c.written%ringSize:], part[:size])
	copy(c.out, part[copied:size])
	c.written += size
	return part[size:]
}

func (c *ringConn) writeQueue() {
	for len(c.queue) > 0 {
		if c.queue[0] = c.fill(c.queue[0]); len(c.queue[0]) > 0 {
			return
		}
		c.queue[0] = nil
		c.queue = c.queue[1:]
	}
}

func (c *ringConn) publish() {
	if waiting := len(c.queue) > 0; waiting != c.backlog.Load() {
		c.backlog.Store(waiting)
		// Receive may be asleep on another goroutine, and must be woken when there is room.
		c.mine.asleep.Or(wantsRoom)
	}
	c.mine.written.Store(c.written)
	c.wake(wantsBytes)
}

// wake rings the doorbell. That costs several microseconds, so a plugin puts it off while it has plenty to do.
func (c *ringConn) wake(reason uint32) {
	if c.theirs.asleep.Load()&reason == 0 || c.isPlugin && c.theirs.written.Load()-c.mine.read.Load() > plentyOfWork {
		return
	}
	if c.theirs.asleep.Swap(0) != 0 {
		_, _ = unix.Write(c.doorbellFD, knock[:]) // a full socket has rung already
	}
}

func (c *ringConn) Receive(wait time.Duration) ([]byte, error) {
	var start time.Time
	for {
		if c.backlog.Load() {
			c.lock.Lock()
			c.writeQueue()
			c.publish()
			c.lock.Unlock()
		}
		if message, err := c.readMessage(); message != nil || err != nil {
			return message, err
		}
		if c.hungUp {
			return nil, wire.ErrClosed
		}
		if wait <= 0 {
			return nil, nil
		}
		if start.IsZero() {
			start = time.Now()
		} else if time.Since(start) >= wait {
			return nil, nil
		}
		if !c.spin() {
			c.sleep(start, wait)
		}
	}
}

func (c *ringConn) readMessage() ([]byte, error) {
	for {
		if c.isPlugin && c.read != c.mine.read.Load() {
			c.giveRoom() // the last message was read in place
		}
		unread := c.theirs.written.Load() - c.read
		if unread == 0 {
			return nil, nil
		}
		if unread > ringSize {
			return nil, &wire.BadReply{Problem: "a count outside the shared ring"}
		}
		start := c.read % ringSize
		stream := c.in[start:min(start+unread, ringSize)]
		// A plugin trusts the core, so it need not copy.
		if c.isPlugin {
			if taken, message := c.assembler.InPlace(stream); message != nil {
				c.read += uint64(taken)
				return message, nil
			}
		}
		taken, message, err := c.assembler.Take(stream)
		c.read += uint64(taken)
		c.giveRoom()
		if message != nil || err != nil {
			return message, err
		}
	}
}

func (c *ringConn) giveRoom() {
	c.mine.read.Store(c.read)
	if c.isPlugin && c.theirs.read.Load() != c.mine.written.Load() {
		c.wake(wantsRoom | wantsBytes) // The second may have been put off.
	} else {
		c.wake(wantsRoom)
	}
}

func (c *ringConn) canGoOn() bool {
	if c.theirs.written.Load() != c.read {
		return true
	}
	if !c.backlog.Load() {
		return false
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	return c.room() > 0
}

func (c *ringConn) spin() bool {
	if runtime.NumCPU() == 1 {
		return false // the other end can't run while this one spins
	}
	for start := time.Now(); time.Since(start) < spinTime; {
		for range 32 {
			if c.canGoOn() {
				return true
			}
		}
	}
	return false
}

func (c *ringConn) sleep(start time.Time, wait time.Duration) {
	c.mine.asleep.Or(wantsBytes)
	if c.backlog.Load() {
		c.mine.asleep.Or(wantsRoom)
	}
	if !c.canGoOn() {
		var deadline time.Time
		if wait != wire.Forever {
			deadline = start.Add(wait)
		}
		_ = c.doorbell.SetReadDeadline(deadline) // fails only as the read will
		_, err := c.doorbell.Read(c.rings[:])
		c.hungUp = err != nil && !errors.Is(err, os.ErrDeadlineExceeded)
	}
	c.mine.asleep.Store(0)
}

func (c *ringConn) Close() {
	c.lock.Lock()
	defer c.lock.Unlock()
	if !c.closed {
		c.closed = true
		_, _ = c.doorbell.Close(), unix.Munmap(c.shared)
	}
}
