package gfx

import (
	"bytes"
	"encoding/binary"
	"math"
	"sync"

	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// A Filter changes each finished frame, in place, on its way to the display. The game waits for it.
type Filter func(frame *Frame)

// NewFilter makes a plugin for --filter. The settings are the keys that open reads.
func NewFilter(name string, open func(*plugin.Session) (Filter, error), settings ...string) plugin.Plugin {
	return plugin.Plugin{Name: name, Settings: append([]string{}, settings...), Open: func(session *plugin.Session) (plugin.Handler, error) {
		filter, err := open(session)
		frame := new(Frame)
		return plugin.BindFilter("gfx", FrameSize, func(input []byte) []byte {
			copy(frame.Bytes(), input)
			filter(frame)
			return frame.Bytes()
		}), err
	}}
}

// Recolor makes a filter that changes each pixel by its colour alone. It asks change once for each of the 65,536 colours, so
// that may be slow. Channels run from 0 to 1, and what change returns is clamped to that.
func Recolor(change func(red, green, blue float64) (float64, float64, float64)) Filter {
	table := new([1 << 16]Color)
	for color := range table {
		table[color] = Nearest(change(Color(color).Levels()))
	}
	return func(frame *Frame) {
		for i, pixel := range frame {
			frame[i] = table[pixel]
		}
	}
}

// Levels gives the colour's channels, from 0 to 1.
func (c Color) Levels() (red, green, blue float64) {
	return float64(c>>11) / 31, float64(c>>5&0x3F) / 63, float64(c&0x1F) / 31
}

// Nearest is the reverse of [Color.Levels].
func Nearest(red, green, blue float64) Color {
	step := func(level, steps float64) Color {
		if !(level > 0) {
			return 0
		}
		return Color(math.Round(min(level, 1) * steps))
	}
	return step(red, 31)<<11 | step(green, 63)<<5 | step(blue, 31)
}

// EncodeCapture gives a capture as an opaque image asset of version 1, which every gfx plugin can draw.
func EncodeCapture(pixels []byte) []byte {
	header := append(make([]byte, 0, imageHeader), imageMagic...)
	for _, field := range [...]uint32{1, Width, Height, Width, Height} {
		header = binary.LittleEndian.AppendUint32(header, field)
	}
	return bytes.Join([][]byte{header[:imageHeader], pixels, opaqueScreen(), make([]byte, imagePadding)}, nil)
}

var opaqueScreen = sync.OnceValue(func() []byte { return bytes.Repeat([]byte{0xFF}, Width*Height) })
