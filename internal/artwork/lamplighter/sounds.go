package lamplighter

import "github.com/prometeu-go/prometeu/internal/artwork/synth"

type instrument = synth.Instrument

func sounds() map[string][]byte {
	chime := instrument{Shape: synth.Bell, Level: 1, Decay: 7}
	sweep := func(shape synth.Shape, seconds, hertz, slide float64) []byte {
		return synth.NewTape(seconds).Play(instrument{Shape: shape, Level: 1, Decay: 2.5 / seconds, Slide: slide}, 0, seconds, hertz).WAV()
	}
	return map[string][]byte{
		"sfx/jump.wav":    sweep(synth.Triangle, 0.16, 290, 8),
		"sfx/stomp.wav":   sweep(synth.Pulse(0.5), 0.14, 420, -14),
		"sfx/spring.wav":  sweep(synth.Pulse(0.3), 0.36, 150, 7),
		"sfx/hurt.wav":    sweep(synth.Pulse(0.25), 0.5, 700, -5),
		"sfx/firefly.wav": synth.NewTape(0.3).Score(chime, 0.05, "G5 D6 . . . .").WAV(),
		"sfx/lamp.wav":    synth.NewTape(0.7).Score(chime, 0.07, "G4 B4 D5 G5 . . . . . .").WAV(),
		"sfx/beacon.wav": synth.NewTape(1.6).
			Score(instrument{Shape: synth.Pulse(0.25), Level: 1, Decay: 2.5}, 0.1, "G4 B4 D5 G5 . D5 G5 . A5 . B5 . . . . .").WAV(),
		"meadow/music.wav": stroll().Record().WAV(),
		"cave/music.wav":   echoes().Record().WAV(),
	}
}

const (
	aMinor = "A2 E3 A3 C4 E4"
	bMajor = "B2 F#3 B3 D#4 F#4"
	cMajor = "C3 G3 C4 E4 G4"
	dMajor = "D3 A3 D4 F#4 A4"
	eMinor = "E2 B2 B3 E4 G4"
	gMajor = "G2 D3 B3 D4 G4"
)

func stroll() synth.Song {
	return synth.Song{
		Tempo:  126,
		Chords: []string{gMajor, eMinor, cMajor, dMajor, gMajor, eMinor, cMajor, dMajor},
		Parts: append(synth.Drums(0.55),
			synth.Part{Instrument: instrument{Shape: synth.Triangle, Level: 0.4, Decay: 3}, Steps: 8, Score: "1 . - 2 1 . 2 -"},
			synth.Part{Instrument: instrument{Shape: synth.Pulse(0.125), Level: 0.14, Decay: 12}, Steps: 8, Score: "- 3 4 5 - 5 4 3"},
			synth.Part{Instrument: instrument{Shape: synth.Triangle, Level: 0.3, Decay: 1.5, Vibrato: 0.007, Echo: 0.25}, Steps: 8, Score: `
				B4 . D5 G5 . D5 B4 D5   E5 . G5 B5 . A5 G5 .   E5 . G5 E5 C5 . E5 G5   F#5 . E5 D5 . . A4 -
				B4 . D5 G5 . A5 B5 D6   B5 . G5 E5 . G5 B5 .   C6 . B5 A5 G5 . E5 G5   A5 . . F#5 D5 . . -`}),
	}
}

func echoes() synth.Song {
	return synth.Song{
		Tempo:  107,
		Chords: []string{eMinor, cMajor, aMinor, bMajor, eMinor, cMajor, aMinor, bMajor},
		Parts: []synth.Part{
			{Instrument: instrument{Shape: synth.Triangle, Level: 0.4, Decay: 1.2}, Steps: 8, Score: "1 . . 1 . . 2 ."},
			{Instrument: instrument{Shape: synth.Sine, Level: 0.16, Decay: 8, Echo: 0.45}, Steps: 8, Score: "3 5 4 5"},
			{Instrument: instrument{Shape: synth.Bell, Level: 0.3, Decay: 3, Echo: 0.4}, Steps: 8, Score: `
				B5 . . G5 E5 . F#5 G5   E5 . . . C5 . E5 G5   A5 . . E5 C6 . B5 A5   F#5 . . . D#5 . . -
				E5 . G5 B5 E6 . . B5    C6 . . G5 E5 . G5 .   A5 . C6 . E5 . A5 G5   F#5 . D#5 . B4 . . -`},
		},
	}
}
