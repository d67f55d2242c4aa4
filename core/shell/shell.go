// Package shell is what a player meets around a game: the 60 Hz clock, the console's own keys,
// overlays, crash screens, and the way from the hub to a game and back.
//
// A Shell steps a session, and is the one place that knows of time and of the player. Its parts are
// small types of their own: the clock says when a frame starts, the overlay what lies over it, and
// outputs which files observe it.
//
// To follow a run, read shell.go, game.go and loop.go in that order. Faults end up in crash.go. Everything
// runs on the goroutine that calls Run; remote.go has the methods that others may call.
package shell

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/hashicorp/go-hclog"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/session"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// These end a run without being its error.
var (
	errQuit   = errors.New("the user quit")
	errHalted = errors.New("halted by a fault") // which is in the report
)

// A Shell is one run: the plugins, the files, and one game after another.
type Shell struct {
	options Options
	session *session.Session
	game    *game

	clock   clock
	overlay overlay
	stats   stats
	outputs *outputs
	swaps   schedule
	remote  remote
	report  fault.Report

	hotkeys       []gfx.Hotkey // pressed, and not yet acted on
	closing       bool         // the user closed the window
	closedMirrors []*host.Domain
	slots         slots
	tappedRewind  bool
	// scriptStart is the frame from which the script's own count.
	scriptStart int64
	// failure is what went wrong in a request from another goroutine, and ends the game.
	failure error
	// screens counts the crash screens that wait for the player, one within another.
	screens int
	// draining says that the run is over, and only waits for what was already sent.
	draining bool
}

// New makes a shell. Cancelling the context interrupts it.
func New(ctx context.Context, options Options) (*Shell, error) {
	if options.Log == nil {
		options.Log = hclog.NewNullLogger()
	}
	s := &Shell{options: options}
	var err error
	s.session, err = session.New(ctx, session.Options{
		Contracts: options.Contracts, Plugins: options.Plugins, Chains: options.Chains, Renderers: options.Renderers,
		StandIn: options.StandIn, Rewind: options.Rewind, Stdout: options.Stdout, Log: options.Log,
		Library: options.Folders.Library, Budget: options.Budget, Deny: options.Deny, Keymap: options.Keymap,
		Hooks: session.Hooks{
			Panic: s.recoverDomain, Replaced: s.pluginReplaced, Waiting: s.beginRequestedSwaps, LongFrame: s.duringLongFrame,
			Hotkey: s.queueHotkey, Closed: s.displayClosed, RunCart: s.runCart,
		},
	})
	if err != nil {
		return nil, err
	}
	if s.swaps, err = newSchedule(s.session, options); err != nil {
		return nil, err
	}
	s.outputs = newOutputs(s.session, &s.options)
	s.outputs.last.Needed = s.needsScreenshot
	s.overlay = overlay{picture: s.session.Picture, sound: s.session.Sound, lastFrame: &s.outputs.last.Frame,
		volume: 100 - options.Attenuation, gamepadMappings: options.GamepadMappings}
	s.stats.domains = s.session.Host.Domains
	s.remote.open()
	if s.clock.pacer = options.Pacer; options.Pacer == nil {
		s.clock.pacer = new(wallClock)
	}
	if options.Observe != nil {
		options.Observe(s.session)
	}
	return s, nil
}

// Run plays a cartridge, and those that it starts. Faults are in the report; the
// error is for what lies outside the taxonomy, such as a file that can't be written.
func (s *Shell) Run(cartridge *cart.Cartridge) (*fault.Report, error) {
	defer close(s.remote.ended)
	if err := s.outputs.open(); err != nil {
		return &s.report, errors.Join(err, s.outputs.close())
	}
	err := s.playAll(cartridge)
	closeErr := s.session.Close()
	if err == errQuit || err == errHalted {
		err = nil
	}
	for _, missed := range s.options.States {
		s.options.Log.Warn(fmt.Sprintf("%s is not written, since the game never came to frame %d", missed.Path, missed.Frame))
	}
	s.report.Frames = s.session.FramesDone()
	// The report has no outcome for an ordinary error, and "ok" would be a lie.
	interrupted := errors.Is(err, context.Canceled)
	if err != nil && !interrupted {
		s.options.Files.Report = ""
	}
	lost := errors.Join(closeErr, s.endGame(), s.outputs.close(), s.outputs.writeResults(&s.report))
	if interrupted && lost != nil {
		s.options.Log.Error(lost.Error()) // an interrupted command prints no error
	}
	return &s.report, errors.Join(err, lost)
}

func (s *Shell) playAll(cartridge *cart.Cartridge) (err error) {
	defer func() {
		if bug := recover(); bug != nil {
			s.options.Log.Error(string(debug.Stack()))
			s.reportFault(fault.New(fault.Internal, fmt.Sprintf("a bug in the console: %v", bug)))
			err = errHalted
		}
	}()
	for {
		next, err := s.play(cartridge)
		if err == errHalted || err == errQuit {
			s.drain()
		}
		if next == nil || err != nil {
			return err
		}
		if err := s.session.Unload(); err != nil {
			return err
		}
		if err := s.endGame(); err != nil {
			return err
		}
		cartridge = next
	}
}

// drain is for a run that is over: the surviving domains finish the frames and
// lines that they were sent, and a fault among them changes nothing any more.
func (s *Shell) drain() {
	s.draining = true
	for _, d := range s.session.Host.All() {
		if d.Role != host.Mirror {
			_ = d.Settle()
		}
	}
}

// isInteractive reports whether somebody can see the screen and press a key.
func (s *Shell) isInteractive() bool {
	return !s.options.Headless && slices.ContainsFunc(s.session.Picture.Devices(), func(display *host.Domain) bool {
		plugin := display.Plugin()
		return !plugin.Builtin || plugin.Name != "headless"
	})
}

// displayClosed ends the run, unless the player has closed only a mirror.
func (s *Shell) displayClosed(display *host.Domain) {
	if display.Role != host.Mirror {
		s.closing = true
	} else if !slices.Contains(s.closedMirrors, display) {
		s.closedMirrors = append(s.closedMirrors, display)
	}
}

// pluginReplaced gives a new plugin what the console, and not the game, had told the last one.
func (s *Shell) pluginReplaced(d *host.Domain) {
	s.overlay.resend(d)
	s.adaptToDisplay()
	s.publishStatus()
}

// adaptToDisplay sets what depends on whether a player is there, which a swap can change.
func (s *Shell) adaptToDisplay() {
	isInteractive := s.isInteractive()
	// A player feels each frame of lead as lag. With nobody to feel it, a longer
	// lead lets each process work in runs, and wakes it less often.
	if s.session.Lead = 1; !s.options.Paced && !isInteractive {
		s.session.Lead = session.MaxLead
	}
	s.outputs.setLive(s.options.Paced && isInteractive)
}
