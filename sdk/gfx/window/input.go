//go:build cgo

package window

import (
	"fmt"
	"image"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// GLFW too names a key by its place on a US keyboard, and numbers those that have a character by it.
var namedKeys = map[glfw.Key]gfx.Key{
	glfw.KeyUp: "up", glfw.KeyDown: "down", glfw.KeyLeft: "left", glfw.KeyRight: "right",
	glfw.KeyEnter: "enter", glfw.KeyEscape: "escape", glfw.KeyTab: "tab", glfw.KeyBackspace: "backspace",
	glfw.KeyInsert: "insert", glfw.KeyDelete: "delete", glfw.KeyHome: "home", glfw.KeyEnd: "end",
	glfw.KeyPageUp: "page_up", glfw.KeyPageDown: "page_down", glfw.KeyCapsLock: "caps_lock",
	glfw.KeyLeftShift: "left_shift", glfw.KeyRightShift: "right_shift", glfw.KeyLeftAlt: "left_alt", glfw.KeyRightAlt: "right_alt",
	glfw.KeyLeftControl: "left_control", glfw.KeyRightControl: "right_control",
	glfw.KeyKPEnter: "keypad_enter", glfw.KeyKPAdd: "keypad_plus", glfw.KeyKPSubtract: "keypad_minus",
	glfw.KeyKPMultiply: "keypad_times", glfw.KeyKPDivide: "keypad_divide", glfw.KeyKPDecimal: "keypad_period",
}

func keyName(key glfw.Key) gfx.Key {
	switch {
	case glfw.KeyF1 <= key && key <= glfw.KeyF12:
		return gfx.FunctionKeys[key-glfw.KeyF1]
	case glfw.KeyKP0 <= key && key <= glfw.KeyKP9:
		return gfx.Key(fmt.Sprint("keypad", int(key-glfw.KeyKP0)))
	case glfw.KeySpace <= key && key <= glfw.KeyGraveAccent:
		return gfx.KeyOf(rune(key))
	}
	return namedKeys[key]
}

// listenForInput needs no callback for the focus: when that is lost, GLFW releases every key and button.
func (w *window) listenForInput() {
	w.handle.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, modifiers glfw.ModifierKey) {
		w.onKey(key, action, modifiers)
	})
	w.handle.SetCharCallback(func(_ *glfw.Window, character rune) { w.console.Text(string(character)) })
	w.handle.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) { w.reportPointer(x, y) })
	w.handle.SetMouseButtonCallback(func(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, _ glfw.ModifierKey) {
		w.reportPointer(w.handle.GetCursorPos())
		w.console.Mouse(gfx.MouseButton(button), action == glfw.Press)
	})
	// A touchpad turns the wheel by parts of a notch.
	var turned float64
	w.handle.SetScrollCallback(func(_ *glfw.Window, _, notches float64) {
		if turned += notches; int(turned) != 0 {
			w.console.Wheel(int(turned))
			turned -= float64(int(turned))
		}
	})
}

func (w *window) onKey(key glfw.Key, action glfw.Action, modifiers glfw.ModifierKey) {
	togglesScreen := key == glfw.KeyF11 || key == glfw.KeyEnter && modifiers&glfw.ModAlt != 0
	if togglesScreen && action == glfw.Press {
		w.fullscreen = !w.fullscreen
		w.applyFullscreen()
	} else if name := keyName(key); name != "" && (!togglesScreen || action == glfw.Release) {
		w.console.Key(name, action != glfw.Release)
	}
}

func (w *window) reportPointer(cursorX, cursorY float64) {
	x, y := w.layout.Load().pixelAt(cursorX, cursorY, image.Pt(w.handle.GetSize()))
	w.console.Pointer(x, y, w.handle.GetMouseButton(glfw.MouseButtonLeft) == glfw.Press)
}

// pollGamepads reports what has changed, and whether any gamepad is plugged in.
func (w *window) pollGamepads() bool {
	plugged := readJoysticks()
	w.gamepads.update(plugged)
	for index, pad := range w.gamepads {
		w.console.Pad(index, pad.held)
		w.console.Gamepad(index, pad.analog)
	}
	return len(plugged) > 0
}

// MapGamepads implements [gfx.GamepadMapper].
func (w *window) MapGamepads(lines string) {
	w.later(func() {
		// The binding keeps a bad line's error until some later call, and panics with it there.
		defer func() {
			if problem := recover(); problem != nil {
				w.console.Log.Warn(fmt.Sprintf("a gamepad mapping is ignored: %v", problem))
			}
		}()
		glfw.UpdateGamepadMappings(lines)
		glfw.DefaultWindowHints()
	})
}
