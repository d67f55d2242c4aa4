// Package input turns events, which come at any time, into what a game reads, which changes between frames.
//
// Events gather until a frame starts, and are then latched into the VM's registers, where they stay the same for the
// whole frame. A press and a release between two frames are both kept, so no tap is lost. What is latched is also all
// that a replay stores of the input.
package input

import (
	"encoding/binary"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// ButtonNames lists a pad's buttons, in the order of their bits.
var ButtonNames = [...]string{"up", "down", "left", "right", "a", "b", "x", "y", "l", "r", "start", "select"}

const (
	// pointer is the pointer's place among the pads: it is one with a single button.
	pointer = gfx.PadCount
	// A button's registers are down, pressed, released and hold.
	buttonRegisters = 4

	// PadRegisters and TouchRegisters are the sizes of the tables that a game reads.
	PadRegisters   = gfx.PadCount * len(ButtonNames) * buttonRegisters
	TouchRegisters = 2 + buttonRegisters
)

// A State is the input of one frame. Changes add up until the frame takes
// them, so a tap shorter than a frame is both pressed and released.
type State struct {
	Pads [gfx.PadCount + 1]struct{ Down, Pressed, Released gfx.Buttons }
	X, Y int16
}

// SetPad takes a pad's event. Any numbers are safe.
func (s *State) SetPad(index int64, down gfx.Buttons) {
	if index >= 0 && index < gfx.PadCount {
		s.set(int(index), down&(1<<len(ButtonNames)-1))
	}
}

// SetPointer takes the pointer's event.
func (s *State) SetPointer(x, y int64, down bool) {
	s.X, s.Y = int16(min(max(x, 0), gfx.Width-1)), int16(min(max(y, 0), gfx.Height-1))
	var button gfx.Buttons
	if down {
		button = 1
	}
	s.set(pointer, button)
}

func (s *State) set(index int, down gfx.Buttons) {
	pad := &s.Pads[index]
	pad.Pressed |= down &^ pad.Down
	pad.Released |= pad.Down &^ down
	pad.Down = down
}

// ReleaseAll lets go of everything, since a plugin that is gone will never say so.
func (s *State) ReleaseAll() {
	for index := range s.Pads {
		s.set(index, 0)
	}
}

// Consume reports whether a button was pressed on any pad, and hides that press from the game.
func (s *State) Consume(button gfx.Buttons) bool {
	pressed := false
	for index := range gfx.PadCount {
		if pad := &s.Pads[index]; pad.Pressed&button != 0 {
			pressed = true
			pad.Down, pad.Pressed, pad.Released = pad.Down&^button, pad.Pressed&^button, pad.Released&^button
		}
	}
	return pressed
}

// Take gives a frame its input, and starts collecting the next frame's.
func (s *State) Take() State {
	taken := *s
	for index := range s.Pads {
		s.Pads[index].Pressed, s.Pads[index].Released = 0, 0
	}
	return taken
}

// Encode gives the state as a replay stores it.
func (s *State) Encode() []byte {
	encoded, _ := binary.Append(nil, binary.LittleEndian, s) // a type of fixed size can't fail
	return encoded
}

// Decode is the reverse of Encode.
func (s *State) Decode(encoded []byte) error {
	_, err := binary.Decode(encoded, binary.LittleEndian, s)
	return err
}

// Registers is the input as a game's intrinsics read it.
type Registers struct {
	Pad   [PadRegisters]int64
	Touch [TouchRegisters]int64
	last  State
}

// Latch moves the registers on by one frame, and reports whether any may have changed.
func (r *Registers) Latch(s State) bool {
	if s == r.last && s.Pads == (State{}).Pads {
		return false
	}
	r.last = s
	for index := range gfx.PadCount {
		for bit := range ButtonNames {
			latchButton(r.Pad[(index*len(ButtonNames)+bit)*buttonRegisters:], &s, index, bit)
		}
	}
	r.Touch[0], r.Touch[1] = int64(s.X), int64(s.Y)
	latchButton(r.Touch[2:], &s, pointer, 0)
	return true
}

func latchButton(registers []int64, s *State, index, bit int) {
	pad := s.Pads[index]
	down, pressed, released := int64(pad.Down>>bit&1), int64(pad.Pressed>>bit&1), int64(pad.Released>>bit&1)
	hold := down * (registers[3]*(1-pressed) + 1)
	registers[0], registers[1], registers[2], registers[3] = down, pressed, released, hold
}
