// Package plugin is what every Prometeu plugin shares.
//
// A plugin implements its domain's Calls interface (gfx.Calls, fs.Calls, ...),
// binds it, and hands it to Serve:
//
//	plugin.Serve(plugin.Plugin{Name: "mine", Open: func(s *plugin.Session) (plugin.Handler, error) {
//		return fs.Bind(newStore(s.Path)), nil
//	}})
//
// Plugins are disposable. The console may replace one between any two calls,
// and then rebuilds the domain in a new process: Open, PutAsset for each
// resident asset, Restore with the last checkpoint, Activate, and the calls
// made since that checkpoint once more. All of these arrive on one goroutine.
package plugin

import (
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A Plugin is one implementation of a domain.
type Plugin struct {
	Name string
	// Approximate declares pixels or samples that are near the contract's, not equal to them.
	Approximate bool
	// Settings lists the keys that the plugin reads. If it isn't nil, any other key gets a warning.
	Settings []string
	// Open prepares the plugin. Its error, one plain line, means "I can't serve here".
	Open func(*Session) (Handler, error)
}

// A Handler is an implementation bound to its contract, as a domain's Bind makes it.
// Call indices are those of Contract. Byte slices are valid only during the call.
type Handler struct {
	Contract *contract.Contract
	// State may also be an AssetHolder, a Device and an io.Closer. It is closed when the process ends.
	State   State
	Command func(call int, args wire.Packed)
	Query   func(call int, args []wire.Value) []wire.Value
	// Omitted lists the optional calls that the implementation lacks, which aren't announced.
	Omitted []int
}

// State is what moves from one plugin to the next. The contract gives its format.
type State interface {
	// Checkpoint gives everything but the assets. The slice may be reused by the next call.
	Checkpoint() []byte
	// Restore replaces the state. An empty checkpoint is the initial state.
	Restore(checkpoint []byte) error
}

// A LargeState is a State whose checkpoint can be too large to make and compare in every frame.
type LargeState interface {
	// Changed reports whether Checkpoint may differ from the last one that was made or restored,
	// and whether it is large enough to be worth postponing, where the contract allows that.
	Changed() (changed, large bool)
}

// Stateless is the State of a domain that has none. Embed it.
type Stateless struct{}

// Checkpoint is empty.
func (Stateless) Checkpoint() []byte { return nil }

// Restore does nothing.
func (Stateless) Restore([]byte) error { return nil }

// An AssetHolder is handed assets.
type AssetHolder interface {
	// PutAsset makes an asset resident, and may keep data. Payloads come from
	// cartridges, so an error is only a warning, and the asset is then absent.
	PutAsset(id int64, data []byte) error
	DropAsset(id int64)
}

// A Device needs something that only one process can have, such as a window or
// a port. It serves calls, and may be restored, with or without that thing: the
// game runs on a released plugin until its successor is active.
type Device interface {
	// Activate takes it, after the previous plugin has let it go.
	Activate() error
	// Release lets it go for a successor. If that fails, Activate comes again.
	// When the console ends there is no Release, only Close.
	Release()
}
