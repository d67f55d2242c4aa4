// Package enlarge turns a frame into what displays take: 0x00RRGGBB pixels, at a whole scale.
package enlarge

import "github.com/prometeu-go/prometeu/sdk/gfx"

// Frame fills target with the rows of a frame that is scale times as wide and as high.
func Frame(target []uint32, frame *gfx.Frame, scale int) {
	width := gfx.Width * scale
	for y := range gfx.Height {
		rows := target[y*scale*width:][:scale*width]
		row(rows[:width], frame.Row(y), scale)
		for again := 1; again < scale; again++ {
			copy(rows[again*width:], rows[:width])
		}
	}
}

func rowPortable(target []uint32, pixels []gfx.Color, scale int) {
	for x, pixel := range pixels {
		red, green, blue := pixel.Channels()
		wide := uint32(red)<<16 | uint32(green)<<8 | uint32(blue)
		for copies := target[x*scale:][:scale]; len(copies) > 0; copies = copies[1:] {
			copies[0] = wide
		}
	}
}
