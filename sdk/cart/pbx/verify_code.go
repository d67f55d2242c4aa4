package pbx

import (
	"fmt"
	"slices"
)

// codeChecker runs a function's code on types instead of values. After the first fault its methods go on
// harmlessly, so that each operation reads as its stack effect.
//
// One pass is enough because blocks take and leave nothing on the stack, and each local has one type. So where two
// paths meet there is nothing to merge, and a loop needs no second look.
type codeChecker struct {
	program   *Program
	function  *Function
	isBoot    bool // this is function 0, which alone may end the frame
	endsFrame bool
	stack     []Type
	blocks    []openBlock
	reachable bool
	fault     string
	slotsLeft int // that all the functions together may still push
}

type openBlock struct {
	op      Op
	base    int  // the stack's height when it opened
	entered bool // it opened in reachable code
	left    bool // some path other than its last instruction reaches its end
}

// check verifies one function. All state starts afresh except slotsLeft, which bounds the work for the whole program.
func (c *codeChecker) check(index int) error {
	function := &c.program.Functions[index]
	*c = codeChecker{program: c.program, function: function, isBoot: index == 0, stack: c.stack[:0],
		reachable: true, slotsLeft: c.slotsLeft}
	for at, instruction := range function.Code {
		c.step(instruction)
		if c.fault != "" {
			return c.errorAt(at, instruction.Op.String()+": "+c.fault)
		}
	}
	switch {
	case len(c.blocks) > 0:
		c.fail("a %s is never closed", c.blocks[len(c.blocks)-1].op)
	case c.isBoot && (c.reachable || !c.endsFrame):
		c.fail("function 0 must end the frame with FRAME_RET")
	case c.reachable:
		c.pop(function.Results...)
		c.expectEmptyBlock()
	}
	if c.fault != "" {
		return c.errorAt(len(function.Code), c.fault)
	}
	return nil
}

func (c *codeChecker) errorAt(at int, reason string) error {
	err := &CodeError{Function: c.function.Name, File: c.function.File, Instruction: at, Reason: reason}
	if code := c.function.Code; len(code) > 0 {
		err.Line = int(code[min(at, len(code)-1)].Line)
	}
	return err
}

// fail keeps only the first fault, since later ones follow from it.
func (c *codeChecker) fail(format string, args ...any) {
	if c.fault == "" {
		c.fault = fmt.Sprintf(format, args...)
	}
}

// step checks operands and placement before anything else, and in unreachable code too. The cases below, and the VM
// after them, then index the program's tables with no test of their own.
func (c *codeChecker) step(in Instruction) {
	if !in.Op.valid() {
		c.fail("no such operation")
		return
	}
	info := &opTable[in.Op]
	c.checkOperand(info.a, in.A)
	c.checkOperand(info.b, int64(in.B))
	c.checkPlacement(in)
	switch {
	case c.fault != "":
	case in.Op == OpElse || in.Op == OpEnd:
		c.closeBlock(in.Op)
	case !c.reachable:
	case info.shape != "":
		c.applyShape(info.shape)
	case in.Op >= OpRecordNew && in.Op <= OpRecordSet:
		c.recordOperation(in)
	case in.Op >= OpArrayNew && in.Op <= OpArrayCopy:
		c.arrayOperation(in)
	case in.Op >= OpBlock && in.Op <= OpCallMethod:
		c.controlOperation(in)
	default:
		c.valueOperation(in)
	}
	if in.Op.Opens() {
		c.blocks = append(c.blocks, openBlock{op: in.Op, base: len(c.stack), entered: c.reachable})
	}
	if len(c.blocks) > MaxNesting {
		c.fail("blocks nest deeper than the limit of %d", MaxNesting)
	}
	if len(c.stack) > MaxStack {
		c.fail("the stack grows past the limit of %d slots", MaxStack)
	}
}

