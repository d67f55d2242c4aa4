package shell

import (
	"io"
	"runtime"

	"github.com/hashicorp/go-hclog"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/input"
	"github.com/prometeu-go/prometeu/core/session"
	"github.com/prometeu-go/prometeu/core/state"
	"github.com/prometeu-go/prometeu/core/storage"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

// Options is everything about a run but its cartridge.
type Options struct {
	// Contracts starts with contract.Builtins, which is also the default.
	Contracts []*contract.Contract
	// Plugins gives each domain's plugin, and then its fallbacks.
	Plugins map[string][]host.Plugin
	// Chains and Renderers are as in session.Options.
	Chains    map[string]session.Chain
	Renderers map[string]host.Plugin
	StandIn   func(*contract.Contract, *cart.Cartridge) host.Plugin
	// GuessedGfx says that the user chose no gfx plugin. Its fallbacks then serve
	// only to find one that starts: a game must not go on unseen by surprise.
	GuessedGfx bool
	// Folders is zero for a console with no disk, whose plugins need no paths.
	Folders storage.Folders
	// SaveFolder, if set, names a cartridge's save folder in place of its app_id. In live play
	// it is given a way to ask the player a question, and otherwise nil.
	SaveFolder func(c *cart.Cartridge, ask func(question string) bool) (name string, err error)
	// Home, if set, is the cartridge that a game returns to when it quits.
	Home *cart.Cartridge

	// Headless has a fault end the run at once.
	Headless bool
	// Paced runs 60 frames a second.
	Paced bool
	// Pacer, if set, times them in place of the system's clock.
	Pacer Pacer
	// Shipped is for a game in a player's hands: the keys that step and show costs are off, and Esc asks before it quits.
	Shipped bool
	// Frames ends the run after so many, unless it is negative.
	Frames int64
	// Unseen, if set, may change Frames and Files.Screenshot when it turns out that nothing can show the game.
	Unseen func(*Options)
	// Recover rebuilds a plugin after a Panic without asking.
	Recover bool
	Swaps   []ScheduledSwap

	// Keymap is nil for the usual keys, and GamepadMappings is lines of SDL's, for gamepads that a display doesn't know.
	Keymap          *input.Keymap
	GamepadMappings string
	// Attenuation is how far the player has turned the sound down, from 0 to 100 percent.
	Attenuation int

	// State, if set, is where the first game starts from, and Frames then counts from there. States are to be saved.
	State  *state.State
	States []ScheduledState
	// Rewind keeps each game's last minute. In a game that is Shipped, it also turns on the keys for states.
	Rewind bool
	// Until, unless it is 0, is the frame to fast-forward Files.Replay to, where the player takes over.
	Until int64
	// InputsOnly takes nothing from the replay but its seed and its input.
	InputsOnly bool

	// Seed is nil for a random one in each game.
	Seed   *int64
	Budget int64
	// Deny lists capabilities to withhold.
	Deny []string

	// Observe, if set, is given the session before anything runs, to add observers of its own.
	Observe func(*session.Session)

	Files  Files
	Stdout io.Writer
	Log    hclog.Logger
}

// hasFiles is a constant, so that a browser doesn't download the code for them.
const hasFiles = runtime.GOOS != "js"

func (o *Options) hasDisk() bool { return hasFiles && o.Folders != storage.Folders{} }

// Files names what a run reads and writes. Each may be empty.
type Files struct {
	Screenshot, Hashes, WAV, GIF, Report string
	Record, Replay, Input                string
	// Traces gives a file for each traced domain.
	Traces map[string]string
}

// A ScheduledSwap replaces a plugin just before a frame, or as soon after it as the new one is ready.
type ScheduledSwap struct {
	Frame  int64
	Domain string
	Plugin host.Plugin
}
