package check

import (
	"math"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// Folding must give what the VM would. Each float operation stands alone here, so Go has nothing to fuse.

// constants returns the one or two arguments of an operation, if they are known.
func constants(args []hir.Expr) (a, b *hir.Const) {
	if len(args) == 0 || len(args) > 2 {
		return nil, nil
	}
	a, _ = args[0].(*hir.Const)
	b, _ = args[len(args)-1].(*hir.Const)
	if b == nil {
		return nil, nil
	}
	return a, b
}

func floatOf(constant *hir.Const) float64 { return math.Float64frombits(uint64(constant.Bits)) }

// fold returns the result of an operation, or nil if that must wait for run time.
func fold(op pbx.Op, args []hir.Expr) hir.Expr {
	if op == pbx.OpArrayLen {
		if data, isData := args[0].(*hir.Data); isData {
			return intConst(int64(len(data.Elements)))
		}
	}
	a, b := constants(args)
	switch {
	case a == nil:
		return nil
	case op >= pbx.OpIntAdd && op <= pbx.OpIntNot:
		return foldInts(op, a.Bits, b.Bits)
	case op >= pbx.OpIntEq && op <= pbx.OpIntGe:
		return foldComparison(op-pbx.OpIntEq, a.Bits, b.Bits)
	case op >= pbx.OpFloatEq && op <= pbx.OpFloatGe:
		return foldComparison(op-pbx.OpFloatEq, floatOf(a), floatOf(b))
	}
	switch op {
	case pbx.OpFloatAdd:
		return floatConst(floatOf(a) + floatOf(b))
	case pbx.OpFloatSub:
		return floatConst(floatOf(a) - floatOf(b))
	case pbx.OpFloatMul:
		return floatConst(floatOf(a) * floatOf(b))
	case pbx.OpFloatDiv:
		return floatConst(floatOf(a) / floatOf(b))
	case pbx.OpFloatNeg:
		return floatConst(-floatOf(a))
	case pbx.OpIntToFloat:
		return floatConst(float64(a.Bits))
	case pbx.OpFloatToInt:
		return intConst(pbx.FloatToInt(floatOf(a)))
	case pbx.OpBoolNot:
		return boolConst(a.Bits == 0)
	case pbx.OpBoolEq, pbx.OpStrEq:
		return boolConst(a.Bits == b.Bits && a.Text == b.Text)
	case pbx.OpStrLen:
		return intConst(int64(len(a.Text)))
	}
	return nil
}

func foldInts(op pbx.Op, a, b int64) hir.Expr {
	switch op {
	case pbx.OpIntAdd:
		return intConst(a + b)
	case pbx.OpIntSub:
		return intConst(a - b)
	case pbx.OpIntMul:
		return intConst(a * b)
	case pbx.OpIntAnd:
		return intConst(a & b)
	case pbx.OpIntOr:
		return intConst(a | b)
	case pbx.OpIntXor:
		return intConst(a ^ b)
	case pbx.OpIntShl:
		return intConst(a << (b & 63))
	case pbx.OpIntShr:
		return intConst(a >> (b & 63))
	case pbx.OpIntNeg:
		return intConst(-a)
	case pbx.OpIntNot:
		return intConst(^a)
	}
	switch {
	case b != 0 && op == pbx.OpIntDiv:
		return intConst(a / b)
	case b != 0 && op == pbx.OpIntRem:
		return intConst(a % b)
	}
	return nil
}

// foldComparison takes the comparison's position in == != < <= > >=, the order of both tokens and operations.
func foldComparison[Number int64 | float64](position pbx.Op, a, b Number) hir.Expr {
	return boolConst([...]bool{a == b, a != b, a < b, a <= b, a > b, a >= b}[position])
}

func foldIntrinsic(name string, args []hir.Expr) hir.Expr {
	a, b := constants(args)
	if a == nil {
		return nil
	}
	switch name {
	case "float.to_str":
		return strConst(pbx.FormatFloat(floatOf(a)))
	case "float.rem":
		return floatConst(math.Mod(floatOf(a), floatOf(b)))
	}
	return nil
}

// canFold takes size bytes from the allowance for values that are computed at compile time.
func (c *checker) canFold(size int) bool {
	c.folded += min(size, maxFolded+1)
	return c.folded <= maxFolded
}

// concatenate joins two strs. A chain of them becomes one operation, which allocates once.
func (c *checker) concatenate(at ast.Node, left, right hir.Expr) hir.Expr {
	first, firstKnown := left.(*hir.Const)
	second, secondKnown := right.(*hir.Const)
	switch {
	case firstKnown && first.Text == "":
		return right
	case secondKnown && second.Text == "":
		return left
	case firstKnown && secondKnown && c.canFold(len(first.Text)+len(second.Text)):
		return strConst(first.Text + second.Text)
	}
	if chain, isOp := left.(*hir.Op); isOp && chain.Op == pbx.OpStrConcat {
		chain.Args = append(chain.Args, right)
		return chain
	}
	return operate(at, types.Str, pbx.OpStrConcat, left, right)
}
