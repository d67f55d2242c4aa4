// Package pbs compiles PBS, Prometeu's language, to PBX bytecode.
//
// The stages are the packages under internal, in this order:
//
//	lex    text to tokens
//	parse  tokens to a syntax tree (ast)
//	load   finds the modules that the root reaches: the game's, and the standard library's (library)
//	check  resolves names and types, folds constants, and gives a small typed tree (ir)
//	emit   turns what the entrypoint reaches into PBX
//
// Every stage reports to one list (diag) and carries on after an error, so a build shows all that it can.
package pbs

import (
	"io/fs"

	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

// FrontendSpec describes a language to the build. It has no say in the entrypoint: the compiler alone chooses that.
type FrontendSpec struct {
	ID         string
	Extension  string // of a source file, with its dot
	SourceRoot string // the folder of a project that holds its root module
}

// Frontend describes PBS.
func Frontend() FrontendSpec { return FrontendSpec{ID: "pbs", Extension: ".pbs", SourceRoot: "src"} }

// Input is what a build reads.
type Input struct {
	// Files is the project's folder, with the sources under Frontend().SourceRoot.
	Files fs.FS
	// LoneFile, if set, is a path in Files: that one file is the whole program.
	LoneFile string
	// Assets are in pack order: the first has id 1.
	Assets []Asset
	// Contracts give the @sdk: modules their services.
	Contracts []*contract.Contract
}

// Asset is what a program knows of an asset at compile time.
type Asset struct {
	Name                  string // dotted, as in "sfx.big_jump"
	Kind                  string
	Width, Height         int // of an image, in pixels
	TileWidth, TileHeight int // of an image's sprites; 0 for the whole image
}

// Program is a compiled game.
type Program struct {
	PBX *pbx.Program
	// Domains names, in order, the domains that the program can reach: its default capabilities.
	Domains []string
}

// Compile builds a program. It is nil exactly when the diagnostics hold an error.
func Compile(input Input) (*Program, Diagnostics) {
	return nil, Diagnostics{{Severity: Error, Code: "E_INTERNAL", Message: "this build has the compiler's interface but not its stages"}}
}
