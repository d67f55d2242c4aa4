package session

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/go-hclog"

	"github.com/prometeu-go/prometeu/core/vm"
	"github.com/prometeu-go/prometeu/sdk/cart/pack"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A pluginLog is the log that plugins write to. They know a game only by numbers, so
// it turns those into what its author knows: "origin 2: asset 3" becomes "src/main.pbs:9: assets/hero.png".
type pluginLog struct {
	hclog.Logger
	// names is the present game's. It is atomic because a process's lines are read on other goroutines.
	names *atomic.Pointer[gameNames]
}

type gameNames struct {
	machine *vm.Machine
	assets  func() (*pack.Reader, error)
}

func (l pluginLog) setGame(machine *vm.Machine, assets []byte) {
	open := func() (*pack.Reader, error) { return pack.Open(bytes.NewReader(assets), int64(len(assets))) }
	l.names.Store(&gameNames{machine, sync.OnceValues(open)})
}

func (l pluginLog) Named(name string) hclog.Logger { return pluginLog{l.Logger.Named(name), l.names} }
func (l pluginLog) Warn(text string, args ...any)  { l.Log(hclog.Warn, text, args...) }

func (l pluginLog) Log(level hclog.Level, text string, args ...any) {
	if names := l.names.Load(); names != nil && level == hclog.Warn {
		text = numbered().ReplaceAllStringFunc(text, names.explain)
	}
	l.Logger.Log(level, text, args...)
}

// numbered is compiled on first use, since every plugin process that the command serves would pay for it at its start.
var numbered = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^origin (\d+)|\basset (\d+)\b`) })

func (n *gameNames) explain(words string) string {
	match := numbered().FindStringSubmatch(words)
	if origin, err := strconv.ParseUint(match[1], 10, 16); err == nil {
		if site, isKnown := n.machine.SourceOf(wire.Origin(origin)); isKnown {
			return wire.PrintableLine(fmt.Sprintf("%s:%d", site.File, site.Line))
		}
	}
	id, _ := strconv.ParseInt(match[2], 10, 64) // no asset has the id that an error gives
	if assets, err := n.assets(); err == nil && assets.Entry(id) != nil {
		// An older pack has only the name by which the game knows an asset.
		return wire.PrintableLine(cmp.Or(assets.Entry(id).File, "the asset "+assets.Entry(id).Name))
	}
	return words
}
