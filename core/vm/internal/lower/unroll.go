package lower

import (
	"github.com/prometeu-go/prometeu/core/vm/internal/ir"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// A hot loop of a few known rounds, as over a cell's neighbors, is written out, so that its counter is a constant in each.
const (
	maxUnrolledRounds = 4
	maxUnrolledSize   = 320
	maxUnrolledCode   = 200 // instructions, which bounds the time that weighing them takes
)

// unroll opens the first round of such a loop, or reports that this isn't one.
func (a *activation) unroll(c *control, local int, from, until, step *ir.Node) bool {
	if from.Op != ir.Const || until.Op != ir.Const || !step.IsConst(1) || from.Imm >= until.Imm {
		return false
	}
	rounds := uint64(until.Imm - from.Imm)
	if rounds > maxUnrolledRounds || c.end-c.open > maxUnrolledCode || !a.isHot() {
		return false
	}
	size := 0
	for _, in := range a.function.Code[c.open+1 : c.end] {
		if size += weightOf(in); in.Op.Repeats() {
			return false
		}
		if callee := a.calleeOf(in); callee != nil {
			size += min(callee.size, loopInlinedSize)
		}
	}
	if size*int(rounds) > maxUnrolledSize || !a.affords(int(rounds-1)*(c.end-c.open)/2) {
		return false
	}
	next := from.Imm
	c.height = len(a.stack)
	c.nextRound = func() (target *ir.Node) {
		if next == until.Imm || !a.Reachable() {
			return nil
		}
		target = a.BeginBlock()
		a.setLocal(local, a.Int(next))
		next++
		return target
	}
	c.target = c.nextRound()
	return true
}

// constantElement gives a number from a constant array, or nil.
func (r array) constantElement(index *ir.Node, slot int) *ir.Node {
	if r.object.Op != ir.Const || index.Op != ir.Const {
		return nil
	}
	values, types := r.a.constantArrays[r.object.Imm], r.a.program.Definition(r.kind).Slots
	if index.Imm < 0 || index.Imm >= int64(len(values)/len(types)) || types[slot] != pbx.Int && types[slot] != pbx.Float {
		return nil
	}
	return r.a.Constant(r.a.irType(types[slot]), values[int(index.Imm)*len(types)+slot])
}
