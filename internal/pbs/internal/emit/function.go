package emit

import (
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// functionEmitter writes the code of one function.
type functionEmitter struct {
	*emitter
	source *hir.Function
	code   []pbx.Instruction
	line   int32
	locals []pbx.Type // the parameters too
	places map[*hir.Local]int64
	loops  map[*hir.Loop]label
	// open counts the open blocks, and waiting the slots that are on the stack for a later instruction.
	open, waiting int
	tooDeep       bool
}

// label names an open block by how many were open before it.
type label int

func (e *emitter) function(function *hir.Function, scratch []pbx.Instruction) pbx.Function {
	c := &functionEmitter{emitter: e, source: function, code: scratch, places: map[*hir.Local]int64{}, loops: map[*hir.Loop]label{}}
	c.at(function.At.Start)
	for _, param := range function.Params {
		c.local(param)
	}
	params := len(c.locals)
	c.statements(function.Body)
	switch {
	case len(c.code) > 0 && c.code[len(c.code)-1].Op == pbx.OpRet:
	case function.Result == types.Void:
		c.op(pbx.OpRet, 0)
	default:
		// The checker has shown that no path gets here, in ways that the verifier need not follow.
		c.op(pbx.OpStr, c.text("unreachable"))
		c.op(pbx.OpTrap, int64(pbx.TrapExplicit))
	}
	if c.instructions > maxInstructions {
		e.report.Report(function.At, diag.Limit, "with `%s`, the program is longer than the limit of %d instructions",
			function.Name, maxInstructions)
	} else if c.tooDeep || len(c.locals) > pbx.MaxLocals {
		e.report.Report(function.At, diag.Limit, "`%s` is past the bytecode's limits: %d open blocks, %d waiting values and %d variables",
			function.Name, pbx.MaxNesting, pbx.MaxStack, pbx.MaxLocals).Hint("split it into smaller functions")
	}
	return pbx.Function{
		Name: function.Name, File: function.File.Name, Hidden: function.Hidden,
		Signature: pbx.Signature{Params: c.locals[:params:params], Results: e.slots(function.Result)},
		Locals:    c.locals[params:], Code: c.code,
	}
}

// at sets the source line of the instructions that follow.
func (c *functionEmitter) at(pos source.Pos) {
	if pos != 0 {
		c.line = int32(c.source.File.Line(pos))
	}
}

func (c *functionEmitter) op(op pbx.Op, a int64) { c.op2(op, a, 0) }

// op2 goes on counting past maxInstructions but stores no more, so a program that is too large can't exhaust memory
// first.
func (c *functionEmitter) op2(op pbx.Op, a int64, b int) {
	if c.instructions++; c.instructions <= maxInstructions {
		c.code = append(c.code, pbx.Instruction{Op: op, Line: c.line, A: a, B: int32(b)})
	}
}

// begin opens a block. Nesting past the limit is only noted, so that the function reports it once.
func (c *functionEmitter) begin(op pbx.Op, a int64, b int) label {
	c.op2(op, a, b)
	c.open++
	c.tooDeep = c.tooDeep || c.open > pbx.MaxNesting
	return label(c.open - 1)
}

func (c *functionEmitter) block() label { return c.begin(pbx.OpBlock, 0, 0) }

func (c *functionEmitter) end() {
	c.op(pbx.OpEnd, 0)
	c.open--
}

// branch turns a label into what PBX wants: how many blocks lie between here and the target.
func (c *functionEmitter) branch(op pbx.Op, target label) { c.op(op, int64(c.open-1-int(target))) }

// local returns the index of a variable's first slot.
func (c *functionEmitter) local(local *hir.Local) int64 {
	return intern(c.places, local, func() int { return int(c.temporary(local.T)) })
}

// temporary adds slots that are never reused. The VM's translator turns locals into values, so spare ones cost nothing
// in play.
func (c *functionEmitter) temporary(t *types.Type) int64 {
	c.locals = append(c.locals, c.slots(t)...)
	return int64(len(c.locals) - t.Slots)
}

func (c *functionEmitter) statements(stmts []hir.Stmt) {
	for _, stmt := range stmts {
		if c.instructions > maxInstructions {
			return
		}
		switch stmt := stmt.(type) {
		case *hir.Line:
			c.at(stmt.At)
		case *hir.Assign:
			if local, isLocal := stmt.Place.(*hir.Local); isLocal && local.Cell != nil && !stmt.Changes {
				c.assign(local.Cell, &hir.Op{Typed: local.Cell.Typed, Op: pbx.OpRecordNew, Args: []hir.Expr{stmt.Value}})
			} else {
				c.assign(stmt.Place, stmt.Value)
			}
		case *hir.Evaluate:
			c.value(stmt.Value)
			for range stmt.Value.Type().Slots {
				c.op(pbx.OpDrop, 0)
			}
		case *hir.If:
			c.choice(stmt)
		case *hir.Loop:
			c.loop(stmt)
		case *hir.Jump:
			// A loop is two blocks: the outer one to leave, and the inner one to repeat.
			target := c.loops[stmt.Loop]
			if stmt.Continues {
				target++
			}
			c.branch(pbx.OpBr, target)
		case *hir.Return:
			c.value(stmt.Value)
			c.op(pbx.OpRet, 0)
		case *hir.Trap:
			c.value(stmt.Message)
			c.at(stmt.At)
			c.op(pbx.OpTrap, int64(stmt.Kind))
		}
	}
}

// choice emits the clauses one after another, so that a long chain is not deep.
func (c *functionEmitter) choice(choice *hir.If) {
	// What the library can't come to must not ask a plugin for its host calls.
	if never, isConst := choice.Clauses[0].Condition.(*hir.Const); isConst && never.Bits == 0 && len(choice.Clauses)+len(choice.Else) == 1 {
		return
	}
	if len(choice.Clauses) == 1 && !shortCircuits(choice.Clauses[0].Condition) {
		c.value(choice.Clauses[0].Condition)
		c.begin(pbx.OpIf, 0, 0)
		c.statements(choice.Clauses[0].Body)
		if len(choice.Else) > 0 {
			c.op(pbx.OpElse, 0)
			c.statements(choice.Else)
		}
		c.end()
		return
	}
	done := c.block()
	for i, clause := range choice.Clauses {
		if i == len(choice.Clauses)-1 && len(choice.Else) == 0 {
			c.jumpIf(clause.Condition, false, done)
			c.statements(clause.Body)
			break
		}
		if shortCircuits(clause.Condition) {
			c.jumpIf(clause.Condition, false, c.block())
		} else {
			c.value(clause.Condition)
			c.begin(pbx.OpIf, 0, 0)
		}
		c.statements(clause.Body)
		c.branch(pbx.OpBr, done)
		c.end()
	}
	c.statements(choice.Else)
	c.end()
}

func negated(condition hir.Expr) (operand hir.Expr, isNegation bool) {
	if not, isOp := condition.(*hir.Op); isOp && not.Op == pbx.OpBoolNot {
		return not.Args[0], true
	}
	return condition, false
}

// shortCircuits tells whether a condition is an `and` or an `or`, which is emitted as branches and never as a bool.
func shortCircuits(condition hir.Expr) bool {
	operand, _ := negated(condition)
	_, isLogic := operand.(*hir.Logic)
	return isLogic
}

// jumpIf branches to target if the condition is equal to when, and otherwise goes on.
func (c *functionEmitter) jumpIf(condition hir.Expr, when bool, target label) {
	if operand, isNegation := negated(condition); isNegation {
		c.jumpIf(operand, !when, target)
		return
	}
	logic, isLogic := condition.(*hir.Logic)
	if !isLogic {
		c.value(condition)
		if !when {
			c.op(pbx.OpBoolNot, 0)
		}
		c.branch(pbx.OpBrIf, target)
		return
	}
	if logic.And != when {
		c.jumpIf(logic.Left, when, target)
		c.jumpIf(logic.Right, when, target)
		return
	}
	c.jumpIf(logic.Left, !when, c.block())
	c.jumpIf(logic.Right, when, target)
	c.end()
}

// loop emits a block, which break leaves, around a repeating one, which continue branches to. Ranges and arrays get
// PBX's own counted loops, so that the VM knows the counter's bounds.
func (c *functionEmitter) loop(loop *hir.Loop) {
	exit := c.block()
	c.loops[loop], c.loops[loop.Replaces] = exit, exit
	switch {
	case loop.Condition != nil:
		c.at(loop.At)
		again := c.begin(pbx.OpLoop, 0, 0)
		if always, isConst := loop.Condition.(*hir.Const); !isConst || always.Bits == 0 {
			c.jumpIf(loop.Condition, false, exit)
		}
		c.statements(loop.Body)
		c.at(loop.At)
		c.branch(pbx.OpBr, again)
	case loop.Array != nil:
		c.value(loop.Array)
		c.at(loop.At)
		c.begin(pbx.OpForIndex, c.local(loop.Counter), int(c.reference(loop.Array.Type())))
		c.statements(loop.Body)
	default:
		c.values(loop.Range)
		c.at(loop.At)
		c.begin(pbx.OpFor, c.local(loop.Counter), 0)
		c.statements(loop.Body)
	}
	c.at(loop.At)
	c.end()
	c.end()
}
