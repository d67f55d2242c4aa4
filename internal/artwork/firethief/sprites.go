package firethief

import (
	"math"
	"slices"

	"github.com/prometeu-go/prometeu/internal/artwork/paint"
)

// foes has a row of four frames for each kind, in the order of the game's Kind.
func foes() *paint.Canvas {
	return paint.Sheet(4, slices.Concat(
		paint.Animate(4, cloud), paint.Animate(4, drop), paint.Animate(4, thunderhead), paint.Animate(4, eagle))...)
}

// billows paints puffs (x, y, radius) that swell in turn, each lit from the upper right.
func billows(picture *paint.Canvas, colors paint.Ramp, phase float64, puffs ...[3]float64) *paint.Canvas {
	for i, puff := range puffs {
		x, y, radius := puff[0], puff[1], puff[2]+0.45*paint.Wave(phase+float64(i)*0.37)
		picture.Disc(x, y, radius, colors[1]).Disc(x+0.5, y-1, radius-1, colors[2])
	}
	return picture.Rim(0, 1, colors[0]).Rim(0, -1, colors[3])
}

var cloudPuffs = [][3]float64{{9.5, 8.5, 4.2}, {15, 9, 3.6}, {5.5, 13, 3.8}, {18.5, 13, 3.8}, {12, 12.5, 5.6}}

func cloud(phase float64) *paint.Canvas {
	face := paint.FromText(paint.Palette{'x': 0x182050}, `
		xx....xx
		.xx..xx.
		.xx..xx.
		........
		...xx...`)
	colors := paint.Ramp{0x5878B8, 0x88A8E0, 0xC0D8F8, 0xFFFFFF}
	return billows(paint.New(24, 24), colors, phase, cloudPuffs...).Paste(face, 8, 10).Outline(ink)
}

func thunderhead(phase float64) *paint.Canvas {
	palette := paint.Palette{'y': 0xFFF060, 'x': ink}
	face := paint.FromText(palette, `
		xx......xx
		yyx....xyy
		.yyy..yyy.
		..........
		...xxxx...`)
	bolt := paint.FromText(palette, `
		..yyy
		.yyy.
		yyyyy
		..yy.
		.yy..
		.y...`)
	colors := paint.Ramp{0x303858, 0x485078, 0x687098, 0xA8B0D8}
	picture := paint.New(24, 24).Paste(bolt, 7+int(phase*2)*5, 17)
	return picture.Paste(billows(paint.New(24, 24), colors, phase, cloudPuffs...), 0, 0).Paste(face, 7, 10).Outline(ink)
}

func drop(phase float64) *paint.Canvas {
	squash := 0.5 * paint.Wave(phase)
	face := paint.FromText(paint.Palette{'w': 0xFFFFFF, 'x': 0x102060}, `
		xx..xx
		wx..xw
		ww..ww`)
	return paint.New(24, 24).Oval(12, 13, 5+squash, 4.6-squash, 0x30A8F8).
		Polygon(paint.Path(8, 11, 12+2*paint.Wave(phase+0.25), 3.5, 16, 11), 0x30A8F8).
		Rim(-1, 1, 0x2060D0).Rim(1, -1, 0xA8F0FF).Paste(face, 9, 11).Outline(ink)
}

// eagle faces right.
func eagle(phase float64) *paint.Canvas {
	lift := 10 * paint.Wave(phase+0.2)
	wing := func(x float64, color paint.Color) *paint.Canvas {
		return paint.New(24, 24).Polygon(paint.Path(x+7, 12, x+6, 12-lift*0.6, x-1, 12-lift*1.1, x,
			12-lift*0.6, x-2, 12-lift*0.5, x, 13), color)
	}
	return wing(10, 0x703828).Polygon(paint.Path(1, 10, 7, 12, 7, 14, 1, 16), 0xE8E0E8).
		Oval(11.5, 13, 6.5, 3, 0x985030).Rim(0, 1, 0x703828).Disc(18, 11.5, 2.7, 0xFFFFFF).
		Polygon(paint.Path(20, 10, 23, 11.5, 23, 14.5, 20, 13), 0xFFC030).Rect(18, 10, 2, 1, ink).Rect(19, 11, 1, 1, 0xD8302C).
		Paste(wing(7, 0xC07840).Rim(1, 0, 0xE8A860), 0, 0).Outline(ink)
}

