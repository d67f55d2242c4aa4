package lower

import (
	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/core/vm/internal/ir"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// Strings are mostly short, and a call to Go costs more than making a short one. So the common ways to make a
// string are translated code, in helpers. Go has the other bulk operations, and the long or faulty cases of these.

const (
	// shortText is the most bytes that are copied as whole words, without regard to their count.
	shortText = 2 * abi.Word
	// shortCopy is the most bytes that bytes.copy moves without being charged for their size.
	shortCopy = 256
	// shortSearch is how far str.find looks before it calls Go.
	shortSearch = 160
)

func (a *activation) setBlobHeader(text, length *ir.Node) {
	a.Store(headerField(text, 0, abi.Word, ir.Immutable), a.Binary(ir.Or, a.Binary(ir.Shl, length, a.Int(32)), a.Int(abi.BlobHeader)))
}

// newText makes a str, whose bytes fill copies in with copyText. That may write past the end, so the string gets
// spare room, which the next collection frees.
func (a *activation) newText(length *ir.Node, fill func(text *ir.Node)) *ir.Node {
	text := a.allocate(a.Offset(a.Binary(ir.And, length, a.Int(-abi.Word)), abi.BlobData+abi.Word+shortText))
	a.setBlobHeader(text, length)
	fill(text)
	a.Store(a.blobPlace(text, length, abi.Word, ir.Immutable), a.Int(0))
	return text
}

func (a *activation) copyText(target, at, source, from, count *ir.Node) {
	a.BeginIf(a.Less(count, a.Int(shortText+1)))
	for word := int64(0); word < shortText; word += abi.Word {
		a.Store(a.blobPlace(target, a.Offset(at, word), abi.Word, ir.Immutable), a.wordAt(source, a.Offset(from, word)))
	}
	a.Else()
	a.copyBytes(target, at, source, from, count, ir.Immutable)
	a.End()
}

func (a *activation) copyBytes(target, at, source, from, count *ir.Node, class ir.Class) {
	address := func(blob, position *ir.Node) *ir.Node { return a.Index(blob, a.Offset(position, abi.BlobData), 1) }
	a.Copy(class, address(target, at), address(source, from), a.Cast(ir.Address, count), target, source)
}

// withFastPath performs an intrinsic by fast, unless that branches to slow; then its service performs it.
func (a *activation) withFastPath(in pbx.Instruction, service abi.Service, fast func(args []*ir.Node, slow *ir.Node) []*ir.Node) {
	intrinsic := a.program.Intrinsics[in.A]
	done, slow := a.BeginBlock(), a.BeginBlock()
	a.Branch(done, fast(a.stack[len(a.stack)-len(intrinsic.Params):], slow)...)
	a.End()
	a.serve(service, in, len(intrinsic.Params), a.irTypes(intrinsic.Results)...)
	a.push(a.End(a.pop(len(intrinsic.Results))...)...)
}

// leaveIfOutside branches to slow unless 0 <= from <= until <= the blob's length.
func (a *activation) leaveIfOutside(blob, from, until, slow *ir.Node) {
	a.BranchIf(a.LessUnsigned(a.blobLength(blob), until), slow)
	a.BranchIf(a.LessUnsigned(until, from), slow)
}

func (a *activation) fastSlice(args []*ir.Node, slow *ir.Node) []*ir.Node {
	source, from, until := args[0], args[1], args[2]
	a.leaveIfOutside(source, from, until, slow)
	count := a.Binary(ir.Sub, until, from)
	return []*ir.Node{a.newText(count, func(text *ir.Node) { a.copyText(text, a.Int(0), source, from, count) })}
}

func (a *activation) fastClone(args []*ir.Node, slow *ir.Node) []*ir.Node {
	a.BranchIf(a.Less(a.Int(shortCopy), a.blobLength(args[0])), slow)
	return []*ir.Node{a.joinParts(args)}
}

func (a *activation) fastCopy(args []*ir.Node, slow *ir.Node) []*ir.Node {
	target, at, source, from, count := args[0], args[1], args[2], args[3], args[4]
	a.BranchIf(a.Not(a.Below(count, a.Int(shortCopy+1))), slow)
	a.leaveIfOutside(target, at, a.Binary(ir.Add, at, count), slow)
	a.leaveIfOutside(source, from, a.Binary(ir.Add, from, count), slow)
	a.copyBytes(target, at, source, from, count, bytesClass)
	return nil
}

// fastFind looks for a needle of up to a word in the next stretch of a text. It tests eight places at a time for the needle's first byte:
// where that is, the exclusive or has a zero byte, and subtracting one from each byte shows the lowest such.
func (a *activation) fastFind(args []*ir.Node, slow *ir.Node) []*ir.Node {
	const ones, highs = 0x01010101_01010101, -0x7F7F7F7F_7F7F7F80
	text, from, size := args[0], args[2], a.blobLength(args[1])
	a.BranchIf(a.Not(a.Below(a.Offset(size, -1), a.Int(abi.Word))), slow)
	a.BranchIf(a.LessUnsigned(a.blobLength(text), from), slow)
	needle, last := a.wordAt(args[1], a.Int(0)), a.Binary(ir.Sub, a.blobLength(text), size)
	mask := a.Binary(ir.ShrUnsigned, a.Int(-1), a.Binary(ir.Sub, a.Int(64), a.Binary(ir.Shl, size, a.Int(3))))
	firsts := a.Binary(ir.Mul, a.Binary(ir.And, needle, a.Int(0xFF)), a.Int(ones))

	done := a.BeginBlock()
	loop := a.BeginLoop(a.site(abi.Yield, 0), ir.Classes{}, from)
	at := loop.Results[0]
	a.BranchIf(a.Less(last, at), done, a.Int(-1))
	a.BranchIf(a.Less(a.Offset(from, shortSearch), at), slow)
	different := a.Binary(ir.Xor, a.wordAt(text, at), firsts)
	zeros := a.Binary(ir.And, a.Binary(ir.And, a.Offset(different, -ones), a.Binary(ir.Xor, different, a.Int(-1))), a.Int(highs))
	at = a.Binary(ir.Add, at, a.Binary(ir.Shr, a.TrailingZeros(zeros), a.Int(3)))
	// This comes first, so that the bytes past the text's end have no say in the cycles that are charged.
	a.BranchIf(a.Less(last, at), done, a.Int(-1))
	a.BranchIf(a.IsZero(zeros), loop, at)
	a.BranchIf(a.Equal(a.Binary(ir.And, a.wordAt(text, at), mask), needle), done, at)
	a.Branch(loop, a.Offset(at, 1))
	a.EndLoop()
	return a.End()
}