func (c *codeChecker) checkOperand(kind operand, value int64) {
	if size := c.program.tableSize(kind); size >= 0 {
		c.checkIndex("operand", value, size)
	} else if kind == typeOperand && (value != int64(Type(value)) || !c.program.validType(Type(value))) {
		c.fail("type %d does not exist", value)
	} else if kind == noOperand && value != 0 {
		c.fail("it has an operand too many")
	}
}

func (c *codeChecker) checkIndex(what string, index int64, size int) bool {
	if index < 0 || index >= int64(size) {
		c.fail("%s %d is out of range", what, index)
	}
	return c.fault == ""
}

// checkPlacement holds the rules that apply in unreachable code too.
func (c *codeChecker) checkPlacement(in Instruction) {
	switch in.Op {
	case OpFrameRet:
		c.endsFrame = true
		if !c.isBoot {
			c.fail("only function 0 may end the frame")
		}
	case OpRet:
		if c.isBoot {
			c.fail("function 0 must end the frame with FRAME_RET")
		}
	case OpCall:
		if in.A == 0 {
			c.fail("function 0 can't be called")
		}
	case OpLocalGet, OpLocalSet, OpFor, OpForIndex:
		c.checkIndex("local", in.A, c.function.LocalCount())
	case OpBr, OpBrIf:
		c.checkIndex("depth", in.A, len(c.blocks))
	case OpCallMethod:
		if definition := c.declared(in.A, Interface); definition != nil {
			c.checkIndex("method", int64(in.B), len(definition.Methods))
		}
	case OpRecordGet, OpRecordSet:
		if definition := c.declared(in.A, Record); definition != nil {
			c.checkIndex("slot", int64(in.B), len(definition.Slots))
		}
	}
}

func (c *codeChecker) declared(t int64, kind Kind) *TypeDef {
	definition := c.program.declaredAs(Type(t), kind)
	if definition == nil {
		c.fail("%s is not %s type", c.program.TypeName(Type(t)),
			[...]string{Record: "a record", Array: "an array", Interface: "an interface"}[kind])
	}
	return definition
}

// base is the height below which the innermost block may not pop.
func (c *codeChecker) base() int {
	if len(c.blocks) == 0 {
		return 0
	}
	return c.blocks[len(c.blocks)-1].base
}

// push counts every slot, because one instruction can move many, and the translator's time follows slots and not
// instructions.
func (c *codeChecker) push(types ...Type) {
	c.stack = append(c.stack, types...)
	if c.slotsLeft -= len(types); c.slotsLeft < 0 {
		c.fail("it moves too many slots")
	}
}

func (c *codeChecker) popAny() Type {
	if len(c.stack) == c.base() {
		c.fail("the stack has too few values")
		return Void
	}
	top := c.stack[len(c.stack)-1]
	c.stack = c.stack[:len(c.stack)-1]
	return top
}

// pop takes slots of these types, the last of which is on top.
func (c *codeChecker) pop(types ...Type) {
	for _, want := range slices.Backward(types) {
		if got := c.popAny(); !got.AssignableTo(want) {
			c.fail("expected %s on the stack, found %s", c.program.TypeName(want), c.program.TypeName(got))
			return
		}
	}
}

func (c *codeChecker) popReference() Type {
	t := c.popAny()
	if !t.IsReference() {
		c.fail("expected a reference on the stack, found %s", c.program.TypeName(t))
	}
	return t
}

func (c *codeChecker) apply(signature Signature) {
	c.pop(signature.Params...)
	c.push(signature.Results...)
}

// applyShape does an operation whose stack effect is fixed. A shape has a letter for each slot popped, a colon, and
// one for each pushed.
func (c *codeChecker) applyShape(shape string) {
	colon := 0
	for shape[colon] != ':' {
		colon++
	}
	for at := colon - 1; at >= 0; at-- {
		c.pop(shapeLetters[shape[at]])
	}
	for at := colon + 1; at < len(shape); at++ {
		c.push(shapeLetters[shape[at]])
	}
}

func (c *codeChecker) expectEmptyBlock() {
	if extra := len(c.stack) - c.base(); extra > 0 {
		c.fail("%s is left on the stack", c.program.TypeNames(c.stack[len(c.stack)-min(extra, 8):]))
	}
}

