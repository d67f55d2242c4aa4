package conformance

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// The sounds that every audio case has.
const (
	monoSound   = 1 // 48 kHz, 2.5 frames long
	stereoSound = 2 // 44.1 kHz, 30 frames long, unlike on its two sides
	slowSound   = 3 // 8 kHz, mono, under a frame long
	spareSound  = 4 // absent until a case hands it over
)

const (
	voiceCount = 16
	fullVolume = 255
	centre     = 128
)

func audioSuite() suite {
	return suite{
		reference: referenceDialer(func(session *plugin.Session) (plugin.Handler, error) {
			return audio.Bind(audio.NewMixer(session)), nil
		}),
		prepare: func(s *script) {
			s.command("pause", wire.Bool(true)) // spares whoever sits at the speakers
			s.putAsset(monoSound, testSound(48000, 1, 2000))
			s.putAsset(stereoSound, testSound(44100, 2, 22050))
			s.putAsset(slowSound, testSound(8000, 1, 100))
		},
		cases: slices.Concat(voiceCases(), audioStateCases(), audioCasesV2(), []testCase{badCheckpointCase()}),
	}
}

// testSound is a smooth rising note, so that no two frames of it are alike and
// any fair resampler comes close. It is made of integers, to be the same everywhere.
func testSound(rate, channels, length int) []byte {
	samples := make([]int16, 0, length*channels)
	for i := range int64(length) {
		for channel := range int64(channels) {
			phase := (i*(700+300*channel) + i*i/64) % 65536
			half := phase % 32768
			arch := half * (32768 - half) >> 15
			samples = append(samples, int16(arch*(1-phase/32768*2)))
		}
	}
	return audio.EncodePCM(rate, channels, samples)
}

// A audioScript is a script with audio's commands as its methods.
type audioScript struct {
	*script
	*audio.Batch
}

func audioCase(name, rule string, play func(audioScript)) testCase {
	return testCase{name: name, rule: rule, write: func(s *script) { play(audioScript{s, (*audio.Batch)(&s.commands)}) }}
}

func (m audioScript) playing(voice int64, want bool) {
	m.ask(wire.Bool(want).Int, "playing", wire.Int(voice))
}

func voiceCases() []testCase {
	return []testCase{
		audioCase("play", "a sound plays once, at its own level, on both sides", func(m audioScript) {
			m.Play(monoSound)
			m.ticks(4)
		}),
		audioCase("rates", "a mono or stereo sound of any rate keeps its pitch and length", func(m audioScript) {
			m.putAsset(spareSound, testSound(96000, 2, 2500))
			for _, sound := range []int64{slowSound, spareSound, stereoSound} {
				m.Play(sound)
				m.ticks(3)
			}
		}),
		audioCase("volume-and-pan", "volume and pan set each side's gain, and are clamped", func(m audioScript) {
			m.PlayOn(stereoSound, 3, 200, 30, 1, true)
			m.tick()
			for _, level := range []int64{0, 1, 127, 128, 129, 255, 256, -1} {
				m.SetPan(3, level)
				m.SetVolume(3, fullVolume)
				m.tick()
				m.SetPan(3, centre)
				m.SetVolume(3, level)
				m.tick()
			}
		}),
		audioCase("pitch", "pitch sets a voice's speed from where it is, and is clamped", func(m audioScript) {
			m.PlayOn(stereoSound, 0, fullVolume, centre, 0.7, true)
			m.Tone(1, audio.WaveSine, 100, 100, 90)
			m.tick()
			for _, pitch := range []float64{2, 1.0 / 3, 16, 17, 0, -1, math.NaN(), math.Inf(1)} {
				m.SetPitch(0, pitch)
				m.SetPitch(1, pitch)
				m.tick()
			}
		}),
		audioCase("loop", "a looping voice wraps around without a gap, until it is stopped", func(m audioScript) {
			m.PlayOn(slowSound, 15, fullVolume, centre, 1.3, true)
			m.PlayOn(monoSound, 2, fullVolume, centre, 1, true)
			m.ticks(6)
			m.Stop(15)
			m.tick()
			m.Stop(2)
			m.tick()
		}),
		audioCase("waves", "each wave has the contract's shape, and an unknown one is ignored", func(m audioScript) {
			for _, wave := range []audio.Wave{audio.WaveSquare, audio.WaveTriangle, audio.WaveSaw, audio.WaveSine, audio.WaveNoise, 5, -1} {
				m.Tone(4, wave, 110.5, 2, fullVolume)
				m.ticks(4)
			}
		}),
		audioCase("tone-again", "a tone that is started again on every frame has no gap or step", func(m audioScript) {
			for frame := range 6 {
				m.Tone(0, audio.WaveSine, 437+float64(frame), 1, fullVolume)
				if frame == 1 {
					m.SetPan(0, 20)
				}
				m.tick()
			}
			m.tick()
			m.Tone(0, audio.WaveSine, 437, 5, fullVolume)
			m.tick()
			m.Tone(0, audio.WaveSine, 0.5, 5, fullVolume)
			m.tick()
		}),
		audioCase("playing", "playing answers in frame time, given the commands so far", playingScenes),
		audioCase("voice-choice", "play takes the lowest free voice, else the oldest that isn't looping", voiceChoiceScenes),
		audioCase("saturation", "the sum of the voices is clamped, not wrapped", func(m audioScript) {
			for voice := range int64(voiceCount) {
				m.PlayOn(monoSound, voice, fullVolume, centre, 1, false)
			}
			m.ticks(2)
		}),
		audioCase("uncaptured-frames", "voices move on in a frame that isn't captured", func(m audioScript) {
			m.startVoices()
			for range 5 {
				m.endFrame(false)
			}
			m.ticks(2)
		}),
		audioCase("resident-sounds", "a sound plays while it is resident; a bad one never", residentSoundScenes),
		audioCase("large-sound", "a message may be larger than gRPC's limit of 4 MiB", func(m audioScript) {
			m.putAsset(spareSound, testSound(384000, 2, 1_200_000))
			m.PlayOn(spareSound, 0, fullVolume, centre, 16, false)
			for range 11 {
				m.endFrame(false)
			}
			m.ticks(2)
		}),
		audioCase("random-frames", "all of the calls work together", randomNotes),
	}
}

