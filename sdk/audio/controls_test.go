package audio_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/internal/testenv/wave"
	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

func steady() []int16 { return slices.Repeat([]int16{10200}, 48000) }

func TestFadesAndBusesScaleEvenly(t *testing.T) {
	r := newRig(t, steady())
	r.BusVolume(audio.BusMusic, 51)
	voice := r.Music(1, 10)
	r.run(11)
	r.FadeOut(voice, 4)
	r.run(5)
	for sample, want := range map[int]int16{0: 0, 4000: 1020, 8000: 2040, 8800 + 1600: 1020, 8800 + 3200: 0} {
		if off := r.game[sample] - want; off*off > 1 {
			t.Errorf("sample %d is %d, want %d", sample, r.game[sample], want)
		}
	}
	if voice != 15 || r.Playing(voice) {
		t.Errorf("the music had voice %d, and should be over", voice)
	}
}

func TestALoopLeavesItsIntroOutAndAPauseLosesNothing(t *testing.T) {
	counting := make([]int16, 1000)
	for i := range counting {
		counting[i] = int16(i + 1)
	}
	r := newRig(t, counting)
	r.PlayOn(1, 0, 255, 128, 1, false)
	r.SetLoop(0, 300.0/48000, 900.0/48000)
	r.run(1)
	r.PauseVoice(0)
	r.run(1)
	if at := r.Position(0); at != 800.0/48000 || r.Playing(0) {
		t.Errorf("it is paused at %v", at)
	}
	r.Resume(0)
	r.run(1)
	r.SeekVoice(0, 1000.0/48000)
	r.run(1)
	want := slices.Concat(counting[:800], make([]int16, 800), counting[800:900], counting[300:900], counting[300:400],
		counting[400:900], counting[300:600])
	if !slices.Equal(r.game, want) {
		t.Errorf("it differs by up to %d", wave.LargestDifference(r.game, want))
	}
}

func TestAToneFollowsItsShape(t *testing.T) {
	r := newRig(t, music)
	r.Tone(0, audio.WaveSquare, 480, 30, 255)
	r.Envelope(0, 10, 10, 51, 10)
	r.Duty(0, 64)
	r.run(30)
	r.Slide(0, 960, 0)
	r.run(11)
	for frame, want := range map[int]float64{5: 4096, 10: 8192, 15: 4915, 25: 1638, 35: 819, 40: 0} {
		if got := math.Abs(float64(r.game[frame*800])); math.Abs(got-want) > 60 {
			t.Errorf("at frame %d the level is %v, want %v", frame, got, want)
		}
	}
	high := slices.DeleteFunc(slices.Clone(r.game[:8000]), func(sample int16) bool { return sample < 0 })
	if hertz := wave.Hertz(r.game[30*800:38*800], 48000); math.Abs(hertz-960) > 10 || math.Abs(float64(len(high))-2000) > 85 {
		t.Errorf("it slid to %v Hz, and was high for %d of 8000 samples", hertz, len(high))
	}
}

func TestATuneHasItsPitchesAndLengths(t *testing.T) {
	r := newRig(t, music)
	r.Tune(0, "t120 @5 q100 l4 a > c8. r16 [< e- >]2 k12 < a4&4", false)
	r.run(181)
	for _, each := range []struct{ from, until, hertz float64 }{{0, 0.5, 440}, {0.5, 0.875, 523.25}, {0.875, 1, 0}, {1, 2, 311.13}, {2, 3, 880}} {
		part := r.game[int(each.from*48000):int(each.until*48000)]
		if each.hertz == 0 && wave.Level(part) > 0 || each.hertz > 0 && math.Abs(wave.Hertz(part, 48000)-each.hertz) > 3 {
			t.Errorf("from %v s it has %v Hz, want %v", each.from, wave.Hertz(part, 48000), each.hertz)
		}
	}
	if r.Playing(0) || wave.Level(r.game[3*48000:]) > 0 {
		t.Error("it lasts over three seconds")
	}
}

func TestABadTuneIsIgnoredWithAWarning(t *testing.T) {
	for _, text := range []string{"", "T120", "C H", "C0", "T0 C", "[C", "C]", "@9 C", "@ENV{1,2} C", "é", "[[[C]999]999]999", strings.Repeat("C", 5000)} {
		session := &plugin.Session{}
		mixer := audio.NewMixer(session)
		if mixer.Tune(0, text, false); mixer.Playing(0) || session.OddCount("tune") != 1 {
			t.Errorf("%.20q was played", text)
		}
	}
}

