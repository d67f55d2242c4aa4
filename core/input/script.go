package input

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

// A Script gives the input of some frames.
type Script map[int64]Line

// A Line is what is held from its frame on, and what happens in that frame.
type Line struct {
	Held
	// Pointer is where it moves to, if it does.
	Pointer *[2]int64
	Wheel   int64
	Typed   string
}

// ReadScript reads lines such as "60 right key:space pad1:a mouse:10,20 mouse:left type:hi". A "#" starts a comment.
func ReadScript(path string) (Script, error) {
	data, err := os.ReadFile(path)
	if err == nil {
		data, err = textfile.Decode(path, data)
	}
	if err != nil {
		return nil, err
	}
	script, number, last := Script{}, 0, int64(-1)
	for text := range strings.Lines(string(data)) {
		number++
		place := path + ":" + strconv.Itoa(number)
		words, err := splitWords(text)
		if err != nil {
			return nil, textfile.Errorf(place, "%v", err)
		}
		if len(words) == 0 {
			continue
		}
		frame, err := strconv.ParseInt(words[0], 10, 64)
		if err != nil || frame <= last {
			return nil, textfile.Errorf(place, "a line starts with a frame number above the last line's, not %q", words[0])
		}
		if script[frame], err = lineOf(words[1:]); err != nil {
			return nil, textfile.Errorf(place, "%v", err)
		}
		last = frame
	}
	return script, nil
}

// ParseLine reads a line of a script, less its frame number.
func ParseLine(text string) (Line, error) {
	words, err := splitWords(text)
	if err != nil {
		return Line{}, err
	}
	return lineOf(words)
}

func lineOf(words []string) (line Line, err error) {
	for i := 0; i < len(words) && err == nil; i++ {
		err = line.read(words[i])
	}
	return line, err
}

// splitWords splits a line at its spaces, up to any comment. Text in quotes, as in type:"a #1", is part of its word.
func splitWords(line string) (words []string, err error) {
	endsWord := func(r rune) bool { return unicode.IsSpace(r) || r == '#' || r == '"' }
	for line = strings.TrimSpace(line); line != "" && line[0] != '#'; line = strings.TrimSpace(line) {
		end := strings.IndexFunc(line+" ", endsWord)
		word := line[:end]
		if line = line[end:]; strings.HasPrefix(line, `"`) {
			quoted, err := strconv.QuotedPrefix(line)
			if err != nil {
				return nil, errors.New("text in quotes has no end, or a backslash that escapes nothing")
			}
			text, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it
			word, line = word+text, line[len(quoted):]
		}
		words = append(words, word)
	}
	return words, nil
}

func (l *Line) read(word string) (err error) {
	device, rest, hasDevice := strings.Cut(word, ":")
	if !hasDevice {
		device, rest = "pad0", word
	}
	device, name := strings.ToLower(device), strings.ToLower(rest)
	switch pad := slices.Index([]string{"pad0", "pad1", "pad2", "pad3"}, device); {
	case pad >= 0:
		return l.readPad(pad, name)
	case device == "type":
		l.Typed += rest
	case device == "key":
		_, err = find(gfx.Keys, gfx.Key(name), "key")
		l.SetKey(gfx.Key(name), true)
	case device == "wheel":
		if l.Wheel, err = strconv.ParseInt(name, 10, 16); err != nil {
			return fmt.Errorf("%q needs a number of notches, as in wheel:-1", word)
		}
	case device == "mouse":
		return l.readMouse(name)
	default:
		return fmt.Errorf("%q is no device; they are pad0 to pad3, key, type, mouse and wheel", device)
	}
	return err
}

func (l *Line) readPad(pad int, word string) error {
	name, tilt, isAxis := strings.Cut(word, "=")
	if !isAxis {
		bit, err := find(ButtonNames[:], name, "button")
		l.Pads[pad] |= 1 << bit
		return err
	}
	axis, err := find(AxisNames[:], name, "axis")
	if err != nil {
		return err
	}
	value, err := strconv.ParseFloat(tilt, 64)
	if err != nil || !(math.Abs(value) <= 1) {
		return fmt.Errorf("%s needs a number from -1 to 1, not %q", name, tilt)
	}
	l.Axes[pad][axis], l.Connected = int16(math.Round(value*math.MaxInt16)), l.Connected|1<<pad
	return nil
}

func (l *Line) readMouse(word string) error {
	if button := slices.Index(MouseNames[:], word); button >= 0 {
		l.SetMouse(int64(button), true)
		return nil
	}
	across, down, _ := strings.Cut(word, ",")
	x, xErr := strconv.ParseInt(across, 10, 64)
	y, yErr := strconv.ParseInt(down, 10, 64)
	if xErr != nil || yErr != nil {
		return fmt.Errorf("mouse takes left, right, middle or a place such as 10,20, not %q", word)
	}
	l.Pointer = &[2]int64{x, y}
	return nil
}

// Before gives what is held, and where the pointer is, when a frame comes.
func (s Script) Before(frame int64) (held Line) {
	for _, at := range slices.Sorted(maps.Keys(s)) {
		if line := s[at]; at < frame {
			held = Line{Held: line.Held, Pointer: cmp.Or(line.Pointer, held.Pointer)}
		}
	}
	return held
}
