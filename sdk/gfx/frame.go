package gfx

import (
	"fmt"
	"image"
	"image/color"
	"unsafe"
)

// The size of the screen, in pixels.
const (
	Width  = 320
	Height = 180
)

// Color is a pixel in RGB565, with red in the highest bits. It is a [color.Color].
type Color uint16

// Transparent is the colour of an overlay's holes. It is 0xFF00FF to a drawing call.
const Transparent Color = 0xF81F

// RGB truncates a game's 0xRRGGBB colour.
func RGB(rgb int64) Color {
	return Color(rgb>>8&0xF800 | rgb>>5&0x07E0 | rgb>>3&0x001F)
}

// Channels widens the colour to 8 bits a channel, by repeating each channel's top bits.
func (c Color) Channels() (red, green, blue uint8) {
	red, green, blue = uint8(c>>11), uint8(c>>5&0x3F), uint8(c&0x1F)
	return red<<3 | red>>2, green<<2 | green>>4, blue<<3 | blue>>2
}

func (c Color) split() (red, green, blue uint32) {
	return uint32(c >> 11), uint32(c >> 5 & 0x3F), uint32(c & 0x1F)
}

func join(red, green, blue uint32) Color { return Color(red<<11 | green<<5 | blue) }

// colorBytes is the pixels' own memory. That takes a little-endian machine, as the VM does.
func colorBytes(pixels []Color) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(pixels))), 2*len(pixels))
}

// RGBA implements [color.Color].
func (c Color) RGBA() (red, green, blue, alpha uint32) {
	return c.widen().RGBA()
}

func (c Color) widen() color.RGBA {
	red, green, blue := c.Channels()
	return color.RGBA{R: red, G: green, B: blue, A: 0xFF}
}

// Frame is the screen's pixels, row by row. A *Frame is an [image.Image].
type Frame [Width * Height]Color

// FrameSize is the length of a frame in a capture or an overlay, in bytes.
const FrameSize = Width * Height * 2

// DecodeFrame copies a capture or an overlay into a new frame.
func DecodeFrame(pixels []byte) (*Frame, error) {
	if len(pixels) != FrameSize {
		return nil, fmt.Errorf("a frame is %d bytes, not %d", FrameSize, len(pixels))
	}
	frame := new(Frame)
	copy(frame.Bytes(), pixels)
	return frame, nil
}

// Bytes is the frame's own memory, in the layout of a capture or an overlay.
func (f *Frame) Bytes() []byte { return colorBytes(f[:]) }

// Row is the pixels of row y.
func (f *Frame) Row(y int) []Color {
	return f[y*Width:][:Width]
}

// Cover paints all but the [Transparent] pixels of an overlay over the frame.
func (f *Frame) Cover(overlay *Frame) {
	for i, pixel := range overlay {
		if pixel != Transparent {
			f[i] = pixel
		}
	}
}

// ToRGBA copies the frame into the kind of image that encoders are fastest with.
func (f *Frame) ToRGBA() *image.RGBA {
	wide := image.NewRGBA(f.Bounds())
	for i, pixel := range f {
		channels := wide.Pix[4*i:][:4]
		channels[0], channels[1], channels[2] = pixel.Channels()
		channels[3] = 0xFF
	}
	return wide
}

// Bounds implements [image.Image].
func (f *Frame) Bounds() image.Rectangle { return image.Rect(0, 0, Width, Height) }

// ColorModel implements [image.Image].
func (f *Frame) ColorModel() color.Model { return color.RGBAModel }

// At implements [image.Image].
func (f *Frame) At(x, y int) color.Color {
	if !image.Pt(x, y).In(f.Bounds()) {
		return color.RGBA{}
	}
	return f[y*Width+x].widen()
}
