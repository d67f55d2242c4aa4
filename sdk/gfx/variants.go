package gfx

const (
	// variantPixels is the largest part that is kept. One that must be made again costs about as much as resampling it.
	variantPixels = 32 * 32
	variantBits   = 9
)

// variants keeps recoloured and transposed copies of small parts of images, so that
// drawing one again is a plain blend. Each part has one slot, which another may take.
type variants [1 << variantBits]*variant

type variantKey struct {
	source              *Image
	x, y, width, height uint16
	transposed          bool
	palette             uint8
	// revision tells a palette from its earlier selves.
	revision uint64
}

type variant struct {
	key variantKey
	Image
	// Vector code reads a little past both ends of an image.
	pixels [vectorPixels + variantPixels + vectorPixels]Color
	alpha  [vectorPixels + variantPixels + vectorPixels]uint8
}

// variant gives a part of an image, in the chosen palette, as an image of its own.
func (c *Canvas) variant(img *Image, x, y, width, height int, transposed bool) *Image {
	palette := c.palettes.chosen
	key := variantKey{img, uint16(x), uint16(y), uint16(width), uint16(height), transposed, palette, c.palettes.revisions[palette]}
	place := uint64(img.id)<<40 | uint64(palette)<<32 | uint64(y)<<16 | uint64(x)<<1
	if transposed {
		place++
	}
	const goldenRatio = 0x9E3779B97F4A7C15
	slot := &c.variants[(place^place>>29)*goldenRatio>>(64-variantBits)]
	if *slot == nil {
		*slot = new(variant)
	}
	v := *slot
	if v.key == key {
		return &v.Image
	}

	across, down := 1, img.Width
	if transposed {
		across, down, width, height = down, across, height, width
	}
	v.key, v.Image = key, Image{Width: width, Height: height, soft: img.soft,
		Pixels: v.pixels[vectorPixels:][:width*height], Alpha: v.alpha[vectorPixels:][:width*height]}
	for row := range height {
		source := y*img.Width + x + row*down
		for target := row * width; target < (row+1)*width; target++ {
			v.Pixels[target], v.Alpha[target] = img.Pixels[source], img.Alpha[source]
			source += across
		}
	}
	c.palettes.apply(v.Pixels)
	return &v.Image
}

// forget drops the copies of an image that is no longer resident, so that they don't keep it in memory.
func (v *variants) forget(img *Image) {
	for _, each := range v {
		if each != nil && each.key.source == img {
			each.key = variantKey{}
		}
	}
}
