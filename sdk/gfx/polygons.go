package gfx

import "slices"

const (
	// MaxPolygonPoints is the most points that a polygon may have.
	MaxPolygonPoints = 256
	pointBytes       = 16
	textureBits      = 25
)

// ThickLine paints a line of some thickness, with square ends.
func (c *Canvas) ThickLine(x0, y0, x1, y1, color, thickness int64) {
	from, okFrom := c.bounded(x0, y0)
	to, okTo := c.bounded(x1, y1)
	if !okFrom || !okTo || !c.isReach(thickness) {
		return
	}
	if from.x > to.x || from.x == to.x && from.y > to.y {
		from, to = to, from
	}
	a, b := to.x-from.x, to.y-from.y
	squared := a*a + b*b
	if squared == 0 {
		a = 1
	}
	reach := thickness * int64(squareRoot(0, uint64(max(squared, 1))<<16))
	paint, rows := c.color(color), c.clip.y.between(min(from.y, to.y)-thickness, max(from.y, to.y)+thickness)
	for y := rows.from; y < rows.until; y++ {
		dy := int64(y) - from.y
		along, across := linear{b*dy - a*from.x, a}, linear{512 * (a*dy + b*from.x), -512 * b}
		c.fill(area{c.clip.x.within(along, 0, squared).within(across, 1-reach, reach), span{y, y + 1}}, paint)
	}
}

// FillPolygon paints a polygon, whose points are pairs of little-endian i64s.
func (c *Canvas) FillPolygon(points []byte, color int64) {
	if len(points)%pointBytes != 0 || len(points) > MaxPolygonPoints*pointBytes {
		c.odd("polygon", "a polygon needs an x and a y for each of at most %d points, so one was not drawn", MaxPolygonPoints)
		return
	}
	corners := make([]point, 0, 16)
	for each := range slices.Chunk(points, pointBytes) {
		corner, ok := c.bounded(int64(le.Uint64(each)), int64(le.Uint64(each[8:])))
		if !ok {
			return
		}
		corners = append(corners, corner)
	}
	paint := c.color(color)
	c.eachInside(corners, func(columns span, y int) { c.fill(area{columns, span{y, y + 1}}, paint) })
}

// eachInside visits the runs of pixels, within the clip, whose centres are inside a polygon.
// So polygons that share an edge neither overlap nor leave a gap.
func (c *Canvas) eachInside(corners []point, visit func(columns span, y int)) {
	top, bottom := int64(farthest), int64(-farthest)
	for _, corner := range corners {
		top, bottom = min(top, corner.y), max(bottom, corner.y)
	}
	rows, crossings := c.clip.y.between(top, bottom-1), make([]int, 0, 16)
	for y := rows.from; y < rows.until; y++ {
		crossings = crossings[:0]
		previous := corners[len(corners)-1]
		for _, corner := range corners {
			upper, lower := previous, corner
			if previous = corner; upper.y > lower.y {
				upper, lower = lower, upper
			}
			if row, drop := int64(y), lower.y-upper.y; upper.y <= row && row < lower.y {
				crossings = append(crossings, c.clip.x.clamp(upper.x-floorDiv(drop-(2*(row-upper.y)+1)*(lower.x-upper.x), 2*drop)))
			}
		}
		slices.Sort(crossings)
		for i := 0; i < len(crossings); i += 2 {
			if columns := (span{crossings[i], crossings[i+1]}); !columns.empty() {
				visit(columns, y)
			}
		}
	}
}

// TexturedTriangle paints a triangle from an image, whose point (u, v) is pinned to each corner (x, y).
func (c *Canvas) TexturedTriangle(image, x0, y0, u0, v0, x1, y1, u1, v1, x2, y2, u2, v2 int64) {
	img := c.image(image)
	p0, ok0 := c.bounded(x0, y0)
	p1, ok1 := c.bounded(x1, y1)
	p2, ok2 := c.bounded(x2, y2)
	determinant := (p1.x-p0.x)*(p2.y-p0.y) - (p2.x-p0.x)*(p1.y-p0.y)
	if img == nil || !ok0 || !ok1 || !ok2 || determinant == 0 {
		return
	}
	if min(u0, v0, u1, v1, u2, v2) < -widest || max(u0, v0, u1, v1, u2, v2) > widest {
		c.odd("texture", "a triangle's place in its image is over %d pixels away, so it was not drawn", widest)
		return
	}
	// The terms may wrap around in a sliver of a triangle, but their sum inside it is small, and so comes out right.
	axis := func(t0, t1, t2 int64) tileAxis {
		across := ((t1-t0)*(p2.y-p0.y) - (t2-t0)*(p1.y-p0.y)) << (textureBits - 1) / determinant
		down := ((t2-t0)*(p1.x-p0.x) - (t1-t0)*(p2.x-p0.x)) << (textureBits - 1) / determinant
		return tileAxis{origin: t0<<textureBits + across*(1-2*p0.x) + down*(1-2*p0.y), perColumn: 2 * across, perRow: 2 * down}
	}
	u, v, row := axis(u0, u1, u2), axis(v0, v1, v2), &c.scratch.gathered
	row.soft = img.soft
	c.eachInside([]point{p0, p1, p2}, func(columns span, y int) {
		across, down := newRepeating(u.inRow(y), columns.from, img.Width), newRepeating(v.inRow(y), columns.from, img.Height)
		pixels, alpha := row.Pixels[:columns.length()], row.Alpha[:columns.length()]
		for x := range pixels {
			index := down.next()*img.Width + across.next()
			pixels[x], alpha[x] = img.Pixels[index], img.Alpha[index]
		}
		c.palettes.apply(pixels)
		c.paint(area{columns, span{y, y + 1}}, source{Image: row})
	})
}

// repeating steps along one side of an image, and starts over at its end.
type repeating struct{ place, step, period int64 }

func newRepeating(place linear, start, size int) repeating {
	period := int64(size) << textureBits
	wrapped := func(n int64) int64 { return n - floorDiv(n, period)*period }
	return repeating{wrapped(place.at(start)), wrapped(place.step), period}
}

func (r *repeating) next() int {
	texel := int(r.place >> textureBits)
	r.place += r.step - r.period
	r.place += r.period & (r.place >> 63)
	return texel
}
