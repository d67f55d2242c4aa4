package wasm

import (
	"slices"

	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/core/vm/internal/ir"
)

// In every choice between a fast way and a call to Go, the fast way comes first: wazero gives the code after a
// choice the registers of its first arm.

func (e *encoder) pushSite(site *abi.Site) {
	e.constant(opI32Const, int64(len(e.module.Sites)))
	e.module.Sites = append(e.module.Sites, site)
}

func (e *encoder) call(node *ir.Node) {
	e.pushBase(&e.frame, abi.HeaderSize)
	e.pushSite(node.Site)
	e.access(opI32Store, 0)

	size := int64(e.function.Frame.Size)
	e.op(opLocalGet, frameLocal)
	e.constant(opI64Const, max(int64(node.Depth)*abi.FrameDepth, size)<<32|size)
	e.op(opI64Add)
	e.push(node.Args...)
	e.indexed(opCall, firstFunction+int(node.Imm))
	for _, result := range slices.Backward(node.Results) {
		e.indexed(opLocalSet, e.local(result))
	}
	e.keepRoots(node.Results...)
}

func scratchWord(index int) int64 { return abi.Scratch + int64(index)*abi.Word }

// callService leaves a service's first result on the stack.
func (e *encoder) callService(site *abi.Site, args ...*ir.Node) {
	for index := abi.RegisterArguments; index < len(args); index++ {
		e.indexed(opLocalGet, e.static.local)
		e.pushAs(ir.Int, args[index])
		e.access(opI64Store, scratchWord(index))
	}
	e.op(opLocalGet, frameLocal)
	e.pushSite(site)
	for index := range abi.RegisterArguments {
		e.pushArgument(args, index)
	}
	e.callServe()
}

func (e *encoder) pushArgument(args []*ir.Node, index int) {
	if index < len(args) {
		e.pushAs(ir.Int, args[index])
	} else {
		e.op(opI64Const, 0)
	}
}

func (e *encoder) serve(node *ir.Node) {
	e.callService(node.Site, node.Args...)
	if len(node.Results) == 0 {
		e.op(opDrop)
	}
	for index, result := range node.Results {
		if index > 0 {
			e.indexed(opLocalGet, e.static.local)
			e.access(opI64Load, scratchWord(index))
		}
		e.convert(ir.Int, result.Type)
		e.indexed(opLocalSet, e.local(result))
	}
	e.keepRoots(node.Results...)
}

func (e *encoder) trap(site *abi.Site, details []*ir.Node) {
	e.pushSite(site)
	e.indexed(opLocalSet, e.trapSite)
	if len(details) == 0 {
		e.branch(plainTrapLabel)
		return
	}
	e.setTrapDetails(details)
	e.branch(detailedTrapLabel)
}

func (e *encoder) setTrapDetails(details []*ir.Node) {
	for index := range abi.RegisterArguments {
		e.pushArgument(details, index)
		e.indexed(opLocalSet, e.trapDetails+index)
	}
}

func (e *encoder) allocate(node *ir.Node) {
	size, object := node.Args[0], e.local(node)
	if size.Op != ir.Const && e.values[size.ID()].height > 0 {
		e.push(size)
		e.values[size.ID()].height = 0
		e.indexed(opLocalSet, e.local(size))
	}
	e.op(opGlobalGet, abi.GlobalNext)
	e.push(size)
	e.op(opI64Add)
	e.indexed(opLocalTee, e.temporary)
	e.op(opGlobalGet, abi.GlobalLimit, opI64LeU)
	e.open(opIf)
	e.op(opGlobalGet, abi.GlobalNext, opI32WrapI64)
	e.indexed(opLocalSet, object)
	e.indexed(opLocalGet, e.temporary)
	e.op(opGlobalSet, abi.GlobalNext, opElse)
	e.callService(node.Site, size)
	e.op(opI32WrapI64)
	e.indexed(opLocalSet, object)
	e.close()
	e.keepRoots(node)
}

func (e *encoder) spend(cycles int64) {
	e.op(opGlobalGet, abi.GlobalFuel)
	e.constant(opI64Const, cycles)
	e.op(opI64Sub, opGlobalSet, abi.GlobalFuel)
}

func (e *encoder) charge(node *ir.Node) {
	if node.Imm > 0 || node.Site != nil {
		e.spend(max(node.Imm, 1))
	}
	if node.Site != nil {
		e.ifFuelBelow(0, func() { e.yield(node.Site) })
	}
}

func (e *encoder) ifFuelBelow(least int64, write func()) {
	e.op(opGlobalGet, abi.GlobalFuel)
	e.constant(opI64Const, least)
	e.op(opI64GeS)
	e.unless(write)
}

func (e *encoder) yield(site *abi.Site) {
	e.callService(site)
	e.op(opDrop)
}
