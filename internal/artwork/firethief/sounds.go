package firethief

import "github.com/prometeu-go/prometeu/internal/artwork/synth"

type instrument = synth.Instrument

func sounds() map[string][]byte {
	chime := instrument{Shape: synth.Bell, Level: 1, Decay: 9}
	horn := instrument{Shape: synth.Pulse(0.25), Level: 1, Decay: 3, Vibrato: 0.01}
	thump := instrument{Shape: synth.Sine, Level: 1, Decay: 9, Slide: -5}
	roar := instrument{Shape: synth.Noise, Level: 0.8, Decay: 7, Slide: -5}
	whoosh := instrument{Shape: synth.Noise, Level: 1, Attack: 0.05, Decay: 14, Slide: 9}
	return map[string][]byte{
		"sfx/loop.wav":  synth.NewTape(0.2).Play(instrument{Shape: synth.Triangle, Level: 1, Decay: 16, Slide: 7}, 0, 0.2, 330).WAV(),
		"sfx/burn.wav":  synth.NewTape(0.45).Play(roar, 0, 0.45, 5000).Play(thump, 0, 0.3, 150).Play(chime, 0, 0.4, 440).WAV(),
		"sfx/ember.wav": synth.NewTape(0.2).Score(chime, 0.04, "E5 A5 . . .").WAV(),
		"sfx/dash.wav":  synth.NewTape(0.25).Play(whoosh, 0, 0.25, 1500).WAV(),
		"sfx/hurt.wav": synth.NewTape(0.5).Play(instrument{Shape: synth.Pulse(0.5), Level: 1.5, Decay: 5, Slide: -6, Vibrato: 0.2},
			0, 0.5, 600).Play(roar, 0, 0.5, 9000).WAV(),
		"sfx/thunder.wav": synth.NewTape(0.9).Play(instrument{Shape: synth.Noise, Level: 1, Decay: 4, Slide: -4}, 0, 0.9, 2200).
			Play(roar, 0, 0.1, 12000).WAV(),
		"sfx/screech.wav": synth.NewTape(0.4).
			Play(instrument{Shape: synth.Pulse(0.2), Level: 1, Attack: 0.04, Decay: 5, Slide: -1.2, Vibrato: 0.05}, 0, 0.4, 1900).WAV(),
		"sfx/fanfare.wav": synth.NewTape(0.9).Score(horn, 0.075, "A4 C5 E5 A5 . E5 A5 . . . . .").WAV(),
		"sfx/lament.wav":  synth.NewTape(1.6).Score(horn, 0.16, "E5 D5 C5 B4 G#4 . A4 . . .").WAV(),
		"music/title.wav": lullaby().Record().WAV(),
		"music/storm.wav": storm().Record().WAV(),
	}
}

const (
	aMinor = "A2 A3 C4 E4 A4"
	cMajor = "C3 G3 C4 E4 G4"
	dMinor = "D2 A3 D4 F4 A4"
	eMajor = "E2 G#3 B3 E4 G#4"
	fMajor = "F2 A3 C4 F4 A4"
	gMajor = "G2 G3 B3 D4 G4"
)

func lullaby() synth.Song {
	return synth.Song{Tempo: 96, Chords: []string{aMinor, fMajor, gMajor, eMajor}, Parts: []synth.Part{
		{Instrument: instrument{Shape: synth.Triangle, Level: 0.3, Attack: 0.05, Decay: 0.5}, Steps: 2, Score: "1 ."},
		{Instrument: instrument{Shape: synth.Triangle, Level: 0.2, Decay: 7, Echo: 0.4}, Steps: 16, Score: "2 3 4 5 4 3 4 5"},
		{Instrument: instrument{Shape: synth.Bell, Level: 0.25, Decay: 2.5, Echo: 0.35}, Steps: 8, Score: `
			A4 . C5 E5 A5 . G5 E5   F5 . . E5 C5 . A4 C5   D5 . B4 D5 G5 . F5 D5   E5 . . . G#4 . B4 .`},
	}}
}

func storm() synth.Song {
	return synth.Song{
		Tempo: 150,
		Chords: []string{
			aMinor, fMajor, gMajor, eMajor, aMinor, fMajor, dMinor, eMajor,
			fMajor, gMajor, aMinor, cMajor, fMajor, gMajor, eMajor, eMajor,
		},
		Parts: append(synth.Drums(1),
			synth.Part{Instrument: instrument{Shape: synth.Pulse(0.4), Level: 0.42, Decay: 7}, Steps: 16, Score: "1 . 1 1"},
			synth.Part{Instrument: instrument{Shape: synth.Triangle, Level: 0.16, Decay: 12}, Steps: 16, Score: "2 3 4 5 4 3 5 4"},
			synth.Part{Instrument: instrument{Shape: synth.Pulse(0.25), Level: 0.3, Decay: 2, Vibrato: 0.008, Echo: 0.3}, Steps: 8, Score: `
				A4 . C5 E5 A5 . G5 E5   F5 . . E5 C5 . A4 C5   D5 . B4 D5 G5 . F5 D5    E5 . . . G#4 . B4 .
				A4 . C5 E5 A5 . B5 C6   A5 . . G5 F5 . C5 F5   F5 E5 D5 F5 A5 . F5 D5   E5 . G#5 . B5 . . -
				C6 . . A5 . . F5 .      B5 . . G5 . . D5 .     E5 . A5 . C6 . B5 A5     G5 . E5 . . . - -
				C6 . . A5 . . F5 A5     D6 . . B5 . . G5 B5    B5 . A5 . G#5 . F5 .     E5 . D5 . C5 . B4 .`}),
	}
}
