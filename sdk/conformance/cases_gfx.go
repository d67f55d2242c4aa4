package conformance

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// The images that every gfx case has.
const (
	sheetImage  = 1 // 32 x 24, in tiles of 8 x 8
	raggedImage = 2 // 37 x 21, in tiles of 16 x 10, with pixels left over
	spareImage  = 3 // absent until a case hands it over
)

// The test images' colours are few, so that a recolor changes many pixels.
const (
	red    = 0xF80000
	green  = 0x00FC00
	blue   = 0x3050F8
	yellow = 0xF8E020
	white  = 0xFFFFFF
	dusk   = 0x203048
)

func gfxSuite() suite {
	headless := gfx.NewPlugin("reference", func(*gfx.Console) (gfx.Display, error) { return nil, nil })
	return suite{
		reference: InProcess(headless),
		prepare: func(s *script) {
			s.putAsset(sheetImage, s.must(testImage(32, 24, 8, 8)))
			s.putAsset(raggedImage, s.must(testImage(37, 21, 16, 10)))
		},
		cases: slices.Concat(shapeCases(), imageCases(), gfxStateCases(), gfxCasesV2(), []testCase{badCheckpointCase()}),
	}
}

// testImage is of version 1, which every plugin reads, and in which an alpha counts as all or nothing.
func testImage(width, height, tileWidth, tileHeight int) ([]byte, error) {
	const versionOffset = 4
	payload, err := gfx.EncodeImage(testPicture(width, height), tileWidth, tileHeight)
	if err == nil {
		payload[versionOffset] = 1
	}
	return payload, err
}

// testPicture has no symmetry, no two tiles alike, and alpha on both sides of a half.
func testPicture(width, height int) image.Image {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	colors, alphas := [...]uint32{red, green, blue, yellow, white}, [...]uint8{255, 0, 255, 128, 255, 127, 255}
	for y := range height {
		for x := range width {
			rgb := colors[(x/4+y/3*2+x/8*(y/8))%len(colors)]
			picture.SetNRGBA(x, y, color.NRGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), alphas[(x/3*2+y/4)%len(alphas)]})
		}
	}
	return picture
}

// A gfxScript is a script with gfx's commands as its methods.
type gfxScript struct {
	*script
	*gfx.Batch
}

// gfxCase's frames are kept to a few calls each, so that a failure points at one.
func gfxCase(name, rule string, paint func(gfxScript)) testCase {
	return testCase{name: name, rule: rule, write: func(s *script) { paint(gfxScript{s, (*gfx.Batch)(&s.commands)}) }}
}

// A box is a place and a size, or a line's two ends.
type box struct{ x, y, width, height int64 }

func testBoxes() []box {
	return []box{{10, 20, 30, 15}, {5, 5, 1, 1}, {7, 9, 2, 40}, {-6, -4, 20, 12}, {300, 170, 40, 40}, {0, 0, gfx.Width, gfx.Height},
		{50, 50, 0, 9}, {50, 50, 9, -9}, {-1 << 40, 60, 1<<40 + 100, 5}, {100, 100, math.MaxInt64, math.MaxInt64}}
}

