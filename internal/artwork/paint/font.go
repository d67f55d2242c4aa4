package paint

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// BoldFont makes a BMFont of the built-in letters: thickened, each as wide as its ink, and shaded from the top down.
func BoldFont() (description, page []byte) {
	const first, last, cell = ' ', '~', gfx.CharWidth + 1
	sheet := image.NewNRGBA(image.Rect(0, 0, cell*(last-first+1), gfx.LineHeight))
	description = []byte("common lineHeight=12\npage id=0 file=\"bold.png\"\n")
	for character := first; character <= last; character++ {
		letter, origin := gfx.NewCanvas(), cell*int(character-first)
		letter.Text(string(character), 0, 0, 0xFFFFFF)
		var ink image.Rectangle
		for y := range gfx.LineHeight {
			row := letter.Frame().Row(y)
			for x := range cell {
				// A stroke grows to the right, unless that would close a gap.
				if shade := uint8(255 - 12*y); row[x] != 0 || x > 0 && row[x-1] != 0 && row[x+1] == 0 {
					sheet.SetNRGBA(origin+x, y, color.NRGBA{shade, shade, shade, 255})
					ink = ink.Union(image.Rect(origin+x, y, origin+x+1, y+1))
				}
			}
		}
		description = fmt.Appendf(description, "char id=%d x=%d y=%d width=%d height=%d yoffset=%[3]d xadvance=%[6]d\n",
			character, ink.Min.X, ink.Min.Y, ink.Dx(), ink.Dy(), max(ink.Dx()+1, 3))
	}
	return description, Encode(sheet)
}

// Encode gives a picture's PNG file, with its alpha.
func Encode(picture image.Image) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // It writes to memory.
	return file.Bytes()
}
