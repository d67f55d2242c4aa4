package vm

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// interpreter runs PBX in the plainest way that its documentation allows, as a second opinion on the translator.
type interpreter struct {
	program   *pbx.Program
	globals   []slot
	constants []slot
	stack     []slot
	calls     []fault.Site
	output    []string
	stepsLeft int
}

type slot struct {
	number int64 // an int, a bool, a float's bits, or an interface value's impl plus one
	object *object
}

type object struct {
	slots    []slot
	bytes    []byte
	readOnly bool
}

// tooLong is the panic of a program that isn't worth running to its end.
type tooLong struct{}

func interpret(program *pbx.Program, frames int) (result outcome, finished bool) {
	r := &interpreter{program: program, globals: make([]slot, len(program.Globals)), stepsLeft: 200_000}
	for _, data := range program.Data {
		constant := &object{readOnly: true}
		for _, value := range data.Values {
			constant.slots = append(constant.slots, slot{number: value})
		}
		r.constants = append(r.constants, slot{object: constant})
	}
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case fault.Code:
			slices.Reverse(r.calls)
			result.code, result.stack = reason, shortened(r.calls)
		case tooLong:
			return
		default:
			panic(reason)
		}
		result.output, finished = r.output, true
	}()
	for range frames {
		r.call(&program.Functions[0])
	}
	return result, true
}

func (r *interpreter) spend(steps int) {
	if r.stepsLeft -= steps; r.stepsLeft < 0 {
		panic(tooLong{})
	}
}

func require(holds bool, code fault.Code) {
	if !holds {
		panic(code)
	}
}

func (r *interpreter) push(slots ...slot)  { r.stack = append(r.stack, slots...) }
func (r *interpreter) pushInt(n int64)     { r.push(slot{number: n}) }
func (r *interpreter) pushFloat(f float64) { r.pushInt(pbx.FloatBits(f)) }
func (r *interpreter) pushText(s string)   { r.push(slot{object: &object{bytes: []byte(s)}}) }

func (r *interpreter) pushBool(b bool) {
	if r.pushInt(0); b {
		r.stack[len(r.stack)-1].number = 1
	}
}

func (r *interpreter) pop(count int) []slot {
	top := slices.Clone(r.stack[len(r.stack)-count:])
	r.stack = r.stack[:len(r.stack)-count]
	return top
}

func (r *interpreter) popInt() int64      { return r.pop(1)[0].number }
func (r *interpreter) popFloat() float64  { return math.Float64frombits(uint64(r.popInt())) }
func (r *interpreter) popObject() *object { return r.pop(1)[0].object }

func (r *interpreter) pushChecked(value slot, t pbx.Type) {
	require(!t.IsReference() || t.IsNullable() || value != slot{}, fault.BadBytecode)
	r.push(value)
}

// What run returns, besides the depth of a branch.
const fellThrough, returned = -1, math.MaxInt

func (r *interpreter) call(function *pbx.Function) {
	locals := append(r.pop(len(function.Params)), make([]slot, len(function.Locals))...)
	height := len(r.stack)
	if !function.Hidden {
		r.calls = append(r.calls, sourceSite(function, 0))
	}
	r.run(function, locals, function.Code)
	if !function.Hidden {
		r.calls = r.calls[:len(r.calls)-1]
	}
	results := r.pop(len(function.Results))
	r.stack = append(r.stack[:height], results...)
}

// arms splits the block that code starts with, and returns what follows it.
func arms(code []pbx.Instruction) (first, second, rest []pbx.Instruction) {
	for at, depth, otherwise := 1, 0, 0; ; at++ {
		switch op := code[at].Op; {
		case op.Opens():
			depth++
		case op == pbx.OpEnd && depth > 0:
			depth--
		case op == pbx.OpElse && depth == 0:
			otherwise = at
		case op == pbx.OpEnd && otherwise > 0:
			return code[1:otherwise], code[otherwise+1 : at], code[at+1:]
		case op == pbx.OpEnd:
			return code[1:at], nil, code[at+1:]
		}
	}
}

