package gfx_test

import (
	"encoding/binary"
	"image"
	"math"
	"math/big"
	"slices"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// This is the model of what version 2 of the contract added, on the screen.

func (m *model) Alpha(alpha int64)    { m.alpha = min(max(alpha, 0), 255) }
func (m *model) Tint(color int64)     { m.tint = color }
func (m *model) Dither(pattern int64) { m.dither = pattern }

func (m *model) Blend(mode gfx.Blend) {
	if mode >= 0 && mode <= 2 {
		m.blend = mode
	}
}

func (m *model) mix(x, y whole, pixel *gfx.Color, color gfx.Color, alpha int64) {
	if m.dither>>(y.Int64()%4*4+x.Int64()%4)&1 == 0 {
		return
	}
	r := func(n int64) int64 { return (n + 127) / 255 }
	a := r(alpha * m.alpha)
	channel := func(shift, bits, tint int64) gfx.Color {
		top := int64(1)<<bits - 1
		old, tinted := int64(*pixel)>>shift&top, r(int64(color)>>shift&top*(tint&0xFF))
		wide := tinted<<(8-bits) | tinted>>(2*bits-8)
		return gfx.Color([]int64{r(old*(255-a) + tinted*a), min(old+r(tinted*a), top), r(old*(255-a) + r(old*wide)*a)}[m.blend] << shift)
	}
	*pixel = channel(11, 5, m.tint>>16) | channel(5, 6, m.tint>>8) | channel(0, 5, m.tint)
}

func (m *model) sample(img modelImage, u, v int64, x, y whole, pixel *gfx.Color) {
	source := img.NRGBAAt(int(u), int(v))
	color := truncate(int64(source.R)<<16 | int64(source.G)<<8 | int64(source.B))
	if replaced, ok := m.palettes[m.palette][color]; ok {
		color = replaced
	}
	m.mix(x, y, pixel, color, int64(source.A))
}

func (m *model) tile(id, index int64) (img modelImage, left, top int64, ok bool) {
	if img, ok = m.images[id]; !ok {
		return img, 0, 0, false
	}
	columns, rows := int64(img.Rect.Dx())/img.tileWidth, int64(img.Rect.Dy())/img.tileHeight
	return img, index % columns * img.tileWidth, index / columns * img.tileHeight, index >= 0 && index < columns*rows
}

const perRadian = 10430.378350470453

// integers rounds floats that have had their multiplication, or gives nil.
func integers(values ...float64) (rounded []int64) {
	for _, value := range values {
		if math.IsNaN(value) || math.Abs(value) > 1<<53 {
			return nil
		}
		rounded = append(rounded, int64(math.Round(value)))
	}
	return rounded
}

func sine(t int64) int64   { return int64(math.Round(65536 * math.Sin(float64(t%65536)*math.Pi/32768))) }
func cosine(t int64) int64 { return sine(t + 16384) }

func (m *model) Draw(id, index int64, x, y, angle, scaleX, scaleY float64) {
	img, left, top, ok := m.tile(id, index)
	n := integers(x*256, y*256, angle*perRadian, scaleX*65536, scaleY*65536)
	if !ok || n == nil || max(n[3], -n[3]) < 256 || max(n[4], -n[4]) < 256 {
		return
	}
	pixelX, pixelY := m.point(n[0]>>8, n[1]>>8)
	sin, cos, sx, sy := sine(n[2])<<24, cosine(n[2])<<24, min(max(n[3], -1<<24), 1<<24), min(max(n[4], -1<<24), 1<<24)
	m.eachPixel(func(i, j whole, pixel *gfx.Color) {
		p := i.minus(pixelX).times(exact(512)).plus(exact(257 - 2*(n[0]&255)))
		q := j.minus(pixelY).times(exact(512)).plus(exact(257 - 2*(n[1]&255)))
		u := p.times(exact(cos / sx)).plus(q.times(exact(sin / sx))).plus(exact(img.tileWidth << 32)).over(exact(1 << 33))
		v := q.times(exact(cos / sy)).minus(p.times(exact(sin / sy))).plus(exact(img.tileHeight << 32)).over(exact(1 << 33))
		if u.isIndex(img.tileWidth) && v.isIndex(img.tileHeight) {
			m.sample(img, left+u.Int64(), top+v.Int64(), i, j, pixel)
		}
	})
}

// bounded places pairs of coordinates on the screen, or gives nil.
func (m *model) bounded(coordinates ...int64) (placed []int64) {
	for i, coordinate := range coordinates {
		if placed = append(placed, coordinate-m.camera[i%2]); placed[i] < -1<<20 || placed[i] > 1<<20 {
			return nil
		}
	}
	return placed
}

func (m *model) isBoundedRect(x, y, width, height int64) bool {
	return min(width, height) > 0 && max(width, height) <= 1<<21 && m.bounded(x, y, x+width, y+height) != nil
}

func areReaches(reaches ...int64) bool {
	return slices.Min(reaches) >= 0 && slices.Max(reaches) <= 1<<14
}

func (m *model) NineSlice(id, index, border, x, y, width, height int64) {
	img, left, top, ok := m.tile(id, index)
	if !ok || !m.isBoundedRect(x, y, width, height) {
		return
	}
	along := func(i, side, tile int64) int64 {
		first := min(max(border, 0), (tile-1)/2)
		if b := min(first, side/2); i >= side-b {
			return tile - (side - i)
		} else if i >= b {
			return first + (i-b)*(tile-2*first)/(side-2*b)
		}
		return i
	}
	x0, y0 := m.point(x, y)
	m.eachPixel(func(x, y whole, pixel *gfx.Color) {
		if i, j := x.minus(x0), y.minus(y0); i.isIndex(width) && j.isIndex(height) {
			m.sample(img, left+along(i.Int64(), width, img.tileWidth), top+along(j.Int64(), height, img.tileHeight), x, y, pixel)
		}
	})
}

func (m *model) ellipse(x, y, radiusX, radiusY int64) func(x, y whole) bool {
	ok := m.bounded(x, y) != nil && areReaches(radiusX, radiusY)
	x0, y0 := m.point(x, y)
	a, b := exact(max(radiusX*radiusX+radiusX, 1)), exact(max(radiusY*radiusY+radiusY, 1))
	return func(x, y whole) bool {
		dx, dy := x.minus(x0), y.minus(y0)
		return ok && dx.times(dx).times(b).plus(dy.times(dy).times(a)).less(a.times(b))
	}
}

func (m *model) Ellipse(x, y, rx, ry, color int64)     { m.paintRim(color, m.ellipse(x, y, rx, ry)) }
func (m *model) FillEllipse(x, y, rx, ry, color int64) { m.paint(color, m.ellipse(x, y, rx, ry)) }

func (m *model) roundRect(left, top, width, height, radius int64) func(x, y whole) bool {
	r := min(radius, (min(width, height)-1)/2)
	ok := m.isBoundedRect(left, top, width, height) && areReaches(r)
	return func(x, y whole) bool {
		nearestX := min(max(x.Int64()+m.camera[0]-left, r), width-1-r) + left
		nearestY := min(max(y.Int64()+m.camera[1]-top, r), height-1-r) + top
		return ok && m.disc(nearestX, nearestY, r)(x, y)
	}
}

func (m *model) RoundRect(x, y, w, h, r, color int64)     { m.paintRim(color, m.roundRect(x, y, w, h, r)) }
func (m *model) FillRoundRect(x, y, w, h, r, color int64) { m.paint(color, m.roundRect(x, y, w, h, r)) }

// inSector takes back whatever a drawing paints outside a sector.
func (m *model) inSector(x, y, radius int64, start, end float64, draw func()) {
	at, n, before := m.bounded(x, y), integers(start*perRadian, end*perRadian), m.frame
	if at == nil || n == nil || !areReaches(radius) || n[1] <= n[0] {
		return
	}
	draw()
	m.eachPixel(func(x, y whole, pixel *gfx.Color) {
		dx, dy, sweep := x.Int64()-at[0], y.Int64()-at[1], n[1]-n[0]
		s, e := cosine(n[0])*dy-sine(n[0])*dx >= 0, sine(n[1])*dx-cosine(n[1])*dy >= 0
		if !(s && e || sweep > 32768 && (s || e) || sweep > 65535) {
			*pixel = before[y.Int64()*gfx.Width+x.Int64()]
		}
	})
}

func (m *model) Arc(x, y, radius int64, start, end float64, color int64) {
	m.inSector(x, y, radius, start, end, func() { m.Circle(x, y, radius, color) })
}

func (m *model) FillArc(x, y, radius int64, start, end float64, color int64) {
	m.inSector(x, y, radius, start, end, func() { m.FillCircle(x, y, radius, color) })
}

func (m *model) ThickLine(x0, y0, x1, y1, color, thickness int64) {
	p := m.bounded(x0, y0, x1, y1)
	if p == nil || !areReaches(thickness) {
		return
	}
	if slices.Compare(p[:2], p[2:]) > 0 {
		p = slices.Concat(p[2:], p[:2])
	}
	a, b := p[2]-p[0], p[3]-p[1]
	n := a*a + b*b
	t := thickness * new(big.Int).Sqrt(big.NewInt(65536*n)).Int64()
	if n == 0 {
		a, t = 1, 256*thickness
	}
	m.paint(color, func(x, y whole) bool {
		dx, dy := x.Int64()-p[0], y.Int64()-p[1]
		return 0 <= a*dx+b*dy && a*dx+b*dy <= n && -t < 512*(a*dy-b*dx) && 512*(a*dy-b*dx) <= t
	})
}

func isInside(p []int64, x, y int64) (inside bool) {
	for i := 0; i < len(p); i += 2 {
		xa, ya, xb, yb := p[i], p[i+1], p[(i+2)%len(p)], p[(i+3)%len(p)]
		if ya > yb {
			xa, ya, xb, yb = xb, yb, xa, ya
		}
		inside = inside != (ya <= y && y < yb && (2*(y-ya)+1)*(xb-xa) <= (2*(x-xa)+1)*(yb-ya))
	}
	return inside
}

func (m *model) FillPolygon(points []byte, color int64) {
	var coordinates []int64
	for each := range slices.Chunk(points, 8) {
		coordinates = append(coordinates, int64(binary.LittleEndian.Uint64(each)))
	}
	p := m.bounded(coordinates...)
	m.paint(color, func(x, y whole) bool { return isInside(p, x.Int64(), y.Int64()) })
}

func (m *model) TexturedTriangle(id, x0, y0, u0, v0, x1, y1, u1, v1, x2, y2, u2, v2 int64) {
	img, p := m.images[id], m.bounded(x0, y0, x1, y1, x2, y2)
	d := (x1-x0)*(y2-y0) - (x2-x0)*(y1-y0)
	if p == nil || d == 0 || min(u0, v0, u1, v1, u2, v2) < -1<<14 || max(u0, v0, u1, v1, u2, v2) > 1<<14 {
		return
	}
	m.eachPixel(func(i, j whole, pixel *gfx.Color) {
		texel := func(t0, t1, t2 int64, size int) int {
			a, b := ((t1-t0)*(y2-y0)-(t2-t0)*(y1-y0))<<24/d, ((t2-t0)*(x1-x0)-(t1-t0)*(x2-x0))<<24/d
			sum := exact(a).times(exact(2*(i.Int64()-p[0]) + 1)).plus(exact(b).times(exact(2*(j.Int64()-p[1]) + 1)))
			return int(new(big.Int).Mod(sum.over(exact(1<<25)).plus(exact(t0)).Int, big.NewInt(int64(size))).Int64())
		}
		if isInside(p, i.Int64(), j.Int64()) {
			at := image.Pt(texel(u0, u1, u2, img.Rect.Dx()), texel(v0, v1, v2, img.Rect.Dy()))
			m.sample(img, int64(at.X), int64(at.Y), i, j, pixel)
		}
	})
}
