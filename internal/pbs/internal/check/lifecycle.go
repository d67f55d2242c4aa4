package check

import (
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/library"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

// The attributes that mark a program's lifecycle.
const (
	initMark  = "Init"
	frameMark = "Frame"
	testMark  = "Test"
)

// lifecycle finds the [Frame] function and lists what runs at boot. The modules are in boot order, the root last.
func (c *checker) lifecycle(modules []*module) *hir.Program {
	booted := c.booted(modules)
	program, globals := &hir.Program{Tasks: c.findTasks(booted)}, map[*module][]*symbol{}
	if !c.report.Full() {
		globals = c.orderGlobals(modules)
	}
	frame := c.findFrame(modules)
	var last []*hir.Function
	for _, m := range booted {
		program.Boot = append(program.Boot, initializers(globals[m])...)
		for _, f := range m.files {
			if frame != nil && frame.file == f {
				last = c.findInit(f)
			} else {
				program.Boot = append(program.Boot, c.findInit(f)...)
			}
		}
		for s := range m.symbols() {
			if s.function != nil && !m.Library {
				s.function.Exported = s.visibility == exported || s.marked(initMark) || s.marked(frameMark)
			}
		}
	}
	program.Boot = append(program.Boot, last...)
	if frame != nil && frame.function != nil {
		program.Frame = &frame.function.Function
	}
	if tests := c.findTests(modules); c.Testing && !c.report.Failed() {
		c.driveTests(program, modules, tests)
	}
	if c.Debugging {
		program.Names = listNames(modules)
	}
	return program
}

func (c *checker) findTasks(modules []*module) *hir.Tasks {
	index := slices.IndexFunc(modules, func(m *module) bool { return m.Path == library.Tasks })
	if index < 0 {
		return nil
	}
	all := modules[index].all
	named := func(name string) *hir.Function { return &all[name][0].function.Function }
	return &hir.Tasks{
		Wait: &all["Task"][0].statics["wait"][0].Function, Sleep: named("sleep"), Begin: named("begin"), Resume: named("resume_due"),
		Paused: all["Paused"][0].typ,
	}
}

func (c *checker) findFrame(modules []*module) *symbol {
	root := c.modules[c.loader.Root]
	var frame *symbol
	damaged := false
	for _, m := range slices.Backward(modules) {
		damaged = damaged || m.MayHide(frameMark)
		for s := range m.symbols() {
			if !c.isLifecycle(s, frameMark) {
				continue
			}
			mark := ast.FindAttribute(s.Attributes, frameMark).Name
			if frame != nil {
				c.fail(mark, diag.ManyFrames, "a program has one `[Frame]` function, and this is a second").
					Hint("the first is at %s; call this one from it", c.place(frame.Name))
				continue
			}
			if frame = s; m != root {
				c.fail(mark, diag.FrameNotInRoot, "the `[Frame]` function must be in the root module").
					Hint("move it to a file directly in %s/", root.Folder)
			}
		}
	}
	if frame == nil && !damaged {
		c.reportNoFrame(root)
	}
	return frame
}

func (c *checker) reportNoFrame(root *module) {
	const message = "this program has no `[Frame]` function"
	for s := range root.symbols() {
		if slices.ContainsFunc(s.Attributes, func(attribute ast.Attribute) bool {
			return strings.EqualFold(attribute.Name.Text, frameMark)
		}) {
			return
		}
	}
	for _, usual := range []string{"frame", "update", "_update", "draw", "_draw", "main"} {
		if found := root.all[usual]; len(found) > 0 && found[0].Kind == ast.FnDecl {
			c.fail(found[0].Name, diag.NoFrame, message).Hint("to run `%s` 60 times a second, write `[Frame]` on the line above it", usual)
			return
		}
	}
	start := root.files[0].tree.Source.Base
	c.fail(source.Span{Start: start, End: start}, diag.NoFrame, message).Hint("add `[Frame] fn frame() { }`; it runs 60 times a second")
}

// findInit returns the file's [Init] function, if it has one.
func (c *checker) findInit(f *file) []*hir.Function {
	var first *symbol
	for _, s := range f.symbols {
		switch {
		case !c.isLifecycle(s, initMark):
		case first == nil:
			first = s
		default:
			c.fail(ast.FindAttribute(s.Attributes, initMark).Name, diag.ManyInits,
				"a file has at most one `[Init]` function, and this is a second").
				Hint("the first is at %s; call this one from it", c.place(first.Name))
		}
	}
	if first == nil || first.function == nil {
		return nil
	}
	return []*hir.Function{&first.function.Function}
}

// isLifecycle tells whether s is a function with that mark, and checks its signature if so.
func (c *checker) isLifecycle(s *symbol, mark string) bool {
	if s.Kind != ast.FnDecl || !s.marked(mark) {
		return false
	}
	if f := s.function; f != nil && (len(f.signature.Params) > 0 || f.isGeneric() || f.Result != types.Void) {
		c.fail(s.Name, diag.LifecycleSignature, "a function marked `[%s]` takes nothing and returns nothing", mark).
			Hint("write `fn %s()`, and keep state in globals; every frame is 1/60 of a second", s.Name.Text)
	}
	return true
}
