package lower

import (
	"slices"

	"github.com/prometeu-go/prometeu/core/vm/internal/ir"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

type callee struct {
	*function
	inLoop bool
}

// analyze learns what each function that function 0 reaches may do, through all that it calls.
func (t *translator) analyze() {
	instructions := 0
	for index := range t.program.Functions {
		t.functions = append(t.functions, t.newFunction(&t.program.Functions[index]))
		instructions += len(t.program.Functions[index].Code)
	}
	t.nodesLeft = baseNodes + nodesPerInstruction*instructions
	t.inlineBudget = baseInlineBudget + instructions/instructionsPerInlined
	t.dispatchers = map[method]*function{}

	search := cycleSearch{translator: t, impls: t.implsByInterface()}
	search.visit(t.functions[0])
	for _, f := range slices.Backward(search.finished) {
		for _, callee := range f.callees {
			callee.hot = callee.hot || f.hot || callee.inLoop
		}
	}
	t.findBootOrder()
}

// cycleSearch is Tarjan's search for the groups of functions that call each other. It finishes callees first.
type cycleSearch struct {
	*translator
	impls          map[pbx.Type][]int
	open, finished []*function
}

// visit numbers a function, and closes a group when nothing that it reaches leads back to an earlier one.
func (s *cycleSearch) visit(f *function) {
	f.order = len(s.open) + len(s.finished) + 1
	f.lowest = f.order
	start := len(s.open)
	s.open = append(s.open, f)
	s.scan(f)
	for _, callee := range f.callees {
		if callee.order == 0 {
			s.visit(callee.function)
		}
		if !callee.grouped {
			f.lowest, f.recursive = min(f.lowest, callee.lowest), true
		}
	}
	if f.lowest == f.order {
		finishGroup(s.open[start:])
		s.open, s.finished = s.open[:start], append(s.finished, s.open[start:]...)
	}
}

func finishGroup(group []*function) {
	var effects ir.Effects
	for _, f := range group {
		effects.Include(f.effects)
		for _, callee := range f.callees {
			effects.Include(callee.effects)
			if callee.alwaysInlined() {
				f.size += callee.size
			}
		}
	}
	for _, f := range group {
		f.effects, f.grouped, f.hot = effects, true, f.recursive
	}
}

// scan finds a function's callees, and the effects and size of its own code.
func (s *cycleSearch) scan(f *function) {
	f.size = len(f.Locals) / 8
	var repeats []bool
	loops := 0
	for _, in := range f.Code {
		f.size += weightOf(in)
		f.effects.Include(s.effectsOf(in))
		if in.Op == pbx.OpCallMethod {
			s.makeDispatcher(method{pbx.Type(in.A), in.B}, s.impls[pbx.Type(in.A)])
		}
		if target := s.calleeOf(in); target != nil {
			f.callees = append(f.callees, callee{target, loops > 0})
		}
		if in.Op.Opens() {
			repeats = append(repeats, in.Op.Repeats())
		}
		if in.Op.Repeats() {
			loops++
		}
		if in.Op == pbx.OpEnd {
			if repeats[len(repeats)-1] {
				loops--
			}
			repeats = repeats[:len(repeats)-1]
		}
	}
}

func (t *translator) calleeOf(in pbx.Instruction) *function {
	switch in.Op {
	case pbx.OpCall:
		return t.functions[in.A]
	case pbx.OpCallMethod:
		return t.dispatchers[method{pbx.Type(in.A), in.B}]
	}
	return nil
}
