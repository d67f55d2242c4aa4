package wasm

import (
	"encoding/binary"
	"slices"

	"github.com/prometeu-go/prometeu/core/vm/internal/ir"
)

// maxHeight bounds an expression that is written at its use, and so how long its operands must stay in registers.
const maxHeight = 5

// value is what the encoder knows of a node.
type value struct {
	local   int // 0 until it has one
	label   int
	uses    int32
	effects int32 // how many nodes with effects precede it
	height  int8  // not 0 if it is written at each use, not where it stands

	// For the base of memory accesses: the end of the farthest, and where wazero has checked that much.
	reach   int64
	checked *stretch
}

// survey counts uses. One that comes after some effect counts twice, so that the value does not wait for it.
func (e *encoder) survey(function *ir.Function) {
	var conditions []*ir.Node
	var effects int32
	ir.Walk(function.Block.Body, func(node *ir.Node) {
		e.values[node.ID()].effects = effects
		for index, arg := range node.Args {
			if used := &e.values[arg.ID()]; !isOwner(node, index) {
				if used.uses++; used.effects != effects {
					used.uses++
				}
			}
		}
		if !node.Op.IsPure() {
			effects++
		}
		switch node.Op {
		case ir.Load, ir.Store, ir.Initialize:
			base, offset := e.baseOf(node)
			base.reach = max(base.reach, offset+int64(node.Width))
		case ir.Check, ir.CheckDepth, ir.Trap:
			e.traps = true
		}
		if node.Op.IsCondition() {
			conditions = append(conditions, node)
		}
	})
	e.frame.reach = int64(function.Frame.Size)
	// wazero fuses a comparison with a branch only if they are adjacent, so it is written anew at every use.
	for _, condition := range slices.Backward(conditions) {
		for _, arg := range condition.Args {
			if e.values[condition.ID()].uses > 1 {
				e.values[arg.ID()].uses++
			}
		}
	}
}

// forgetValues clears only what this function used. The pieces of a split function share one numbering, and to clear
// all of it for each piece would take the square of its size.
func (e *encoder) forgetValues() {
	forget := func(nodes ...*ir.Node) {
		for _, node := range nodes {
			e.values[node.ID()] = value{}
		}
	}
	forget(e.function.Params...)
	ir.Walk([]*ir.Node{e.function.Block}, func(node *ir.Node) {
		forget(node)
		forget(node.Args...)
		if node.Detail != nil {
			forget(node.Results...)
		}
	})
}

// isOwner tells whether an argument is only there to keep an object alive.
func isOwner(node *ir.Node, index int) bool {
	return index == 1 && (node.Op == ir.Load || node.Op == ir.Store || node.Op == ir.Initialize) || index > 2 && node.Op == ir.Copy
}

func (e *encoder) newLocal(t byte) int {
	e.localTypes = append(e.localTypes, t)
	return len(e.localTypes) - 1
}

func (e *encoder) local(node *ir.Node) int {
	state := &e.values[node.ID()]
	if state.local == 0 {
		state.local = e.newLocal(valueType(node.Type))
	}
	return state.local
}

// define computes a value where it stands, unless it can wait for its use.
func (e *encoder) define(node *ir.Node) {
	state := &e.values[node.ID()]
	if node.Op.IsPure() && node.RootOffset == 0 {
		height := int8(1)
		for _, arg := range node.Args {
			height = max(height, e.values[arg.ID()].height+1)
		}
		if node.Op.IsCondition() && height <= 2*maxHeight || state.uses <= 1 && height <= maxHeight {
			state.height = height
			return
		}
	}
	e.compute(node)
	e.indexed(opLocalSet, e.local(node))
	e.keepRoots(node)
}

func (e *encoder) push(nodes ...*ir.Node) {
	for _, node := range nodes {
		switch {
		case node.Op == ir.Const && node.Type == ir.Float:
			e.buffer = binary.LittleEndian.AppendUint64(append(e.buffer, opF64Const), uint64(node.Imm))
		case node.Op == ir.Const && node.Type.Wide():
			e.constant(opI64Const, node.Imm)
		case node.Op == ir.Const:
			e.constant(opI32Const, int64(int32(node.Imm)))
		case e.values[node.ID()].height > 0:
			e.compute(node)
		default:
			e.indexed(opLocalGet, e.local(node))
		}
	}
}

func (e *encoder) compute(node *ir.Node) {
	switch {
	case node.Op == ir.Load:
		load, _ := memoryOpcodes(node.Type, node.Width)
		e.access(load, e.pushAddress(node))
	case node.Op == ir.GetGlobal:
		e.indexed(opGlobalGet, int(node.Imm))
	case node.Op.IsCondition():
		e.compare(node, true)
	case node.Op == ir.Cast:
		e.pushAs(node.Type, node.Args[0])
	case node.Op == ir.Bind:
		e.pushAs(ir.Int, node.Args[0])
		e.constant(opI64Const, node.Imm<<32)
		e.op(opI64Or)
	case node.Op == ir.Index:
		e.index(node)
	case node.Op == ir.Add && node.Args[1].Op == ir.Const && node.Args[1].Imm < 0:
		// wazero has no negative immediates.
		e.push(node.Args[0])
		e.constant(opI64Const, -node.Args[1].Imm)
		e.op(opI64Sub)
	case node.Op == ir.FloatToInt:
		e.push(node.Args[0])
		e.op(opExtended, extendedTruncSat)
	default:
		e.push(node.Args...)
		e.op(plainOpcodes[node.Op])
	}
}

func (e *encoder) pushAs(t ir.Type, node *ir.Node) {
	e.push(node)
	e.convert(node.Type, t)
}

// convert changes the type of the value on the stack, keeping its bits.
func (e *encoder) convert(from, to ir.Type) {
	switch source, target := valueType(from), valueType(to); {
	case source == target:
	case source == typeF64:
		e.op(opI64ReinterpretF64)
	case target == typeF64:
		e.op(opF64ReinterpretI64)
	case target == typeI64:
		e.op(opI64ExtendI32)
	default:
		e.op(opI32WrapI64)
	}
}

// negatesFreely tells whether a condition's opposite is one comparison. Because of NaN, that of < on floats is not.
func (e *encoder) negatesFreely(node *ir.Node) bool {
	return e.values[node.ID()].height > 0 && node.Op >= ir.Equal && node.Op <= ir.FloatEqual
}

// condition pushes whether a Bool has that value.
func (e *encoder) condition(node *ir.Node, want bool) {
	if node.Op.IsCondition() && e.values[node.ID()].height > 0 {
		e.compare(node, want)
		return
	}
	e.push(node)
	if !want {
		e.op(opI32Eqz)
	}
}

func (e *encoder) compare(node *ir.Node, want bool) {
	if node.Op == ir.Not {
		e.condition(node.Args[0], !want)
		return
	}
	e.push(node.Args...)
	holds, fails := byte(opI32Eq), byte(opI32Ne)
	switch {
	case node.Op == ir.Less:
		holds, fails = opI64LtS, opI64GeS
	case node.Op == ir.LessUnsigned:
		holds, fails = opI64LtU, opI64GeU
	case node.Op == ir.FloatEqual:
		holds, fails = plainOpcodes[node.Op], opF64Ne
	case node.Op != ir.Equal:
		e.op(plainOpcodes[node.Op])
		if !want {
			e.op(opI32Eqz)
		}
		return
	case node.Args[0].Type.Wide():
		holds, fails = opI64Eq, opI64Ne
	}
	if want {
		e.op(holds)
	} else {
		e.op(fails)
	}
}
