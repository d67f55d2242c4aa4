// Package starter makes the pictures and the sound that a new project begins with.
package starter

import (
	"github.com/prometeu-go/prometeu/internal/artwork/paint"
	"github.com/prometeu-go/prometeu/internal/artwork/synth"
)

// Files gives the starter project's assets by name.
func Files() map[string][]byte {
	const ink = 0x100820
	hero := paint.Animate(4, func(phase float64) *paint.Canvas {
		return paint.Flame(16, phase).Rect(6, 9, 1, 3, ink).Rect(9, 9, 1, 3, ink)
	})
	return map[string][]byte{
		"hero.png":  paint.Sheet(4, hero...).PNG(),
		"chime.wav": synth.NewTape(0.3).Score(synth.Instrument{Shape: synth.Bell, Level: 1, Decay: 9}, 0.05, "C5 G5 . . . .").WAV(),
	}
}