func shapeCases() []testCase {
	boxCase := func(name, rule string, draw func(batch *gfx.Batch, x, y, width, height, color int64)) testCase {
		return gfxCase(name, rule, func(p gfxScript) {
			for _, b := range testBoxes() {
				draw(p.Batch, b.x, b.y, b.width, b.height, yellow)
				p.tick()
			}
		})
	}
	circleCase := func(name, rule string, draw func(batch *gfx.Batch, x, y, radius, color int64)) testCase {
		return gfxCase(name, rule, func(p gfxScript) {
			for _, c := range [][3]int64{{20, 20, 0}, {20, 20, 1}, {20, 20, 2}, {20, 20, 7}, {160, 90, 61},
				{-5, 175, 30}, {9, 9, -1}, {160, 90 + 1<<33, 1 << 33}} {
				draw(p.Batch, c[0], c[1], c[2], green)
				p.tick()
			}
		})
	}
	return []testCase{
		gfxCase("clear", "clear paints the screen, and a colour keeps its top 5, 6 and 5 bits", func(p gfxScript) {
			for _, rgb := range []int64{red, 0x070307, 0x123456, white, 0x7F_87_83_8F, -0x1234} {
				p.Clear(rgb)
				p.tick()
			}
		}),
		gfxCase("pixel", "pixel paints one pixel, or none off the screen", func(p gfxScript) {
			for _, at := range [][2]int64{{0, 0}, {319, 179}, {17, 101}, {320, 5}, {-1, 6}, {4, 180}, {1<<32 + 9, 9}} {
				p.Pixel(at[0], at[1], white)
				p.tick()
			}
		}),
		gfxCase("line", "line paints the contract's pixels, both ends included, in either direction", func(p gfxScript) {
			for _, l := range [][4]int64{{9, 9, 9, 9}, {5, 7, 90, 7}, {5, 7, 5, 90}, {10, 10, 50, 30}, {10, 60, 50, 40}, {10, 10, 31, 100},
				{60, 10, 40, 50}, {0, 0, 60, 60}, {-100, -30, 400, 211}, {-1 << 40, -1 << 39, 1 << 40, 1<<39 + 70}} {
				p.Line(l[0], l[1], l[2], l[3], white)
				p.Line(l[2]+150, l[3], l[0]+150, l[1], yellow)
				p.tick()
			}
		}),
		boxCase("rect", "rect paints the outermost rows and columns of its rectangle", (*gfx.Batch).Rect),
		boxCase("fill-rect", "fill_rect paints width columns of height rows", (*gfx.Batch).FillRect),
		circleCase("circle", "circle paints the rim of fill_circle's disc", (*gfx.Batch).Circle),
		circleCase("fill-circle", "fill_circle paints the contract's disc", (*gfx.Batch).FillCircle),
		gfxCase("fill-triangle", "fill_triangle paints each row from edge to edge", func(p gfxScript) {
			for _, t := range [][6]int64{{20, 10, 90, 40, 35, 77}, {35, 77, 90, 40, 20, 10},
				{10, 10, 80, 10, 33, 50}, {40, 5, 9, 60, 95, 60},
				{10, 10, 30, 30, 70, 70}, {10, 40, 90, 40, 50, 40}, {8, 8, 8, 8, 8, 8},
				{-90, -50, 500, 20, 100, 400}, {160, 90, 1 << 40, -1 << 39, 1 << 40, 1 << 38}} {
				p.FillTriangle(t[0], t[1], t[2], t[3], t[4], t[5], blue)
				p.tick()
			}
		}),
		gfxCase("text", "text paints the built-in font, a cell for each character", textScenes),
		gfxCase("camera", "camera moves every drawing call but clear, clip and fade", func(p gfxScript) {
			for _, at := range [][2]int64{{15, -20}, {-200, -100}, {math.MinInt64, math.MinInt64}} {
				p.Camera(at[0], at[1])
				p.Clip(4, 4, 300, 170)
				p.everyShape(at[0]+20, at[1]+10)
				p.Blit(sheetImage, 0, 0, 16, 16, 200, 100, 8)
				p.tick()
			}
		}),
		gfxCase("clip", "no call paints outside the last clip", func(p gfxScript) {
			for _, b := range testBoxes() {
				p.Clip(0, 0, 3, 3)
				p.Clip(b.x, b.y, b.width, b.height)
				p.Clear(dusk)
				p.everyShape(0, 0)
				p.Fade(white, 60)
				p.tick()
			}
		}),
		gfxCase("fade", "fade moves the pixels toward a colour, by a clamped amount", func(p gfxScript) {
			for _, amount := range []int64{0, 1, 77, 128, 254, 255, 256, -1} {
				p.BlitScaled(sheetImage, 0, 0, 32, 24, 0, 0, 320, 168, 0)
				p.Fade(0x8040C0, amount)
				p.tick()
			}
		}),
	}
}

func textScenes(p gfxScript) {
	var latin1 []rune
	for r := rune(0); r < 256; r++ {
		if r != '\n' {
			latin1 = append(latin1, r)
		}
		if r%32 == 31 {
			latin1 = append(latin1, '\n')
		}
	}
	for _, text := range []string{"Prometeu", "two\n\nlines", string(latin1), "日本 \xff\xc3 \x80!", ""} {
		p.Text(text, 3, 5, white)
		p.Text(text, 300, -4, yellow)
		p.tick()
	}
	for _, scale := range []int64{1, 2, 7, 0, -1, 100} {
		p.TextScaled("Hé\ny", -3, 5, green, scale)
		p.tick()
	}
}

// everyShape makes each drawing call once, near a point.
func (p gfxScript) everyShape(x, y int64) {
	p.FillRect(x+5, y+5, 30, 22, blue)
	p.Rect(x+12, y+18, 40, 30, white)
	p.Line(x, y+40, x+70, y+3, yellow)
	p.FillCircle(x+44, y+30, 9, red)
	p.Circle(x+20, y+28, 14, green)
	p.FillTriangle(x+30, y+25, x+110, y+64, x+60, y+110, dusk)
	p.Pixel(x+5, y+5, white)
	p.Text("Clip", x+2, y+16, white)
	p.Sprite(sheetImage, 5, x+8, y+30)
	p.Image(raggedImage, x+90, y+90)
}

