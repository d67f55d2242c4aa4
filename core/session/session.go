// Package session runs one game at a time on its domains, a frame at each Step.
//
// It joins the VM to the host: the game's calls go out to domains, and plugins' effects come back as printed
// lines, resident assets and input. A session has no clock, keys, files or screens. Whoever steps it brings
// those: the shell for a player, package prometeu for a Go program, and Observers for captures.
//
// A game goes Load, Boot, Step, Step, ..., Unload. To follow a frame, read step.go and then link.go.
// snapshot.go saves and loads a game, history.go rewinds it, and replace.go gives it new code.
// Like its host, a session belongs to one goroutine.
package session

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/hashicorp/go-hclog"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/input"
	"github.com/prometeu-go/prometeu/core/vm"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// Options is what stays the same from game to game. Only Plugins is required.
type Options struct {
	// Contracts starts with contract.Builtins, which is also the default.
	Contracts []*contract.Contract
	// Plugins gives each domain's plugin, and then its fallbacks.
	Plugins map[string][]host.Plugin
	// Chains gives gfx and audio their filters and mirrors.
	Chains map[string]Chain
	// Renderers gives each of the two a reference plugin with no device. It is started only for a filter, or an older plugin.
	Renderers map[string]host.Plugin
	// StandIn, if set, may give a plugin that serves a domain in place of the chosen one, for one game.
	StandIn func(*contract.Contract, *cart.Cartridge) host.Plugin
	// Library is the folder of cartridges that a game can start.
	Library string
	// Budget is the most cycles in one frame, or 0 for no limit.
	Budget int64
	// Deny lists capabilities to withhold.
	Deny []string
	// Rewind keeps each game's last minute, for the method of that name.
	Rewind bool
	// Keymap is nil for the usual keys.
	Keymap *input.Keymap
	// Stdout is given the game's printed lines.
	Stdout io.Writer
	Log    hclog.Logger
	Hooks  Hooks
}

// Hooks is what a session leaves to whoever steps it. Each may be nil.
type Hooks struct {
	// Panic, Replaced and Waiting are as in host.Listener. Without Panic, the fault is the error of the interrupted call.
	Panic    func(d *host.Domain, f *fault.Fault) error
	Replaced func(d *host.Domain)
	Waiting  func()
	// LongFrame is called every few milliseconds of a frame that takes long. Its error ends the game.
	LongFrame func() error
	// Hotkey and Closed report that the player pressed one of the console's keys, or closed a display.
	Hotkey func(key gfx.Hotkey)
	Closed func(display *host.Domain)
	// RunCart reports that the game wants a cartridge of the library to follow this frame. The name is a plain file name.
	RunCart func(name string)
}

// A Session is a console's domains, and the game that runs on them.
type Session struct {
	Host *host.Host
	// Picture and Sound are the gfx and audio domains, with those who observe what they make.
	Picture, Sound *Output
	// Input collects what the next frame will read. The gfx plugin's events go here, and others may add to it.
	Input input.State
	// HasAllKeys gives the console its keys back from a game that reads the keyboard, as a crash screen needs.
	HasAllKeys bool
	// HoldsRewind says that the player holds the key for that.
	HoldsRewind bool
	// Instrument, if set, lets a profiler or a debugger into each program that is linked.
	Instrument func(*vm.Config)
	// Lead is how many frames the pipelined domains may fall behind the game, up to MaxLead.
	// At 0, a frame's captures have been observed when Step returns.
	Lead int

	options   Options
	stdout    *bufio.Writer
	pluginLog pluginLog
	pipelines []*Output // one for each pipelined domain
	// held is what the player holds on each display. The game reads all of them together.
	held map[*host.Domain]input.Held
	game *game // nil until the first Load
	// again is nil unless a past frame is being run again.
	again *repeat
	// frame counts the frames that the VM has finished, through all games.
	frame int64
}

