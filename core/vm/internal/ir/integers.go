package ir

import (
	"math"
	"math/bits"
)

// Binary returns an operation on two Ints, simplified where their ranges allow. Division has its own method.
func (b *Builder) Binary(op Op, x, y *Node) *Node {
	if x.Op == Const && y.Op == Const {
		return b.Int(evaluate(op, x.Imm, y.Imm))
	}
	commutes := op == Add || op == Mul || op == And || op == Or || op == Xor
	if commutes && y.Op != Const && (x.Op == Const || x.id > y.id) {
		x, y = y, x
	}
	if y.Op == Const {
		if simpler := b.withConstant(op, x, y.Imm); simpler != nil {
			return simpler
		}
	}
	return b.pure(op, Int, 0, x, y).Bound(rangeOf(op, x, y))
}

// Offset returns x + amount.
func (b *Builder) Offset(x *Node, amount int64) *Node { return b.Binary(Add, x, b.Int(amount)) }

// TrailingZeros counts an Int's lowest bits that are clear.
func (b *Builder) TrailingZeros(x *Node) *Node { return b.pure(TrailingZeros, Int, 0, x).Bound(0, 64) }

// SplitConstant returns an Int as a sum of two parts.
func (b *Builder) SplitConstant(x *Node) (variable *Node, constant int64) {
	switch {
	case x.Op == Const:
		return b.Int(0), x.Imm
	case x.Op == Add && x.Args[1].Op == Const:
		return x.Args[0], x.Args[1].Imm
	}
	return x, 0
}

// evaluate folds an operation on two constants. It must give what the translated code would, so a shift's count is
// taken modulo 64, as in wasm.
func evaluate(op Op, x, y int64) int64 {
	switch op {
	case Add:
		return x + y
	case Sub:
		return x - y
	case Mul:
		return x * y
	case Div:
		return x / y
	case Rem:
		return x % y
	case And:
		return x & y
	case Or:
		return x | y
	case Xor:
		return x ^ y
	case Shl:
		return x << (y & 63)
	case Shr:
		return x >> (y & 63)
	}
	return int64(uint64(x) >> (y & 63))
}

func isPowerOfTwo(value int64) bool { return value > 0 && value&(value-1) == 0 }

// withConstant applies the identities of an operation whose right side is constant, or returns nil. Sums become x + c
// with a single constant, so that equal values meet in value numbering, and an index's constant part can move into its
// address.
func (b *Builder) withConstant(op Op, x *Node, y int64) *Node {
	switch {
	case op == Sub:
		return b.Offset(x, -y)
	case (op == Mul || op == And) && y == 0:
		return b.Int(0)
	case op == Mul && isPowerOfTwo(y):
		return b.Binary(Shl, x, b.Int(int64(bits.TrailingZeros64(uint64(y)))))
	case op >= Shl && y&63 != y:
		return b.Binary(op, x, b.Int(y&63))
	case y == 0, op == And && (y == -1 || isPowerOfTwo(y+1) && x.low >= 0 && x.high <= y):
		return x
	case op == Add && x.Op == Add && x.Args[1].Op == Const:
		return b.Offset(x.Args[0], x.Args[1].Imm+y)
	}
	return nil
}

// rangeOf returns bounds on an operation's result, or all of int64 if it may wrap.
func rangeOf(op Op, x, y *Node) (low, high int64) {
	switch {
	case op == Add && !AddMayWrap(x, y):
		return x.low + y.low, x.high + y.high
	case op == Sub && y.low > math.MinInt64 && !addWraps(x.low, -y.high) && !addWraps(x.high, -y.low):
		return x.low - y.high, x.high - y.low
	case op == Mul && magnitude(x)+magnitude(y) < 62:
		a, b, c, d := x.low*y.low, x.low*y.high, x.high*y.low, x.high*y.high
		return min(a, b, c, d), max(a, b, c, d)
	case op == And && x.low >= 0 && y.low >= 0:
		return 0, min(x.high, y.high)
	case op == And && x.low >= 0:
		return 0, x.high
	case op == And && y.low >= 0:
		return 0, y.high
	case (op == Or || op == Xor) && x.low >= 0 && y.low >= 0:
		return 0, int64(uint64(1)<<max(magnitude(x), magnitude(y)) - 1)
	case op == Shl && y.Op == Const && magnitude(x)+int(y.Imm) < 63:
		return x.low << y.Imm, x.high << y.Imm
	case y.Op == Const && (op == Shr || op == ShrUnsigned && x.low >= 0):
		return x.low >> y.Imm, x.high >> y.Imm
	case op == ShrUnsigned && y.Op == Const:
		return 0, int64(uint64(math.MaxUint64) >> y.Imm)
	}
	return math.MinInt64, math.MaxInt64
}

