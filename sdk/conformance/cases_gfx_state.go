package conformance

import "github.com/prometeu-go/prometeu/sdk/gfx"

func gfxStateCases() []testCase {
	return []testCase{
		gfxCase("frame-start", "a frame starts black, with the camera, the clip and the chosen palette reset", func(p gfxScript) {
			p.Recolor(3, red, white)
			p.Clear(blue)
			p.Camera(30, 30)
			p.Clip(50, 50, 10, 10)
			p.Palette(3)
			p.endFrame(false)
			p.Image(sheetImage, 10, 10)
			p.ticks(2)
		}),
		gfxCase("palettes", "a palette replaces an image's colours, once, until it is reset", paletteScenes),
		gfxCase("overlay", "the overlay and the title are never captured", func(p gfxScript) {
			overlay := gfx.NewCanvas()
			overlay.Clear(0xFF00FF)
			overlay.FillRect(0, 0, 100, 100, green)
			p.Title("Conformance \x1b[2J é")
			for _, pixels := range [][]byte{overlay.Frame().Bytes(), []byte("too short"), nil} {
				p.Image(sheetImage, 10, 10)
				p.Overlay(pixels)
				p.Image(sheetImage, 50, 10)
				p.ticks(2)
			}
		}),
		gfxCase("checkpoint-to-reference", "its checkpoint gives the palettes to the reference plugin", func(p gfxScript) {
			p.fillPalettes()
			p.swapToReference()
			p.showPalettes()
		}),
		gfxCase("checkpoint-from-reference", "it takes the palettes from the reference plugin's checkpoint", func(p gfxScript) {
			p.swapToReference()
			p.fillPalettes()
			p.swapToSubject()
			p.showPalettes()
			p.ResetPalette(7)
			p.tick()
			p.swapToReference()
			p.showPalettes()
		}),
		gfxCase("restore-while-active", "a restore replaces all of the palettes, and the empty checkpoint clears them", func(p gfxScript) {
			p.fillPalettes()
			earlier := p.checkpoint()
			p.Recolor(0, green, red)
			p.tick()
			for _, checkpoint := range [][]byte{earlier, nil} {
				p.restore(checkpoint)
				p.showPalettes()
			}
		}),
		gfxCase("crash-in-mid-frame", "the frame in which it crashed is drawn again, to the same pixels", func(p gfxScript) {
			p.fillPalettes()
			p.Camera(-20, -10)
			p.Palette(7)
			p.Recolor(7, blue, green)
			p.Image(sheetImage, 0, 0)
			p.dropAsset(sheetImage)
			p.Image(raggedImage, 60, 0)
			p.crashInNextCall()
			p.tick()
			p.showPalettes()
		}),
	}
}

// fillPalettes is a frame that changes three palettes, not in the checkpoint's order.
func (p gfxScript) fillPalettes() {
	p.Recolor(255, white, blue)
	p.Recolor(7, red, green)
	p.Recolor(7, green, dusk)
	p.Recolor(0, yellow, red)
	p.tick()
}

func (p gfxScript) showPalettes() {
	for i, palette := range []int64{0, 7, 255} {
		p.Palette(palette)
		p.Image(raggedImage, 50*int64(i), 10)
	}
	p.tick()
}

func paletteScenes(p gfxScript) {
	p.fillPalettes()
	p.showPalettes()
	// Shapes keep their colours, and a palette that doesn't exist is ignored.
	p.Palette(7)
	p.Palette(256)
	p.Palette(-1)
	p.FillRect(100, 100, 20, 20, red)
	p.BlitScaled(sheetImage, 0, 0, 32, 24, 0, 0, 64, 48, 0)
	p.tick()
	for _, change := range []func(){
		func() { p.Recolor(7, red|0x070307, white) },
		func() { p.Recolor(7, green, green) },
		func() { p.Recolor(256, blue, red); p.Recolor(-1, blue, red); p.ResetPalette(256) },
		func() { p.ResetPalette(255) },
	} {
		change()
		p.showPalettes()
	}
	// The 257th replacement finds no room.
	for i := range int64(256) {
		p.Recolor(255, i/32<<19|i%32<<10, white)
	}
	p.Recolor(255, red, blue)
	p.showPalettes()
}
