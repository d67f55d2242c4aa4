package wire

import (
	"bytes"
	"errors"
	"fmt"
	"time"
)

// MaxMessage is the size of the largest message: all resident assets and a margin.
const MaxMessage = 513 << 20

// Forever is a wait without a limit.
const Forever time.Duration = 1 << 62

// ErrClosed says that the other end is gone.
var ErrClosed = errors.New("the connection is closed")

// A Conn carries messages both ways. Send may be called from any goroutine;
// Receive and Close belong to one.
type Conn interface {
	// Send queues the message head+data, and never waits for the other end.
	// The head may be reused at once, the data only when it has been answered.
	Send(head, data []byte)
	// Receive gives the next message, or nil if none came within the wait.
	// The message is valid until the next Receive: see Keep.
	Receive(wait time.Duration) ([]byte, error)
	Close()
}

// reusedSize is the largest message that is received into a reused buffer.
const reusedSize = 256 << 10

// Keep makes a part of a received message outlive the next Receive. Large
// messages have buffers of their own, so large assets aren't copied again.
func Keep(part []byte) []byte {
	if IsKeptInPlace(part) {
		return part
	}
	return bytes.Clone(part)
}

// IsKeptInPlace reports whether Keep would give these very bytes, and no copy.
func IsKeptInPlace(part []byte) bool { return len(part) > reusedSize }

// An Assembler cuts a stream of bytes into messages, by their 32-bit lengths.
type Assembler struct {
	length  [4]byte
	reused  []byte
	message []byte // nil while the length is being read
	filled  int
}

// InPlace gives the next message without copying it, and the number of bytes taken, if it is small and the stream holds all of it.
func (a *Assembler) InPlace(stream []byte) (taken int, message []byte) {
	if a.message != nil || a.filled > 0 || len(stream) <= len(a.length) {
		return 0, nil
	}
	size, rest := int(le.Uint32(stream)), stream[len(a.length):]
	if size <= 0 || size > min(len(rest), reusedSize) {
		return 0, nil
	}
	return len(a.length) + size, rest[:size:size]
}

// Take copies from the stream, up to the end of the current message. It gives
// the number of bytes taken, and the message if that completed it.
func (a *Assembler) Take(stream []byte) (taken int, message []byte, err error) {
	if a.message == nil {
		taken = copy(a.length[a.filled:], stream)
		if a.filled += taken; a.filled < len(a.length) {
			return taken, nil, nil
		}
		size := le.Uint32(a.length[:])
		switch {
		case size == 0 || size > MaxMessage:
			return taken, nil, &BadReply{fmt.Sprintf("a message of %d bytes, where the limit is %d", size, MaxMessage)}
		case size > reusedSize:
			a.message = make([]byte, size)
			preferHugePages(a.message)
		default:
			if int(size) > len(a.reused) {
				a.reused = make([]byte, min(2*size, reusedSize))
			}
			a.message = a.reused[:size]
		}
		a.filled = 0
	}
	copied := copy(a.message[a.filled:], stream[taken:])
	if a.filled += copied; a.filled == len(a.message) {
		message, a.message, a.filled = a.message, nil, 0
	}
	return taken + copied, message, nil
}
