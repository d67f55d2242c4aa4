// Package check gives a program its meaning: it resolves names, checks types, folds constants, and builds the hir.
//
// Declarations come first, a module at a time and imports before importers, so that their order in a file never
// matters. Then come initializers and function bodies, each walked once.
//
// Types flow upward only. An expression that takes its type from where it is used, such as [] or none, stays untyped
// until then (operand.go). Whatever is wrong becomes a value of type Invalid, which every rule accepts in silence.
//
// The checker also desugars: it is the last stage that knows of switch, handle, maps or interpolation. Read it in this
// order:
//
//	symbols.go, declare.go, typenames.go   top-level names, types and signatures
//	globals.go, order.go, lifecycle.go     constants, the order of initializers, and what runs at boot
//	body.go, branches.go, loops.go         statements, scopes and reachability
//	operand.go, expr.go, calls.go          expressions and conversions
//	overloads.go, defaults.go              matching arguments to parameters
//	closures.go, generics.go, unions.go    what each of those becomes; reflect.go has the library's view of types
//	build.go, fold.go                      the constructors of hir, which fold as they build
//	index.go, tests.go, debugging.go       what the tools beside the compiler need
//	hints_names.go, hints_types.go         the wording of errors, which decides nothing
//
// A barrel is a module's mod.barrel file, which lists what its files share and what it exports.
package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/internal/pbs/catalog"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/load"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

// Limits that keep the compiler's own work in proportion to the source.
const (
	maxValueSlots  = 64      // in one tuple, optional or result
	maxOverloads   = 64      // of one name
	maxDepth       = 10_000  // of an expression's tree, counting chains such as a + b + c and the constants it uses
	maxInstances   = 50_000  // generic functions and structs, and methods of built-in types, once for each use with other types
	maxGenerations = 1000    // instances, each of which needs the next
	maxFolded      = 1 << 27 // bytes of strings and arrays that are computed at compile time
)

// Options is what a check is given beside the source.
type Options struct {
	Assets     []catalog.Asset
	OnAssetUse func(id int64)
	// Testing has the program run its [Test] functions (tests.go). Debugging has it list its Names.
	Testing, Debugging bool
	// Index, if set, is filled in.
	Index *Index
	// Only, if set, is the one file whose code is checked, against the declarations of all. There is then no program.
	Only *source.File
}

// checker holds what the whole program shares. The state of one function is a body, which embeds it.
type checker struct {
	Options
	loader *load.Loader
	report *diag.List
	table  types.Table

	modules  map[*load.Module]*module
	builtins *module
	assets   assetNames
	// declared leads from a declared type back to its declaration.
	declared map[*types.Type]*symbol
	// implementations holds a struct's functions for a contract, in the contract's order.
	implementations map[implementation][]*hir.Function
	// builtinMethods holds the methods of built-in types, made when a type first uses each name.
	builtinMethods map[builtinMethod][]*function
	instances      map[instanceKey]*function
	// atEnd holds the checks that must wait until all is declared.
	atEnd []func()
	// lint holds the warnings that are shown only if there is no error, which may be their cause.
	lint []*diag.Entry
	// literalsAreInts is set while an int literal may not stand for a float.
	literalsAreInts bool
	// pending holds the functions whose bodies are to be checked.
	pending, templates []*function
	// evaluating is the chain of constants that wait for each other.
	evaluating []*symbol

	// depth and folded count toward maxDepth and maxFolded.
	depth, folded int
	// instanceCount and structDepth count toward maxInstances and maxGenerations.
	instanceCount, structDepth int
	tooDeep                    bool
}

// Program checks what a loader found. The result is nil if there is any error.
func Program(loader *load.Loader, options Options) *hir.Program {
	c := &checker{
		Options: options, loader: loader, report: loader.Report,
		modules: map[*load.Module]*module{}, declared: map[*types.Type]*symbol{},
		implementations: map[implementation][]*hir.Function{}, builtinMethods: map[builtinMethod][]*function{},
		instances: map[instanceKey]*function{},
	}
	c.nameAssets(options.Assets, options.OnAssetUse)
	var modules []*module
	for _, loaded := range loader.Modules {
		modules = append(modules, c.declareModule(loaded))
	}
	c.findFetch()
	if c.Index != nil && c.Index.Focus == 0 {
		c.indexDeclarations(modules)
	}
	// Templates come before their instances, so that a mistake of a template's own is shown in it.
	for _, f := range c.templates {
		c.checkFunction(f)
	}
	for _, m := range modules {
		if c.Only == nil || slices.ContainsFunc(m.Files, func(f *ast.File) bool { return f.Source == c.Only }) {
			c.checkVariables(m)
		}
	}
	// Checking a body may add to the lists, when it is the first to use an instance.
	for checked := 0; (checked < len(c.pending) || len(c.atEnd) > 0) && !c.report.Full(); {
		if len(c.atEnd) > 0 {
			check := c.atEnd[0]
			c.atEnd = c.atEnd[1:]
			check()
		} else if f := c.pending[checked]; f.origin.Start != 0 {
			c.blaming(f.origin, f.Name, func() { c.checkFunction(f) })
			checked++
		} else {
			c.checkFunction(f)
			checked++
		}
	}
	if c.Only != nil {
		if !c.report.Failed() {
			c.reportLint(modules)
		}
		return nil
	}
	program := c.lifecycle(modules)
	if c.report.Failed() {
		return nil
	}
	c.reportLint(modules)
	return program
}

// fail reports an error and returns, so that checking goes on. The caller adds hints to the entry, and uses invalid as
// its value.
func (c *checker) fail(at ast.Node, code diag.Code, format string, args ...any) *diag.Entry {
	return c.report.Report(at.Where(), code, format, args...)
}

// place writes where a name was declared, for a message about another place.
func (c *checker) place(at ast.Node) string {
	start := at.Where().Start
	file := c.loader.Sources.File(start)
	return fmt.Sprintf("%s:%d", file.Name, file.Line(start))
}

// quote returns the source of a node, for a hint to repeat, or a stand-in if that is long.
func (c *checker) quote(at ast.Node) string {
	text := c.quoteBare(at)
	if _, isBinary := at.(*ast.Binary); isBinary && text != "..." {
		return "(" + text + ")"
	}
	return text
}

// quoteBare is quote for a place that needs no parentheses.
func (c *checker) quoteBare(at ast.Node) string {
	span := at.Where()
	text := c.loader.Sources.File(span.Start).Slice(span)
	if len(text) > 40 || strings.Contains(text, "\n") {
		return "..."
	}
	return text
}
