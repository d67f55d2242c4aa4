package check

import (
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

// constant returns a constant's value, and computes it on first use.
func (c *checker) constant(s *symbol) hir.Expr {
	switch {
	case s.Damaged:
		return invalid
	case s.progress == finished:
		return s.value
	case s.progress == visiting:
		c.reportCycle(c.evaluating, s)
		return invalid
	}
	s.progress, c.evaluating = visiting, append(c.evaluating, s)
	b := c.newBody(scope{file: s.file}, s.Name.Text)
	b.initializes = s
	if s.Type == nil {
		s.value = b.value(s.Value)
	} else {
		s.value = b.valueAs(s.Value, c.resolveValueType(b.scope, s.Type))
	}
	if !hir.IsConstant(s.value) {
		entry := c.fail(s.Value, diag.NotConstant, "the value of `%s` can't be computed at compile time", s.Name.Text)
		entry.Hint("a constant is made of literals, operators, arrays, tuples and other constants; " +
			"for anything else, write `declare global`")
		if c.folded > maxFolded {
			entry.Code = diag.Limit
			entry.Hint("the program's constants are larger than the limit of %d MiB", maxFolded>>20)
		}
		s.value = invalid
	}
	s.progress, c.evaluating = finished, c.evaluating[:len(c.evaluating)-1]
	return s.value
}

// reportCycle reports that s, which is somewhere on the trail, is needed again at its end.
func (c *checker) reportCycle(trail []*symbol, s *symbol) {
	if s.inCycle || c.report.Full() {
		return
	}
	s.inCycle = true
	var cycle []string
	for _, link := range trail[slices.Index(trail, s):] {
		cycle = append(cycle, link.Name.Text)
	}
	c.failCycle(s, cycle)
}

func (c *checker) failCycle(s *symbol, cycle []string) {
	entry := c.fail(s.Name, diag.InitializerCycle, "the value of `%s` depends on itself: %s", s.Name.Text, diag.Chain(cycle))
	if s.Kind == ast.GlobalDecl {
		entry.Hint("start one of them with a plain value, and set it in an `[Init]` function")
	}
}

// variable returns a global. One with no type has its initializer checked on first use.
func (c *checker) variable(s *symbol) hir.Expr {
	if s.value == nil {
		c.checkInitializer(s)
	}
	if s.value == nil {
		return invalid
	}
	return s.value
}

func (c *checker) checkInitializer(s *symbol) {
	if s.progress == visiting {
		c.reportCycle(c.evaluating, s)
	}
	if s.progress != unvisited {
		return
	}
	s.progress, c.evaluating = visiting, append(c.evaluating, s)
	b := c.newBody(scope{file: s.file}, s.Name.Text)
	if b.initializes = s; s.Type != nil {
		s.initial = b.valueAs(s.Value, s.typ)
	} else {
		s.initial = b.value(s.Value)
		s.typ = s.initial.Type()
		s.value = &hir.Global{Typed: hir.Of(s.typ), Name: s.Name.Text, Module: s.file.module.Path}
	}
	b.finish()
	s.progress, c.evaluating = finished, c.evaluating[:len(c.evaluating)-1]
}

// checkVariables checks a module's constants and the initializers of its globals.
func (c *checker) checkVariables(m *module) {
	for s := range m.symbols() {
		switch {
		case s.Damaged || c.report.Full():
		case s.Kind == ast.ConstDecl:
			c.constant(s)
		case s.Kind == ast.GlobalDecl:
			c.checkInitializer(s)
		}
	}
}

// initializers returns the code that sets globals, in that order. That code is in visible functions, so that a Trap in
// it names the game's line.
func initializers(globals []*symbol) (functions []*hir.Function) {
	for _, s := range globals {
		if file := s.file.tree.Source; len(functions) == 0 || functions[len(functions)-1].File != file {
			functions = append(functions, &hir.Function{Name: "globals", At: s.Name.Span, File: file,
				Hidden: s.file.module.Library, Result: types.Void})
		}
		current := functions[len(functions)-1]
		current.Body = append(current.Body, &hir.Line{At: s.Name.Start}, &hir.Assign{Place: s.value, Value: s.initial})
	}
	return functions
}
