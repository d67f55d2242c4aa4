package gfx

import (
	"math"
	"slices"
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

// The hotkeys, and their usual keys.
const (
	HotkeyPause      Hotkey = "pause"      // F5 or P
	HotkeyStep       Hotkey = "step"       // F6 or N
	HotkeyScreenshot Hotkey = "screenshot" // F7
	HotkeyGIF        Hotkey = "gif"        // F8
	HotkeyStats      Hotkey = "stats"      // F3
	HotkeyEscape     Hotkey = "escape"     // F10 or Esc
	HotkeyMute       Hotkey = "mute"       // F9
	HotkeyQuieter    Hotkey = "quieter"    // -
	HotkeyLouder     Hotkey = "louder"     // =
	HotkeySave       Hotkey = "save"       // F1
	HotkeyLoad       Hotkey = "load"       // F2
	HotkeySlot       Hotkey = "slot"       // F12
	HotkeyRewind     Hotkey = "rewind"     // F4 or R
)

// Hotkeys lists them.
var Hotkeys = []Hotkey{
	HotkeyPause, HotkeyStep, HotkeyScreenshot, HotkeyGIF, HotkeyStats, HotkeyEscape, HotkeyMute, HotkeyQuieter, HotkeyLouder,
	HotkeySave, HotkeyLoad, HotkeySlot, HotkeyRewind,
}

// Repeats reports whether holding the key presses it again and again.
func (h Hotkey) Repeats() bool { return h == HotkeyStep || h == HotkeyQuieter || h == HotkeyLouder }

// A Gamepad is the analog part of a pad. A stick runs from -1 to 1, rightward and downward, and a trigger from 0 to 1.
type Gamepad struct {
	Connected                                               bool
	LeftX, LeftY, RightX, RightY, LeftTrigger, RightTrigger float64
}

// MouseButton is one of the mouse's buttons beside the left, which is the pointer's.
type MouseButton int

// The other buttons.
const (
	MouseRight MouseButton = 1 + iota
	MouseMiddle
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
	pads     [PadCount]Buttons
	gamepads [PadCount]Gamepad
	pointer  pointer
	mouse    [MouseMiddle + 1]bool
	keys     []Key // never changed in place, since input and sent share it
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

// Gamepad reports a pad's sticks and triggers, and whether it has a gamepad at all.
func (c *Console) Gamepad(index int, state Gamepad) {
	if index >= 0 && index < PadCount {
		c.update(func() { c.input.gamepads[index] = state })
	}
}

// Mouse reports the right or the middle button.
func (c *Console) Mouse(button MouseButton, down bool) {
	if button == MouseRight || button == MouseMiddle {
		c.update(func() { c.input.mouse[button] = down })
	}
}

// Wheel reports notches of the mouse's wheel, which are positive away from the player.
func (c *Console) Wheel(notches int) {
	if notches != 0 {
		Effects{c.Session}.Wheel(int64(notches))
	}
}

// Key reports a key, and one that is down already as repeating. The console maps keys to the pads
// and to its hotkeys, so a display with a keyboard reports nothing else of it but Text.
func (c *Console) Key(key Key, down bool) {
	c.update(func() {
		switch wasDown := slices.Contains(c.input.keys, key); {
		case down && wasDown:
			Effects{c.Session}.Key(string(key), true, true)
		case down:
			c.input.keys = append(slices.Clone(c.input.keys), key)
		default:
			c.input.keys = slices.DeleteFunc(slices.Clone(c.input.keys), func(other Key) bool { return other == key })
		}
	})
}

// Text reports characters that the player typed.
func (c *Console) Text(typed string) { Effects{c.Session}.Text(typed) }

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
	for index, pad := range current.gamepads {
		if pad != c.sent.gamepads[index] {
			scaled := func(tilt float64) int64 { return int64(math.Round(tilt * math.MaxInt16)) }
			events.Gamepad(int64(index), pad.Connected, scaled(pad.LeftX), scaled(pad.LeftY),
				scaled(pad.RightX), scaled(pad.RightY), scaled(pad.LeftTrigger), scaled(pad.RightTrigger))
		}
	}
	for button, down := range current.mouse {
		if down != c.sent.mouse[button] {
			events.Mouse(int64(button), down)
		}
	}
	for _, key := range slices.Concat(c.sent.keys, current.keys) {
		if down := slices.Contains(current.keys, key); down != slices.Contains(c.sent.keys, key) {
			events.Key(string(key), down, false)
		}
	}
	c.sent = current
}
