package shell

import (
	"errors"
	"sync/atomic"
	"time"

	"github.com/prometeu-go/prometeu/sdk/cart"
)

// remote is how other goroutines reach the frame loop.
type remote struct {
	// requests are run between two frames.
	requests chan func()
	// swaps are begun even while a plugin keeps the loop waiting, since replacing that plugin may be what they are for.
	swaps  chan func()
	ended  chan struct{}
	frame  atomic.Int64
	status atomic.Pointer[Status]
}

func (r *remote) open() {
	r.requests, r.swaps, r.ended = make(chan func(), 16), make(chan func(), 16), make(chan struct{})
}

// Reload starts a rebuilt game in place of the running one, in the same window. Any goroutine may call it.
func (s *Shell) Reload(cartridge *cart.Cartridge) {
	s.betweenFrames(func() { s.reload(cartridge) })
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

// A completion is told how a change to the plugins ended, and how long the game paused for it.
type completion func(pause time.Duration, err error)

// await has the frame loop begin a change to the plugins, and returns when that is over.
func (s *Shell) await(queue chan<- func(), begin func(done completion)) (time.Duration, error) {
	type result struct {
		pause time.Duration
		err   error
	}
	results := make(chan result, 1)
	done := func(pause time.Duration, err error) {
		s.publishStatus()
		results <- result{pause, err}
	}
	request := func() {
		if s.session.IsLoaded() {
			begin(done)
		} else {
			done(0, errors.New("no game has started yet"))
		}
	}
	select {
	case queue <- request:
		s.session.Host.Wake()
	case <-s.remote.ended:
	}
	select {
	case r := <-results:
		return r.pause, r.err
	case <-s.remote.ended:
	}
	if len(results) > 0 {
		r := <-results
		return r.pause, r.err
	}
	return 0, errors.New("the console ended first")
}

func (s *Shell) beginRequestedSwaps() {
	for len(s.remote.swaps) > 0 {
		(<-s.remote.swaps)()
	}
}
