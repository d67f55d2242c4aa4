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
//	globals.go, lifecycle.go               constants, the order of initializers, and what runs at boot
//	body.go, branches.go, loops.go         statements, scopes and reachability
//	operand.go, expr.go, calls.go          expressions, conversions and overloads
//	build.go, fold.go                      the constructors of hir, which fold as they build
//	hints_names.go, hints_types.go         the wording of errors, which decides nothing
//
// A barrel is a module's mod.barrel file, which lists what its files share and what it exports.
package check

import (
	"fmt"
	"strings"

	"github.com/prometeu-go/prometeu/internal/pbs/catalog"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/load"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

// Limits that keep the compiler's own work in proportion to the source.
const (
	maxValueSlots = 64      // in one tuple, optional or result
	maxOverloads  = 64      // of one name
	maxDepth      = 10_000  // of an expression's tree, counting chains such as a + b + c and the constants it uses
	maxInstances  = 50_000  // methods of built-in types, each counted once for every type that uses it
	maxFolded     = 1 << 27 // bytes of strings and arrays that are computed at compile time
)

// checker holds what the whole program shares. The state of one function is a body, which embeds it.
type checker struct {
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
	// pending holds the functions whose bodies are to be checked.
	pending []*function
	// evaluating is the chain of constants that wait for each other.
	evaluating []*symbol

	// depth and folded count toward maxDepth and maxFolded.
	depth, folded int
	tooDeep       bool
}

// Program checks what a loader found. The result is nil if there is any error.
func Program(loader *load.Loader, assets []catalog.Asset, onAssetUse func(id int64)) *hir.Program {
	c := &checker{
		loader: loader, report: loader.Report,
		modules: map[*load.Module]*module{}, declared: map[*types.Type]*symbol{},
		implementations: map[implementation][]*hir.Function{}, builtinMethods: map[builtinMethod][]*function{},
	}
	c.nameAssets(assets, onAssetUse)
	var modules []*module
	for _, loaded := range loader.Modules {
		modules = append(modules, c.declareModule(loaded))
	}
	c.findFetch()
	program := c.lifecycle(modules)
	// Checking a body may add to the list, when it is the first to use a method of a built-in type.
	for i := 0; i < len(c.pending) && !c.report.Full(); i++ {
		c.checkFunction(c.pending[i])
	}
	if c.report.Failed() {
		return nil
	}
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
	span := at.Where()
	text := c.loader.Sources.File(span.Start).Slice(span)
	if len(text) > 40 || strings.Contains(text, "\n") {
		return "..."
	}
	if _, isBinary := at.(*ast.Binary); isBinary {
		return "(" + text + ")"
	}
	return text
}
