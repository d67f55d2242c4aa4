package lower

import (
	"slices"

	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/core/vm/internal/ir"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// activation runs one function's code on nodes: the function that is being translated, or one inlined into it.
type activation struct {
	*translator
	*ir.Builder
	function *function
	caller   *activation // the one that it is inlined into
	returnTo *ir.Node

	stack    []*ir.Node
	locals   []*ir.Node // nil for one that is still zero
	undo     []undoneLocal
	controls []control
	// spillRecord holds the locals of a crowded function.
	spillRecord *ir.Node

	next int // the instruction after this one
	line int32
	here *abi.Position
}

type undoneLocal struct {
	local int
	value *ir.Node
}

// run translates the function's code. It skips what can't be reached, which the verifier never type-checked, and which
// grows as constant conditions fold. Only its own nodes count against nodesLeft, since an inlined callee counts its
// own.
func (a *activation) run(params []*ir.Node) {
	code := a.function.Code
	a.flowOf(a.function)
	a.locals = make([]*ir.Node, a.function.LocalCount())
	copy(a.locals, params)
	a.allocateSpills(params)
	for at := 0; at < len(code); at = a.next {
		if !a.Reachable() {
			if len(a.controls) == 0 {
				return
			}
			at = a.controls[len(a.controls)-1].armEnd(at)
		}
		size := a.Size()
		a.line, a.next = code[at].Line, at+1
		a.bill(a.position)
		a.step(at, code[at])
		if a.calleeOf(code[at]) == nil {
			a.nodesLeft -= a.Size() - size
		}
	}
	a.Branch(a.returnTo, a.stack...)
}

func (a *activation) step(at int, in pbx.Instruction) {
	switch {
	case in.Op >= pbx.OpBlock && in.Op <= pbx.OpTrap:
		a.controlOperation(at, in)
	case in.Op >= pbx.OpIntAdd && in.Op <= pbx.OpFloatToInt:
		a.arithmetic(in.Op)
	case in.Op >= pbx.OpArrayNew && in.Op <= pbx.OpArrayCopy:
		a.arrayOperation(in)
	case in.Op >= pbx.OpBytesNew && in.Op <= pbx.OpStrConcat:
		a.blobOperation(at, in)
	case in.Op == pbx.OpCall || in.Op == pbx.OpCallMethod:
		a.call(a.calleeOf(in))
	case in.Op == pbx.OpCallHost:
		a.callHost(in)
	case in.Op == pbx.OpIntrinsic:
		a.intrinsic(in)
	default:
		a.valueOperation(in)
	}
}

func (a *activation) push(values ...*ir.Node) { a.stack = append(a.stack, values...) }

// pop takes the top slots, the deepest first. They are only good until the next push.
func (a *activation) pop(count int) []*ir.Node {
	values := a.stack[len(a.stack)-count:]
	a.stack = a.stack[:len(a.stack)-count]
	return values
}

func (a *activation) popOne() *ir.Node { return a.pop(1)[0] }

func (a *activation) popTwo() (deeper, top *ir.Node) {
	values := a.pop(2)
	return values[0], values[1]
}

func (a *activation) local(index int) *ir.Node {
	if a.function.flow.spills.has(index) {
		return a.LoadAnew(a.spillPlace(index))
	}
	if value := a.locals[index]; value != nil {
		return value
	}
	return a.Constant(a.irType(a.function.LocalType(index)), 0)
}

func (a *activation) setLocal(index int, value *ir.Node) {
	if a.function.flow.spills.has(index) {
		a.Store(a.spillPlace(index), value)
		return
	}
	a.undo = append(a.undo, undoneLocal{index, a.locals[index]})
	a.locals[index] = value
}

func (a *activation) restoreLocals(mark int) {
	for _, undone := range slices.Backward(a.undo[mark:]) {
		a.locals[undone.local] = undone.value
	}
	a.undo = a.undo[:mark]
}

// position returns the current line, with those of the calls that it is inlined through.
func (a *activation) position() *abi.Position {
	if a.here == nil || a.here.Line != a.line {
		a.here = &abi.Position{Function: a.function.Function, Line: a.line}
		if a.caller != nil {
			a.here.Caller = a.caller.position()
		}
	}
	return a.here
}

// bill says whose the cycles of the next nodes are.
func (a *activation) bill(position func() *abi.Position) {
	if a.profiled {
		a.Line = position()
	}
}

func (a *activation) site(service abi.Service, operand int64) *abi.Site {
	return &abi.Site{Service: service, Operand: int32(operand), Position: a.position()}
}

// require Traps unless the condition holds.
func (a *activation) require(condition *ir.Node, trap abi.Service, operand int64, details ...*ir.Node) {
	a.Check(condition, func() *abi.Site { return a.site(trap, operand) }, details...)
}

// serve has Go perform an instruction, on that many slots of the stack.
func (a *activation) serve(service abi.Service, in pbx.Instruction, slots int, results ...ir.Type) {
	a.push(a.Serve(a.site(service, in.A), a.effectsOf(in).Writes, results, a.pop(slots)...)...)
}
