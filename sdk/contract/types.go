package contract

import (
	"slices"
	"strings"
)

// A Type is one of the constants below, or the name of one of the contract's enums.
type Type string

// The five plain types are all that travels.
const (
	Int   Type = "int"
	Float Type = "float"
	Bool  Type = "bool"
	Str   Type = "str"
	Bytes Type = "bytes"
)

// These look one way to a game and another to a plugin. The buffers are the
// VM's, so the core checks each window and the plugin sees only copies.
const (
	// Asset is an int: an asset's number in the cartridge.
	Asset Type = "asset"
	// SendWindow is (bytes, offset, count) to a game, and those bytes to a plugin.
	SendWindow Type = "send_window"
	// FillWindow is (bytes, offset, max) to a game, and max to a plugin.
	FillWindow Type = "fill_window"
	// Filled is the result for a FillWindow: bytes from a plugin, and their count to a game.
	Filled Type = "filled"
)

var builtinTypes = []Type{Int, Float, Bool, Str, Bytes, Asset, SendWindow, FillWindow, Filled}

// IsEnum reports whether the type names an enum.
func (t Type) IsEnum() bool { return !slices.Contains(builtinTypes, t) }

// Plain gives the plain type that a plugin sees.
func (t Type) Plain() Type {
	switch t {
	case Float, Bool, Str, Bytes:
		return t
	case SendWindow, Filled:
		return Bytes
	}
	return Int
}

// GameParams gives the parameters as a game passes them, with windows spelled
// out. Enums and Asset keep their names; Plain turns them into Int.
func (c *Call) GameParams() []Field {
	fields := make([]Field, 0, len(c.Params))
	for _, param := range c.Params {
		length := "count"
		switch param.Type {
		case FillWindow:
			length = "max"
			fallthrough
		case SendWindow:
			fields = append(fields, Field{Name: param.Name, Type: Bytes},
				Field{Name: param.Name + "_offset", Type: Int}, Field{Name: length, Type: Int})
		default:
			fields = append(fields, param)
		}
	}
	return fields
}

// GameResults gives the results as a game receives them.
func (c *Call) GameResults() []Field {
	fields := slices.Clone(c.Results)
	for i := range fields {
		if fields[i].Type == Filled {
			fields[i].Type = Int
		}
	}
	return fields
}

// Signature gives the plain types that a plugin sees, such as "int,str->int".
func (c *Call) Signature() string { return PlainTypes(c.Params) + "->" + PlainTypes(c.Results) }

// PlainTypes lists the fields' plain types, separated by commas.
func PlainTypes(fields []Field) string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = string(field.Type.Plain())
	}
	return strings.Join(names, ",")
}
