package gfx_test

import (
	"bytes"
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// redDot returns a canvas whose image 1 is a red pixel.
func redDot(t *testing.T) *gfx.Canvas {
	dot := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	dot.Set(0, 0, color.NRGBA{R: 0xFF, A: 0xFF})
	canvas := gfx.NewCanvas()
	putImage(t, canvas, 1, dot, 0, 0)
	return canvas
}

func TestFrameStartsAfreshButKeepsPalettes(t *testing.T) {
	canvas := redDot(t)
	canvas.Clear(blue)
	canvas.Recolor(3, red, green)
	canvas.Palette(3)
	canvas.Camera(50, 50)
	canvas.Clip(9, 9, 1, 1)
	canvas.StartFrame()
	canvas.Image(1, 0, 0)
	canvas.Palette(3)
	canvas.Image(1, 1, 0)
	canvas.DropAsset(1)
	canvas.Image(1, 2, 0)
	if got := canvas.Frame()[:3]; !slices.Equal(got, []gfx.Color{gfx.RGB(red), gfx.RGB(green), 0}) {
		t.Errorf("the pixels are %#x", got)
	}
}

func TestCheckpointIsTheSortedPalettes(t *testing.T) {
	canvas := redDot(t)
	canvas.Recolor(7, red, blue)
	canvas.Recolor(7, blue, green)
	canvas.Recolor(0, red, green)
	canvas.Recolor(2, red, green)
	canvas.Recolor(2, red, red)
	want := []byte{1, 0, 0x00, 0xF8, 0xE0, 0x07, 7, 0x1F, 0x00, 0xE0, 0x07, 7, 0x00, 0xF8, 0x1F, 0x00}
	if got := canvas.Checkpoint(); !bytes.Equal(got, want) {
		t.Fatalf("the checkpoint is %x", got)
	}

	successor := redDot(t)
	successor.Recolor(1, red, blue)
	successor.Palette(1)
	if err := successor.Restore(want); err != nil {
		t.Fatal(err)
	}
	for x, palette := range []int64{0, 1, 7} {
		successor.Palette(palette)
		successor.Image(1, int64(x), 0)
	}
	if got := successor.Frame()[:3]; !slices.Equal(got, []gfx.Color{gfx.RGB(green), gfx.RGB(red), gfx.RGB(blue)}) {
		t.Errorf("after a restore, the pixels are %#x", got)
	}

	for _, bad := range [][]byte{{2}, want[:9]} {
		if err := successor.Restore(bad); err == nil || !bytes.Equal(successor.Checkpoint(), want) {
			t.Errorf("restoring %x gave %v, and left %x", bad, err, successor.Checkpoint())
		}
	}
	successor.ResetPalette(0)
	successor.ResetPalette(7)
	if got := successor.Checkpoint(); len(got) != 0 {
		t.Errorf("with no replacement, the checkpoint is %x", got)
	}
}

func TestOddArgumentsAreReportedAndOrdinaryOnesNot(t *testing.T) {
	for kind, draw := range map[string]func(*gfx.Canvas){
		"color":   func(c *gfx.Canvas) { c.Clear(-1) },
		"size":    func(c *gfx.Canvas) { c.FillRect(0, 0, -1, 5, red) },
		"radius":  func(c *gfx.Canvas) { c.Circle(0, 0, -1, red) },
		"fade":    func(c *gfx.Canvas) { c.Fade(red, 256) },
		"image":   func(c *gfx.Canvas) { c.Blit(2, 0, 0, 1, 1, 0, 0, 0) },
		"sprite":  func(c *gfx.Canvas) { c.Sprite(1, 1, 0, 0) },
		"flags":   func(c *gfx.Canvas) { c.SpriteFlipped(1, 0, 0, 0, 16) },
		"palette": func(c *gfx.Canvas) { c.Palette(256) },
		"palette_full": func(c *gfx.Canvas) {
			for from := range int64(257) {
				c.Recolor(1, from%32<<3|from/32<<10, red)
			}
		},
		"": func(c *gfx.Canvas) { c.FillRect(-1<<62, 0, 0, 5, red); c.Blit(1, -3, -3, 9, 9, 1<<62, 0, 15) },
	} {
		var heard []string
		canvas := redDot(t)
		canvas.Odd = func(kind, _ string, _ ...any) { heard = append(heard, kind) }
		if draw(canvas); strings.Join(heard, " ") != kind {
			t.Errorf("heard %q, want %q", heard, kind)
		}
	}
}

func TestEveryLatin1CharacterHasItsOwnGlyph(t *testing.T) {
	canvas, owners := gfx.NewCanvas(), map[string]rune{}
	for character := ' '; character <= 0xFF; character++ {
		if character >= 0x7F && character <= 0xA0 {
			continue
		}
		canvas.StartFrame()
		canvas.Text(string(character), 0, 0, red)
		ink := string(canvas.Frame().Bytes()[:2*gfx.Width*gfx.LineHeight])
		if owner, taken := owners[ink]; taken {
			t.Errorf("%q looks like %q", character, owner)
		}
		owners[ink] = character
	}
}

func TestTextWidthIsOfTheLongestLine(t *testing.T) {
	if width := gfx.TextWidth("é\nação €\n"); width != 6*gfx.CharWidth {
		t.Errorf("the width is %d", width)
	}
}

func TestDeepColorsSurviveHalfAlpha(t *testing.T) {
	deep := image.NewNRGBA64(image.Rect(5, 5, 7, 6))
	deep.SetNRGBA64(5, 5, color.NRGBA64{R: 0x0800, G: 0x0400, B: 0xF800, A: 0x8001})
	deep.SetNRGBA64(6, 5, color.NRGBA64{R: 0xFFFF, A: 0x7FFF})
	payload, err := gfx.EncodeImage(deep, 1, 0)
	if err != nil {
		t.Fatal(err)
	}
	img, err := gfx.DecodeImage(payload)
	if err != nil || !slices.Equal(img.Pixels, []gfx.Color{gfx.RGB(0x0804F8), gfx.RGB(0xFF0000)}) ||
		!bytes.Equal(img.Alpha, []byte{128, 127}) || !img.Soft() || img.TileWidth != 1 {
		t.Errorf("the image is %+v (%v)", img, err)
	}
}

func TestBadImageIsRefusedWithItsCause(t *testing.T) {
	good, _ := gfx.EncodeImage(image.NewGray(image.Rect(0, 0, 4, 4)), 0, 0)
	with := func(offset int, value byte) []byte {
		return slices.Concat(good[:offset], []byte{value}, good[offset+1:])
	}
	for cause, payload := range map[string][]byte{
		"not an image":       good[:10],
		"format version 3":   with(4, 3),
		"must be 1 to 65536": with(10, 1),
		"tile of 0 x 4":      with(16, 0),
		"tile of 4 x 5":      with(20, 5),
		"112 bytes, not 111": good[:len(good)-1],
	} {
		if err := gfx.NewCanvas().PutAsset(1, payload); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("the error is %v, want %q", err, cause)
		}
	}
}