// AddMayWrap tells whether the ranges of two Ints let their sum wrap.
func AddMayWrap(x, y *Node) bool { return addWraps(x.low, y.low) || addWraps(x.high, y.high) }

func addWraps(x, y int64) bool { return (x+y > x) != (y > 0) }

// magnitude is how many bits a value needs, besides its sign.
func magnitude(x *Node) int { return bits.Len64(uint64(x.low^x.low>>63) | uint64(x.high^x.high>>63)) }

// Divide returns x / y or x % y, toward zero. The caller has checked that y is not zero.
func (b *Builder) Divide(op Op, x, y *Node) *Node {
	switch {
	case y.IsConst(0):
		return y
	case x.Op == Const && y.Op == Const:
		return b.Int(evaluate(op, x.Imm, y.Imm))
	case y.Op == Const && y.Imm > 0:
		return b.divideByConstant(op, x, y.Imm)
	case op == Rem || y.low > -1 || y.high < -1:
		// The range holds wherever the node runs, since it never runs with a zero divisor.
		result := b.pinned(op, Int, 0, x, y)
		if x.low >= 0 && (op == Rem || y.low >= 0) {
			result.Bound(0, x.high)
		}
		return result
	}
	// wasm traps on the lowest int divided by -1, which must wrap.
	negates := b.Equal(y, b.Int(-1))
	quotient := b.pinned(Div, Int, 0, x, b.Select(negates, b.Int(1), y))
	return b.Select(negates, b.Binary(Sub, b.Int(0), x), quotient)
}

// divideByConstant avoids the processor's division, which wazero would always use, where a shift or one
// multiplication gives the same.
func (b *Builder) divideByConstant(op Op, x *Node, divisor int64) *Node {
	shift := int64(bits.Len64(uint64(divisor - 1)))
	var quotient *Node
	switch {
	case divisor == 1:
		quotient = x
	case isPowerOfTwo(divisor) && x.low >= 0 && op == Rem:
		return b.Binary(And, x, b.Int(divisor-1))
	case isPowerOfTwo(divisor):
		bias := b.Binary(And, b.sign(x), b.Int(divisor-1))
		quotient = b.Binary(Shr, b.Binary(Add, x, bias), b.Int(shift))
	case x.low > -1<<31 && x.high < 1<<31 && divisor < 1<<31:
		// Rounding 2^(31+shift) / divisor up errs by less than 1/divisor for any x of 31 bits. The shift rounds
		// down, which is one too low for a negative x.
		multiplier := int64(1)<<(31+shift)/divisor + 1
		quotient = b.Binary(Sub, b.Binary(Shr, b.Binary(Mul, x, b.Int(multiplier)), b.Int(31+shift)), b.sign(x))
	case op == Rem:
		return b.pure(Rem, Int, 0, x, b.Int(divisor)).Bound(remainderRange(x, divisor))
	default:
		quotient = b.pure(Div, Int, 0, x, b.Int(divisor))
	}
	quotient.Bound(x.low/divisor, x.high/divisor)
	if op == Div {
		return quotient
	}
	return b.Binary(Sub, x, b.Binary(Mul, quotient, b.Int(divisor))).Bound(remainderRange(x, divisor))
}

// sign returns -1 for a negative Int, and otherwise 0.
func (b *Builder) sign(x *Node) *Node {
	if x.low >= 0 {
		return b.Int(0)
	}
	return b.Binary(Shr, x, b.Int(63))
}

func remainderRange(x *Node, divisor int64) (low, high int64) {
	return min(0, max(x.low, 1-divisor)), max(0, min(x.high, divisor-1))
}
