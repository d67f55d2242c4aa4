package firmware

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/firmware/internal/screen"
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// note adds a fault to the report, and prints it.
func (c *Console) note(f *fault.Fault) {
	// The picture and the sound may be some frames behind the VM.
	switch f.Frame = c.frame; {
	case f.Class() == fault.Trap:
	case f.Domain == c.gfx.Contract.Domain:
		f.Frame = c.picture.done
	case f.Domain == c.audio.Contract.Domain:
		f.Frame = c.sound.done
	}
	c.report.Faults = append(c.report.Faults, f)
	_ = c.stdout.Flush() // the game's last lines come first; an error shows at the next Flush
	c.options.Log.Error(strings.TrimSuffix(f.Describe(), "\n"))
	c.publish()
}

// crash takes over from a game that can't go on: it Trapped, or a plugin failed to start for it.
// It returns nil if the user wants to play on.
func (c *Console) crash(f *fault.Fault) error {
	c.game.next = nil // a game that it asked for starts when the frame ends, and this one never did
	// Calls made before the fault still take effect. The tick clears the half-drawn frame, out of sight.
	f.Frame = c.frame
	c.showCrash(screen.Crash(f, false))
	defer c.showCrash(nil)
	for _, d := range []*host.Domain{c.gfx, c.audio} {
		if d.Serving() {
			tick(d, c.frame, false, nil)
		}
	}
	err := c.settle()
	c.note(f)
	if err != nil {
		return err
	}
	if f.Class() == fault.Trap {
		c.recordTrap(f)
	}
	if c.gfx.Process() == nil {
		return errHalted
	}
	if err := c.awaitChoice(func() bool { return c.game.next != nil }); err != nil {
		return err
	}
	f.Recovered = true
	if c.game.next == nil {
		c.game.next = c.game.cartridge
	}
	return nil
}

// Panic has a domain serve again, by itself with --recover and otherwise when the user says so.
// It runs inside whichever call noticed the failure, and that call then goes on as if nothing had happened.
func (l listener) Panic(d *host.Domain, f *fault.Fault) error {
	if l.draining {
		return errHalted
	}
	var mended []*fault.Fault
	for {
		l.note(f)
		mended = append(mended, f)
		if failed := d.Plugin().Name; d.KeepsCrashing() && d.FallBack() {
			l.options.Log.Warn(fmt.Sprintf("the %s plugin %s keeps crashing; using %s instead", f.Domain, failed, d.Plugin().Name))
		}
		if !l.options.Recover || d.KeepsCrashing() {
			if err := l.haltOnPanic(d, f); err != nil {
				return err
			}
		}
		if d.Process() != nil {
			break
		}
		err := d.Respawn()
		if err == nil {
			break
		}
		if f, err = respawnFault(d, err); err != nil {
			return err
		}
	}
	d.Resume()
	for _, f := range mended {
		f.Recovered = true
	}
	return nil
}

// respawnFault makes a Panic of whatever kept a plugin from starting again, unless it was an interruption.
func respawnFault(d *host.Domain, err error) (*fault.Fault, error) {
	if f, is := errors.AsType[*fault.Fault](err); is {
		return f, nil
	}
	if errors.Is(err, context.Canceled) {
		return nil, err
	}
	f := fault.OfPlugin(err)
	f.Domain, f.Plugin = d.Contract.Domain, d.Plugin().Name
	return f, nil
}

// haltOnPanic shows the Panic screen until the user resumes, or swaps a plugin in.
func (c *Console) haltOnPanic(d *host.Domain, f *fault.Fault) error {
	// A gfx plugin that dies of showing the screen would otherwise be restarted for ever.
	// Short of that, each domain may have a screen waiting, over a Trap's.
	const spareHalts = 4
	if !c.attended() {
		return errHalted
	}
	if c.overlay.halts >= len(c.host.Domains)+spareHalts {
		c.options.Log.Error("plugins keep failing while the Panic screen shows, so the console ends")
		return errHalted
	}
	defer c.showCrash(c.overlay.crash)
	c.showCrash(screen.Crash(f, true))
	for c.gfx.Process() == nil {
		switch err := c.gfx.Respawn(); {
		case errors.Is(err, context.Canceled):
			return err
		case err != nil && c.gfx.KeepsCrashing():
			c.options.Log.Error("the Panic screen can't be shown: " + host.Reason(err))
			if !c.gfx.FallBack() {
				return errHalted
			}
		}
	}
	return c.awaitChoice(d.Serving)
}

// awaitChoice holds a crash screen until the user goes on, or something else has resolved the fault.
func (c *Console) awaitChoice(resolved func() bool) error {
	c.overlay.halts++
	defer func() { c.overlay.halts-- }()
	defer c.clock.restart()
	c.input.Consume(gfx.ButtonStart | gfx.ButtonSelect)
	for !resolved() {
		if !c.attended() || slices.Contains(c.hotkeys, gfx.HotkeyEscape) || c.input.Consume(gfx.ButtonSelect) {
			c.hotkeys = nil
			return c.leaveCrashScreen()
		}
		if c.input.Consume(gfx.ButtonStart) {
			break
		}
		if err := c.attend(); err != nil {
			return err
		}
		if err := c.host.Idle(time.Now().Add(frameTime)); err != nil {
			return err
		}
	}
	return nil
}

// leaveCrashScreen ends the run, unless a game has crashed that the hub started.
func (c *Console) leaveCrashScreen() error {
	home, fatal := c.options.Home, c.report.Fatal()
	if home == nil || home == c.game.cartridge || !c.attended() || fatal.Class() != fault.Trap {
		return errHalted
	}
	c.game.next = home
	return nil
}
