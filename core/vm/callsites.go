package vm

import (
	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// callSites knows one way from function 0 to each thing that a program calls, so that a Trap found while linking
// has a stack too. The call itself is often in the standard library, and the game's own line further out.
type callSites struct {
	program *pbx.Program
	first   map[callTarget]callPlace
}

type callTarget struct {
	op    pbx.Op
	index int64
}

type callPlace struct {
	function int64
	line     int32
}

func findCallSites(program *pbx.Program) callSites {
	sites := callSites{program, map[callTarget]callPlace{}}
	seen := make([]bool, len(program.Functions))
	for root := range program.Functions {
		if seen[root] {
			continue
		}
		seen[root] = true
		for queue := []int64{int64(root)}; len(queue) > 0; queue = queue[1:] {
			for _, in := range program.Functions[queue[0]].Code {
				sites.note(in, callPlace{queue[0], in.Line}, func(function int64) bool {
					isNew := !seen[function]
					if isNew {
						seen[function], queue = true, append(queue, function)
					}
					return isNew
				})
			}
		}
	}
	return sites
}

// note records an instruction's place if it is the first to call its target. Reach says that of a function.
func (s callSites) note(in pbx.Instruction, place callPlace, reach func(function int64) bool) {
	switch target := (callTarget{in.Op, in.A}); in.Op {
	case pbx.OpCall:
		if reach(in.A) {
			s.first[target] = place
		}
	case pbx.OpCallHost, pbx.OpIntrinsic, pbx.OpBind:
		if _, known := s.first[target]; known {
			return
		}
		s.first[target] = place
		if in.Op == pbx.OpBind {
			for _, function := range s.program.Impls[in.A].Functions {
				s.note(pbx.Instruction{Op: pbx.OpCall, A: int64(function)}, place, reach)
			}
		}
	}
}

func (s callSites) stack(op pbx.Op, index int) (stack []fault.Site) {
	place, found := s.first[callTarget{op, int64(index)}]
	for ; found; place, found = s.first[callTarget{pbx.OpCall, place.function}] {
		if function := &s.program.Functions[place.function]; !function.Hidden {
			stack = append(stack, sourceSite(function, place.line))
		}
	}
	return shortened(stack)
}
