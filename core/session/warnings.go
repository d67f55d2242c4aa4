package session

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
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

func (l pluginLog) setGame(machine *vm.Machine, assets *io.SectionReader) {
	open := func() (*pack.Reader, error) { return pack.Open(assets, assets.Size()) }
	l.names.Store(&gameNames{machine, sync.OnceValues(open)})
}

func (l pluginLog) Named(name string) hclog.Logger { return pluginLog{l.Logger.Named(name), l.names} }
func (l pluginLog) Warn(text string, args ...any)  { l.Log(hclog.Warn, text, args...) }

func (l pluginLog) Log(level hclog.Level, text string, args ...any) {
	if names := l.names.Load(); names != nil && level == hclog.Warn {
		text = names.explain(text)
	}
	l.Logger.Log(level, text, args...)
}

func (n *gameNames) explain(text string) string {
	var origin wire.Origin
	if _, err := fmt.Sscanf(text, "origin %d: ", &origin); err == nil {
		if site, isKnown := n.machine.SourceOf(origin); isKnown {
			_, rest, _ := strings.Cut(text, ": ")
			return wire.PrintableLine(fmt.Sprintf("%s:%d: %s", site.File, site.Line, n.nameAssets(rest)))
		}
	}
	return wire.PrintableLine(n.nameAssets(text))
}

// nameAssets does without a regular expression, which would add 70 KB to what a browser downloads.
func (n *gameNames) nameAssets(text string) string {
	const word = "asset "
	parts := strings.Split(text, word)
	for i := 1; i < len(parts); i++ {
		rest := strings.TrimLeft(parts[i], "0123456789")
		id, _ := strconv.ParseInt(strings.TrimSuffix(parts[i], rest), 10, 64) // no asset has the id that an error gives
		if assets, err := n.assets(); err == nil && assets.Entry(id) != nil {
			// An older pack has only the name by which the game knows an asset.
			parts[i] = cmp.Or(assets.Entry(id).File, "the asset "+assets.Entry(id).Name) + rest
		} else {
			parts[i] = word + parts[i]
		}
	}
	return strings.Join(parts, "")
}
