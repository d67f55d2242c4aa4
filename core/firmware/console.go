// Package firmware is the console around the minimal core. It knows the five
// domains: it boots cartridges, keeps the 60 Hz clock, latches input, carries
// out plugins' effects, and takes over with a crash screen after a fault.
//
// To follow a frame, read loop.go and then link.go, which joins the VM to the
// domains. Faults end up in halt.go. Everything runs on the goroutine that
// calls Run; remote.go has the methods that others may call.
package firmware

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/firmware/internal/input"
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// These end a run without being its error.
var (
	errQuit   = errors.New("the user quit")
	errHalted = errors.New("halted by a fault") // which is in the report
)

// A Console is one run: the processes, the files, and one game after another.
type Console struct {
	options Options
	host    *host.Host
	// The domains that the firmware itself speaks to.
	gfx, audio, assets, fs, system *host.Domain

	game *game
	// frame counts the frames that the VM has finished, through all games.
	frame          int64
	picture, sound pipeline
	clock          clock
	stats          stats

	input   input.State
	hotkeys []gfx.Hotkey
	closing bool // the user closed the window
	overlay overlay
	// draining says that the run is over, and only waits for what was already sent.
	draining bool

	report  fault.Report
	stdout  *bufio.Writer
	outputs outputs
	swaps   swaps
	remote  remote
	// saving counts the goroutines that write captures.
	saving sync.WaitGroup
}

// New makes a console. Cancelling the context interrupts it.
func New(ctx context.Context, options Options) (*Console, error) {
	if err := checkEffects(options.Contracts); err != nil {
		return nil, err
	}
	c := &Console{options: options, stdout: bufio.NewWriter(options.Stdout)}
	c.host = host.New(ctx, listener{c})
	for _, contract := range options.Contracts {
		c.host.Add(host.Site{Contract: contract, Log: options.Log}, options.Plugins[contract.Domain])
	}
	c.gfx, c.audio, c.assets, c.fs, c.system = c.domain("gfx"), c.domain("audio"), c.domain("assets"), c.domain("fs"), c.domain("system")
	c.system.Path = options.Folders.Library
	c.gfx.Exact, c.audio.Exact = options.Files.Hashes != "", options.Files.WAV != ""
	c.swaps.scheduled = slices.Clone(options.Swaps)
	slices.SortStableFunc(c.swaps.scheduled, func(a, b ScheduledSwap) int { return cmp.Compare(a.Frame, b.Frame) })
	c.remote.requests, c.remote.ended = make(chan func(), 16), make(chan struct{})
	return c, nil
}

func (c *Console) domain(name string) *host.Domain {
	for _, d := range c.host.Domains {
		if d.Contract.Domain == name {
			return d
		}
	}
	return nil
}

// Run plays a cartridge, and those that it starts. Faults are in the report; the
// error is for what lies outside the taxonomy, such as a file that can't be written.
func (c *Console) Run(cartridge *cart.Cartridge) (*fault.Report, error) {
	defer close(c.remote.ended)
	if err := c.outputs.open(&c.options); err != nil {
		return &c.report, errors.Join(err, c.outputs.close())
	}
	err := c.playAll(cartridge)
	c.abandonSwaps()
	c.host.Close()
	if err == errQuit || err == errHalted {
		err = nil
	}
	c.report.Frames = min(c.picture.done, c.sound.done)
	c.saving.Wait()
	// The report has no outcome for an ordinary error, and "ok" would be a lie.
	interrupted := errors.Is(err, context.Canceled)
	if err != nil && !interrupted {
		c.options.Files.Report = ""
	}
	lost := errors.Join(c.endGame(), c.stdout.Flush(), c.outputs.close(), c.writeResults())
	if interrupted && lost != nil {
		c.options.Log.Error(lost.Error()) // an interrupted command prints no error
	}
	return &c.report, errors.Join(err, lost)
}

func (c *Console) playAll(cartridge *cart.Cartridge) (err error) {
	defer func() {
		if bug := recover(); bug != nil {
			c.options.Log.Error(string(debug.Stack()))
			c.note(fault.New(fault.Internal, fmt.Sprintf("a bug in the console: %v", bug)))
			err = errHalted
		}
	}()
	for {
		next, err := c.play(cartridge)
		if err == errHalted || err == errQuit {
			c.drain()
		}
		if next == nil || err != nil {
			return err
		}
		if err := c.clearDomains(); err != nil {
			return err
		}
		if err := c.endGame(); err != nil {
			return err
		}
		cartridge = next
	}
}

// play runs one game to its end, and gives the cartridge to play next, if any.
func (c *Console) play(cartridge *cart.Cartridge) (*cart.Cartridge, error) {
	err := c.boot(cartridge)
	if err == nil {
		err = c.loop()
	}
	if f, is := errors.AsType[*fault.Fault](err); is {
		err = c.crash(f)
	}
	if home := c.options.Home; errors.Is(err, errUnloadable) && home != nil && home != cartridge {
		c.turnDown(err)
		return home, nil
	}
	if err != nil || c.frame == c.options.Frames {
		return nil, err
	}
	if c.game.next == nil && c.game.quit && cartridge != c.options.Home {
		return c.options.Home, nil
	}
	return c.game.next, nil
}

// attended reports whether somebody can see the screen and press a key.
func (c *Console) attended() bool {
	plugin := c.gfx.Plugin()
	return !c.options.Headless && (!plugin.Builtin || plugin.Name != "headless")
}

// A listener is the console as its host sees it.
type listener struct{ *Console }

// Replaced gives a new process what the console, and not the game, had told the last one.
func (l listener) Replaced(d *host.Domain) {
	switch d {
	case l.gfx:
		l.input.ReleaseAll()
		l.overlay.standIn = l.clock.paused
		l.sendTitle()
		l.sendOverlay()
	case l.audio:
		l.sendPause()
	}
	l.publish()
}
