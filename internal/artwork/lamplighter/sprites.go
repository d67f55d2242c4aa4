package lamplighter

import (
	"slices"

	"github.com/prometeu-go/prometeu/internal/artwork/paint"
)

var iron = paint.Ramp{0x383858, 0x686888, 0xA0A0C0}

// hero faces right: two frames standing, six running, one rising and one falling.
func hero() *paint.Canvas {
	palette := paint.Palette{
		'r': 0x982848, 'R': 0xE04048, 'H': 0xFF8868, 'd': 0x582038, 's': 0xFFD8B0, 'e': ink,
		'y': 0xF8F0E0, 'i': iron[1], 'o': 0xFFC030, 'w': 0xFFF8D0,
	}
	body := paint.FromText(palette, `
		.....RRRR.......
		...RRRHHHRR.....
		.RRRRHRRRRRR....
		.r.rRRRdddddR...
		...rRRdsssssR...
		...rRRdsessed...
		...rrRdsessed...
		....rrrsssss....
		....yyyyyyy.....
		....rRRRRRRss...
		...rrRRRRRr.....
		...rrrRRRRr.....`)
	lantern := paint.FromText(palette, `
		.i.
		owo
		owo
		iii`)
	pose := func(bob int, swing, backLift, frontLift float64) *paint.Canvas {
		picture := tile().Stroke(paint.Path(6, 12, 5.5-swing, 15-backLift), 2.2, 0x584058).
			Stroke(paint.Path(9, 12, 9+swing, 15-frontLift), 2.2, 0x987060)
		return picture.Paste(body, 0, 1+bob).Paste(lantern, 12, 10+bob).Outline(ink)
	}
	running := paint.Animate(6, func(phase float64) *paint.Canvas {
		lift := 1.6 * paint.Wave(phase+0.25)
		return pose(int(phase*6)%3/2, 3.6*paint.Wave(phase)-1.2, max(0, -lift), max(0, lift))
	})
	return paint.Sheet(10, slices.Concat([]*paint.Canvas{pose(0, 0, 0, 0), pose(1, 0, 0, 0)}, running,
		[]*paint.Canvas{pose(0, 1.5, 0, 2), pose(0, 2.5, 2, 0.5)})...)
}

// creatures has a row of four frames each for the beetle, the hedgehog and the bat. They face right.
func creatures() *paint.Canvas {
	return paint.Sheet(4, slices.Concat(paint.Animate(4, beetle), paint.Animate(4, hedgehog), paint.Animate(4, bat))...)
}

func legs(phase float64, color paint.Color) *paint.Canvas {
	picture := tile()
	for i, x := range []float64{4, 7.5, 11} {
		picture.Stroke(paint.Path(x, 13, x+1.4*paint.Wave(phase+float64(i)/2), 15.5), 1.4, color)
	}
	return picture
}

func beetle(phase float64) *paint.Canvas {
	bob := 0.4 * paint.Wave(2*phase+0.25)
	shell := tile().Oval(6.8, 11+bob, 5.8, 6, 0x40A8E8).Rect(0, 13, 16, 3, paint.Clear).Rim(0, 1, 0x2860B0).
		Oval(6.5, 7.6+bob, 2.2, 1, 0xC8F0FF).Disc(4, 10.5+bob, 1, 0x2860B0).Disc(8.5, 10.5+bob, 1, 0x2860B0)
	return legs(phase, 0xC89868).Disc(12.4, 11.5, 2.7, 0xF8C880).Paste(shell, 0, 0).Rect(13, 10, 1, 2, ink).Outline(ink)
}

func hedgehog(phase float64) *paint.Canvas {
	picture := legs(phase, 0xC89868)
	for spine := range 6 {
		turn := 0.5 + float64(spine)*0.078 + 0.008*paint.Wave(phase)
		at := func(offset, reach float64) paint.Point {
			return paint.Point{X: 8 + reach*paint.Wave(turn+offset+0.25), Y: 11.5 + 1.25*reach*paint.Wave(turn+offset)}
		}
		picture.Polygon([]paint.Point{at(-0.08, 3.2), at(0, 8.4), at(0.08, 3.2)}, 0xF0F0FF)
	}
	return picture.Oval(7.6, 11, 4.8, 3.6, 0x885040).Polygon(paint.Path(9, 8.5, 15.4, 12, 9, 14.6), 0xF8C880).
		Rect(11, 10, 1, 2, ink).Rect(14, 11, 1, 2, 0xE04048).Outline(ink)
}

