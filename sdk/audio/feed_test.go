package audio_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/faiface/beep"

	"github.com/prometeu-go/prometeu/internal/testenv/wave"
	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

var stereoMusic = audio.AppendSamples(nil, wave.Sine(48000, 2, 48000, 440, 10000))

func musicFrame(number int) []byte { return stereoMusic[number%60*3200:][:3200] }

func TestAFeedHasNoGapThoughTheClocksDriftAndFramesJitter(t *testing.T) {
	const pull, frames = 256, 3600
	for _, deviceRate := range []float64{47980, 48000, 48020} {
		r, random := newRig(t, music), rand.New(rand.NewPCG(4, 4))
		r.pull(pull)
		for frame := range frames {
			arrival := float64(frame)/60 + random.Float64()/1000
			for float64(len(r.heard)) < arrival*deviceRate {
				r.pull(pull)
			}
			r.Feed(musicFrame(frame))
			r.frame()
		}
		heard := wave.Trim(r.heard)
		if gap, step := wave.LongestSilence(heard), wave.LargestStep(heard); gap > 1 || step > smoothStep {
			t.Errorf("at %v Hz: a gap of %d samples, a step of %d", deviceRate, gap, step)
		}
		before := len(r.heard)
		if r.pull(4800); len(wave.Trim(r.heard[before:])) > audio.FrameSamples+3*pull {
			t.Errorf("at %v Hz, %d samples have piled up", deviceRate, len(wave.Trim(r.heard[before:])))
		}
	}
}

func TestTheMasterVolumeIsHeardAndNotCaptured(t *testing.T) {
	r := newRig(t, slices.Repeat([]int16{10200}, 9000))
	r.MasterVolume(51)
	r.Play(1)
	if r.run(1); r.game[5] != 10200 || r.heard[5] != 2040 {
		t.Errorf("%d is captured, and %d heard", r.game[5], r.heard[5])
	}
}

func TestAnEffectThatReadsAheadIsLateButWhole(t *testing.T) {
	handler, _ := audio.NewFilter("test", func(_ *plugin.Session, sound beep.Streamer) (beep.Streamer, error) {
		return beep.Resample(3, 44100, 48000, beep.Resample(3, 48000, 44100, sound)), nil
	}).Open(&plugin.Session{})
	var heard []int16
	for frame := range 240 {
		reply := handler.Query(0, []wire.Value{wire.Int(0), wire.Bytes(musicFrame(frame))})
		heard = append(heard, wave.Side(wave.Samples(reply[0].Bytes), 0)...)
	}
	if settled := heard[2*48000:]; wave.LongestSilence(settled) > 1 || wave.Level(settled) < 0.9*wave.Level(music) {
		t.Errorf("a gap of %d samples, at a level of %v", wave.LongestSilence(settled), wave.Level(settled))
	}
}
