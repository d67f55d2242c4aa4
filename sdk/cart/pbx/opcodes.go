package pbx

// Op is an operation. Its number is part of the binary format, so new ones go last.
type Op uint8

// Each comment shows the operands, then the stack before and after, with the top at the right. A type operand is
// int64(Type). "element" stands for all the slots of one array element.
const (
	OpInt   Op = iota + 1 // A=value                 -- int
	OpFloat               // A=bits                  -- float
	OpBool                // A=0 or 1                -- bool
	OpStr                 // A=string                -- str
	OpData                // A=data                  -- array
	OpNull                // A=nullable type         -- null

	OpDrop      //                       x --
	OpDup       //                       x -- x x
	OpLocalGet  // A=local                 -- x
	OpLocalSet  // A=local               x --
	OpGlobalGet // A=global                -- x
	OpGlobalSet // A=global              x --

	// A block can't touch the slots that were on the stack when it opened, and leaves none of its own: it passes
	// values out through locals. A branch names a block by depth, 0 being the innermost, and drops the slots above
	// that block. Branching to a loop, for or for_index starts its next round; branching to a block or an if
	// leaves it. Code after a branch, return or trap is never run, and the verifier checks only its nesting.

	OpBlock    //                         --
	OpLoop     //                         --        reaching its end leaves it
	OpFor      // A=local   from until step --      each round sets the local; never wraps; Traps if step is 0
	OpForIndex // A=local B=type    array --        each round sets the local to the next index, while below the length
	OpIf       //                    bool --
	OpElse     //                         --
	OpEnd      //                         --        closes a block, loop, for, for_index or if
	OpBr       // A=depth                 --
	OpBrIf     // A=depth            bool --
	OpRet      //                 results --        drops the slots below them; not in function 0
	OpFrameRet //                         --        ends the frame; only in function 0
	OpTrap     // A=TrapKind          str --        ends the game with that message

	OpCall       // A=function            params -- results
	OpCallHost   // A=host call           params -- results
	OpIntrinsic  // A=intrinsic           params -- results
	OpBind       // A=impl             [context] -- interface
	OpCallMethod // A=type B=method   interface params -- results

	OpIntAdd  // int int -- int
	OpIntSub  // int int -- int
	OpIntMul  // int int -- int
	OpIntDiv  // int int -- int     toward zero; Traps on zero; the lowest int / -1 wraps
	OpIntRem  // int int -- int     has the dividend's sign; Traps on zero
	OpIntAnd  // int int -- int
	OpIntOr   // int int -- int
	OpIntXor  // int int -- int
	OpIntShl  // int int -- int     shift counts are taken modulo 64
	OpIntShr  // int int -- int     keeps the sign
	OpIntShrU // int int -- int     shifts zeros in
	OpIntNeg  //     int -- int
	OpIntNot  //     int -- int
	OpIntEq   // int int -- bool
	OpIntNe   // int int -- bool
	OpIntLt   // int int -- bool
	OpIntLe   // int int -- bool
	OpIntGt   // int int -- bool
	OpIntGe   // int int -- bool

	OpFloatAdd // float float -- float
	OpFloatSub // float float -- float
	OpFloatMul // float float -- float
	OpFloatDiv // float float -- float
	OpFloatNeg //       float -- float
	OpFloatEq  // float float -- bool
	OpFloatNe  // float float -- bool
	OpFloatLt  // float float -- bool
	OpFloatLe  // float float -- bool
	OpFloatGt  // float float -- bool
	OpFloatGe  // float float -- bool

	OpBoolNot    //      bool -- bool
	OpBoolEq     // bool bool -- bool
	OpBoolToInt  //      bool -- int
	OpIntToFloat //       int -- float
	OpFloatToInt //     float -- int    toward zero, saturating; NaN gives 0

	OpIsNull // reference -- bool
	OpUnwrap // reference -- reference   no longer nullable; Traps on null
	OpSame   // reference reference -- bool   identity, of one type other than str; either may be nullable

	OpRecordNew // A=type               slots -- record
	OpRecordGet // A=type B=slot       record -- x
	OpRecordSet // A=type B=slot     record x --

	OpArrayNew     // A=type B=count               elements -- array
	OpArrayFilled  // A=type                  count element -- array
	OpArrayClone   // A=type                          array -- array
	OpArrayLen     // A=type                          array -- int
	OpArrayGet     // A=type                    array index -- element
	OpArraySet     // A=type            array index element --
	OpArrayGetSlot // A=type B=slot             array index -- x
	OpArraySetSlot // A=type B=slot           array index x --
	OpArrayPush    // A=type                  array element --
	OpArrayPop     // A=type                          array -- element
	OpArrayInsert  // A=type            array index element --          index may equal the length
	OpArrayRemove  // A=type                    array index -- element
	OpArrayShrink  // A=type                   array length --          to at most its present length; 0 clears it
	OpArrayCopy    // A=type   target at source from count  --          within both lengths; they may overlap

	OpBytesNew //             length -- bytes   all zero
	OpBytesLen //              bytes -- int
	OpBytesGet //        bytes index -- int
	OpBytesSet //    bytes index int --         keeps the low 8 bits

	OpStrLen    //               str -- int
	OpStrGet    //         str index -- int     one byte
	OpStrEq     //           str str -- bool
	OpStrConcat // A=count      strs -- str     2 to MaxConcat of them, in one allocation

	opCount
)

// MaxConcat is the most strings that one OpStrConcat joins.
const MaxConcat = 16

// TrapKind is the operand of OpTrap: the Traps that code may raise by itself.
type TrapKind int64

// The kinds.
const (
	TrapExplicit    TrapKind = iota // EXPLICIT
	TrapOutOfBounds                 // OUT_OF_BOUNDS
	trapKindCount
)
