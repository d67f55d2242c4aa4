package gfx

import (
	"image"
	"image/color"
	"testing"
)

func TestKeptVariantsFollowEveryChange(t *testing.T) {
	c := NewCanvas()
	put := func(ink color.RGBA) {
		picture := image.NewRGBA(image.Rect(0, 0, 1, 1))
		picture.SetRGBA(0, 0, ink)
		payload, err := EncodeImage(picture, 0, 0)
		if err == nil {
			err = c.PutAsset(1, payload)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	put(color.RGBA{R: 255, A: 255})
	other := NewCanvas()
	other.Recolor(0, 0xFF0000, 0xFFFF00)
	for _, step := range []struct {
		name   string
		change func()
		want   int64
	}{
		{"recolor", func() { c.Recolor(0, 0xFF0000, 0x00FF00) }, 0x00FF00},
		{"restore", func() { _ = c.Restore(other.Checkpoint()) }, 0xFFFF00},
		{"recolor again", func() { c.Recolor(0, 0xFF0000, 0x0000FF) }, 0x0000FF},
		{"another palette", func() { c.Palette(1) }, 0xFF0000},
		{"the first palette", func() { c.Palette(0) }, 0x0000FF},
		{"reset", func() { c.ResetPalette(0) }, 0xFF0000},
		{"a new image", func() { put(color.RGBA{G: 255, B: 255, A: 255}) }, 0x00FFFF},
	} {
		step.change()
		c.SpriteFlipped(1, 0, 0, 0, FlipDiagonal)
		if got := c.Frame()[0]; got != RGB(step.want) {
			t.Errorf("after %s: got %04x, want %04x", step.name, got, RGB(step.want))
		}
	}
}
