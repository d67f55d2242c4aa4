package term

import (
	"fmt"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

var controlKeys = map[rune]gfx.Key{'\r': "enter", '\n': "enter", '\b': "backspace", 0x7F: "backspace", '\t': "tab", escape: "escape"}

// characterKey takes the keyboard for a US one, since a terminal tells a key's character and not its place.
func characterKey(character rune) gfx.Key {
	if key, isControl := controlKeys[character]; isControl {
		return key
	}
	return gfx.KeyOf(character)
}

// These name the keys of sequences: by the number before a tilde, by the final letter, and by the kitty protocol's private codes.
var (
	numberedKeys = map[int]gfx.Key{1: "home", 2: "insert", 3: "delete", 4: "end", 5: "page_up", 6: "page_down", 7: "home", 8: "end",
		11: "f1", 12: "f2", 13: "f3", 14: "f4", 15: "f5", 17: "f6", 18: "f7", 19: "f8", 20: "f9", 21: "f10", 23: "f11", 24: "f12"}
	letteredKeys = map[rune]gfx.Key{'A': "up", 'B': "down", 'C': "right", 'D': "left", 'H': "home", 'F': "end",
		'P': "f1", 'Q': "f2", 'R': "f3", 'S': "f4"}
	kittyKeys = map[int]gfx.Key{57409: "keypad_period", 57410: "keypad_divide", 57411: "keypad_times", 57412: "keypad_minus",
		57413: "keypad_plus", 57414: "keypad_enter", 57441: "left_shift", 57442: "left_control", 57443: "left_alt",
		57447: "right_shift", 57448: "right_control", 57449: "right_alt"}
)

func sequenceKey(sequence token) gfx.Key {
	const keypadZero = 57399
	switch code := sequence.number(0, 0); {
	case sequence.final == '~':
		return numberedKeys[code]
	case sequence.final != 'u':
		return letteredKeys[sequence.final]
	case keypadZero <= code && code < keypadZero+10:
		return gfx.Key(fmt.Sprint("keypad", code-keypadZero))
	case code > keypadZero:
		return kittyKeys[code]
	default:
		return characterKey(rune(code))
	}
}
