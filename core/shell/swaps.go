package shell

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/session"
)

// A schedule makes the swaps of Options.Swaps, each at its frame.
type schedule struct {
	session *session.Session
	log     hclog.Logger
	// patience is how long a frame waits for its swap. After that the game goes on, and the swap is made when it is ready.
	patience time.Duration
	waiting  []*scheduled // in order of frame
}

type scheduled struct {
	ScheduledSwap
	domain *host.Domain
	swap   *host.Swap // nil until its plugin is being prepared
	isOver bool
}

func newSchedule(s *session.Session, options Options) (schedule, error) {
	// In real time, the wait must fit in the frame. Otherwise frames pass so fast that
	// a swap would come thousands too late, so the wait covers a slow plugin's start.
	plan := schedule{session: s, log: options.Log, patience: 1500 * time.Millisecond}
	if options.Paced {
		plan.patience = frameTime / 2
	}
	for _, swap := range options.Swaps {
		d := s.Host.Domain(swap.Domain)
		if d == nil {
			return plan, fmt.Errorf("a swap names the domain %q, which this console lacks", swap.Domain)
		}
		plan.waiting = append(plan.waiting, &scheduled{ScheduledSwap: swap, domain: d})
	}
	slices.SortStableFunc(plan.waiting, func(a, b *scheduled) int { return cmp.Compare(a.Frame, b.Frame) })
	return plan, nil
}

// beforeFrame makes the swaps that are due, and starts the plugins of those that come soon.
func (p *schedule) beforeFrame() error {
	const headStart = 60
	if len(p.waiting) == 0 {
		return nil
	}
	frame, deadline := p.session.Frame(), time.Now().Add(p.patience)
	for _, each := range p.waiting {
		if each.Frame > frame+headStart {
			break
		}
		p.prepare(each)
	}
	for _, each := range p.waiting {
		if each.Frame > frame {
			break
		}
		if p.prepare(each); each.swap == nil || !each.swap.Held {
			continue
		}
		each.swap.Held = false
		// An older plugin's swap has been made anew, behind a renderer.
		if again := each.domain.Device().Swap(); again != nil && !each.isOver {
			again.Held = false
		}
		if err := p.session.AwaitSwaps(each.domain, deadline); err != nil {
			return err
		}
	}
	p.waiting = slices.DeleteFunc(p.waiting, func(each *scheduled) bool { return each.isOver })
	return nil
}

// prepare starts a swap's plugin, unless another swap of its domain is still under way.
func (p *schedule) prepare(each *scheduled) {
	if each.swap != nil || each.domain.Swap() != nil || each.domain.Device().Swap() != nil {
		return
	}
	each.swap = p.session.BeginSwap(each.domain.Device(), each.Plugin, func(pause time.Duration, err error) {
		// One that was prepared for a game which ended first is for the next game to make.
		if each.swap.Held && err == host.ErrAbandoned {
			each.swap = nil
			return
		}
		each.isOver = true
		logSwap(p.log, p.session, each.domain.Device(), pause, err)
	})
	each.swap.Held = true
}

func logSwap(log hclog.Logger, s *session.Session, d *host.Domain, pause time.Duration, err error) {
	if err != nil {
		log.Warn(fmt.Sprintf("a swap of %s was refused: %v", d.Name(), err))
	} else {
		log.Debug("swapped", "domain", d.Name(), "plugin", d.Plugin().Name, "frame", s.Frame(), "pause", pause)
	}
}
