package conformance

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A Dialer starts a new instance of a plugin, and greets it with the contract and the setup.
type Dialer func(context.Context, *contract.Contract, wire.Setup) (Instance, error)

// An Instance is a plugin that has been greeted.
type Instance interface {
	// Client holds what the greeting found out.
	Client() *wire.Client
	// Do is the Client's Do. Its errors may tell more of the plugin, such as its last words.
	Do(*wire.Request) (*wire.Reply, error)
	// Stop closes the connection, and is an error unless the plugin then ends well by itself.
	Stop() error
	// Kill ends the plugin without warning, and returns when it is gone. It may follow Stop.
	Kill()
}

// InProcess dials a Go plugin within this process, where a debugger and the
// coverage tool can see it. The messages are the real ones, but a crash is only
// a lost reply and a closed connection.
func InProcess(p plugin.Plugin) Dialer {
	return func(ctx context.Context, c *contract.Contract, setup wire.Setup) (Instance, error) {
		console, conn := wire.Pipe()
		done := make(chan error, 1)
		go func() { done <- plugin.ServeConn(p, conn) }()
		instance := &pipedInstance{client: wire.NewClient(console, c)}
		instance.client.OnWait = ctx.Err
		instance.stop = sync.OnceValue(func() error {
			console.Close()
			select {
			case err := <-done:
				return err
			case <-time.After(c.Deadline()):
				return fmt.Errorf("it is still running after %s", c.Deadline())
			}
		})
		if err := instance.client.Greet(setup); err != nil {
			instance.Kill()
			return nil, err
		}
		return instance, nil
	}
}

type pipedInstance struct {
	client *wire.Client
	stop   func() error
}

func (i *pipedInstance) Client() *wire.Client { return i.client }
func (i *pipedInstance) Stop() error          { return i.stop() }
func (i *pipedInstance) Kill()                { _ = i.stop() }

func (i *pipedInstance) Do(request *wire.Request) (*wire.Reply, error) { return i.client.Do(request) }
