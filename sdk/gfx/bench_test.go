package gfx_test

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

func BenchmarkCanvas(b *testing.B) {
	const sheet, backdrop, huge = 1, 2, math.MaxInt64 / 2
	d := dice{Rand: rand.New(rand.NewPCG(1, 1))}
	canvas := gfx.NewCanvas()
	putImage(b, canvas, sheet, d.picture(64, 64), 16, 16)
	putImage(b, canvas, backdrop, d.picture(1024, 1024), 0, 0)
	canvas.Recolor(1, inks[1], inks[2])
	var places [1024]image.Point
	for i := range places {
		places[i] = image.Pt(d.IntN(gfx.Width-16), d.IntN(gfx.Height-16))
	}

	for _, c := range []struct {
		name string
		draw func(x, y int64)
	}{
		{"clear", func(x, y int64) { canvas.Clear(x) }},
		{"fade", func(x, y int64) { canvas.Fade(x, y) }},
		{"pixel", func(x, y int64) { canvas.Pixel(x, y, x) }},
		{"line_100", func(x, y int64) { canvas.Line(x, y, x+100, y+30, x) }},
		{"line_huge", func(x, y int64) { canvas.Line(x-huge, y-huge/3, x+huge, y+huge/3, x) }},
		{"rect_16", func(x, y int64) { canvas.Rect(x, y, 16, 16, x) }},
		{"fill_rect_16", func(x, y int64) { canvas.FillRect(x, y, 16, 16, x) }},
		{"circle_8", func(x, y int64) { canvas.Circle(x, y, 8, x) }},
		{"circle_huge", func(x, y int64) { canvas.Circle(x+huge, y, huge, x) }},
		{"fill_circle_8", func(x, y int64) { canvas.FillCircle(x, y, 8, x) }},
		{"fill_circle_80", func(x, y int64) { canvas.FillCircle(x, y, 80, x) }},
		{"fill_triangle_16", func(x, y int64) { canvas.FillTriangle(x, y, x+16, y+5, x+4, y+16, x) }},
		{"fill_triangle_huge", func(x, y int64) { canvas.FillTriangle(-huge, -huge, huge, -huge, x, huge, x) }},
		{"text_20", func(x, y int64) { canvas.Text("Score 012345 Lives 3", x/2, y, x) }},
		{"text_20_scaled", func(x, y int64) { canvas.TextScaled("Score 012345 Lives 3", x/4, y, x, 2) }},
		{"sprite", func(x, y int64) { canvas.Sprite(sheet, x&15, x, y) }},
		{"sprite_off_screen", func(x, y int64) { canvas.Sprite(sheet, x&15, x+1000, y) }},
		{"sprite_mirrored", func(x, y int64) { canvas.SpriteFlipped(sheet, x&15, x, y, gfx.FlipX) }},
		{"sprite_diagonal", func(x, y int64) { canvas.SpriteFlipped(sheet, x&15, x, y, gfx.FlipDiagonal) }},
		{"sprite_recolored", func(x, y int64) { canvas.Palette(1); canvas.Sprite(sheet, x&15, x, y) }},
		{"sprite_tripled", func(x, y int64) { canvas.BlitScaled(sheet, 0, 0, 16, 16, x, y, 48, 48, 0) }},
		{"image_full_screen", func(x, y int64) { canvas.Image(backdrop, -x, -y) }},
		{"image_shrunk_to_screen", func(x, y int64) { canvas.BlitScaled(backdrop, 0, 0, 1024, 1024, 0, 0, 320, 180, gfx.FlipDiagonal) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			canvas.StartFrame()
			for i := 0; b.Loop(); i++ {
				place := places[i%len(places)]
				c.draw(int64(place.X), int64(place.Y))
			}
		})
	}
}

func BenchmarkEncodeImage(b *testing.B) {
	picture := dice{Rand: rand.New(rand.NewPCG(1, 1))}.picture(1024, 1024)
	for b.Loop() {
		if _, err := gfx.EncodeImage(picture, 0, 0); err != nil {
			b.Fatal(err)
		}
	}
}
