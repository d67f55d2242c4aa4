// Package paint draws pixel art: hard edges, a few colours, and ordered dithering between them.
//
// A picture is a Canvas. Shapes are painted on it in order, from numbers or from rows of text, and
// canvases are pasted side by side into sprite sheets.
package paint

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"strings"
)

// Color is 0xRRGGBB. The zero Color is transparent, so the darkest ink is 0x000001.
type Color uint32

// Clear is the transparent Color.
const Clear Color = 0

// Point is a position in pixels; a pixel's centre is at .5.
type Point struct{ X, Y float64 }

// Path pairs up coordinates: x0, y0, x1, y1 and so on.
func Path(coordinates ...float64) []Point {
	points := make([]Point, len(coordinates)/2)
	for i := range points {
		points[i] = Point{coordinates[2*i], coordinates[2*i+1]}
	}
	return points
}

// Canvas is a picture. Whatever is painted outside it is dropped.
type Canvas struct {
	Width, Height int
	pixels        []Color
}

// New makes a transparent canvas.
func New(width, height int) *Canvas {
	return &Canvas{width, height, make([]Color, width*height)}
}

// Palette gives the colour of each letter of a text picture; other letters are transparent.
type Palette map[byte]Color

// FromText makes a canvas from rows of letters, separated by white space.
func FromText(palette Palette, text string) *Canvas {
	rows := strings.Fields(text)
	return New(len(rows[0]), len(rows)).Shade(func(x, y int) Color { return palette[rows[y][x]] })
}

// Sheet lays frames of one size out across, then down.
func Sheet(columns int, frames ...*Canvas) *Canvas {
	width, height := frames[0].Width, frames[0].Height
	sheet := New(columns*width, (len(frames)+columns-1)/columns*height)
	for i, frame := range frames {
		sheet.Paste(frame, i%columns*width, i/columns*height)
	}
	return sheet
}

// Animate draws count frames, at phases spread evenly from 0 up to 1.
func Animate(count int, draw func(phase float64) *Canvas) []*Canvas {
	frames := make([]*Canvas, count)
	for i := range frames {
		frames[i] = draw(float64(i) / float64(count))
	}
	return frames
}

func (c *Canvas) holds(x, y int) bool { return x >= 0 && y >= 0 && x < c.Width && y < c.Height }

// At gives a pixel, and Clear outside the canvas.
func (c *Canvas) At(x, y int) Color {
	if !c.holds(x, y) {
		return Clear
	}
	return c.pixels[y*c.Width+x]
}

// Set replaces a pixel; Clear erases it.
func (c *Canvas) Set(x, y int, ink Color) {
	if c.holds(x, y) {
		c.pixels[y*c.Width+x] = ink
	}
}

// Shade paints each pixel with what shader gives for it, and leaves it alone where that is Clear.
// The shader sees the canvas as it was before the call.
func (c *Canvas) Shade(shader func(x, y int) Color) *Canvas {
	shaded := make([]Color, len(c.pixels))
	for i, old := range c.pixels {
		if shaded[i] = shader(i%c.Width, i/c.Width); shaded[i] == Clear {
			shaded[i] = old
		}
	}
	c.pixels = shaded
	return c
}

// Tint is Shade over the pixels that are already painted.
func (c *Canvas) Tint(shader func(x, y int) Color) *Canvas {
	return c.Shade(func(x, y int) Color {
		if c.At(x, y) == Clear {
			return Clear
		}
		return shader(x, y)
	})
}

// Fill paints the pixels whose centres are inside a shape.
func (c *Canvas) Fill(ink Color, inside func(p Point) bool) *Canvas {
	return c.Shade(func(x, y int) Color {
		if inside(Point{float64(x) + 0.5, float64(y) + 0.5}) {
			return ink
		}
		return Clear
	})
}

// Paste paints another canvas with its corner at left, top.
func (c *Canvas) Paste(other *Canvas, left, top int) *Canvas {
	for i, ink := range other.pixels {
		if ink != Clear {
			c.Set(left+i%other.Width, top+i/other.Width, ink)
		}
	}
	return c
}

// Rect paints a rectangle; Clear erases it.
func (c *Canvas) Rect(left, top, width, height int, ink Color) *Canvas {
	for i := range width * height {
		c.Set(left+i%width, top+i/width, ink)
	}
	return c
}

// Oval paints an ellipse around x, y.
func (c *Canvas) Oval(x, y, radiusX, radiusY float64, ink Color) *Canvas {
	return c.Fill(ink, func(p Point) bool { return math.Hypot((p.X-x)/radiusX, (p.Y-y)/radiusY) <= 1 })
}

// Disc paints a circle around x, y.
func (c *Canvas) Disc(x, y, radius float64, ink Color) *Canvas {
	return c.Oval(x, y, radius, radius, ink)
}

// Polygon paints the inside of a closed path.
func (c *Canvas) Polygon(corners []Point, ink Color) *Canvas {
	return c.Fill(ink, func(p Point) bool {
		inside := false
		for i, a := range corners {
			b := corners[(i+1)%len(corners)]
			if (a.Y > p.Y) != (b.Y > p.Y) && p.X < a.X+(p.Y-a.Y)*(b.X-a.X)/(b.Y-a.Y) {
				inside = !inside
			}
		}
		return inside
	})
}

// Stroke paints along a path with a round pen.
func (c *Canvas) Stroke(path []Point, width float64, ink Color) *Canvas {
	return c.Fill(ink, func(p Point) bool {
		for i, b := range path[1:] {
			a := path[i]
			dx, dy := b.X-a.X, b.Y-a.Y
			along := max(0, min(1, ((p.X-a.X)*dx+(p.Y-a.Y)*dy)/max(dx*dx+dy*dy, 1e-9)))
			if math.Hypot(p.X-a.X-along*dx, p.Y-a.Y-along*dy) <= width/2 {
				return true
			}
		}
		return false
	})
}

// Outline paints the transparent pixels that touch painted ones.
func (c *Canvas) Outline(ink Color) *Canvas {
	return c.Shade(func(x, y int) Color {
		if c.At(x, y) == Clear && c.At(x-1, y)|c.At(x+1, y)|c.At(x, y-1)|c.At(x, y+1) != Clear {
			return ink
		}
		return Clear
	})
}

// Rim paints the pixels that have nothing at the offset dx, dy: a highlight or a shadow.
func (c *Canvas) Rim(dx, dy int, ink Color) *Canvas {
	return c.Tint(func(x, y int) Color {
		if c.holds(x+dx, y+dy) && c.At(x+dx, y+dy) == Clear {
			return ink
		}
		return Clear
	})
}

// Mirror copies the left half onto the right.
func (c *Canvas) Mirror() *Canvas {
	return c.Shade(func(x, y int) Color { return c.At(min(x, c.Width-1-x), y) })
}

// PNG encodes the canvas, which must have at most 256 colours, as an indexed image.
func (c *Canvas) PNG() []byte {
	picture := image.NewPaletted(image.Rect(0, 0, c.Width, c.Height), color.Palette{color.NRGBA{}})
	indexes := map[Color]uint8{Clear: 0}
	for i, ink := range c.pixels {
		if _, known := indexes[ink]; !known {
			indexes[ink] = uint8(len(picture.Palette))
			picture.Palette = append(picture.Palette, color.NRGBA{uint8(ink >> 16), uint8(ink >> 8), uint8(ink), 255})
		}
		picture.Pix[i] = indexes[ink]
	}
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, picture); err != nil {
		panic(err)
	}
	return file.Bytes()
}
