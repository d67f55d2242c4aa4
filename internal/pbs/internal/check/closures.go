package check

import (
	"fmt"
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// A closure is a function bound to a record of what it captures. A variable that nothing assigns is copied into that
// record. Any other lives in a cell of its own, which the record points to.

// unit is a function or an initializer, with the closures in it. What they share is known only when all of it is checked.
type unit struct {
	name      string
	functions []*hir.Function
	closures  []*closure
	lets      []*variable
	assigned  map[*hir.Local]bool
	// fixed holds, for each variable that can't be assigned, the reason.
	fixed map[*hir.Local]string
	// names counts the uses of each name that the compiler makes up, so that it depends on nothing outside the unit.
	names map[string]int

	// origin is the call that first needed this instance of generic code, and generation counts the instances between.
	origin     source.Span
	generation int
	isTemplate bool // generic code that is checked for no types in particular, and never runs
}

func (u *unit) uniqueName(name string) string {
	if u.names[name]++; u.names[name] > 1 {
		return fmt.Sprintf("%s#%d", name, u.names[name])
	}
	return name
}

// closure is checked once its parameters' types are known. What it returns stays untyped until its use is known too.
type closure struct {
	*body
	written  *ast.Closure
	outer    *body
	checked  bool
	captured []*hir.Local
	captures map[*hir.Local]bool
	returned []operand
	returns  []*hir.Return
	runsOff  bool // some path gets to its end with no value
	bind     *hir.Bind
}

// use reads a variable, through every closure between here and its declaration.
func (b *body) use(v *variable) *hir.Local {
	v.used = true
	for at := b; at != v.owner && !at.closure.captures[v.local]; at = at.closure.outer {
		at.closure.captures[v.local], at.closure.captured = true, append(at.closure.captured, v.local)
	}
	return v.local
}

func (b *body) closureLiteral(written *ast.Closure) *untyped {
	inner := &body{checker: b.checker, scope: b.scope, unit: b.unit, owner: b.owner, reachable: true,
		variables: map[string]*variable{}, ended: map[string]*variable{}}
	c := &closure{body: inner, written: written, outer: b, captures: map[*hir.Local]bool{}}
	inner.closure = c
	inner.function = &function{decl: written.Func, Function: hir.Function{
		Name: b.uniqueName(b.unit.name + ".fn"), At: written.Func.Name.Span, File: b.file.tree.Source, Hidden: b.file.module.Library,
	}}
	// The block that it stands in may have ended by the time that it is checked.
	for _, word := range written.Words {
		if v := b.variables[word]; v != nil {
			inner.variables[word] = v
		}
	}
	params := make([]types.Field, len(written.Func.Params))
	for i, param := range written.Func.Params {
		if params[i].Name = param.Name.Text; param.Type != nil {
			params[i].Type = b.resolveValueType(b.scope, param.Type)
		}
	}
	if written.Func.Result != nil {
		c.function.Result = b.resolveType(b.scope, written.Func.Result)
	}
	c.function.signature.Params = params
	literal := &untyped{
		what: "this closure", hint: "write its types, as in `fn(x: int) -> int { ... }`",
		accepts: isKind(types.KindCallback), fits: c.fitsCallback, build: c.build, resultFor: c.resultFor,
	}
	if !slices.ContainsFunc(params, func(param types.Field) bool { return param.Type == nil }) {
		if result := c.resultFor(params); result != nil {
			literal.defaultType = b.callbackType(b.scope, written, types.Method{Params: params, Result: result})
		}
	}
	return literal
}

func (c *closure) takes(params []types.Field) bool {
	return slices.EqualFunc(c.function.signature.Params, params, func(own, given types.Field) bool {
		return own.Type == nil || types.Same(own.Type, given.Type)
	})
}

func (c *closure) fitsCallback(t *types.Type) bool {
	switch wanted := t.Methods[0]; {
	case !c.takes(wanted.Params):
		return false
	case c.function.Result != nil:
		return types.Same(c.function.Result, wanted.Result)
	case !c.checked:
		return true
	case wanted.Result == types.Void:
		return c.result() == types.Void
	default:
		return len(c.returned) > 0 && c.allFit(c.returned, wanted.Result)
	}
}

// resultFor checks the body, if it takes those parameters, and returns the type that it gives or nil.
func (c *closure) resultFor(params []types.Field) *types.Type {
	if !c.takes(params) {
		return nil
	}
	if !c.checked {
		c.check(params)
	}
	return c.result()
}

func (c *closure) result() *types.Type {
	switch {
	case c.function.Result != nil:
		return c.function.Result
	case len(c.returned) == 0:
		return types.Void
	}
	return commonType(c.returned)
}

func (c *closure) check(params []types.Field) {
	f := c.function
	c.checked = true
	c.functions = append(c.functions, &f.Function)
	for i := range f.signature.Params {
		param := &f.signature.Params[i]
		if param.Type == nil {
			param.Type = params[i].Type
		}
		f.Params = append(f.Params, c.declare(f.decl.Params[i].Name, param.Type))
	}
	f.Body = c.block(f.decl.Body, func(tail ast.Expr, _ *ast.Block) []hir.Stmt {
		if tail == nil {
			return nil
		}
		return []hir.Stmt{&hir.Line{At: tail.Where().Start}, c.returnLater(c.expression(tail))}
	})
	c.runsOff = c.reachable
}

func (c *closure) returnLater(value operand) hir.Stmt {
	c.returned, c.returns, c.reachable = append(c.returned, value), append(c.returns, &hir.Return{}), false
	return c.returns[len(c.returns)-1]
}

func (c *closure) build(t *types.Type) hir.Expr {
	f, wanted := c.function, t.Methods[0]
	if !c.takes(wanted.Params) || f.Result != nil && !types.Same(f.Result, wanted.Result) {
		c.fail(f.decl.Name, diag.Type, "this closure does not fit `%s`", wanted).
			Hint("it must take %s and give `%s`", diag.Plural(len(wanted.Params), "parameter"), wanted.Result)
		return invalid
	}
	if !c.checked {
		c.check(wanted.Params)
	}
	f.Result = wanted.Result
	for i, value := range c.returned {
		if f.Result == types.Void && value.defaultType() != types.Void && value.defaultType() != types.Invalid {
			c.fail(value.at, diag.Type, "this closure returns nothing, but this is %s", value).Hint("drop it with `let _ = %s;`", c.quote(value.at))
			continue
		}
		c.returns[i].Value = c.convert(value, f.Result)
	}
	if c.runsOff && f.Result != types.Void {
		c.reportMissingReturn(f)
	}
	c.bind = &hir.Bind{Typed: hir.Of(t), Functions: []*hir.Function{&f.Function}}
	c.closures = append(c.closures, c)
	return c.bind
}

// finish gives the unit's closures what they capture.
func (b *body) finish() {
	b.warnOfUnused()
	for _, c := range b.closures {
		for _, local := range c.captured {
			if b.assigned[local] && local.Cell == nil {
				cell := types.Declare(types.KindStruct, b.uniqueName(b.unit.name+"."+local.Name))
				cell.Fields = []types.Field{{Name: local.Name, Type: local.T}}
				local.Cell = &hir.Local{Typed: hir.Of(cell), Name: local.Name}
			}
		}
	}
	for _, f := range b.functions {
		for i, param := range f.Params {
			if param.Cell != nil {
				f.Params[i] = newLocal(param.T)
				f.Body = slices.Insert(f.Body, 0, hir.Stmt(&hir.Assign{Place: param, Value: f.Params[i]}))
			}
		}
	}
	for _, c := range b.closures {
		if len(c.captured) > 0 {
			c.passCaptured()
		}
	}
}

func (c *closure) passCaptured() {
	f, record := c.function, types.Declare(types.KindStruct, c.function.Name)
	context := &hir.Local{Typed: hir.Of(record), Name: "<captured>"}
	var values []hir.Expr
	var prologue []hir.Stmt
	for i, local := range c.captured {
		if local.Cell != nil {
			local = local.Cell
		}
		record.Fields, values = append(record.Fields, types.Field{Name: local.Name, Type: local.T}), append(values, local)
		prologue = append(prologue, &hir.Assign{Place: local, Value: &hir.Field{Typed: local.Typed, Of: context, Index: i}})
	}
	if types.CountSlots(record.Fields) > pbx.MaxSlots {
		c.fail(f.decl.Name, diag.Limit, "this closure captures more values than the limit of %d", pbx.MaxSlots)
	}
	f.Params, f.Body = slices.Insert(f.Params, 0, context), append(prologue, f.Body...)
	c.bind.Context = &hir.Op{Typed: hir.Of(record), Op: pbx.OpRecordNew, Args: values}
}
