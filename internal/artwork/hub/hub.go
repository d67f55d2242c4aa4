// Package hub makes the pictures and sounds of the hub.
package hub

import (
	"math"

	"github.com/prometeu-go/prometeu/internal/artwork/paint"
	"github.com/prometeu-go/prometeu/internal/artwork/synth"
)

const ink = 0x080818

// Files gives the hub's assets by name.
func Files() map[string][]byte {
	marble := paint.Ramp{0xFFFFFF, 0xE8E0F8, 0xB8A8E0}
	chime := synth.Instrument{Shape: synth.Bell, Level: 1, Decay: 30}
	return map[string][]byte{
		"backdrop.png": backdrop().PNG(),
		"logo.png": paint.Lettering{Width: 12, Height: 17, Pen: 3, Face: marble, Depth: 2,
			Side: 0x504090, Edge: ink}.Draw("PROMETEU").PNG(),
		"flame.png":     paint.Sheet(6, paint.Animate(6, func(phase float64) *paint.Canvas { return paint.Flame(26, phase) })...).PNG(),
		"cartridge.png": cartridge().PNG(),
		"move.wav":      synth.NewTape(0.1).Score(chime, 0.1, "A5").WAV(),
		"refuse.wav":    synth.NewTape(0.2).Score(synth.Instrument{Shape: synth.Pulse(0.5), Level: 1}, 0.1, "D#3 A2").WAV(),
	}
}

// backdrop is dark, with the glow of a fire below the screen.
func backdrop() *paint.Canvas {
	glow := paint.Ramp{0x100C28, 0x181030, 0x201438, 0x301840, 0x481C48}
	return paint.New(320, 180).Shade(func(x, y int) paint.Color {
		return glow.Dither(1.15-math.Hypot(float64(x-160)/260, float64(y-215)/150), x, y)
	})
}

// cartridge has a white label, for the hub to recolour.
func cartridge() *paint.Canvas {
	return paint.FromText(paint.Palette{'l': 0xB8A8E0, 'g': 0x7868A8, 'd': 0x504080, 'w': 0xFFFFFF, 'y': 0xFFC030}, `
		..............
		.llllllllll...
		.lgggggggggl..
		.lgwwwwwwwwgd.
		.lgwwwwwwwwgd.
		.lgwwwwwwwwgd.
		.lgwwwwwwwwgd.
		.lgwwwwwwwwgd.
		.lggggggggggd.
		.lgggdddddggd.
		.dddddddddddd.
		..ydydydydyd..
		..............`).Outline(ink)
}
