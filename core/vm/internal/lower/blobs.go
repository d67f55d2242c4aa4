package lower

import (
	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/core/vm/internal/ir"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// Strings are mostly short, and a call to Go costs more than joining, comparing or hashing one. So those, and
// slicing, are translated code. Every other bulk operation is Go's.

const (
	hashMask       = abi.BlobHeader - 1
	hashMultiplier = -0x61C8864680B583EB // 2^64 over the golden ratio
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

func (a *activation) blobOperation(in pbx.Instruction) {
	switch in.Op {
	case pbx.OpBytesNew:
		a.serve(abi.BytesNew, in, 1, ir.Reference)
	case pbx.OpBytesLen, pbx.OpStrLen:
		a.push(a.blobLength(a.popOne()))
	case pbx.OpBytesGet:
		a.push(a.Load(a.byteAt(bytesClass)))
	case pbx.OpStrGet:
		a.push(a.Load(a.byteAt(ir.Immutable)))
	case pbx.OpBytesSet:
		value := a.popOne()
		a.Store(a.byteAt(bytesClass), value)
	case pbx.OpStrEq:
		a.equalText()
	case pbx.OpStrConcat:
		a.callHelper(in, int(in.A), ir.Reference)
	}
}

func (a *activation) equalText() {
	x, y := a.popTwo()
	done := a.BeginBlock()
	if a.isHot() {
		a.BranchIf(a.Equal(x, y), done, a.Bool(true))
	}
	a.BranchIf(a.Not(a.Equal(a.blobLength(x), a.blobLength(y))), done, a.Bool(false))
	a.push(x, y)
	a.callHelper(pbx.Instruction{Op: opSameText}, 2, ir.Bool)
	a.push(a.End(a.popOne())...)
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

func (a *activation) hashText() {
	text := a.popOne()
	mix := func(value *ir.Node) *ir.Node { return a.Binary(ir.Mul, value, a.Int(hashMultiplier)) }
	state := a.eachWord(text, a.blobLength(text), func(position, state *ir.Node) *ir.Node {
		state = mix(a.Binary(ir.Xor, state, a.wordAt(text, position)))
		return a.Binary(ir.Xor, state, a.Binary(ir.ShrUnsigned, state, a.Int(32)))
	})
	hash := a.Binary(ir.ShrUnsigned, mix(state), a.Int(33))
	hash = a.Select(a.IsZero(hash), a.Int(1), hash)
	a.Store(headerField(text, 0, abi.HeaderSize, ir.Immutable), a.Binary(ir.Or, hash, a.Int(abi.BlobHeader)))
	a.push(hash)
}

// newText makes a str whose bytes are yet to be copied in.
func (a *activation) newText(length *ir.Node) *ir.Node {
	padded := a.Binary(ir.And, a.Offset(length, abi.Word-1), a.Int(-abi.Word))
	text := a.allocate(a.Offset(padded, abi.BlobData))
	// In an empty string the last word is the header, which therefore comes second.
	a.Store(a.blobPlace(text, a.Offset(padded, -abi.Word), abi.Word, ir.Immutable), a.Int(0))
	a.Store(headerField(text, 0, abi.Word, ir.Immutable), a.Binary(ir.Or, a.Binary(ir.Shl, length, a.Int(32)), a.Int(abi.BlobHeader)))
	return text
}

func (a *activation) copyText(target, at, source, from, count *ir.Node) {
	address := func(blob, position *ir.Node) *ir.Node {
		return a.Index(blob, a.Offset(position, abi.BlobData), 1)
	}
	a.Copy(address(target, at), address(source, from), a.Cast(ir.Address, count), target, source)
}

func (a *activation) concatenate(count int) {
	parts, total := a.pop(count), a.Int(0)
	for _, part := range parts {
		total = a.Binary(ir.Add, total, a.blobLength(part))
	}
	text, at := a.newText(total), a.Int(0)
	for _, part := range parts {
		a.copyText(text, at, part, a.Int(0), a.blobLength(part))
		at = a.Binary(ir.Add, at, a.blobLength(part))
	}
	a.push(text)
}

func (a *activation) sliceText() {
	from, until := a.popTwo()
	source := a.popOne()
	length := a.blobLength(source)
	a.BeginIf(a.Select(a.LessUnsigned(length, until), a.Bool(true), a.LessUnsigned(until, from)))
	a.Serve(a.site(abi.TrapRange, 0), ir.Classes{}, nil, from, until, length)
	a.Else()
	a.End()
	count := a.Binary(ir.Sub, until, from)
	text := a.newText(count)
	a.copyText(text, a.Int(0), source, from, count)
	a.push(text)
}
