package pbx

import "strings"

// Type is the type of one slot: a built-in type, or an entry of Program.Types. Declared types are nominal, so two
// entries with the same shape are still two types.
type Type int32

// The built-in types.
const (
	Void  Type = iota // no slot at all; legal only as Impl.Context
	Int               // 64 bits, wrapping
	Float             // IEEE 754 double
	Bool
	Str   // a reference to immutable bytes
	Bytes // a reference to a mutable buffer of fixed length

	firstDeclared
)

const nullableBit Type = 1 << 30

// Declared returns the type that entry index of Program.Types declares.
func Declared(index int) Type { return firstDeclared + Type(index) }

// Index is the inverse of Declared. It is negative for a built-in type.
func (t Type) Index() int { return int(t.NonNull() - firstDeclared) }

// IsReference tells whether t is str, bytes or a declared type. Only those have a nullable form.
func (t Type) IsReference() bool { return t.NonNull() >= Str }

// Nullable returns the type that holds a t or null. A t may be used wherever that is expected.
func (t Type) Nullable() Type { return t | nullableBit }

// NonNull is the inverse of Nullable.
func (t Type) NonNull() Type { return t &^ nullableBit }

// IsNullable tells whether t holds null.
func (t Type) IsNullable() bool { return t&nullableBit != 0 }

// AssignableTo tells whether a t may be used where a target is expected.
func (t Type) AssignableTo(target Type) bool { return t == target || t.Nullable() == target }

// Kind is the shape of a declared type.
type Kind uint8

// The shapes.
const (
	Record    Kind = iota + 1 // fixed slots
	Array                     // a growable run of elements, each of one or more slots
	Interface                 // an Impl and its context; a callback is an interface with one method
)

// TypeDef declares a type. It may refer to any declared type, itself included.
type TypeDef struct {
	Kind    Kind
	Name    string      // for messages and disassembly; need not be unique
	Slots   []Type      // a record's fields, or the slots of one array element
	Methods []Signature // an interface's methods, without the context
}

// Definition returns the declaration of t, or nil if it has none.
func (p *Program) Definition(t Type) *TypeDef {
	if index := t.Index(); index >= 0 && index < len(p.Types) {
		return &p.Types[index]
	}
	return nil
}

var builtinTypeNames = [...]string{Void: "void", Int: "int", Float: "float", Bool: "bool", Str: "str", Bytes: "bytes"}

// TypeName returns the name of t, for messages.
func (p *Program) TypeName(t Type) string {
	name := "an undeclared type"
	if definition := p.Definition(t); definition != nil {
		name = definition.Name
	} else if base := t.NonNull(); base >= Void && base < firstDeclared {
		name = builtinTypeNames[base]
	}
	if t.IsNullable() {
		name += "?"
	}
	return name
}

// TypeNames returns a list of types as "(int, str)", for messages.
func (p *Program) TypeNames(types []Type) string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = p.TypeName(t)
	}
	return "(" + strings.Join(names, ", ") + ")"
}
