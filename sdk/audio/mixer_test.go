package audio_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"

	"github.com/prometeu-go/prometeu/internal/testenv/wave"
	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// mixerWith has a second of 440 Hz as asset 1.
func mixerWith(t testing.TB, rate, channels int) *audio.Mixer {
	mixer := audio.NewMixer(&plugin.Session{})
	if err := mixer.PutAsset(1, audio.EncodePCM(rate, channels, wave.Sine(rate, channels, rate, 440, 10000))); err != nil {
		t.Fatal(err)
	}
	return mixer
}

func mixFrames(mixer *audio.Mixer, frames int) (stereo []int16) {
	for range frames {
		stereo = append(stereo, mixer.MixFrame()...)
	}
	return stereo
}

func TestASoundHasItsOwnPitchLengthAndLevel(t *testing.T) {
	ideal := wave.Sine(48000, 2, 48000, 440, 10000)
	for _, rate := range []int{8000, 11025, 22050, 44100, 48000, 96000} {
		for channels := 1; channels <= 2; channels++ {
			mixer := mixerWith(t, rate, channels)
			mixer.Play(1)
			got := mixFrames(mixer, 59)
			if !mixer.Playing(0) {
				t.Errorf("at %d Hz it ends early", rate)
			}
			if mixer.MixFrame(); mixer.Playing(0) {
				t.Errorf("at %d Hz it ends late", rate)
			}
			if off := wave.LargestDifference(got[20:], ideal[20:len(got)]); off > 10 {
				t.Errorf("at %d Hz in %d channels it is off by %d in 10,000", rate, channels, off)
			}
		}
	}
}

// The most that 440 Hz at a peak of 10,000 moves in a sample.
const smoothStep = 580

func TestALoopHasNoClick(t *testing.T) {
	mixer := mixerWith(t, 11025, 1)
	mixer.PlayOn(1, 0, 255, 128, 1, true)
	if step := wave.LargestStep(wave.Side(mixFrames(mixer, 130), 0)); step > smoothStep {
		t.Errorf("a step of %d", step)
	}
}

func TestAToneStartedOnEveryFrameIsOneWave(t *testing.T) {
	for shape := audio.WaveSquare; shape <= audio.WaveNoise; shape++ {
		held, restarted := mixerWith(t, 8000, 1), mixerWith(t, 8000, 1)
		held.Tone(3, shape, 441.7, 10, 200)
		for frame := range 10 {
			restarted.Tone(3, shape, 441.7, 1, 200)
			if samples := held.MixFrame(); !slices.Equal(samples, restarted.MixFrame()) || wave.Level(samples) < 3000 {
				t.Fatalf("%v differs, or is silent, in frame %d", shape, frame)
			}
		}
	}
}

func TestTheSineIsASine(t *testing.T) {
	mixer := mixerWith(t, 8000, 1)
	mixer.Tone(0, audio.WaveSine, 440, 10, 255)
	if off := wave.LargestDifference(mixFrames(mixer, 10), wave.Sine(48000, 2, 8000, 440, 8192)); off > 3 {
		t.Errorf("off by %d", off)
	}
}

func TestEachKindOfOddArgumentWarnsOnce(t *testing.T) {
	var log bytes.Buffer
	mixer := audio.NewMixer(&plugin.Session{Log: hclog.New(&hclog.LoggerOptions{Output: &log})})
	for range 3 {
		mixer.Play(9)
		mixer.Stop(16)
		mixer.SetVolume(0, 256)
		mixer.SetPan(0, -1)
		mixer.SetPitch(0, math.NaN())
		mixer.Tone(0, 7, 440, 1, 1)
		mixer.Tone(0, audio.WaveSaw, -5, 1, 1)
	}
	for _, want := range []string{"asset 9", "voice 16", "volume 256", "pan -1", "pitch NaN", "wave 7", "-5 Hz"} {
		if count := strings.Count(log.String(), want); count != 1 {
			t.Errorf("%d warnings about %q in:\n%s", count, want, &log)
		}
	}
}

