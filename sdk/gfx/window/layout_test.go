//go:build cgo

package window

import (
	"image"
	"testing"
)

func TestPictureIsCentredAtAWholeScale(t *testing.T) {
	for size, want := range map[image.Point]image.Rectangle{
		{960, 540}:   image.Rect(0, 0, 960, 540),
		{1440, 810}:  image.Rect(80, 45, 1360, 765),
		{1920, 1200}: image.Rect(0, 60, 1920, 1140),
		{3000, 359}:  image.Rect(1340, 89, 1660, 269),
		{0, 0}:       image.Rect(-160, -90, 160, 90),
	} {
		if got := fit(size).picture; got != want {
			t.Errorf("in %v the picture is %v, want %v", size, got, want)
		}
	}
}

func TestCursorMapsToTheGamesPixelAtAnyDensity(t *testing.T) {
	desktopUnits := image.Pt(1000, 600)
	for _, density := range []float64{1, 1.5, 2} {
		where := fit(image.Pt(int(1000*density), int(600*density)))
		for _, want := range []image.Point{{0, 0}, {319, 179}, {17, 101}, {-1, -1}} {
			for _, inset := range []float64{0.1, float64(where.scale) - 0.1} {
				corner := where.picture.Min.Add(want.Mul(where.scale))
				x, y := (float64(corner.X)+inset)/density, (float64(corner.Y)+inset)/density
				if got := image.Pt(where.pixelAt(x, y, desktopUnits)); got != want {
					t.Errorf("at density %v, a cursor on %v maps to %v", density, want, got)
				}
			}
		}
	}
	if got := image.Pt(fit(image.Point{}).pixelAt(5, 5, image.Point{})); got != image.Pt(160, 90) {
		t.Errorf("in a window of no size, the cursor maps to %v", got)
	}
}
