package lower

import (
	"math"

	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/core/vm/internal/ir"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// control is an open block. Branches to it carry the locals that it changes.
type control struct {
	*block
	op               pbx.Op
	target           *ir.Node
	undoMark, height int

	// A loop is wrapped in a block that leaves it. A counted one also has a block for each round, as its target.
	exit, loop *ir.Node
	// advance gives the next value of a counted loop's counter, and whether there is one.
	advance func() (next, goesOn *ir.Node)
	// nextRound opens the next round of a loop that is unrolled, and gives its block, or nil after the last.
	nextRound func() *ir.Node
}

// armEnd returns the else or end that the instruction at a place comes to next.
func (c *control) armEnd(at int) int {
	if at <= c.otherwise {
		return c.otherwise
	}
	return c.end
}

func (a *activation) carried(c *control) []*ir.Node {
	if !a.Reachable() {
		return nil
	}
	a.nodesLeft -= len(c.changed)
	values := make([]*ir.Node, len(c.changed), len(c.changed)+1)
	for index, local := range c.changed {
		values[index] = a.local(local)
	}
	return values
}

// arrive goes on from a place that branches to a block lead to, with the values that they carried.
func (a *activation) arrive(c *control, values []*ir.Node) {
	a.restoreLocals(c.undoMark)
	a.stack = a.stack[:c.height]
	if a.Reachable() {
		for index, local := range c.changed {
			a.setLocal(local, values[index])
		}
	}
}

func (a *activation) controlOperation(at int, in pbx.Instruction) {
	if in.Op.Opens() {
		a.open(a.function.flow.blocks[at], in)
		return
	}
	switch in.Op {
	case pbx.OpElse:
		a.otherwise(&a.controls[len(a.controls)-1])
	case pbx.OpEnd:
		c := &a.controls[len(a.controls)-1]
		if a.end(c); c.nextRound != nil {
			if c.target = c.nextRound(); c.target != nil {
				a.next = c.open + 1
				return
			}
		}
		a.controls = a.controls[:len(a.controls)-1]
	case pbx.OpBr:
		c := &a.controls[len(a.controls)-1-int(in.A)]
		a.Branch(c.target, a.carried(c)...)
	case pbx.OpBrIf:
		c := &a.controls[len(a.controls)-1-int(in.A)]
		a.BranchIf(a.popOne(), c.target, a.carried(c)...)
	case pbx.OpRet, pbx.OpFrameRet:
		a.Branch(a.returnTo, a.pop(len(a.function.results))...)
	case pbx.OpTrap:
		a.Trap(a.site(abi.TrapRaised, in.A), a.popOne())
	}
}

// open begins a block. A loop is wrapped in a block of its own, because a loop of the optimizer is left only by a
// branch to an outer block.
func (a *activation) open(opened *block, in pbx.Instruction) {
	c := control{block: opened, op: in.Op, undoMark: len(a.undo)}
	switch in.Op {
	case pbx.OpBlock:
		c.target, c.height = a.BeginBlock(), len(a.stack)
	case pbx.OpIf:
		c.target = a.BeginIf(a.popOne())
		c.height = len(a.stack)
	case pbx.OpLoop:
		c.exit = a.BeginBlock()
		a.beginLoop(&c)
		c.target = c.loop
	case pbx.OpFor:
		bounds := a.pop(3)
		if !a.unroll(&c, int(in.A), bounds[0], bounds[1], bounds[2]) {
			a.setLocal(int(in.A), a.beginCounting(&c, bounds[0], bounds[1], bounds[2]))
		}
	case pbx.OpForIndex:
		over := a.array(pbx.Type(in.B), a.popOne())
		if over.object.Op != ir.Const || !a.unroll(&c, int(in.A), a.Int(0), over.length(), a.Int(1)) {
			a.setLocal(int(in.A), a.beginIndexing(&c, over))
		}
	}
	a.controls = append(a.controls, c)
}

func (a *activation) beginLoop(c *control, counter ...*ir.Node) {
	c.height = len(a.stack)
	c.loop = a.BeginLoop(a.site(abi.Yield, 0), c.writes, append(a.carried(c), counter...)...)
	a.arrive(c, c.loop.Results)
}

// beginRounds opens a loop that tests at its end, so that its counter is in range all through it.
func (a *activation) beginRounds(c *control, runs, first *ir.Node) (counter *ir.Node) {
	c.exit = a.BeginBlock()
	a.BranchIf(a.Not(runs), c.exit, a.carried(c)...)
	a.beginLoop(c, first)
	c.target = a.BeginBlock()
	return c.loop.Results[len(c.loop.Results)-1]
}

func (a *activation) beginIndexing(c *control, over array) *ir.Node {
	index := a.beginRounds(c, a.Less(a.Int(0), over.length()), a.Int(0)).Bound(0, math.MaxInt32)
	a.Assume(a.Less(index, over.length()), true)
	c.advance = func() (next, goesOn *ir.Node) {
		next = a.Offset(index, 1)
		return next, a.Less(next, over.length())
	}
	return index
}

// beginCounting opens a loop over a range, and returns its counter. It tells the optimizer the counter's bounds, which
// is what removes the checks of indexes in the body. Where adding the step could wrap, the loop ends by comparing the
// step with the distance left.
func (a *activation) beginCounting(c *control, from, until, step *ir.Node) *ir.Node {
	a.require(a.Not(a.IsZero(step)), abi.TrapStep, 0)
	rises := a.Not(a.Less(step, a.Int(0)))
	before := func(counter *ir.Node) *ir.Node {
		return a.Select(rises, a.Less(counter, until), a.Less(until, counter))
	}
	counter := a.beginRounds(c, before(from), from)

	fromLow, fromHigh := from.Range()
	untilLow, untilHigh := until.Range()
	if rises.IsConst(1) && fromLow < untilHigh {
		counter.Bound(fromLow, untilHigh-1)
	} else if rises.IsConst(0) && untilLow < fromHigh {
		counter.Bound(untilLow+1, fromHigh)
	}
	a.Assume(before(counter), true)
	if from.Op == ir.Const && until.Op == ir.Const && step.Op == ir.Const && a.Reachable() {
		distance, stride := uint64(until.Imm-from.Imm), uint64(step.Imm)
		if step.Imm < 0 {
			distance, stride = -distance, -stride
		}
		c.loop.Imm = int64(min((distance-1)/stride+1, math.MaxInt32))
	}

	c.advance = func() (next, goesOn *ir.Node) {
		next = a.Binary(ir.Add, counter, step)
		if !ir.AddMayWrap(counter, step) {
			return next, before(next)
		}
		distance := a.Select(rises, a.Binary(ir.Sub, until, counter), a.Binary(ir.Sub, counter, until))
		return next, a.LessUnsigned(a.Select(rises, step, a.Binary(ir.Sub, a.Int(0), step)), distance)
	}
	return counter
}

func (a *activation) otherwise(c *control) {
	a.Else(a.carried(c)...)
	a.restoreLocals(c.undoMark)
	a.stack, c.op = a.stack[:c.height], pbx.OpElse
}

func (a *activation) end(c *control) {
	if c.op == pbx.OpIf {
		a.otherwise(c)
	}
	if c.advance != nil {
		a.arrive(c, a.End(a.carried(c)...))
		next, goesOn := c.advance()
		a.BranchIf(a.Not(goesOn), c.exit, a.carried(c)...)
		a.Branch(c.loop, append(a.carried(c), next)...)
	}
	if c.loop != nil {
		a.Branch(c.exit, a.carried(c)...)
		a.EndLoop()
	}
	a.arrive(c, a.End(a.carried(c)...))
}
