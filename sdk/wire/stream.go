package wire

import (
	"sync"
	"time"
)

// chunkSize keeps a stream's chunks well under gRPC's limit of 4 MiB.
const chunkSize = 1 << 20

// A streamConn is a Conn over blocking functions that move chunks of bytes.
type streamConn struct {
	incoming chan []byte
	closed   chan struct{}
	queued   chan struct{}
	hangUp   func()

	lock     sync.Mutex // guards outgoing, which Send fills and sendLoop empties
	outgoing [][]byte

	chunk     []byte
	assembler Assembler
}

// NewStream makes a Conn of any carrier of bytes. Send and receive may block, and hangUp must unblock both.
func NewStream(send func([]byte) error, receive func() ([]byte, error), hangUp func()) Conn {
	c := &streamConn{incoming: make(chan []byte, 4), closed: make(chan struct{}), queued: make(chan struct{}, 1)}
	c.hangUp = sync.OnceFunc(func() {
		close(c.closed)
		hangUp()
	})
	go c.sendLoop(send)
	go c.receiveLoop(receive)
	return c
}

func (c *streamConn) Send(head, data []byte) {
	// Data that fits is copied, since gRPC may still read a chunk after sending it.
	inline := data[:min(len(data), chunkSize)]
	first := le.AppendUint32(make([]byte, 0, 4+len(head)+len(inline)), uint32(len(head)+len(data)))
	c.lock.Lock()
	c.outgoing = append(c.outgoing, append(append(first, head...), inline...), data[len(inline):])
	c.lock.Unlock()
	select {
	case c.queued <- struct{}{}:
	default:
	}
}

func (c *streamConn) sendLoop(send func([]byte) error) {
	for {
		select {
		case <-c.closed:
			return
		case <-c.queued:
		}
		c.lock.Lock()
		parts := c.outgoing
		c.outgoing = nil
		c.lock.Unlock()
		for _, part := range parts {
			for len(part) > 0 {
				size := min(len(part), chunkSize)
				if send(part[:size]) != nil {
					return // the receiving side reports it
				}
				part = part[size:]
			}
		}
	}
}

func (c *streamConn) receiveLoop(receive func() ([]byte, error)) {
	defer close(c.incoming)
	for {
		chunk, err := receive()
		if err != nil {
			return
		}
		select {
		case c.incoming <- chunk:
		case <-c.closed:
			return
		}
	}
}

func (c *streamConn) Receive(wait time.Duration) ([]byte, error) {
	var timeout <-chan time.Time
	if wait > 0 {
		timeout = time.After(wait)
	}
	for {
		if len(c.chunk) > 0 {
			taken, message, err := c.assembler.Take(c.chunk)
			c.chunk = c.chunk[taken:]
			if message != nil || err != nil {
				return message, err
			}
		}
		var open bool
		select {
		case c.chunk, open = <-c.incoming:
		default:
			if wait <= 0 {
				return nil, nil
			}
			select {
			case c.chunk, open = <-c.incoming:
			case <-timeout:
				return nil, nil
			}
		}
		if !open {
			return nil, ErrClosed
		}
	}
}

func (c *streamConn) Close() { c.hangUp() }

// Pipe gives the two ends of a connection within this process.
func Pipe() (Conn, Conn) {
	closed := make(chan struct{})
	hangUp := sync.OnceFunc(func() { close(closed) })
	end := func(out chan<- []byte, in <-chan []byte) Conn {
		return NewStream(func(chunk []byte) error {
			select {
			case out <- chunk:
				return nil
			case <-closed:
				return ErrClosed
			}
		}, func() ([]byte, error) {
			select {
			case chunk := <-in:
				return chunk, nil
			case <-closed:
				return nil, ErrClosed
			}
		}, hangUp)
	}
	there, back := make(chan []byte), make(chan []byte)
	return end(there, back), end(back, there)
}
