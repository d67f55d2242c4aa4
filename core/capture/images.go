//go:build !js

package capture

import (
	"errors"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"io"
	"slices"

	"github.com/minio/minlz"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// WritePNG saves a frame.
func WritePNG(path string, frame *gfx.Frame) error {
	return WriteFile(path, func(out io.Writer) error { return png.Encode(out, frame.ToRGBA()) })
}

// WriteGIF saves the clip as a looping GIF.
func (c *Clip) WriteGIF(path string) error {
	if c.IsEmpty() {
		return errors.New("there is no frame to put in " + path)
	}
	animation := gif.GIF{Config: image.Config{Width: gfx.Width, Height: gfx.Height}}
	var previous *gfx.Frame
	var palette quantizer
	for i, packed := range c.frames {
		frame := new(gfx.Frame)
		if _, err := minlz.Decode(frame.Bytes(), packed); err != nil {
			return err
		}
		delay := (i+1)*100/ClipRate - i*100/ClipRate
		if area := changedArea(previous, frame); area.Empty() {
			animation.Delay[len(animation.Delay)-1] += delay
		} else {
			animation.Image = append(animation.Image, palette.convert(frame, area))
			animation.Delay = append(animation.Delay, delay)
		}
		previous = frame
	}
	return WriteFile(path, func(out io.Writer) error { return gif.EncodeAll(out, &animation) })
}

// changedArea gives the rows in which two frames differ.
func changedArea(before, after *gfx.Frame) image.Rectangle {
	area := after.Bounds()
	for before != nil && !area.Empty() && slices.Equal(before.Row(area.Min.Y), after.Row(area.Min.Y)) {
		area.Min.Y++
	}
	for before != nil && !area.Empty() && slices.Equal(before.Row(area.Max.Y-1), after.Row(area.Max.Y-1)) {
		area.Max.Y--
	}
	return area
}

// A quantizer gives each picture a palette of its own, which is exact up to 256 colours.
type quantizer struct {
	counts  [1 << 16]int32
	indices [1 << 16]uint8
}

func (q *quantizer) convert(frame *gfx.Frame, area image.Rectangle) *image.Paletted {
	pixels := frame[area.Min.Y*gfx.Width : area.Max.Y*gfx.Width]
	// Past 256 colours, those that share their top bits are merged, one more bit at a time.
	var used []gfx.Color
	var mask gfx.Color
	for _, mask = range []gfx.Color{0xFFFF, 0xF79E, 0xE79C, 0xE71C, 0xE718} {
		used = used[:0]
		for _, pixel := range pixels {
			if q.counts[pixel&mask]++; q.counts[pixel&mask] == 1 {
				used = append(used, pixel)
			}
		}
		for _, pixel := range used {
			q.counts[pixel&mask] = 0
		}
		if len(used) <= 256 {
			break
		}
	}
	palette := make(color.Palette, len(used))
	for i, pixel := range used {
		palette[i], q.indices[pixel&mask] = pixel, uint8(i)
	}
	picture := image.NewPaletted(area, palette)
	for i, pixel := range pixels {
		picture.Pix[i] = q.indices[pixel&mask]
	}
	return picture
}
