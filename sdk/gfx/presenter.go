package gfx

import (
	"bytes"
	"sync"
	"time"

	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// stuckTimeout is how long anything waits for a display, before it takes the display to be stuck.
const stuckTimeout = 500 * time.Millisecond

// presenter carries frames from the goroutine that draws to the one that shows. It holds
// only the latest frame, so a slow display skips some and never holds up a reply.
type presenter struct {
	// everyFrame makes a frame wait until the display has taken the one before.
	everyFrame bool

	wake     chan struct{} // there may be something to show
	progress chan struct{} // the display took a frame, or finished with it
	stopped  chan struct{}

	// mutex guards the rest, which the drawing goroutine writes and the showing one takes. It is never held during Show.
	mutex    sync.Mutex
	latest   Frame
	overlay  *Frame
	active   bool
	hasFrame bool // a frame or an overlay has come
	unshown  bool // the display has yet to take it
	showing  bool
	stuck    bool // stuckTimeout passed, and the display hasn't moved since
	// witness, if set, is told of the next Show.
	witness chan<- showing
}

// A showing is the pixels that a display was given, and its answer.
type showing struct {
	pixels []byte
	err    error
}

func newPresenter() *presenter {
	return &presenter{wake: make(chan struct{}, 1), progress: make(chan struct{}, 1), stopped: make(chan struct{})}
}

// submit takes a finished frame, and returns a copy that is valid until the next one.
func (p *presenter) submit(frame *Frame) *Frame {
	if p.everyFrame {
		p.await(func() bool { return !p.hasWork() })
	}
	p.change(func() { p.latest, p.hasFrame = *frame, true })
	return &p.latest
}

func (p *presenter) setOverlay(overlay *Frame) {
	p.change(func() { p.overlay, p.hasFrame = overlay, p.hasFrame || overlay != nil })
}

func (p *presenter) setActive(active bool) {
	p.change(func() { p.active = active })
}

func (p *presenter) redraw() {
	p.change(func() {})
}

// change makes a change after which the picture is to be shown again.
func (p *presenter) change(apply func()) {
	p.mutex.Lock()
	apply()
	p.unshown = p.hasFrame
	hasWork := p.hasWork()
	p.mutex.Unlock()
	if hasWork {
		signal(p.wake)
	}
}

func (p *presenter) hasWork() bool { return p.active && p.unshown }

// stop lets the display show the last frame, and ends run.
func (p *presenter) stop() {
	p.await(func() bool { return !p.hasWork() && !p.showing })
	p.setActive(false)
	close(p.stopped)
}

// await waits until a condition on the locked state holds, or the display is stuck.
func (p *presenter) await(condition func() bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for !p.stuck && !condition() {
		p.mutex.Unlock()
		var timedOut bool
		select {
		case <-p.progress:
		case <-time.After(stuckTimeout):
			timedOut = true
		}
		p.mutex.Lock()
		p.stuck = timedOut && p.showing
	}
}

func (p *presenter) run(display Display, session *plugin.Session) {
	picture := new(Frame)
	for {
		isTaken, witness := p.take(picture)
		if !isTaken {
			select {
			case <-p.wake:
				continue
			case <-p.stopped:
				return
			}
		}
		var shown showing
		if witness != nil {
			shown.pixels = bytes.Clone(picture.Bytes())
		}
		if shown.err = display.Show(picture); shown.err != nil {
			session.Odd("show", "a frame was not shown: %v", shown.err)
		}
		if witness != nil {
			witness <- shown
		}
	}
}

// take composes the next picture to show, if there is one.
func (p *presenter) take(picture *Frame) (isTaken bool, witness chan<- showing) {
	p.mutex.Lock()
	hasWork, overlay := p.hasWork(), p.overlay
	if hasWork {
		*picture, p.unshown = p.latest, false
		witness, p.witness = p.witness, nil
	}
	p.showing, p.stuck = hasWork, false
	p.mutex.Unlock()
	signal(p.progress)
	if hasWork && overlay != nil {
		picture.Cover(overlay)
	}
	return hasWork, witness
}

func signal(channel chan<- struct{}) {
	select {
	case channel <- struct{}{}:
	default:
	}
}
