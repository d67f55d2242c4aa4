package gfx

const (
	subpixels = 256
	unitScale = 1 << 16
	// Between these scales, a place in a tile fits 64 bits with texelBits after the point.
	leastScale    = unitScale / 256
	greatestScale = unitScale * 256
	texelBits     = 33
)

// A tileAxis tells, for each pixel of the screen, where along one side of a tile it falls.
type tileAxis struct {
	origin, perColumn, perRow int64
	// last is the greatest place that is inside the tile.
	last int64
}

// newTileAxis takes the axis's direction on the screen, and the tile's centre in subpixels. It samples
// a hair past each pixel's centre, so that rounding can't make the pixels of an enlarged tile uneven.
func newTileAxis(directionX, directionY, scale int64, centre point, size int) tileAxis {
	across, down := directionX<<24/scale, directionY<<24/scale
	origin := across*(subpixels+1-2*centre.x) + down*(subpixels+1-2*centre.y) + int64(size)<<(texelBits-1)
	return tileAxis{origin, 2 * subpixels * across, 2 * subpixels * down, int64(size)<<texelBits - 1}
}

func (a tileAxis) inRow(y int) linear { return linear{a.origin + a.perRow*int64(y), a.perColumn} }

// Draw draws a tile around its centre, scaled and then turned clockwise.
func (c *Canvas) Draw(image, index int64, x, y, angle, scaleX, scaleY float64) {
	img, tileX, tileY := c.tile(image, index)
	if img == nil {
		return
	}
	fixedX, okX := c.fixed(x, subpixels)
	fixedY, okY := c.fixed(y, subpixels)
	turn, okAngle := c.fixed(angle, turnsPerUnit)
	wide, tall := c.scale(scaleX), c.scale(scaleY)
	pixelX, pixelY := c.toScreen(fixedX>>8, fixedY>>8)
	// No tile reaches twice as far as this.
	if !okX || !okY || !okAngle || wide == 0 || tall == 0 || max(gap(pixelX, 0), gap(pixelY, 0)) > farthest {
		return
	}
	centre := point{pixelX<<8 | fixedX&0xFF, pixelY<<8 | fixedY&0xFF}
	sin, cos := sinCos(turn)
	width, height := int64(img.TileWidth)*abs(wide), int64(img.TileHeight)*abs(tall)
	reachX, reachY := (abs(cos)*width+abs(sin)*height)>>25, (abs(sin)*width+abs(cos)*height)>>25
	slack := (reachX+reachY)>>12 + 2 // for all the rounding
	where := area{
		c.clip.x.between((centre.x-reachX-slack+subpixels/2)>>8, (centre.x+reachX+slack-subpixels/2)>>8),
		c.clip.y.between((centre.y-reachY-slack+subpixels/2)>>8, (centre.y+reachY+slack-subpixels/2)>>8),
	}
	if where.empty() {
		return
	}
	u, v := newTileAxis(cos, sin, wide, centre, img.TileWidth), newTileAxis(-sin, cos, tall, centre, img.TileHeight)
	if sin != 0 {
		c.paintTurned(img, tileY*img.Width+tileX, where, u, v)
		return
	}
	where.x = sampleLinear(c.scratch.columns[:], where.x, linear{u.origin, u.perColumn}, u.last, tileX, 1)
	where.y = sampleLinear(c.scratch.rows[:], where.y, linear{v.origin, v.perRow}, v.last, tileY, img.Width)
	c.paintSampled(img, where)
}

func abs(n int64) int64 { return max(n, -n) }

// scale gives 0 for one that draws nothing. A sprite may well shrink to that.
func (c *Canvas) scale(factor float64) int64 {
	scale, _ := c.fixed(factor, unitScale)
	if abs(scale) > greatestScale {
		c.odd("scale", "a scale of %v was clamped to %d", factor, greatestScale/unitScale)
	} else if abs(scale) < leastScale {
		return 0
	}
	return min(max(scale, -greatestScale), greatestScale)
}

// sampleLinear is [sourceAxis.sample] for an upright tile.
func sampleLinear(offsets []int32, visible span, place linear, last int64, start, stride int) span {
	visible = visible.within(place, 0, last)
	at := place.at(visible.from) + int64(start)<<texelBits
	for position := visible.from; position < visible.until; position++ {
		offsets[position] = int32(int(at>>texelBits) * stride)
		at += place.step
	}
	return visible
}

// paintTurned gathers and paints a band of rows at a time, which stays in the processor's cache.
func (c *Canvas) paintTurned(img *Image, corner int, where area, u, v tileAxis) {
	const bandPixels = 4 * MaxCanvasSide
	band, width := &c.scratch.gathered, bandWidth(where)
	band.soft = img.soft
	for top, height := where.y.from, bandPixels/width; top < where.y.until; top += height {
		rows := area{where.x, span{top, min(top+height, where.y.until)}}
		turn(band, img, corner, rows, u, v)
		c.palettes.apply(band.Pixels[:width*rows.y.length()])
		c.paint(rows, source{Image: band, rowStep: width})
	}
}
