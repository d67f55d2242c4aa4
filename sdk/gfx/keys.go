package gfx

import "strings"

// A Key is a place on the keyboard, named after what a US keyboard has there, such as "z", "digit1", "space" or "left_shift".
type Key string

// Keys lists those that a game can read. Replays and cartridges know a key by its place here, so new ones go at the end.
var Keys = keysOf(`a b c d e f g h i j k l m n o p q r s t u v w x y z
	digit0 digit1 digit2 digit3 digit4 digit5 digit6 digit7 digit8 digit9
	up down left right space enter escape tab backspace insert delete home end page_up page_down caps_lock
	left_shift right_shift left_control right_control left_alt right_alt
	minus equal left_bracket right_bracket backslash semicolon apostrophe grave comma period slash
	keypad0 keypad1 keypad2 keypad3 keypad4 keypad5 keypad6 keypad7 keypad8 keypad9
	keypad_enter keypad_plus keypad_minus keypad_times keypad_divide keypad_period`)

// FunctionKeys are the console's own. A display reports them like any other, and no game sees them.
var FunctionKeys = keysOf("f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12")

func keysOf(names string) (keys []Key) {
	for name := range strings.FieldsSeq(names) {
		keys = append(keys, Key(name))
	}
	return keys
}

// KeyOf gives the key that has a character on a US keyboard, with or without Shift, or "" if none has.
func KeyOf(character rune) Key {
	const plain, shifted = "0123456789-=[]\\;'`,./", ")!@#$%^&*(_+{}|:\"~<>?"
	const letters, digits, firstPunctuation = 26, 10, 58
	switch index := max(strings.IndexRune(plain, character), strings.IndexRune(shifted, character)); {
	case index >= digits:
		return Keys[firstPunctuation+index-digits]
	case index >= 0:
		return Keys[letters+index]
	case 'a' <= character|0x20 && character|0x20 <= 'z':
		return Keys[character|0x20-'a']
	case character == ' ':
		return "space"
	}
	return ""
}