// closeBlock works out whether the code after a block can run. It can if the block's last instruction falls through,
// if a branch leaves the block, or if the block may be skipped: an if with no else, or a loop of no rounds.
func (c *codeChecker) closeBlock(op Op) {
	if len(c.blocks) == 0 || op == OpElse && c.blocks[len(c.blocks)-1].op != OpIf {
		c.fail("there is no block for it to close")
		return
	}
	block := &c.blocks[len(c.blocks)-1]
	if c.reachable {
		c.expectEmptyBlock()
	}
	c.stack = c.stack[:block.base]
	if op == OpElse {
		block.op, block.left, c.reachable = OpElse, block.left || c.reachable, block.entered
		return
	}
	skippable := block.op == OpIf || block.op == OpFor || block.op == OpForIndex
	c.reachable = c.reachable || block.left || skippable && block.entered
	c.blocks = c.blocks[:len(c.blocks)-1]
}

func (c *codeChecker) controlOperation(in Instruction) {
	p := c.program
	switch in.Op {
	case OpFor:
		c.pop(Int, Int, Int)
		c.expectIntLocal(in.A)
	case OpForIndex:
		c.declared(int64(in.B), Array)
		c.pop(Type(in.B))
		c.expectIntLocal(in.A)
	case OpIf:
		c.pop(Bool)
	case OpBr, OpBrIf:
		if in.Op == OpBrIf {
			c.pop(Bool)
		}
		target := &c.blocks[len(c.blocks)-1-int(in.A)]
		// A branch to a loop starts its next round, and so is no way out of it.
		target.left = target.left || !target.op.Repeats()
		c.reachable = in.Op == OpBrIf
	case OpRet, OpFrameRet:
		c.pop(c.function.Results...)
		c.reachable = false
	case OpTrap:
		c.pop(Str)
		c.reachable = false
	case OpCall:
		c.apply(p.Functions[in.A].Signature)
	case OpCallHost:
		c.apply(p.HostCalls[in.A].Signature)
	case OpIntrinsic:
		c.apply(p.Intrinsics[in.A].Signature)
	case OpBind:
		impl := p.Impls[in.A]
		if impl.Context != Void {
			c.pop(impl.Context)
		}
		c.push(impl.Interface)
	case OpCallMethod:
		method := p.Definition(Type(in.A)).Methods[in.B]
		c.pop(method.Params...)
		c.pop(Type(in.A))
		c.push(method.Results...)
	}
}

func (c *codeChecker) expectIntLocal(local int64) {
	if c.function.LocalType(int(local)) != Int {
		c.fail("local %d is not an int", local)
	}
}

func (c *codeChecker) valueOperation(in Instruction) {
	p := c.program
	switch in.Op {
	case OpData:
		c.push(p.Data[in.A].Type)
	case OpNull:
		if !Type(in.A).IsNullable() {
			c.fail("%s is not nullable", p.TypeName(Type(in.A)))
		}
		c.push(Type(in.A))
	case OpDrop:
		c.popAny()
	case OpDup:
		top := c.popAny()
		c.push(top, top)
	case OpLocalGet:
		c.push(c.function.LocalType(int(in.A)))
	case OpLocalSet:
		c.pop(c.function.LocalType(int(in.A)))
	case OpGlobalGet:
		c.push(p.Globals[in.A].Type)
	case OpGlobalSet:
		c.pop(p.Globals[in.A].Type)
	case OpIsNull:
		c.popReference()
		c.push(Bool)
	case OpUnwrap:
		c.push(c.popReference().NonNull())
	case OpSame:
		t := c.popReference()
		if t.NonNull() == Str {
			c.fail("strings have no identity")
		}
		c.pop(t.Nullable())
		c.push(Bool)
	case OpStrConcat:
		if in.A < 2 || in.A > MaxConcat {
			c.fail("it joins 2 to %d strings, not %d", MaxConcat, in.A)
			return
		}
		for range in.A {
			c.pop(Str)
		}
		c.push(Str)
	}
}
