package input

import (
	"testing"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

func TestButtonOverFrames(t *testing.T) {
	const a = gfx.ButtonA
	var state State
	var registers Registers
	for frame, each := range []struct {
		events []gfx.Buttons
		want   [4]int64 // down, pressed, released, hold
	}{
		{nil, [4]int64{}},
		{[]gfx.Buttons{a}, [4]int64{1, 1, 0, 1}},
		{nil, [4]int64{1, 0, 0, 2}},
		{nil, [4]int64{1, 0, 0, 3}},
		{[]gfx.Buttons{0, a}, [4]int64{1, 1, 1, 1}},
		{[]gfx.Buttons{0}, [4]int64{0, 0, 1, 0}},
		{nil, [4]int64{}},
		{[]gfx.Buttons{a, 0}, [4]int64{0, 1, 1, 0}}, // a tap shorter than a frame
		{nil, [4]int64{}},
	} {
		for _, buttons := range each.events {
			state.Hold(Held{Pads: [4]gfx.Buttons{2: buttons}})
		}
		registers.Latch(state.Take())
		if got := [4]int64(registers.Pad[(2*12+4)*4:]); got != each.want {
			t.Errorf("frame %d: got %v, want %v", frame, got, each.want)
		}
	}
}

func TestWildEventsAndLostPluginsLeaveNothingStuck(t *testing.T) {
	var state State
	var held Held
	held.SetPad(-1, 1)
	held.SetPad(4, 1)
	held.SetPad(0, 0xFFFF)
	held.SetMouse(0, true)
	held.SetMouse(99, true)
	held.SetKey("no such key", true)
	state.Hold(held)
	state.MovePointer(1<<40, -5)
	state.Take()
	state.Hold(Held{})
	var registers Registers
	registers.Latch(state.Take())
	if registers.Touch != [...]int64{319, 0, 0, 0, 1, 0} || [4]int64(registers.Pad[:]) != [4]int64{0, 0, 1, 0} {
		t.Errorf("touch %v, pad 0's up %v", registers.Touch, registers.Pad[:4])
	}
}
