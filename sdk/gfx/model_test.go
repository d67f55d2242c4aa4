package gfx_test

import (
	"image"
	"math/big"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// model is the gfx contract taken at its word: it asks of each pixel of the clip
// whether a call paints it, on unbounded integers, and shares no code with the canvas.
type model struct {
	frame               gfx.Frame
	clip                image.Rectangle
	camera              [2]int64
	images              map[int64]modelImage
	palettes            map[int64]map[gfx.Color]gfx.Color
	palette             int64
	glyphs              map[rune][]string
	alpha, tint, dither int64
	blend               gfx.Blend
}

type modelImage struct {
	*image.NRGBA
	tileWidth, tileHeight int64
}

func newModel(t testing.TB) *model {
	sheet, err := os.ReadFile("font.txt")
	if err != nil {
		t.Fatal(err)
	}
	m := &model{images: map[int64]modelImage{}, glyphs: map[rune][]string{}}
	for _, block := range strings.Split(strings.TrimSpace(string(sheet)), "\n\n")[1:] {
		lines := strings.Split(block, "\n")
		for index, name := range strings.Fields(lines[0]) {
			character, _ := strconv.ParseInt(name, 16, 32)
			for _, line := range lines[1:] {
				m.glyphs[rune(character)] = append(m.glyphs[rune(character)], strings.Fields(line)[index])
			}
		}
	}
	return m
}

// whole is an unbounded integer.
type whole struct{ *big.Int }

func exact(n int64) whole            { return whole{big.NewInt(n)} }
func (a whole) plus(b whole) whole   { return whole{new(big.Int).Add(a.Int, b.Int)} }
func (a whole) minus(b whole) whole  { return whole{new(big.Int).Sub(a.Int, b.Int)} }
func (a whole) times(b whole) whole  { return whole{new(big.Int).Mul(a.Int, b.Int)} }
func (a whole) over(b whole) whole   { return whole{new(big.Int).Div(a.Int, b.Int)} }
func (a whole) less(b whole) bool    { return a.Cmp(b.Int) < 0 }
func (a whole) isIndex(n int64) bool { return a.Sign() >= 0 && a.less(exact(n)) }

func (m *model) point(x, y int64) (whole, whole) {
	return exact(x - m.camera[0]), exact(y - m.camera[1])
}

func (m *model) eachPixel(visit func(x, y whole, pixel *gfx.Color)) {
	for y := m.clip.Min.Y; y < m.clip.Max.Y; y++ {
		for x := m.clip.Min.X; x < m.clip.Max.X; x++ {
			visit(exact(int64(x)), exact(int64(y)), &m.frame[y*gfx.Width+x])
		}
	}
}

func truncate(rgb int64) gfx.Color {
	return gfx.Color(uint8(rgb>>16)>>3)<<11 | gfx.Color(uint8(rgb>>8)>>2)<<5 | gfx.Color(uint8(rgb)>>3)
}

func (m *model) paint(color int64, covers func(x, y whole) bool) {
	m.eachPixel(func(x, y whole, pixel *gfx.Color) {
		if covers(x, y) {
			m.mix(x, y, pixel, truncate(color), 255)
		}
	})
}

// paintRim paints the covered pixels that have an uncovered neighbour.
func (m *model) paintRim(color int64, covers func(x, y whole) bool) {
	one := exact(1)
	m.paint(color, func(x, y whole) bool {
		return covers(x, y) && !(covers(x.minus(one), y) && covers(x.plus(one), y) && covers(x, y.minus(one)) && covers(x, y.plus(one)))
	})
}

func (m *model) rectangle(left, top, width, height int64) func(x, y whole) bool {
	x0, y0 := m.point(left, top)
	return func(x, y whole) bool { return x.minus(x0).isIndex(width) && y.minus(y0).isIndex(height) }
}

func (m *model) disc(centreX, centreY, radius int64) func(x, y whole) bool {
	x0, y0 := m.point(centreX, centreY)
	limit := exact(radius).times(exact(radius)).plus(exact(radius))
	return func(x, y whole) bool {
		dx, dy := x.minus(x0), y.minus(y0)
		distance := dx.times(dx).plus(dy.times(dy))
		return radius >= 0 && (distance.less(limit) || distance.Sign() == 0)
	}
}

// crossings is where the line from (u0, v0) to (u1, v1) is at u.
func crossings(u0, v0, u1, v1, u whole) []whole {
	if u1.less(u0) {
		u0, v0, u1, v1 = u1, v1, u0, v0
	}
	switch run, two := u1.minus(u0), exact(2); {
	case u.less(u0) || u1.less(u):
		return nil
	case run.Sign() == 0:
		return []whole{v0, v1}
	default:
		return []whole{v0.plus(two.times(u.minus(u0)).times(v1.minus(v0)).plus(run).over(two.times(run)))}
	}
}

func isAmong(position whole, crossings []whole) (among bool) {
	var before, after bool
	for _, crossing := range crossings {
		before, after = before || !position.less(crossing), after || !crossing.less(position)
	}
	return before && after
}

func (m *model) Clear(color int64)                { m.Fade(color, 255) }
func (m *model) Pixel(x, y, color int64)          { m.FillRect(x, y, 1, 1, color) }
func (m *model) FillRect(x, y, w, h, color int64) { m.paint(color, m.rectangle(x, y, w, h)) }
func (m *model) Rect(x, y, w, h, color int64)     { m.paintRim(color, m.rectangle(x, y, w, h)) }
func (m *model) FillCircle(x, y, r, color int64)  { m.paint(color, m.disc(x, y, r)) }
func (m *model) Circle(x, y, r, color int64)      { m.paintRim(color, m.disc(x, y, r)) }
func (m *model) Camera(x, y int64)                { m.camera = [2]int64{x, y} }
func (m *model) Text(s string, x, y, color int64) { m.TextScaled(s, x, y, color, 1) }
func (m *model) Sprite(image, index, x, y int64)  { m.SpriteFlipped(image, index, x, y, 0) }
func (m *model) ResetPalette(palette int64)       { delete(m.palettes, palette) }
func (m *model) Line(x0, y0, x1, y1, color int64) {
	ax, ay := m.point(x0, y0)
	bx, by := m.point(x1, y1)
	shallow := bx.minus(ax).CmpAbs(by.minus(ay).Int) >= 0
	m.paint(color, func(x, y whole) bool {
		if shallow {
			return isAmong(y, crossings(ax, ay, bx, by, x))
		}
		return isAmong(x, crossings(ay, ax, by, bx, y))
	})
}

func (m *model) FillTriangle(x0, y0, x1, y1, x2, y2, color int64) {
	ax, ay := m.point(x0, y0)
	bx, by := m.point(x1, y1)
	cx, cy := m.point(x2, y2)
	m.paint(color, func(x, y whole) bool {
		return isAmong(x, append(append(crossings(ay, ax, by, bx, y), crossings(by, bx, cy, cx, y)...), crossings(cy, cx, ay, ax, y)...))
	})
}

func (m *model) TextScaled(text string, left, top, color, scale int64) {
	lines := [][]rune{nil}
	for i, b := range []byte(text) {
		line := &lines[len(lines)-1]
		switch {
		case b == '\n':
			lines = append(lines, nil)
		case b < 0x80:
			*line = append(*line, rune(b))
		case (b == 0xC2 || b == 0xC3) && i+1 < len(text) && text[i+1]&0xC0 == 0x80:
			*line = append(*line, rune(b&3)<<6|rune(text[i+1]&0x3F))
		case b >= 0xC0:
			*line = append(*line, 0xFFFD)
		}
	}
	x0, y0 := m.point(left, top)
	m.paint(color, func(x, y whole) bool {
		if scale < 1 {
			return false
		}
		column, row := x.minus(x0).over(exact(scale)), y.minus(y0).over(exact(scale))
		if !row.isIndex(10*int64(len(lines))) || !column.isIndex(6*int64(len(lines[row.Int64()/10]))) {
			return false
		}
		glyph := m.glyphs[lines[row.Int64()/10][column.Int64()/6]]
		return glyph != nil && glyph[row.Int64()%10][column.Int64()%6] == '#'
	})
}

func (m *model) Image(image, x, y int64) {
	if img, ok := m.images[image]; ok {
		m.Blit(image, 0, 0, int64(img.Rect.Dx()), int64(img.Rect.Dy()), x, y, 0)
	}
}

func (m *model) SpriteFlipped(image, index, x, y, flags int64) {
	if img, ok := m.images[image]; ok {
		columns, rows := int64(img.Rect.Dx())/img.tileWidth, int64(img.Rect.Dy())/img.tileHeight
		if index >= 0 && index < columns*rows {
			m.Blit(image, index%columns*img.tileWidth, index/columns*img.tileHeight, img.tileWidth, img.tileHeight, x, y, flags)
		}
	}
}

func (m *model) Blit(image, sourceX, sourceY, width, height, x, y, flags int64) {
	if flags&4 != 0 {
		m.BlitScaled(image, sourceX, sourceY, width, height, x, y, height, width, flags)
	} else {
		m.BlitScaled(image, sourceX, sourceY, width, height, x, y, width, height, flags)
	}
}

func (m *model) BlitScaled(image, sourceX, sourceY, width, height, left, top, targetWidth, targetHeight, flags int64) {
	img, ok := m.images[image]
	if !ok || width < 1 || height < 1 {
		return
	}
	if flags&4 != 0 {
		width, height = height, width
	}
	x0, y0 := m.point(left, top)
	if flags&8 != 0 {
		x0, y0 = exact(left), exact(top)
	}
	m.eachPixel(func(x, y whole, pixel *gfx.Color) {
		i, j := x.minus(x0), y.minus(y0)
		if !i.isIndex(targetWidth) || !j.isIndex(targetHeight) {
			return
		}
		i, j = i.times(exact(width)).over(exact(targetWidth)), j.times(exact(height)).over(exact(targetHeight))
		if flags&1 != 0 {
			i = exact(width - 1).minus(i)
		}
		if flags&2 != 0 {
			j = exact(height - 1).minus(j)
		}
		if flags&4 != 0 {
			i, j = j, i
		}
		i, j = i.plus(exact(sourceX)), j.plus(exact(sourceY))
		if !i.isIndex(int64(img.Rect.Dx())) || !j.isIndex(int64(img.Rect.Dy())) {
			return
		}
		m.sample(img, i.Int64(), j.Int64(), x, y, pixel)
	})
}

func (m *model) Clip(left, top, width, height int64) {
	m.clip = image.Rectangle{}
	var columns, rows []int
	for position := range gfx.Width {
		if exact(int64(position)).minus(exact(left)).isIndex(width) {
			columns = append(columns, position)
		}
		if position < gfx.Height && exact(int64(position)).minus(exact(top)).isIndex(height) {
			rows = append(rows, position)
		}
	}
	if columns != nil && rows != nil {
		m.clip = image.Rect(columns[0], rows[0], columns[len(columns)-1]+1, rows[len(rows)-1]+1)
	}
}

func (m *model) Fade(color, amount int64) {
	amount = min(max(amount, 0), 255)
	m.eachPixel(func(_, _ whole, pixel *gfx.Color) {
		mix := func(shift, mask gfx.Color) gfx.Color {
			old, target := int64(*pixel>>shift&mask), int64(truncate(color)>>shift&mask)
			return gfx.Color((old*(255-amount)+target*amount+127)/255) << shift
		}
		*pixel = mix(11, 31) | mix(5, 63) | mix(0, 31)
	})
}

func (m *model) Recolor(palette, from, to int64) {
	if m.palettes[palette] == nil {
		m.palettes[palette] = map[gfx.Color]gfx.Color{}
	}
	m.palettes[palette][truncate(from)] = truncate(to)
}

func (m *model) Palette(palette int64) {
	if palette >= 0 && palette <= 255 {
		m.palette = palette
	}
}

func (m *model) StartFrame() {
	m.frame, m.clip, m.camera, m.palette = gfx.Frame{}, m.frame.Bounds(), [2]int64{}, 0
	m.alpha, m.tint, m.dither, m.blend = 255, 0xFFFFFF, 0xFFFF, gfx.BlendNormal
}
