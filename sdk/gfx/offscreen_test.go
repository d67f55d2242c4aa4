package gfx_test

import (
	"bytes"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

func TestOpaqueCanvasIsPaintedAsTheScreenIs(t *testing.T) {
	for seed := range uint64(100) {
		d := dice{rand.New(rand.NewPCG(seed, 2)), image.Rect(0, 0, 41, 25)}
		screen, other := gfx.NewCanvas(), gfx.NewCanvas()
		for id := range int64(3) {
			picture := d.picture(15+int(id), 16)
			putImage(t, screen, id+1, picture, 8, 8)
			putImage(t, other, id+1, picture, 8, 8)
		}
		screen.Clip(0, 0, 41, 25)
		other.Target(other.NewCanvas(41, 25))
		other.Clear(0)
		for range 60 {
			made := d.call()
			made.applyTo(screen)
			made.applyTo(other)
			for _, c := range []*gfx.Canvas{screen, other} {
				c.Push()
				c.Camera(0, 0)
			}
			if !bytes.Equal(screen.ReadPixels(0, 0, 41, 25), other.ReadPixels(0, 0, 41, 25)) {
				t.Fatalf("seed %d: they differ after %v", seed, made)
			}
			screen.Pop()
			other.Pop()
		}
	}
}

func TestLayersOnATransparentCanvasKeepTheirColors(t *testing.T) {
	c := gfx.NewCanvas()
	c.Target(c.NewCanvas(3, 1))
	c.Alpha(128)
	c.FillRect(0, 0, 2, 1, 0xFF0000)
	c.Pixel(1, 0, 0x0000FF)
	// Half blue over half red is three quarters covered, two parts blue to one of red.
	if got, want := c.ReadPixels(0, 0, 3, 1), []byte{255, 0, 0, 128, 82, 0, 173, 192, 0, 0, 0, 0}; !bytes.Equal(got, want) {
		t.Errorf("the pixels are %v, want %v", got, want)
	}
}

func TestQuarterTurnsAndWholeScalesAreExact(t *testing.T) {
	d := dice{Rand: rand.New(rand.NewPCG(3, 3))}
	for _, side := range []int64{16, 5} {
		got, want := gfx.NewCanvas(), gfx.NewCanvas()
		picture := d.picture(int(side), int(side))
		putImage(t, got, 1, picture, 0, 0)
		putImage(t, want, 1, picture, 0, 0)
		for turn, flags := range []int64{0, gfx.FlipDiagonal | gfx.FlipX, gfx.FlipX | gfx.FlipY, gfx.FlipDiagonal | gfx.FlipY} {
			for scale := int64(1); scale <= 7; scale++ {
				size := side * scale
				got.Draw(1, 0, 100, 90, float64(turn)*math.Pi/2, float64(scale), float64(scale))
				want.BlitScaled(1, 0, 0, side, side, 100-(size+1)/2, 90-(size+1)/2, size, size, flags)
				if *got.Frame() != *want.Frame() {
					t.Fatalf("side %d, %d quarter turns, scale %d: %s", side, turn, scale, firstDifference(got.Frame(), want.Frame()))
				}
			}
		}
	}
}

func TestBusyCanvasIsToldRarelyAndIdleOneNever(t *testing.T) {
	conn := plugin.Pipe(gfx.NewPlugin("unseen", func(*gfx.Console) (gfx.Display, error) { return nil, nil }))
	defer conn.Close()
	console := wire.NewClient(conn, gfx.Contract())
	if err := console.Greet(wire.Setup{}); err != nil {
		t.Fatal(err)
	}
	made, err := console.Query(nil, "new_canvas", wire.Int(320), wire.Int(180))
	if err != nil {
		t.Fatal(err)
	}
	canvas, told := made.Results[0].Int, map[wire.State][]int64{}
	for frame := int64(1); frame <= 100; frame++ {
		var commands gfx.Batch
		if commands.Image(canvas, 0, 0); frame <= 70 {
			commands.Target(canvas)
			commands.Pixel(frame, 0, 0xFFFFFF)
		}
		reply, err := console.Query(commands, "tick", wire.Int(frame), wire.Bool(false))
		if err != nil {
			t.Fatal(err)
		}
		told[reply.State] = append(told[reply.State], frame)
	}
	if !slices.Equal(told[wire.StateChanged], []int64{30, 60, 90}) || len(told[wire.StateUnchanged]) != 10 {
		t.Errorf("the frames of each state are %v", told)
	}
}

func TestDamagedCanvasCheckpointIsRefused(t *testing.T) {
	c := gfx.NewCanvas()
	c.Target(c.NewCanvas(2, 2))
	c.Clear(0xFFFFFF)
	c.TargetScreen()
	good := slices.Clone(c.Checkpoint())
	for length := 1; length < len(good); length++ {
		if c.Restore(good[:length]) == nil || !bytes.Equal(c.Checkpoint(), good) {
			t.Errorf("the first %d bytes were taken, or changed the state", length)
		}
	}
}

func TestTextWraps(t *testing.T) {
	for text, lines := range map[string]string{
		"one two three":    "one two\nthree",
		"well-known   a\n": "well-\nknown\na\n",
		"unbreakable":      "unbreak\nable",
		"ab 日本語の文。":        "ab 日本語の\n文。",
		"日本語の文です。":         "日本語の文で\nす。",
	} {
		got, want := gfx.NewCanvas(), gfx.NewCanvas()
		got.TextBox(text, 0, 0, 7*gfx.CharWidth, gfx.AlignLeft, 0xFFFFFF)
		want.TextV2(lines, 0, 0, 0xFFFFFF)
		gotWidth, gotHeight := got.TextSize(text, 7*gfx.CharWidth)
		if width, height := want.TextSize(lines, 0); *got.Frame() != *want.Frame() || gotWidth != width || gotHeight != height {
			t.Errorf("%q isn't wrapped as %q", text, lines)
		}
	}
}

func TestBuiltInFontCoversItsScripts(t *testing.T) {
	glyphs := newModel(t).glyphs
	for _, block := range [][2]rune{{0x100, 0x17F}, {0x38E, 0x3A1}, {0x3A3, 0x3CE}, {0x400, 0x45F}, {'←', '↙'}, {'“', '„'}} {
		for character := block[0]; character <= block[1]; character++ {
			got, box := gfx.NewCanvas(), gfx.NewCanvas()
			got.TextV2(string(character), 0, 0, 0xFFFFFF)
			box.Text(string(character), 0, 0, 0xFFFFFF)
			if glyphs[character] == nil || *got.Frame() == *box.Frame() {
				t.Errorf("%c has no glyph of its own", character)
			}
		}
	}
}
