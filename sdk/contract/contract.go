// Package contract describes host domains as data.
//
// A domain has one JSON file that lists its calls, statuses and effects. The
// compiler makes services of it, the core links cartridges and checks replies
// against it, and `prometeu plugin bindings` turns it into Go and a reference page.
// A call is known by its name and version; its index in Calls is what travels.
package contract

import (
	"slices"
	"time"
)

// Format is the version of the contract file format.
const Format = 1

// Tick names the console call that ends a frame. Every domain has it.
const Tick = "tick"

// The values of Contract.WorksOn.
const (
	Pack    = "pack"
	Saves   = "saves"
	Library = "library"
)

// A Contract is everything that the core knows about a domain.
type Contract struct {
	Format  int    `json:"format"`
	Domain  string `json:"domain"`
	Version int    `json:"version"`
	Doc     string `json:"doc,omitempty"`
	// Checkpoint is "tick" (the default) or "reply": which replies carry the state.
	Checkpoint string `json:"checkpoint,omitempty"`
	// CheckpointEvery, if set, lets a tick leave the state untold unless its frame is a multiple of this.
	CheckpointEvery int64 `json:"checkpoint_every,omitempty"`
	// CheckpointDoc describes the checkpoint's bytes, which move between plugins.
	CheckpointDoc string `json:"checkpoint_doc,omitempty"`
	// AssetDoc describes the payloads that the domain is handed.
	AssetDoc string `json:"asset_doc,omitempty"`
	// Ticks is "on_work" (the default) or "always".
	Ticks           string `json:"ticks,omitempty"`
	DeadlineSeconds int    `json:"deadline_seconds,omitempty"`
	// External marks a domain whose replies depend on the world, so replays record them.
	External bool `json:"external,omitempty"`
	// Path is "read" or "write" if the plugin is given a file or folder to work on.
	Path string `json:"path,omitempty"`
	// WorksOn says which one: the cartridge's "pack", the game's "saves" or the cartridge "library". Only the
	// built-in domains have it. Any other domain with a Path gets a folder of its own for each game.
	WorksOn string `json:"works_on,omitempty"`
	// Lifetime is "game" (the default), or "console" if one plugin goes on from game to game, as a window does.
	Lifetime string `json:"lifetime,omitempty"`
	// Pipelined marks a domain that works on one frame while the game runs the next: its tick isn't waited for.
	Pipelined bool `json:"pipelined,omitempty"`
	// HoldsAssets marks a domain that may be handed assets.
	HoldsAssets bool `json:"holds_assets,omitempty"`
	// Status names the enum of the domain's statuses.
	Status string `json:"status,omitempty"`
	// BadWindow names the status for a window that leaves its buffer.
	BadWindow string   `json:"bad_window,omitempty"`
	Enums     []Enum   `json:"enums,omitempty"`
	Effects   []Effect `json:"effects,omitempty"`
	Calls     []Call   `json:"calls"`
}

// An Enum is a set of named ints, counted from 0.
type Enum struct {
	Name  string `json:"name"`
	Doc   string `json:"doc,omitempty"`
	Cases []Case `json:"cases"`
}

// A Case is one value of an Enum.
type Case struct {
	Name string `json:"name"`
	Doc  string `json:"doc,omitempty"`
}

// An Effect is something that a plugin may ask of the console.
type Effect struct {
	Name   string  `json:"name"`
	Doc    string  `json:"doc,omitempty"`
	Params []Field `json:"params,omitempty"`
	// Event marks an effect that is sent at any time, outside any reply.
	Event bool `json:"event,omitempty"`
}

// A Call is a command if it has no results, and otherwise a query.
type Call struct {
	Name    string `json:"name"`
	Version int    `json:"version"`
	Doc     string `json:"doc,omitempty"`
	// Method is the PBS method that the call appears as, such as "Gfx.clear".
	Method string `json:"method,omitempty"`
	// Cost is charged to the frame's budget, in VM cycles.
	Cost int64 `json:"cost,omitempty"`
	// Console marks a call that only the console makes.
	Console bool `json:"console,omitempty"`
	// Optional marks a console call that a plugin need not serve, and then isn't sent.
	Optional bool `json:"optional,omitempty"`
	// Boot marks a console call that is made before frame 0, again and again while its second result
	// is true. Its first is the domain's status, and any but the first case keeps the game from starting.
	Boot    bool    `json:"boot,omitempty"`
	Params  []Field `json:"params,omitempty"`
	Results []Field `json:"results,omitempty"`
}

// A Field is a parameter or a result.
type Field struct {
	Name string `json:"name"`
	Type Type   `json:"type"`
	Doc  string `json:"doc,omitempty"`
}

// IsCommand reports whether the call travels in a batch, unawaited.
// A tick is always a query, because its reply carries the checkpoint.
func (c *Call) IsCommand() bool { return len(c.Results) == 0 && c.Name != Tick }

// CallIndex finds the newest version of the named call, or gives -1.
func (c *Contract) CallIndex(name string) int {
	newest := -1
	for i := range c.Calls {
		if c.Calls[i].Name == name && (newest < 0 || c.Calls[i].Version > c.Calls[newest].Version) {
			newest = i
		}
	}
	return newest
}

// Lookup finds a call by name and version, or gives -1.
func (c *Contract) Lookup(name string, version int) int {
	return slices.IndexFunc(c.Calls, func(call Call) bool { return call.Name == name && call.Version == version })
}

// Enum finds an enum by name, or gives nil.
func (c *Contract) Enum(name string) *Enum {
	for i := range c.Enums {
		if c.Enums[i].Name == name {
			return &c.Enums[i]
		}
	}
	return nil
}

// Effect finds an effect by name, or gives nil.
func (c *Contract) Effect(name string) *Effect {
	for i := range c.Effects {
		if c.Effects[i].Name == name {
			return &c.Effects[i]
		}
	}
	return nil
}

// Value gives the int of the named case, or -1.
func (e *Enum) Value(name string) int {
	return slices.IndexFunc(e.Cases, func(c Case) bool { return c.Name == name })
}

// Deadline is how long the domain's plugin may stay silent while the core waits.
func (c *Contract) Deadline() time.Duration {
	if c.DeadlineSeconds == 0 {
		return 5 * time.Second
	}
	return time.Duration(c.DeadlineSeconds) * time.Second
}

// TicksAlways reports whether the domain is ticked even in a frame without calls.
func (c *Contract) TicksAlways() bool { return c.Ticks == "always" }

// OutlivesGames reports whether the domain's plugin is kept, and reset, when another game starts.
func (c *Contract) OutlivesGames() bool { return c.Lifetime == "console" }

// MayPostponeCheckpoint reports whether the tick of a frame may leave the state untold.
func (c *Contract) MayPostponeCheckpoint(frame int64) bool {
	return c.CheckpointEvery > 0 && frame%c.CheckpointEvery != 0
}

// CheckpointsAfter reports whether the reply to a request carries the state, unless it may be postponed.
// The call is the request's query, or -1 if it has none.
func (c *Contract) CheckpointsAfter(call int) bool {
	return c.Checkpoint == "reply" || call >= 0 && c.Calls[call].Name == Tick
}
