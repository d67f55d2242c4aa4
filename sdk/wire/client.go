package wire

import (
	"fmt"
	"time"

	"github.com/prometeu-go/prometeu/sdk/contract"
)

// A Client is the core's end of a connection. It trusts nothing: every reply
// that it hands out has been checked against the contract.
type Client struct {
	Conn     Conn
	Contract *contract.Contract
	// Deadline is how long a reply may take, counting only time in which this process runs.
	Deadline time.Duration
	// OnEvent, if set, is given the effects that come outside replies.
	OnEvent func(Effect)
	// OnWait, if set, is called every few milliseconds of a wait, and its error ends it.
	OnWait func() error

	// Announcement is the plugin's answer to Greet.
	Announcement Announcement
	// Served tells, for each call of the contract, whether the plugin announced it.
	Served []bool

	head  []byte
	reply Reply
}

// NewClient makes a client with the contract's deadline.
func NewClient(conn Conn, c *contract.Contract) *Client {
	return &Client{Conn: conn, Contract: c, Deadline: c.Deadline()}
}

// Greet is the first exchange.
func (c *Client) Greet(setup Setup) error {
	reply, err := c.Do(Hello(c.Contract, setup))
	if err != nil {
		return err
	}
	c.Announcement, c.Served, err = ReadAnnouncement(c.Contract, reply)
	if err == nil && c.Announcement.Rings && setup.Rings == nil {
		return &BadMetadata{"it accepts shared rings, which were not offered"}
	}
	return err
}

// Send queues a request. Its Data must stay unchanged until it is answered.
func (c *Client) Send(request *Request) {
	c.head = request.AppendHead(c.head[:0])
	c.Conn.Send(c.head, request.Data)
}

// Do sends a request and waits for its reply, which is valid until the next one.
func (c *Client) Do(request *Request) (*Reply, error) {
	c.Send(request)
	return c.Await(request)
}

// waitSlice is how often a wait looks up from its connection.
const waitSlice = 10 * time.Millisecond

// Await waits for the reply to the oldest unanswered request.
func (c *Client) Await(request *Request) (*Reply, error) {
	if reply, err := c.Poll(request, 0); reply != nil || err != nil {
		return reply, err
	}
	for silence := time.Duration(0); silence < c.Deadline; {
		start := time.Now()
		if reply, err := c.Poll(request, waitSlice); reply != nil || err != nil {
			return reply, err
		}
		// A much longer slice means that this process was suspended, not that the plugin was silent.
		silence += min(time.Since(start), 4*waitSlice)
		if c.OnWait != nil {
			if err := c.OnWait(); err != nil {
				return nil, err
			}
		}
	}
	return nil, fmt.Errorf("%w in %s", ErrSilent, c.Deadline)
}

// maxEventsPerPoll keeps a flood of events from holding the core.
const maxEventsPerPoll = 256

// Poll handles the events that have come, and gives the reply to the oldest
// unanswered request if it comes within the wait. With no request, any reply is a fault.
func (c *Client) Poll(request *Request, wait time.Duration) (*Reply, error) {
	for range maxEventsPerPoll {
		message, err := c.Conn.Receive(wait)
		if message == nil {
			return nil, err
		}
		reply := &c.reply
		if err := reply.Decode(message); err != nil {
			return nil, &BadReply{err.Error()}
		}
		if !reply.Event {
			if request == nil {
				return nil, &BadReply{"a reply to no request"}
			}
			if err := CheckReply(c.Contract, request, reply); err != nil {
				return nil, err
			}
			return reply, nil
		}
		if err := CheckEffects(c.Contract, reply); err != nil {
			return nil, err
		}
		for _, effect := range reply.Effects {
			if c.OnEvent != nil {
				c.OnEvent(effect)
			}
		}
		wait = 0
	}
	return nil, nil
}

// Query is Do for one call by its name, after any packed commands.
func (c *Client) Query(commands []byte, name string, args ...Value) (*Reply, error) {
	call := c.Contract.CallIndex(name)
	if call < 0 || c.Contract.Calls[call].IsCommand() {
		return nil, fmt.Errorf("the %s contract has no query %q", c.Contract.Domain, name)
	}
	return c.Do(&Request{Op: OpCall, Call: call, Args: args, Data: commands})
}
