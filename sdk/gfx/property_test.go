package gfx_test

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// inks are the colours of the test images, which are few so that palettes hit them.
var inks = []int64{0x000000, 0xFFFFFF, 0xFF00FF, 0x123456, 0xE08020}

// dice makes arguments that are mostly near a small window of the screen, and sometimes as far off as an int goes.
type dice struct {
	*rand.Rand
	window image.Rectangle
}

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

func (d dice) wild() int64 {
	extreme := pick[int64](d, math.MinInt64, math.MaxInt64, math.MaxInt32, math.MinInt32, 1<<32, 1<<62, -1<<62)
	return pick(d, extreme, extreme+d.Int64N(41)-20, int64(d.Uint64())>>d.IntN(56))
}

func (d dice) around(from, until int) int64 {
	if d.IntN(10) == 0 {
		return d.wild()
	}
	return int64(from + d.IntN(until-from))
}

func (d dice) real(from, until float64) float64 {
	if d.IntN(30) == 0 {
		return pick(d, math.NaN(), math.Inf(-1), 1e300, 1e9, 1e-9)
	}
	value := from + d.Float64()*(until-from)
	return pick(d, value, math.Round(value))
}

// argument makes a value of the kind that a letter stands for.
func (d dice) argument(kind rune) any {
	switch kind {
	case 'x':
		return d.around(d.window.Min.X-24, d.window.Max.X+8)
	case 'y':
		return d.around(d.window.Min.Y-24, d.window.Max.Y+8)
	case 'n':
		return d.around(-2, 44)
	case 's':
		return d.around(-1, 5)
	case 'f':
		return d.around(0, 16)
	case 'a':
		return d.around(-20, 280)
	case '0':
		return int64(0)
	case '1':
		return 1 + d.Int64N(3)
	case 'p':
		var points []byte
		for _, kind := range strings.Repeat("xy", d.IntN(7)) {
			points = binary.LittleEndian.AppendUint64(points, uint64(d.argument(kind).(int64)))
		}
		return points
	case 'k':
		return pick(d, inks...)
	case 'b':
		return gfx.Blend(d.IntN(5) - 1)
	case 'X':
		return d.real(float64(d.window.Min.X-8), float64(d.window.Max.X+8))
	case 'Y':
		return d.real(float64(d.window.Min.Y-8), float64(d.window.Max.Y+8))
	case 'R':
		return pick(d, d.real(-7, 7), d.real(-7, 7), float64(d.IntN(9)-4)*math.Pi/2, 0)
	case 'S':
		return pick(d, d.real(-3, 3), d.real(0, 3), d.real(0, 300), 1)
	case 'c':
		return int64(d.Uint64())
	}
	var text strings.Builder
	for range d.IntN(12) {
		text.WriteString(pick(d, string(rune(d.IntN(256))), string(rune(d.IntN(256))), "\n", "€", "\xC3", "\xA9", "W"))
	}
	return text.String()
}

type call struct {
	name string
	args []any
}

func (c call) String() string { return fmt.Sprintf("%s%#v\n", c.name, c.args) }

func (c call) applyTo(painter any) {
	var args []reflect.Value
	for _, arg := range c.args {
		args = append(args, reflect.ValueOf(arg))
	}
	reflect.ValueOf(painter).MethodByName(c.name).Call(args)
}

func (d dice) call() call {
	// Huge shapes at random nearly always miss the screen or cover it, so some are aimed at the window.
	x, y, far := int64(d.window.Min.X+d.IntN(24)), int64(d.window.Min.Y+d.IntN(16)), d.Int64N(1<<61)>>d.IntN(58)
	if rise := pick(d, far, far/2, far/3, -far, d.Int64N(far+1)); d.IntN(6) == 0 {
		return pick(d,
			call{"Line", []any{x - far, y - rise, x + far, y + rise, d.argument('c')}},
			call{"Line", []any{x - rise, y - 2*far, x + 2*rise, y + 4*far, d.argument('c')}},
			call{"FillTriangle", []any{x - far, y - rise, x + far, y + rise, d.wild(), d.wild(), d.argument('c')}},
			call{pick(d, "Circle", "FillCircle"), []any{x + far/5*3, y - far/5*4, far / 5 * 5, d.argument('c')}},
			call{pick(d, "Circle", "FillCircle"), []any{x, y - 4*far, 4 * far, d.argument('c')}},
			call{pick(d, "Rect", "FillRect"), []any{x - far, y - far, far, far, d.argument('c')}},
			call{"Blit", []any{d.argument('s'), -far, int64(0), far + 20, int64(20), x - far, y, d.argument('f')}},
			call{"BlitScaled", []any{d.argument('s'), int64(0), int64(0), int64(8), int64(8), x - far,
				y - far, 2 * far, 4 * far, d.argument('f')}},
			call{"TextScaled", []any{"#H\nW@", x - far/8*8, y - far/8*14, d.argument('c'), far / 8}})
	}
	name, kinds, _ := strings.Cut(pick(d,
		"Clear c", "Pixel xyc", "Line xyxyc", "Rect xynnc", "FillRect xynnc", "Circle xync", "FillCircle xync",
		"FillTriangle xyxyxyc", "Text txyc", "TextScaled txycs", "Image sxy", "Sprite ssxy", "SpriteFlipped ssxyf",
		"Blit sssnnxyf", "Blit snnnnxyf", "BlitScaled sssnnxynnf", "Camera ss", "Fade ca", "Recolor skk", "Recolor skk",
		"ResetPalette s", "Palette s", "Alpha a", "Blend b", "Tint c", "Dither c", "Draw ssXYRSS", "Draw 10XYRSS", "Draw 10XYRSS",
		"Ellipse xynnc", "FillEllipse xynnc", "RoundRect xynnnc", "FillRoundRect xynnnc", "Arc xynRRc", "FillArc xynRRc",
		"ThickLine xyxycs", "FillPolygon pc", "TexturedTriangle 1xynnxynnxynn", "NineSlice 10sxynn"), " ")
	made := call{name: name}
	for _, kind := range kinds {
		made.args = append(made.args, d.argument(kind))
	}
	return made
}

