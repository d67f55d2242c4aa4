package gfx

// Pixel paints one pixel.
func (c *Canvas) Pixel(x, y, color int64) {
	x, y = c.toScreen(x, y)
	if paint := c.color(color); c.clip.x.contains(x) && c.clip.y.contains(y) {
		if c.direct {
			c.frame[y*Width+x] = paint
		} else {
			c.plotWithBrush(int(x), int(y), paint)
		}
	}
}

// FillRect paints a rectangle.
func (c *Canvas) FillRect(x, y, width, height, color int64) {
	if c.hasSize(width, height) {
		x, y = c.toScreen(x, y)
		c.fill(area{c.clip.x.sized(x, width), c.clip.y.sized(y, height)}, c.color(color))
	}
}

// Rect paints the outline of a rectangle.
func (c *Canvas) Rect(x, y, width, height, color int64) {
	if !c.hasSize(width, height) {
		return
	}
	x, y = c.toScreen(x, y)
	paint := c.color(color)
	right, bottom := advance(x, uint64(width-1)), advance(y, uint64(height-1))
	columns, sides := c.clip.x.between(x, right), c.clip.y.between(advance(y, 1), saturatingSub(bottom, 1))
	c.fill(area{columns, c.clip.y.between(y, y)}, paint)
	c.fill(area{c.clip.x.between(x, x), sides}, paint)
	if height > 1 {
		c.fill(area{columns, c.clip.y.between(bottom, bottom)}, paint)
	}
	if width > 1 {
		c.fill(area{c.clip.x.between(right, right), sides}, paint)
	}
}

// Line paints a line, both ends included.
func (c *Canvas) Line(x0, y0, x1, y1, color int64) {
	x0, y0 = c.toScreen(x0, y0)
	x1, y1 = c.toScreen(x1, y1)
	paint := c.color(color)
	box := area{c.clip.x.between(min(x0, x1), max(x0, x1)), c.clip.y.between(min(y0, y1), max(y0, y1))}
	switch {
	case box.empty():
	case x0 == x1 || y0 == y1:
		c.fill(box, paint)
	case gap(x0, x1) >= gap(y0, y1):
		c.slope(x0, y0, x1, y1, box.x, box.y, false, paint)
	default:
		c.slope(y0, x0, y1, x1, box.y, box.x, true, paint)
	}
}

// slope paints one pixel of a line for each position of its longer axis.
func (c *Canvas) slope(along0, across0, along1, across1 int64, along, across span, steep bool, paint Color) {
	if along0 > along1 {
		along0, across0, along1, across1 = along1, across1, along0, across0
	}
	line := newEdge(along0, across0, along1, across1, along.from)
	for position := along.from; position < along.until; position++ {
		nearest := line.next()
		x, y := position, int(nearest)
		if steep {
			x, y = y, x
		}
		if !across.contains(nearest) {
			continue
		}
		if c.direct {
			c.frame[y*Width+x] = paint
		} else {
			c.plotWithBrush(x, y, paint)
		}
	}
}

type point struct{ x, y int64 }

// FillTriangle paints a triangle, its corners included.
func (c *Canvas) FillTriangle(x0, y0, x1, y1, x2, y2, color int64) {
	var top, middle, bottom point
	top.x, top.y = c.toScreen(x0, y0)
	middle.x, middle.y = c.toScreen(x1, y1)
	bottom.x, bottom.y = c.toScreen(x2, y2)
	if top.y > middle.y {
		top, middle = middle, top
	}
	if middle.y > bottom.y {
		middle, bottom = bottom, middle
	}
	if top.y > middle.y {
		top, middle = middle, top
	}

	paint := c.color(color)
	columns := c.clip.x.between(min(top.x, middle.x, bottom.x), max(top.x, middle.x, bottom.x))
	switch {
	case columns.empty():
	case top.y == bottom.y:
		c.fill(area{columns, c.clip.y.between(top.y, top.y)}, paint)
	default:
		c.fillBetween(top, middle, top, bottom, paint)
		c.fillBetween(middle, bottom, top, bottom, paint)
	}
}

// fillBetween paints the rows of a triangle's short edge, from there across to its long edge.
func (c *Canvas) fillBetween(shortTop, shortBottom, longTop, longBottom point, paint Color) {
	rows := c.clip.y.between(shortTop.y, shortBottom.y)
	if shortTop.y > longTop.y {
		rows.from = c.clip.y.clamp(advance(shortTop.y, 1)) // The other short edge has painted the row where they meet.
	}
	if rows.empty() || shortTop.y == shortBottom.y {
		return // A level edge's row is the first or last of the other short edge.
	}
	short := newEdge(shortTop.y, shortTop.x, shortBottom.y, shortBottom.x, rows.from)
	long := newEdge(longTop.y, longTop.x, longBottom.y, longBottom.x, rows.from)
	for y := rows.from; y < rows.until; y++ {
		a, b := short.next(), long.next()
		c.fillRow(y, min(a, b), max(a, b), paint)
	}
}

// FillCircle paints a disc.
func (c *Canvas) FillCircle(x, y, radius, color int64) {
	paint := c.color(color)
	disc, rows := c.disc(x, y, radius)
	for row := rows.from; row < rows.until; row++ {
		reach := disc.reach(gap(int64(row), disc.y))
		c.fillRow(row, saturatingSub(disc.x, reach), advance(disc.x, reach), paint)
	}
}

// Circle paints the rim of the disc that [Canvas.FillCircle] paints.
func (c *Canvas) Circle(x, y, radius, color int64) {
	paint := c.color(color)
	disc, rows := c.disc(x, y, radius)
	for row := rows.from; row < rows.until; row++ {
		dy := gap(int64(row), disc.y)
		outer, inner := disc.reach(dy), uint64(0)
		if dy < disc.radius {
			// The rim is what the next row outward leaves uncovered, and at least the row's ends.
			inner = min(disc.reach(dy+1)+1, outer)
		}
		c.fillRow(row, saturatingSub(disc.x, outer), saturatingSub(disc.x, inner), paint)
		c.fillRow(row, advance(disc.x, max(inner, 1)), advance(disc.x, outer), paint)
	}
}

type disc struct {
	point
	radius uint64
}

// disc places a disc on the screen, and finds the rows in which it may show.
func (c *Canvas) disc(x, y, radius int64) (disc, span) {
	if radius < 0 {
		c.odd("radius", "a radius of %d is negative, so nothing was drawn", radius)
		return disc{}, span{}
	}
	d := disc{radius: uint64(radius)}
	d.x, d.y = c.toScreen(x, y)
	if c.clip.x.between(saturatingSub(d.x, d.radius), advance(d.x, d.radius)).empty() {
		return d, span{}
	}
	return d, c.clip.y.between(saturatingSub(d.y, d.radius), advance(d.y, d.radius))
}

// reach is how far the disc extends to each side, dy rows from its centre.
func (d disc) reach(dy uint64) uint64 {
	if d.radius == 0 {
		return 0
	}
	return discReach(d.radius, dy)
}

func (c *Canvas) fillRow(y int, first, last int64, paint Color) {
	c.fill(area{c.clip.x.between(first, last), span{y, y + 1}}, paint)
}
