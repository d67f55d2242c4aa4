package firmware

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prometeu-go/prometeu/core/host"
)

// swaps holds the swaps that are under way, at most one for each domain, and those still to come.
type swaps struct {
	running   []*swap
	scheduled []ScheduledSwap // in order of frame
}

type swap struct {
	*host.Swap
	domain *host.Domain
	// done is told how it ended. It is nil for a scheduled swap, which waits for its frame.
	done func(pause time.Duration, refusal error)
}

func (s *swaps) of(d *host.Domain) *swap {
	for _, running := range s.running {
		if running.domain == d {
			return running
		}
	}
	return nil
}

func (c *Console) beginSwap(d *host.Domain, plugin host.Plugin, done func(time.Duration, error)) *swap {
	s := &swap{d.BeginSwap(plugin), d, done}
	c.swaps.running = append(c.swaps.running, s)
	return s
}

func (c *Console) advanceSwaps() error {
	for _, s := range slices.Clone(c.swaps.running) {
		if s.done != nil {
			if err := c.advance(s, false); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Console) advance(s *swap, wait bool) error {
	over, err := s.Advance(wait)
	if !over {
		return nil
	}
	// Advance may have been called again within itself, from a Panic screen, and told the ending then.
	if index := slices.Index(c.swaps.running, s); index >= 0 {
		c.swaps.running = slices.Delete(c.swaps.running, index, index+1)
		c.tellEnding(s, err)
	}
	if _, refused := errors.AsType[*host.Refused](err); refused {
		return nil
	}
	return err
}

func (c *Console) tellEnding(s *swap, err error) {
	if s.done != nil {
		s.done(s.Pause, err)
	}
	if refused, is := errors.AsType[*host.Refused](err); is {
		c.options.Log.Warn(fmt.Sprintf("a swap of %s was refused: %v", s.domain.Contract.Domain, refused))
	} else if err == nil {
		c.options.Log.Debug("swapped", "domain", s.domain.Contract.Domain, "plugin", s.domain.Plugin().Name, "frame", c.frame, "pause", s.Pause)
	}
}

// makeScheduledSwaps makes this frame's swaps, and starts the processes of those that come soon.
func (c *Console) makeScheduledSwaps() error {
	const headStart = 60
	for len(c.swaps.scheduled) > 0 && c.swaps.scheduled[0].Frame <= c.frame {
		due := c.swaps.scheduled[0]
		d := c.domain(due.Domain)
		s := c.swaps.of(d)
		if s == nil {
			s = c.beginSwap(d, due.Plugin, nil)
		}
		if s.done == nil {
			c.swaps.scheduled = c.swaps.scheduled[1:]
		}
		if err := c.advance(s, true); err != nil {
			return err
		}
	}
	for _, soon := range c.swaps.scheduled {
		if soon.Frame > c.frame+headStart {
			break
		}
		if d := c.domain(soon.Domain); c.swaps.of(d) == nil {
			c.beginSwap(d, soon.Plugin, nil)
		}
	}
	return nil
}

func (c *Console) abandonSwaps() {
	for _, s := range c.swaps.running {
		s.Abandon()
		if s.done != nil {
			s.done(0, errors.New("the game ended first"))
		}
	}
	c.swaps.running = nil
}
