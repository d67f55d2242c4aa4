package shell

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/session"
	"github.com/prometeu-go/prometeu/core/shell/internal/screen"
	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// An overlay is what the console, and not the game, tells the display and the speaker: the title, what lies
// over the picture, and whether the sound is held. None of it is in the journal or among the game's pixels.
type overlay struct {
	picture, sound *session.Output
	lastFrame      *gfx.Frame

	title           string
	icon            []byte
	gamepadMappings string
	paused          bool
	// The sound is held too while the game is rewound, or hurried through a replay.
	isRewinding, isHurried bool
	// volume is in percent.
	volume  int
	isMuted bool
	// cover hides the whole game and holds its sound. It is a crash screen or a question.
	cover *gfx.Frame
	// showsLastFrame is for a gfx plugin that came during a pause, and has drawn nothing yet.
	showsLastFrame bool

	stats       string // empty unless they are turned on
	problem     string // why a rebuild failed
	notice      string
	noticeUntil time.Time
	sent        screen.Panels
}

func (o *overlay) setTitle(title string) {
	const longest = 200
	o.title = wire.PrintableLine(title[:min(len(title), longest)])
	o.sendTitle()
}

func (o *overlay) setIcon(icon []byte) {
	if !bytes.Equal(icon, o.icon) {
		o.icon = icon
		o.sendIcon()
	}
}

func (o *overlay) setPaused(paused bool) {
	o.paused = paused
	o.sendPause()
}

// setRewinding keeps the last frame on the display, until the game draws another.
func (o *overlay) setRewinding(isRewinding bool) {
	if isRewinding != o.isRewinding {
		o.isRewinding, o.showsLastFrame = isRewinding, true
		o.sendPicture()
		o.sendPause()
	}
}

func (o *overlay) setHurried(isHurried bool) {
	if isHurried != o.isHurried {
		o.isHurried = isHurried
		o.sendPause()
	}
}

// setCover covers the game, or with nil gives it back.
func (o *overlay) setCover(cover *gfx.Frame) {
	o.cover = cover
	o.sendPicture()
	o.sendPause()
}

// notify shows a few words for a moment.
func (o *overlay) notify(text string) {
	o.notice, o.noticeUntil = text, time.Now().Add(2*time.Second)
}

// refresh sends the panels if they have changed.
func (o *overlay) refresh() {
	if o.panels() != o.sent {
		o.sendPicture()
	}
}

// frameDrawn is told that the gfx plugin has a picture of its own.
func (o *overlay) frameDrawn() {
	if o.showsLastFrame {
		o.showsLastFrame = false
		o.sendPicture()
	}
}

// resend tells a domain's new plugin all that the last one was told.
func (o *overlay) resend(d *host.Domain) {
	switch {
	case slices.Contains(o.picture.Devices(), d):
		o.showsLastFrame = o.paused
		o.sendTitle()
		if len(o.icon) > 0 {
			o.sendIcon()
		}
		o.sendPicture()
		if o.gamepadMappings != "" {
			var batch gfx.Batch
			batch.GamepadMappings(o.gamepadMappings)
			tellDevices(o.picture, gfx.CallGamepadMappings, batch)
		}
	case slices.Contains(o.sound.Devices(), d):
		o.sendVolume()
		o.sendPause()
	}
}

func (o *overlay) panels() screen.Panels {
	if o.notice != "" && time.Now().After(o.noticeUntil) {
		o.notice = ""
	}
	panels := screen.Panels{Stats: o.stats, Problem: o.problem, Notice: o.notice}
	if o.isRewinding {
		panels.Notice = "Rewinding"
	} else if panels.Notice == "" && o.paused {
		panels.Notice = "Paused"
	}
	return panels
}

func (o *overlay) sendPicture() {
	o.sent = o.panels()
	picture := o.sent.Draw()
	if o.cover != nil {
		picture = screen.WithProblem(o.cover, o.problem)
	} else if o.showsLastFrame {
		covered := *o.lastFrame
		copy(covered.Bytes(), o.picture.Finished())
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
	tellDevices(o.picture, gfx.CallOverlay, batch)
}

func (o *overlay) sendTitle() {
	var batch gfx.Batch
	batch.Title(o.title)
	tellDevices(o.picture, gfx.CallTitle, batch)
}

func (o *overlay) sendIcon() {
	var batch gfx.Batch
	batch.Icon(o.icon)
	tellDevices(o.picture, gfx.CallIcon, batch)
}

// tellDevices sends a command to each display or speaker that has it.
func tellDevices(output *session.Output, call int, command []byte) {
	for _, device := range output.Devices() {
		if device.Serves(call) {
			device.Tell(command)
		}
	}
}

func (o *overlay) sendPause() {
	var batch audio.Batch
	batch.Pause(o.paused || o.cover != nil || o.isRewinding || o.isHurried)
	tellDevices(o.sound, audio.CallPause, batch)
}

func (o *overlay) changeVolume(key gfx.Hotkey) {
	const step = 10
	switch o.isMuted = key == gfx.HotkeyMute && !o.isMuted; key {
	case gfx.HotkeyQuieter:
		o.volume = max(o.volume-step, 0)
	case gfx.HotkeyLouder:
		o.volume = min(o.volume+step, 100)
	}
	if o.sendVolume(); o.isMuted {
		o.notify("Muted")
	} else {
		o.notify(fmt.Sprintf("Volume %d%%", o.volume))
	}
}

func (o *overlay) sendVolume() {
	// Loudness follows the square of a level more evenly than the level itself.
	level := int64(o.volume * o.volume * 255 / 10_000)
	if o.isMuted {
		level = 0
	}
	var batch audio.Batch
	batch.MasterVolume(level)
	tellDevices(o.sound, audio.CallMasterVolume, batch)
}
