// Package graph turns a game's memory into a typed graph of values, and back, perhaps for another build of the game.
//
// A graph has no address and no layout. It starts with a header that names every type and slot, so it explains itself.
// Then come the globals, and then each object that they reach, numbered in the order that it was first met.
//
// write.go makes one. To read one, scan.go first checks that it is well formed, since it is untrusted. Then build.go
// lays its objects out anew, each as the type that its slot has in the running program, and match.go says which of the
// old slots is which of the new. Nothing touches the game's memory until all of that has worked.
package graph

import (
	"encoding/json"
	"fmt"
	"hash/crc64"

	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// A header describes the program that a graph was made of.
type header struct {
	// Program tells builds apart.
	Program string              `json:"program"`
	Globals []slot              `json:"globals"`
	Types   []shape             `json:"types"`
	Impls   []string            `json:"impls"`
	Enums   map[string][]string `json:"enums,omitempty"`
}

type shape struct {
	Name    string `json:"name"`
	IsArray bool   `json:"array,omitempty"`
	Slots   []slot `json:"slots,omitempty"`
	Code    string `json:"code,omitempty"`
}

type slot struct {
	pbx.Label
	Form form `json:"form"`
}

// A form is how a slot's value is written.
type form string

const (
	integer   form = "int"   // a zigzag varint
	float     form = "float" // eight bytes
	boolean   form = "bool"  // one byte
	reference form = "ref"   // an object's number, from 1, or 0 for null
	bound     form = "bound" // an impl's number, from 1, or 0 for null; and then its context, as a reference
)

// An object starts with one of these, or with firstType plus the index of its type. A str, bytes or array then has its length.
const (
	strTag = iota
	bytesTag
	// constantTag is followed by an index in the program's read-only data, and then by that array.
	constantTag
	firstType
)

// A Program is one that graphs are made of, and read into. Any goroutine may use it.
type Program struct {
	*pbx.Program
	layout *abi.Layout
	schema *pbx.Schema
	header header
	text   []byte // the header, as a graph has it
	// booted is the global that keeps function 0 from booting again, or -1. Translated code takes the sure ones to be set by then.
	booted int
	sure   []int
}

// Describe readies a verified program.
func Describe(program *pbx.Program, encoded []byte, layout *abi.Layout, booted int, sure []int) *Program {
	p := &Program{Program: program, layout: layout, schema: program.ReadSchema(), booted: booted, sure: sure}
	p.header = header{Program: fmt.Sprintf("%016x", crc64.Checksum(encoded, crc64.MakeTable(crc64.ECMA))),
		Impls: p.schema.Impls, Enums: p.schema.Enums}
	for index, global := range program.Globals {
		p.header.Globals = append(p.header.Globals, slot{p.schema.Globals[index], p.formOf(global.Type)})
	}
	for index, definition := range program.Types {
		described := shape{Name: definition.Name, IsArray: definition.Kind == pbx.Array, Code: p.schema.Types[index].Code}
		for number, t := range definition.Slots {
			described.Slots = append(described.Slots, slot{p.schema.Types[index].Slots[number], p.formOf(t)})
		}
		p.header.Types = append(p.header.Types, described)
	}
	p.text, _ = json.Marshal(&p.header) // it is only text and bools
	return p
}

func (p *Program) formOf(t pbx.Type) form {
	switch {
	case t == pbx.Int:
		return integer
	case t == pbx.Float:
		return float
	case t == pbx.Bool:
		return boolean
	case p.layout.Width(t) == abi.Word:
		return bound
	}
	return reference
}

func (p *Program) globalTypes() []pbx.Type {
	types := make([]pbx.Type, len(p.Globals))
	for index, global := range p.Globals {
		types[index] = global.Type
	}
	return types
}
