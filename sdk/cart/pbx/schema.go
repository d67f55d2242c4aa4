package pbx

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
)

// A Schema says what a program's slots are in its source, so that values can be shown, and carried into another build.
// It has no effect on how the program runs, and a program needs none.
type Schema struct {
	// Globals has a label for each global, and Types an entry for each type.
	Globals []Label      `json:"globals"`
	Types   []TypeSchema `json:"types"`
	// Impls has a name for each impl, which is the same in any build where it means the same.
	Impls []string `json:"impls"`
	// Enums gives each enum's cases.
	Enums map[string][]string `json:"enums,omitempty"`
	// Keys lists the enums, and AssetLabel, that are keys of a map, which would lose one whose number changed.
	Keys []string `json:"keys,omitempty"`
}

// A Label names a slot. A value of several slots has the same name and type on each.
type Label struct {
	Name string `json:"name,omitempty"`
	Type string `json:"type"`
	// Of is the enum that an int slot holds a case of, or AssetLabel.
	Of string `json:"of,omitempty"`
}

// AssetLabel is the Of of a slot that holds an asset's id.
const AssetLabel = "Asset"

// A TypeSchema describes a record or an array.
type TypeSchema struct {
	Slots []Label `json:"slots,omitempty"`
	// Strict says that no slot has a default, as in what a closure has captured.
	Strict bool `json:"strict,omitempty"`
	// Code is set for the frame of a waiting call, to the Fingerprint of the function that resumes it.
	Code string `json:"code,omitempty"`
	// Defaults gives what some of the fields start as, by name.
	Defaults map[string]Default `json:"defaults,omitempty"`
}

// A Default is a constant of one slot, or with neither Bits nor Text something empty, unless only code can give it.
type Default struct {
	Bits       int64  `json:"bits,omitempty"`
	Text       string `json:"text,omitempty"`
	IsComputed bool   `json:"computed,omitempty"`
}

// A program that is built to be edited as it runs has a bool global for each step of its boot, named GuardPrefix and then the
// global that the step sets, or InitGuard. The step is left out if that is true.
const (
	GuardPrefix = "<has>"
	InitGuard   = GuardPrefix + "[Init]"
)

// ReadSchema gives the schema of a verified program. If it has none that fits, slots are known by their numbers.
func (p *Program) ReadSchema() *Schema {
	s := new(Schema)
	fits := json.Unmarshal([]byte(p.Schema), s) == nil &&
		len(s.Globals) == len(p.Globals) && len(s.Types) == len(p.Types) && len(s.Impls) == len(p.Impls)
	for index := 0; fits && index < len(p.Types); index++ {
		fits = len(s.Types[index].Slots) == len(p.Types[index].Slots)
	}
	if fits {
		return s
	}
	s = &Schema{Types: make([]TypeSchema, len(p.Types))}
	for _, global := range p.Globals {
		s.Globals = append(s.Globals, Label{Name: global.Name, Type: p.TypeName(global.Type)})
	}
	for index, definition := range p.Types {
		for slot, t := range definition.Slots {
			s.Types[index].Slots = append(s.Types[index].Slots, Label{Name: fmt.Sprint(slot), Type: p.TypeName(t)})
		}
	}
	for index := range p.Impls {
		s.Impls = append(s.Impls, fmt.Sprint("impl ", index))
	}
	return s
}

// Fingerprint sums up a function's code. Neither its lines nor its place among the program's tables count.
func (p *Program) Fingerprint(f *Function) string {
	hash := sha256.New()
	describe := func(kind operand, value int64) any {
		switch kind {
		case typeOperand:
			return p.TypeName(Type(value))
		case stringIndex:
			return p.Strings[value]
		case dataIndex:
			return p.TypeName(p.Data[value].Type)
		case globalIndex:
			return p.Globals[value].Name
		case functionIndex:
			return p.Functions[value].Name
		case hostCallIndex:
			return p.HostCalls[value].Name
		case intrinsicIndex:
			return p.Intrinsics[value].Name
		case implIndex:
			return p.TypeName(p.Impls[value].Interface)
		}
		return value
	}
	for _, in := range f.Code {
		info := opTable[in.Op]
		fmt.Fprintln(hash, info.name, describe(info.a, in.A), describe(info.b, int64(in.B)))
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}