func bat(phase float64) *paint.Canvas {
	tip := 8 - 5*paint.Wave(phase+0.15)
	return tile().Polygon(paint.Path(6, 7, 3.5, (tip+5)/2, 0.6, tip, 2.5, tip/2+7, 6, 11.5), 0xC058A0).
		Oval(8, 9, 3.2, 3.8, 0x8860C8).Rect(5, 4, 1, 3, 0x8860C8).Rect(6, 7, 1, 2, 0xFFF060).Rect(7, 10, 1, 1, 0xFFFFFF).
		Mirror().Outline(ink)
}

// props has four frames of a firefly, the mushroom at rest and pressed, and the two halves of a lift.
func props() *paint.Canvas {
	frames := paint.Animate(4, func(phase float64) *paint.Canvas {
		flap := 1.4 * paint.Wave(phase+0.1)
		return tile().Oval(5, 5.6+flap, 2.2, 1.3, 0xD8E8FF).Disc(8, 6, 1.6, 0x584058).Mirror().
			Disc(8, 9, 3, 0xFFC030).Disc(8, 9, 2, 0xFFF8D0).Outline(0x603848)
	})
	for _, press := range []int{0, 4} {
		hat := tile().Oval(8, 10, 7, 6-float64(press)/2, 0xF85878).Rect(0, 11, 16, 5, paint.Clear).Rim(0, 1, 0xA82858).
			Disc(5, 8.2, 1.3, 0xFFF8E8).Disc(11, 8.4, 1.1, 0xFFF8E8)
		frames = append(frames, tile().Rect(6, 10+press, 4, 6, 0xF8E0C0).Rect(6, 10+press, 1, 6, 0xC89868).
			Paste(hat, 0, press).Outline(ink))
	}
	lift := paint.New(32, 16).Rect(1, 1, 30, 5, iron[1]).Rect(1, 1, 30, 1, iron[2]).Rect(2, 5, 28, 2, iron[0]).
		Rect(4, 3, 1, 1, 0xFFC030).Polygon(paint.Path(12, 7, 16, 13, 20, 7), 0x98F0D0).Mirror().Outline(ink)
	return paint.Sheet(8, append(frames, tile().Paste(lift, 0, 0), tile().Paste(lift, -tileSize, 0))...)
}

// lamp is dark, then has four frames alight.
func lamp() *paint.Canvas {
	post := func(glass paint.Color) *paint.Canvas {
		return paint.New(16, 32).Rect(7, 14, 2, 18, iron[1]).Rect(5, 29, 6, 3, iron[0]).Rect(6, 17, 4, 1, iron[2]).
			Rect(3, 5, 10, 10, iron[0]).Rect(4, 6, 8, 8, glass).Polygon(paint.Path(1, 6, 8, 0.6, 15, 6), iron[1]).Outline(ink)
	}
	lit := paint.Animate(4, func(phase float64) *paint.Canvas { return post(0xFFE898).Paste(paint.Flame(8, phase), 4, 6) })
	return paint.Sheet(5, append([]*paint.Canvas{post(0x282848)}, lit...)...)
}

// beacon is cold, then has six frames ablaze.
func beacon() *paint.Canvas {
	tower := paint.New(32, 64).Polygon(paint.Path(8, 64, 11, 33, 21, 33, 24, 64), iron[1]).Rect(5, 60, 22, 4, iron[1])
	tower.Tint(func(x, y int) paint.Color {
		if y%5 == 4 || (x+y/5*3)%6 == 0 {
			return iron[0]
		}
		return paint.Clear
	}).Rim(1, 0, iron[2])
	tower.Polygon(paint.Path(3, 26, 29, 26, 23, 33, 9, 33), 0xC07830).Rect(3, 26, 26, 2, 0xFFC860).Outline(ink)
	ablaze := paint.Animate(6, func(phase float64) *paint.Canvas {
		return paint.New(32, 64).Paste(paint.Flame(32, phase), 0, 0).Paste(tower, 0, 0)
	})
	return paint.Sheet(7, append([]*paint.Canvas{tower}, ablaze...)...)
}
