package audio_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/prometeu-go/prometeu/internal/testenv/wave"
	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// A model is the contract's text, one sample at a time, with no thought for speed.
type model struct {
	sounds map[int64]modelSound
	voices [16]*modelVoice
	clock  int
}

type modelSound struct {
	rate, channels int64
	samples        []int16
}

type modelVoice struct {
	born                      int
	asset, volume, pan, pitch int64
	loop, isTone              bool
	wave                      audio.Wave
	position, base, remaining int64
}

func level(n int64) int64 { return min(max(n, 0), 255) }

func fixedPitch(pitch float64) int64 {
	if math.IsNaN(pitch) {
		pitch = 1
	}
	return int64(math.Floor(min(max(pitch, 1.0/16), 16) * 65536))
}

func (m *model) put(voice int64, v *modelVoice) {
	if m.clock++; v != nil {
		v.born = m.clock
	}
	if 0 <= voice && voice < 16 {
		m.voices[voice] = v
	}
}

func (m *model) at(voice int64) *modelVoice {
	if 0 <= voice && voice < 16 && m.voices[voice] != nil {
		return m.voices[voice]
	}
	return &modelVoice{}
}

func (m *model) Playing(voice int64) bool { return m.at(voice).asset != 0 || m.at(voice).remaining > 0 }

func (m *model) Play(sound int64) {
	oldest := int64(-1)
	for voice := range int64(16) {
		if !m.Playing(voice) {
			oldest = voice
			break
		}
		if !m.at(voice).loop && (oldest < 0 || m.at(voice).born < m.at(oldest).born) {
			oldest = voice
		}
	}
	m.PlayOn(sound, oldest, 255, 128, 1, false)
}

func (m *model) PlayOn(sound, voice, volume, pan int64, pitch float64, loop bool) {
	if _, resident := m.sounds[sound]; resident {
		m.put(voice, &modelVoice{asset: sound, volume: level(volume), pan: level(pan), pitch: fixedPitch(pitch), loop: loop})
	}
}

func (m *model) Tone(voice int64, shape audio.Wave, hz float64, frames, volume int64) {
	switch {
	case shape < 0 || shape > 4:
	case hz < 1 || math.IsNaN(hz) || frames < 1:
		m.Stop(voice)
	default:
		v := &modelVoice{isTone: true, wave: shape, volume: level(volume), pan: 128, pitch: 65536,
			base: int64(math.Floor(min(hz, 24000) * 4294967296 / 48000)), remaining: min(frames, 1<<31) * 800}
		if old := m.at(voice); old.isTone {
			v.position, v.pan = old.position, old.pan
		}
		m.put(voice, v)
	}
}

func (m *model) Stop(voice int64)                    { m.put(voice, nil) }
func (m *model) SetVolume(voice, volume int64)       { m.at(voice).volume = level(volume) }
func (m *model) SetPan(voice, pan int64)             { m.at(voice).pan = level(pan) }
func (m *model) SetPitch(voice int64, pitch float64) { m.at(voice).pitch = fixedPitch(pitch) }

func (m *model) DropAsset(id int64) {
	delete(m.sounds, id)
	for voice, v := range m.voices {
		if v != nil && !v.isTone && v.asset == id {
			m.voices[voice] = nil
		}
	}
}

func (v *modelVoice) toneValue() int64 {
	p := (v.position >> 16) & 65535
	x := 2*p - 131072
	if p < 16384 {
		x = 2 * p
	} else if p < 49152 {
		x = 65536 - 2*p
	}
	q, square := x*x>>15, int64(-8192)
	if p < 32768 {
		square = 8192
	}
	h := uint32((v.position>>28)+1) * 0x9E3779B1
	h = (h ^ (h >> 15)) * 0x85EBCA77
	h = (h ^ (h >> 13)) * 0xC2B2AE3D
	return [...]int64{square, x >> 2, (((p + 32768) & 65535) - 32768) >> 2,
		x * (51456 - (q * (21042 - (q * 2354 >> 15)) >> 15)) >> 17, int64(h>>18) - 8192}[v.wave]
}

func (s modelSound) length() int64 { return int64(len(s.samples)) / s.channels }

func (v *modelVoice) soundValue(s modelSound, side int64) int64 {
	sample := func(i int64) int64 {
		if v.loop {
			i = (i + s.length()) % s.length()
		}
		return int64(s.samples[min(max(i, 0), s.length()-1)*s.channels+side%s.channels])
	}
	i, t := v.position>>32, (v.position>>16)&65535
	a, b, c, d := sample(i-1), sample(i), sample(i+1), sample(i+2)
	return b + (t * (c - a + (t * (2*a - 5*b + 4*c - d + (t * (3*(b-c) + d - a) >> 16)) >> 16)) >> 17)
}