func imageCases() []testCase {
	return []testCase{
		gfxCase("image", "image draws the pixels whose alpha is at least 128", func(p gfxScript) {
			for _, at := range [][2]int64{{10, 10}, {-9, -5}, {301, 166}} {
				p.Clear(dusk)
				p.Image(raggedImage, at[0], at[1])
				p.tick()
			}
		}),
		gfxCase("sprite", "sprites count across and then down, in whole tiles", func(p gfxScript) {
			for _, index := range []int64{0, 1, 2, 3, 4, 11, 12, -1} {
				p.Sprite(sheetImage, index, 10, 10)
				p.Sprite(raggedImage, index, 40, -3)
				p.tick()
			}
		}),
		gfxCase("flips", "the diagonal flip comes before the other two", func(p gfxScript) {
			for _, flags := range []int64{0, 1, 2, 3, 4, 5, 6, 7, 0x101} {
				p.SpriteFlipped(raggedImage, 1, 10, 10, flags)
				p.SpriteFlipped(sheetImage, 6, 315, -2, flags)
				p.Blit(raggedImage, 3, 2, 29, 13, -4, 100, flags)
				p.tick()
			}
		}),
		gfxCase("blit", "blit draws a part of an image, and nothing for what lies outside it", func(p gfxScript) {
			for _, b := range []box{{4, 3, 17, 9}, {-5, -3, 20, 20}, {30, 15, 50, 50}, {40, 0, 5, 5}, {0, 0, 0, 5}, {0, 0, -5, -5}} {
				p.Blit(raggedImage, b.x, b.y, b.width, b.height, 50, 40, 0)
				p.Blit(raggedImage, b.x, b.y, b.width, b.height, 150, 40, 5)
				p.tick()
			}
		}),
		gfxCase("blit-scaled", "the scaled blit takes the contract's pixel for each of its own", func(p gfxScript) {
			for flags, b := range []box{{10, 10, 74, 42}, {10, 10, 100, 53}, {10, 10, 25, 14},
				{-30, -20, 400, 250}, {5, 5, 63, 111}, {9, 9, 0, 9}, {-1 << 35, -1 << 35, 1 << 36, 1 << 36}} {
				p.BlitScaled(raggedImage, 0, 0, 37, 21, b.x, b.y, b.width, b.height, int64(flags))
				p.tick()
			}
		}),
		gfxCase("resident-images", "an image draws from when it is handed over until it is dropped; a bad one never", func(p gfxScript) {
			show := func() {
				p.Image(spareImage, 10, 10)
				p.tick()
			}
			show()
			payload := p.must(testImage(50, 9, 0, 0))
			for _, next := range [][]byte{payload, p.must(testImage(9, 50, 0, 0)),
				payload[:len(payload)/2], payload, []byte("PSND")} {
				p.Image(spareImage, 100, 10)
				p.putAsset(spareImage, next)
				show()
			}
			p.Image(sheetImage, 10, 10)
			p.dropAsset(sheetImage)
			p.dropAsset(99)
			p.Image(sheetImage, 100, 10)
			p.tick()
		}),
		gfxCase("large-image", "a message may be larger than gRPC's limit of 4 MiB", func(p gfxScript) {
			p.putAsset(spareImage, p.must(testImage(4096, 400, 0, 0)))
			p.Image(spareImage, gfx.Width-4096, gfx.Height-400)
			p.tick()
		}),
		gfxCase("random-frames", "all of the calls work together", randomFrames),
	}
}

func randomFrames(p gfxScript) {
	random := rand.New(rand.NewPCG(1, 1))
	x, y := func() int64 { return random.Int64N(400) - 40 }, func() int64 { return random.Int64N(240) - 30 }
	size, rgb := func() int64 { return random.Int64N(90) }, func() int64 { return random.Int64N(1 << 24) }
	calls := []func(){
		func() { p.Line(x(), y(), x(), y(), rgb()) },
		func() { p.Rect(x(), y(), size(), size(), rgb()) },
		func() { p.FillRect(x(), y(), size(), size(), rgb()) },
		func() { p.Circle(x(), y(), size(), rgb()) },
		func() { p.FillCircle(x(), y(), size(), rgb()) },
		func() { p.FillTriangle(x(), y(), x(), y(), x(), y(), rgb()) },
		func() { p.TextScaled("Fire", x(), y(), rgb(), size()/20) },
		func() { p.SpriteFlipped(sheetImage, size()/7, x(), y(), size()) },
		func() { p.BlitScaled(raggedImage, 1, 2, 30, 17, x(), y(), 30+size(), 30+size(), size()) },
		func() { p.Camera(size()-45, size()-45) },
		func() { p.Clip(size(), size(), 100+2*size(), 50+size()) },
		func() { p.Recolor(0, red, rgb()) },
		func() { p.Fade(rgb(), size()) },
	}
	for range 60 {
		for range 8 {
			calls[random.IntN(len(calls))]()
		}
		p.tick()
	}
}
