package gfx_test

import (
	"encoding/binary"
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

func BenchmarkCanvas(b *testing.B) {
	const sheet, backdrop, soft, huge = 1, 2, 3, math.MaxInt64 / 2
	d := dice{Rand: rand.New(rand.NewPCG(1, 1))}
	canvas := gfx.NewCanvas()
	putImage(b, canvas, sheet, d.picture(64, 64), 16, 16)
	putImage(b, canvas, backdrop, d.picture(1024, 1024), 0, 0)
	putImage(b, canvas, soft, d.picture(65, 64), 16, 16)
	largest := canvas.NewCanvas(256, 1024)
	var comb []byte
	for i := range uint64(gfx.MaxPolygonPoints) {
		comb = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(comb, i*101%256), i%2*1024)
	}
	// The dearest brush on the largest canvas shows the most work that a call can be.
	worst := func() { canvas.Target(largest); canvas.Tint(0x808080); canvas.Alpha(99); canvas.Palette(1) }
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
		{"sprite_blended", func(x, y int64) { canvas.Sprite(soft, x&15, x, y) }},
		{"sprite_turned", func(x, y int64) { canvas.Draw(soft, x&15, float64(x), float64(y), float64(x), 1, 1) }},
		{"sprite_on_canvas", func(x, y int64) { canvas.Target(largest); canvas.Sprite(soft, x&15, x, y) }},
		{"worst_draw", func(x, y int64) { worst(); canvas.Draw(backdrop, 0, 128, 512, 1, 1.5, 1.5) }},
		{"worst_triangle", func(x, y int64) {
			worst()
			canvas.TexturedTriangle(backdrop, 0, 0, 0, 0, 999, 0, 0, 999, 0, 2999, 2999, 0)
		}},
		{"worst_polygon", func(x, y int64) { worst(); canvas.FillPolygon(comb, x) }},
		{"worst_fill_rect", func(x, y int64) { worst(); canvas.FillRect(0, 0, huge, huge, x) }},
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
