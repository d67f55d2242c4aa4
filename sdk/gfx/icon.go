package gfx

import (
	"image"
	"image/color"

	"github.com/prometeu-go/prometeu/sdk/internal/icon"
)

// Iconed is a [Display] that has a place for the game's icon.
type Iconed interface {
	// SetIcon is given the icon as [IconSizes] makes it, or nothing for a game that has none. It must not block.
	SetIcon(sizes []image.Image)
}

// IconSizes gives an icon as squares of each size that desktops ask for, which would blur it if they scaled it themselves.
// A small icon keeps its hard pixels, and a large one is averaged. One that isn't square lies in the middle.
func IconSizes(icon image.Image) (sizes []image.Image) {
	for _, side := range []int{16, 32, 48, 64, 256} {
		sizes = append(sizes, scaleIcon(icon, side))
	}
	return sizes
}

func scaleIcon(icon image.Image, side int) *image.NRGBA {
	bounds := icon.Bounds()
	longest := max(bounds.Dx(), bounds.Dy())
	corner := bounds.Min.Sub(image.Pt(longest-bounds.Dx(), longest-bounds.Dy()).Div(2))
	span := func(at int) (from, to int) { return at * longest / side, max((at+1)*longest/side, at*longest/side+1) }
	scaled := image.NewNRGBA(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			left, right := span(x)
			top, bottom := span(y)
			scaled.Set(x, y, average(icon, image.Rect(left, top, right, bottom).Add(corner)))
		}
	}
	return scaled
}

// average counts what lies outside the picture as transparent.
func average(picture image.Image, area image.Rectangle) color.Color {
	var red, green, blue, alpha uint64
	inside := area.Intersect(picture.Bounds())
	for y := inside.Min.Y; y < inside.Max.Y; y++ {
		for x := inside.Min.X; x < inside.Max.X; x++ {
			r, g, b, a := picture.At(x, y).RGBA()
			red, green, blue, alpha = red+uint64(r), green+uint64(g), blue+uint64(b), alpha+uint64(a)
		}
	}
	count := uint64(area.Dx() * area.Dy())
	return color.RGBA64{R: uint16(red / count), G: uint16(green / count), B: uint16(blue / count), A: uint16(alpha / count)}
}

// Icon implements [IconCall]. The file is decoded here, inside the plugin's sandbox, and only for a display that shows it.
func (d *domain) Icon(file []byte) {
	display, showsIcons := d.display.(Iconed)
	if !showsIcons {
		return
	}
	if len(file) == 0 {
		display.SetIcon(nil)
	} else if picture, err := icon.Decode(file); err != nil {
		d.odd("icon", "the icon was ignored: %v", err)
	} else {
		display.SetIcon(IconSizes(picture))
	}
}
