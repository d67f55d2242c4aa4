// Package pbs compiles PBS, Prometeu's language, to PBX bytecode.
//
// The stages are the packages under internal, in this order:
//
//	lex    text to tokens
//	parse  tokens to a syntax tree (ast)
//	load   finds the modules that the root reaches: the game's, and the standard library's (library)
//	check  resolves names and types, folds constants, and gives a small typed tree (hir)
//	tasks  rewrites the functions that can wait, so that a waiting task is data
//	emit   turns what the entrypoint reaches into PBX
//
// Every stage reports to one list (diag) and carries on after an error, so a build shows all that it can.
package pbs

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/catalog"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/check"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/emit"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/library"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/load"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/tasks"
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
	// OnAssetUse, if set, is told each asset that the source names.
	OnAssetUse func(id int64)
	// Hot builds a program that can take over from another in mid-game, and then sets only the globals that are new.
	Hot bool
	// Contracts give the @sdk: modules their services. Nil means the five built-in domains.
	Contracts []*contract.Contract
	// Testing builds a program that runs its [Test] functions, on a console that has TestDomain.
	Testing bool
	// Debugger is set by package debug.
	Debugger *Debugger
}

// Debugger changes a checked program before it is emitted, and is told where things went.
type Debugger struct {
	Instrument func(*hir.Program)
	Tables     *emit.Tables
}

// TestDomain is how @core:test talks to whoever runs the tests.
const TestDomain = "testing"

// Asset is what a program knows of an asset at compile time.
type Asset = catalog.Asset

// Program is a compiled game.
type Program struct {
	PBX     *pbx.Program
	Encoded []byte // as a cartridge holds it
	// Domains names, sorted, the domains that the program can reach: its default capabilities.
	Domains []string
	// Tests lists the [Test] functions of a build for Testing, by their numbers.
	Tests []Test
}

// Test is a [Test] function.
type Test struct {
	Name, File string
	Line       int
}

// Compile builds a program. It is nil exactly when the diagnostics hold an error.
func Compile(input Input) (*Program, Diagnostics) {
	sources, report := &source.Set{}, &diag.List{}
	return compile(input, sources, report), Describe(report, sources)
}

// Loader readies the first stage, for the compiler and for the tools beside it.
func (input Input) Loader(sources *source.Set, report *diag.List) *load.Loader {
	loader := &load.Loader{
		Files: input.Files, LoneFile: input.LoneFile, SourceRoot: Frontend().SourceRoot, Extension: Frontend().Extension,
		Library: library.Library{Contracts: input.Contracts}, Sources: sources, Report: report,
	}
	if input.Contracts == nil {
		loader.Library.Contracts = contract.Builtins()
	}
	loader.OnDemand = slices.ContainsFunc(input.Assets, func(asset Asset) bool { return asset.OnDemand > 0 })
	loader.Everything, loader.Testing = input.Testing, input.Testing
	return loader
}

func compile(input Input, sources *source.Set, report *diag.List) *Program {
	loader := input.Loader(sources, report)
	loader.Load()
	checked := check.Program(loader, check.Options{Assets: input.Assets, OnAssetUse: input.OnAssetUse,
		Testing: input.Testing, Debugging: input.Debugger != nil})
	if checked == nil {
		return nil
	}
	tasks.Rewrite(checked, report)
	if report.Failed() {
		return nil
	}
	if input.Hot {
		emit.Guard(checked)
	}
	if input.Debugger != nil {
		input.Debugger.Instrument(checked)
	}
	code, tables := emit.Program(checked, report)
	if input.Debugger != nil {
		*input.Debugger.Tables = tables
	}
	if report.Failed() {
		return nil
	}
	preferLatin1Text(code)
	// These are all the checks that the VM makes. Left to it, a fault of the compiler's would be a Trap, and blame the game.
	encoded := pbx.Encode(code)
	if err := errors.Join(pbx.Verify(code), pbx.CheckSize(encoded)); errors.Is(err, pbx.ErrLimit) {
		report.ReportPath("", diag.Limit, "%v", err)
		return nil
	} else if err != nil {
		report.ReportPath("", diag.Internal, "the compiler made bad bytecode: %v", err).Hint("this is a bug in Prometeu, not in the game")
		return nil
	}
	program := &Program{PBX: code, Encoded: encoded}
	for _, call := range code.HostCalls {
		program.Domains = append(program.Domains, call.Module)
	}
	slices.Sort(program.Domains)
	program.Domains = slices.Compact(program.Domains)
	if !input.Testing && slices.Contains(program.Domains, TestDomain) {
		report.ReportPath("", diag.Misplaced, "the game itself calls `Test`, which is only for `[Test]` functions")
		return nil
	}
	program.Domains = slices.DeleteFunc(program.Domains, func(domain string) bool { return domain == TestDomain })
	for _, test := range checked.Tests {
		program.Tests = append(program.Tests, Test{test.Name, test.File.Name, test.File.Line(test.At.Start)})
	}
	return program
}
