//go:build cgo

package window

import (
	"image"
	"math"
	"runtime"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// layout is where the picture is in a window, in the monitor's pixels.
type layout struct {
	size    image.Point
	scale   int
	picture image.Rectangle
}

// fit centres the picture at the greatest whole scale that fits. A window that is too small crops it.
func fit(size image.Point) layout {
	scale := max(1, min(size.X/gfx.Width, size.Y/gfx.Height))
	picture := image.Pt(gfx.Width, gfx.Height).Mul(scale)
	return layout{size: size, scale: scale, picture: image.Rectangle{Max: picture}.Add(size.Sub(picture).Div(2))}
}

// pixelAt is the game's pixel under a cursor. The cursor and the window's size are in
// the desktop's units, which on some systems are larger than the monitor's pixels.
func (l layout) pixelAt(cursorX, cursorY float64, windowSize image.Point) (x, y int) {
	along := func(cursor float64, units, pixels, margin int) int {
		return int(math.Floor((cursor*float64(pixels)/float64(max(units, 1)) - float64(margin)) / float64(l.scale)))
	}
	return along(cursorX, windowSize.X, l.size.X, l.picture.Min.X), along(cursorY, windowSize.Y, l.size.Y, l.picture.Min.Y)
}

func scaleForDensity(density float32) int {
	if runtime.GOOS == "darwin" {
		return defaultScale // Its window sizes are in units that grow with the density already.
	}
	return max(1, int(math.Round(defaultScale*float64(density))))
}
