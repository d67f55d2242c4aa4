package lower

import (
	"math"
	"slices"

	"github.com/prometeu-go/prometeu/core/vm/internal/ir"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// flow is what must be known of a function's blocks and locals before its code is run on nodes.
type flow struct {
	blocks map[int]*block // by where they open
	locals []liveRange
	spills spills
}

type block struct {
	open, otherwise, end int // otherwise is an if's else, or its end
	// changed lists the locals that it sets and that are read after it, or in its next round.
	changed  []int
	writes   ir.Classes
	branches int // how many name it
}

// liveRange covers every instruction at which a local's value may yet be read.
type liveRange struct {
	from, until int
	mayBeUnset  bool
}

const neverSet = -1

// flowScan follows which locals are set on every path. A read then needs its local from the last such set on, and
// all through any loop entered since.
type flowScan struct {
	*translator
	function  *function
	flow      *flow
	open      []scanBlock
	loops     []*block
	setAt     []int
	undo      []undoneSet
	reachable bool
	// allowance is how many more times a local may be carried along a branch before the function counts as crowded.
	allowance int
}

type scanBlock struct {
	*block
	op            pbx.Op
	undoMark      int
	entered, left bool
	setOnAllWays  []int
}

type undoneSet struct{ local, setAt int }

func (t *translator) flowOf(f *function) *flow {
	if f.flow != nil {
		return f.flow
	}
	s := t.scanFlow(f, spills{}, baseCarried+carriedPerInstruction*len(f.Code))
	if s.allowance < 0 || s.flow.mostLive(len(f.Code)) > maxLiveLocals {
		s = t.scanFlow(f, t.chooseSpills(f), math.MaxInt)
	}
	f.flow = s.flow
	return f.flow
}

// scanFlow follows the locals that are not spilled. It stops early, with an unfinished flow, if the allowance runs out.
func (t *translator) scanFlow(f *function, spilled spills, allowance int) *flowScan {
	found := &flow{blocks: map[int]*block{}, locals: make([]liveRange, f.LocalCount()), spills: spilled}
	s := &flowScan{translator: t, function: f, flow: found, setAt: make([]int, f.LocalCount()), reachable: true, allowance: allowance}
	for local := range s.setAt {
		s.setAt[local], found.locals[local] = neverSet, liveRange{from: math.MaxInt, mayBeUnset: spilled.has(local)}
	}
	s.matchBlocks()
	for at := 0; at < len(f.Code) && s.allowance >= 0; at++ {
		s.step(at, f.Code[at])
	}
	s.findChanged()
	for _, each := range found.blocks {
		s.allowance -= each.branches * len(each.changed)
	}
	return s
}

func setsLocal(op pbx.Op) bool {
	return op == pbx.OpLocalSet || op == pbx.OpFor || op == pbx.OpForIndex
}

// matchBlocks finds each block's end, and what it may write.
func (s *flowScan) matchBlocks() {
	open := []*block{{}}
	for at, in := range s.function.Code {
		inner := open[len(open)-1]
		switch {
		case in.Op.Opens():
			s.flow.blocks[at] = &block{open: at}
			open = append(open, s.flow.blocks[at])
		case in.Op == pbx.OpBr || in.Op == pbx.OpBrIf:
			open[len(open)-1-int(in.A)].branches++
		case in.Op == pbx.OpElse:
			inner.otherwise = at
		case in.Op == pbx.OpEnd:
			if inner.end, open = at, open[:len(open)-1]; inner.otherwise == 0 {
				inner.otherwise = at
			}
			open[len(open)-1].writes.Include(inner.writes)
		case s.calleeOf(in) != nil:
			inner.writes.Include(s.calleeOf(in).effects.Writes)
		default:
			inner.writes.Include(s.effectsOf(in).Writes)
		}
	}
}

func (s *flowScan) step(at int, in pbx.Instruction) {
	switch in.Op {
	case pbx.OpLocalGet:
		s.read(int(in.A), at)
	case pbx.OpLocalSet:
		s.set(int(in.A), at)
	case pbx.OpBlock, pbx.OpIf, pbx.OpLoop, pbx.OpFor, pbx.OpForIndex:
		s.open = append(s.open, scanBlock{block: s.flow.blocks[at], op: in.Op, undoMark: len(s.undo), entered: s.reachable})
		if in.Op.Repeats() {
			s.loops = append(s.loops, s.flow.blocks[at])
		}
		if in.Op == pbx.OpFor || in.Op == pbx.OpForIndex {
			s.set(int(in.A), at)
		}
	case pbx.OpBr, pbx.OpBrIf:
		if target := &s.open[len(s.open)-1-int(in.A)]; !target.op.Repeats() {
			s.leave(target)
		}
		s.reachable = s.reachable && in.Op == pbx.OpBrIf
	case pbx.OpRet, pbx.OpFrameRet, pbx.OpTrap:
		s.reachable = false
	case pbx.OpElse:
		inner := &s.open[len(s.open)-1]
		s.endArm(inner)
		inner.op = pbx.OpElse
	case pbx.OpEnd:
		s.end()
	}
}

func (s *flowScan) read(local, at int) {
	if !s.reachable || s.flow.spills.has(local) {
		return
	}
	setAt, live := s.setAt[local], &s.flow.locals[local]
	if entered, _ := slices.BinarySearchFunc(s.loops, setAt+1, func(loop *block, at int) int {
		return loop.open - at
	}); entered < len(s.loops) {
		at = s.loops[entered].end
	}
	live.from, live.until = min(live.from, setAt), max(live.until, at)
	live.mayBeUnset = live.mayBeUnset || setAt == neverSet && local >= len(s.function.Params)
}

func (s *flowScan) set(local, at int) {
	if s.flow.spills.has(local) {
		return
	}
	if len(s.open) > 0 && s.setAt[local] < s.open[len(s.open)-1].open {
		s.undo = append(s.undo, undoneSet{local, s.setAt[local]})
	}
	s.setAt[local] = at
}

// leave notes one more way to a block's end.
func (s *flowScan) leave(target *scanBlock) {
	if !s.reachable {
		return
	}
	if !target.left {
		for _, set := range s.undo[target.undoMark:] {
			target.setOnAllWays = append(target.setOnAllWays, set.local)
		}
	}
	s.allowance -= len(target.setOnAllWays)
	target.left = true
	target.setOnAllWays = slices.DeleteFunc(target.setOnAllWays, func(local int) bool { return s.setAt[local] < target.open })
}

// endArm leaves a block by its last instruction, and goes back to how things were when it opened.
func (s *flowScan) endArm(inner *scanBlock) {
	s.leave(inner)
	for _, set := range slices.Backward(s.undo[inner.undoMark:]) {
		s.setAt[set.local] = set.setAt
	}
	s.undo, s.reachable = s.undo[:inner.undoMark], inner.entered
}

func (s *flowScan) end() {
	inner := &s.open[len(s.open)-1]
	s.endArm(inner)
	if skippable := inner.op == pbx.OpIf || inner.op == pbx.OpFor || inner.op == pbx.OpForIndex; skippable {
		s.leave(inner)
	}
	if inner.op.Repeats() {
		s.loops = s.loops[:len(s.loops)-1]
	}
	s.open, s.reachable = s.open[:len(s.open)-1], inner.left
	for _, local := range inner.setOnAllWays {
		s.set(local, inner.open)
	}
}

// findChanged lists, for each block, the locals that it sets and that are live all across it. Only those need be
// carried by its branches. The walk outward stops at the first block that has the local already, so each is listed
// once.
func (s *flowScan) findChanged() {
	var open []*block
	lastSet := slices.Repeat([]int{neverSet}, len(s.setAt))
	for at, in := range s.function.Code {
		if in.Op.Opens() {
			open = append(open, s.flow.blocks[at])
		} else if in.Op == pbx.OpEnd {
			open = open[:len(open)-1]
		}
		if !setsLocal(in.Op) || s.allowance < 0 {
			continue
		}
		local := int(in.A)
		for _, around := range slices.Backward(open) {
			live := s.flow.locals[local]
			if lastSet[local] >= around.open || live.from > around.open || live.until < around.end {
				break
			}
			around.changed = append(around.changed, local)
			s.allowance--
		}
		lastSet[local] = at
	}
}
