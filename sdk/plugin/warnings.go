package plugin

import (
	"sync"
	"sync/atomic"

	"github.com/hashicorp/go-hclog"

	"github.com/prometeu-go/prometeu/sdk/wire"
)

// warnings lets a warning name the command that caused it, at the cost of one load for each command that causes none.
// While commands run, a warning waits here until its command has returned.
type warnings struct {
	areWaiting atomic.Bool

	// lock guards the rest, since any goroutine may warn.
	lock    sync.Mutex
	areHeld bool
	waiting []string
}

func (w *warnings) add(log hclog.Logger, text string) {
	w.lock.Lock()
	defer w.lock.Unlock()
	if !w.areHeld {
		log.Warn(text)
		return
	}
	w.waiting = append(w.waiting, text)
	w.areWaiting.Store(true)
}

func (w *warnings) hold() { w.setHeld(true) }

func (w *warnings) release(log hclog.Logger) {
	if w.setHeld(false); w.areWaiting.Load() {
		w.log(log, 0)
	}
}

func (w *warnings) setHeld(areHeld bool) {
	w.lock.Lock()
	defer w.lock.Unlock()
	w.areHeld = areHeld
}

func (w *warnings) log(log hclog.Logger, origin wire.Origin) {
	w.lock.Lock()
	defer w.lock.Unlock()
	for _, text := range w.waiting {
		log.Warn(origin.Warning(text))
	}
	w.waiting = nil
	w.areWaiting.Store(false)
}
