// Package lamplighter makes the pictures and sounds of examples/platformer. Its maps are made in Tiled.
package lamplighter

import (
	"math"

	"github.com/prometeu-go/prometeu/internal/artwork/paint"
)

const ink = 0x141028

// Files gives the platformer's assets by name.
func Files() map[string][]byte {
	glow := paint.Ramp{0xFFFFFF, 0xFFF4B0, 0xFFD860, 0xF8A848}
	files := sounds()
	files["bold.fnt"], files["bold.png"] = paint.BoldFont()
	for name, picture := range map[string]*paint.Canvas{
		"logo.png": paint.Lettering{Width: 16, Height: 24, Pen: 4, Face: glow, Depth: 2,
			Side: 0x884858, Edge: ink}.Draw("LAMPLIGHTER"),
		"hero.png":          hero(),
		"creatures.png":     creatures(),
		"props.png":         props(),
		"lamp.png":          lamp(),
		"beacon.png":        beacon(),
		"meadow/tiles.png":  meadow.tiles(),
		"meadow/sky.png":    sunset(),
		"meadow/hills.png":  hills(),
		"meadow/forest.png": forest(),
		"cave/tiles.png":    cave.tiles(),
		"cave/depths.png":   depths(),
		"cave/pillars.png":  pillars(),
	} {
		files[name] = picture.PNG()
	}
	return files
}

func sunset() *paint.Canvas {
	sky := paint.Ramp{0x283068, 0x384080, 0x585090, 0x886098, 0xC07098, 0xE88888, 0xF8B080, 0xF8D890}
	picture := paint.New(320, 180).Shade(func(x, y int) paint.Color {
		halo := max(0, 1-math.Hypot(float64(x-230), float64(y-88))/80)
		return sky.Dither(float64(y)/135+0.3*halo*halo, x, y)
	})
	picture.Disc(230, 88, 17, 0xFFF4C8)
	clouds := paint.New(320, 180)
	for _, bank := range [][3]float64{{50, 38, 30}, {74, 43, 34}, {168, 62, 26}, {262, 76, 36}, {286, 28, 24}, {128, 18, 18}} {
		x, y, reach := bank[0], bank[1], bank[2]
		clouds.Oval(x, y, reach, 2.6, 0xA870A0).Oval(x-reach/4, y-2.5, reach/2.4, 3, 0xA870A0)
	}
	return picture.Paste(clouds.Rim(0, 1, 0xF8B090), 0, 0)
}

// The layers behind a level repeat sideways, and are as tall as the level.
const layerWidth, layerHeight = 320, 256

func silhouette(color paint.Color, inside func(across, y float64) bool) *paint.Canvas {
	return paint.New(layerWidth, layerHeight).Fill(color, func(p paint.Point) bool { return inside(p.X/layerWidth, p.Y) })
}

// repeated calls draw for count places along a layer, and again beyond each end so that the layer tiles.
func repeated(count, seed int, draw func(x, size float64)) {
	for i := range count {
		x := (float64(i) + 0.7*paint.Hash(i, seed)) * layerWidth / float64(count)
		for _, shift := range []float64{-layerWidth, 0, layerWidth} {
			draw(x+shift, paint.Hash(i, seed+1))
		}
	}
}

func hills() *paint.Canvas {
	far := silhouette(0xB07898, func(across, y float64) bool { return y > 136-58*paint.Skyline(across, 6, 5) })
	near := silhouette(0x806090, func(across, y float64) bool { return y > 156-46*paint.Skyline(across, 5, 21) })
	return far.Rim(1, -1, 0xF0A890).Paste(near.Rim(1, -1, 0xB07898), 0, 0)
}

func forest() *paint.Canvas {
	picture := paint.New(layerWidth, layerHeight)
	for row, color := range []paint.Color{0x504878, 0x343860} {
		foot := 172 + 18*float64(row)
		picture.Rect(0, int(foot)-6, layerWidth, layerHeight, color)
		repeated(17-6*row, 4+row, func(x, size float64) {
			height := 26 + (22+16*float64(row))*size
			for tier := range 5 {
				top, reach := foot-height*(1-float64(tier)/6), height*(0.1+0.04*float64(tier))
				picture.Polygon(paint.Path(x, top, x+reach, top+height/3, x-reach, top+height/3), color)
			}
		})
	}
	return picture
}

func depths() *paint.Canvas {
	gloom := paint.Ramp{0x101830, 0x142040, 0x183050, 0x1C4060, 0x205870}
	picture := paint.New(layerWidth, layerHeight).Shade(func(x, y int) paint.Color {
		return gloom.Dither(1-math.Abs(float64(y)-112)/100, x, y)
	})
	return picture.Paste(silhouette(0x182848, func(across, y float64) bool {
		return y < 20+130*math.Pow(paint.Skyline(across, 23, 2), 2.5) || y > 166-100*math.Pow(paint.Skyline(across, 19, 8), 2.5)
	}), 0, 0)
}

func pillars() *paint.Canvas {
	picture := silhouette(0x141C38, func(across, y float64) bool {
		return y < 14+70*math.Pow(paint.Skyline(across, 14, 12), 2) || y > 200-50*math.Pow(paint.Skyline(across, 11, 31), 2)
	})
	repeated(3, 9, func(x, size float64) {
		picture.Fill(0x141C38, func(p paint.Point) bool {
			return math.Abs(p.X-x) < 2+4*size+math.Pow((p.Y-112)/22, 2)+4*paint.Skyline(p.Y/layerHeight, 9, 3)
		})
	})
	picture.Rim(1, 0, 0x203858)
	repeated(7, 15, func(x, size float64) { crystals(picture, x, 198, 10+12*size, 0x384078, 0x505898) })
	return picture
}

// crystals paints a cluster that stands on x, foot.
func crystals(picture *paint.Canvas, x, foot, height float64, dark, light paint.Color) *paint.Canvas {
	for _, shard := range [][2]float64{{-0.5, 0.6}, {0.55, 0.5}, {0.06, 1}} {
		lean, top, half := shard[0]*height*0.8, foot-shard[1]*height, height/6
		base, shoulder := x+lean/3, top+1.6*half
		picture.Polygon(paint.Path(base-half, foot, x+lean-half, shoulder, x+lean, top, x+lean+half, shoulder, base+half, foot), dark)
		picture.Polygon(paint.Path(base, foot, x+lean, top, x+lean+half, shoulder, base+half, foot), light)
	}
	return picture
}
