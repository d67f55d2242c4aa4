package filters

import (
	"math"
	"slices"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// open gives a filter as a function from a screen of one colour to the colour that is shown.
func open(t *testing.T, name string, settings map[string]string) func(gfx.Color) gfx.Color {
	handler, err := All()[slices.IndexFunc(All(), func(p plugin.Plugin) bool { return p.Name == name })].Open(&plugin.Session{Settings: settings})
	if err != nil {
		t.Fatal(err)
	}
	return func(color gfx.Color) gfx.Color {
		frame := gfx.Frame(slices.Repeat([]gfx.Color{color}, gfx.Width*gfx.Height))
		shown, _ := gfx.DecodeFrame(handler.Query(0, []wire.Value{wire.Int(0), wire.Bytes(frame.Bytes())})[0].Bytes)
		return shown[len(shown)-1]
	}
}

func TestGreyKeepsTheBrightness(t *testing.T) {
	// Pure red has 21% of white's light, which sRGB writes as a half.
	if got := open(t, "grey", nil)(gfx.RGB(0xFF0000)); got != gfx.RGB(0x7F7F7F) {
		t.Errorf("red became %04X", got)
	}
	if got := open(t, "grey", map[string]string{"strength": "0"})(0x1234); got != 0x1234 {
		t.Errorf("with no strength, a colour became %04X", got)
	}
}

func TestACorrectionPartsColoursThatLookedAlike(t *testing.T) {
	for name, each := range map[string]struct {
		deficiency
		first, second int64
	}{
		"protanopia":   {protanopia, 0xE00000, 0x386000},
		"deuteranopia": {deuteranopia, 0xE00000, 0x489800},
		"tritanopia":   {tritanopia, 0x4080F0, 0x4098A0},
	} {
		apart := func(a, b gfx.Color) float64 {
			r1, g1, b1 := each.see(lightOf(a.Levels())).levels()
			r2, g2, b2 := each.see(lightOf(b.Levels())).levels()
			return math.Hypot(math.Hypot(max(r1, 0)-max(r2, 0), max(g1, 0)-max(g2, 0)), max(b1, 0)-max(b2, 0))
		}
		filter, first, second := open(t, name, nil), gfx.RGB(each.first), gfx.RGB(each.second)
		if before, after := apart(first, second), apart(filter(first), filter(second)); after < 0.25 || after < 3*before {
			t.Errorf("%s: they were %.2f apart, and are %.2f", name, before, after)
		}
		if white := filter(0xFFFF); white != 0xFFFF {
			t.Errorf("%s: white became %04X", name, white)
		}
	}
}

func TestNoFlashLetsNoSecondHaveMoreThanThreeFlashes(t *testing.T) {
	for period := 1; period <= 12; period++ {
		for _, colors := range [][2]gfx.Color{{0, 0xFFFF}, {0xF800, 0x7BEF}} {
			filter := open(t, "no-flash", nil)
			var seen [2]swings
			for frame := 1; frame < 200; frame++ {
				power := lightOf(filter(colors[frame/period%2]).Levels())
				for signal, value := range []float64{power.luminance(), max(power[0]-power[1]-power[2], 0)} {
					if seen[signal].follow(int(value*255*tilePixels), frame); len(seen[signal].recent) > 6 {
						t.Fatalf("%04X every %d frames swings at frames %v", colors, period, seen[signal].recent)
					}
				}
			}
		}
	}
}

func TestNoFlashLeavesCutsAndFadesAlone(t *testing.T) {
	filter := open(t, "no-flash", nil)
	for frame := range 200 {
		color := gfx.Color(frame / 40 % 2 * 0xFFFF)
		if frame >= 160 {
			color = gfx.RGB(int64(frame-160) * 0x060606)
		}
		if got := filter(color); got != color {
			t.Fatalf("frame %d is %04X, not %04X", frame, got, color)
		}
	}
}
