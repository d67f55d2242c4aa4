package gfx

import "math"

const (
	fullTurn     = 1 << 16
	turnsPerUnit = 10430.378350470453 // fullTurn / 2π
	// farthest and widest keep the arithmetic of the bounded calls within 64 bits.
	farthest = 1 << 20
	widest   = 1 << 14
)

// fixed converts a game's float. A lone multiplication has nothing to be fused with.
func (c *Canvas) fixed(value, unit float64) (converted int64, ok bool) {
	scaled := math.Round(float64(value * unit))
	if !(math.Abs(scaled) <= 1<<53) {
		c.odd("float", "%v is too large or not a number, so nothing was drawn", value)
		return 0, false
	}
	return int64(scaled), true
}

// sinCos is in units of 1/65536. Floating point can't show in it: a test finds no value near enough to a tie.
func sinCos(angle int64) (sin, cos int64) {
	exactSin, exactCos := math.Sincos(float64(angle&(fullTurn-1)) * (2 * math.Pi / fullTurn))
	return int64(math.Round(exactSin * 65536)), int64(math.Round(exactCos * 65536))
}

// bounded places a point on the screen, and reports whether it is near enough for a bounded call.
func (c *Canvas) bounded(x, y int64) (at point, ok bool) {
	at.x, at.y = c.toScreen(x, y)
	if max(gap(at.x, 0), gap(at.y, 0)) > farthest {
		c.odd("far", "(%d, %d) is over %d pixels from the camera, so its shape was not drawn", x, y, farthest)
		return at, false
	}
	return at, true
}

func (c *Canvas) boundedRect(x, y, width, height int64) (corner point, ok bool) {
	if !c.hasSize(width, height) {
		return corner, false
	}
	if corner, ok = c.bounded(x, y); ok {
		_, ok = c.bounded(x+min(width, 4*farthest), y+min(height, 4*farthest))
	}
	return corner, ok
}

// isReach checks a bounded call's radius or thickness.
func (c *Canvas) isReach(reach int64) bool {
	if uint64(reach) > widest {
		c.odd("reach", "a radius or thickness of %d is not 0 to %d, so nothing was drawn", reach, widest)
	}
	return uint64(reach) <= widest
}

// floorDiv is for a positive divisor.
func floorDiv(dividend, divisor int64) int64 {
	return dividend/divisor + dividend%divisor>>63
}

// A linear is a value that changes evenly along an axis: origin + step*position.
type linear struct{ origin, step int64 }

func (l linear) at(position int) int64 { return l.origin + l.step*int64(position) }

// atLeast is the part of a span where a value is not under a bound.
func (s span) atLeast(value linear, bound int64) span {
	switch {
	case value.step > 0:
		s.from = s.clamp(-floorDiv(value.origin-bound, value.step))
	case value.step < 0:
		s.until = s.clamp(floorDiv(value.origin-bound, -value.step) + 1)
	case value.origin < bound:
		s.until = s.from
	}
	return s
}

// within is the part of a span where least <= a value <= greatest.
func (s span) within(value linear, least, greatest int64) span {
	return s.atLeast(value, least).atLeast(linear{-value.origin, -value.step}, -greatest)
}
