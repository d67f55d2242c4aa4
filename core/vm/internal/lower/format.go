package lower

import (
	"slices"

	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/core/vm/internal/ir"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// An interpolation that runs often gets a helper of its own. That knows the constant parts, and takes each int as it
// is, so the int never becomes a str.

// A template says what the parts of a concatenation are: each is one of these, or the address of a short constant.
type template struct {
	count int
	parts [maxFormatParts]int64
}

const (
	textPart, numberPart = 0, 1
	maxFormatParts       = 8
	formatPartWeight     = 8
)

// The ints whose text fits in a word.
const leastShortNumber, mostShortNumber = -9_999_999, 99_999_999

// numberText converts an int. The call is dropped if only templates use its result.
func (a *activation) numberText(in pbx.Instruction) {
	number := a.stack[len(a.stack)-1]
	a.callHelper(in, 1, ir.Reference)
	a.Optional(a.stack[len(a.stack)-1])
	a.numbers[a.stack[len(a.stack)-1]], a.toText = number, in
}

// format concatenates by a template, and tells whether that was worth it.
func (a *activation) format(count int) bool {
	if count > maxFormatParts || !a.isHot() {
		return false
	}
	shape := template{count: count}
	var args []*ir.Node
	for index, part := range a.stack[len(a.stack)-count:] {
		if text, isConstant := a.constantText(part); isConstant && len(text) <= 2*shortText {
			shape.parts[index] = part.Imm
		} else if number := a.numbers[part]; number != nil {
			shape.parts[index], args = numberPart, append(args, number)
		} else {
			args = append(args, part)
		}
	}
	index, isKnown := a.templateIndex[shape]
	if !isKnown {
		if shape == (template{count: count}) || !a.spends(count*formatPartWeight) {
			return false
		}
		index, a.templates = len(a.templates), append(a.templates, shape)
		a.templateIndex[shape] = index
	}
	a.pop(count)
	a.push(args...)
	a.callHelper(pbx.Instruction{Op: opFormat, A: int64(index)}, len(args), ir.Reference)
	return true
}

func (a *activation) fillTemplate(shape template) {
	kinds, parts := shape.parts[:shape.count], make([]*ir.Node, shape.count)
	for index, kind := range slices.Backward(kinds) {
		if parts[index] = a.Constant(ir.Reference, kind); kind <= numberPart {
			parts[index] = a.popOne()
		}
	}
	if !slices.Contains(kinds, numberPart) {
		a.push(a.joinParts(parts))
		return
	}
	done, slow := a.BeginBlock(), a.BeginBlock()
	for _, part := range parts {
		if part.Type == ir.Int {
			a.leaveIfLong(part, slow)
		}
	}
	a.Branch(done, a.joinParts(parts))
	a.End()
	for _, part := range parts {
		if a.push(part); part.Type == ir.Int {
			a.callHelper(a.toText, 1, ir.Reference)
		}
	}
	a.callHelper(pbx.Instruction{Op: pbx.OpStrConcat, A: int64(len(parts))}, len(parts), ir.Reference)
	a.push(a.End(a.popOne())...)
}

// joinParts makes one str of strs and short ints.
func (a *activation) joinParts(parts []*ir.Node) *ir.Node {
	words, lengths, total := make([]*ir.Node, len(parts)), make([]*ir.Node, len(parts)), a.Int(0)
	for index, part := range parts {
		if part.Type == ir.Int {
			words[index], lengths[index] = a.digits(part)
		} else {
			lengths[index] = a.blobLength(part)
		}
		total = a.Binary(ir.Add, total, lengths[index])
	}
	return a.newText(total, func(text *ir.Node) {
		at := a.Int(0)
		put := func(offset int, word *ir.Node) {
			a.Store(a.blobPlace(text, a.Offset(at, int64(offset)), abi.Word, ir.Immutable), word)
		}
		for index, part := range parts {
			if constant, isConstant := a.constantText(part); isConstant {
				for offset := 0; offset < len(constant); offset += abi.Word {
					put(offset, a.wordAt(part, a.Int(int64(offset))))
				}
			} else if part.Type == ir.Int {
				put(0, words[index])
			} else {
				a.copyText(text, at, part, a.Int(0), lengths[index])
			}
			at = a.Binary(ir.Add, at, lengths[index])
		}
	})
}

func (a *activation) leaveIfLong(number, slow *ir.Node) {
	a.BranchIf(a.Not(a.Below(a.Offset(number, -leastShortNumber), a.Int(mostShortNumber-leastShortNumber+1))), slow)
}

// digits gives the text of a short int as a little-endian word. It has no branch to mispredict: the number is split into
// two lanes of four digits, then four of two, then eight of one, by multiplications that divide every lane at once.
func (a *activation) digits(number *ir.Node) (word, count *ir.Node) {
	with := func(op ir.Op, x *ir.Node, y int64) *ir.Node { return a.Binary(op, x, a.Int(y)) }
	negative := a.Less(number, a.Int(0))
	lanes := a.Select(negative, a.Binary(ir.Sub, a.Int(0), number), number)
	for _, by := range []struct{ divisor, multiplier, shift, mask, width int64 }{
		{10_000, 109_951_163, 40, -1, 32}, {100, 10_486, 20, 0x7F_0000007F, 16}, {10, 103, 10, 0xF_000F_000F_000F, 8},
	} {
		high := with(ir.And, with(ir.ShrUnsigned, with(ir.Mul, lanes, by.multiplier), by.shift), by.mask)
		lanes = a.Binary(ir.Or, high, with(ir.Shl, a.Binary(ir.Sub, lanes, with(ir.Mul, high, by.divisor)), by.width))
	}
	zeros := with(ir.And, a.TrailingZeros(with(ir.Or, lanes, 1<<56)), 56)
	word = a.Binary(ir.ShrUnsigned, with(ir.Or, lanes, 0x30303030_30303030), zeros)
	count = a.Binary(ir.Sub, a.Int(abi.Word), with(ir.ShrUnsigned, zeros, 3))
	return a.Select(negative, with(ir.Or, with(ir.Shl, word, 8), '-'), word), a.Select(negative, a.Offset(count, 1), count)
}

func (a *activation) fastDigits(args []*ir.Node, slow *ir.Node) []*ir.Node {
	a.leaveIfLong(args[0], slow)
	word, count := a.digits(args[0])
	text := a.allocate(a.Int(abi.BlobSize(abi.Word)))
	a.setBlobHeader(text, count)
	a.Store(a.blobPlace(text, a.Int(0), abi.Word, ir.Immutable), word)
	return []*ir.Node{text}
}