func (r *interpreter) run(function *pbx.Function, locals []slot, code []pbx.Instruction) int {
	for len(code) > 0 {
		in, rest := code[0], code[1:]
		if r.spend(1); !function.Hidden {
			r.calls[len(r.calls)-1].Line = int(in.Line)
		}
		switch in.Op {
		case pbx.OpBlock, pbx.OpIf, pbx.OpLoop, pbx.OpFor, pbx.OpForIndex:
			var first, second []pbx.Instruction
			first, second, rest = arms(code)
			if in.Op == pbx.OpIf && r.popInt() == 0 {
				first = second
			}
			if depth := r.runBlock(function, locals, in, first); depth == returned {
				return depth
			} else if depth > 0 {
				return depth - 1
			}
		case pbx.OpBr, pbx.OpBrIf:
			if in.Op == pbx.OpBr || r.popInt() != 0 {
				return int(in.A)
			}
		case pbx.OpRet, pbx.OpFrameRet:
			return returned
		case pbx.OpLocalGet:
			r.pushChecked(locals[in.A], function.LocalType(int(in.A)))
		case pbx.OpLocalSet:
			locals[in.A] = r.pop(1)[0]
		default:
			r.perform(in)
		}
		code = rest
	}
	return fellThrough
}

func (r *interpreter) runBlock(function *pbx.Function, locals []slot, in pbx.Instruction, body []pbx.Instruction) int {
	depth := fellThrough
	round := func() bool {
		height := len(r.stack)
		r.spend(1)
		if depth = r.run(function, locals, body); depth != returned {
			r.stack = r.stack[:height]
		}
		return depth <= 0
	}
	switch in.Op {
	case pbx.OpLoop:
		for round() && depth == 0 {
		}
	case pbx.OpFor:
		step, until, counter := r.popInt(), r.popInt(), r.popInt()
		require(step != 0, fault.Explicit)
		for ; step > 0 && counter < until || step < 0 && counter > until; counter += step {
			if locals[in.A].number = counter; !round() || (counter+step > counter) != (step > 0) {
				break
			}
		}
	case pbx.OpForIndex:
		array, width := r.popObject(), len(r.program.Definition(pbx.Type(in.B)).Slots)
		for index := 0; index*width < len(array.slots); index++ {
			if locals[in.A].number = int64(index); !round() {
				break
			}
		}
	default:
		round()
	}
	return depth
}

func (r *interpreter) perform(in pbx.Instruction) {
	p := r.program
	switch op := in.Op; {
	case op <= pbx.OpBool:
		r.pushInt(in.A)
	case op == pbx.OpStr:
		r.pushText(p.Strings[in.A])
	case op == pbx.OpData:
		r.push(r.constants[in.A])
	case op == pbx.OpNull:
		r.push(slot{})
	case op == pbx.OpDrop:
		r.pop(1)
	case op == pbx.OpDup:
		r.push(r.stack[len(r.stack)-1])
	case op == pbx.OpGlobalGet:
		r.pushChecked(r.globals[in.A], p.Globals[in.A].Type)
	case op == pbx.OpGlobalSet:
		r.globals[in.A] = r.pop(1)[0]
	case op == pbx.OpTrap:
		panic(fault.Explicit)
	case op == pbx.OpCall:
		r.call(&p.Functions[in.A])
	case op == pbx.OpCallHost:
		r.callHost(p.HostCalls[in.A].Name)
	case op == pbx.OpIntrinsic:
		r.intrinsic(p.Intrinsics[in.A].Name)
	case op == pbx.OpBind && p.Impls[in.A].Context == pbx.Void:
		r.pushInt(in.A + 1)
	case op == pbx.OpBind:
		r.push(slot{in.A + 1, r.popObject()})
	case op == pbx.OpCallMethod:
		args := r.pop(len(p.Definition(pbx.Type(in.A)).Methods[in.B].Params) + 1)
		impl := p.Impls[args[0].number-1]
		if args[0].number = 0; impl.Context == pbx.Void {
			args = args[1:]
		}
		r.push(args...)
		r.call(&p.Functions[impl.Functions[in.B]])
	case op <= pbx.OpFloatToInt:
		r.arithmetic(op)
	case op >= pbx.OpArrayNew && op <= pbx.OpArrayCopy:
		r.arrayOperation(in, int64(len(p.Definition(pbx.Type(in.A)).Slots)))
	default:
		r.objectOperation(in)
	}
}

