package play

import (
	"os"
	"slices"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/host/inprocess"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// absent answers every call with zeros, and reaches nothing.
var absent = inprocess.Plugin{Name: "absent", Builtin: true, New: func(site host.Site) plugin.Plugin {
	answer := func(call int, _ []wire.Value) (results []wire.Value) {
		for _, result := range site.Contract.Calls[call].Results {
			results = append(results, wire.Value{Kind: wire.KindOf(result.Type)})
		}
		return results
	}
	return plugin.Plugin{Name: "absent", Open: func(*plugin.Session) (plugin.Handler, error) {
		return plugin.Handler{Contract: site.Contract, State: plugin.Stateless{}, Command: func(int, wire.Packed) {}, Query: answer}, nil
	}}
}}

// isReplayed reports whether a replay answers for a domain. Its plugin must then not run, or it would post a score again.
func (r *Run) isReplayed(c *contract.Contract) bool {
	return r.Options.Files.Replay != "" && c.External && contract.Builtin(c.Domain) == nil
}

// standIn keeps a plugin from running for a replay, and an installed one for a game that doesn't use its domain.
func (r *Run) standIn(c *contract.Contract, cartridge *cart.Cartridge) host.Plugin {
	if r.isReplayed(c) || slices.Contains(r.installed, c.Domain) && !slices.Contains(cartridge.Manifest.Capabilities, c.Domain) {
		return absent
	}
	return nil
}

// addReplayed takes from the replay the contracts of the external domains that this console lacks.
func (r *Run) addReplayed() {
	file, err := os.Open(r.Options.Files.Replay)
	if err != nil {
		return // The shell says what is wrong with a replay.
	}
	defer file.Close()
	recording, err := wire.OpenRecording(file)
	if err != nil {
		return
	}
	for _, c := range recording.Header.Contracts {
		if r.isReplayed(c) && !slices.Contains(DomainNames(r.Options.Contracts), c.Domain) && c.Validate() == nil {
			r.Options.Contracts = append(r.Options.Contracts, c)
		}
	}
}
