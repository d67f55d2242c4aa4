package lower

import (
	"cmp"
	"slices"

	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/core/vm/internal/ir"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// A local that is a node costs something at every branch that carries it, and at every call that it lives across, so
// thousands of them in a function with thousands of branches would take the product to load. Such a function is
// crowded: all but its busiest locals are spilled to a record that each call of it allocates.
const (
	maxLiveLocals                      = 256
	baseCarried, carriedPerInstruction = 4096, 8

	unspilledLocals = 16 // about the number of registers
	maxWeightedLoop = 6
)

// spills is where a crowded function keeps its locals.
type spills struct {
	shape *abi.Shape
	slots map[int]abi.Slot // by local
}

func (s spills) has(local int) bool {
	_, spilled := s.slots[local]
	return spilled
}

// mostLive gives the most locals that are live at one instruction.
func (f *flow) mostLive(instructions int) (most int) {
	if len(f.locals) <= maxLiveLocals {
		return len(f.locals)
	}
	change := make([]int, instructions+1)
	for _, live := range f.locals {
		if live.from <= live.until {
			change[max(live.from, 0)]++
			change[live.until+1]--
		}
	}
	live := 0
	for _, step := range change {
		live += step
		most = max(most, live)
	}
	return most
}

// chooseSpills keeps the locals that are used most, counting a use in a loop as eight.
func (t *translator) chooseSpills(f *function) spills {
	uses := make([]int64, f.LocalCount())
	loops := []int{0} // how many are open, in each open block
	for _, in := range f.Code {
		depth := loops[len(loops)-1]
		if in.Op.Repeats() {
			depth++
		}
		if in.Op.Opens() {
			loops = append(loops, depth)
		} else if in.Op == pbx.OpEnd {
			loops = loops[:len(loops)-1]
		}
		if in.Op == pbx.OpLocalGet || setsLocal(in.Op) {
			uses[in.A] += 1 << (3 * min(depth, maxWeightedLoop))
		}
	}
	locals := make([]int, len(uses))
	for local := range locals {
		locals[local] = local
	}
	slices.SortStableFunc(locals, func(a, b int) int { return cmp.Compare(uses[b], uses[a]) })
	locals = slices.DeleteFunc(locals[min(unspilledLocals, len(locals)):], func(local int) bool { return uses[local] == 0 })

	types := make([]pbx.Type, len(locals))
	for index, local := range locals {
		types[index] = f.LocalType(local)
	}
	chosen := spills{t.layout.AddRecord(types), map[int]abi.Slot{}}
	for index, local := range locals {
		chosen.slots[local] = chosen.shape.Slots[index]
	}
	return chosen
}

// allocateSpills makes the record of this call's spilled locals: zeros, and the parameters.
func (a *activation) allocateSpills(params []*ir.Node) {
	spilled := a.function.flow.spills
	if len(spilled.slots) == 0 {
		return
	}
	size := int64(spilled.shape.Size)
	a.spillRecord = a.allocate(a.Int(size))
	a.Initialize(headerField(a.spillRecord, 0, abi.HeaderSize, ir.Immutable), a.Int(int64(spilled.shape.Header)))
	for at := int64(abi.HeaderSize); at < size; at += abi.ZeroPage {
		zeros, count := a.Constant(ir.Address, 0), a.Constant(ir.Address, min(size-at, abi.ZeroPage))
		a.Copy(ir.Immutable, a.Index(a.spillRecord, a.Int(at), 1), zeros, count, a.spillRecord)
	}
	a.Spend(size / abi.Word)
	for local, value := range params {
		if spilled.has(local) {
			a.setLocal(local, value)
		}
	}
}

// spillPlace belongs to no class of memory, so that no value read from it is kept: that would crowd the function again.
func (a *activation) spillPlace(local int) ir.Place {
	slot, t := a.function.flow.spills.slots[local], a.irType(a.function.LocalType(local))
	return ir.Place{Address: a.spillRecord, Owner: a.spillRecord, Slot: slot, Type: t, Class: ir.Immutable}
}
