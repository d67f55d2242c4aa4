package audio

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	// MaxTuneSize is the longest text of a tune, in bytes.
	MaxTuneSize = 4096
	// maxTuneCommands counts the repeats too.
	maxTuneCommands = 16384
	// wholeNote is in ticks. It divides by most lengths, so that the voices of a piece stay together.
	wholeNote = 1024 * 9 * 5 * 7
)

// topOctave has the step of each note from C9 to B9: floor(hertz * 2^32 / 48000), with A4 at 440 Hz.
var topOctave = [12]int64{
	749115497, 793660223, 840853716, 890853479, 943826384, 999949221,
	1059409296, 1122405051, 1189146729, 1259857073, 1334772073, 1414141751,
}

// A tune is MML that has been read. It never changes, so both clocks share it.
type tune struct {
	text   string
	events []event
	length int64 // in control steps
}

// rest is silent at any age.
var rest = event{gate: 1, softness: maxLevel}

func (t *tune) at(time int64) (*event, int64) {
	after, _ := slices.BinarySearchFunc(t.events, time+1, func(e event, time int64) int { return cmp.Compare(e.start, time) })
	if after == 0 {
		return &rest, 0
	}
	return &t.events[after-1], time - t.events[after-1].start
}

// A tuneReader goes through MML once, but for its repeats. Its first error ends the text.
type tuneReader struct {
	tune
	at  int
	err error

	next                           event // what each note inherits
	tempo, octave, transpose, gate int64
	defaultLength                  int64
	// The time is ticks at the present tempo, after tempoStart steps.
	tempoStart, ticks int64
	repeats           []repeat
	isTied            bool
}

type repeat struct{ start, played int }

func readTune(text string) (*tune, error) {
	if len(text) > MaxTuneSize {
		return nil, fmt.Errorf("it is over the limit of %d bytes", MaxTuneSize)
	}
	r := &tuneReader{tune: tune{text: text}, tempo: 120, octave: 4, gate: 90, defaultLength: wholeNote / 4}
	r.next.wave = WaveTriangle
	for commands := 0; r.peek() != 0; commands++ {
		if r.command(); commands == maxTuneCommands {
			return nil, fmt.Errorf("with its repeats it is over the limit of %d commands", maxTuneCommands)
		}
	}
	if len(r.repeats) > 0 {
		r.fail("a [ has no ]")
	}
	if r.length = r.now(); r.err == nil && r.length == 0 {
		return nil, errors.New("it has no notes")
	}
	return &r.tune, r.err
}

func (r *tuneReader) now() int64 { return r.tempoStart + r.ticks*4*60*secondSteps/(r.tempo*wholeNote) }

func (r *tuneReader) fail(problem string) {
	if r.err == nil {
		before := r.text[max(r.at-12, 0):r.at]
		r.err = fmt.Errorf("after %q, %s", strings.ToValidUTF8(before, ""), problem)
	}
}

// peek gives the next character in upper case, or 0 at the end.
func (r *tuneReader) peek() byte {
	for r.at < len(r.text) && (r.text[r.at] <= ' ' || r.text[r.at] == '|') {
		r.at++
	}
	if r.at == len(r.text) || r.err != nil {
		return 0
	}
	if character := r.text[r.at]; character < 'a' || character > 'z' {
		return character
	}
	return r.text[r.at] - 'a' + 'A'
}

func (r *tuneReader) takes(word string) bool {
	isNext := r.peek() != 0 && len(r.text)-r.at >= len(word) && strings.EqualFold(r.text[r.at:r.at+len(word)], word)
	if isNext {
		r.at += len(word)
	}
	return isNext
}

func (r *tuneReader) hasNumber() bool { return '0' <= r.peek() && r.peek() <= '9' }

func (r *tuneReader) number(least, most int64) int64 {
	isNegative := least < 0 && r.takes("-")
	number, hasDigits := int64(0), r.hasNumber()
	for ; r.at < len(r.text) && '0' <= r.text[r.at] && r.text[r.at] <= '9'; r.at++ {
		number = min(10*number+int64(r.text[r.at]-'0'), 1<<30)
	}
	if isNegative {
		number = -number
	}
	if !hasDigits || number < least || number > most {
		r.fail(fmt.Sprintf("it needs a number from %d to %d", least, most))
		return least
	}
	return number
}

