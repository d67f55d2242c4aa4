package lamplighter

import (
	"math"

	"github.com/prometeu-go/prometeu/internal/artwork/paint"
)

const tileSize = 16

// theme is the look of one level's tiles. Ramps run from dark to light.
type theme struct {
	soil, turf, water, bloom paint.Ramp
	underground              bool
}

var (
	meadow = theme{
		soil:  paint.Ramp{0x281C38, 0x382440, 0x583848, 0x805050},
		turf:  paint.Ramp{0x205050, 0x308058, 0x60B058, 0xC0E070},
		water: paint.Ramp{0x304888, 0x4878B8, 0xF8D8C0},
		bloom: paint.Ramp{0xD85888, 0xF898B0, 0xFFF4B0},
	}
	cave = theme{
		soil:        paint.Ramp{0x100C20, 0x1C1838, 0x383060, 0x585088},
		turf:        paint.Ramp{0x204060, 0x287888, 0x38B0A8, 0x98F0D0},
		water:       paint.Ramp{0x702078, 0xB040A8, 0xFFC0F0},
		bloom:       paint.Ramp{0x8858D8, 0xC0A0FF, 0xFFFFFF},
		underground: true,
	}
	wood = paint.Ramp{0x583030, 0x985840, 0xD89058}
)

// A ground tile's number is the sum of the sides on which it is open to the air.
const (
	openAbove = 1 << iota
	openRight
	openBelow
	openLeft
)

func tile() *paint.Canvas { return paint.New(tileSize, tileSize) }

func (t theme) tiles() *paint.Canvas {
	var tiles []*paint.Canvas
	for open := range 16 {
		tiles = append(tiles, t.ground(open))
	}
	tiles = append(tiles, plank(2, 14), plank(0, 16), plank(0, 14), spikes())
	tiles = append(tiles, paint.Animate(4, t.ripples)...)
	tiles = append(tiles, tile().Rect(0, 0, tileSize, tileSize, t.water[0]), t.stones(), t.tuft(), t.flower(), t.hanging(), sign())
	bush := t.bush()
	return paint.Sheet(8, append(tiles, tile().Paste(bush, 0, 0), tile().Paste(bush, -tileSize, 0))...)
}

func (t theme) ground(open int) *paint.Canvas {
	return tile().Shade(func(x, y int) paint.Color {
		inset := func(side, distance int) float64 {
			if open&side == 0 {
				return tileSize
			}
			return float64(distance)
		}
		top := inset(openAbove, y)
		sideways, upright := min(inset(openLeft, x), inset(openRight, 15-x)), min(top, inset(openBelow, 15-y))
		depth := min(sideways, upright, sideways+upright-2)
		fringe := 5 + 1.4*paint.Wave(float64(x)/8) + paint.Hash(x, 3)
		switch {
		case depth < 0:
			return paint.Clear
		case depth < 1:
			return ink
		case top < fringe:
			return t.turf.Band(1.25 - 1.2*top/fringe)
		case top < fringe+1:
			return t.soil[0]
		case depth < 2:
			return t.soil[3]
		case min(depth, top-6) < 3+3*paint.Hash(x/2, y/2) || paint.Hash(x, y+5) < 0.015:
			return t.soil[2]
		}
		return t.soil[1]
	})
}

func (t theme) stones() *paint.Canvas {
	pebbles := tile().Oval(5, 6, 3.6, 2.6, t.soil[2]).Oval(11.5, 11, 2.6, 2, t.soil[2])
	return t.ground(0).Paste(pebbles.Rim(0, -1, t.soil[3]).Outline(t.soil[0]), 0, 0)
}

func plank(left, right int) *paint.Canvas {
	board := tile().Rect(left, 1, right-left, 4, wood[1]).Rect(left, 1, right-left, 1, wood[2]).Rect(left, 4, right-left, 1, wood[0])
	return board.Rect(7, 1, 1, 4, wood[0]).Rect(4, 3, 1, 1, wood[0]).Rect(11, 3, 1, 1, wood[0]).Outline(ink)
}

func spikes() *paint.Canvas {
	picture := tile()
	for _, x := range []float64{3, 8, 13} {
		picture.Polygon(paint.Path(x-2.6, 16, x, 5, x+2.6, 16), 0x9898C0).Polygon(paint.Path(x, 16, x, 4, x+2.6, 16), 0xF0F0FF)
	}
	return picture.Outline(ink)
}

func (t theme) ripples(phase float64) *paint.Canvas {
	return tile().Shade(func(x, y int) paint.Color {
		depth := float64(y) - 4 - math.Round(paint.Wave(float64(x)/tileSize+phase))
		switch {
		case depth < 0:
			return paint.Clear
		case depth < 1:
			return t.water[2]
		}
		return t.water[:2].Dither(1-depth/10, x, y)
	})
}

func (t theme) tuft() *paint.Canvas {
	picture := tile()
	for blade, tip := range paint.Path(3, 11, 13, 12, 6, 9, 10, 10) {
		picture.Stroke(paint.Path(8+(tip.X-8)/2, 16, tip.X, tip.Y), 1.3, t.turf[1+blade/2])
	}
	return picture
}

func (t theme) flower() *paint.Canvas {
	if t.underground {
		return crystals(tile(), 8, 16, 11, t.bloom[0], t.bloom[1]).Outline(ink)
	}
	picture := tile()
	for _, head := range paint.Path(4.5, 8.5, 11.5, 11.5) {
		picture.Stroke(paint.Path(head.X, 16, head.X, head.Y), 1, t.turf[1]).
			Disc(head.X, head.Y, 2.3, t.bloom[0]).Disc(head.X, head.Y-0.5, 1.7, t.bloom[1]).Disc(head.X, head.Y, 0.6, t.bloom[2])
	}
	return picture
}

func (t theme) hanging() *paint.Canvas {
	if t.underground {
		return tile().Polygon(paint.Path(1, 0, 5, 14, 9, 2, 12, 8, 15, 0), t.soil[2]).Rim(1, 0, t.soil[3]).Outline(ink)
	}
	return tile().Stroke(paint.Path(5, 0, 4, 5, 6, 9, 5, 14), 1.4, t.turf[1]).Stroke(paint.Path(11, 0, 12, 4, 11, 8), 1.4, t.turf[0])
}

func sign() *paint.Canvas {
	return tile().Rect(7, 10, 2, 6, wood[0]).Polygon(paint.Path(2, 4, 12, 4, 15, 7.5, 12, 11, 2, 11), wood[1]).
		Rim(0, -1, wood[2]).Rect(4, 7, 7, 1, wood[0]).Outline(ink)
}

// bush is two tiles wide.
func (t theme) bush() *paint.Canvas {
	picture := paint.New(2*tileSize, tileSize)
	if t.underground {
		return crystals(crystals(picture, 21, 16, 10, t.turf[1], t.turf[3]), 11, 16, 16, t.turf[1], t.turf[3]).Outline(ink)
	}
	for _, clump := range [][3]float64{{16, 10, 8}, {8, 13, 6}, {24, 13, 6}} {
		x, y, radius := clump[0], clump[1], clump[2]
		picture.Disc(x, y, radius, t.turf[0]).Disc(x+1, y-2, radius-2.2, t.turf[1])
	}
	return picture.Rim(1, -1, t.turf[2]).Outline(ink)
}