func TestTheCheckpointHasTheDocumentedLayout(t *testing.T) {
	mixer := mixerWith(t, 48000, 1)
	mixer.Tone(9, audio.WaveSaw, 12000, 2, 0x11)
	mixer.PlayOn(1, 2, 0x22, 0x33, 2, true)
	mixer.Tick(0, false)
	want := "01000000 02000000" +
		" 09 02 00 02 11 80 0000 0000010000000000 0000000000000000 00000000c8000000 0000004000000000 2003000000000000" +
		" 02 01 01 00 22 33 0000 0000020000000000 0100000000000000 0000000040060000 0000000000000000 0000000000000000"
	if got := hex.EncodeToString(mixer.Checkpoint()); got != strings.ReplaceAll(want, " ", "") {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if err := mixer.Restore(nil); err != nil || mixer.Playing(2) || len(mixer.Checkpoint()) != 0 {
		t.Errorf("an empty checkpoint isn't silence (%v)", err)
	}
}

func TestADamagedCheckpointIsRefusedOrHarmless(t *testing.T) {
	mixer := mixerWith(t, 44100, 2)
	mixer.Tone(9, audio.WaveSaw, 100, 200, 255)
	mixer.PlayOn(1, 2, 255, 128, 2, false)
	good := slices.Clone(mixer.Checkpoint())
	random, refused := rand.New(rand.NewPCG(1, 1)), 0
	for range 2000 {
		damaged := slices.Clone(good[:pick(random, len(good), len(good), 1+random.IntN(len(good)))])
		damaged[random.IntN(len(damaged))] = pick(random, 0, 255, byte(random.Uint32()))
		before := slices.Clone(mixer.Checkpoint())
		if mixer.Restore(damaged) != nil {
			if refused++; !slices.Equal(mixer.Checkpoint(), before) {
				t.Fatal("a refused checkpoint changed the voices")
			}
		}
		mixer.MixFrame()
	}
	if refused == 0 {
		t.Error("none was refused")
	}
}

func TestADamagedSoundIsAbsentOrSilent(t *testing.T) {
	session := &plugin.Session{}
	mixer := audio.NewMixer(session)
	good := audio.EncodePCM(8000, 1, []int16{1, 2, 3})
	for _, payload := range [][]byte{nil, good[:17], audio.EncodePCM(0, 1, []int16{1}), audio.EncodePCM(8000, 3, []int16{1, 2, 3})} {
		if mixer.PutAsset(1, payload) == nil {
			t.Errorf("%q is accepted", payload)
		}
	}
	for _, encoding := range []audio.Encoding{audio.Vorbis, audio.MP3} {
		if err := mixer.PutAsset(1, audio.Sound{Encoding: encoding, Channels: 2, Rate: 48000,
			Length: 1600, Data: good}.Encode()); err != nil {
			t.Fatal(err)
		}
		mixer.Play(1)
		if level := wave.Level(mixFrames(mixer, 1)); level != 0 || !mixer.Playing(0) {
			t.Errorf("level %v, playing %v", level, mixer.Playing(0))
		}
	}
	if count := session.OddCount("damaged sound"); count != 2 {
		t.Errorf("it was opened %d times, want once a sound", count)
	}
}

func BenchmarkMixFrame(b *testing.B) {
	sounds := func(rate, channels int, pitch float64) *audio.Mixer {
		mixer := mixerWith(b, rate, channels)
		for voice := range int64(audio.Voices) {
			mixer.PlayOn(1, voice, 200, 100, pitch, true)
		}
		return mixer
	}
	tones := mixerWith(b, 8000, 1)
	for voice := range int64(audio.Voices) {
		tones.Tone(voice, audio.Wave(voice%5), 440, math.MaxInt32, 200)
	}
	for _, test := range []struct {
		name  string
		mixer *audio.Mixer
	}{
		{"48k stereo", sounds(48000, 2, 1)}, {"44k mono", sounds(44100, 1, 1)}, {"44k stereo", sounds(44100, 2, 1)},
		{"384k stereo at pitch 16", sounds(384000, 2, 16)}, {"tones", tones},
	} {
		b.Run(fmt.Sprint("16 voices of ", test.name), func(b *testing.B) {
			for b.Loop() {
				test.mixer.Tick(0, true)
			}
		})
	}
	b.Run("16 voices uncaptured with a checkpoint", func(b *testing.B) {
		for mixer := sounds(44100, 2, 1); b.Loop(); mixer.Checkpoint() {
			mixer.Tick(0, false)
		}
	})
}
