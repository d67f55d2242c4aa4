package filters

import (
	"math"
	"slices"

	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// flashesSetting is how many flashes a second are let through. WCAG allows three.
const flashesSetting = "flashes"

const (
	tileWidth, tileHeight = 40, 30
	tilesAcross           = gfx.Width / tileWidth
	tilePixels            = tileWidth * tileHeight

	second = 60
	// A swing is a change by a tenth of the range, against the direction of the last. Two make a flash.
	swingSize = math.MaxUint8 * tilePixels / 10
	// A calmed tile moves this far towards the game's picture in a frame, which makes no swing in a sixth of a second.
	calmPace = 1.0 / 128
)

// noFlash passes the picture as it is, but for the tiles that flash too often, in brightness or in pure red.
// Those show the average of their recent frames, until they have been steady for half a second.
type noFlash struct {
	mostSwings int
	frame      int
	tiles      [gfx.Width * gfx.Height / tilePixels]tile
	shown      gfx.Frame

	// These are tables: a colour's brightness and redness, a channel's power, and the channels nearest to a power.
	signals [1 << 16][2]uint8
	power   struct{ five, six [64]float32 }
	nearest [1 << 12]gfx.Color
}

type tile struct {
	signals   [2]swings
	calmUntil int
	average   [tilePixels][3]float32
}

// swings follows one signal.
type swings struct {
	lowest, highest int
	direction       int
	recent          []int // the frames of those in the last second
}

// follow reports whether the signal has just swung.
func (s *swings) follow(value, frame int) bool {
	if frame == 1 {
		s.lowest, s.highest = value, value
	}
	s.lowest, s.highest = min(s.lowest, value), max(s.highest, value)
	switch {
	case s.direction <= 0 && value-s.lowest >= swingSize:
		s.direction = 1
	case s.direction >= 0 && s.highest-value >= swingSize:
		s.direction = -1
	default:
		return false
	}
	s.lowest, s.highest = value, value
	s.recent = append(slices.DeleteFunc(s.recent, func(at int) bool { return at <= frame-second }), frame)
	return true
}

func openNoFlash(session *plugin.Session) (gfx.Filter, error) {
	flashes, err := session.Number(flashesSetting, 2, 1, 3)
	f := &noFlash{mostSwings: int(2 * flashes)}
	for color := range f.signals {
		power := lightOf(gfx.Color(color).Levels())
		f.signals[color] = [2]uint8{uint8(math.Round(power.luminance() * 255)), uint8(max(power[0]-power[1]-power[2], 0) * 255)}
		f.power.five[color&0x1F], f.power.six[color>>5&0x3F] = float32(power[2]), float32(power[1])
	}
	for step := range f.nearest {
		power := float64(step) / float64(len(f.nearest)-1)
		f.nearest[step] = gfx.Nearest(light{power, power, power}.levels())
	}
	return f.apply, err
}

func (f *noFlash) apply(frame *gfx.Frame) {
	f.frame++
	for index := range f.tiles {
		t, corner := &f.tiles[index], index/tilesAcross*tileHeight*gfx.Width+index%tilesAcross*tileWidth
		wasCalm := f.frame <= t.calmUntil
		for signal, value := range f.measure(frame[corner:]) {
			if s := &t.signals[signal]; s.follow(value, f.frame) && len(s.recent) > f.mostSwings {
				t.calmUntil = f.frame + second/2
			}
		}
		if f.frame <= t.calmUntil {
			if !wasCalm {
				f.blend(t, f.shown[corner:], 1)
			}
			f.blend(t, frame[corner:], calmPace)
		}
	}
	f.shown = *frame
}

func (f *noFlash) measure(pixels []gfx.Color) [2]int {
	var brightness, redness int
	for y := range tileHeight {
		for _, pixel := range pixels[y*gfx.Width:][:tileWidth] {
			brightness, redness = brightness+int(f.signals[pixel][0]), redness+int(f.signals[pixel][1])
		}
	}
	return [2]int{brightness, redness}
}

// blend moves a tile's average towards some pixels, and puts it in their place.
func (f *noFlash) blend(t *tile, pixels []gfx.Color, pace float32) {
	const steps = len(f.nearest) - 1
	toward := func(average *float32, power float32) gfx.Color {
		*average += (power - *average) * pace
		return f.nearest[int(*average*float32(steps)+0.5)&steps]
	}
	for y := range tileHeight {
		row := pixels[y*gfx.Width:][:tileWidth]
		for x, pixel := range row {
			average := &t.average[y*tileWidth+x]
			row[x] = toward(&average[0], f.power.five[pixel>>11])&0xF800 |
				toward(&average[1], f.power.six[pixel>>5&0x3F])&0x07E0 | toward(&average[2], f.power.five[pixel&0x1F])&0x001F
		}
	}
}