func (r *interpreter) arithmetic(op pbx.Op) {
	switch op {
	case pbx.OpIntNeg:
		r.pushInt(-r.popInt())
	case pbx.OpIntNot:
		r.pushInt(^r.popInt())
	case pbx.OpBoolNot:
		r.pushInt(1 - r.popInt())
	case pbx.OpBoolToInt:
	case pbx.OpFloatNeg:
		r.pushFloat(-r.popFloat())
	case pbx.OpIntToFloat:
		r.pushFloat(float64(r.popInt()))
	case pbx.OpFloatToInt:
		r.pushInt(pbx.FloatToInt(r.popFloat()))
	case pbx.OpFloatAdd, pbx.OpFloatSub, pbx.OpFloatMul, pbx.OpFloatDiv:
		y, x := r.popFloat(), r.popFloat()
		r.pushFloat([]float64{x + y, x - y, x * y, x / y}[op-pbx.OpFloatAdd])
	case pbx.OpFloatEq, pbx.OpFloatNe, pbx.OpFloatLt, pbx.OpFloatLe, pbx.OpFloatGt, pbx.OpFloatGe:
		y, x := r.popFloat(), r.popFloat()
		r.pushBool(comparisons(x, y)[op-pbx.OpFloatEq])
	case pbx.OpIntEq, pbx.OpIntNe, pbx.OpIntLt, pbx.OpIntLe, pbx.OpIntGt, pbx.OpIntGe:
		y, x := r.popInt(), r.popInt()
		r.pushBool(comparisons(x, y)[op-pbx.OpIntEq])
	case pbx.OpBoolEq:
		y, x := r.popInt(), r.popInt()
		r.pushBool(x == y)
	case pbx.OpIntDiv, pbx.OpIntRem:
		y, x := r.popInt(), r.popInt()
		require(y != 0, fault.DivZero)
		r.pushInt([]int64{x / y, x % y}[op-pbx.OpIntDiv])
	default:
		y, x := r.popInt(), r.popInt()
		r.pushInt([]int64{x + y, x - y, x * y, 0, 0, x & y, x | y, x ^ y, x << (y & 63), x >> (y & 63), int64(uint64(x) >> (y & 63))}[op-pbx.OpIntAdd])
	}
}

func comparisons[T cmp.Ordered](x, y T) []bool {
	return []bool{x == y, x != y, x < y, x <= y, x > y, x >= y}
}

// span returns the items from one position until another, or Traps.
func span[T slot | byte](items []T, width, from, until int64) []T {
	require(0 <= from && from <= until && until <= int64(len(items))/width, fault.OutOfBounds)
	return items[from*width : until*width]
}

func (r *interpreter) popWritable() *object {
	array := r.popObject()
	require(!array.readOnly, fault.OutOfBounds)
	r.spend(len(array.slots) / 8)
	return array
}

func (r *interpreter) arrayOperation(in pbx.Instruction, width int64) {
	first, count := int64(0), width
	if in.Op == pbx.OpArrayGetSlot || in.Op == pbx.OpArraySetSlot {
		first, count = int64(in.B), 1
	}
	switch in.Op {
	case pbx.OpArrayNew:
		r.push(slot{object: &object{slots: r.pop(int(in.B) * int(width))}})
	case pbx.OpArrayFilled:
		element, length := r.pop(int(width)), r.popInt()
		require(length >= 0, fault.OutOfBounds)
		r.spend(int(length))
		r.push(slot{object: &object{slots: slices.Repeat(element, int(length))}})
	case pbx.OpArrayClone:
		r.push(slot{object: &object{slots: slices.Clone(r.popObject().slots)}})
	case pbx.OpArrayLen:
		r.pushInt(int64(len(r.popObject().slots)) / width)
	case pbx.OpArrayGet, pbx.OpArrayGetSlot:
		index, array := r.popInt(), r.popObject()
		r.push(span(array.slots, width, index, index+1)[first : first+count]...)
	case pbx.OpArraySet, pbx.OpArraySetSlot:
		values, index, array := r.pop(int(count)), r.popInt(), r.popWritable()
		copy(span(array.slots, width, index, index+1)[first:], values)
	case pbx.OpArrayPush:
		element, array := r.pop(int(width)), r.popWritable()
		array.slots = append(array.slots, element...)
	case pbx.OpArrayInsert:
		element, index, array := r.pop(int(width)), r.popInt(), r.popWritable()
		array.slots = slices.Insert(array.slots, len(span(array.slots, width, 0, index)), element...)
	case pbx.OpArrayPop:
		array := r.popWritable()
		r.remove(array, width, int64(len(array.slots))/width-1)
	case pbx.OpArrayRemove:
		index, array := r.popInt(), r.popWritable()
		r.remove(array, width, index)
	case pbx.OpArrayShrink:
		length, array := r.popInt(), r.popWritable()
		array.slots = span(array.slots, width, 0, length)
	case pbx.OpArrayCopy:
		length, from, source, at, target := r.popInt(), r.popInt(), r.popObject(), r.popInt(), r.popWritable()
		copy(span(target.slots, width, at, at+length), span(source.slots, width, from, from+length))
	}
}

