package gfx

import "math"

// A rounded shape is an ellipse that is swept over a rectangle, its core. That of an ellipse or an arc is one pixel.
type rounded struct {
	first, last      point
	radiusX, radiusY int64
}

// reach is how far the shape extends to each side of its core in a row, or -1 outside it.
func (r *rounded) reach(y int64) int64 {
	dy := max(r.first.y-y, y-r.last.y, 0)
	if dy > r.radiusY {
		return -1
	}
	a, b := max(r.radiusX*(r.radiusX+1), 1), max(r.radiusY*(r.radiusY+1), 1)
	// The root is of a number under 2^52, so its whole part is exact.
	return int64(math.Sqrt(float64((a*(b-dy*dy) - 1) / b)))
}

// eachRun visits the runs of pixels, within the clip, that make up the shape or its rim. None overlap.
func (c *Canvas) eachRun(r rounded, rimOnly bool, visit func(columns span, y int)) {
	if c.clip.x.between(r.first.x-r.radiusX, r.last.x+r.radiusX).empty() {
		return
	}
	rows := c.clip.y.between(r.first.y-r.radiusY, r.last.y+r.radiusY)
	above, here := r.reach(int64(rows.from)-1), r.reach(int64(rows.from))
	for y := rows.from; y < rows.until; y++ {
		below := r.reach(int64(y) + 1)
		// A pixel is off the rim if it is covered above and below, and isn't at an end of its row.
		inner := min(above, below, here-1)
		if left, right := r.first.x-inner, r.last.x+inner; rimOnly && min(above, below) >= 0 && left <= right {
			visit(c.clip.x.between(r.first.x-here, left-1), y)
			visit(c.clip.x.between(right+1, r.last.x+here), y)
		} else {
			visit(c.clip.x.between(r.first.x-here, r.last.x+here), y)
		}
		above, here = here, below
	}
}

func (c *Canvas) paintRounded(shape rounded, rimOnly bool, color int64) {
	paint := c.color(color)
	c.eachRun(shape, rimOnly, func(columns span, y int) { c.fill(area{columns, span{y, y + 1}}, paint) })
}

// Ellipse paints the rim of what [Canvas.FillEllipse] paints.
func (c *Canvas) Ellipse(x, y, radiusX, radiusY, color int64) {
	c.ellipse(x, y, radiusX, radiusY, color, true)
}

// FillEllipse paints an ellipse around a pixel.
func (c *Canvas) FillEllipse(x, y, radiusX, radiusY, color int64) {
	c.ellipse(x, y, radiusX, radiusY, color, false)
}

func (c *Canvas) ellipse(x, y, radiusX, radiusY, color int64, rimOnly bool) {
	if centre, ok := c.bounded(x, y); ok && c.isReach(radiusX) && c.isReach(radiusY) {
		c.paintRounded(rounded{centre, centre, radiusX, radiusY}, rimOnly, color)
	}
}

// RoundRect paints the rim of what [Canvas.FillRoundRect] paints.
func (c *Canvas) RoundRect(x, y, width, height, radius, color int64) {
	c.roundRect(x, y, width, height, radius, color, true)
}

// FillRoundRect paints a rectangle with round corners.
func (c *Canvas) FillRoundRect(x, y, width, height, radius, color int64) {
	c.roundRect(x, y, width, height, radius, color, false)
}

func (c *Canvas) roundRect(x, y, width, height, radius, color int64, rimOnly bool) {
	corner, ok := c.boundedRect(x, y, width, height)
	if r := min(radius, (min(width, height)-1)/2); ok && c.isReach(r) {
		first, last := point{corner.x + r, corner.y + r}, point{corner.x + width - 1 - r, corner.y + height - 1 - r}
		c.paintRounded(rounded{first, last, r, r}, rimOnly, color)
	}
}

// Arc paints the part of a circle that lies clockwise from one angle to another.
func (c *Canvas) Arc(x, y, radius int64, start, end float64, color int64) {
	c.arc(x, y, radius, start, end, color, true)
}

// FillArc paints the slice of a disc that lies clockwise from one angle to another.
func (c *Canvas) FillArc(x, y, radius int64, start, end float64, color int64) {
	c.arc(x, y, radius, start, end, color, false)
}

func (c *Canvas) arc(x, y, radius int64, start, end float64, color int64, rimOnly bool) {
	centre, ok := c.bounded(x, y)
	from, okFrom := c.fixed(start, turnsPerUnit)
	to, okTo := c.fixed(end, turnsPerUnit)
	if !ok || !okFrom || !okTo || !c.isReach(radius) || to <= from {
		return
	}
	paint := c.color(color)
	startSin, startCos := sinCos(from)
	endSin, endCos := sinCos(to)
	c.eachRun(rounded{centre, centre, radius, radius}, rimOnly, func(columns span, y int) {
		row, dy := span{y, y + 1}, int64(y)-centre.y
		pastStart := linear{startCos*dy + startSin*centre.x, -startSin}
		beforeEnd := linear{-endCos*dy - endSin*centre.x, endSin}
		switch sweep := to - from; {
		case sweep <= fullTurn/2:
			c.fill(area{columns.atLeast(pastStart, 0).atLeast(beforeEnd, 0), row}, paint)
		case sweep < fullTurn:
			c.fill(area{columns.atLeast(pastStart, 0), row}, paint)
			c.fill(area{columns.atLeast(linear{-pastStart.origin, -pastStart.step}, 1).atLeast(beforeEnd, 0), row}, paint)
		default:
			c.fill(area{columns, row}, paint)
		}
	})
}
