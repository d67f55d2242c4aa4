package wasm

import (
	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/core/vm/internal/ir"
)

// In a browser, Go is itself a wasm module, and can reach no memory but its own. So there the game's module
// imports Go's memory, and every access has a base added to its constant offset, which costs nothing.
//
// Go can't reach the module's globals or unwind its frames either. Both go through a mailbox just below the
// base: the module puts its globals there whenever Go is to run, and takes them back afterwards.
const (
	// MemoryName is the import of Go's memory.
	MemoryName = "memory"
	// PublishName is the export that puts the globals in the mailbox, for a frame that the browser cut short.
	PublishName = "publish"

	MailboxSize = 4096
	// MailboxStop is a byte that Go sets in a service to end the frame.
	MailboxStop = 0
)

// MailboxGlobal gives the place of a global in the mailbox.
func MailboxGlobal(index int) int { return (1 + index) * abi.Word }

// The functions that such a module starts with. Function 0 of the game follows them.
const (
	serveShim = iota
	entryShim
	publishGlobals
	probeStack
	shimCount
)

func (m *Module) isShared() bool { return m.base != 0 }

func (m *Module) addShims(globals int) {
	define := func(index int, params, results []byte, write func(b *buffer)) {
		body := buffer{0} // no locals
		write(&body)
		m.functionTypes[index], m.bodies[index] = m.signature(params, results), append(body, opEnd)
	}
	call := func(b *buffer, index int) { b.indexed(opCall, firstFunction+index) }
	mailbox := func(place int) int64 { return m.base - MailboxSize + int64(place) }
	takeGlobals := func(b *buffer) {
		for index := range globals {
			b.op(opI32Const, 0)
			b.access(opI64Load, mailbox(MailboxGlobal(index)))
			b.indexed(opGlobalSet, index)
		}
	}
	define(publishGlobals, nil, nil, func(b *buffer) {
		for index := range globals {
			b.op(opI32Const, 0)
			b.indexed(opGlobalGet, index)
			b.access(opI64Store, mailbox(MailboxGlobal(index)))
		}
	})
	define(entryShim, []byte{typeI32}, nil, func(b *buffer) {
		takeGlobals(b)
		b.op(opLocalGet, 0, opI64ExtendI32)
		call(b, shimCount)
		call(b, publishGlobals)
	})
	// The browser's stack must not end within Go, which could not go on from that. So deep
	// in a recursion, a service first makes sure of some room, by calling itself that often.
	const deepCalls, probeCalls = 500, 2000
	define(probeStack, []byte{typeI32}, nil, func(b *buffer) {
		b.op(opLocalGet, 0, opIf, noResults, opLocalGet, 0)
		b.constant(opI32Const, -1)
		b.op(opI32Add)
		call(b, probeStack)
		b.op(opEnd)
	})
	define(serveShim, serveParams, serveResults, func(b *buffer) {
		b.op(opLocalGet, frameLocal)
		b.constant(opI64Const, deepCalls*abi.FrameDepth<<32)
		b.op(opI64GeU, opIf, noResults)
		b.constant(opI32Const, probeCalls)
		call(b, probeStack)
		b.op(opEnd)
		call(b, publishGlobals)
		b.op(opLocalGet, 0, opLocalGet, 1, opLocalGet, 2, opLocalGet, 3, opCall, importedServe, opI32Const, 0)
		b.access(opI32Load8, mailbox(MailboxStop))
		b.op(opIf, noResults, opUnreachable, opEnd)
		takeGlobals(b)
	})
}

// access writes a load or a store at an address of the game's.
func (e *encoder) access(op byte, offset int64) { e.buffer.access(op, e.module.base+offset) }

// pushAbsolute pushes an address for an instruction that has no offset to put the base in.
func (e *encoder) pushAbsolute(address *ir.Node) {
	if e.push(address); e.module.isShared() {
		e.constant(opI32Const, int64(int32(e.module.base)))
		e.op(opI32Add)
	}
}

func (e *encoder) callServe() {
	if e.module.isShared() {
		e.indexed(opCall, firstFunction+serveShim)
	} else {
		e.op(opCall, importedServe)
	}
}
