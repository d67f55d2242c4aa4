package pbx

import "fmt"

// operand says what an instruction's A or B means.
type operand uint8

const (
	noOperand operand = iota
	number
	floatBits
	boolean
	trapKind
	typeOperand
	stringIndex
	dataIndex
	globalIndex
	functionIndex
	hostCallIndex
	intrinsicIndex
	implIndex

	operandCount
)

// opInfo is what the binary form, the text form and the verifier know of an operation.
type opInfo struct {
	name  string
	a, b  operand
	shape string // its stack effect, as in Builtin.Shape, if that is always the same
}

var opTable = [opCount]opInfo{
	OpInt:   {name: "int", a: number, shape: ":i"},
	OpFloat: {name: "float", a: floatBits, shape: ":f"},
	OpBool:  {name: "bool", a: boolean, shape: ":b"},
	OpStr:   {name: "str", a: stringIndex, shape: ":s"},
	OpData:  {name: "data.get", a: dataIndex},
	OpNull:  {name: "null", a: typeOperand},

	OpDrop:      {name: "drop"},
	OpDup:       {name: "dup"},
	OpLocalGet:  {name: "local.get", a: number},
	OpLocalSet:  {name: "local.set", a: number},
	OpGlobalGet: {name: "global.get", a: globalIndex},
	OpGlobalSet: {name: "global.set", a: globalIndex},

	OpBlock:    {name: "block"},
	OpLoop:     {name: "loop"},
	OpFor:      {name: "for", a: number},
	OpForIndex: {name: "for_index", a: number, b: typeOperand},
	OpIf:       {name: "if"},
	OpElse:     {name: "else"},
	OpEnd:      {name: "end"},
	OpBr:       {name: "br", a: number},
	OpBrIf:     {name: "br_if", a: number},
	OpRet:      {name: "RET"},
	OpFrameRet: {name: "FRAME_RET"},
	OpTrap:     {name: "trap", a: trapKind},

	OpCall:       {name: "call", a: functionIndex},
	OpCallHost:   {name: "call_host", a: hostCallIndex},
	OpIntrinsic:  {name: "call_intrinsic", a: intrinsicIndex},
	OpBind:       {name: "bind", a: implIndex},
	OpCallMethod: {name: "call_method", a: typeOperand, b: number},

	OpIntAdd:  {name: "int.add", shape: "ii:i"},
	OpIntSub:  {name: "int.sub", shape: "ii:i"},
	OpIntMul:  {name: "int.mul", shape: "ii:i"},
	OpIntDiv:  {name: "int.div", shape: "ii:i"},
	OpIntRem:  {name: "int.rem", shape: "ii:i"},
	OpIntAnd:  {name: "int.and", shape: "ii:i"},
	OpIntOr:   {name: "int.or", shape: "ii:i"},
	OpIntXor:  {name: "int.xor", shape: "ii:i"},
	OpIntShl:  {name: "int.shl", shape: "ii:i"},
	OpIntShr:  {name: "int.shr", shape: "ii:i"},
	OpIntShrU: {name: "int.shr_u", shape: "ii:i"},
	OpIntNeg:  {name: "int.neg", shape: "i:i"},
	OpIntNot:  {name: "int.not", shape: "i:i"},
	OpIntEq:   {name: "int.eq", shape: "ii:b"},
	OpIntNe:   {name: "int.ne", shape: "ii:b"},
	OpIntLt:   {name: "int.lt", shape: "ii:b"},
	OpIntLe:   {name: "int.le", shape: "ii:b"},
	OpIntGt:   {name: "int.gt", shape: "ii:b"},
	OpIntGe:   {name: "int.ge", shape: "ii:b"},

	OpFloatAdd: {name: "float.add", shape: "ff:f"},
	OpFloatSub: {name: "float.sub", shape: "ff:f"},
	OpFloatMul: {name: "float.mul", shape: "ff:f"},
	OpFloatDiv: {name: "float.div", shape: "ff:f"},
	OpFloatNeg: {name: "float.neg", shape: "f:f"},
	OpFloatEq:  {name: "float.eq", shape: "ff:b"},
	OpFloatNe:  {name: "float.ne", shape: "ff:b"},
	OpFloatLt:  {name: "float.lt", shape: "ff:b"},
	OpFloatLe:  {name: "float.le", shape: "ff:b"},
	OpFloatGt:  {name: "float.gt", shape: "ff:b"},
	OpFloatGe:  {name: "float.ge", shape: "ff:b"},

	OpBoolNot:    {name: "bool.not", shape: "b:b"},
	OpBoolEq:     {name: "bool.eq", shape: "bb:b"},
	OpBoolToInt:  {name: "bool.to_int", shape: "b:i"},
	OpIntToFloat: {name: "int.to_float", shape: "i:f"},
	OpFloatToInt: {name: "float.to_int", shape: "f:i"},

	OpIsNull: {name: "is_null"},
	OpUnwrap: {name: "unwrap"},
	OpSame:   {name: "same"},

	OpRecordNew: {name: "record.new", a: typeOperand},
	OpRecordGet: {name: "record.get", a: typeOperand, b: number},
	OpRecordSet: {name: "record.set", a: typeOperand, b: number},

	OpArrayNew:     {name: "array.new", a: typeOperand, b: number},
	OpArrayFilled:  {name: "array.filled", a: typeOperand},
	OpArrayClone:   {name: "array.clone", a: typeOperand},
	OpArrayLen:     {name: "array.len", a: typeOperand},
	OpArrayGet:     {name: "array.get", a: typeOperand},
	OpArraySet:     {name: "array.set", a: typeOperand},
	OpArrayGetSlot: {name: "array.get_slot", a: typeOperand, b: number},
	OpArraySetSlot: {name: "array.set_slot", a: typeOperand, b: number},
	OpArrayPush:    {name: "array.push", a: typeOperand},
	OpArrayPop:     {name: "array.pop", a: typeOperand},
	OpArrayInsert:  {name: "array.insert", a: typeOperand},
	OpArrayRemove:  {name: "array.remove", a: typeOperand},
	OpArrayShrink:  {name: "array.shrink", a: typeOperand},
	OpArrayCopy:    {name: "array.copy", a: typeOperand},

	OpBytesNew: {name: "bytes.new", shape: "i:y"},
	OpBytesLen: {name: "bytes.len", shape: "y:i"},
	OpBytesGet: {name: "bytes.get", shape: "yi:i"},
	OpBytesSet: {name: "bytes.set", shape: "yii:"},

	OpStrLen:    {name: "str.len", shape: "s:i"},
	OpStrGet:    {name: "str.get", shape: "si:i"},
	OpStrEq:     {name: "str.eq", shape: "ss:b"},
	OpStrConcat: {name: "str.concat", a: number},
}

func (op Op) valid() bool { return op > 0 && op < opCount }

// String returns the operation's name in the text form.
func (op Op) String() string {
	if !op.valid() {
		return fmt.Sprintf("op%d", uint8(op))
	}
	return opTable[op].name
}

// Opens tells whether the operation starts a block, which an OpEnd closes.
func (op Op) Opens() bool { return op >= OpBlock && op <= OpIf }

// Repeats tells whether the operation starts a block that a branch runs again.
func (op Op) Repeats() bool { return op >= OpLoop && op <= OpForIndex }

// tableSize returns the length of the table that an operand indexes, or -1 if it is not an index.
func (p *Program) tableSize(kind operand) int {
	switch kind {
	case boolean:
		return 2
	case trapKind:
		return int(trapKindCount)
	case stringIndex:
		return len(p.Strings)
	case dataIndex:
		return len(p.Data)
	case globalIndex:
		return len(p.Globals)
	case functionIndex:
		return len(p.Functions)
	case hostCallIndex:
		return len(p.HostCalls)
	case intrinsicIndex:
		return len(p.Intrinsics)
	case implIndex:
		return len(p.Impls)
	}
	return -1
}