func zeus(phase float64) *paint.Canvas {
	hair := paint.Ramp{0x6878B0, 0xA0B0E0, 0xD8E0F8, 0xFFFFFF}
	const skin, shade = 0x7888C8, 0x505898
	picture := billows(paint.New(48, 48), hair, phase,
		[3]float64{24, 9, 7}, [3]float64{15, 11, 6.5}, [3]float64{9, 19, 6}, [3]float64{8, 27, 5.5})
	picture.Oval(24, 21, 11.5, 11, shade).Oval(24, 21.5, 10, 9, skin)
	beard := billows(paint.New(48, 48), hair, phase+0.5,
		[3]float64{24, 40, 6}, [3]float64{17, 37, 5.5}, [3]float64{13, 31, 4.5})
	picture.Paste(beard, 0, 0).Oval(24, 32.5, 4, 2.5, ink).Stroke(paint.Path(23, 28.5, 19, 29.5, 16, 33), 3.2, hair[3])
	picture.Rect(22, 21, 2, 6, shade).Rect(23, 20, 1, 6, 0xA0B0E0)
	picture.Oval(18.5, 21, 3.4, 2.4, ink).Oval(18.5, 21, 2.4, 1.4, 0xFFF060).Stroke(paint.Path(14, 16, 22, 19), 2.6, hair[3])
	for leaf := range 4 {
		x, y := 11.5+3.2*float64(leaf), 14.5-4.5*math.Sqrt(float64(leaf)/3)
		picture.Stroke(paint.Path(x, y+1, x+1, y-2.5), 3, 0xC07820).Stroke(paint.Path(x, y, x+1, y-2.5), 1.8, 0xFFD848)
	}
	return picture.Mirror().Outline(ink)
}

// burst is a ball of fire that breaks into a ring of cooling puffs.
func burst(phase float64) *paint.Canvas {
	heat := paint.Ramp{0xFFFFFF, 0xFFF4B0, 0xFFC030, 0xF87820, 0xD8302C, 0x782050, 0x482060}
	picture := paint.New(40, 40)
	for layer, size := range []float64{1, 0.65} {
		color := heat.Band(phase + 0.15 - 0.2*float64(layer))
		for puff := range 9 {
			turn := float64(puff)/9 + 0.05*paint.Hash(puff, 2)
			reach := (11 + 6*paint.Hash(puff, 3)) * math.Sqrt(phase+0.06)
			picture.Disc(20+reach*paint.Wave(turn), 20+reach*paint.Wave(turn+0.25)-float64(layer), size*(7.2-6.6*phase), color)
		}
	}
	return picture
}

// items has four frames of an ember, then a full heart and an empty one.
func items() *paint.Canvas {
	frames := paint.Animate(4, func(phase float64) *paint.Canvas {
		width := 2.6 + 1.2*paint.Wave(phase)
		return paint.New(9, 9).Polygon(paint.Path(4.5, 0.4, 4.5+width, 4.5, 4.5, 8.6, 4.5-width, 4.5), 0xFFC030).
			Rim(0, 1, 0xF87820).Rect(4, 3, 1, 2, 0xFFFFFF).Outline(0x782050)
	})
	for _, palette := range []paint.Palette{{'r': 0xF83858, 'w': 0xFFD0D0}, {'r': 0x403060, 'w': 0x403060}} {
		frames = append(frames, paint.FromText(palette, `
			.........
			..rr.rr..
			.rwrrrrr.
			.rrrrrrr.
			.rrrrrrr.
			..rrrrr..
			...rrr...
			....r....
			.........`).Outline(ink))
	}
	return paint.Sheet(6, frames...)
}
