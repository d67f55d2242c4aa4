package session

import (
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/input"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// The tables behind a game's input intrinsics.
const (
	padRegisters      = "input.pad"
	touchRegisters    = "input.touch"
	deviceRegisters   = "input.device"
	keyboardRegisters = "input.keyboard"
)

type table struct {
	name   string
	values []int64
}

func inputTables(r *input.Registers) [4]table {
	return [...]table{{padRegisters, r.Pad[:]}, {touchRegisters, r.Touch[:]}, {deviceRegisters, r.Device[:]}, {keyboardRegisters, r.Keyboard[:]}}
}

// Hold changes what one display holds, or with a nil display, what a script or a program does. The game reads them all together.
func (s *Session) Hold(display *host.Domain, change func(held *input.Held)) {
	held := s.held[display]
	change(&held)
	s.held[display] = held
	var all input.Held
	for _, each := range s.held {
		all.Merge(each)
	}
	s.options.Keymap.PressPads(&all)
	s.Input.Hold(all)
	s.HoldsRewind = all.Rewind
}

// Play gives the next frame a script's line.
func (s *Session) Play(line input.Line) {
	s.Hold(nil, func(held *input.Held) { *held = line.Held })
	if line.Pointer != nil {
		s.Input.MovePointer(line.Pointer[0], line.Pointer[1])
	}
	s.Input.TurnWheel(line.Wheel)
	s.Input.Type(line.Typed)
}

// ReadsKeyboard reports whether the game does. It then gets every key but the function keys.
func (s *Session) ReadsKeyboard() bool {
	return s.game != nil && s.game.machine != nil && s.game.machine.Reads(keyboardRegisters)
}

// releaseInput lets go of all that a display holds, since a plugin that is gone will never say so.
func (s *Session) releaseInput(display *host.Domain) {
	if _, holds := s.held[display]; holds {
		s.Hold(display, func(held *input.Held) { *held = input.Held{} })
		delete(s.held, display)
	}
}

// These carry out a display's events.

func (s *Session) onPad(from *host.Domain, args []wire.Value) {
	s.Hold(from, func(held *input.Held) { held.SetPad(args[0].Int, int64(s.options.Keymap.FromGamepad(args[1].Int))) })
}

func (s *Session) onGamepad(from *host.Domain, args []wire.Value) {
	var axes [len(input.AxisNames)]int64
	for axis := range axes {
		axes[axis] = args[2+axis].Int
	}
	s.Hold(from, func(held *input.Held) { held.SetGamepad(args[0].Int, args[1].Bool(), axes) })
}

func (s *Session) onPointer(from *host.Domain, args []wire.Value) {
	s.Input.MovePointer(args[0].Int, args[1].Int)
	s.Hold(from, func(held *input.Held) { held.SetMouse(0, args[2].Bool()) })
}

func (s *Session) onMouse(from *host.Domain, args []wire.Value) {
	s.Hold(from, func(held *input.Held) { held.SetMouse(args[0].Int, args[1].Bool()) })
}

func (s *Session) onWheel(_ *host.Domain, args []wire.Value) { s.Input.TurnWheel(args[0].Int) }
func (s *Session) onText(_ *host.Domain, args []wire.Value)  { s.Input.Type(args[0].Str()) }

func (s *Session) onKey(from *host.Domain, args []wire.Value) {
	key, isDown, isRepeat := gfx.Key(args[0].Str()), args[1].Bool(), args[2].Bool()
	hotkey := s.options.Keymap.Hotkey(key, s.ReadsKeyboard() && !s.HasAllKeys)
	if hotkey == gfx.HotkeyRewind {
		s.Hold(from, func(held *input.Held) { held.Rewind = isDown })
	}
	if hotkey == "" || !isDown {
		s.Hold(from, func(held *input.Held) { held.SetKey(key, isDown) })
	} else if !isRepeat || hotkey.Repeats() {
		s.pressHotkey(hotkey)
	}
}

func (s *Session) onHotkey(_ *host.Domain, args []wire.Value) {
	s.pressHotkey(gfx.Hotkey(args[0].Str()))
}

func (s *Session) pressHotkey(key gfx.Hotkey) {
	if s.options.Hooks.Hotkey != nil {
		s.options.Hooks.Hotkey(key)
	}
}

func (s *Session) onClose(from *host.Domain, _ []wire.Value) {
	if s.options.Hooks.Closed != nil {
		s.options.Hooks.Closed(from)
	}
}