func (r *interpreter) remove(array *object, width, index int64) {
	r.push(span(array.slots, width, index, index+1)...)
	array.slots = slices.Delete(array.slots, int(index*width), int((index+1)*width))
}

func (r *interpreter) objectOperation(in pbx.Instruction) {
	switch in.Op {
	case pbx.OpIsNull:
		r.pushBool(r.pop(1)[0] == slot{})
	case pbx.OpUnwrap:
		r.pushChecked(r.pop(1)[0], pbx.Str)
	case pbx.OpSame:
		pair := r.pop(2)
		r.pushBool(pair[0] == pair[1])
	case pbx.OpRecordNew:
		r.push(slot{object: &object{slots: r.pop(len(r.program.Definition(pbx.Type(in.A)).Slots))}})
	case pbx.OpRecordGet:
		r.push(r.popObject().slots[in.B])
	case pbx.OpRecordSet:
		pair := r.pop(2)
		pair[0].object.slots[in.B] = pair[1]
	case pbx.OpBytesNew:
		r.pushText(string(make([]byte, r.popInt())))
	case pbx.OpBytesLen, pbx.OpStrLen:
		r.pushInt(int64(len(r.popObject().bytes)))
	case pbx.OpBytesGet, pbx.OpStrGet:
		index, blob := r.popInt(), r.popObject()
		r.pushInt(int64(span(blob.bytes, 1, index, index+1)[0]))
	case pbx.OpBytesSet:
		value, index, blob := r.popInt(), r.popInt(), r.popObject()
		span(blob.bytes, 1, index, index+1)[0] = byte(value)
	case pbx.OpStrEq:
		r.pushBool(bytes.Equal(r.popObject().bytes, r.popObject().bytes))
	case pbx.OpStrConcat:
		var joined []byte
		for _, part := range r.pop(int(in.A)) {
			joined = append(joined, part.object.bytes...)
		}
		r.spend(len(joined) / 8)
		r.pushText(string(joined))
	}
}

func (r *interpreter) intrinsic(name string) {
	switch name {
	case "float.sqrt":
		r.pushFloat(math.Sqrt(r.popFloat()))
	case "float.floor":
		r.pushFloat(math.Floor(r.popFloat()))
	case "float.abs":
		r.pushFloat(math.Abs(r.popFloat()))
	case "float.to_bits", "float.from_bits":
		r.pushFloat(r.popFloat())
	case "int.to_str":
		r.pushText(strconv.FormatInt(r.popInt(), 10))
	case "str.slice", "bytes.to_str":
		until, from, blob := r.popInt(), r.popInt(), r.popObject()
		r.pushText(string(span(blob.bytes, 1, from, until)))
	case "str.to_bytes":
		r.pushText(string(r.popObject().bytes))
	default:
		panic("the interpreter lacks " + name)
	}
}

func (r *interpreter) callHost(name string) {
	switch name {
	case "number":
		r.output = append(r.output, fmt.Sprintf("number(%d)", r.popInt()))
	case "text":
		r.output = append(r.output, "text("+string(r.popObject().bytes)+")")
	case "twice":
		text := string(r.popObject().bytes)
		r.spend(len(text) / 8)
		r.pushText(text)
		r.pushInt(int64(len(text)))
		r.pushText(text + text)
	}
}
