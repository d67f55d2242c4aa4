package firmware

import (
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
		if d.Contract.External && l.game.recorder != nil && err == nil {
			l.game.recorder.Query(domain, call, args, results)
		}
		return results, err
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
