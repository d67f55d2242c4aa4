package lex

import "github.com/prometeu-go/prometeu/internal/pbs/internal/source"

// Kind is the kind of a token.
type Kind uint8

// The kinds. Only words that would make the grammar ambiguous are keywords; the others are a Name.
const (
	EOF     Kind = iota
	Invalid      // text that the lexer has already reported
	Name
	Int
	Float
	String       // "text"
	StringHead   // "text\{
	StringMiddle // }text\{
	StringTail   // }text"
	Format       // :.2 at the end of an insertion

	As
	Break
	Continue
	Declare
	Else
	False
	Fn
	For
	If
	Implements
	Import
	Let
	New
	Return
	Switch
	This
	True
	While

	LeftParen
	RightParen
	LeftBracket
	RightBracket
	LeftBrace
	RightBrace
	Comma
	Semicolon
	Colon
	Dot
	Arrow
	At
	Assign
	Compound // +=, -= and the like; Token.Operator says which
	Not
	Tilde

	Star
	Slash
	Percent
	Plus
	Minus
	ShiftLeft
	ShiftRight
	Ampersand
	Caret
	Pipe
	Equal
	NotEqual
	Less
	LessEqual
	Greater
	GreaterEqual
	And
	Or

	// These mean nothing in PBS. They are tokens so that the parser can say what to write instead.
	Question
	DotDot
	FatArrow
	Hash
	Increment // ++ or --; Token.Operator says which
)

var spellings = [...]string{
	As: "as", Break: "break", Continue: "continue", Declare: "declare", Else: "else", False: "false", Fn: "fn",
	For: "for", If: "if", Implements: "implements", Import: "import", Let: "let", New: "new", Return: "return",
	Switch: "switch", This: "this", True: "true", While: "while",

	LeftParen: "(", RightParen: ")", LeftBracket: "[", RightBracket: "]", LeftBrace: "{", RightBrace: "}",
	Comma: ",", Semicolon: ";", Colon: ":", Dot: ".", Arrow: "->", At: "@", Assign: "=", Not: "!", Tilde: "~",

	Star: "*", Slash: "/", Percent: "%", Plus: "+", Minus: "-", ShiftLeft: "<<", ShiftRight: ">>", Ampersand: "&",
	Caret: "^", Pipe: "|", Equal: "==", NotEqual: "!=", Less: "<", LessEqual: "<=", Greater: ">",
	GreaterEqual: ">=", And: "&&", Or: "||",

	Question: "?", DotDot: "..", FatArrow: "=>", Hash: "#", Increment: "",
}

// String returns the spelling of a keyword or a punctuation mark.
func (k Kind) String() string { return spellings[k] }

// IsComparison tells whether k is one of == != < <= > >=.
func (k Kind) IsComparison() bool { return Equal <= k && k <= GreaterEqual }

func wordKind(word string) Kind {
	switch word {
	case "and":
		return And
	case "or":
		return Or
	case "not":
		return Not
	}
	for kind := As; kind <= While; kind++ {
		if spellings[kind] == word {
			return kind
		}
	}
	return Name
}

// Token is one word, literal or punctuation mark.
type Token struct {
	source.Span
	Kind       Kind
	Operator   Kind // of a Compound or an Increment
	Word       bool // a name or a keyword, which may follow a dot
	StartsLine bool
	Literal    int32 // for a piece of a string, its index in Result.Strings
}

// IsKeyword tells whether a word can't be used as a name.
func IsKeyword(word string) bool { return wordKind(word) != Name }
