package ir

import (
	"math"

	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// The folding here uses only what holds everywhere, never a fact from an earlier branch or check: a value may yet
// be moved ahead of those.

// Equal compares two values of one type, other than Float.
func (b *Builder) Equal(x, y *Node) *Node {
	if x.Op == Const || y.Op != Const && x.id > y.id {
		x, y = y, x
	}
	switch {
	case x == y:
		return b.Bool(true)
	case x.high < y.low || y.high < x.low, y.Op == Const && (x.Op == Allocate || x.Op == Bind && y.Imm == 0):
		return b.Bool(false)
	case x.Type == Bool && y.IsConst(0):
		return b.Not(x)
	case x.Type == Bool && y.Op == Const:
		return x
	}
	return b.pure(Equal, Bool, 0, x, y)
}

// IsZero tells whether a value is zero or null.
func (b *Builder) IsZero(x *Node) *Node { return b.Equal(x, b.Constant(x.Type, 0)) }

// Less compares two Ints.
func (b *Builder) Less(x, y *Node) *Node {
	switch {
	case x == y || x.low >= y.high:
		return b.Bool(false)
	case x.high < y.low:
		return b.Bool(true)
	case x.Op == Const:
		// A constant on the right becomes an immediate operand.
		return b.Not(b.Less(y, b.Int(x.Imm+1)))
	}
	return b.pure(Less, Bool, 0, x, y)
}

// Below tells whether 0 <= index < length, for a length that is not negative.
func (b *Builder) Below(index, length *Node) *Node {
	switch {
	case index.Op == Const && index.Imm >= 0:
		return b.Less(index, length)
	case index.low >= 0 && index.high < length.low:
		return b.Bool(true)
	case index.high < 0:
		return b.Bool(false)
	}
	return b.LessUnsigned(index, length)
}

// LessUnsigned compares the bits of two Ints.
func (b *Builder) LessUnsigned(x, y *Node) *Node {
	if x.Op == Const && y.Op == Const {
		return b.Bool(uint64(x.Imm) < uint64(y.Imm))
	}
	return b.pure(LessUnsigned, Bool, 0, x, y)
}

// Not negates a Bool.
func (b *Builder) Not(x *Node) *Node {
	switch {
	case x.Op == Const:
		return b.Bool(x.Imm == 0)
	case x.Op == Not:
		return x.Args[0]
	}
	return b.pure(Not, Bool, 0, x)
}

// Select returns one of two values.
func (b *Builder) Select(condition, ifTrue, ifFalse *Node) *Node {
	switch {
	case ifTrue == ifFalse:
		return ifTrue
	case ifTrue.Type == Bool && ifTrue.IsConst(1) && ifFalse.IsConst(0):
		return condition
	case ifTrue.Type == Bool && ifTrue.IsConst(0) && ifFalse.IsConst(1):
		return b.Not(condition)
	}
	return b.choose(condition, ifTrue, ifFalse)
}

func (b *Builder) choose(condition, ifTrue, ifFalse *Node) *Node {
	switch {
	case condition.IsConst(0):
		return ifFalse
	case condition.Op == Const:
		return ifTrue
	case condition.Op == Not:
		condition, ifTrue, ifFalse = condition.Args[0], ifFalse, ifTrue
	}
	return b.pure(Select, ifTrue.Type, 0, ifTrue, ifFalse, condition).Bound(min(ifTrue.low, ifFalse.low), max(ifTrue.high, ifFalse.high))
}

// Cast returns a value's bits as another type.
func (b *Builder) Cast(t Type, x *Node) *Node {
	switch {
	case x.Type == t:
		return x
	case x.Op == Const && (t.Wide() || t == Float):
		return b.Constant(t, x.Imm)
	case x.Op == Const:
		return b.Constant(t, int64(uint32(x.Imm)))
	}
	node := b.pure(Cast, t, 0, x)
	if x.Type == Bool {
		node.Bound(0, 1)
	} else if t == Int && (x.Type == Reference || x.Type == Address) {
		node.Bound(0, math.MaxUint32)
	}
	return node
}

// Index returns the address of an element.
func (b *Builder) Index(base, index *Node, stride int64) *Node {
	if base.Op == Const && index.Op == Const {
		return b.Constant(Address, int64(uint32(base.Imm+index.Imm*stride)))
	}
	return b.pure(Index, Address, stride, base, index)
}

// Bind makes an interface value. The impl's number is never 0.
func (b *Builder) Bind(impl int64, context *Node) *Node {
	if context.Op == Const {
		return b.Constant(Bound, impl<<32|context.Imm)
	}
	return b.pure(Bind, Bound, impl, context)
}

// Impl returns the number of an interface value's impl.
func (b *Builder) Impl(bound *Node) *Node {
	if bound.Op == Bind {
		return b.Int(bound.Imm)
	}
	return b.Binary(ShrUnsigned, b.Cast(Int, bound), b.Int(32))
}

// Context returns an interface value's context. Its record type is only known behind a test of the impl, so
// nothing that is read from it may move ahead of here.
func (b *Builder) Context(bound *Node) *Node {
	switch bound.Op {
	case Bind:
		return bound.Args[0]
	case Const:
		return b.Cast(Reference, bound)
	}
	return b.append(b.newNode(Cast, Reference, bound))
}

// Float returns a constant.
func (b *Builder) Float(value float64) *Node { return b.Constant(Float, pbx.FloatBits(value)) }

func (n *Node) float() float64 { return math.Float64frombits(uint64(n.Imm)) }

// FloatBinary returns an operation on two Floats, or a comparison of them. Each is rounded by itself, never fused.
func (b *Builder) FloatBinary(op Op, x, y *Node) *Node {
	if x.Op == Const && y.Op == Const {
		return b.foldFloats(op, x.float(), y.float())
	}
	if op.IsCondition() {
		return b.pure(op, Bool, 0, x, y)
	}
	if op == FloatDiv && y.Op == Const {
		// The reciprocal of a power of two is exact.
		if fraction, exponent := math.Frexp(y.float()); math.Abs(fraction) == 0.5 && exponent > -512 && exponent < 512 {
			op, y = FloatMul, b.Float(1/y.float())
		}
	}
	return b.pure(op, Float, 0, x, y)
}

// foldFloats does one operation at a time, so Go has nothing to fuse, and the bits are those of run time.
func (b *Builder) foldFloats(op Op, x, y float64) *Node {
	switch op {
	case FloatAdd:
		return b.Float(x + y)
	case FloatSub:
		return b.Float(x - y)
	case FloatMul:
		return b.Float(x * y)
	case FloatDiv:
		return b.Float(x / y)
	case FloatEqual:
		return b.Bool(x == y)
	case FloatLess:
		return b.Bool(x < y)
	}
	return b.Bool(x <= y)
}

// FloatUnary returns an operation on one Float, or IntToFloat.
func (b *Builder) FloatUnary(op Op, x *Node) *Node {
	switch {
	case op == FloatToInt && x.Op == Const:
		return b.Int(pbx.FloatToInt(x.float()))
	case op == FloatToInt:
		return b.pure(op, Int, 0, x)
	case op == IntToFloat && x.Op == Const:
		return b.Float(float64(x.Imm))
	case op == FloatNeg && x.Op == Const:
		return b.Float(-x.float())
	}
	return b.pure(op, Float, 0, x)
}

// FloatBits returns a Float's bits. Processors disagree about the bits of a NaN, so this is the only way to them.
func (b *Builder) FloatBits(x *Node) *Node {
	return b.Select(b.FloatBinary(FloatEqual, x, x), b.Cast(Int, x), b.Int(pbx.CanonicalNaN))
}
