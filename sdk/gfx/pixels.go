package gfx

// bytesPerPixel is red, green, blue and alpha.
const bytesPerPixel = 4

func (s *surface) read(index int) (pixel [bytesPerPixel]byte) {
	if pixel[3] = opaque; s.alpha != nil {
		pixel[3] = s.alpha[index]
	}
	if pixel[3] != 0 {
		pixel[0], pixel[1], pixel[2] = s.pixels[index].Channels()
	}
	return pixel
}

// GetPixel gives the colour of one of the target's pixels, or -1 where it has none.
func (c *Canvas) GetPixel(x, y int64) (color int64) {
	x, y = c.toScreen(x, y)
	if bounds := c.target.bounds(); bounds.x.contains(x) && bounds.y.contains(y) {
		if pixel := c.target.read(int(y)*c.target.width + int(x)); pixel[3] != 0 {
			return int64(pixel[0])<<16 | int64(pixel[1])<<8 | int64(pixel[2])
		}
	}
	return -1
}

// ReadPixels gives a rectangle of the target, with four bytes for each pixel.
func (c *Canvas) ReadPixels(x, y, width, height int64) (pixels []byte) {
	if !c.hasSize(width, height) {
		return nil
	}
	if width > MaxCanvasPixels/height {
		c.odd("read_pixels", "%d x %d is over the limit of %d pixels, so none were read", width, height, MaxCanvasPixels)
		return nil
	}
	pixels = make([]byte, bytesPerPixel*width*height)
	x, y = c.toScreen(x, y)
	c.eachInBlock(c.target.bounds(), x, y, width, height, func(index, offset, count int) {
		for i := range count {
			*(*[bytesPerPixel]byte)(pixels[offset+bytesPerPixel*i:]) = c.target.read(index + i)
		}
	})
	return pixels
}

// WritePixels replaces a rectangle of the target, from four bytes for each pixel.
func (c *Canvas) WritePixels(x, y, width int64, pixels []byte) {
	if !c.hasSize(width, 1) {
		return
	}
	height := int64(len(pixels)) / bytesPerPixel / width
	if height*width*bytesPerPixel != int64(len(pixels)) {
		c.odd("write_pixels", "%d bytes are not whole rows of %d pixels of 4 bytes, so the rest was ignored", len(pixels), width)
	}
	x, y = c.toScreen(x, y)
	target := c.target
	c.eachInBlock(c.clip, x, y, width, height, func(index, offset, count int) {
		for i := range count {
			pixel := pixels[offset+bytesPerPixel*i:][:bytesPerPixel]
			target.pixels[index+i] = join(uint32(pixel[0]>>3), uint32(pixel[1]>>2), uint32(pixel[2]>>3))
			if target.alpha != nil {
				target.alpha[index+i] = pixel[3]
			}
		}
	})
}

// eachInBlock visits the rows of a block that are within limits, with where each starts in the target and in the block's bytes.
func (c *Canvas) eachInBlock(limits area, x, y, width, height int64, visit func(index, offset, count int)) {
	where := area{limits.x.sized(x, width), limits.y.sized(y, height)}
	for row := where.y.from; row < where.y.until && !where.empty(); row++ {
		offset := (int64(row)-y)*width + int64(where.x.from) - x
		visit(row*c.target.width+where.x.from, bytesPerPixel*int(offset), where.x.length())
	}
}
