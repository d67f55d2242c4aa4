//go:build cgo

package window

import (
	"image"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// GLFW names a key by its place on a US keyboard, so the buttons sit together in every layout.
var keyButtons = map[glfw.Key]gfx.Buttons{
	glfw.KeyUp: gfx.ButtonUp, glfw.KeyDown: gfx.ButtonDown, glfw.KeyLeft: gfx.ButtonLeft, glfw.KeyRight: gfx.ButtonRight,
	glfw.KeyZ: gfx.ButtonA, glfw.KeyX: gfx.ButtonB, glfw.KeyA: gfx.ButtonX, glfw.KeyS: gfx.ButtonY,
	glfw.KeyQ: gfx.ButtonL, glfw.KeyW: gfx.ButtonR,
	glfw.KeyEnter: gfx.ButtonStart, glfw.KeyKPEnter: gfx.ButtonStart, glfw.KeyBackspace: gfx.ButtonSelect,
}

var keyHotkeys = map[glfw.Key]gfx.Hotkey{
	glfw.KeyF5: gfx.HotkeyPause, glfw.KeyP: gfx.HotkeyPause, glfw.KeyF6: gfx.HotkeyStep, glfw.KeyN: gfx.HotkeyStep,
	glfw.KeyF7: gfx.HotkeyScreenshot, glfw.KeyF8: gfx.HotkeyGIF, glfw.KeyF3: gfx.HotkeyStats, glfw.KeyEscape: gfx.HotkeyEscape,
}

// listenForInput needs no callback for the focus: when that is lost, GLFW releases every key and button.
func (w *window) listenForInput() {
	w.handle.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, modifiers glfw.ModifierKey) {
		w.onKey(key, action, modifiers)
	})
	w.handle.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) { w.reportPointer(x, y) })
	w.handle.SetMouseButtonCallback(func(*glfw.Window, glfw.MouseButton, glfw.Action, glfw.ModifierKey) {
		w.reportPointer(w.handle.GetCursorPos())
	})
}

func (w *window) onKey(key glfw.Key, action glfw.Action, modifiers glfw.ModifierKey) {
	hotkey, isHotkey := keyHotkeys[key]
	switch {
	case action == glfw.Release:
		w.keyboard &^= keyButtons[key]
	case action == glfw.Repeat:
		if hotkey == gfx.HotkeyStep {
			w.console.Hotkey(hotkey)
		}
	case key == glfw.KeyF11, key == glfw.KeyEnter && modifiers&glfw.ModAlt != 0:
		w.fullscreen = !w.fullscreen
		w.applyFullscreen()
	case isHotkey:
		w.console.Hotkey(hotkey)
	default:
		w.keyboard |= keyButtons[key]
	}
	w.reportPads()
}

func (w *window) reportPointer(cursorX, cursorY float64) {
	x, y := w.layout.Load().pixelAt(cursorX, cursorY, image.Pt(w.handle.GetSize()))
	w.console.Pointer(x, y, w.handle.GetMouseButton(glfw.MouseButtonLeft) == glfw.Press)
}

// pollGamepads reports what has changed, and whether any gamepad is plugged in.
func (w *window) pollGamepads() bool {
	plugged := readJoysticks()
	w.gamepads.update(plugged)
	w.reportPads()
	return len(plugged) > 0
}

func (w *window) reportPads() {
	for index, pad := range w.gamepads {
		if index == 0 {
			pad.held |= w.keyboard
		}
		w.console.Pad(index, pad.held)
	}
}
