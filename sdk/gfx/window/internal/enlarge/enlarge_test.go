package enlarge

import (
	"slices"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

func TestEveryColorBecomesASquare(t *testing.T) {
	frame := new(gfx.Frame)
	for _, scale := range []int{1, 2, 3, 5, 9} {
		for i := range frame {
			frame[i] = gfx.Color(i + scale*10000)
		}
		got := make([]uint32, len(frame)*scale*scale)
		Frame(got, frame, scale)
		for i, wide := range got {
			x, y := i%(gfx.Width*scale), i/(gfx.Width*scale)
			red, green, blue := frame.Row(y / scale)[x/scale].Channels()
			if want := uint32(red)<<16 | uint32(green)<<8 | uint32(blue); wide != want {
				t.Fatalf("at scale %d, (%d, %d) is %06x, want %06x", scale, x, y, wide, want)
			}
		}
	}
}

func TestRowEqualsItsPortableForm(t *testing.T) {
	pixels := make([]gfx.Color, 1<<16)
	for i := range pixels {
		pixels[i] = gfx.Color(i)
	}
	for scale := 1; scale < 30; scale++ {
		got, want := make([]uint32, len(pixels)*scale), make([]uint32, len(pixels)*scale)
		row(got, pixels, scale)
		rowPortable(want, pixels, scale)
		if !slices.Equal(got, want) {
			t.Errorf("they differ at scale %d", scale)
		}
	}
}

func BenchmarkTriple(b *testing.B) {
	frame := new(gfx.Frame)
	target := make([]uint32, 9*len(frame))
	for b.Loop() {
		Frame(target, frame, 3)
	}
}
