package gfx

import (
	"sync"

	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// PadCount is the number of pads.
const PadCount = 4

// Buttons is a set of a pad's buttons.
type Buttons uint16

// The buttons of a pad.
const (
	ButtonUp Buttons = 1 << iota
	ButtonDown
	ButtonLeft
	ButtonRight
	ButtonA
	ButtonB
	ButtonX
	ButtonY
	ButtonL
	ButtonR
	ButtonStart
	ButtonSelect
)

// Hotkey is a key of the console itself, which the game never sees.
type Hotkey string

// The hotkeys, and the keys that the built-in plugins give them.
const (
	HotkeyPause      Hotkey = "pause"      // F5 or P
	HotkeyStep       Hotkey = "step"       // F6 or N
	HotkeyScreenshot Hotkey = "screenshot" // F7
	HotkeyGIF        Hotkey = "gif"        // F8
	HotkeyStats      Hotkey = "stats"      // F3
	HotkeyEscape     Hotkey = "escape"     // Esc
)

// Console is a display's link to the console: its settings, its log, and the way to report
// input. The methods may be called at any time, from any goroutine. Only changes are
// passed on, and whatever is held is let go when the plugin is swapped out.
type Console struct {
	*plugin.Session

	presenter *presenter

	// mutex guards the rest, since a display reports input from goroutines of its own.
	mutex  sync.Mutex
	active bool
	input  input // as the display last gave it
	sent   input
}

type input struct {
	pads    [PadCount]Buttons
	pointer pointer
}

type pointer struct {
	x, y int
	down bool
}

func newConsole(session *plugin.Session) *Console {
	return &Console{Session: session, presenter: newPresenter()}
}

// Pad reports all the buttons that are held on a pad. There is no pad outside 0 to 3.
func (c *Console) Pad(index int, held Buttons) {
	if index >= 0 && index < PadCount {
		c.update(func() { c.input.pads[index] = held })
	}
}

// Pointer reports the pointer, in the screen's pixels. A place outside the screen counts as its edge.
func (c *Console) Pointer(x, y int, down bool) {
	c.update(func() { c.input.pointer = pointer{min(max(x, 0), Width-1), min(max(y, 0), Height-1), down} })
}

// Hotkey reports that a hotkey was pressed.
func (c *Console) Hotkey(key Hotkey) { Effects{c.Session}.Hotkey(string(key)) }

// Quit reports that the player closed the display.
func (c *Console) Quit() { Effects{c.Session}.Quit() }

// Redraw asks for the latest frame to be shown again, as after a resize while the game is paused.
func (c *Console) Redraw() { c.presenter.redraw() }

// WantsEveryFrame reports whether the game runs as fast as the display can show it. The display
// should then not wait for a monitor's refresh.
func (c *Console) WantsEveryFrame() bool { return c.presenter.everyFrame }

func (c *Console) setActive(active bool) {
	c.update(func() { c.active = active })
}

// update makes a change, and sends an event for each difference that it makes to the game.
func (c *Console) update(change func()) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	change()
	current := c.input
	if !c.active {
		current = input{pointer: pointer{x: c.sent.pointer.x, y: c.sent.pointer.y}}
	}
	events := Effects{c.Session}
	for index, held := range current.pads {
		if held != c.sent.pads[index] {
			events.Pad(int64(index), int64(held))
		}
	}
	if at := current.pointer; at != c.sent.pointer {
		events.Pointer(int64(at.x), int64(at.y), at.down)
	}
	c.sent = current
}
