package gfx

// extent is one side of a rectangle as a game gave it. Its length is positive.
type extent struct{ start, length int64 }

// sourceAxis is the axis of an image that one axis of the screen runs along.
type sourceAxis struct {
	extent
	size, stride int
}

// resampler is the memory that [Canvas.resample] reuses.
type resampler struct {
	columns [Width]int32
	rows    [Height]int32
	pixels  [Width + vectorPixels]Color
	alpha   [Width + vectorPixels]uint8
}

// resample is the general way to draw an image: stretched, flipped in any way, recoloured
// or overhanging its edges. Each pixel's place in the image is the sum of an offset for
// its column and one for its row. Each distinct row is gathered once, and then blended.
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
	scratch := &c.resampler
	where.x = across.sample(scratch.columns[:], where.x, targetX, flags&FlipX != 0)
	where.y = down.sample(scratch.rows[:], where.y, targetY, flags&FlipY != 0)
	if where.empty() {
		return
	}

	columns := scratch.columns[where.x.from:where.x.until]
	gathered := Image{Pixels: scratch.pixels[:len(columns)], Alpha: scratch.alpha[:len(columns)]}
	for y := where.y.from; y < where.y.until; {
		same := span{y, y + 1}
		for same.until < where.y.until && scratch.rows[same.until] == scratch.rows[y] {
			same.until++
		}
		gather(&gathered, img, int(scratch.rows[y]), columns)
		c.palettes.apply(gathered.Pixels)
		blend(&c.frame, area{where.x, same}, &gathered, 0, 0, false)
		y = same.until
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

func gather(row, img *Image, rowOffset int, columns []int32) {
	sourcePixels := img.Pixels[rowOffset:]
	sourceAlpha := img.Alpha[rowOffset:][:len(sourcePixels)]
	pixels, alpha := row.Pixels[:len(columns)], row.Alpha[:len(columns)]
	for i, offset := range columns {
		pixels[i], alpha[i] = sourcePixels[offset], sourceAlpha[offset]
	}
}
