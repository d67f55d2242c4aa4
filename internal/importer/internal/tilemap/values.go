package tilemap

import (
	"strconv"
	"strings"
)

// Property is a name and its value as text. Types are dropped on purpose: JSON
// has none for the members of a class, and "3" typed as a string is still 3.
// Where a name repeats, the later one wins.
type Property struct{ Name, Text string }

// integer reads the text as a whole number or a colour.
func (p Property) integer() (int64, bool) {
	if value, err := strconv.ParseInt(p.Text, 10, 64); err == nil {
		return value, true
	}
	if value, ok := p.float(); ok && value > -1<<53 && value < 1<<53 && value == float64(int64(value)) {
		return int64(value), true
	}
	return ParseColor(p.Text)
}

func (p Property) float() (float64, bool) {
	value, err := strconv.ParseFloat(p.Text, 64)
	return value, err == nil && value == Finite(value)
}

// ParseColor reads #RRGGBB or #AARRGGBB as 0xRRGGBB.
func ParseColor(text string) (int64, bool) {
	digits, marked := strings.CutPrefix(text, "#")
	value, err := strconv.ParseUint(digits, 16, 32)
	return int64(value & 0xFFFFFF), marked && err == nil && (len(digits) == 6 || len(digits) == 8)
}
