package input

import (
	"slices"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// ButtonNames lists a pad's buttons, in the order of their bits.
var ButtonNames = [...]string{"up", "down", "left", "right", "a", "b", "x", "y", "l", "r", "start", "select"}

// MouseNames does so for the mouse, and AxisNames lists a pad's axes.
var (
	MouseNames = [...]string{"left", "right", "middle"}
	AxisNames  = [...]string{"left_x", "left_y", "right_x", "right_y", "left_trigger", "right_trigger"}
)

// Axes is a gamepad's sticks, from -32767 to 32767 rightward and downward, and its triggers, from 0.
type Axes [len(AxisNames)]int16

// A KeySet has a bit for each of gfx.Keys.
type KeySet [2]uint64

// Has reports whether the key at an index of gfx.Keys is in the set.
func (k KeySet) Has(index int) bool { return k[index/64]>>(index%64)&1 != 0 }

// Held is what the player holds on one display, or on all of them.
type Held struct {
	Pads      [gfx.PadCount]gfx.Buttons
	Mouse     gfx.Buttons
	Keys      KeySet
	Axes      [gfx.PadCount]Axes
	Connected uint8
	// Rewind is the console's one key that counts for as long as it is held.
	Rewind bool
}

// SetPad takes a pad's buttons. Any numbers are safe, here and in all that follows.
func (h *Held) SetPad(index, down int64) {
	if uint64(index) < gfx.PadCount {
		h.Pads[index] = gfx.Buttons(down) & (1<<len(ButtonNames) - 1)
	}
}

// SetMouse takes one of the mouse's buttons, by its place in MouseNames.
func (h *Held) SetMouse(button int64, down bool) {
	if uint64(button) < uint64(len(MouseNames)) {
		h.Mouse = withBit(h.Mouse, int(button), down)
	}
}

// SetKey takes a key. One that isn't among gfx.Keys is passed over.
func (h *Held) SetKey(key gfx.Key, down bool) {
	if index := slices.Index(gfx.Keys, key); index >= 0 {
		h.Keys[index/64] = withBit(h.Keys[index/64], index%64, down)
	}
}

// SetGamepad takes whether a pad has a gamepad, and its axes.
func (h *Held) SetGamepad(index int64, isConnected bool, axes [len(AxisNames)]int64) {
	const firstTrigger = 4
	if uint64(index) >= gfx.PadCount {
		return
	}
	h.Connected = withBit(h.Connected, int(index), isConnected)
	for axis, value := range axes {
		if h.Axes[index][axis] = clampShort(value); axis >= firstTrigger && value < 0 {
			h.Axes[index][axis] = 0
		}
	}
}

func withBit[Bits ~uint8 | ~uint16 | ~uint64](bits Bits, index int, isSet bool) Bits {
	if isSet {
		return bits | 1<<index
	}
	return bits &^ (1 << index)
}

// Merge adds what another display holds. Of two tilts of one axis, the greater counts.
func (h *Held) Merge(other Held) {
	for index := range h.Pads {
		h.Pads[index] |= other.Pads[index]
		for axis, theirs := range other.Axes[index] {
			if ours := &h.Axes[index][axis]; max(theirs, -theirs) > max(*ours, -*ours) || theirs == -*ours && theirs > 0 {
				*ours = theirs
			}
		}
	}
	for word := range h.Keys {
		h.Keys[word] |= other.Keys[word]
	}
	h.Rewind = h.Rewind || other.Rewind
	h.Mouse |= other.Mouse
	h.Connected |= other.Connected
}
