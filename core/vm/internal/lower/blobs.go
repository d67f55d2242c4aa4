package lower

import (
	"encoding/binary"

	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/core/vm/internal/ir"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

const (
	hashMask       = abi.BlobHeader - 1
	hashMultiplier = -0x61C8864680B583EB // 2^64 over the golden ratio

	comparisonWeight = 8
)

func (a *activation) blobLength(blob *ir.Node) *ir.Node {
	return a.lengthOf(headerField(blob, abi.LengthOffset, 4, ir.Immutable))
}

// blobPlace is the byte or word at a position in a blob's bytes.
func (a *activation) blobPlace(blob, position *ir.Node, width uint8, class ir.Class) ir.Place {
	return a.indexed(headerField(blob, abi.BlobData, width, class), blob, position, 1)
}

func (a *activation) byteAt(class ir.Class) ir.Place {
	blob, index := a.popTwo()
	guard := a.requireIndex(index, a.blobLength(blob))
	place := a.blobPlace(blob, index, 1, class)
	place.Guard = guard
	return place
}

// blobOperation works on strs and bytes, which share one layout. A str never changes, so what is read from one stays
// known across any store or call.
func (a *activation) blobOperation(at int, in pbx.Instruction) {
	switch in.Op {
	case pbx.OpBytesNew:
		a.serve(abi.BytesNew, in, 1, ir.Reference)
	case pbx.OpBytesLen, pbx.OpStrLen:
		a.push(a.blobLength(a.popOne()))
	case pbx.OpBytesGet:
		a.push(a.Load(a.byteAt(bytesClass)))
	case pbx.OpStrGet:
		text, _ := a.constantText(a.stack[len(a.stack)-2])
		if index := a.stack[len(a.stack)-1]; index.Op == ir.Const && index.Imm >= 0 && index.Imm < int64(len(text)) {
			a.pop(2)
			a.push(a.Int(int64(text[index.Imm])))
		} else {
			a.push(a.Load(a.byteAt(ir.Immutable)))
		}
	case pbx.OpBytesSet:
		value := a.popOne()
		a.Store(a.byteAt(bytesClass), value)
	case pbx.OpStrEq:
		a.equalText()
	case pbx.OpStrConcat:
		isMessage := at+1 < len(a.function.Code) && a.function.Code[at+1].Op == pbx.OpTrap
		if isMessage || !a.format(int(in.A)) {
			a.callHelper(in, int(in.A), ir.Reference)
		}
	}
}

// constantText gives a str that is known already.
func (a *activation) constantText(node *ir.Node) (text string, isConstant bool) {
	if node.Op == ir.Const && node.Type == ir.Reference {
		text, isConstant = a.constantTexts[node.Imm]
	}
	return text, isConstant
}

// equalText compares the first words in line if speed matters, and they are all that most keys have.
func (a *activation) equalText() {
	x, y := a.popTwo()
	if x.Op == ir.Const {
		x, y = y, x
	}
	done, length := a.BeginBlock(), a.blobLength(y)
	if a.isHot() && y.Op != ir.Const {
		a.BranchIf(a.Equal(x, y), done, a.Bool(true))
	}
	a.BranchIf(a.Not(a.Equal(a.blobLength(x), length)), done, a.Bool(false))
	if a.isHot() && a.affords(comparisonWeight) {
		for at := int64(0); at <= shortText; at += abi.Word {
			if a.BranchIf(a.Less(length, a.Int(at+1)), done, a.Bool(true)); at < shortText {
				a.BranchIf(a.Not(a.Equal(a.wordAt(x, a.Int(at)), a.wordAt(y, a.Int(at)))), done, a.Bool(false))
			}
		}
	}
	same := a.Bool(true)
	if a.Reachable() {
		a.push(x, y)
		a.callHelper(pbx.Instruction{Op: opSameText}, 2, ir.Bool)
		same = a.popOne()
	}
	a.push(a.End(same)...)
}

// eachWord runs a step on the position of each word of a blob, carrying one value from step to step.
func (a *activation) eachWord(blob, first *ir.Node, step func(position, carried *ir.Node) *ir.Node) *ir.Node {
	length, done := a.blobLength(blob), a.BeginBlock()
	loop := a.BeginLoop(a.site(abi.Yield, 0), ir.Classes{}, a.Int(0), first)
	position, carried := loop.Results[0], loop.Results[1]
	a.BranchIf(a.Not(a.Less(position, length)), done, carried)
	a.Branch(loop, a.Offset(position, abi.Word), step(position, carried))
	a.EndLoop()
	return a.End()[0]
}

func (a *activation) wordAt(blob, position *ir.Node) *ir.Node {
	if text, isConstant := a.constantText(blob); isConstant && position.Op == ir.Const {
		var word [abi.Word]byte
		copy(word[:], text[min(uint64(position.Imm), uint64(len(text))):])
		return a.Int(int64(binary.LittleEndian.Uint64(word[:])))
	}
	return a.LoadAnew(a.blobPlace(blob, position, abi.Word, ir.Immutable))
}

func (a *activation) compareText() {
	x, y := a.popTwo()
	a.push(a.eachWord(x, a.Bool(true), func(position, same *ir.Node) *ir.Node {
		a.BranchIf(a.Not(a.Equal(a.wordAt(x, position), a.wordAt(y, position))), a.returnTo, a.Bool(false))
		return same
	}))
}

// cachedHash pushes a string's hash, from its header if it is there.
func (a *activation) cachedHash() {
	text := a.popOne()
	hash := a.Binary(ir.And, a.LoadAnew(headerField(text, 0, abi.HeaderSize, ir.Immutable)), a.Int(hashMask))
	a.BeginIf(a.Not(a.IsZero(hash)))
	a.Else(hash)
	a.push(text)
	a.callHelper(pbx.Instruction{Op: opHashText}, 1, ir.Int)
	a.push(a.End(a.popOne())...)
}

func (a *activation) hashText(text *ir.Node) *ir.Node {
	mix := func(value *ir.Node) *ir.Node { return a.Binary(ir.Mul, value, a.Int(hashMultiplier)) }
	state := a.eachWord(text, a.blobLength(text), func(position, state *ir.Node) *ir.Node {
		state = mix(a.Binary(ir.Xor, state, a.wordAt(text, position)))
		return a.Binary(ir.Xor, state, a.Binary(ir.ShrUnsigned, state, a.Int(32)))
	})
	hash := a.Binary(ir.ShrUnsigned, mix(state), a.Int(33))
	hash = a.Select(a.IsZero(hash), a.Int(1), hash)
	a.Store(headerField(text, 0, abi.HeaderSize, ir.Immutable), a.Binary(ir.Or, hash, a.Int(abi.BlobHeader)))
	return hash
}
