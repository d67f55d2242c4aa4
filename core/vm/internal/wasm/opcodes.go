package wasm

import "github.com/prometeu-go/prometeu/core/vm/internal/ir"

const (
	typeI32, typeI64, typeF64 = 0x7F, 0x7E, 0x7C
	typeFunction, noResults   = 0x60, 0x40

	opUnreachable, opBlock, opLoop, opIf, opElse, opEnd = 0x00, 0x02, 0x03, 0x04, 0x05, 0x0B
	opBr, opReturn, opCall, opDrop, opSelect            = 0x0C, 0x0F, 0x10, 0x1A, 0x1B
	opLocalGet, opLocalSet, opLocalTee                  = 0x20, 0x21, 0x22
	opGlobalGet, opGlobalSet                            = 0x23, 0x24

	opI32Load, opI64Load, opF64Load, opI32Load8, opI64Load8, opI64Load32       = 0x28, 0x29, 0x2B, 0x2D, 0x31, 0x35
	opI32Store, opI64Store, opF64Store, opI32Store8, opI64Store8, opI64Store32 = 0x36, 0x37, 0x39, 0x3A, 0x3C, 0x3E

	opI32Const, opI64Const, opF64Const = 0x41, 0x42, 0x44

	opI32Eqz, opI32Eq, opI32Ne, opF64Ne              = 0x45, 0x46, 0x47, 0x62
	opI64Eq, opI64Ne, opI64LtS, opI64LtU             = 0x51, 0x52, 0x53, 0x54
	opI64LeU, opI64GeS, opI64GeU                     = 0x58, 0x59, 0x5A
	opI32Add, opI32Mul, opI32Shl                     = 0x6A, 0x6C, 0x74
	opI64Add, opI64Sub, opI64Or                      = 0x7C, 0x7D, 0x84
	opI32And                                         = 0x71
	opI32WrapI64, opI64ExtendI32                     = 0xA7, 0xAD
	opI64ReinterpretF64, opF64ReinterpretI64         = 0xBD, 0xBF
	opExtended, extendedTruncSat, extendedMemoryCopy = 0xFC, 0x06, 0x0A
)

// plainOpcodes has the operations that are one wasm instruction on their arguments.
var plainOpcodes = [...]byte{
	ir.Add: opI64Add, ir.Sub: opI64Sub, ir.Mul: 0x7E, ir.Div: 0x7F, ir.Rem: 0x81,
	ir.And: 0x83, ir.Or: opI64Or, ir.Xor: 0x85, ir.Shl: 0x86, ir.Shr: 0x87, ir.ShrUnsigned: 0x88,
	ir.FloatAbs: 0x99, ir.FloatNeg: 0x9A, ir.FloatCeil: 0x9B, ir.FloatFloor: 0x9C, ir.FloatTrunc: 0x9D, ir.FloatSqrt: 0x9F,
	ir.FloatAdd: 0xA0, ir.FloatSub: 0xA1, ir.FloatMul: 0xA2, ir.FloatDiv: 0xA3, ir.IntToFloat: 0xB9,
	ir.FloatEqual: 0x61, ir.FloatLess: 0x63, ir.FloatLessEqual: 0x65, ir.Select: opSelect, ir.TrailingZeros: 0x7A,
}

func valueType(t ir.Type) byte {
	switch {
	case t == ir.Float:
		return typeF64
	case t.Wide():
		return typeI64
	}
	return typeI32
}

// memoryOpcodes returns the load and the store for a value of some width in memory.
func memoryOpcodes(t ir.Type, width uint8) (load, store byte) {
	switch {
	case t == ir.Float:
		return opF64Load, opF64Store
	case width == 8:
		return opI64Load, opI64Store
	case t.Wide() && width == 4:
		return opI64Load32, opI64Store32
	case t.Wide():
		return opI64Load8, opI64Store8
	case width == 4:
		return opI32Load, opI32Store
	}
	return opI32Load8, opI32Store8
}
