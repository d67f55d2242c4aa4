package term

import (
	"image"
	"strconv"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// setUp asks for no cursor and no wrapping, for reports of the focus, the mouse and key
// releases, and for a black screen. The console undoes all of it.
const setUp = "\x1b[?25l\x1b[?7l\x1b[?1004h\x1b[?1003h\x1b[?1006h\x1b[<u\x1b[>2u\x1b[0;48;2;0;0;0m\x1b[2J"

// A terminal that knows these shows all that is between them at once.
const (
	beginUpdate = "\x1b[?2026h"
	endUpdate   = "\x1b[?2026l"
)

const upperHalf = "▀"

// maxScale bounds the work for a terminal that claims an absurd size.
const maxScale = 4

// rgb is a colour of 8 bits a channel, or unknown.
type rgb int32

const unknown rgb = -1

type cell struct{ upper, lower rgb }

// screen knows what a terminal of one size is showing.
type screen struct {
	cells   image.Point
	picture image.Rectangle // in half cells; it begins at the top of a cell
	shown   []cell          // nil until the first update
	output  []byte
}

// newScreen centres the picture: shrunk to fit, or else at a whole scale.
func newScreen(cells image.Point) *screen {
	if cells.X == 0 || cells.Y == 0 {
		cells = image.Pt(80, 24) // A serial line, or a pty that nobody has sized, reports no size.
	}
	room := image.Pt(cells.X, 2*cells.Y)
	size := image.Pt(gfx.Width, gfx.Height).Mul(min(room.X/gfx.Width, room.Y/gfx.Height, maxScale))
	if size.X == 0 {
		size = image.Pt(min(room.X, room.Y*gfx.Width/gfx.Height), min(room.Y, room.X*gfx.Height/gfx.Width))
	}
	corner := room.Sub(size).Div(2)
	corner.Y &^= 1
	return &screen{cells: cells, picture: image.Rectangle{Min: corner, Max: corner.Add(size)}}
}

// pixelAt is the game's pixel in the middle of a cell, which counts from 1.
func (s *screen) pixelAt(column, row int) (x, y int) {
	size := s.picture.Size()
	return (2*(column-s.picture.Min.X) - 1) * gfx.Width / max(2*size.X, 1), (2*row - 1 - s.picture.Min.Y) * gfx.Height / max(size.Y, 1)
}

// update returns what makes the terminal show a frame. That is valid until the next update.
func (s *screen) update(frame *gfx.Frame) []byte {
	columns, rows := s.picture.Dx(), (s.picture.Dy()+1)/2
	s.output = append(s.output[:0], beginUpdate...)
	if s.shown == nil {
		s.output = append(s.output, setUp...)
		s.shown = make([]cell, columns*rows)
		for i := range s.shown {
			s.shown[i] = cell{unknown, unknown} // Not every terminal erases in the colour that it is given.
		}
	}

	pen, cursor := cell{unknown, unknown}, image.Pt(-1, -1)
	for row := range rows {
		for column := range columns {
			wanted := cell{s.sample(frame, column, 2*row), s.sample(frame, column, 2*row+1)}
			if shown := &s.shown[row*columns+column]; *shown != wanted {
				if cursor != image.Pt(column, row) {
					s.command('H', s.picture.Min.Y/2+row+1, s.picture.Min.X+column+1)
				}
				s.paint(wanted, &pen)
				*shown, cursor = wanted, image.Pt(column+1, row)
			}
		}
	}
	if len(s.output) == len(beginUpdate) {
		return nil
	}
	s.output = append(s.output, endUpdate...)
	return s.output
}

// sample is the mean of the game's pixels behind a half cell, so that thin lines don't vanish.
func (s *screen) sample(frame *gfx.Frame, x, y int) rgb {
	size := s.picture.Size()
	if y == size.Y {
		return 0
	}
	left, top := x*gfx.Width/size.X, y*gfx.Height/size.Y
	right, bottom := max((x+1)*gfx.Width/size.X, left+1), max((y+1)*gfx.Height/size.Y, top+1)
	var reds, greens, blues int
	for row := top; row < bottom; row++ {
		for _, pixel := range frame.Row(row)[left:right] {
			red, green, blue := pixel.Channels()
			reds, greens, blues = reds+int(red), greens+int(green), blues+int(blue)
		}
	}
	count := (right - left) * (bottom - top)
	return rgb((reds/count)<<16 | (greens/count)<<8 | blues/count)
}

// paint writes a cell. The pen is the terminal's foreground (upper) and background (lower).
func (s *screen) paint(wanted cell, pen *cell) {
	const foreground, background = 38, 48
	if pen.lower != wanted.lower {
		pen.lower = wanted.lower
		s.setColor(background, wanted.lower)
	}
	if wanted.upper == wanted.lower {
		s.output = append(s.output, ' ')
		return
	}
	if pen.upper != wanted.upper {
		pen.upper = wanted.upper
		s.setColor(foreground, wanted.upper)
	}
	s.output = append(s.output, upperHalf...)
}

func (s *screen) setColor(layer int, color rgb) {
	s.command('m', layer, 2, int(color>>16), int(color>>8&0xFF), int(color&0xFF))
}

func (s *screen) command(final byte, parameters ...int) {
	s.output = append(s.output, "\x1b["...)
	for _, parameter := range parameters {
		s.output = append(strconv.AppendInt(s.output, int64(parameter), 10), ';')
	}
	s.output[len(s.output)-1] = final
}
