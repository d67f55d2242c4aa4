// Package inprocess runs a plugin inside the console's own process: in a browser, in an embedding program, in a test.
//
// It is the same plugin code behind the same requests, and its replies are checked against the contract like any
// other's. But nothing is encoded, confined or timed: a request is served on the caller's goroutine when its reply
// is asked for. A Go panic in the plugin is that plugin's Panic, and the console rebuilds it as it would a process.
package inprocess

import (
	"bytes"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A Plugin is Go code that serves a domain.
type Plugin struct {
	Name    string
	Builtin bool
	// New gives the plugin for one start.
	New      func(host.Site) plugin.Plugin
	Settings map[string]string
}

// Of serves the same plugin at any site.
func Of(p plugin.Plugin) Plugin {
	return Plugin{Name: p.Name, New: func(host.Site) plugin.Plugin { return p }}
}

// Identity implements host.Plugin.
func (p Plugin) Identity() host.Identity { return host.Identity{Name: p.Name, Builtin: p.Builtin} }

// Start implements host.Plugin.
func (p Plugin) Start(ctx context.Context, site host.Site) (host.Endpoint, error) {
	e := &endpoint{name: p.Name, site: site, done: make(chan struct{})}
	e.server = plugin.Server{Plugin: p.New(site), Emit: e.queueEvent, Log: site.Log.Named(site.Name())}
	reply, err := e.Await(wire.Hello(site.Contract, site.Setup(p.Settings)))
	if err == nil {
		e.announcement, e.served, err = wire.ReadAnnouncement(site.Contract, reply)
	}
	if err != nil {
		return nil, host.Abandon(ctx, e, err)
	}
	return e, nil
}

type endpoint struct {
	name         string
	site         host.Site
	server       plugin.Server
	announcement wire.Announcement
	served       []bool
	onEvent      func(wire.Effect)

	// lock guards events, which a plugin may emit from goroutines of its own.
	lock   sync.Mutex
	events []wire.Effect

	done      chan struct{}
	closeOnce sync.Once
}

func (e *endpoint) Info() host.Info {
	return host.Info{Served: e.served, ContractVersion: e.announcement.ContractVersion, Approximate: e.announcement.Approximate}
}

// Send has nothing to queue: the host names each request again when it asks for the reply.
func (e *endpoint) Send(*wire.Request) {}

func (e *endpoint) Await(oldest *wire.Request) (*wire.Reply, error) { return e.Poll(oldest, 0) }

func (e *endpoint) Poll(oldest *wire.Request, _ time.Duration) (reply *wire.Reply, err error) {
	if err := e.deliverEvents(); err != nil || oldest == nil {
		return nil, err
	}
	defer recoverCrash(&err)
	served := e.server.Handle(oldest)
	if err := wire.CheckReply(e.site.Contract, oldest, served); err != nil {
		return nil, err
	}
	// The host keeps large slices without copying, as it may those of a received message, and the plugin may reuse these.
	served.Checkpoint = unshare(served.Checkpoint)
	for i := range served.Results {
		served.Results[i].Bytes = unshare(served.Results[i].Bytes)
	}
	return served, nil
}

func unshare(data []byte) []byte {
	if wire.IsKeptInPlace(data) {
		return bytes.Clone(data)
	}
	return data
}

func recoverCrash(err *error) {
	if crash := recover(); crash != nil {
		*err = fmt.Errorf("panic: %v", crash)
	}
}

func (e *endpoint) queueEvent(event wire.Effect) {
	e.lock.Lock()
	defer e.lock.Unlock()
	e.events = append(e.events, event)
}

func (e *endpoint) deliverEvents() error {
	e.lock.Lock()
	events := e.events
	e.events = nil
	e.lock.Unlock()
	if len(events) == 0 || e.onEvent == nil {
		return nil
	}
	if err := wire.CheckEffects(e.site.Contract, &wire.Reply{Event: true, Effects: events}); err != nil {
		return err
	}
	for _, event := range events {
		e.onEvent(event)
	}
	return nil
}

func (e *endpoint) Listen(onEvent func(wire.Effect), _ func() error) { e.onEvent = onEvent }
func (e *endpoint) SetActive(bool)                                   {}
func (e *endpoint) Done() <-chan struct{}                            { return e.done }

func (e *endpoint) Close() {
	e.closeOnce.Do(func() {
		defer close(e.done)
		if err := e.closePlugin(); err != nil {
			e.server.Log.Error(wire.PrintableLine(err.Error()))
		}
	})
}

func (e *endpoint) closePlugin() (err error) {
	defer recoverCrash(&err)
	return e.server.Close()
}

func (e *endpoint) Fail(cause error) *fault.Fault {
	e.Close()
	return fault.OfPlugin(cause, e.site.Culprit(e.name))
}
