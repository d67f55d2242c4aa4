package session

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/prometeu-go/prometeu/core/host"
)

// BeginSwap is the host's BeginSwap, but that a display or a speaker which is too old for the game is not refused:
// the renderer goes in front first. The swap that it gives is nil if none can begin, which done is told.
func (s *Session) BeginSwap(d *host.Domain, plugin host.Plugin, done func(pause time.Duration, err error)) *host.Swap {
	if d.Swap() != nil {
		done(0, fmt.Errorf("another swap of %s is under way", d.Name()))
		return nil
	}
	if d.HasStandIn() {
		done(0, fmt.Errorf("this game runs with no plugin for %s", d.Name()))
		return nil
	}
	var swap *host.Swap
	swap = d.BeginSwap(plugin, func(pause time.Duration, refusal error) {
		output, err := s.Output(d.Contract.Domain)
		if err != nil || d != output.Device() || !errors.Is(refusal, host.ErrOutdated) {
			done(pause, refusal)
			return
		}
		output.BeginSplit(func(pause time.Duration, err error) {
			if err != nil {
				done(pause, err)
				return
			}
			device := output.Device()
			device.BeginSwap(plugin, func(more time.Duration, err error) { done(pause+more, err) }).Held = swap.Held
		})
	})
	return swap
}

// AwaitSwaps carries a domain's swaps on, and its device's, until none is left that isn't held, or a time has come.
func (s *Session) AwaitSwaps(d *host.Domain, deadline time.Time) error {
	for last := (*host.Swap)(nil); ; {
		swap := cmp.Or(d.Swap(), d.Device().Swap())
		if swap == nil || swap == last {
			return nil
		}
		if err := swap.Advance(time.Until(deadline)); err != nil {
			return err
		}
		last = swap
	}
}