// New makes a session, and starts nothing yet. Cancelling the context interrupts whatever it waits for.
func New(ctx context.Context, options Options) (*Session, error) {
	if options.Contracts == nil {
		options.Contracts = contract.Builtins()
	}
	if options.Keymap == nil {
		options.Keymap, _ = input.NewKeymap(nil) // the usual ones are valid
	}
	if options.Log == nil {
		options.Log = hclog.NewNullLogger()
	}
	if err := checkContracts(options.Contracts); err != nil {
		return nil, err
	}
	s := &Session{options: options, held: map[*host.Domain]input.Held{},
		stdout: bufio.NewWriter(cmp.Or(options.Stdout, io.Discard))}
	s.pluginLog = pluginLog{options.Log, new(atomic.Pointer[gameNames])}
	s.Host = host.New(ctx, listener{s})
	for _, c := range options.Contracts {
		plugins := options.Plugins[c.Domain]
		if len(plugins) == 0 {
			return nil, fmt.Errorf("no plugin is chosen for the %s domain", c.Domain)
		}
		d := s.Host.Add(host.Site{Contract: c, Log: s.pluginLog}, plugins)
		if c.WorksOn == contract.Library {
			d.Path = options.Library
		}
		if c.Pipelined {
			s.pipelines = append(s.pipelines, &Output{Domain: d, session: s})
		}
	}
	s.Picture, s.Sound = s.pipelines[0], s.pipelines[1]
	s.Picture.medium, s.Sound.medium = &picture, &sound
	for _, domain := range slices.Sorted(maps.Keys(options.Chains)) {
		output, err := s.Output(domain)
		if err == nil {
			err = output.addChain(options.Chains[domain])
		}
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

// Output finds the picture or the sound by its domain's name.
func (s *Session) Output(domain string) (*Output, error) {
	for _, output := range []*Output{s.Picture, s.Sound} {
		if output.Contract.Domain == domain {
			return output, nil
		}
	}
	return nil, fmt.Errorf("only gfx and audio take filters and mirrors, not %q", domain)
}

// checkContracts keeps an added contract from claiming what belongs to the five.
func checkContracts(contracts []*contract.Contract) error {
	for i, domain := range contract.Domains {
		if i >= len(contracts) || contracts[i] != contract.Builtin(domain) {
			return fmt.Errorf("the contracts must start with the five built-in ones, and %s is not in its place", domain)
		}
	}
	for _, c := range contracts[len(contract.Domains):] {
		if err := CheckAdded(c); err != nil {
			return err
		}
	}
	return nil
}

// CheckAdded reports why no session can have a contract beside the five.
func CheckAdded(c *contract.Contract) error {
	if c.WorksOn != "" {
		return fmt.Errorf(`the %s contract has "works_on", which only the built-in domains may have`, c.Domain)
	}
	return checkDeclaredEffects(c)
}

// Contracts lists the session's domains, in the order of their indices.
func (s *Session) Contracts() []*contract.Contract { return s.options.Contracts }

// Frame counts the frames that the VM has finished, through all games.
func (s *Session) Frame() int64 { return s.frame }

// FramesDone counts those that have been drawn and mixed too.
func (s *Session) FramesDone() int64 { return min(s.Picture.done, s.Sound.done) }

// Locate fills in the frame in which a fault happened. The picture and the sound may be some frames behind the VM.
func (s *Session) Locate(f *fault.Fault) {
	f.Frame = s.frame
	for _, output := range []*Output{s.Picture, s.Sound} {
		if f.Class() == fault.Panic && !output.isChained() && f.Domain == output.Contract.Domain {
			f.Frame = output.done
		}
	}
}

// Flush writes out the lines that the game has printed.
func (s *Session) Flush() error { return s.stdout.Flush() }

// Close ends every plugin, and frees the game.
func (s *Session) Close() error {
	s.Host.Close()
	return cmp.Or(s.game.free(), s.Flush())
}

// A listener is the session as its host sees it. Its effects are in effects.go.
type listener struct{ *Session }

func (l listener) Panic(d *host.Domain, f *fault.Fault) error {
	if l.Locate(f); l.options.Hooks.Panic == nil {
		return f
	}
	return l.options.Hooks.Panic(d, f)
}

func (l listener) Replaced(d *host.Domain) {
	l.releaseInput(d)
	if l.options.Hooks.Replaced != nil {
		l.options.Hooks.Replaced(d)
	}
}

func (l listener) Removed(d *host.Domain) {
	l.Picture.detach(d)
	l.Sound.detach(d)
	l.releaseInput(d)
}

func (l listener) Waiting() {
	if l.options.Hooks.Waiting != nil {
		l.options.Hooks.Waiting()
	}
}
