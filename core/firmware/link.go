package firmware

import (
	"fmt"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A link is the console as its VM sees it.
type link struct{ *Console }

func (l link) Commands(domain int, packed []byte) error {
	return l.host.Domains[domain].Commands(packed)
}

func (l link) Query(domain, call int, args []wire.Value) ([]wire.Value, error) {
	d := l.host.Domains[domain]
	return host.ThroughWindows(d.Contract, call, args, func(args []wire.Value) ([]wire.Value, error) {
		if d.Contract.External && l.outputs.player != nil {
			return l.outputs.player.Query(d.Contract, call, args)
		}
		results, err := d.Query(call, args...)
		if err != nil {
			return nil, err
		}
		if l.game.resident.handed > residentLimit {
			return nil, fault.New(fault.FrameBudget, fmt.Sprintf("one frame committed more than %d MiB of assets", residentLimit>>20))
		}
		if d.Contract.External && l.game.recorder != nil {
			l.recordQuery(domain, call, args, results)
		}
		return results, nil
	})
}

// Poll keeps the console alive through a long frame: its lines appear, and its window can be closed.
func (l link) Poll() error {
	if err := l.host.Poll(); err != nil {
		return err
	}
	if l.closing {
		return errQuit
	}
	return l.stdout.Flush()
}
