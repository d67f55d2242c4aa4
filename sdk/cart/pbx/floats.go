package pbx

import (
	"math"
	"strconv"
	"strings"
)

// The compiler's constant folding and the VM share these, so that a value is the same whichever computes it.

// CanonicalNaN is the only NaN whose bits a game or a plugin can see. Processors disagree about the others.
const CanonicalNaN = 0x7FF8000000000000

// FloatBits returns the bits of value, the same on every machine.
func FloatBits(value float64) int64 {
	if math.IsNaN(value) {
		return CanonicalNaN
	}
	return int64(math.Float64bits(value))
}

// FloatToInt is OpFloatToInt: toward zero, saturating, and 0 for NaN.
func FloatToInt(value float64) int64 {
	switch {
	case math.IsNaN(value):
		return 0
	case value >= math.MaxInt64:
		return math.MaxInt64
	case value <= math.MinInt64:
		return math.MinInt64
	}
	return int64(value)
}

// FormatFloat returns the shortest text that reads back as value, always with a point or an exponent: "1.0",
// "0.25", "1e21", "1.5e-7". The values that are not finite are "inf", "-inf" and "nan".
func FormatFloat(value float64) string {
	size := math.Abs(value)
	switch {
	case math.IsNaN(value):
		return "nan"
	case math.IsInf(value, 1):
		return "inf"
	case math.IsInf(value, -1):
		return "-inf"
	case size != 0 && (size < 1e-5 || size >= 1e16):
		digits, exponent, _ := strings.Cut(strconv.FormatFloat(value, 'e', -1, 64), "e")
		sign := strings.TrimPrefix(exponent[:1], "+")
		return digits + "e" + sign + strings.TrimPrefix(exponent[1:], "0")
	}
	text := strconv.FormatFloat(value, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}
