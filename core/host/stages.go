package host

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prometeu-go/prometeu/sdk/wire"
)

// All lists the domains, and then the stages.
func (h *Host) All() []*Domain { return h.all }

// AddStage gives the host a stage, with no endpoint yet. Start starts it, and in mid-game a swap does.
func (h *Host) AddStage(site Site, plugins ...Plugin) *Domain {
	d := &Domain{Site: site, Index: -1, host: h, plugins: plugins}
	h.all = append(slices.Clone(h.all), d)
	return d
}

// Remove ends a stage, without waiting for it. Whoever waits for one of its replies goes on without.
func (d *Domain) Remove() {
	h := d.host
	if !slices.Contains(h.all, d) {
		return
	}
	h.all = slices.DeleteFunc(slices.Clone(h.all), func(other *Domain) bool { return other == d })
	d.abandonSwap()
	// One that the frame loop is waiting for is still in use, until that wait sees this.
	if e := d.detach(); !d.isAwaited {
		h.closeInBackground(e)
	}
	for _, e := range d.journal.entries {
		e.committed = true
	}
	h.listener.Removed(d)
}

var errRemoved = errors.New("the stage was removed")

// IsRemoved reports whether a stage has been removed.
func (d *Domain) IsRemoved() bool { return !slices.Contains(d.host.all, d) }

// Device gives the domain whose plugin was chosen for this one: the stage that Split made, or else itself.
func (d *Domain) Device() *Domain {
	if d.device != nil {
		return d.device
	}
	return d
}

// Split puts a renderer in the domain, and moves the chosen plugin to a stage, with its endpoint if it has one.
// That keeps its window or its speaker, and forgets the game. In mid-game BeginSplit calls it, when the renderer is ready.
func (d *Domain) Split(renderer Plugin) {
	stage := d.host.AddStage(d.Site, d.plugins...)
	stage.crashes, stage.Restarts = d.crashes, d.Restarts
	d.device, d.plugins, d.crashes, d.Restarts, d.Role = stage, []Plugin{renderer}, crashLog{}, 0, Renderer
	if e := d.detach(); e != nil {
		stage.listenTo(e)
		held := d.journal.base.snapshot()
		for _, entry := range d.journal.entries {
			held.apply(&entry.Request)
		}
		for _, request := range held.requestsTo(state{}) {
			stage.tell(request)
		}
	}
}

// BeginSplit is BeginSwap for a Split.
func (d *Domain) BeginSplit(renderer Plugin, done func(pause time.Duration, err error)) *Swap {
	requirements := d.requirements()
	requirements.site.Role = Renderer
	s := d.beginSwap(renderer, requirements, done)
	s.isSplit = true
	return s
}

// Overdue makes a Panic of a stage that nobody waits for, once it has been silent for as long as its deadline.
func (d *Domain) Overdue(silence time.Duration) error {
	if deadline := d.Contract.Deadline(); silence > deadline && d.Serving() && !d.endpoint.Info().Untimed {
		return d.fail(fmt.Errorf("%w in %s", wire.ErrSilent, deadline))
	}
	return nil
}
