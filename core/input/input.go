// Package input turns events, which come at any time, into what a game reads, which changes between frames.
//
// Each display says what is Held on it. Merged, and with the Keymap's keys counted as buttons, that changes the
// State, which adds up presses and releases until a frame takes it. A State is what a replay records, and
// Registers is the same as the tables that a game's intrinsics read.
package input

import (
	"encoding/binary"
	"errors"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// A State is the input of one frame. Changes add up until the frame takes
// them, so a tap shorter than a frame is both pressed and released.
type State struct {
	Basic
	Extended
	// Typed is the text that the player entered.
	Typed string
}

// Basic is the pads' buttons and the pointer. Its layout is that of a replay's record.
type Basic struct {
	// Pads ends with the mouse's buttons.
	Pads [gfx.PadCount + 1]struct{ Down, Pressed, Released gfx.Buttons }
	X, Y int16
}

// Extended is the other devices. Its layout is that of a replay's record.
type Extended struct {
	Keys struct{ Down, Pressed, Released KeySet }
	Axes [gfx.PadCount]Axes
	// Connected has a bit for each pad that has a gamepad.
	Connected uint8
	// Wheel counts notches away from the player.
	Wheel int16
}

const (
	mouse = gfx.PadCount
	// MaxTyped is the most bytes of text in one frame. More waits for the next, up to typedBacklog.
	MaxTyped     = 128
	typedBacklog = 16 << 10
)

// Hold takes all that is held now, on every device.
func (s *State) Hold(held Held) {
	for index, down := range held.Pads {
		s.setButtons(index, down)
	}
	s.setButtons(mouse, held.Mouse)
	for word, down := range held.Keys {
		s.Keys.Pressed[word] |= down &^ s.Keys.Down[word]
		s.Keys.Released[word] |= s.Keys.Down[word] &^ down
	}
	s.Keys.Down, s.Axes, s.Connected = held.Keys, held.Axes, held.Connected
}

func (s *State) setButtons(index int, down gfx.Buttons) {
	pad := &s.Pads[index]
	pad.Pressed |= down &^ pad.Down
	pad.Released |= pad.Down &^ down
	pad.Down = down
}

// MovePointer takes the pointer's place. Any numbers are safe, here and in all that follows.
func (s *State) MovePointer(x, y int64) {
	s.X, s.Y = int16(min(max(x, 0), gfx.Width-1)), int16(min(max(y, 0), gfx.Height-1))
}

// TurnWheel adds notches of the mouse's wheel.
func (s *State) TurnWheel(notches int64) {
	s.Wheel = clampShort(int64(s.Wheel) + int64(clampShort(notches)))
}

func clampShort(number int64) int16 { return int16(min(max(number, -math.MaxInt16), math.MaxInt16)) }

// Type adds text, less its control characters.
func (s *State) Type(text string) {
	if len(s.Typed)+len(text) > typedBacklog {
		return
	}
	s.Typed += strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == utf8.RuneError {
			return -1
		}
		return r
	}, text)
}

// Consume reports whether a button was pressed on any pad. If so it hides that press, and the keyboard's, from the game.
func (s *State) Consume(button gfx.Buttons) bool {
	pressed := false
	for index := range gfx.PadCount {
		if pad := &s.Pads[index]; pad.Pressed&button != 0 {
			pressed = true
			pad.Down, pad.Pressed, pad.Released = pad.Down&^button, pad.Pressed&^button, pad.Released&^button
		}
	}
	if pressed {
		s.Keys.Pressed, s.Keys.Released, s.Typed = KeySet{}, KeySet{}, ""
	}
	return pressed
}

// Take gives a frame its input, and starts collecting the next frame's.
func (s *State) Take() State {
	taken, cut := *s, min(len(s.Typed), MaxTyped)
	for cut > 0 && cut < len(s.Typed) && !utf8.RuneStart(s.Typed[cut]) {
		cut--
	}
	taken.Typed, s.Typed = s.Typed[:cut], s.Typed[cut:]
	for index := range s.Pads {
		s.Pads[index].Pressed, s.Pads[index].Released = 0, 0
	}
	s.Keys.Pressed, s.Keys.Released, s.Wheel = KeySet{}, KeySet{}, 0
	return taken
}

// EncodeBasic gives the pads and the pointer as a replay stores them.
func (s *State) EncodeBasic() []byte {
	encoded, _ := binary.Append(nil, binary.LittleEndian, &s.Basic) // a type of fixed size can't fail
	return encoded
}

// EncodeExtended gives the rest.
func (s *State) EncodeExtended() []byte {
	encoded, _ := binary.Append(nil, binary.LittleEndian, &s.Extended) // nor can this
	return append(encoded, s.Typed...)
}

// DecodeBasic is the reverse of EncodeBasic.
func (s *State) DecodeBasic(encoded []byte) error {
	_, err := binary.Decode(encoded, binary.LittleEndian, &s.Basic)
	return err
}

// DecodeExtended is the reverse of EncodeExtended.
func (s *State) DecodeExtended(encoded []byte) error {
	size, err := binary.Decode(encoded, binary.LittleEndian, &s.Extended)
	if s.Typed = string(encoded[size:]); err == nil && len(s.Typed) > MaxTyped {
		return errors.New("a frame has more text than one can")
	}
	return err
}
