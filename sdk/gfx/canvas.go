package gfx

var wholeScreen = area{span{0, Width}, span{0, Height}}

// Canvas is the reference rasterizer. Its drawing methods are the calls of the gfx
// contract, which says exactly which pixels each one paints.
type Canvas struct {
	frame Frame
	_     [vectorPixels]Color // The vector kernels touch this much past the last pixel.

	clip             area
	cameraX, cameraY int64
	images           imageTable
	palettes         palettes
	resampler        resampler
	variants         variants

	// Odd, if set, hears of each argument that was clamped or ignored.
	Odd func(kind, format string, args ...any)
}

// NewCanvas returns a black canvas with no images.
func NewCanvas() *Canvas {
	return &Canvas{clip: wholeScreen}
}

// Frame is the canvas's own pixels, which later calls change.
func (c *Canvas) Frame() *Frame { return &c.frame }

// StartFrame blackens the canvas, and resets the camera, the clip and the chosen palette.
func (c *Canvas) StartFrame() {
	clear(c.frame[:])
	c.clip, c.cameraX, c.cameraY = wholeScreen, 0, 0
	c.palettes.choose(0)
}

// Camera puts the point (x, y) at the screen's top left corner.
func (c *Canvas) Camera(x, y int64) {
	c.cameraX, c.cameraY = x, y
}

// Clip limits later drawing to a rectangle of the screen.
func (c *Canvas) Clip(x, y, width, height int64) {
	c.hasSize(width, height)
	c.clip = area{wholeScreen.x.sized(x, width), wholeScreen.y.sized(y, height)}
}

// Clear paints every pixel of the clip.
func (c *Canvas) Clear(color int64) {
	c.fill(c.clip, c.color(color))
}

// Fade moves every pixel of the clip toward a colour, by an amount of 0 to 255.
func (c *Canvas) Fade(color, amount int64) {
	clamped := min(max(amount, 0), fullFade)
	if clamped != amount {
		c.odd("fade", "a fade's amount of %d was clamped to %d", amount, clamped)
	}
	if target := c.color(color); !c.clip.empty() {
		fade(&c.frame, c.clip, newFading(target, uint16(clamped)))
	}
}

func (c *Canvas) fill(where area, color Color) {
	if !where.empty() {
		fill(&c.frame, where, color)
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
