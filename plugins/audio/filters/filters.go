// Package filters is the built-in audio filters: mono, for one ear or one speaker, and limiter, against sudden loud sounds.
package filters

import (
	"math"

	"github.com/faiface/beep"
	"github.com/faiface/beep/effects"

	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

const (
	panSetting     = "pan"
	ceilingSetting = "ceiling_db"
	releaseSetting = "release_ms"
)

// All gives the filters.
func All() []plugin.Plugin {
	return []plugin.Plugin{
		audio.NewFilter("mono", openMono, panSetting),
		audio.NewFilter("limiter", openLimiter, ceilingSetting, releaseSetting),
	}
}

func openMono(session *plugin.Session, sound beep.Streamer) (beep.Streamer, error) {
	pan, err := session.Number(panSetting, 0, -1, 1)
	// beep pans by adding one side to the other, which would double a side.
	quieter := &effects.Gain{Streamer: effects.Mono(sound), Gain: 1/(1+math.Abs(pan)) - 1}
	return &effects.Pan{Streamer: quieter, Pan: pan}, err
}

// openLimiter turns the sound down at once when it would pass the ceiling, and back up slowly. It looks at nothing ahead, so it adds no delay.
func openLimiter(session *plugin.Session, sound beep.Streamer) (beep.Streamer, error) {
	decibels, err := session.Number(ceilingSetting, -6, -60, 0)
	if err != nil {
		return nil, err
	}
	release, err := session.Number(releaseSetting, 200, 1, 10_000)
	ceiling, decay := math.Pow(10, decibels/20), math.Exp(-1000/(release*audio.SampleRate))
	var peak float64
	return beep.StreamerFunc(func(samples [][2]float64) (int, bool) {
		count, ok := sound.Stream(samples)
		for i, sample := range samples[:count] {
			peak = max(peak*decay, ceiling, math.Abs(sample[0]), math.Abs(sample[1]))
			samples[i] = [2]float64{sample[0] * (ceiling / peak), sample[1] * (ceiling / peak)}
		}
		return count, ok
	}), err
}
