package conformance

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"

	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// The assets that the cases of version 2 have too.
const (
	softImage = 4 // 33 x 18, in tiles of 11 x 9, with every kind of alpha
	testFont  = 5
)

// gfxCaseV2 is skipped for a plugin of the contract's first version.
func gfxCaseV2(name, rule string, paint func(gfxScript)) testCase {
	each := gfxCase(name, rule, func(p gfxScript) {
		picture := softPicture(33, 18)
		p.putAsset(softImage, p.must(gfx.EncodeImage(picture, 11, 9)))
		p.putAsset(testFont, p.must(gfx.EncodeFont(11, []gfx.Glyph{
			{Character: ' ', Advance: 3}, {Character: 'A', Width: 7, Height: 9, Advance: 8},
			{Character: 'V', X: 9, Y: 3, Width: 8, Height: 12, Left: -1, Top: -2, Advance: 6},
			{Character: '日', X: 20, Width: 10, Height: 10, Advance: 10}, {Character: 0xFFFD, Y: 12, Width: 4, Height: 4, Top: 4, Advance: 5},
		}, []gfx.KerningPair{{First: 'A', Second: 'V', Amount: -2}}, picture)))
		paint(p)
	})
	each.since = 2
	return each
}

func softPicture(width, height int) image.Image {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			picture.SetNRGBA(x, y, color.NRGBA{uint8(x * 23), uint8(255 - y*13), uint8(x * y), uint8(min(x*7+y*5, 255))})
		}
	}
	return picture
}

func gfxCasesV2() []testCase {
	return []testCase{
		gfxCaseV2("soft-image", "an image of version 2 is blended by its alpha", func(p gfxScript) {
			p.Clear(dusk)
			p.Image(softImage, 5, 5)
			p.SpriteFlipped(softImage, 4, 50, 5, gfx.FlipX|gfx.FlipDiagonal)
			p.BlitScaled(softImage, 0, 0, 33, 18, 80, 5, 200, 150, gfx.FlipY)
			p.tick()
		}),
		gfxCaseV2("brush", "alpha, blend, tint and dither apply to each pixel of every shape, text and image, once", func(p gfxScript) {
			p.eachBrush(func() { p.Clear(0x6080A0); p.everything(); p.tick() })
			p.everything()
			p.tick()
		}),
		gfxCaseV2("push-pop", "pop brings back all of the drawing state, up to 64 deep", stackScenes),
		gfxCaseV2("draw", "draw scales and turns a tile around its centre", drawScenes),
		gfxCaseV2("curves", "ellipses, arcs and round rectangles have the contract's pixels", curveScenes),
		gfxCaseV2("polygons", "thick lines, polygons, textured triangles and nine-slices have the contract's pixels", polygonScenes),
		gfxCaseV2("canvas", "a canvas starts transparent, is painted with every brush, lasts, and is drawn as an image", canvasScenes),
		gfxCaseV2("canvas-limits", "a canvas past a limit isn't made, and a freed one gives its room back", canvasLimits),
		gfxCaseV2("canvas-checkpoint", "canvases move to and from the reference plugin, and survive a crash", canvasHandovers),
		gfxCaseV2("pixels", "pixels are read and written, one at a time and in blocks", pixelScenes),
		gfxCaseV2("fonts", "text is drawn, wrapped and measured in the built-in font and in a font asset", fontScenes),
	}
}

func (p gfxScript) eachBrush(scene func()) {
	for _, mode := range []gfx.Blend{gfx.BlendNormal, gfx.BlendAdd, gfx.BlendMultiply} {
		for _, brush := range [][3]int64{{255, white, 0xFFFF}, {100, white, 0xFFFF}, {300, 0xFF8040, 0x1E69}} {
			p.Blend(mode)
			p.Blend(3)
			p.Alpha(brush[0])
			p.Tint(brush[1])
			p.Dither(brush[2])
			scene()
		}
	}
}