func randomControl(random *rand.Rand) func(audio.Calls) {
	voice, number, other := random.Int64N(3), pick[int64](random, 0, 1, 2, 3, 7, 100, 255, -1, math.MaxInt64), random.Int64N(5)
	amount, loop := pick(random, 0, 0.01, 0.05, 1, 440, -1, 1e300, math.NaN()), random.IntN(2) == 0
	var text strings.Builder
	for range random.IntN(8) {
		text.WriteString(pick(random, "C", "E-64", "G#32.", "R64", "&", "T900", ">", "<", "[A32]", "@3", "@SLIDE{1}", "@VIB{99,9}", "@ENV{1,1,9,1}", "Q1"))
	}
	command := randomCommand(random)
	return pick(random, func(c audio.Calls) { command(c) },
		func(c audio.Calls) { c.PlayOn(1, voice, 200, 100, 1.3, loop) }, func(c audio.Calls) { c.Tone(voice, audio.WaveSquare, 300, 9, 255) },
		func(c audio.Calls) { c.Music(1, other) }, func(c audio.Calls) { c.StopMusic(number) },
		func(c audio.Calls) { c.BusVolume(audio.Bus(voice), number) }, func(c audio.Calls) { c.SetBus(voice, audio.Bus(other)) },
		func(c audio.Calls) { c.PauseVoice(voice) }, func(c audio.Calls) { c.Resume(voice) }, func(c audio.Calls) { c.SeekVoice(voice, amount) },
		func(c audio.Calls) { c.SetLoop(voice, amount, float64(other)/50) }, func(c audio.Calls) { c.Fade(voice, number, other) },
		func(c audio.Calls) { c.FadeOut(voice, number) }, func(c audio.Calls) { c.Envelope(voice, other, number, number, other) },
		func(c audio.Calls) { c.Duty(voice, number) }, func(c audio.Calls) { c.Slide(voice, amount, other) },
		func(c audio.Calls) { c.Vibrato(voice, amount, amount) }, func(c audio.Calls) { c.Tune(voice, text.String(), loop) })
}

// One mixer is heard, one is rebuilt from its checkpoint in every frame, and one never mixes.
func TestControlsSurviveCheckpointsAndReachTheSpeaker(t *testing.T) {
	r, rebuilt, idle, random := newRig(t, music[:5000]), newRig(t, music[:5000]), newRig(t, music[:5000]), rand.New(rand.NewPCG(5, 5))
	for frame := range 3000 {
		// Of two tones in one frame, the speaker rightly keeps its own phase.
		if random.IntN(4) > 0 {
			control := randomControl(random)
			control(r)
			control(rebuilt)
			control(idle)
		}
		r.run(1)
		rebuilt.frame()
		idle.Tick(0, false)
		if err := rebuilt.Restore(bytes.Clone(rebuilt.Checkpoint())); err != nil {
			t.Fatalf("frame %d: %v", frame, err)
		}
		last := len(r.game) - 800
		if !slices.Equal(r.game[last:], rebuilt.game[last:]) || !bytes.Equal(r.Checkpoint(), idle.Checkpoint()) {
			t.Fatalf("frame %d depends on checkpoints or on captures", frame)
		}
		if !slices.Equal(r.game[last:], r.heard[last:]) {
			t.Fatalf("frame %d is heard otherwise", frame)
		}
	}
}

func TestNoCheckpointMakesTheMixerFail(t *testing.T) {
	r, victim, random := newRig(t, music[:5000]), newRig(t, music[:5000]), rand.New(rand.NewPCG(6, 6))
	accepted := 0
	for range 5000 {
		randomControl(random)(r)
		if damaged := bytes.Clone(r.Checkpoint()); len(damaged) > 0 {
			if damaged[random.IntN(len(damaged))] = pick[byte](random, 0, 1, 2, 126, 255); victim.Restore(damaged) == nil {
				accepted++
				randomControl(random)(victim)
				victim.Tick(0, true)
			}
		}
	}
	if accepted < 100 {
		t.Errorf("only %d damaged checkpoints were played", accepted)
	}
}
