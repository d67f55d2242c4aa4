package gfx

import (
	"math"
	"math/bits"
)

// The contract computes on unbounded integers, and a game may pass any int64. The helpers
// here give those exact results without overflow, for only the part that is on the screen.

// span is the positions from <= p < until along one axis. It is empty if from >= until.
type span struct{ from, until int }

func (s span) length() int { return s.until - s.from }
func (s span) empty() bool { return s.from >= s.until }

func (s span) contains(position int64) bool {
	return position >= int64(s.from) && position < int64(s.until)
}

// clamp is the span's edge that is nearest to a position, if that is outside.
func (s span) clamp(position int64) int {
	return int(min(max(position, int64(s.from)), int64(s.until)))
}

// sized is the part of the span among length positions that begin at start.
func (s span) sized(start, length int64) span {
	return span{s.clamp(start), s.clamp(advance(start, uint64(max(length, 0))))}
}

// between is the part of the span from first to last, both included.
func (s span) between(first, last int64) span {
	return span{s.clamp(first), s.clamp(advance(last, 1))}
}

// area is a rectangle of the screen.
type area struct{ x, y span }

func (a area) empty() bool { return a.x.empty() || a.y.empty() }

// advance is position + distance. It stops at the greatest int64, which is as far off the screen.
func advance(position int64, distance uint64) int64 {
	if distance > gap(position, math.MaxInt64) {
		return math.MaxInt64
	}
	return position + int64(distance)
}

// saturatingSub is position - distance. It stops at the least int64.
func saturatingSub(position int64, distance uint64) int64 {
	return ^advance(^position, distance)
}

// gap is |a - b|, which always fits in a uint64.
func gap(a, b int64) uint64 {
	return uint64(max(a, b) - min(a, b))
}

// ramp steps through (i*rise + bias) / run for i = start, start+1, and so on up to run.
type ramp struct {
	value, remainder    uint64
	step, stepRemainder uint64
	run                 uint64
}

func newRamp(rise, run, bias, start uint64) ramp {
	high, low := bits.Mul64(start, rise)
	low, carry := bits.Add64(low, bias, 0)
	value, remainder := bits.Div64(high+carry, low, run)
	return ramp{value: value, remainder: remainder, step: rise / run, stepRemainder: rise % run, run: run}
}

// next returns the current value, and moves on.
func (r *ramp) next() uint64 {
	value := r.value
	r.value += r.step
	if room := r.run - r.stepRemainder; r.remainder >= room {
		r.remainder -= room
		r.value++
	} else {
		r.remainder += r.stepRemainder
	}
	return value
}

// edge walks a straight line one pixel at a time along one axis, and gives the nearest
// pixel across it. A tie goes to the greater coordinate.
type edge struct {
	ramp
	origin, direction int64
}

// newEdge starts at the position start of the line from (along0, across0) to
// (along1, across1), where along0 < along1.
func newEdge(along0, across0, along1, across1 int64, start int) edge {
	run := gap(along0, along1)
	direction, bias := int64(1), run/2
	if across1 < across0 {
		direction, bias = -1, (run-1)/2
	}
	return edge{newRamp(gap(across0, across1), run, bias, gap(along0, int64(start))), across0, direction}
}

func (e *edge) next() int64 {
	return e.origin + e.direction*int64(e.ramp.next())
}

// discReach is the greatest dx with dx*dx + dy*dy < radius*radius + radius, for 0 < radius and dy <= radius.
func discReach(radius, dy uint64) uint64 {
	// Below 2^52 a correctly rounded square root never reaches the next integer, so any disc near the screen needs no more.
	if radius < 1<<25 {
		return uint64(int64(math.Sqrt(float64(int64(radius*radius - dy*dy + radius - 1)))))
	}
	high, low := bits.Mul64(radius-dy, radius+dy)
	low, carry := bits.Add64(low, radius-1, 0)
	return squareRoot(high+carry, low)
}

// squareRoot is the integer square root of a number under 2^127. Floating point only
// makes the first guess, so its rounding can't show in the result.
func squareRoot(high, low uint64) uint64 {
	root := uint64(math.Sqrt(float64(high)*0x1p64 + float64(low)))
	if high != 0 {
		quotient, _ := bits.Div64(high, low, root)
		root = root/2 + quotient/2
	}
	exceeds := func(root uint64) bool {
		squareHigh, squareLow := bits.Mul64(root, root)
		return squareHigh > high || squareHigh == high && squareLow > low
	}
	for exceeds(root) {
		root--
	}
	for !exceeds(root + 1) {
		root++
	}
	return root
}
