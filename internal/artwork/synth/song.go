package synth

import (
	"math"
	"strings"
)

// Score plays notes written as text, one word a step: "C#5" starts a note, "." holds it, "-" rests.
func (t Tape) Score(instrument Instrument, secondsPerStep float64, score string) Tape {
	steps := strings.Fields(score)
	for start, word := range steps {
		if word == "." || word == "-" {
			continue
		}
		end := start + 1
		for end < len(steps) && steps[end] == "." {
			end++
		}
		t.Play(instrument, float64(start)*secondsPerStep, float64(end-start)*secondsPerStep, hertz(word))
	}
	return t
}

func hertz(note string) float64 {
	semitone := strings.IndexByte("C D EF G A B", note[0]) + strings.Count(note, "#")
	octave := int(note[len(note)-1] - '0')
	return 440 * math.Exp2(float64(octave-4)+float64(semitone-9)/12)
}

// Song is a loop in four-four time.
type Song struct {
	Tempo  float64  // beats a minute
	Chords []string // one a bar, as notes from the lowest up
	Parts  []Part
}

// Part is what one instrument plays.
type Part struct {
	Instrument Instrument
	Steps      int // to a bar
	// Score is repeated to the song's end. In it, a lone digit is that note of the bar's chord, from 1.
	Score string
}

// Record plays the song once round.
func (s Song) Record() Tape {
	secondsPerBar := 4 * 60 / s.Tempo
	tape := NewTape(secondsPerBar * float64(len(s.Chords)))
	for _, part := range s.Parts {
		pattern := strings.Fields(part.Score)
		steps := make([]string, len(s.Chords)*part.Steps)
		for i := range steps {
			steps[i] = pattern[i%len(pattern)]
			if first := steps[i][0]; first >= '1' && first <= '9' {
				steps[i] = strings.Fields(s.Chords[i/part.Steps])[first-'1']
			}
		}
		tape.Score(part.Instrument, secondsPerBar/float64(part.Steps), strings.Join(steps, " "))
	}
	return tape
}

// Drums is a rock beat, at a level around 1.
func Drums(level float64) []Part {
	kick := Instrument{Shape: Sine, Level: 0.6 * level, Decay: 16, Slide: -14}
	snare := Instrument{Shape: Noise, Level: 0.3 * level, Decay: 20}
	hat := Instrument{Shape: Noise, Level: 0.13 * level, Decay: 70}
	return []Part{
		{kick, 8, "E3 - - - E3 E3 - -  E3 - - E3 E3 - - -"},
		{snare, 4, "- C8 - C8"},
		{hat, 16, "B9 - B9 B9"},
	}
}
