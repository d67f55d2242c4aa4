// Package types describes the types of PBS values.
//
// A declared type (struct, enum, contract, callback) is made once, where it is declared. The others are made by a
// Table, which gives the same pointer for the same parts. The names of a tuple's parts are for reading it and don't
// tell types apart, so types are compared with Same.
package types

import (
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// Kind is the sort of a type.
type Kind uint8

// The kinds.
const (
	KindInvalid Kind = iota
	KindVoid
	KindInt
	KindFloat
	KindBool
	KindStr
	KindBytes
	KindAsset
	KindEnum // a declared error is an enum too
	KindStruct
	KindArray
	KindMap
	KindTuple
	KindOptional
	KindResult
	KindContract
	KindCallback
	KindUnion // an enum with payloads: a record of its case's number, and then the fields of every case, each Loose
	KindLoose // room for a value that may not be there, with nothing to say whether it is; no program can name it
)

// Type is a type. Its kind says which of the other fields it uses.
type Type struct {
	Kind    Kind
	Name    string   // of a basic or a declared type
	Element *Type    // what an array, a map, an optional or a result holds
	Key     *Type    // of a map
	Error   *Type    // of a result
	Fields  []Field  // of a struct or a tuple, and of the record behind a map
	Cases   []string // of an enum
	Methods []Method // of a contract; a callback has one
	// Defaults has those of a struct's fields, by name.
	Defaults map[string]pbx.Default
	// Structure is the nameless callback type that has a declared callback's signature.
	Structure *Type
	// Payloads holds the fields of each case of a union.
	Payloads [][]Field
	// Args holds the types that an instance of a generic struct was made for.
	Args []*Type

	IsError  bool // an enum made by `declare error`
	IsStatus bool // an enum that is not to be ignored
	Unboxed  bool // a struct that is only a name for its one int field

	// Slots and Depth measure the type, so that the checker can keep it within limits.
	Slots, Depth int
	unlabeled    *Type
}

// Field is a struct's field, a tuple's part or a parameter.
type Field struct {
	Name string
	Type *Type
}

// Method is a function's name and signature.
type Method struct {
	Name   string
	Params []Field
	Result *Type
}

// The basic types. Invalid is the type of whatever was reported as wrong, and is accepted everywhere.
var (
	Invalid = &Type{Kind: KindInvalid, Name: "?"}
	Void    = &Type{Kind: KindVoid, Name: "void"}
	Int     = &Type{Kind: KindInt, Name: "int", Slots: 1}
	Float   = &Type{Kind: KindFloat, Name: "float", Slots: 1}
	Bool    = &Type{Kind: KindBool, Name: "bool", Slots: 1}
	Str     = &Type{Kind: KindStr, Name: "str", Slots: 1}
	Bytes   = &Type{Kind: KindBytes, Name: "bytes", Slots: 1}
	Asset   = &Type{Kind: KindAsset, Name: "Asset", Slots: 1}
)

// Declare makes a new struct, enum, contract or callback, for the caller to fill in.
func Declare(kind Kind, name string) *Type { return &Type{Kind: kind, Name: name, Slots: 1} }

// Unlabeled returns t with no names on the parts of any tuple in it.
func (t *Type) Unlabeled() *Type {
	if t == nil || t.unlabeled == nil {
		return t
	}
	return t.unlabeled
}

// Same tells whether a value of one type is a value of the other.
func Same(a, b *Type) bool { return a.Unlabeled() == b.Unlabeled() }

// SameParams tells whether two lists have the same types, whatever their names.
func SameParams(a, b []Field) bool {
	return slices.EqualFunc(a, b, func(x, y Field) bool { return Same(x.Type, y.Type) })
}

// IsReference tells whether a value is one pointer into the heap.
func (t *Type) IsReference() bool {
	switch t.Kind {
	case KindStr, KindBytes, KindArray, KindMap, KindContract, KindCallback, KindUnion:
		return true
	}
	return t.Kind == KindStruct && !t.Unboxed
}

// FieldIndex returns the position of a field or a part, or -1.
func (t *Type) FieldIndex(name string) int {
	return slices.IndexFunc(t.Fields, func(field Field) bool { return field.Name == name })
}

// CountSlots adds up the slots of a list of fields.
func CountSlots(fields []Field) int {
	count := 0
	for _, field := range fields {
		count += field.Type.Slots
	}
	return count
}

// String writes the type as a program would.
func (t *Type) String() string {
	var text spelling
	text.typ(t)
	return text.String()
}

// String writes the signature as a program would.
func (m Method) String() string {
	var text spelling
	text.method(m)
	return text.String()
}

// Instance names a generic declaration for some types, as in "Pool<int>".
func Instance(name string, args []*Type) string {
	var text spelling
	for i, arg := range args {
		if i > 0 {
			text.WriteString(", ")
		}
		text.typ(arg)
	}
	if text.Len() > 2*longestSpelling {
		return name + "<...>"
	}
	return name + "<" + text.String() + ">"
}

// Loose returns room for a value of type t.
func Loose(t *Type) *Type { return &Type{Kind: KindLoose, Element: t, Slots: t.Slots} }

// spelling stops early, because types that share parts can be exponentially long as text.
type spelling struct{ strings.Builder }

const longestSpelling = 240

func (s *spelling) typ(t *Type) {
	switch {
	case t.Name != "":
		s.WriteString(t.Name)
	case s.Len() > longestSpelling:
		s.WriteString("...")
	case t.Kind == KindArray, t.Kind == KindMap:
		s.WriteString("[")
		if t.Key != nil {
			s.typ(t.Key)
			s.WriteString(": ")
		}
		s.typ(t.Element)
		s.WriteString("]")
	case t.Kind == KindTuple:
		s.fields(t.Fields)
	case t.Kind == KindLoose:
		s.typ(t.Element)
	case t.Kind == KindOptional:
		s.WriteString("optional ")
		s.typ(t.Element)
	case t.Kind == KindResult:
		s.WriteString("result<" + t.Error.Name + ">")
		if t.Element != Void {
			s.WriteString(" ")
			s.typ(t.Element)
		}
	default:
		s.method(t.Methods[0])
	}
}

func (s *spelling) method(m Method) {
	s.WriteString(m.Name)
	s.fields(m.Params)
	if m.Result != Void {
		s.WriteString(" -> ")
		s.typ(m.Result)
	}
}

func (s *spelling) fields(fields []Field) {
	s.WriteString("(")
	for i, field := range fields {
		if i > 0 {
			s.WriteString(", ")
		}
		if s.Len() > longestSpelling {
			s.WriteString("...")
			break
		}
		if field.Name != "" {
			s.WriteString(field.Name + ": ")
		}
		s.typ(field.Type)
	}
	s.WriteString(")")
}
