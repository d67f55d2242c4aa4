// Package firethief makes the pictures and sounds of the demo.
package firethief

import (
	"math"

	"github.com/prometeu-go/prometeu/internal/artwork/paint"
)

const ink = 0x100820

// Files gives the demo's assets by name.
func Files() map[string][]byte {
	gold := paint.Ramp{0xFFF8D0, 0xFFD848, 0xFFA828, 0xF06820}
	files := sounds()
	for name, picture := range map[string]*paint.Canvas{
		"sky.png":     sky(),
		"mist.png":    mist(),
		"ground.png":  ground(),
		"houses.png":  houses(),
		"logo.png":    paint.Lettering{Width: 19, Height: 27, Pen: 6, Face: gold, Depth: 3, Side: 0x901838, Edge: ink}.Draw("FIRE THIEF"),
		"letters.png": paint.Lettering{Width: 8, Height: 12, Pen: 2, Face: gold, Depth: 1, Side: 0x901838, Edge: ink}.Font(),
		"flame.png":   paint.Sheet(6, paint.Animate(6, func(phase float64) *paint.Canvas { return paint.Flame(18, phase) })...),
		"foes.png":    foes(),
		"zeus.png":    paint.Sheet(4, paint.Animate(4, zeus)...),
		"burst.png":   paint.Sheet(8, paint.Animate(8, burst)...),
		"items.png":   items(),
	} {
		files[name] = picture.PNG()
	}
	return files
}

func sky() *paint.Canvas {
	dusk := paint.Ramp{0x080820, 0x100C30, 0x181040, 0x201450, 0x301858, 0x481C60, 0x682464, 0x903060, 0xC04858}
	const moonX, moonY = 274.0, 62.0
	picture := paint.New(320, 180).Shade(func(x, y int) paint.Color {
		halo := max(0, 1-math.Hypot(float64(x)-moonX, float64(y)-moonY)/52)
		return dusk.Dither(math.Pow(float64(y)/158, 1.5)+0.42*halo*halo, x, y)
	})
	picture.Shade(func(x, y int) paint.Color {
		if y < 110 && paint.Hash(x, y) < 0.005*(1-float64(y)/120) {
			return paint.Ramp{0x484078, 0x6860A0, 0x9890C8}.Band(paint.Hash(y, x))
		}
		return paint.Clear
	})
	picture.Disc(moonX, moonY, 15, 0x8068A8).Disc(moonX+1.5, moonY-1.5, 13, 0xA890C8)
	for _, crater := range [][3]float64{{-4, -4, 3}, {5, 3, 2.4}, {-1, 6, 1.6}, {6, -7, 1.5}} {
		picture.Disc(moonX+crater[0], moonY+crater[1], crater[2], 0x9078B8)
	}

	olympus := func(x float64) float64 { return min(58, max(0, 68-math.Abs(x-64)*0.85)) }
	picture.Paste(ridge(0x482060, 0x603070, func(x float64) float64 {
		return 158 - 46*paint.Skyline(x/320, 9, 3)
	}), 0, 0)
	picture.Paste(ridge(0x281448, 0x402468, func(x float64) float64 {
		roughness := min(1, max(0, math.Abs(x-64)-12)/20)
		return 158 - olympus(x) + roughness*(12-26*paint.Skyline(x/320, 12, 11))
	}), 0, 0)
	return picture.Paste(temple(), 53, 85)
}

// ridge draws mountains whose slopes toward the moon catch its light.
func ridge(shadow, lit paint.Color, crest func(x float64) float64) *paint.Canvas {
	return paint.New(320, 180).Shade(func(x, y int) paint.Color {
		depth := float64(y) - crest(float64(x))
		if depth < 0 {
			return paint.Clear
		}
		along := float64(x) + depth*0.45
		slope := (crest(along+2) - crest(max(0, along-2))) / 4
		return paint.Ramp{shadow, lit}.Dither(0.42+min(slope, 0.6)-depth/42, x, y)
	})
}

func temple() *paint.Canvas {
	return paint.FromText(paint.Palette{'o': 0x8870B0, 'x': 0x584088, 'd': 0x281448, 'f': 0xF87820}, `
		..........ooo..........
		.......oooxxxooo.......
		....oooxxxxxxxxxooo....
		.oooxxxxxxxxxxxxxxxooo.
		ooooooooooooooooooooooo
		.xxxxxxxxxxxxxxxxxxxxx.
		..xo..xo..ddd..xo..xo..
		..xo..xo..ddd..xo..xo..
		..xo..xo..ddd..xo..xo..
		..xo..xo..dfd..xo..xo..
		..xo..xo..fff..xo..xo..
		..xo..xo..dxd..xo..xo..
		.ooooooooooooooooooooo.
		xxxxxxxxxxxxxxxxxxxxxxx
		ooooooooooooooooooooooo`)
}

func mist() *paint.Canvas {
	picture := paint.New(320, 40)
	for _, bank := range [][3]float64{{50, 8, 40}, {80, 12, 34}, {190, 28, 50}, {160, 32, 36}, {280, 17, 32}} {
		picture.Oval(bank[0], bank[1], bank[2], 2.2, 0x582868)
	}
	return picture.Rim(0, 1, 0x803470)
}

// ground is wider than the screen, so that its edges stay hidden when the screen shakes.
func ground() *paint.Canvas {
	picture := paint.New(336, 44).Fill(ink, func(p paint.Point) bool { return p.Y > 31+paint.Hash(int(p.X), 1)*1.6 })
	for _, x := range []float64{14, 21, 62, 109, 115, 184, 232, 280, 286, 322} {
		height := 8 + 6*paint.Hash(int(x), 7)
		picture.Oval(x, 33-height*0.8, 2.6, height, ink)
	}
	return picture.Rim(1, -1, 0x281840)
}

// houses has three buildings in the dark, then the same three with a fire inside.
func houses() *paint.Canvas {
	var frames []*paint.Canvas
	for _, colors := range [][4]paint.Color{{0x201438, 0x302050, 0x181030, ink}, {0x985048, 0xD88860, 0x782838, 0xFFE070}} {
		wall, trim, roof, window := colors[0], colors[1], colors[2], colors[3]
		cottage := paint.New(16, 16).Rect(2, 8, 12, 8, wall).Rect(2, 9, 12, 1, trim).
			Polygon(paint.Path(0, 9, 8, 3, 16, 9), roof).Rect(4, 11, 2, 2, window).Rect(9, 11, 3, 5, window)
		tower := paint.New(16, 16).Rect(3, 2, 7, 14, wall).Rect(9, 9, 6, 7, wall).Rect(2, 1, 9, 2, roof).
			Rect(3, 3, 7, 1, trim).Rect(10, 8, 6, 1, roof).Rect(6, 5, 2, 3, window).Rect(5, 11, 2, 2, window).Rect(11, 12, 2, 4, window)
		dome := paint.New(16, 16).Disc(8, 8, 5, roof).Rect(1, 8, 14, 8, wall).Rect(1, 8, 14, 1, trim).
			Rect(3, 11, 2, 2, window).Rect(7, 11, 2, 5, window).Rect(11, 11, 2, 2, window)
		frames = append(frames, cottage, tower, dome)
	}
	return paint.Sheet(3, frames...)
}
