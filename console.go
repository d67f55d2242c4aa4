package prometeu

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"strings"
	"time"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/input"
	"github.com/prometeu-go/prometeu/core/session"
	"github.com/prometeu-go/prometeu/core/state"
	"github.com/prometeu-go/prometeu/core/storage"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A Console is one game, which runs only when it is stepped. It is for one goroutine at a time.
// Consoles share nothing, so any number can run side by side.
type Console struct {
	options   Options
	cartridge *cart.Cartridge
	folders   storage.Folders
	session   *session.Session
	workspace *storage.Workspace

	screen  gfx.Frame
	sound   [session.SoundSize]byte
	hasQuit bool
	// ended is why no more frames can run, and what every later Step gives.
	ended error
}

// Step runs one frame, a sixtieth of the game's second, and returns when that is drawn and mixed.
// Its error is a *Trap, a *Panic, ErrQuit or ErrClosed, or that of Options.Stdout. After one, Step gives the same again.
func (c *Console) Step() error {
	if c.ended == nil {
		c.ended = classify(c.step())
	}
	return c.ended
}

func (c *Console) step() error {
	if err := c.session.Host.Poll(); err != nil {
		return err
	}
	if c.hasQuit || c.session.HasQuit() {
		return ErrQuit
	}
	_, err := c.session.Step()
	if f, isFault := errors.AsType[*fault.Fault](err); isFault && f.Class() == fault.Trap {
		c.session.Locate(f)
		_ = c.session.AbortFrame() // the game's last lines are printed, and the Trap is what matters
	}
	return err
}

// recoverDomain starts a failed plugin again, for as long as that can help.
func (c *Console) recoverDomain(d *host.Domain, f *fault.Fault) error {
	for c.options.Recover && !d.KeepsCrashing() {
		c.options.Log.Error(strings.TrimSuffix(f.Describe(), "\n"))
		if d.Respawn() == nil {
			d.Resume()
			return nil
		}
	}
	return f
}

// Frame counts the frames that have been stepped.
func (c *Console) Frame() int64 { return c.session.Frame() }

// Title is the game's name.
func (c *Console) Title() string { return c.cartridge.Manifest.Title }

// Screen gives a copy of the last finished frame, 320 x 180, which is black before the first. It is a *gfx.Frame.
func (c *Console) Screen() image.Image { return new(c.screen) }

// Samples gives a copy of that frame's sound: 800 samples at 48 kHz, left and right in turn.
func (c *Console) Samples() []int16 {
	samples := make([]int16, len(c.sound)/2)
	_, _ = binary.Decode(c.sound[:], binary.LittleEndian, samples) // the sizes fit
	return samples
}

// SetPad holds these buttons, and no others, on one of the pads 0 to 3, from the next Step on.
func (c *Console) SetPad(index int, held gfx.Buttons) {
	c.session.Hold(nil, func(all *input.Held) { all.SetPad(int64(index), int64(held)) })
}

// SetPointer puts the pointer on a pixel of the screen, from the next Step on.
func (c *Console) SetPointer(x, y int, down bool) {
	c.session.Input.MovePointer(int64(x), int64(y))
	c.session.Hold(nil, func(all *input.Held) { all.SetMouse(0, down) })
}

// SetKey holds a key, or lets it go, from the next Step on. The usual keys are the pads' buttons too.
func (c *Console) SetKey(key gfx.Key, down bool) {
	c.session.Hold(nil, func(all *input.Held) { all.SetKey(key, down) })
}

// Type enters text, for the next Step.
func (c *Console) Type(text string) { c.session.Input.Type(text) }

// Swap replaces a domain's plugin between two frames, unnoticed by the game. After an error the old one serves on.
// A domain that works on files can be swapped only if Options chose its plugin, since the reference keeps them in memory.
func (c *Console) Swap(domain string, next Plugin) error {
	if c.ended != nil {
		return c.ended
	}
	plugin, err := next.resolve(domain, "", c.session.Contracts())
	if err != nil {
		return err
	}
	d := c.session.Host.Domain(domain)
	if d.Contract.Path != "" && !d.Contract.OutlivesGames() && !c.needsPath(d.Contract) {
		return fmt.Errorf("the files of %s are in memory, where no other plugin can reach them; choose its plugin in Options", domain)
	}
	var refusal error
	swap := d.BeginSwap(plugin, func(_ time.Duration, err error) { refusal = err })
	if c.ended = classify(swap.Advance(wire.Forever)); c.ended != nil {
		return c.ended
	}
	return refusal
}

// Close ends the game and its plugins. Screen, Samples and Frame still give the last frame.
func (c *Console) Close() (err error) {
	if c.ended == ErrClosed {
		return nil
	}
	c.ended = ErrClosed
	if c.session != nil {
		err = c.session.Close()
	}
	if c.workspace != nil {
		err = errors.Join(err, c.workspace.Close())
	}
	return err
}

// SaveState gives the game as it is before its next frame, in the format of --save-state.
func (c *Console) SaveState() ([]byte, error) {
	if c.ended != nil {
		return nil, c.ended
	}
	saved, err := c.session.Snapshot()
	if err != nil {
		return nil, c.endUnlessRefused(err)
	}
	return saved.Encode(), nil
}

// LoadState puts the game in a saved state. One that is damaged, or another game's, is refused, and the game goes on as it was.
func (c *Console) LoadState(encoded []byte) error {
	saved, err := state.Decode(encoded)
	if c.ended != nil || err != nil {
		return cmp.Or(c.ended, err)
	}
	return c.endUnlessRefused(c.session.Restore(saved))
}

func (c *Console) endUnlessRefused(err error) error {
	if session.IsRefusal(err) {
		return errors.New(err.Error()) // It may hold a plugin's fault, which was no Panic.
	}
	c.ended = classify(err)
	return c.ended
}
