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

// A rig is a Live whose two clocks the test turns by hand.
type rig struct {
	*audio.Live
	game, heard []int16 // the left side in each clock
}

func newRig(t *testing.T, samples []int16) *rig {
	r := &rig{Live: audio.NewLive(&plugin.Session{})}
	if err := r.PutAsset(1, audio.EncodePCM(48000, 1, samples)); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *rig) frame() { r.game = append(r.game, wave.Side(wave.Samples(r.Tick(0, true)), 0)...) }

func (r *rig) pull(count int) []int16 {
	samples := make([][2]float64, count)
	r.Stream(samples)
	for _, sample := range samples {
		r.heard = append(r.heard, int16(sample[0]*32768))
	}
	return r.heard[len(r.heard)-count:]
}

func (r *rig) run(frames int) {
	for range frames {
		r.frame()
		r.pull(audio.FrameSamples)
	}
}

var music = wave.Sine(48000, 1, 48000, 440, 10000)

// ramp is a sound whose value is its position, in 16s of samples.
func ramp() []int16 {
	samples := make([]int16, 10*48000)
	for i := range samples {
		samples[i] = int16(i / 16)
	}
	return samples
}

func TestInStepTheSpeakerPlaysExactlyTheCapture(t *testing.T) {
	r, random := newRig(t, music[:5000]), rand.New(rand.NewPCG(1, 1))
	for range 300 {
		for range random.IntN(4) {
			randomCommand(random)(r)
		}
		r.run(1)
	}
	if !slices.Equal(r.heard, r.game) || wave.Level(r.game) == 0 {
		t.Errorf("they differ by up to %d", wave.LargestDifference(r.heard, r.game))
	}
}

func TestMusicPlaysThroughAStall(t *testing.T) {
	r := newRig(t, music)
	r.PlayOn(1, 0, 255, 128, 1, true)
	r.run(10)
	r.pull(4800)
	r.run(100)
	if gap, step := wave.LongestSilence(r.heard), wave.LargestStep(r.heard); gap > 1 || step > smoothStep {
		t.Errorf("a gap of %d samples, a step of %d", gap, step)
	}
}

func TestAToneStartedOnEveryFrameSurvivesLateFrames(t *testing.T) {
	r, random := newRig(t, music), rand.New(rand.NewPCG(2, 2))
	for range 200 {
		r.Tone(0, audio.WaveSine, 440, 1, 255)
		r.frame()
		r.pull(pick(random, 0, 384, 768, 1152, 4800))
	}
	if gap, step := wave.LongestSilence(r.heard), wave.LargestStep(r.heard); gap > 1 || step > smoothStep {
		t.Errorf("a gap of %d samples, a step of %d", gap, step)
	}
	r.pull(audio.FrameSamples)
	if r.frame(); wave.Level(r.pull(100)) != 0 {
		t.Error("it goes on after the game has let it end")
	}
}

func TestANoteIsHeardInFullThoughItsFramesCameInABurst(t *testing.T) {
	r := newRig(t, music[:1000])
	r.Play(1)
	r.frame()
	r.frame()
	r.frame()
	if got := r.pull(1000); !slices.Equal(got, music[:1000]) {
		t.Error("the sound is cut")
	}
	r.Tone(0, audio.WaveSquare, 440, 1, 255)
	r.frame()
	r.frame()
	if length := len(wave.Trim(r.pull(5000))); length != audio.FrameSamples {
		t.Errorf("a tone of a frame lasts %d samples", length)
	}
}

func TestTheSpeakerDriftsBackToTheGame(t *testing.T) {
	r := newRig(t, ramp())
	r.PlayOn(1, 0, 255, 128, 1, true)
	r.run(1)
	r.pull(4800)
	r.run(30 * 60)
	if lead := 16 * float64(r.heard[len(r.heard)-1]-r.game[len(r.game)-1]) / 48; math.Abs(lead) > 52 {
		t.Errorf("half a minute after a stall of 100 ms it leads by %.0f ms", lead)
	}
}

func TestTheSpeakerWaitsForAGameThatHasStopped(t *testing.T) {
	for name, stop := range map[string]func(*rig) (resume func()){
		"paused": func(r *rig) func() {
			r.Pause(true)
			r.run(3) // stepped by hand
			return func() { r.Pause(false) }
		},
		"suspended": func(r *rig) func() {
			r.pull(audio.SampleRate + 1)
			return func() {}
		},
	} {
		r := newRig(t, ramp())
		r.Play(1)
		r.run(10)
		resume := stop(r)
		if wave.Level(r.pull(4800)) != 0 {
			t.Errorf("%s, it plays on", name)
		}
		resume()
		if r.frame(); !slices.Equal(r.pull(800), r.game[len(r.game)-800:]) {
			t.Errorf("once %s, it doesn't go on from where the game is", name)
		}
	}
}

func TestTheSpeakerTakesOverInMidNoteAndLetsGoOfADroppedSound(t *testing.T) {
	old, r := newRig(t, ramp()), newRig(t, ramp())
	old.Play(1)
	old.run(10)
	r.Tone(5, audio.WaveSaw, 100, 100, 255)
	r.run(1)
	if err := r.Restore(old.Checkpoint()); err != nil {
		t.Fatal(err)
	}
	old.frame()
	if r.frame(); !slices.Equal(r.pull(800), old.game[8000:]) {
		t.Error("the successor plays something else")
	}
	if r.DropAsset(1); wave.Level(r.pull(800)) != 0 {
		t.Error("a dropped sound plays on")
	}
}

func TestTheDeviceMayPullAtAnyMoment(t *testing.T) {
	r, random := newRig(t, music), rand.New(rand.NewPCG(3, 3))
	alone := audio.NewMixer(&plugin.Session{})
	done := make(chan struct{})
	go func() {
		defer close(done)
		for range 500 {
			r.Stream(make([][2]float64, 100))
		}
	}()
	for frame := range 500 {
		if frame%20 == 0 {
			payload := audio.EncodePCM(48000, 1, music[:1+random.IntN(9000)])
			_, _ = r.PutAsset(1, payload), alone.PutAsset(1, payload)
		}
		command := randomCommand(random)
		command(r)
		command(alone)
		if r.Pause(random.IntN(9) == 0); !slices.Equal(r.Tick(0, true), alone.Tick(0, true)) {
			t.Fatalf("the device changed frame %d", frame)
		}
	}
	<-done
}
