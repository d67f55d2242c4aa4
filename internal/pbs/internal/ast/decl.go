// Package ast is the syntax tree: what was written, and where, with no meaning attached.
//
// Nothing changes a tree after parsing, so the checker may walk a generic method once for each type that uses it.
package ast

import "github.com/prometeu-go/prometeu/internal/pbs/internal/source"

// Node is anything that has a place in the source.
type Node interface{ Where() source.Span }

// Name is a word and its place. As an expression, it reads what the word names.
type Name struct {
	source.Span
	Text string
}

// File is a parsed source file.
type File struct {
	Source  *source.File
	Imports []*Import
	Decls   []*Decl
	// Skipped holds the words of the declarations that could not be read, any of which they may have declared.
	Skipped []string
	// Refused is set when nothing at all could be read.
	Refused bool
}

// Import is `import { A, B as C } from @space:path;`.
type Import struct {
	Names  []ImportedName
	Module Name // "@app:world/level"
}

// ImportedName is one name of an import. Alias repeats Name when there is no `as`.
type ImportedName struct {
	Name, Alias Name
	Used        bool // the alias occurs in the rest of the file
}

// DeclKind is the word that introduces a declaration, which is also how a barrel names it.
type DeclKind string

// The kinds.
const (
	FnDecl         DeclKind = "fn"
	ConstDecl      DeclKind = "const"
	GlobalDecl     DeclKind = "global"
	StructDecl     DeclKind = "struct"
	EnumDecl       DeclKind = "enum"
	ErrorDecl      DeclKind = "error"
	ServiceDecl    DeclKind = "service"
	HostDecl       DeclKind = "host"
	ContractDecl   DeclKind = "contract"
	CallbackDecl   DeclKind = "callback"
	ImplementsDecl DeclKind = "implements"
	// BuiltinDecl gives methods to a built-in type, and is for the standard library alone.
	BuiltinDecl DeclKind = "builtin"
)

// Decl is a top-level declaration. Its kind says which of the other fields it uses.
type Decl struct {
	Kind       DeclKind
	Name       Name // for implements, the contract
	Attributes []Attribute
	TypeParams []TypeParam // struct
	Type       Type        // const and global: the declared type, or nil; implements and builtin: the receiver
	Value      Expr        // const, global
	Fields     []Field     // struct, builtin
	Cases      []Case      // enum, error
	Func       *Func       // fn, callback
	Methods    []*Func     // struct, service, host, contract, implements, builtin
	// Damaged is set when a syntax error cut the declaration short.
	Damaged bool
}

// TypeParam is `T` or `T: Contract`.
type TypeParam struct {
	Name  Name
	Bound Type
}

// Case is a case of an enum or an error, with its payload if it has one.
type Case struct {
	Name
	Fields []Field
}

// Attribute is `[Name]` or `[Name(key = value, ...)]`.
type Attribute struct {
	Name Name
	Args []Labeled
}

// FindAttribute returns the attribute of that name, or nil.
func FindAttribute(attributes []Attribute, name string) *Attribute {
	for i := range attributes {
		if attributes[i].Name.Text == name {
			return &attributes[i]
		}
	}
	return nil
}

// Access says what code outside a struct may do with one of its fields.
type Access uint8

// The levels of access.
const (
	Private  Access = iota
	Readable        // pub
	Writable        // pub mut
)

// Field is a struct's field, a parameter, or a part of a tuple type, which may lack a name.
type Field struct {
	Name    Name
	Type    Type
	Access  Access
	Default Expr
}

// Func is a function or a method.
type Func struct {
	Name       Name
	Attributes []Attribute
	TypeParams []TypeParam
	Params     []Field
	Result     Type   // nil for void
	Body       *Block // nil after a bare signature
	// Damaged is set when a syntax error left a hole in the body, which is then not worth checking.
	Damaged bool
}

// BarrelEntry is a line of a mod.barrel, such as `pub fn spawn(x: int);`.
type BarrelEntry struct {
	Public    bool
	Kind      DeclKind
	Name      Name
	Signature *Func // picks one overload; nil for all
}

// Type is a type as written: a *Name or one of the nodes below.
type Type interface{ Node }

type (
	// ArrayType is `[T]`.
	ArrayType struct {
		source.Span
		Element Type
	}
	// MapType is `[K: V]`.
	MapType struct {
		source.Span
		Key, Value Type
	}
	// TupleType is `(a: T, b: U)`.
	TupleType struct {
		source.Span
		Parts []Field
	}
	// OptionalType is `optional T`.
	OptionalType struct {
		source.Span
		Value Type
	}
	// ResultType is `result<E> T`, where T may be left out.
	ResultType struct {
		source.Span
		Error, Value Type
	}
	// GenericType is `Pool<int>`.
	GenericType struct {
		source.Span
		Name Name
		Args []Type
	}
	// FuncType is `fn(T) -> U`: any callback with that signature. Its parameters may have names.
	FuncType struct {
		source.Span
		Func *Func
	}
)
