package session

import (
	"fmt"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/sdk/cart/pack"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A link is the session as its VM sees it.
type link struct{ *Session }

func (l link) Commands(domain int, packed []byte) error {
	d := l.Host.Domains[domain]
	if l.again != nil && d.Contract.External {
		return nil
	}
	return d.Commands(packed)
}

func (l link) Query(domain, call int, args []wire.Value) ([]wire.Value, error) {
	d, g := l.Host.Domains[domain], l.game
	return host.ThroughWindows(d.Contract, call, args, func(args []wire.Value) (results []wire.Value, err error) {
		if l.again != nil {
			if results, err = l.again.nextAnswer(); err != nil || d.Contract.External {
				return results, err
			}
		}
		if d.Contract.External && g.tape != nil {
			results, err = g.tape.Query(d, call, args)
		} else {
			results, err = d.Query(call, args...)
		}
		if err == nil && l.options.Rewind && l.again == nil {
			g.history.noteAnswer(d, results)
		}
		if err == nil && g.resident.handed > pack.MaxResident {
			return nil, fault.New(fault.FrameBudget, fmt.Sprintf("one frame committed more than %d MiB of assets", pack.MaxResident>>20))
		}
		return results, err
	})
}

// Poll keeps the console alive through a long frame: its lines appear, and its window can be closed.
func (l link) Poll() error {
	if err := l.Host.Poll(); err != nil {
		return err
	}
	if l.options.Hooks.LongFrame != nil {
		if err := l.options.Hooks.LongFrame(); err != nil {
			return err
		}
	}
	return l.Flush()
}