func (m *model) tick() (samples []int16) {
	for voice := range m.voices {
		if !m.Playing(int64(voice)) {
			m.voices[voice] = nil
		}
	}
	for range 800 {
		var left, right int64
		for voice, v := range m.voices {
			if v == nil {
				continue
			}
			leftValue, rightValue := v.toneValue(), v.toneValue()
			if s := m.sounds[v.asset]; v.isTone {
				v.position += min(v.base*v.pitch>>16, 1<<31)
				v.remaining--
			} else {
				leftValue, rightValue = v.soundValue(s, 0), v.soundValue(s, 1)
				if v.position += (s.rate*v.pitch*65536 + 47999) / 48000; v.loop {
					v.position %= s.length() << 32
				} else if v.position >= s.length()<<32 {
					m.voices[voice] = nil
				}
			}
			left += leftValue * (v.volume * min(255-v.pan, 127) * 65536 / (255 * 127)) >> 16
			right += rightValue * (v.volume * min(v.pan, 128) * 65536 / (255 * 128)) >> 16
		}
		samples = append(samples, int16(min(max(left, -32768), 32767)), int16(min(max(right, -32768), 32767)))
	}
	return samples
}

type commands interface {
	Play(sound int64)
	PlayOn(sound, voice, volume, pan int64, pitch float64, loop bool)
	Tone(voice int64, wave audio.Wave, hz float64, frames, volume int64)
	Stop(voice int64)
	SetVolume(voice, volume int64)
	SetPan(voice, pan int64)
	SetPitch(voice int64, pitch float64)
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomCommand(random *rand.Rand) func(commands) {
	number := func(usual int64) int64 {
		if random.IntN(8) > 0 {
			return random.Int64N(usual)
		}
		return pick[int64](random, -1, usual, 128, math.MinInt64, math.MaxInt64, 1<<32)
	}
	real := func(usual float64) float64 {
		if random.IntN(3) > 0 {
			return random.Float64() * usual
		}
		return pick(random, 1, 1, 1, 0, -2, 1e-300, 1e300, math.NaN(), math.Inf(1), math.Inf(-1))
	}
	sound, voice, volume, pan := number(7), number(16), number(256), number(256)
	pitch, hz, shape, frames, loop := real(3), real(5000), audio.Wave(number(5)), number(4), random.IntN(3) == 0
	return pick(random,
		func(c commands) { c.Play(sound) },
		func(c commands) { c.Play(sound) },
		func(c commands) { c.PlayOn(sound, voice, volume, pan, pitch, loop) },
		func(c commands) { c.Tone(voice, shape, hz, frames, volume) },
		func(c commands) { c.Stop(voice) },
		func(c commands) { c.SetVolume(voice, volume) },
		func(c commands) { c.SetPan(voice, pan) },
		func(c commands) { c.SetPitch(voice, pitch) })
}

func (m *model) newMixer(t *testing.T) *audio.Mixer {
	mixer := audio.NewMixer(&plugin.Session{})
	for id, s := range m.sounds {
		if err := mixer.PutAsset(id, audio.EncodePCM(int(s.rate), int(s.channels), s.samples)); err != nil {
			t.Fatal(err)
		}
	}
	return mixer
}

// Whatever the commands, and however often it is swapped or left uncaptured, the mixer is the contract.
func TestTheMixerFollowsTheContract(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		want := &model{sounds: map[int64]modelSound{}}
		for id := range int64(6) {
			s := modelSound{rate: pick[int64](random, 1000, 8000, 44100, 48000, 48000, 384000), channels: pick[int64](random, 1, 2)}
			for range s.channels * pick[int64](random, 1, 2, 3, 800, 4001, 20000) {
				s.samples = append(s.samples, int16(random.Uint32())>>id)
			}
			want.sounds[id+1] = s
		}
		mixer := want.newMixer(t)
		for frame := range int64(40) {
			for range pick(random, 0, 1, 5, 30) {
				command := randomCommand(random)
				command(want)
				command(mixer)
			}
			if id := random.Int64N(100); id < 7 {
				want.DropAsset(id)
				mixer.DropAsset(id)
			}
			for voice := int64(-1); voice <= 16; voice++ {
				if mixer.Playing(voice) != want.Playing(voice) {
					t.Fatalf("seed %d, frame %d: playing(%d) is %v", seed, frame, voice, mixer.Playing(voice))
				}
			}
			capture := random.IntN(3) > 0
			if got, samples := wave.Samples(mixer.Tick(frame, capture)), want.tick(); capture && !slices.Equal(got, samples) {
				t.Fatalf("seed %d, frame %d: samples differ by up to %d", seed, frame, wave.LargestDifference(got, samples))
			}
			if random.IntN(4) == 0 {
				checkpoint := mixer.Checkpoint()
				mixer = want.newMixer(t)
				if err := mixer.Restore(checkpoint); err != nil || !slices.Equal(mixer.Checkpoint(), checkpoint) {
					t.Fatalf("seed %d, frame %d: the checkpoint doesn't come back (%v)", seed, frame, err)
				}
			}
		}
	}
}