// everything fits in 100 x 60 pixels.
func (p gfxScript) everything() {
	p.Pixel(1, 1, white)
	p.Line(0, 59, 99, 30, yellow)
	p.Rect(3, 3, 20, 12, red)
	p.Circle(35, 12, 9, green)
	p.FillTriangle(50, 2, 70, 12, 55, 25, yellow)
	p.FillRoundRect(72, 3, 25, 20, 6, blue)
	p.TextV2("Żółw", 3, 20, white)
	p.SpriteFlipped(sheetImage, 1, 30, 30, gfx.FlipX)
	p.Image(softImage, 5, 35)
	p.Draw(softImage, 4, 70, 40, 1, 2, 2)
}

func stackScenes(p gfxScript) {
	p.Recolor(1, red, white)
	p.Pop()
	for depth := range int64(66) {
		p.Push()
		p.Alpha(250 - 3*depth)
		p.Camera(-4*depth, -2*depth)
		p.Palette(depth % 2)
		p.Font(testFont * (depth % 2))
		p.Clip(0, 0, 320-depth, 180)
	}
	for range 67 {
		p.Sprite(sheetImage, 0, 0, 0)
		p.TextV2("A", 40, 0, white)
		p.Pop()
	}
	p.Push()
	p.tick()
	p.Alpha(50)
	p.Pop()
	p.everything()
	p.tick()
}

func drawScenes(p gfxScript) {
	for _, scale := range [][2]float64{{1, 1}, {3, 3}, {-1.5, 0.6}, {0.001, 1}, {1000, 0.5}} {
		p.Camera(-20, -20)
		for i, angle := range []float64{0, math.Pi / 2, math.Pi, -math.Pi / 2, 0.3, 2, 100, math.NaN()} {
			p.Draw(softImage, 4, float64(40*i), 10, angle, scale[0], scale[1])
			p.Draw(raggedImage, 1, float64(40*i)+0.375, 100.5, angle, scale[0], scale[1])
		}
		p.tick()
	}
}

func curveScenes(p gfxScript) {
	for _, b := range append(testBoxes(), box{160, 16400, 16384, 16384}, box{160, 90, 16385, 3}, box{90, 90, 0, 9}) {
		p.FillEllipse(b.x, b.y, b.width, b.height, blue)
		p.Ellipse(b.x, b.y, b.width, b.height, white)
		p.FillRoundRect(b.x, b.y, b.width, b.height, 6, red)
		p.RoundRect(b.x, b.y, b.width, b.height, 99, green)
		p.tick()
	}
	for i, end := range []float64{0, 0.5, 1, math.Pi + 0.5, 5, 7} {
		p.FillArc(25+50*int64(i), 40, 22, 0.5, end, yellow)
		p.Arc(25+50*int64(i), 120, 22, -1, end, white)
	}
	p.tick()
}

func polygonScenes(p gfxScript) {
	for i, b := range testBoxes() {
		p.ThickLine(b.x, b.y, b.width, b.height, white, int64(1+i))
		p.NineSlice(softImage, 5, int64(i), b.x, b.y, b.width, b.height)
		p.tick()
	}
	for _, coordinates := range [][]int64{{160, 10, 210, 170, 70, 70, 250, 70, 110, 170}, {-900, -5, 400, 90, 0, 1 << 20},
		{0, 0, 50, 50, 0, 1<<20 + 1}, {5, 5, 90, 9, 40}} {
		p.FillPolygon(p.must(binary.Append(nil, binary.LittleEndian, coordinates)), yellow)
		p.tick()
	}
	p.TexturedTriangle(softImage, 10, 10, 0, 0, 200, 30, 33, 0, 40, 170, 0, 18)
	p.TexturedTriangle(raggedImage, 200, 30, -50, 0, 40, 170, 0, 70, 400, 200, 90, 90)
	p.tick()
}

func (p gfxScript) newCanvas(width, height int64) int64 {
	if results := p.call(p.contract.CallIndex("new_canvas"), wire.Int(width), wire.Int(height)); results != nil {
		return results[0].Int
	}
	return 0
}

func (p gfxScript) readPixels(x, y, width, height int64) {
	p.call(p.contract.CallIndex("read_pixels"), wire.Int(x), wire.Int(y), wire.Int(width), wire.Int(height))
}

