package conformance

import (
	"fmt"
	"image"
	"image/color"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

const (
	pixelCaptureSize = gfx.Width * gfx.Height * 2
	// channelTolerance is two steps of a 5-bit channel, out of 255.
	channelTolerance = 17
	// edgesPerStray allows for the specks and slivers that moved edges cover in a busy picture.
	edgesPerStray = 50
)

// comparePixels gives nil if two captures agree. With tolerance, an edge may lie
// one pixel off and a colour may be rounded differently, but no shape may be missing or added.
func comparePixels(expected, got []byte, tolerant bool) *Failure {
	want, have := decodeCapture(expected), decodeCapture(got)
	difference := image.NewRGBA(want.Rect)
	var first image.Point
	count, edges := 0, 0
	for y := range gfx.Height {
		for x := range gfx.Width {
			pixel := want.RGBAAt(x, y)
			if x > 0 && pixel != want.RGBAAt(x-1, y) {
				edges++
			}
			if pixel == have.RGBAAt(x, y) || tolerant && liesAmong(pixel, have, x, y) && liesAmong(have.RGBAAt(x, y), want, x, y) {
				grey := pixel.R/12 + pixel.G/12 + pixel.B/12
				difference.SetRGBA(x, y, color.RGBA{grey, grey, grey, 255})
				continue
			}
			difference.SetRGBA(x, y, color.RGBA{255, 0, 255, 255})
			if count++; count == 1 {
				first = image.Pt(x, y)
			}
		}
	}
	if count == 0 || tolerant && count <= edges/edgesPerStray {
		return nil
	}
	text := func(frame *image.RGBA) string {
		pixel := frame.RGBAAt(first.X, first.Y)
		return fmt.Sprintf("0x%02X%02X%02X at (%d, %d)", pixel.R, pixel.G, pixel.B, first.X, first.Y)
	}
	return &Failure{
		Problem:  fmt.Sprintf("%d of the frame's pixels differ%s", count, beyondTolerance(tolerant)),
		Expected: text(want), Got: text(have),
		pictures: []picture{{"expected", want}, {"actual", have}, {"difference", difference}},
	}
}

func beyondTolerance(tolerant bool) string {
	if tolerant {
		return " by more than the tolerance"
	}
	return ""
}

func decodeCapture(capture []byte) *image.RGBA {
	frame, _ := gfx.DecodeFrame(capture) // its size is known to be right
	return frame.ToRGBA()
}

// liesAmong tells whether each channel of a colour is within the range that it has in the 3 x 3 pixels at a place.
func liesAmong(pixel color.RGBA, frame *image.RGBA, x, y int) bool {
	around := image.Rect(x-1, y-1, x+2, y+2).Intersect(frame.Rect)
	for channel, level := range [...]uint8{pixel.R, pixel.G, pixel.B} {
		lowest, highest := 255, 0
		for row := around.Min.Y; row < around.Max.Y; row++ {
			for column := around.Min.X; column < around.Max.X; column++ {
				near := int(frame.Pix[frame.PixOffset(column, row)+channel])
				lowest, highest = min(lowest, near), max(highest, near)
			}
		}
		if int(level) < lowest-channelTolerance || int(level) > highest+channelTolerance {
			return false
		}
	}
	return true
}
