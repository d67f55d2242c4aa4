package gfx

// extent is one side of a rectangle as a game gave it. Its length is positive.
type extent struct{ start, length int64 }

// sourceAxis is the axis of an image that one axis of the screen runs along.
type sourceAxis struct {
	extent
	size, stride int
}

// scratch is the memory that drawing reuses.
type scratch struct {
	// columns and rows hold an offset in an image for each position of the target.
	columns, rows [MaxCanvasSide]int32
	// gathered holds pixels on their way from an image to a kernel.
	gathered Image
	// solid is a row of opaque pixels, whose first solidLength have one colour.
	solid       Image
	solidLength int
}

// resample is the general way to draw an upright image: stretched, flipped in any way, recoloured or overhanging its edges.
func (c *Canvas) resample(img *Image, sourceX, sourceY, targetX, targetY extent, flags int64) {
	if flags&^knownFlags != 0 {
		c.odd("flags", "the flags %#x have unknown bits, which were ignored", flags)
	}
	where := area{c.clip.x.sized(targetX.start, targetX.length), c.clip.y.sized(targetY.start, targetY.length)}
	if where.empty() {
		return
	}
	across, down := sourceAxis{sourceX, img.Width, 1}, sourceAxis{sourceY, img.Height, img.Width}
	if flags&FlipDiagonal != 0 {
		across, down = down, across
	}
	where.x = across.sample(c.scratch.columns[:], where.x, targetX, flags&FlipX != 0)
	where.y = down.sample(c.scratch.rows[:], where.y, targetY, flags&FlipY != 0)
	c.paintSampled(img, where)
}

// paintSampled paints each pixel of an area from the sum of its column's and its row's offsets, a strip at a time.
func (c *Canvas) paintSampled(img *Image, where area) {
	if where.empty() {
		return
	}
	strip, rows := &c.scratch.gathered, c.scratch.rows[where.y.from:where.y.until]
	strip.soft = img.soft
	for x := where.x.from; x < where.x.until; x += vectorPixels {
		columns := span{x, min(x+vectorPixels, where.x.until)}
		stretch(strip, img, c.scratch.columns[columns.from:columns.until], rows)
		if !img.isAtlas {
			c.palettes.apply(strip.Pixels[:vectorPixels*len(rows)])
		}
		c.paint(area{columns, where.y}, source{Image: strip, rowStep: vectorPixels})
	}
}

// sample notes the offset in the image of each visible position of the target, and
// returns the positions that fall inside the image.
func (a sourceAxis) sample(offsets []int32, visible span, target extent, flipped bool) span {
	inside := span{visible.until, visible.from}
	steps := newRamp(uint64(a.length), uint64(target.length), 0, gap(target.start, int64(visible.from)))
	for position := visible.from; position < visible.until; position++ {
		distance := int64(steps.next())
		if flipped {
			distance = a.length - 1 - distance
		}
		if source := a.start + distance; uint64(source) < uint64(a.size) {
			offsets[position] = int32(int(source) * a.stride)
			inside = span{min(inside.from, position), position + 1}
		}
	}
	return inside
}

// NineSlice stretches a tile over a rectangle, and keeps its border at its own size.
func (c *Canvas) NineSlice(image, index, border, x, y, width, height int64) {
	img, tileX, tileY := c.tile(image, index)
	if img == nil {
		return
	}
	corner, drawn := c.boundedRect(x, y, width, height)
	if !drawn {
		return
	}
	if border < 0 || 2*min(border, MaxImageSide) >= int64(min(img.TileWidth, img.TileHeight)) {
		c.odd("border", "a border of %d doesn't fit a tile of %d x %d, so it was clamped", border, img.TileWidth, img.TileHeight)
	}
	for _, row := range threeSlices(extent{int64(tileY), int64(img.TileHeight)}, extent{corner.y, height}, border) {
		for _, column := range threeSlices(extent{int64(tileX), int64(img.TileWidth)}, extent{corner.x, width}, border) {
			c.resample(img, column.source, row.source, column.target, row.target, 0)
		}
	}
}

type slice struct{ source, target extent }

// threeSlices may give one with no length, which is outside every clip.
func threeSlices(source, target extent, border int64) [3]slice {
	border = min(max(border, 0), (source.length-1)/2)
	edge := min(border, target.length/2)
	return [3]slice{
		{extent{source.start, edge}, extent{target.start, edge}},
		{extent{source.start + border, source.length - 2*border}, extent{target.start + edge, target.length - 2*edge}},
		{extent{source.start + source.length - edge, edge}, extent{target.start + target.length - edge, edge}},
	}
}
