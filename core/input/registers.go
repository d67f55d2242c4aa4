package input

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// The pad table is a row of buttons, each with the registers down, pressed, released and hold. After the four
// pads comes one that is never pressed, which stands for any that doesn't exist, then the mouse, then the keys.
const (
	buttonRegisters = 4
	firstMouse      = (gfx.PadCount + 1) * len(ButtonNames)
	firstKey        = firstMouse + len(MouseNames)
	mostKeys        = 64 * len(KeySet{})

	// padValues is a pad's registers in the device table: whether it is connected, and its axes.
	padValues = 1 + len(AxisNames)
)

// Registers is the input as a game's intrinsics read it.
type Registers struct {
	Pad [(firstKey + mostKeys) * buttonRegisters]int64
	// Touch is the pointer's x and y, and the registers of its button.
	Touch [2 + buttonRegisters]int64
	// Device is the wheel, and then each pad's values.
	Device [1 + gfx.PadCount*padValues]int64
	// Keyboard is the first key's place among the buttons, the length of the typed text, and its bytes.
	// A game that links this table is one that reads the keyboard.
	Keyboard [2 + MaxTyped]int64

	last      State
	isLatched bool
}

// Latch moves the registers on by one frame, and reports whether any may have changed.
func (r *Registers) Latch(s State) bool {
	if r.isLatched && s == r.last && s.Pads == (Basic{}).Pads && s.Keys == (Extended{}).Keys {
		return false
	}
	for index, pad := range s.Pads {
		first, count := index*len(ButtonNames), len(ButtonNames)
		if index == mouse {
			first, count = firstMouse, len(MouseNames)
		}
		r.latchButtons(first, count, uint64(pad.Down), uint64(pad.Pressed), uint64(pad.Released))
	}
	if s.Keys != (Extended{}).Keys || r.last.Keys != s.Keys || !r.isLatched {
		for word, down := range s.Keys.Down {
			r.latchButtons(firstKey+64*word, 64, down, s.Keys.Pressed[word], s.Keys.Released[word])
		}
	}
	r.Touch[0], r.Touch[1] = int64(s.X), int64(s.Y)
	copy(r.Touch[2:], r.Pad[firstMouse*buttonRegisters:])
	r.latchValues(&s)
	r.last, r.isLatched = s, true
	return true
}

func (r *Registers) latchButtons(first, count int, allDown, allPressed, allReleased uint64) {
	for bit := range count {
		registers := r.Pad[(first+bit)*buttonRegisters:]
		down, pressed, released := int64(allDown>>bit&1), int64(allPressed>>bit&1), int64(allReleased>>bit&1)
		hold := down * (registers[3]*(1-pressed) + 1)
		registers[0], registers[1], registers[2], registers[3] = down, pressed, released, hold
	}
}

func (r *Registers) latchValues(s *State) {
	r.Device[0] = int64(s.Wheel)
	for index, axes := range s.Axes {
		values := r.Device[1+index*padValues:]
		// A pad also counts as connected while its player may be at the keyboard: the first always, another once it is pressed.
		isKeyboard := index == 0 || s.Pads[index].Pressed != 0 || values[0] == 1 && r.last.Connected>>index&1 == 0
		values[0] = 0
		if s.Connected>>index&1 != 0 || isKeyboard {
			values[0] = 1
		}
		for axis, value := range axes {
			values[1+axis] = int64(value)
		}
	}
	r.Keyboard[0], r.Keyboard[1] = int64(firstKey), int64(len(s.Typed))
	for index := range len(s.Typed) {
		r.Keyboard[2+index] = int64(s.Typed[index])
	}
}

// Unlatch has the next Latch report a change, for a machine that has none of the registers yet.
func (r *Registers) Unlatch() { r.isLatched = false }

// lasting lists what one frame's registers pass on to the next: how long each button has been held, and which pads are connected.
func (r *Registers) lasting() (values []*int64) {
	for hold := buttonRegisters - 1; hold < len(r.Pad); hold += buttonRegisters {
		values = append(values, &r.Pad[hold])
	}
	for pad := range gfx.PadCount {
		values = append(values, &r.Device[1+pad*padValues])
	}
	return values
}

// Encode gives all that the next frame's registers depend on, beside its input: the pads that have gamepads, and then varints.
func (r *Registers) Encode() []byte {
	encoded := []byte{r.last.Connected}
	for _, value := range r.lasting() {
		encoded = binary.AppendVarint(encoded, *value)
	}
	return encoded
}

// Decode is the reverse of Encode, for new Registers.
func (r *Registers) Decode(encoded []byte) error {
	reader := bytes.NewReader(encoded)
	var err error
	r.last.Connected, err = reader.ReadByte()
	for _, value := range r.lasting() {
		if err == nil {
			*value, err = binary.ReadVarint(reader)
		}
	}
	if err != nil {
		return errors.New("its input is damaged")
	}
	return nil
}