func (d dice) picture(width, height int) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	alphas := []uint8{0, 255, 255, 1, 127, 200}[:3+3*(width%2)] // so an even width gives version 1
	for i := range width * height {
		ink := pick(d, inks...)
		picture.SetNRGBA(i%width, i/width, color.NRGBA{R: uint8(ink >> 16), G: uint8(ink >> 8),
			B: uint8(ink), A: pick(d, alphas...)})
	}
	return picture
}

func TestCanvasPaintsWhatTheContractSays(t *testing.T) {
	want := newModel(t)
	for seed := range uint64(400) {
		d := dice{Rand: rand.New(rand.NewPCG(seed, 1))}
		// The model is slow, so it is asked about a window, often at an edge of the screen.
		d.window = image.Rect(0, 0, 37, 22).Add(image.Pt(pick(d, -3, 290, d.IntN(280)), pick(d, -3, 161, d.IntN(150))))
		got := gfx.NewCanvas()
		want.StartFrame()
		want.palettes = map[int64]map[gfx.Color]gfx.Color{}
		for id, side := range []int{1 + d.IntN(15), 16, 48} {
			img := modelImage{d.picture(side, side+d.IntN(9)), 1 + d.Int64N(int64(side)), 1 + d.Int64N(int64(side))}
			want.images[int64(id+1)] = img
			putImage(t, got, int64(id+1), img.NRGBA, int(img.tileWidth), int(img.tileHeight))
		}

		calls := []call{{"Clip", []any{int64(d.window.Min.X), int64(d.window.Min.Y), int64(d.window.Dx()), int64(d.window.Dy())}}}
		for range 45 {
			calls = append(calls, d.call())
		}
		for i, made := range calls {
			made.applyTo(got)
			made.applyTo(want)
			if *got.Frame() != want.frame {
				t.Fatalf("seed %d: %s, after\n%v", seed, firstDifference(got.Frame(), &want.frame), calls[:i+1])
			}
		}
	}
}

func TestClipIsWhatTheContractSays(t *testing.T) {
	d := dice{Rand: rand.New(rand.NewPCG(7, 1))}
	got, want := gfx.NewCanvas(), newModel(t)
	for range 300 {
		x, y, width, height := d.around(-50, 350), d.around(-50, 200), d.around(-5, 400), d.around(-5, 200)
		got.StartFrame()
		got.Camera(5, 5)
		got.Clip(x, y, width, height)
		got.Clear(0xFFFFFF)
		want.Clip(x, y, width, height)
		for i, pixel := range got.Frame() {
			if point := image.Pt(i%gfx.Width, i/gfx.Width); (pixel != 0) != point.In(want.clip) {
				t.Fatalf("clip(%d, %d, %d, %d) is %v, but %v is %#x", x, y, width, height, want.clip, point, pixel)
			}
		}
	}
}

func firstDifference(got, want *gfx.Frame) string {
	for y := range gfx.Height {
		if !slices.Equal(got.Row(y), want.Row(y)) {
			for x, pixel := range got.Row(y) {
				if pixel != want.Row(y)[x] {
					return fmt.Sprintf("pixel (%d, %d) is %#04x, want %#04x", x, y, pixel, want.Row(y)[x])
				}
			}
		}
	}
	return "no pixel differs"
}

func putImage(t testing.TB, canvas *gfx.Canvas, id int64, picture image.Image, tileWidth, tileHeight int) {
	t.Helper()
	payload, err := gfx.EncodeImage(picture, tileWidth, tileHeight)
	if err == nil {
		err = canvas.PutAsset(id, payload)
	}
	if err != nil {
		t.Fatal(err)
	}
}
