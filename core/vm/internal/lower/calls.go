package lower

import (
	"slices"

	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/core/vm/internal/ir"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// Inlining buys speed with compile time, so it goes by how often a call may run. Sizes are sums of weightOf.
const (
	alwaysInlinedSize = 6  // about that of the call itself
	twiceInlinedSize  = 24 // a recursive function goes into itself once, or twice if it is this small
	hotInlinedSize    = 60
	loopInlinedSize   = 200
	maxInlineDepth    = 12
	maxInlinedNodes   = 1200 // a function this large inlines only what is smaller than a call

	// All the rest together may about double a large program.
	baseInlineBudget       = 4000
	instructionsPerInlined = 2

	// A function that weighs little can still move a thousand slots. Only a hand-made program comes near these.
	baseNodes, nodesPerInstruction = 1 << 20, 32
)

// weightOf is roughly how much code an instruction becomes.
func weightOf(in pbx.Instruction) int {
	switch op := in.Op; {
	case op <= pbx.OpLocalSet, op == pbx.OpBlock, op == pbx.OpEnd, op == pbx.OpElse, op == pbx.OpRet, op == pbx.OpBoolNot:
		return 0
	case op == pbx.OpRecordNew, op == pbx.OpArrayNew, op == pbx.OpArrayPush, op.Repeats():
		return 6
	case op >= pbx.OpArrayGet && op <= pbx.OpStrConcat, op >= pbx.OpCall && op <= pbx.OpCallMethod:
		return 3
	}
	return 1
}

func (f *function) alwaysInlined() bool { return f.size <= alwaysInlinedSize && !f.recursive }

// isHot tells whether the code here may run many times in a frame.
func (a *activation) isHot() bool {
	root := a
	for root.caller != nil {
		root = root.caller
	}
	return a.LoopDepth() > 0 || root.function.hot
}

// affords takes the size of some optional code out of the budget, if there is that much. Half is kept for loops.
func (a *activation) affords(size int) bool { return a.Size() <= maxInlinedNodes && a.spends(size) }

// spends is affords for code that goes in a function of its own.
func (a *activation) spends(size int) bool {
	limit := a.inlineBudget
	if a.LoopDepth() == 0 {
		limit /= 2
	}
	if a.inlined+size > limit {
		return false
	}
	a.inlined += size
	return true
}

// inlines decides by size, and allows more where a call is likely to run often. A function may be inlined into itself,
// which unrolls recursion a little. The first case bounds the whole, so that loading stays linear.
func (a *activation) inlines(callee *function) bool {
	depth, copies := 0, 0
	for outer := a; outer != nil; outer = outer.caller {
		if depth++; outer.function == callee {
			copies++
		}
	}
	limit := 0
	switch {
	case a.nodesLeft < 0 || depth > maxInlineDepth || copies > 2 || len(callee.Code) > 8*(callee.size+alwaysInlinedSize):
		return false
	case callee.alwaysInlined():
		return true
	case copies == 2:
		limit = twiceInlinedSize
	case a.LoopDepth() > 0 && !callee.recursive:
		limit = loopInlinedSize
	case a.isHot():
		limit = hotInlinedSize
	}
	return callee.size <= limit && a.affords(callee.size)
}

func (a *activation) call(callee *function) {
	if !a.inlines(callee) {
		a.callOutOfLine(callee)
		return
	}
	inlined := &activation{translator: a.translator, Builder: a.Builder, function: callee, caller: a, returnTo: a.BeginBlock()}
	inlined.run(a.pop(len(callee.params)))
	a.push(a.End()...)
}

func (a *activation) callOutOfLine(callee *function) {
	depth := 0
	if !callee.Hidden {
		depth++
	}
	for inlined := a; inlined.caller != nil; inlined = inlined.caller {
		if !inlined.function.Hidden {
			depth++
		}
	}
	a.nodesLeft -= len(callee.params) + len(callee.results)
	a.push(a.Call(a.indexOf(callee), a.site(abi.Call, 0), depth, callee.effects, callee.results, a.pop(len(callee.params))...)...)
}

// callHelper performs a bulky instruction in a function that all its uses share.
func (a *activation) callHelper(in pbx.Instruction, slots int, results ...ir.Type) {
	in.Line = 0
	helper := a.helpers[in]
	if helper == nil {
		helper = &function{Function: &pbx.Function{Hidden: true}, results: slices.Clone(results), helps: in, effects: a.effectsOf(in)}
		for _, param := range a.stack[len(a.stack)-slots:] {
			helper.params = append(helper.params, param.Type)
		}
		a.helpers[in] = helper
	}
	a.callOutOfLine(helper)
}

// expandIfHot performs a bulky instruction here if speed matters, and in a helper if not.
func (a *activation) expandIfHot(in pbx.Instruction, slots int, results ...ir.Type) {
	if a.isHot() && a.affords(weightOf(in)) {
		a.expand(in)
	} else {
		a.callHelper(in, slots, results...)
	}
}

// expand writes out an instruction that may have a helper.
func (a *activation) expand(in pbx.Instruction) {
	switch in.Op {
	case pbx.OpRecordNew:
		a.newRecord(pbx.Type(in.A))
	case pbx.OpArrayNew:
		a.newArray(pbx.Type(in.A), int(in.B))
	case pbx.OpArrayPush:
		a.pushElement(pbx.Type(in.A))
	case pbx.OpCallHost:
		a.appendCommand(in.A)
	case pbx.OpStrConcat:
		a.push(a.joinParts(a.pop(int(in.A))))
	case opFormat:
		a.fillTemplate(a.templates[in.A])
	case opGrowArray:
		a.growArray(pbx.Type(in.A))
	case pbx.OpIntrinsic:
		a.expandIntrinsic(in)
	case opSameText:
		a.compareText()
	case opHashText:
		a.push(a.hashText(a.popOne()))
	}
}
