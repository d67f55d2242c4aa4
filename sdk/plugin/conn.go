package plugin

import (
	"errors"
	"fmt"
	"os"

	"github.com/prometeu-go/prometeu/sdk/wire"
	"github.com/prometeu-go/prometeu/sdk/wire/rings"
)

// ServeConn serves one connection until the console closes it.
func ServeConn(p Plugin, conn wire.Conn) error {
	c := &connection{conn: conn}
	server := &Server{Plugin: p, Emit: c.sendEvent, openRings: c.openRings}
	err := errors.Join(c.serve(server), server.Close())
	c.conn.Close()
	return err
}

// Pipe serves a plugin within this process, for tests, and gives the console's end.
func Pipe(p Plugin) wire.Conn {
	console, conn := wire.Pipe()
	go func() {
		if err := ServeConn(p, conn); err != nil {
			fmt.Fprintf(os.Stderr, "plugin %s: %v\n", p.Name, err)
		}
	}()
	return console
}

// A connection decodes requests for a Server, and encodes its replies.
type connection struct {
	// conn changes only right after the greeting, which is before any event can be sent on it.
	conn wire.Conn
	// rings takes conn's place once the reply that accepts them has gone.
	rings   wire.Conn
	encoded []byte
}

func (c *connection) serve(server *Server) error {
	var request wire.Request
	for {
		message, err := c.conn.Receive(wire.Forever)
		if errors.Is(err, wire.ErrClosed) {
			return nil
		}
		if err == nil {
			err = request.Decode(message)
		}
		if err != nil {
			return err
		}
		c.sendReply(server.Handle(&request))
		if c.rings != nil {
			c.conn, c.rings = c.rings, nil
		}
	}
}

func (c *connection) sendReply(reply *wire.Reply) {
	const largestKept = 1 << 20
	if c.encoded = reply.Append(c.encoded[:0]); len(c.encoded) <= largestKept {
		c.conn.Send(c.encoded, nil)
		return
	}
	c.conn.Send(nil, c.encoded) // given away, which saves a copy and keeps no large buffer
	c.encoded = nil
}

func (c *connection) sendEvent(effect wire.Effect) {
	event := wire.Reply{Event: true, Effects: []wire.Effect{effect}}
	c.conn.Send(event.Append(nil), nil)
}

// openRings fails if a wrapper script didn't pass the descriptors on. The stream serves then.
func (c *connection) openRings(descriptors []int) bool {
	if len(descriptors) != 2 {
		return false
	}
	shared, err := rings.Open(descriptors[0], descriptors[1])
	if err == nil {
		c.rings = shared
	}
	return err == nil
}
