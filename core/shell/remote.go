package shell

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
	// requests are run between two frames.
	requests chan func()
	// swaps are begun even while a plugin keeps the loop waiting, since replacing that plugin may be what they are for.
	swaps  chan swapRequest
	ended  chan struct{}
	frame  atomic.Int64
	status atomic.Pointer[Status]
}

func (r *remote) open() {
	r.requests, r.swaps, r.ended = make(chan func(), 16), make(chan swapRequest, 16), make(chan struct{})
}

type swapRequest struct {
	domain string
	plugin host.Plugin
	result chan<- swapResult
}

type swapResult struct {
	pause time.Duration
	err   error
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
func (s *Shell) Status() *Status {
	published := s.remote.status.Load()
	if published == nil {
		return nil
	}
	status := *published
	status.Frame = s.remote.frame.Load()
	return &status
}

func (s *Shell) publishStatus() {
	if !s.session.IsLoaded() {
		return
	}
	status := &Status{Pid: os.Getpid(), Title: s.game.cartridge.Manifest.Title}
	for _, d := range s.session.Host.Domains {
		plugin := d.Plugin()
		domain := DomainStatus{Domain: d.Contract.Domain, Plugin: plugin.Name, Grants: plugin.Grants, Restarts: d.Restarts}
		if endpoint := d.Endpoint(); endpoint != nil {
			domain.Pid, domain.Confined = endpoint.Info().Pid, endpoint.Info().Confined
		}
		status.Domains = append(status.Domains, domain)
	}
	s.remote.status.Store(status)
}

// Swap replaces a domain's plugin, and tells how long the game paused for that.
// After an error the old plugin serves on. Any goroutine may call it.
func (s *Shell) Swap(domain string, plugin host.Plugin) (time.Duration, error) {
	result := make(chan swapResult, 1)
	select {
	case s.remote.swaps <- swapRequest{domain, plugin, result}:
		s.session.Host.Wake()
	case <-s.remote.ended:
	}
	select {
	case r := <-result:
		return r.pause, r.err
	case <-s.remote.ended:
	}
	if len(result) > 0 {
		r := <-result
		return r.pause, r.err
	}
	return 0, errors.New("the console ended first")
}

func (s *Shell) beginRequestedSwaps() {
	for len(s.remote.swaps) > 0 {
		request := <-s.remote.swaps
		switch d := s.session.Host.Domain(request.domain); {
		case d == nil:
			request.result <- swapResult{err: fmt.Errorf("this console has no domain %q", request.domain)}
		case !s.session.IsLoaded():
			request.result <- swapResult{err: errors.New("no game has started yet")}
		case d.Swap() != nil:
			request.result <- swapResult{err: fmt.Errorf("another swap of %s is under way", request.domain)}
		default:
			d.BeginSwap(request.plugin, func(pause time.Duration, err error) {
				request.result <- swapResult{pause, err}
				logSwap(s.options.Log, s.session, d, pause, err)
			})
		}
	}
}

// Reload starts a rebuilt game in place of the running one, in the same window. Any goroutine may call it.
func (s *Shell) Reload(cartridge *cart.Cartridge) {
	s.betweenFrames(func() { s.game.next, s.overlay.problem = cartridge, "" })
}

// ShowProblem shows why a rebuild failed, over the game, until the next Reload. Any goroutine may call it.
func (s *Shell) ShowProblem(text string) { s.betweenFrames(func() { s.overlay.problem = text }) }

func (s *Shell) betweenFrames(request func()) {
	select {
	case s.remote.requests <- request:
		s.session.Host.Wake()
	case <-s.remote.ended:
	}
}

// Wake has the frame loop look at its Pacer and its plugins' events now. Any goroutine may call it.
func (s *Shell) Wake() { s.session.Host.Wake() }
