package tasks

import (
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// Flattening leaves every wait as a statement, inside nothing but the bodies of ifs and of endless loops. It copies what
// it changes, since the plain function shares the tree.

// pause is a statement that may wait. With no callee it waits once. Otherwise it resumes that paused call until it finishes.
type pause struct {
	hir.Line // makes it a statement
	callee   *hir.Local
	result   *hir.Local // nil if the call gives nothing
}

// flattener collects flat statements.
type flattener struct {
	*rewriter
	stmts []hir.Stmt
	// callees holds the variable for each type of paused call. A function waits for one call at a time.
	callees map[*types.Type]*hir.Local
}

func (f *flattener) add(stmts ...hir.Stmt) { f.stmts = append(f.stmts, stmts...) }

// nested collects what fill adds in a list of its own.
func (f *flattener) nested(fill func()) []hir.Stmt {
	outer := f.stmts
	f.stmts = nil
	fill()
	inner := f.stmts
	f.stmts = outer
	return inner
}

func (f *flattener) list(stmts []hir.Stmt) []hir.Stmt {
	return f.nested(func() { f.statements(stmts) })
}

// keep computes a value now, for use after a wait.
func (f *flattener) keep(value hir.Expr) hir.Expr {
	if hir.IsConstant(value) {
		return value
	}
	return f.variable(value)
}

func (f *flattener) variable(value hir.Expr) *hir.Local {
	local := &hir.Local{Typed: hir.Of(value.Type())}
	f.add(assign(local, value))
	return local
}

func (f *flattener) statements(stmts []hir.Stmt) {
	for _, stmt := range stmts {
		if !f.hasWait(stmt) {
			f.add(stmt)
			continue
		}
		switch stmt := stmt.(type) {
		case *hir.If:
			f.choice(stmt.Clauses, stmt.Else)
		case *hir.Loop:
			f.loop(stmt)
		case *hir.Assign:
			place := f.place(stmt.Place)
			f.add(&hir.Assign{Place: place, Value: f.value(stmt.Value), Changes: stmt.Changes})
		case *hir.Evaluate:
			if value := f.value(stmt.Value); value != nil {
				f.add(&hir.Evaluate{Value: value})
			}
		case *hir.Return:
			f.add(&hir.Return{Value: f.value(stmt.Value)})
		case *hir.Trap:
			f.add(&hir.Trap{Kind: stmt.Kind, Message: f.value(stmt.Message), At: stmt.At})
		}
	}
}

// place computes what leads to a place.
func (f *flattener) place(place hir.Expr) hir.Expr {
	switch place := place.(type) {
	case *hir.Part:
		return &hir.Part{Typed: place.Typed, Of: f.place(place.Of), Index: place.Index}
	case *hir.Field, *hir.Element:
		copied := shallowCopy(place)
		for _, operand := range hir.Operands(copied) {
			*operand = f.keep(f.value(*operand))
		}
		return copied
	}
	return place
}

// choice keeps a chain flat. If a later condition waits, each clause becomes an `if` of its own, which runs while none has been taken.
func (f *flattener) choice(clauses []hir.Clause, otherwise []hir.Stmt) {
	if slices.ContainsFunc(clauses[1:], func(clause hir.Clause) bool { return f.hasWait(clause.Condition) }) {
		open := f.variable(boolean(true))
		for _, clause := range clauses {
			clause.Body = slices.Concat([]hir.Stmt{assign(open, boolean(false))}, clause.Body)
			f.add(when(open, f.nested(func() { f.choice([]hir.Clause{clause}, nil) })...))
		}
		f.add(when(open, f.list(otherwise)...))
		return
	}
	flat := &hir.If{}
	for _, clause := range clauses {
		flat.Clauses = append(flat.Clauses, hir.Clause{Condition: f.value(clause.Condition), Body: f.list(clause.Body)})
	}
	flat.Else = f.list(otherwise)
	f.add(flat)
}

// loop spells out the counting, since the VM's counted loops can't be entered in the middle.
func (f *flattener) loop(loop *hir.Loop) {
	if !f.hasWait(loop.Condition) && !slices.ContainsFunc(loop.Body, func(stmt hir.Stmt) bool { return f.hasWait(stmt) }) {
		// Only what it counts over waits.
		counted := new(*loop)
		counted.Range, counted.Replaces = slices.Clone(loop.Range), loop
		for _, operand := range hir.Operands(counted) {
			*operand = f.keep(f.value(*operand))
		}
		f.add(counted)
		return
	}
	flat := &hir.Loop{Condition: boolean(true), At: loop.At, Replaces: loop}
	leave := &hir.Jump{Loop: loop}
	switch {
	case loop.Condition != nil:
		flat.Body = f.nested(func() { f.add(when(not(f.value(loop.Condition)), leave)) })
	case loop.Array != nil:
		array, next := f.keep(f.value(loop.Array)), f.variable(integer(0))
		flat.Body = []hir.Stmt{
			when(test(pbx.OpIntGe, next, calculate(pbx.OpArrayLen, array)), leave),
			assign(loop.Counter, next), assign(next, calculate(pbx.OpIntAdd, next, integer(1))),
		}
	default:
		next := f.variable(f.value(loop.Range[0]))
		until := f.keep(f.value(loop.Range[1]))
		step := f.keep(f.value(loop.Range[2]))
		f.add(when(test(pbx.OpIntEq, step, integer(0)),
			&hir.Trap{Kind: pbx.TrapExplicit, Message: &hir.Const{Typed: hir.Of(types.Str), Text: "the step of a for loop is 0"}, At: loop.At}))
		isBefore := func(a, b hir.Expr) hir.Expr {
			return either(both(test(pbx.OpIntGt, step, integer(0)), test(pbx.OpIntLt, a, b)),
				both(test(pbx.OpIntLt, step, integer(0)), test(pbx.OpIntGt, a, b)))
		}
		flat.Body = []hir.Stmt{
			when(not(isBefore(next, until)), leave),
			assign(loop.Counter, next), assign(next, calculate(pbx.OpIntAdd, next, step)),
			when(isBefore(next, loop.Counter), assign(next, until)), // it wrapped
		}
	}
	flat.Body = append(flat.Body, f.list(loop.Body)...)
	f.add(flat)
}

// value adds the statements that an expression's waits need, and returns what is left of it, which may be nil if it is void.
func (f *flattener) value(value hir.Expr) hir.Expr {
	if !f.hasWait(value) {
		return value
	}
	switch value := value.(type) {
	case *hir.Seq:
		f.statements(value.Stmts)
		return f.value(value.Value)
	case *hir.Logic:
		result := f.variable(f.value(value.Left))
		undecided := hir.Expr(result)
		if !value.And {
			undecided = not(result)
		}
		f.add(when(undecided, f.nested(func() { f.add(assign(result, f.value(value.Right))) })...))
		return result
	}
	copied := shallowCopy(value)
	operands, last := hir.Operands(copied), -1
	for i, operand := range operands {
		if f.hasWait(*operand) {
			last = i
		}
	}
	for i, operand := range operands[:last+1] {
		if *operand = f.value(*operand); i < last {
			*operand = f.keep(*operand)
		}
	}
	if f.isWait(value) {
		return f.call(copied)
	}
	return copied
}

// call turns a copy of a call into one that begins it, and waits for that.
func (f *flattener) call(call hir.Expr) hir.Expr {
	result := call.Type()
	paused, wait := f.pausedCall(result), &pause{}
	switch call := call.(type) {
	case *hir.Call:
		if wait.At = call.At; call.Function == f.Wait {
			frames := f.keep(call.Args[0])
			sleep := &hir.Call{Typed: call.Typed, Function: f.Sleep, Args: []hir.Expr{frames}, At: call.At}
			f.add(when(test(pbx.OpIntGt, frames, integer(0)), &hir.Evaluate{Value: sleep}, wait))
			return nil
		}
		call.T, call.Function = paused, f.beginnerOf(call.Function)
	case *hir.Dispatch:
		call.T, call.Method, wait.At = paused, f.beginners[called(call)], call.At
	}
	if f.callees[paused] == nil {
		f.callees[paused] = &hir.Local{Typed: hir.Of(paused), Name: "<callee>"}
	}
	wait.callee = f.callees[paused]
	f.add(assign(wait.callee, call), wait)
	if result == types.Void {
		return nil
	}
	wait.result = &hir.Local{Typed: hir.Of(result)}
	return wait.result
}
