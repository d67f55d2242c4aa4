//go:build cgo

package window

import (
	"testing"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

func TestJoysticksKeepTheirPads(t *testing.T) {
	// Each joystick holds the buttons of its own number, which shows where it is seated.
	var pads gamepads
	for _, step := range []struct {
		what      string
		joysticks []glfw.Joystick
		want      [gfx.PadCount]gfx.Buttons
	}{
		{"two are plugged in", []glfw.Joystick{3, 7}, [...]gfx.Buttons{3, 7, 0, 0}},
		{"the first is pulled out in mid-press", []glfw.Joystick{7}, [...]gfx.Buttons{0, 7, 0, 0}},
		{"too many are plugged in", []glfw.Joystick{1, 2, 4, 5, 7}, [...]gfx.Buttons{1, 7, 2, 4}},
		{"a seat comes free", []glfw.Joystick{1, 4, 5, 7}, [...]gfx.Buttons{1, 7, 5, 4}},
		{"all are pulled out", nil, [gfx.PadCount]gfx.Buttons{}},
	} {
		var plugged []gamepad
		for _, joystick := range step.joysticks {
			plugged = append(plugged, gamepad{plugged: true, joystick: joystick, held: gfx.Buttons(joystick)})
		}
		pads.update(plugged)
		for index, pad := range pads {
			if pad.held != step.want[index] {
				t.Fatalf("when %s, the pads are %v", step.what, pads)
			}
		}
	}
}

func TestMappedPadHasSticksAndTriggersAsButtons(t *testing.T) {
	var state glfw.GamepadState
	state.Buttons[glfw.ButtonB], state.Buttons[glfw.ButtonDpadUp], state.Buttons[glfw.ButtonGuide] = glfw.Press, glfw.Press, glfw.Press
	state.Axes = [...]float32{-0.9, 0.2, 1, 1, -1, 0.9}
	if got, want := mappedButtons(&state), gfx.ButtonB|gfx.ButtonUp|gfx.ButtonLeft|gfx.ButtonR; got != want {
		t.Errorf("the buttons are %012b, want %012b", got, want)
	}
}

func TestUnmappedPadOfAnyShapeIsRead(t *testing.T) {
	if got := unmappedButtons([]glfw.Action{glfw.Press}, []float32{1}, nil); got != gfx.ButtonA {
		t.Errorf("a pad of one button and one axis holds %012b", got)
	}
	buttons := make([]glfw.Action, 40)
	buttons[9], buttons[39] = glfw.Press, glfw.Press
	got := unmappedButtons(buttons, []float32{0, 1}, []glfw.JoystickHatState{glfw.HatRight})
	if got != gfx.ButtonStart|gfx.ButtonDown|gfx.ButtonRight {
		t.Errorf("a pad of 40 buttons holds %012b", got)
	}
}