// arguments reads numbers in braces, each up to its limit.
func (r *tuneReader) arguments(limits ...int64) (numbers [4]int64) {
	isWhole := r.takes("{")
	for index, most := range limits {
		isWhole = isWhole && (index == 0 || r.takes(","))
		numbers[index] = r.number(0, most)
	}
	if !isWhole || !r.takes("}") {
		r.fail(fmt.Sprintf("it needs %d numbers in braces", len(limits)))
	}
	return numbers
}

// duration reads a note's length with its dots, in ticks.
func (r *tuneReader) duration() int64 {
	ticks := r.defaultLength
	if r.hasNumber() {
		ticks = wholeNote / r.number(1, 192)
	}
	for dot := ticks / 2; r.takes("."); dot /= 2 {
		ticks += dot
	}
	return ticks
}

func (r *tuneReader) command() {
	letter := r.peek()
	switch r.at++; letter {
	case 'C', 'D', 'E', 'F', 'G', 'A', 'B':
		r.note(int64(strings.IndexByte("C D EF G A B", letter)))
	case 'R':
		r.ticks, r.isTied = r.ticks+r.duration(), false
	case '&':
		r.isTied = len(r.events) > 0
		if r.isTied && r.hasNumber() {
			r.sound(r.events[len(r.events)-1].base)
		}
	case 'T':
		r.tempoStart, r.ticks = r.now(), 0
		r.tempo = r.number(1, 999)
	case 'L':
		r.defaultLength = min(r.duration(), 2*wholeNote)
	case 'O':
		r.octave = r.number(0, 9)
	case '>':
		r.octave++
	case '<':
		r.octave--
	case 'K':
		r.transpose = r.number(-48, 48)
	case 'V':
		r.next.softness = maxLevel - r.number(0, 127)*maxLevel/127
	case 'Q':
		r.gate = r.number(1, 100)
	case '@':
		r.instrument()
	case '[':
		r.repeats = append(r.repeats, repeat{start: r.at})
	case ']':
		r.endRepeat()
	default:
		r.fail("which ends in no command of a tune")
	}
}

func (r *tuneReader) endRepeat() {
	if len(r.repeats) == 0 {
		r.fail("a ] has no [")
		return
	}
	innermost, times := &r.repeats[len(r.repeats)-1], int64(2)
	if r.hasNumber() {
		times = r.number(1, 999)
	}
	if innermost.played++; int64(innermost.played) < times {
		r.at = innermost.start
	} else {
		r.repeats = r.repeats[:len(r.repeats)-1]
	}
}

func (r *tuneReader) instrument() {
	const pulse = 2
	switch next := &r.next; {
	case r.takes("ENV"):
		given := r.arguments(maxShapeFrames, maxShapeFrames, maxLevel, maxShapeFrames)
		next.setEnvelope(given[0], given[1], given[2], given[3])
	case r.takes("VIB"):
		given := r.arguments(100*maxVibratoSemitones, maxVibratoHertz)
		next.setVibrato(float64(given[0])/100, float64(given[1]))
	case r.takes("SLIDE"):
		next.glide = r.arguments(maxShapeFrames)[0] * frameSteps
	case r.takes("DUTY"):
		next.duty = r.arguments(maxLevel)[0] - evenDuty
	default:
		number := r.number(0, 5)
		if next.wave, next.duty = [...]Wave{WaveTriangle, WaveSquare, WaveSquare, WaveNoise, WaveSaw, WaveSine}[number], 0; number == pulse {
			next.duty = -evenDuty / 2
		}
	}
}

func (r *tuneReader) note(semitone int64) {
	for {
		if r.takes("#") || r.takes("+") {
			semitone++
		} else if r.takes("-") {
			semitone--
		} else {
			break
		}
	}
	key := min(max(12*r.octave+semitone+r.transpose, 0), 12*10-1)
	r.sound(topOctave[key%12] >> (9 - key/12))
}

// sound adds a note, or after a tie of the same pitch makes the last one longer.
func (r *tuneReader) sound(base int64) {
	next := r.next
	next.start, next.base, next.glideFrom = r.now(), base, base
	r.ticks += r.duration()
	next.gate = max((r.now()-next.start)*r.gate/100, 1)
	if len(r.events) > 0 {
		last := &r.events[len(r.events)-1]
		if next.glideFrom = last.base; r.isTied {
			last.gate, r.isTied = max(next.start-last.start, 1), false
			if last.base == base {
				last.gate += next.gate
				return
			}
		}
	}
	r.events = append(r.events, next)
}
