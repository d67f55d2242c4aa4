package gfx

// The limits on a game's canvases. One is at most a few screens large, which keeps the work of a call within its cost.
const (
	MaxCanvasSide   = 1024
	MaxCanvasPixels = 1 << 18
	// MaxCanvases and MaxTotalCanvasPixels are for all that exist at once. A pixel takes 3 bytes.
	MaxCanvases          = 1024
	MaxTotalCanvasPixels = 1 << 22

	maxCanvasSerial = 1<<31 - 1
)

// An offscreen is what a game calls a canvas. Its image and its surface are the same pixels.
type offscreen struct {
	Image
	surface
	freed bool
}

type canvasTable struct {
	byID map[int64]*offscreen
	// made counts every canvas there has been, so that a freed one's id is never used again.
	made   int64
	pixels int
	// changed says that a canvas was made, freed or made the target since the last checkpoint.
	changed bool
}

// A canvas's id holds its size, which is how a game measures one without a call.
func canvasID(serial, width, height int64) int64 { return serial<<32 | width<<16 | height }

func canvasSize(id int64) (width, height int64) { return id >> 16 & 0xFFFF, id & 0xFFFF }

func isCanvasSize(width, height int64) bool {
	return min(width, height) >= 1 && max(width, height) <= MaxCanvasSide && width*height <= MaxCanvasPixels
}

func (t *canvasTable) hasRoom(pixels int64) bool {
	return len(t.byID) < MaxCanvases && t.pixels+int(pixels) <= MaxTotalCanvasPixels
}

func (t *canvasTable) add(id int64) *offscreen {
	width, height := canvasSize(id)
	made := &offscreen{Image: newImage(int(width), int(height))}
	made.id, made.soft, made.mutable = id, true, true
	made.surface = surface{made.Pixels, made.Alpha, made.Width, made.Height}
	if t.byID == nil {
		t.byID = map[int64]*offscreen{}
	}
	t.byID[id], t.pixels = made, t.pixels+len(made.Pixels)
	return made
}

// NewCanvas makes a transparent picture to draw on, and gives its id, or 0 past a limit.
func (c *Canvas) NewCanvas(width, height int64) (canvas int64) {
	t := &c.canvases
	switch {
	case !isCanvasSize(width, height):
		c.odd("canvas_size", "no canvas of %d x %d was made: each side must be 1 to %d, with at most %d pixels in all",
			width, height, MaxCanvasSide, MaxCanvasPixels)
		return 0
	case !t.hasRoom(width*height) || t.made == maxCanvasSerial:
		c.odd("canvas_room", "no canvas of %d x %d was made: there may be %d at once, with %d pixels in all; free some with Gfx.free",
			width, height, MaxCanvases, MaxTotalCanvasPixels)
		return 0
	}
	t.made, t.changed = t.made+1, true
	return t.add(canvasID(t.made, width, height)).id
}

// FreeCanvas forgets a canvas.
func (c *Canvas) FreeCanvas(canvas int64) {
	t := &c.canvases
	freed := t.byID[canvas]
	if freed == nil {
		c.odd("free", "what was given to Gfx.free is not a canvas, or was freed already")
		return
	}
	if freed == c.offscreen {
		c.TargetScreen()
	}
	delete(t.byID, canvas)
	t.pixels, t.changed = t.pixels-len(freed.Pixels), true
	*freed = offscreen{freed: true} // A saved state may still point to it.
}

// Target makes later calls draw on a canvas. Without one they draw nowhere, lest they spoil the screen.
func (c *Canvas) Target(canvas int64) {
	if c.offscreen = c.canvases.byID[canvas]; c.offscreen == nil {
		c.odd("target", "the target is not a canvas, or was freed, so nothing is drawn on it")
		c.offscreen = &c.nowhere
	}
	c.stateChanged()
	c.clip = c.target.bounds()
}

// TargetScreen makes later calls draw on the screen.
func (c *Canvas) TargetScreen() {
	c.offscreen, c.clip = nil, wholeScreen
	c.stateChanged()
}
