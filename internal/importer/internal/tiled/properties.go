package tiled

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// property is a name and its value as text. Types are dropped on purpose: JSON
// has none for the members of a class, and "3" typed as a string is still 3.
// Where a name repeats, the later one wins.
type property struct{ name, text string }

// flatten names the members of a class or a list "outer.inner" and "outer.0".
func flatten(sources []xProperty) []property {
	var flat []property
	for _, source := range sources {
		flat = appendProperty(flat, source.Name, source)
	}
	return flat
}

func appendProperty(flat []property, name string, source xProperty) []property {
	switch {
	case source.JSONValue != nil:
		return appendJSONValue(flat, name, source.JSONValue)
	case source.XMLType != "class" && source.XMLType != "list":
		return append(flat, property{name, valueOr(source.XMLValue, source.XMLText)})
	}
	for _, member := range source.XMLMembers {
		flat = appendProperty(flat, name+"."+member.Name, member)
	}
	for index, item := range source.XMLItems {
		flat = appendProperty(flat, name+"."+strconv.Itoa(index), item)
	}
	return flat
}

func appendJSONValue(flat []property, name string, value json.RawMessage) []property {
	var (
		text    string
		members map[string]json.RawMessage
		items   []xProperty
	)
	switch {
	case json.Unmarshal(value, &text) == nil:
		return append(flat, property{name, text})
	case json.Unmarshal(value, &members) == nil:
		for _, key := range slices.Sorted(maps.Keys(members)) {
			flat = appendJSONValue(flat, name+"."+key, members[key])
		}
		return flat
	case json.Unmarshal(value, &items) == nil:
		return appendProperty(flat, name, xProperty{XMLType: "list", XMLItems: items})
	}
	return append(flat, property{name, string(value)})
}

// integer reads the text as a whole number or a colour.
func (p property) integer() (int64, bool) {
	if value, err := strconv.ParseInt(p.text, 10, 64); err == nil {
		return value, true
	}
	if value, ok := p.float(); ok && value > -1<<53 && value < 1<<53 && value == float64(int64(value)) {
		return int64(value), true
	}
	return parseColor(p.text)
}

func (p property) float() (float64, bool) {
	value, err := strconv.ParseFloat(p.text, 64)
	return value, err == nil && value == finite(value)
}

// parseColor reads #RRGGBB or #AARRGGBB as 0xRRGGBB.
func parseColor(text string) (int64, bool) {
	digits, marked := strings.CutPrefix(text, "#")
	value, err := strconv.ParseUint(digits, 16, 32)
	return int64(value & 0xFFFFFF), marked && err == nil && (len(digits) == 6 || len(digits) == 8)
}
