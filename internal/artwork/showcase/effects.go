package showcase

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// boldFont makes a BMFont of the built-in letters: thickened, each as wide as its ink, and shaded from the top down.
func boldFont() (description, page []byte) {
	const first, last, cell = ' ', '~', gfx.CharWidth + 1
	sheet := image.NewNRGBA(image.Rect(0, 0, cell*(last-first+1), gfx.LineHeight))
	description = []byte("common lineHeight=12\npage id=0 file=\"bold.png\"\n")
	for character := first; character <= last; character++ {
		letter, origin := gfx.NewCanvas(), cell*int(character-first)
		letter.Text(string(character), 0, 0, 0xFFFFFF)
		letter.Text(string(character), 1, 0, 0xFFFFFF)
		var ink image.Rectangle
		for y := range gfx.LineHeight {
			for x, pixel := range letter.Frame().Row(y)[:cell] {
				if shade := uint8(255 - 12*y); pixel != 0 {
					sheet.SetNRGBA(origin+x, y, color.NRGBA{shade, shade, shade, 255})
					ink = ink.Union(image.Rect(origin+x, y, origin+x+1, y+1))
				}
			}
		}
		description = fmt.Appendf(description, "char id=%d x=%d y=%d width=%d height=%d yoffset=%[3]d xadvance=%[6]d\n",
			character, ink.Min.X, ink.Min.Y, ink.Dx(), ink.Dy(), max(ink.Dx()+1, 3))
	}
	return description, encode(sheet)
}

// glow is white, with an alpha that falls off toward its rim.
func glow() []byte {
	const side = 24
	picture := image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		dx, dy := 2*(i%side)+1-side, 2*(i/side)+1-side
		picture.SetNRGBA(i%side, i/side, color.NRGBA{255, 255, 255, uint8(max(0, 255-255*(dx*dx+dy*dy)/(side*side)))})
	}
	return encode(picture)
}

func encode(picture image.Image) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // It writes to memory.
	return file.Bytes()
}
