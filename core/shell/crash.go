package shell

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/shell/internal/screen"
	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// reportFault adds a fault to the report, and prints it.
func (s *Shell) reportFault(f *fault.Fault) {
	s.session.Locate(f)
	s.report.Faults = append(s.report.Faults, f)
	_ = s.session.Flush() // the game's last lines come first; an error shows at the next Flush
	s.options.Log.Error(strings.TrimSuffix(f.Describe(), "\n"))
	s.publishStatus()
}

// CrashScreen draws the screen of the fault that ended a run.
func CrashScreen(f *fault.Fault) *gfx.Frame { return screen.Crash(f, f.Plugin != "") }

// crash takes over from a game that can't go on: it Trapped, or a plugin failed to start for it.
// It returns nil if the user wants to play on.
func (s *Shell) crash(f *fault.Fault) error {
	g := s.game
	g.next = nil // a game that it asked for starts when the frame ends, and this one never did
	s.session.Locate(f)
	s.overlay.setCover(screen.Crash(f, false))
	defer s.overlay.setCover(nil)
	err := s.session.AbortFrame()
	s.reportFault(f)
	if err != nil {
		return err
	}
	if f.Class() == fault.Trap {
		s.outputs.recordTrap(&s.report, s.isInteractive())
	}
	if s.session.Picture.Device().Endpoint() == nil || s.session.Picture.Endpoint() == nil {
		return errHalted
	}
	if err := s.holdCrashScreen(func() bool { return g.next != nil }); err != nil {
		return err
	}
	f.Recovered = true
	if g.next == nil {
		g.next = g.cartridge
	}
	return nil
}

// recoverDomain has a domain serve again after a Panic, by itself with --recover and otherwise when the user says so.
// It runs inside whichever call noticed the failure, and that call then goes on as if nothing had happened.
func (s *Shell) recoverDomain(d *host.Domain, f *fault.Fault) error {
	if s.draining {
		return errHalted
	}
	var recovered []*fault.Fault
	for {
		s.reportFault(f)
		recovered = append(recovered, f)
		if failed := d.Plugin().Name; d.KeepsCrashing() && d.FallBack() {
			s.options.Log.Warn(fmt.Sprintf("the %s plugin %s keeps crashing; using %s instead", f.Domain, failed, d.Plugin().Name))
		}
		if (d.Role == host.Filter || d.Role == host.Mirror) && d.KeepsCrashing() {
			s.options.Log.Warn(fmt.Sprintf("%s keeps crashing, so it is dropped and the game goes on", d.Culprit(d.Plugin().Name)))
			s.removeStage(d)
		} else if !s.options.Recover || d.KeepsCrashing() {
			if err := s.haltOnPanic(d, f); err != nil {
				return err
			}
		}
		if d.Endpoint() != nil || d.IsRemoved() {
			break
		}
		err := d.Respawn()
		if err == nil {
			break
		}
		if f, err = d.StartFault(err); err != nil {
			return err
		}
	}
	d.Resume()
	for _, f := range recovered {
		f.Recovered = true
	}
	return nil
}

// haltOnPanic shows the Panic screen until the user resumes, or swaps a plugin in.
func (s *Shell) haltOnPanic(d *host.Domain, f *fault.Fault) error {
	// A gfx plugin that dies of showing the screen would otherwise be restarted for ever.
	// Short of that, each domain may have a screen waiting, over a Trap's.
	const spareScreens = 4
	if !s.isInteractive() {
		return errHalted
	}
	if s.screens >= len(s.session.Host.All())+spareScreens {
		s.options.Log.Error("plugins keep failing while the Panic screen shows, so the console ends")
		return errHalted
	}
	defer s.overlay.setCover(s.overlay.cover)
	s.overlay.setCover(screen.Crash(f, true))
	for display := s.session.Picture.Device(); display.Endpoint() == nil; {
		switch err := display.Respawn(); {
		case errors.Is(err, context.Canceled):
			return err
		case err != nil && display.KeepsCrashing():
			s.options.Log.Error("the Panic screen can't be shown: " + host.Reason(err))
			if !display.FallBack() {
				return errHalted
			}
		}
	}
	return s.holdCrashScreen(func() bool { return d.Serving() || d.IsRemoved() })
}

// holdCrashScreen returns nil when the user goes on, or something else has resolved the fault.
// Leaving the screen ends the run, unless a game has Trapped that the hub started.
func (s *Shell) holdCrashScreen(resolved func() bool) error {
	goOn, err := s.awaitChoice(resolved)
	if goOn || err != nil {
		return err
	}
	home := s.options.Home
	if home == nil || home == s.game.cartridge || !s.isInteractive() || s.report.Fatal().Class() != fault.Trap {
		return errHalted
	}
	s.game.next = home
	return nil
}

// ask shows a question before a game boots. With nobody to see it, the answer is no.
func (s *Shell) ask(question string) (yes bool, err error) {
	if err := s.session.StartDevices(); err != nil {
		return false, err
	}
	defer s.overlay.setCover(nil)
	s.overlay.setCover(screen.Question(question))
	return s.awaitChoice(func() bool { return false })
}

// awaitChoice gives true for Enter or Start, or once the matter is resolved, and false for Esc or Select, or with nobody there.
func (s *Shell) awaitChoice(resolved func() bool) (bool, error) {
	s.screens, s.session.HasAllKeys = s.screens+1, true
	defer func() { s.screens, s.session.HasAllKeys = s.screens-1, s.screens > 1 }()
	defer s.clock.restart()
	input := &s.session.Input
	input.Consume(gfx.ButtonStart | gfx.ButtonSelect)
	for !resolved() {
		if !s.isInteractive() || slices.Contains(s.hotkeys, gfx.HotkeyEscape) || input.Consume(gfx.ButtonSelect) {
			s.hotkeys = nil
			return false, nil
		}
		if input.Consume(gfx.ButtonStart) {
			break
		}
		if err := s.handleEvents(); err != nil {
			return false, err
		}
		if err := s.session.Host.Idle(time.Now().Add(frameTime)); err != nil {
			return false, err
		}
	}
	return true, nil
}