func (p gfxScript) show(canvas int64) {
	p.TargetScreen()
	p.FillRect(0, 0, 320, 30, white)
	p.Image(canvas, 5, 5)
	p.Draw(canvas, 0, 220, 90, 0.4, 1.5, 1.5)
	p.tick()
}

func canvasScenes(p gfxScript) {
	canvas := p.newCanvas(100, 60)
	p.show(canvas)
	p.eachBrush(func() {
		p.Target(canvas)
		p.Clip(50, 0, 999, 999)
		p.Erase()
		p.Clip(-5, -5, 999, 999)
		p.everything()
		p.Image(canvas, 9, 9)
		p.Fade(blue, 30)
		p.show(canvas)
	})
	p.Target(canvas)
	p.Clear(red)
	p.Push()
	p.Target(sheetImage)
	p.Clear(green)
	p.show(canvas)
	p.Target(canvas)
	p.Push()
	p.FreeCanvas(canvas)
	p.FreeCanvas(sheetImage)
	p.Pop()
	p.everything()
	p.show(canvas)
}

func canvasLimits(p gfxScript) {
	for _, size := range [][2]int64{{0, 5}, {1025, 1}, {513, 512}} {
		p.ask(0, "new_canvas", wire.Int(size[0]), wire.Int(size[1]))
	}
	for serial := range int64(16) {
		p.ask((serial+1)<<32|1024<<16|256, "new_canvas", wire.Int(1024), wire.Int(256))
	}
	p.ask(0, "new_canvas", wire.Int(1), wire.Int(1))
	p.FreeCanvas(3<<32 | 1024<<16 | 256)
	p.ask(17<<32|1<<16|1, "new_canvas", wire.Int(1), wire.Int(1))
}

func canvasHandovers(p gfxScript) {
	p.FreeCanvas(p.newCanvas(3, 3))
	canvas := p.newCanvas(100, 60)
	p.Recolor(0, red, white)
	for round, disturb := range []func(){p.swapToReference, p.swapToSubject, p.crashInNextCall, p.swapToReference} {
		// Some of these frames may leave the state untold.
		for range 20 {
			p.Target(canvas)
			p.Alpha(9)
			p.Camera(int64(round), p.frame%7)
			p.everything()
			p.endFrame(false)
		}
		disturb()
		p.newCanvas(1, 1)
		p.show(canvas)
	}
	p.restore(nil)
	p.show(canvas)
}

func pixelScenes(p gfxScript) {
	block := make([]byte, 4*5*3+2)
	for i := range block {
		block[i] = byte(i * 37)
	}
	for _, onCanvas := range []bool{false, true} {
		if onCanvas {
			p.Target(p.newCanvas(20, 20))
		}
		p.Camera(2, 1)
		p.Pixel(7, 7, 0xFF0000)
		p.Clip(0, 0, 12, 12)
		p.Alpha(10)
		p.WritePixels(0, 0, 5, block)
		p.WritePixels(11, 11, 5, block)
		p.ask(0xFF0000, "get_pixel", wire.Int(7), wire.Int(7))
		p.ask(-1, "get_pixel", wire.Int(1), wire.Int(7))
		p.ask(map[bool]int64{true: -1}[onCanvas], "get_pixel", wire.Int(9), wire.Int(7))
		p.readPixels(-1, -1, 25, 16)
		p.readPixels(0, 0, 513, 512)
		p.tick()
	}
}

func fontScenes(p gfxScript) {
	const text = "AVA VA-AV  AAAAAAAAAAAAAA\n\n日日日日日日、日 “Ωж€→”\t\xC3\x80\x80\xE2"
	for _, font := range []int64{0, testFont, sheetImage} {
		p.Font(font)
		p.Tint(0xC0FFFF)
		p.TextV2(text, -3, -2, yellow)
		p.Text(text, 160, 0, white)
		p.TextScaledV2(text, 0, 30, white, 2)
		for align := range gfx.Align(4) {
			p.TextBox(text, 80*int64(align), 95, 61, align, white)
		}
		for _, width := range []int64{0, 1, 61} {
			p.call(p.contract.CallIndex("text_size"), wire.Str(text), wire.Int(width))
		}
		p.tick()
	}
}
