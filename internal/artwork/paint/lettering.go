package paint

import (
	"math"
	"strings"
)

// strokes holds angular capitals, as if cut in stone. Each word is one stroke of the pen, and each
// pair of digits a point on a grid that is 4 wide and 6 tall.
var strokes = map[rune]string{
	'A': "0602204246 0444", 'B': "06003041423303 3344453606", 'C': "4130100105163645", 'D': "06003041453606",
	'E': "40000646 0333", 'F': "400006 0333", 'G': "4130100105164643 2343", 'H': "0006 4046 0343",
	'I': "1030 2026 1636", 'J': "404536160504", 'K': "0006 401346 0313", 'L': "000646",
	'M': "0600234046", 'N': "06004640", 'O': "100105163645413010", 'P': "06003041423303",
	'Q': "100105163645413010 2446", 'R': "06003041423303 2346", 'S': "413010010213334445361605", 'T': "0040 2026",
	'U': "000516364540", 'V': "0003264340", 'W': "0006234640", 'X': "0046 4006", 'Y': "0001234140 2326", 'Z': "00400646",
	'0': "100105163645413010", '1': "112026 1636", '2': "0110304142050646", '3': "01103041423323 334445361605",
	'4': "000444 4046", '5': "400003334445361605", '6': "30100105163645443303", '7': "0040412426",
	'8': "130201103041423313 1304051636454433", '9': "16364541301001021343", '!': "2023 2626",
}

// Lettering is a size and a finish for capitals.
type Lettering struct {
	Width, Height int     // of a letter, without its edge
	Pen           float64 // the width of a stroke
	Face          Ramp    // from a letter's top to its foot
	Depth         int     // how far the letters stand out, in pixels
	Side, Edge    Color
}

// Draw sets a line of text.
func (l Lettering) Draw(text string) *Canvas {
	advance := l.Width + 2
	face := New(len(text)*advance, l.Height+2+l.Depth)
	for i, letter := range text {
		for _, stroke := range strings.Fields(strokes[letter]) {
			face.Stroke(l.place(stroke, i*advance+1), l.Pen, l.Side)
		}
	}
	solid := New(face.Width, face.Height)
	for drop := range l.Depth + 1 {
		solid.Paste(face, 0, drop)
	}
	face.Tint(func(x, y int) Color { return l.Face.Dither((float64(y)-0.5)/float64(l.Height), x, y) })
	return solid.Paste(face, 0, 0).Outline(l.Edge)
}

// Font makes a sheet of the characters from space to Z, in ASCII order.
func (l Lettering) Font() *Canvas {
	var glyphs []*Canvas
	for letter := ' '; letter <= 'Z'; letter++ {
		glyphs = append(glyphs, l.Draw(string(letter)))
	}
	return Sheet(16, glyphs...)
}

// place turns a stroke into pixels, snapped so that upright and level lines are all as thick.
func (l Lettering) place(stroke string, left int) []Point {
	var path []Point
	for i := 0; i < len(stroke); i += 2 {
		x := math.Round(float64(stroke[i]-'0') / 4 * (float64(l.Width) - l.Pen))
		y := math.Round(float64(stroke[i+1]-'0') / 6 * (float64(l.Height) - l.Pen))
		path = append(path, Point{float64(left) + x + l.Pen/2, 1 + y + l.Pen/2})
	}
	return path
}
