package wasm

import (
	"slices"

	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/core/vm/internal/ir"
)

// frameLocal is the parameter that abi.FrameDepth describes.
const frameLocal = 0

// A failed check branches to one of two blocks that wrap the whole function, so that the code for its Trap is
// out of the way, and there only once. These are their labels.
const detailedTrapLabel, plainTrapLabel = 0, 1

// encoder writes one function after another.
type encoder struct {
	buffer
	module     *Module
	function   *ir.Function
	values     []value // by node; all zero between functions
	localTypes []byte  // the parameters too
	labels     int     // open blocks
	stretch    *stretch
	traps      bool

	// The bases of the frame and of the static area, and the locals that carry a Trap.
	frame, static         value
	trapSite, trapDetails int
	temporary             int
}

func (e *encoder) encode(module *Module, function *ir.Function) []byte {
	values := append(e.values, make([]value, max(0, function.Nodes-len(e.values)))...)
	*e = encoder{buffer: e.buffer[:0], values: values, module: module, function: function}
	defer e.forgetValues()
	e.stretch = &stretch{}
	e.newLocal(typeI64)
	for _, param := range function.Params {
		e.local(param)
	}
	params := len(e.localTypes)
	e.frame.local, e.static.local, e.trapSite = e.newLocal(typeI32), e.newLocal(typeI32), e.newLocal(typeI32)
	e.trapDetails, _, e.temporary = e.newLocal(typeI64), e.newLocal(typeI64), e.newLocal(typeI64)
	e.survey(function)

	e.op(opLocalGet, frameLocal, opI32WrapI64)
	e.indexed(opLocalSet, e.frame.local)
	e.keepRoots(function.Params...)
	if e.traps {
		e.open(opBlock)
		e.open(opBlock)
	}
	e.list(function.Block.Body, nil)
	if e.traps {
		e.close()
		e.setTrapDetails(nil)
		e.close()
		e.indexed(opLocalGet, frameLocal)
		e.indexed(opLocalGet, e.trapSite)
		e.indexed(opLocalGet, e.trapDetails)
		e.indexed(opLocalGet, e.trapDetails+1)
		e.callServe()
	}
	e.op(opUnreachable, opEnd)

	var body buffer
	body.unsigned(len(e.localTypes) - params)
	for _, t := range e.localTypes[params:] {
		body.op(1, t)
	}
	return append(body, e.buffer...)
}

func (e *encoder) open(op byte) (label int) {
	e.op(op, noResults)
	e.labels++
	return e.labels - 1
}

func (e *encoder) close() {
	e.op(opEnd)
	e.labels--
}

func (e *encoder) branch(label int) { e.indexed(opBr, e.labels-1-label) }

// unless writes code that runs if the condition on the stack is false. This stands in for br_if, whose comparison
// wazero would not fuse with its jump. And an else arm that leaves is placed out of the way.
func (e *encoder) unless(write func()) {
	e.open(opIf)
	e.op(opElse)
	write()
	e.close()
}

// list writes nodes. A last branch to fallsInto needs no instruction.
func (e *encoder) list(nodes []*ir.Node, fallsInto *ir.Node) {
	outer := e.stretch
	e.stretch = &stretch{loop: outer.loop}
	for _, node := range nodes {
		if node.Op == ir.Branch && node.Target == fallsInto {
			e.assign(fallsInto.Results, node.Args)
		} else {
			e.node(node)
		}
	}
	e.stretch.ended, e.stretch = true, outer
}

func (e *encoder) node(node *ir.Node) {
	switch node.Op {
	case ir.Block:
		e.values[node.ID()].label = e.open(opBlock)
		e.list(node.Body, node)
		e.close()
		e.keepRoots(node.Results...)
	case ir.If:
		e.conditional(node)
	case ir.Loop:
		e.loop(node)
	case ir.Branch:
		e.jump(node)
	case ir.BranchIf:
		e.jumpIf(node)
	case ir.Unreachable:
		e.op(opUnreachable)
	case ir.Check:
		e.condition(node.Args[0], true)
		e.unless(func() { e.trap(node.Site, node.Args[1:]) })
	case ir.CheckDepth:
		e.op(opLocalGet, frameLocal)
		e.constant(opI64Const, (abi.MaxCallDepth+1)*abi.FrameDepth<<32)
		e.op(opI64LtU)
		e.unless(func() { e.trap(node.Site, nil) })
	case ir.Trap:
		e.trap(node.Site, node.Args)
	case ir.Charge:
		e.charge(node)
	case ir.Call:
		e.call(node)
	case ir.Serve:
		e.serve(node)
	case ir.Allocate:
		e.allocate(node)
	case ir.Store, ir.Initialize:
		e.store(node)
	case ir.Copy:
		e.pushAbsolute(node.Args[0])
		e.pushAbsolute(node.Args[1])
		e.push(node.Args[2])
		e.op(opExtended, extendedMemoryCopy, 0, 0)
	case ir.SetGlobal:
		e.push(node.Args[0])
		e.indexed(opGlobalSet, int(node.Imm))
	default:
		e.define(node)
	}
}

func (e *encoder) conditional(node *ir.Node) {
	condition, first, second := node.Args[0], node.Body, node.Else
	if condition.Op == ir.Not && e.values[condition.ID()].height > 0 && !e.negatesFreely(condition.Args[0]) {
		condition, first, second = condition.Args[0], second, first
	}
	e.push(condition)
	e.values[node.ID()].label = e.open(opIf)
	e.list(first, node)
	e.op(opElse)
	e.list(second, node)
	e.close()
	e.keepRoots(node.Results...)
}

// loop writes a loop. After a yield it starts the round again, which lets wazero place the yield out of the way.
func (e *encoder) loop(node *ir.Node) {
	e.assign(node.Results, node.Args)
	outer, label := e.stretch, e.open(opLoop)
	e.stretch, e.values[node.ID()].label = &stretch{loop: node}, label
	if node.Cost > 0 {
		e.ifFuelBelow(node.Site.Ahead, func() {
			e.yield(node.Site)
			e.branch(label)
		})
		e.spend(node.Cost)
	}
	e.keepRoots(node.Results...)
	e.list(node.Body, nil)
	e.close()
	e.stretch = outer
	e.op(opUnreachable)
}

// assign sets a block's results all at once, since a loop's next values may be its present ones in another order.
func (e *encoder) assign(results, values []*ir.Node) {
	for index, value := range values {
		if value != results[index] {
			e.push(value)
		}
	}
	for index, value := range slices.Backward(values) {
		if value != results[index] {
			e.indexed(opLocalSet, e.local(results[index]))
		}
	}
}

func (e *encoder) jump(node *ir.Node) {
	if node.Target == e.function.Block {
		e.push(node.Values()...)
		e.op(opReturn)
		return
	}
	e.assign(node.Target.Results, node.Values())
	e.branch(e.values[node.Target.ID()].label)
}

func (e *encoder) jumpIf(node *ir.Node) {
	if condition := node.Args[0]; condition.Op == ir.Not || e.negatesFreely(condition) {
		e.condition(condition, false)
		e.unless(func() { e.jump(node) })
		return
	}
	e.push(node.Args[0])
	e.open(opIf)
	e.jump(node)
	e.close()
}
