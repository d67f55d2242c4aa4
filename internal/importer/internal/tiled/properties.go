package tiled

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"github.com/prometeu-go/prometeu/internal/importer/internal/tilemap"
)

// flatten names the members of a class or a list "outer.inner" and "outer.0".
func flatten(sources []xProperty) []tilemap.Property {
	var flat []tilemap.Property
	for _, source := range sources {
		flat = appendProperty(flat, source.Name, source)
	}
	return flat
}

func appendProperty(flat []tilemap.Property, name string, source xProperty) []tilemap.Property {
	switch {
	case source.JSONValue != nil:
		return appendJSONValue(flat, name, source.JSONValue)
	case source.XMLType != "class" && source.XMLType != "list":
		return append(flat, tilemap.Property{Name: name, Text: valueOr(source.XMLValue, source.XMLText)})
	}
	for _, member := range source.XMLMembers {
		flat = appendProperty(flat, name+"."+member.Name, member)
	}
	for index, item := range source.XMLItems {
		flat = appendProperty(flat, name+"."+strconv.Itoa(index), item)
	}
	return flat
}

func appendJSONValue(flat []tilemap.Property, name string, value json.RawMessage) []tilemap.Property {
	var (
		text    string
		members map[string]json.RawMessage
		items   []xProperty
	)
	switch {
	case json.Unmarshal(value, &text) == nil:
		return append(flat, tilemap.Property{Name: name, Text: text})
	case json.Unmarshal(value, &members) == nil:
		for _, key := range slices.Sorted(maps.Keys(members)) {
			flat = appendJSONValue(flat, name+"."+key, members[key])
		}
		return flat
	case json.Unmarshal(value, &items) == nil:
		return appendProperty(flat, name, xProperty{XMLType: "list", XMLItems: items})
	}
	return append(flat, tilemap.Property{Name: name, Text: string(value)})
}
