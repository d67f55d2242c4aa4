package gfx

const (
	opaque     = 255
	noDither   = 0xFFFF
	stackDepth = 64
)

// A brush is how a pixel is combined with the target. The vector kernel reads its fields.
type brush struct {
	alpha            uint16
	red, green, blue uint16 // the tint
	mode             uint16
	dither           uint16
}

var plainBrush = brush{alpha: opaque, red: 255, green: 255, blue: 255, dither: noDither}

func (b *brush) tinted(color Color) Color {
	red, green, blue := color.split()
	return join(over255(red*uint32(b.red)), over255(green*uint32(b.green)), over255(blue*uint32(b.blue)))
}

// ditherLanes has laneOnes for each of four pixels from (x, y) on that the dither lets through.
func (b *brush) ditherLanes(x, y int) uint64 {
	row := uint64(b.dither >> (y & 3 * 4) & 0xF)
	row = (row | row<<4) >> (x & 3) & 0xF
	return row * 0x0000_2000_4000_8001 & laneOnes
}

// drawingState is what push saves, but for the palette.
type drawingState struct {
	clip             area
	cameraX, cameraY int64
	brush            brush
	// offscreen is the canvas that is the target, or nil for the screen.
	offscreen *offscreen
	font      int64
}

type savedState struct {
	drawingState
	palette uint8
}

// stateChanged must follow any change of the brush or the target.
func (c *Canvas) stateChanged() {
	c.target = &c.screen
	if c.offscreen != nil {
		c.target, c.canvases.changed = &c.offscreen.surface, true
	}
	c.direct = c.offscreen == nil && c.brush == plainBrush
}

// Alpha sets how much later drawing covers, from 0 (not at all) to 255.
func (c *Canvas) Alpha(alpha int64) {
	clamped := min(max(alpha, 0), opaque)
	if clamped != alpha {
		c.odd("alpha", "an alpha of %d was clamped to %d", alpha, clamped)
	}
	c.brush.alpha = uint16(clamped)
	c.stateChanged()
}

// Blend sets how later drawing is combined with what is under it.
func (c *Canvas) Blend(mode Blend) {
	if mode < BlendNormal || mode > BlendMultiply {
		c.odd("blend", "there is no blend %d, so the call was ignored", int64(mode))
		return
	}
	c.brush.mode = uint16(mode)
	c.stateChanged()
}

// Tint multiplies the colours of later drawing by a colour.
func (c *Canvas) Tint(color int64) {
	c.color(color)
	c.brush.red, c.brush.green, c.brush.blue = uint16(color>>16&0xFF), uint16(color>>8&0xFF), uint16(color&0xFF)
	c.stateChanged()
}

// Dither limits later drawing to the set bits of a pattern of 4 x 4 pixels.
func (c *Canvas) Dither(pattern int64) {
	if pattern>>16 != 0 {
		c.odd("dither", "the dither pattern %#x has more than 16 bits, so its higher bits were ignored", pattern)
	}
	c.brush.dither = uint16(pattern)
	c.stateChanged()
}

// Push saves the drawing state.
func (c *Canvas) Push() {
	if c.depth < stackDepth {
		c.stack[c.depth] = savedState{c.drawingState, c.palettes.chosen}
	} else {
		c.odd("push", "%d states are saved already, so a push and its pop were ignored", stackDepth)
	}
	c.depth++
}

// Pop goes back to the drawing state that was saved last.
func (c *Canvas) Pop() {
	if c.depth == 0 {
		c.odd("pop", "a pop had no push before it, so it was ignored")
		return
	}
	if c.depth--; c.depth >= stackDepth {
		return
	}
	c.drawingState = c.stack[c.depth].drawingState
	c.palettes.choose(c.stack[c.depth].palette)
	if c.offscreen != nil && c.offscreen.freed {
		c.TargetScreen()
	}
	c.stateChanged()
}
