// Package editor plays an editor's part toward prometeu lsp and prometeu dap, for tests and benchmarks.
package editor

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"

	"github.com/prometeu-go/prometeu/internal/pbs/framing"
)

// A Client is one end of either protocol.
type Client struct {
	// In takes raw bytes for the server.
	In       io.WriteCloser
	cmd      *exec.Cmd
	messages <-chan []byte
	count    int
	// Printed is what a debugged game has written.
	Printed string
}

// Object is a JSON object.
type Object = map[string]any

// A Message has what both protocols may say.
type Message struct {
	ID                     int
	RequestSeq             int `json:"request_seq"`
	Method, Event, Message string
	Params, Result, Body   json.RawMessage
	Error                  *struct{ Message string }
}

// Start starts a server.
func Start(cmd *exec.Cmd) (*Client, error) {
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr, cmd.Start()); err != nil {
		return nil, err
	}
	return &Client{In: in, cmd: cmd, messages: framing.Messages(out)}, nil
}

// Close ends the server's input, and waits for it to end.
func (c *Client) Close() error {
	err := c.In.Close()
	for range c.messages {
	}
	return cmp.Or(err, c.cmd.Wait())
}

func (c *Client) send(message Object) error {
	body, err := json.Marshal(message)
	return cmp.Or(err, framing.Write(c.In, body))
}

// Await passes over messages until one is wanted, and decodes what that carries unless into is nil.
func (c *Client) Await(wanted func(Message) bool, into any) error {
	for deadline := time.After(3 * time.Minute); ; {
		select {
		case <-deadline:
			return errors.New("the server is silent")
		case body, isOpen := <-c.messages:
			var m Message
			var printed struct{ Output string }
			if err := json.Unmarshal(body, &m); err != nil || !isOpen {
				return fmt.Errorf("the server has ended, or sent %q", body)
			} else if m.Event == "output" && json.Unmarshal(m.Body, &printed) == nil {
				c.Printed += printed.Output
			}
			switch {
			case !wanted(m):
			case m.Error != nil:
				return errors.New(m.Error.Message)
			case m.Message != "":
				return errors.New(m.Message)
			case into == nil:
				return nil
			default:
				return json.Unmarshal(append(append(m.Params, m.Result...), m.Body...), into)
			}
		}
	}
}

// Event waits for a notification of the one protocol, or an event of the other.
func (c *Client) Event(name string, into any) error {
	return c.Await(func(m Message) bool { return m.Method == name || m.Event == name }, into)
}

// Notify sends a language server a notification.
func (c *Client) Notify(method string, params Object) error {
	return c.send(Object{"jsonrpc": "2.0", "method": method, "params": params})
}

// Call asks a language server.
func (c *Client) Call(method string, params Object, result any) error {
	c.count++
	return cmp.Or(c.send(Object{"jsonrpc": "2.0", "id": c.count, "method": method, "params": params}),
		c.Await(func(m Message) bool { return m.ID == c.count }, result))
}

// Request asks a debug adapter.
func (c *Client) Request(command string, arguments Object, body any) error {
	c.count++
	return cmp.Or(c.send(Object{"type": "request", "seq": c.count, "command": command, "arguments": arguments}),
		c.Await(func(m Message) bool { return m.RequestSeq == c.count }, body))
}
