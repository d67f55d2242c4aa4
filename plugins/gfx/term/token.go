package term

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	escape = 0x1B
	// maxSequence is longer than any sequence that means something here.
	maxSequence = 64
)

// token is one thing that a terminal sent: a character, or a control sequence.
type token struct {
	isSequence bool
	final      rune // the character, or the sequence's last
	parameters string
}

// nextToken splits a token off the input. Its size is 0 if the input may be only the start of one.
func nextToken(input []byte) (next token, size int) {
	switch {
	case len(input) == 0, len(input) == 1 && input[0] == escape, !utf8.FullRune(input):
		return token{}, 0
	case input[0] != escape, input[1] == escape:
		character, size := utf8.DecodeRune(input)
		return token{final: character}, size
	case input[1] != '[' && input[1] != 'O':
		return token{}, 2 // a key with Alt
	}
	for i := 2; i < len(input); i++ {
		if input[i] < ' ' || i == maxSequence {
			return token{}, i // a sequence that broke off
		}
		if input[i] >= '@' {
			return token{isSequence: true, final: rune(input[i]), parameters: string(input[2:i])}, i + 1
		}
	}
	return token{}, 0
}

// number is a part of a sequence's parameter, as in "1;5:3", or 0 if it has none such.
func (t token) number(parameter, part int) int {
	field := func(text, separator string, index int) string {
		if fields := strings.Split(text, separator); index < len(fields) {
			return fields[index]
		}
		return ""
	}
	number, _ := strconv.ParseUint(field(field(strings.TrimPrefix(t.parameters, "<"), ";", parameter), ":", part), 10, 21)
	return int(number)
}