func playingScenes(m audioScript) {
	m.playing(0, false)
	m.Play(monoSound)
	m.Tone(9, audio.WaveTriangle, 220, 2, 100)
	for frame := range 4 {
		m.playing(0, frame < 3)
		m.playing(9, frame < 2)
		m.tick()
	}
	m.PlayOn(slowSound, 5, 0, centre, 1, true)
	m.playing(5, true)
	m.Stop(5)
	for _, voice := range []int64{5, -1, voiceCount} {
		m.playing(voice, false)
	}
	m.tick()
}

func voiceChoiceScenes(m audioScript) {
	for voice := int64(voiceCount - 1); voice >= 0; voice-- {
		m.PlayOn(stereoSound, voice, 10+voice, voice*16, 1, voice > 12)
	}
	m.Stop(8)
	m.Stop(6)
	for _, chosen := range []int64{6, 8, 12, 11} {
		m.Play(monoSound)
		m.SetVolume(chosen, 40)
		m.playing(8, chosen != 6)
		m.tick()
	}
	for voice := range int64(voiceCount) {
		m.PlayOn(slowSound, voice, 5, centre, 1, true)
	}
	m.Play(monoSound)
	m.tick()
}

func residentSoundScenes(m audioScript) {
	m.Play(spareSound)
	m.playing(0, false)
	payload := testSound(22050, 1, 9000)
	m.putAsset(spareSound, payload)
	for _, takeAway := range []func(){
		func() { m.putAsset(spareSound, payload) },
		func() { m.dropAsset(spareSound) },
	} {
		m.Play(spareSound)
		m.tick()
		takeAway()
		m.playing(0, false)
		m.tick()
	}
	for _, bad := range [][]byte{payload[:len(payload)/2], []byte("PIMG")} {
		m.putAsset(spareSound, bad)
		m.Play(spareSound)
		m.playing(0, false)
	}
	m.tick()
}

func randomNotes(m audioScript) {
	random := rand.New(rand.NewPCG(2, 2))
	voice, level := func() int64 { return random.Int64N(5) }, func() int64 { return random.Int64N(256) }
	pitch := func() float64 { return float64(20+level()) / 100 }
	calls := []func(){
		func() { m.Play(1 + random.Int64N(3)) },
		func() { m.PlayOn(1+random.Int64N(3), voice(), level(), level(), pitch(), level() < 64) },
		func() { m.Tone(voice(), audio.Wave(random.Int64N(5)), float64(50+level()), level()/32, level()) },
		func() { m.Stop(voice()) },
		func() { m.SetVolume(voice(), level()) },
		func() { m.SetPan(voice(), level()) },
		func() { m.SetPitch(voice(), pitch()) },
		func() { m.call(audio.CallPlaying, wire.Int(voice())) },
	}
	for range 60 {
		for range 2 {
			calls[random.IntN(len(calls))]()
		}
		m.tick()
	}
}
