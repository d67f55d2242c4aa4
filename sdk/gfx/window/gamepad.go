//go:build cgo

package window

import (
	"slices"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// tilt is how far a stick or a trigger must move to count as a button.
const tilt = 0.5

// gamepad is a joystick as one of the console's pads.
type gamepad struct {
	plugged  bool
	joystick glfw.Joystick
	held     gfx.Buttons
	analog   gfx.Gamepad
}

// gamepads seats joysticks. Each keeps its pad until it is pulled out, and a new one takes the first that is free.
type gamepads [gfx.PadCount]gamepad

func (g *gamepads) update(plugged []gamepad) {
	for index, seated := range g {
		if !slices.ContainsFunc(plugged, seated.isSame) {
			g[index] = gamepad{}
		}
	}
	for _, pad := range plugged {
		seat := slices.IndexFunc(g[:], pad.isSame)
		if seat < 0 {
			seat = slices.Index(g[:], gamepad{})
		}
		if seat >= 0 {
			g[seat] = pad
		}
	}
}

func (g gamepad) isSame(other gamepad) bool {
	return g.plugged && other.plugged && g.joystick == other.joystick
}

func readJoysticks() []gamepad {
	var plugged []gamepad
	for joystick := glfw.Joystick1; joystick <= glfw.JoystickLast; joystick++ {
		if !joystick.Present() {
			continue
		}
		pad := gamepad{plugged: true, joystick: joystick}
		if state := joystick.GetGamepadState(); state != nil {
			pad.held, pad.analog = mappedButtons(state), mappedAxes(state.Axes)
		} else if buttons := joystick.GetButtons(); len(buttons) > 0 {
			axes := [6]float32{glfw.AxisLeftTrigger: -1, glfw.AxisRightTrigger: -1}
			copy(axes[:2], joystick.GetAxes())
			pad.held, pad.analog = unmappedButtons(buttons, axes[:], joystick.GetHats()), mappedAxes(axes)
		} else {
			continue // It was pulled out just now, or is no pad: a laptop's tilt sensor, say.
		}
		plugged = append(plugged, pad)
	}
	return plugged
}

func mappedButtons(state *glfw.GamepadState) gfx.Buttons {
	order := [...]gfx.Buttons{
		glfw.ButtonA: gfx.ButtonA, glfw.ButtonB: gfx.ButtonB, glfw.ButtonX: gfx.ButtonX, glfw.ButtonY: gfx.ButtonY,
		glfw.ButtonLeftBumper: gfx.ButtonL, glfw.ButtonRightBumper: gfx.ButtonR,
		glfw.ButtonBack: gfx.ButtonSelect, glfw.ButtonStart: gfx.ButtonStart,
		glfw.ButtonDpadUp: gfx.ButtonUp, glfw.ButtonDpadDown: gfx.ButtonDown,
		glfw.ButtonDpadLeft: gfx.ButtonLeft, glfw.ButtonDpadRight: gfx.ButtonRight,
	}
	return pressed(state.Buttons[:], order[:]) | stick(state.Axes[glfw.AxisLeftX], state.Axes[glfw.AxisLeftY]) |
		when(state.Axes[glfw.AxisLeftTrigger] > tilt, gfx.ButtonL) | when(state.Axes[glfw.AxisRightTrigger] > tilt, gfx.ButtonR)
}

// mappedAxes moves the triggers' rest from -1 to 0.
func mappedAxes(axes [6]float32) gfx.Gamepad {
	at := func(axis glfw.GamepadAxis) float64 { return float64(axes[axis]) }
	return gfx.Gamepad{Connected: true,
		LeftX: at(glfw.AxisLeftX), LeftY: at(glfw.AxisLeftY), RightX: at(glfw.AxisRightX), RightY: at(glfw.AxisRightY),
		LeftTrigger: (at(glfw.AxisLeftTrigger) + 1) / 2, RightTrigger: (at(glfw.AxisRightTrigger) + 1) / 2}
}

// unmappedButtons reads a pad that GLFW has no mapping for, in the order that most pads have.
func unmappedButtons(buttons []glfw.Action, axes []float32, hats []glfw.JoystickHatState) gfx.Buttons {
	held := pressed(buttons, []gfx.Buttons{
		gfx.ButtonA, gfx.ButtonB, gfx.ButtonX, gfx.ButtonY, gfx.ButtonL, gfx.ButtonR,
		gfx.ButtonSelect, gfx.ButtonStart, gfx.ButtonSelect, gfx.ButtonStart,
	})
	if len(axes) >= 2 {
		held |= stick(axes[0], axes[1])
	}
	for _, hat := range hats {
		held |= when(hat&glfw.HatUp != 0, gfx.ButtonUp) | when(hat&glfw.HatDown != 0, gfx.ButtonDown) |
			when(hat&glfw.HatLeft != 0, gfx.ButtonLeft) | when(hat&glfw.HatRight != 0, gfx.ButtonRight)
	}
	return held
}

func pressed(buttons []glfw.Action, order []gfx.Buttons) (held gfx.Buttons) {
	for index := range min(len(buttons), len(order)) {
		held |= when(buttons[index] == glfw.Press, order[index])
	}
	return held
}

func stick(x, y float32) gfx.Buttons {
	return when(x < -tilt, gfx.ButtonLeft) | when(x > tilt, gfx.ButtonRight) |
		when(y < -tilt, gfx.ButtonUp) | when(y > tilt, gfx.ButtonDown)
}

func when(condition bool, button gfx.Buttons) gfx.Buttons {
	if condition {
		return button
	}
	return 0
}
