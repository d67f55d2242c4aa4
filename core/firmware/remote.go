package firmware

import (
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/sdk/cart"
)

// remote is how other goroutines reach the frame loop.
type remote struct {
	requests chan func()
	ended    chan struct{}
	frame    atomic.Int64
	status   atomic.Pointer[Status]
}

// A Status is a running console, as ps shows it.
type Status struct {
	Pid     int            `json:"pid"`
	Title   string         `json:"title"`
	Frame   int64          `json:"frame"`
	Domains []DomainStatus `json:"domains"`
}

// A DomainStatus is one domain of a running console. Its Pid is 0 while it has no process.
type DomainStatus struct {
	Domain   string   `json:"domain"`
	Plugin   string   `json:"plugin"`
	Pid      int      `json:"pid"`
	Confined bool     `json:"confined"`
	Grants   []string `json:"grants,omitempty"`
	Restarts int      `json:"restarts"`
}

// Status gives the console's state, or nil until it has booted. Any goroutine may call it.
func (c *Console) Status() *Status {
	published := c.remote.status.Load()
	if published == nil {
		return nil
	}
	status := *published
	status.Frame = c.remote.frame.Load()
	return &status
}

func (c *Console) publish() {
	if c.game == nil || !c.game.started {
		return
	}
	status := &Status{Pid: os.Getpid(), Title: c.game.cartridge.Manifest.Title}
	for _, d := range c.host.Domains {
		domain := DomainStatus{Domain: d.Contract.Domain, Plugin: d.Plugin().Name, Restarts: d.Restarts}
		if p := d.Process(); p != nil {
			domain.Pid, domain.Confined = p.Pid(), p.Confined()
		}
		for _, grant := range d.Plugin().Grants {
			domain.Grants = append(domain.Grants, grant.String())
		}
		status.Domains = append(status.Domains, domain)
	}
	c.remote.status.Store(status)
}

// ask has the frame loop run a function between two frames.
func (c *Console) ask(request func()) {
	select {
	case c.remote.requests <- request:
		c.host.Wake()
	case <-c.remote.ended:
	}
}

// Swap replaces a domain's plugin, and tells how long the game paused for that.
// After an error the old plugin serves on. Any goroutine may call it.
func (c *Console) Swap(domain string, plugin host.Plugin) (time.Duration, error) {
	type result struct {
		pause time.Duration
		err   error
	}
	done := make(chan result, 1)
	c.ask(func() {
		switch d := c.domain(domain); {
		case d == nil:
			done <- result{err: fmt.Errorf("this console has no domain %q", domain)}
		case c.swaps.of(d) != nil:
			done <- result{err: fmt.Errorf("another swap of %s is under way", domain)}
		default:
			c.beginSwap(d, plugin, func(pause time.Duration, err error) { done <- result{pause, err} })
		}
	})
	select {
	case r := <-done:
		return r.pause, r.err
	case <-c.remote.ended:
		if len(done) > 0 {
			r := <-done
			return r.pause, r.err
		}
		return 0, errors.New("the console ended first")
	}
}

// Reload starts a rebuilt game in place of the running one, in the same window. Any goroutine may call it.
func (c *Console) Reload(cartridge *cart.Cartridge) {
	c.ask(func() { c.game.next, c.overlay.problem = cartridge, "" })
}

// ShowProblem shows why a rebuild failed, over the game, until the next Reload. Any goroutine may call it.
func (c *Console) ShowProblem(text string) { c.ask(func() { c.overlay.problem = text }) }
