package gfx

var wholeScreen = area{span{0, Width}, span{0, Height}}

// Canvas is the reference rasterizer. Its drawing methods are the calls of the gfx
// contract, which says exactly which pixels each one paints.
type Canvas struct {
	frame Frame
	_     [vectorPixels]Color // The vector kernels touch this much past the last pixel.

	drawingState
	// target and direct follow from the drawing state. Direct says that a pixel goes to the screen as it is.
	target *surface
	direct bool
	stack  [stackDepth]savedState
	depth  int // counts the pushes that found no room too

	screen     surface
	nowhere    offscreen // the target in place of a canvas that doesn't exist
	images     imageTable
	fonts      map[int64]*fontAsset
	canvases   canvasTable
	palettes   palettes
	variants   variants
	scratch    scratch
	checkpoint []byte

	// Odd, if set, hears of each argument that was clamped or ignored.
	Odd func(kind, format string, args ...any)
}

// NewCanvas returns a black canvas with no images.
func NewCanvas() *Canvas {
	c := &Canvas{fonts: map[int64]*fontAsset{}}
	c.screen = surface{pixels: c.frame[:], width: Width, height: Height}
	c.scratch.gathered, c.scratch.solid = newImage(vectorPixels, MaxCanvasSide), newImage(MaxCanvasSide, 1)
	for i := range c.scratch.solid.Alpha {
		c.scratch.solid.Alpha[i] = opaque
	}
	c.StartFrame()
	return c
}

// Frame is the canvas's own pixels, which later calls change.
func (c *Canvas) Frame() *Frame { return &c.frame }

// StartFrame blackens the canvas, and resets the drawing state.
func (c *Canvas) StartFrame() {
	clear(c.frame[:])
	c.drawingState, c.depth = drawingState{clip: wholeScreen, brush: plainBrush}, 0
	c.palettes.choose(0)
	c.stateChanged()
}

// Camera puts the point (x, y) at the screen's top left corner.
func (c *Canvas) Camera(x, y int64) {
	c.cameraX, c.cameraY = x, y
}

// Clip limits later drawing to a rectangle of the target.
func (c *Canvas) Clip(x, y, width, height int64) {
	c.hasSize(width, height)
	whole := c.target.bounds()
	c.clip = area{whole.x.sized(x, width), whole.y.sized(y, height)}
}

// Clear paints every pixel of the clip.
func (c *Canvas) Clear(color int64) {
	c.replace(c.clip, c.color(color), opaque)
}

// Erase makes every pixel of the clip black, and on a canvas transparent.
func (c *Canvas) Erase() { c.replace(c.clip, 0, 0) }

func (c *Canvas) replace(where area, color Color, alpha uint8) {
	if !where.empty() {
		fill(c.target, where, color)
		c.target.setAlpha(where, alpha)
	}
}

// Fade moves every pixel of the clip toward a colour, by an amount of 0 to 255.
func (c *Canvas) Fade(color, amount int64) {
	clamped := min(max(amount, 0), fullFade)
	if clamped != amount {
		c.odd("fade", "a fade's amount of %d was clamped to %d", amount, clamped)
	}
	if target := c.color(color); !c.clip.empty() {
		fade(c.target, c.clip, newFading(target, uint16(clamped)))
	}
}

// fill and paint are how every shape, glyph and image reaches the target.
func (c *Canvas) fill(where area, color Color) {
	switch {
	case where.empty():
	case c.direct:
		fill(&c.screen, where, color)
	default:
		c.fillWithBrush(where, color)
	}
}

func (c *Canvas) fillWithBrush(where area, color Color) {
	if c.brush == plainBrush {
		c.replace(where, color, opaque)
		return
	}
	s := &c.scratch
	if s.solid.Pixels[0] != color {
		s.solidLength = 0
	}
	for ; s.solidLength < where.x.length(); s.solidLength++ {
		s.solid.Pixels[s.solidLength] = color
	}
	mix(c.target, where, source{Image: &s.solid}, &c.brush)
}

// plotWithBrush is fill for one pixel of the clip.
func (c *Canvas) plotWithBrush(x, y int, color Color) {
	if b := &c.brush; b.alpha != 0 && b.ditherLanes(x, y)&1 != 0 {
		c.target.mixPixel(y*c.target.width+x, b.tinted(color), uint32(b.alpha), Blend(b.mode))
	}
}

// paint is for an area that isn't empty.
func (c *Canvas) paint(where area, from source) {
	if c.direct && !from.soft {
		stamp(&c.screen, where, from)
	} else {
		mix(c.target, where, from, &c.brush)
	}
}

func (c *Canvas) toScreen(x, y int64) (int64, int64) {
	return x - c.cameraX, y - c.cameraY
}

func (c *Canvas) color(rgb int64) Color {
	if rgb>>24 != 0 {
		c.odd("color", "the colour %#x is not 0xRRGGBB, so its higher bits were ignored", rgb)
	}
	return RGB(rgb)
}

// hasSize reports whether a rectangle has any pixel. Zero is an ordinary size, as of an empty health bar.
func (c *Canvas) hasSize(width, height int64) bool {
	if width < 0 || height < 0 {
		c.odd("size", "a size of %d x %d is negative, so it covers nothing", width, height)
	}
	return width > 0 && height > 0
}

func (c *Canvas) odd(kind, format string, args ...any) {
	if c.Odd != nil {
		c.Odd(kind, format, args...)
	}
}
