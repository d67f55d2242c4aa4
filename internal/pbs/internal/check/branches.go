package check

import (
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

// branchPoint tracks reachability across branches that start from one point and meet again.
type branchPoint struct {
	*body
	entered, rejoined bool
}

func (b *body) branchPoint() *branchPoint { return &branchPoint{body: b, entered: b.reachable} }

// branch checks one of the branches.
func (f *branchPoint) branch(check func()) {
	f.reachable = f.entered
	f.scoped(check)
	f.rejoined = f.rejoined || f.reachable
	f.reachable = f.rejoined
}

// condition checks the head of an if or a while. For `let x = optional`, it declares x and returns what sets it.
func (b *body) condition(clause ast.Clause) (condition hir.Expr, binding []hir.Stmt) {
	if clause.Binding == nil {
		return b.valueAs(clause.Condition, types.Bool), nil
	}
	optional := b.optional(clause.Condition, "let")
	if isInvalid(optional) {
		b.declare(*clause.Binding, types.Invalid)
		return invalid, nil
	}
	var stmts []hir.Stmt
	optional = storeInTemp(&stmts, optional)
	variable := b.declareLet(*clause.Binding, optional.Type().Element)
	return sequence(stmts, isPresent(optional)), []hir.Stmt{&hir.Assign{Place: variable, Value: payload(optional)}}
}

func (b *body) ifChain(chain *ast.If, end ending) []hir.Stmt {
	clauses, paths := make([]hir.Clause, len(chain.Clauses)), b.branchPoint()
	for i, clause := range chain.Clauses {
		paths.branch(func() {
			clauses[i].Condition, clauses[i].Body = b.condition(clause)
			clauses[i].Body = append(clauses[i].Body, b.block(clause.Body, end)...)
		})
	}
	var otherwise []hir.Stmt
	paths.branch(func() {
		if chain.Else != nil {
			otherwise = b.block(chain.Else, end)
		}
	})
	return ifElseChain(clauses, otherwise)
}

// branchValues collects the values of branches. Their type is not known until all are seen, so each branch ends with an
// assignment that is filled in later.
type branchValues struct {
	*body
	values []operand
	stores []*hir.Assign
}

func (o *branchValues) end(tail ast.Expr, block *ast.Block) []hir.Stmt {
	value := operand{value: invalid}
	if tail != nil {
		value = o.operand(tail)
	} else {
		o.fail(source.Span{Start: block.End - 1, End: block.End}, diag.Type, "this block must end with a value").
			Hint("write the value last, with no `;` after it, or leave with `return`, `break` or `continue`")
	}
	o.values, o.stores = append(o.values, value), append(o.stores, &hir.Assign{})
	return []hir.Stmt{o.stores[len(o.stores)-1]}
}

// storeIn finishes the branches, and tells whether every value has the result's type.
func (o *branchValues) storeIn(result *hir.Local) bool {
	values := o.convertAll(o.values, result.T)
	for i, store := range o.stores {
		store.Place, store.Value = result, values[i]
	}
	return !slices.ContainsFunc(values, isInvalid)
}

// ifValue leaves the `if` untyped, so that a branch such as `none` or `[]` can take its type from where the whole is
// used.
func (b *body) ifValue(chain *ast.If) *untyped {
	branches := &branchValues{body: b}
	stmts := b.ifChain(chain, branches.end)
	value := branches.untyped("if", stmts)
	if chain.Else == nil {
		b.fail(chain, diag.Type, "an `if` that gives a value needs an `else`").Hint("add `else { other }`")
		value.defaultType = types.Invalid
	}
	return value
}

func (b *body) switchValue(stmt *ast.Switch) *untyped {
	branches := &branchValues{body: b}
	return branches.untyped("switch", b.switchStatement(stmt, branches.end))
}

func (o *branchValues) untyped(word string, stmts []hir.Stmt) *untyped {
	return &untyped{
		what:        "this `" + word + "`",
		hint:        "give the variable a type, as in `let items: [int] = " + word + " ...`",
		defaultType: commonType(o.values),
		accepts:     always,
		fits:        func(t *types.Type) bool { return o.allFit(o.values, t) },
		build: func(t *types.Type) hir.Expr {
			if result := newLocal(t); o.storeIn(result) {
				return sequence(stmts, result)
			}
			return invalid
		},
	}
}

func (b *body) switchStatement(stmt *ast.Switch, end ending) (stmts []hir.Stmt) {
	if b.libraryForm(stmt.Value, "kind") != nil {
		return b.switchOnKind(stmt)
	}
	subject := b.value(stmt.Value)
	if t := subject.Type(); t != types.Invalid && t != types.Bool && t != types.Str && !isNumbered(t) && t.Kind != types.KindUnion {
		entry := b.fail(stmt.Value, diag.Type, "`switch` takes an `int`, a `str`, a `bool` or an enum, not `%s`", t)
		entry.Hint("use `if` and `else if`")
		b.hintUnwrapping(entry, stmt.Value, t)
		subject = invalid
	}
	subject = storeInTemp(&stmts, subject)
	return append(stmts, b.arms(stmt, subject, stmt.Arms, func(arm ast.Arm) []hir.Stmt { return b.block(arm.Body, end) })...)
}

// arms checks the arms of a switch or a handle, which must cover every value of the subject once.
func (b *body) arms(at ast.Node, subject hir.Expr, arms []ast.Arm, check func(ast.Arm) []hir.Stmt) []hir.Stmt {
	var clauses []hir.Clause
	var otherwise []hir.Stmt
	covered, hasDefault, paths := map[hir.Const]ast.Expr{}, false, b.branchPoint()
	for _, arm := range arms {
		var body []hir.Stmt
		var condition hir.Expr
		paths.branch(func() {
			condition = b.patterns(subject, arm.Patterns, covered, &body)
			body = append(body, check(arm)...)
		})
		switch {
		case arm.Patterns != nil:
			clauses = append(clauses, hir.Clause{Condition: condition, Body: body})
		case hasDefault:
			b.fail(arm.Head, diag.Duplicate, "there is already a `default` arm")
		default:
			hasDefault, otherwise = true, body
		}
	}
	if hasDefault {
		return ifElseChain(clauses, otherwise)
	}
	if slices.ContainsFunc(clauses, func(clause hir.Clause) bool { return isInvalid(clause.Condition) }) ||
		!b.covers(at, subject.Type(), covered) {
		return nil
	}
	return ifElseChain(clauses[:len(clauses)-1], clauses[len(clauses)-1].Body)
}

// patterns returns the condition of an arm, and notes the values that it covers. Binding gets what sets the names in it.
func (b *body) patterns(subject hir.Expr, patterns []ast.Expr, covered map[hir.Const]ast.Expr, binding *[]hir.Stmt) hir.Expr {
	condition, broken := hir.Expr(boolConst(false)), false
	for _, pattern := range patterns {
		value, isUnion := b.unionPattern(subject, pattern, len(patterns) == 1, binding)
		if !isUnion {
			value = b.valueAs(pattern, subject.Type())
		}
		constant, isConst := value.(*hir.Const)
		switch {
		case !isConst:
			b.fail(pattern, diag.NotConstant, "an arm must name a constant").Hint("to compare with a variable, use `if`")
			broken = true
		case isInvalid(constant):
			broken = true
		case covered[*constant] != nil:
			b.fail(pattern, diag.Duplicate, "`%s` already has an arm, at %s", b.quote(pattern), b.place(covered[*constant]))
		case isUnion:
			covered[*constant] = pattern
			condition = logic(false, condition, isCase(subject, int(constant.Bits)))
		default:
			covered[*constant] = pattern
			condition = logic(false, condition, b.equal(subject, constant))
		}
	}
	if broken {
		return invalid
	}
	return condition
}

// covers tells whether arms with no default cover a type, and reports what they leave out.
func (b *body) covers(at ast.Node, t *types.Type, covered map[hir.Const]ast.Expr) bool {
	word, otherwise := "switch", "`default: { }`"
	if _, isHandle := at.(*ast.Handle); isHandle {
		word, otherwise = "handle", "`default -> { ... }`"
	}
	cases, prefix := t.Cases, t.Name+"."
	if t == types.Bool {
		cases, prefix = []string{"false", "true"}, ""
	}
	switch {
	case t == types.Invalid || b.report.Full():
	case len(cases) == 0:
		b.fail(at, diag.NotExhaustive, "this `switch` does not cover every `%s`", t).Hint("add %s for the other values", otherwise)
	case len(covered) == len(cases):
		return true
	default:
		var missing []string
		for i, name := range cases {
			if covered[hir.Const{Typed: hir.Of(t), Bits: int64(i)}] == nil {
				missing = append(missing, prefix+name)
			}
		}
		b.fail(at, diag.NotExhaustive, "this `%s` does not cover %s", word, diag.Series(missing)).
			Hint("add an arm for each, or %s", otherwise)
	}
	return false
}
