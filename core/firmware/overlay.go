package firmware

import (
	"path/filepath"
	"time"

	"github.com/prometeu-go/prometeu/core/firmware/internal/capture"
	"github.com/prometeu-go/prometeu/core/firmware/internal/screen"
	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// An overlay is what the console shows over the game. It is never among the game's pixels.
type overlay struct {
	crash *gfx.Frame // covers everything
	halts int        // how many crash screens are waiting, one within another
	// standIn shows the last captured frame, for a gfx plugin that came during a pause and has drawn none.
	standIn bool

	stats       string // empty unless they are turned on
	problem     string
	notice      string
	noticeUntil time.Time
	sent        screen.Panels
}

// attend serves the user between frames, and on a crash screen: other goroutines' requests, swaps and keys.
func (c *Console) attend() error {
	for len(c.remote.requests) > 0 {
		(<-c.remote.requests)()
	}
	if err := c.advanceSwaps(); err != nil {
		return err
	}
	for _, key := range c.hotkeys {
		c.pressHotkey(key)
	}
	c.hotkeys = c.hotkeys[:0]
	if c.closing {
		return errQuit
	}
	if c.panels() != c.overlay.sent {
		c.sendOverlay()
	}
	return c.stdout.Flush()
}

func (c *Console) pressHotkey(key gfx.Hotkey) {
	switch key {
	case gfx.HotkeyPause:
		c.clock.paused = !c.clock.paused
		c.sendPause()
	case gfx.HotkeyStep:
		c.clock.paused = true
		c.clock.steps++
		c.sendPause()
	case gfx.HotkeyStats:
		c.toggleStats()
	case gfx.HotkeyScreenshot:
		frame := c.outputs.last
		if c.overlay.crash != nil {
			frame = *c.overlay.crash
		}
		c.saveCapture("Screenshot", ".png", func(path string) error { return capture.WritePNG(path, &frame) })
	case gfx.HotkeyGIF:
		c.saveCapture("Clip", ".gif", c.outputs.clip.Last(keyClipSeconds).WriteGIF)
	case gfx.HotkeyEscape:
		c.game.quit = true
	}
}

// saveCapture writes a file aside, so that the game doesn't wait for it.
func (c *Console) saveCapture(what, extension string, write func(path string) error) {
	path := filepath.Join(c.options.Folders.Captures, stampedName()+extension)
	c.notify(what + " taken")
	c.saving.Go(func() {
		if err := write(path); err != nil {
			c.options.Log.Error(err.Error())
			return
		}
		c.options.Log.Info("saved " + path)
	})
}

func stampedName() string { return time.Now().Format("2006-01-02-150405.000") }

// notify shows a few words for a moment.
func (c *Console) notify(text string) {
	c.overlay.notice, c.overlay.noticeUntil = text, time.Now().Add(2*time.Second)
}

func (c *Console) panels() screen.Panels {
	panels := screen.Panels{Stats: c.overlay.stats, Problem: c.overlay.problem}
	if c.overlay.notice != "" && time.Now().After(c.overlay.noticeUntil) {
		c.overlay.notice = ""
	}
	if panels.Notice = c.overlay.notice; panels.Notice == "" && c.clock.paused {
		panels.Notice = "Paused"
	}
	return panels
}

// showCrash covers the game with a crash screen and holds its sound, or with nil gives both back.
func (c *Console) showCrash(crash *gfx.Frame) {
	c.overlay.crash = crash
	c.sendOverlay()
	c.sendPause()
}

func (c *Console) sendOverlay() {
	c.overlay.sent = c.panels()
	picture := c.overlay.sent.Draw()
	if c.overlay.crash != nil {
		picture = screen.WithProblem(c.overlay.crash, c.overlay.problem)
	} else if c.overlay.standIn {
		covered := c.outputs.last
		if picture != nil {
			covered.Cover(picture)
		}
		picture = &covered
	}
	var pixels []byte
	if picture != nil {
		pixels = picture.Bytes()
	}
	var batch gfx.Batch
	batch.Overlay(pixels)
	c.gfx.Tell(batch)
}

func (c *Console) sendTitle() {
	const longest = 200
	title := c.game.cartridge.Manifest.Title
	var batch gfx.Batch
	batch.Title(wire.PrintableLine(title[:min(len(title), longest)]))
	c.gfx.Tell(batch)
}

func (c *Console) sendPause() {
	var batch audio.Batch
	batch.Pause(c.clock.paused || c.overlay.crash != nil)
	c.audio.Tell(batch)
}
