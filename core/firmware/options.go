package firmware

import (
	"io"

	"github.com/hashicorp/go-hclog"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

// Options is everything about a run but its cartridge.
type Options struct {
	// Contracts starts with contract.Builtins.
	Contracts []*contract.Contract
	// Plugins gives each domain's plugin, and then its fallbacks.
	Plugins map[string][]host.Plugin
	// GuessedGfx says that the user chose no gfx plugin. Its fallbacks then serve
	// only to find one that starts: a game must not go on unseen by surprise.
	GuessedGfx bool
	Folders    Folders
	// Home, if set, is the cartridge that a game returns to when it quits.
	Home *cart.Cartridge

	// Headless has a fault end the run at once.
	Headless bool
	// Paced runs 60 frames a second.
	Paced bool
	// Frames ends the run after so many, unless it is negative.
	Frames int64
	// Unseen, if set, may change Frames and Files.Screenshot when it turns out that nothing can show the game.
	Unseen func(*Options)
	// Recover rebuilds a plugin after a Panic without asking.
	Recover bool
	Swaps   []ScheduledSwap

	// Seed is nil for a random one in each game.
	Seed   *int64
	Budget int64
	// Deny lists capabilities to withhold.
	Deny []string

	Files  Files
	Stdout io.Writer
	Log    hclog.Logger
}

// Folders says where the console keeps things.
type Folders struct {
	Saves    string // holds a folder for each game
	Library  string
	Domains  string // holds a folder for each domain beyond the five that asks for one
	Captures string // screenshots and clips taken by key
	Crashes  string // reports and replays of Traps in live play
}

// Files names what a run reads and writes. Each may be empty.
type Files struct {
	Screenshot, Hashes, WAV, GIF, Report string
	Record, Replay, Input                string
	// Traces gives a file for each traced domain.
	Traces map[string]string
}

// A ScheduledSwap replaces a plugin just before a frame.
type ScheduledSwap struct {
	Frame  int64
	Domain string
	Plugin host.Plugin
}
