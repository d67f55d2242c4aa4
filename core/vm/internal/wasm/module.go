// Package wasm writes the optimizer's functions as a WebAssembly module.
//
// The module imports one function, through which it asks Go for every service, and exports function 0 and its
// globals. Its memory has a fixed size. The shapes of code here are chosen for what wazero's compiler makes of
// them, and say why where that isn't plain.
package wasm

import (
	"encoding/binary"
	"strconv"

	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/core/vm/internal/ir"
)

// The import is (frame i64, site i32, first i64, second i64) -> i64, and the entry takes its frame.
const (
	ImportModule = "vm"
	ImportName   = "serve"
	EntryName    = "frame"
)

const (
	importedServe = 0
	firstFunction = 1
)

var serveParams, serveResults = []byte{typeI64, typeI32, typeI64, typeI64}, []byte{typeI64}

// PageSize is the unit of memory.
const PageSize = 64 << 10

// GlobalName is the name under which one of abi's globals is exported.
func GlobalName(index int) string { return strconv.Itoa(index) }

// Module gathers functions, in any order.
type Module struct {
	// Sites holds each site at the index that the code passes for it.
	Sites []*abi.Site
	// FrameBytes is the size of one frame of every function.
	FrameBytes int64

	base           int64 // see shared.go
	log            int64 // abi.Layout.LogStart
	signatures     []buffer
	signatureIndex map[string]int
	functionTypes  []int
	bodies         []buffer
	encoder        encoder
}

// NewModule returns a module with none of the game's functions. With a base other than 0, it imports its memory, and lives there.
func NewModule(base, log uint32) *Module {
	m := &Module{signatureIndex: map[string]int{}, base: int64(base), log: int64(log)}
	m.signature(serveParams, serveResults)
	for m.isShared() && len(m.bodies) < shimCount {
		m.NewIndex()
	}
	return m
}

// NewIndex reserves a function's index. The first is the entry's.
func (m *Module) NewIndex() int {
	m.bodies, m.functionTypes = append(m.bodies, nil), append(m.functionTypes, 0)
	return len(m.bodies) - 1
}

// Add encodes a function.
func (m *Module) Add(function *ir.Function) {
	m.functionTypes[function.Index] = m.signature(append([]byte{typeI64}, valueTypes(function.Params)...), valueTypes(function.Block.Results))
	m.bodies[function.Index] = m.encoder.encode(m, function)
	m.FrameBytes += int64(function.Frame.Size)
}

func valueTypes(values []*ir.Node) []byte {
	types := make([]byte, len(values))
	for index, value := range values {
		types[index] = valueType(value.Type)
	}
	return types
}

func (m *Module) signature(params, results []byte) int {
	encoded := buffer{typeFunction}
	encoded.sized(params)
	encoded.sized(results)
	index, known := m.signatureIndex[string(encoded)]
	if !known {
		index = len(m.signatures)
		m.signatureIndex[string(encoded)], m.signatures = index, append(m.signatures, encoded)
	}
	return index
}

// Bytes returns the module, with that many globals and pages of memory.
func (m *Module) Bytes(globals, pages int) []byte {
	const types, imports, functions, memories, globalSection, exports, code = 1, 2, 3, 5, 6, 7, 10
	const functionKind, memoryKind, globalKind, noMaximum, hasMaximum, mutable = 0, 2, 3, 0, 1, 1
	type export struct {
		name  string
		kind  byte
		index int
	}
	exported, importedMemories := []export{{EntryName, functionKind, firstFunction}}, 0
	for index := range globals {
		exported = append(exported, export{GlobalName(index), globalKind, index})
	}
	if m.isShared() {
		m.addShims(globals)
		importedMemories = 1
		exported = []export{{EntryName, functionKind, firstFunction + entryShim}, {PublishName, functionKind, firstFunction + publishGlobals}}
	}
	out := buffer("\x00asm\x01\x00\x00\x00")
	out.section(types, len(m.signatures), func(b *buffer, index int) { b.op(m.signatures[index]...) })
	out.section(imports, 1+importedMemories, func(b *buffer, index int) {
		if b.sized([]byte(ImportModule)); index == 0 {
			b.sized([]byte(ImportName))
			b.indexed(functionKind, 0)
		} else {
			b.sized([]byte(MemoryName))
			b.op(memoryKind, noMaximum, 0)
		}
	})
	out.section(functions, len(m.bodies), func(b *buffer, index int) { b.unsigned(m.functionTypes[index]) })
	out.section(memories, 1-importedMemories, func(b *buffer, _ int) {
		b.indexed(hasMaximum, pages)
		b.unsigned(pages)
	})
	out.section(globalSection, globals, func(b *buffer, _ int) { b.op(typeI64, mutable, opI64Const, 0, opEnd) })
	out.section(exports, len(exported), func(b *buffer, index int) {
		b.sized([]byte(exported[index].name))
		b.indexed(exported[index].kind, exported[index].index)
	})
	out.section(code, len(m.bodies), func(b *buffer, index int) { b.sized(m.bodies[index]) })
	return out
}

type buffer []byte

func (b *buffer) op(bytes ...byte)   { *b = append(*b, bytes...) }
func (b *buffer) unsigned(value int) { *b = binary.AppendUvarint(*b, uint64(value)) }

func (b *buffer) indexed(op byte, index int) {
	b.op(op)
	b.unsigned(index)
}

func (b *buffer) sized(bytes []byte) {
	b.unsigned(len(bytes))
	b.op(bytes...)
}

// constant writes an integer constant, in signed LEB128.
func (b *buffer) constant(op byte, value int64) {
	b.op(op)
	for value < -64 || value >= 64 {
		b.op(byte(value) | 0x80)
		value >>= 7
	}
	b.op(byte(value) & 0x7F)
}

// access writes a load or a store. It claims no alignment, which no compiler uses.
func (b *buffer) access(op byte, offset int64) {
	b.op(op, 0)
	b.unsigned(int(offset))
}

func (b *buffer) section(id byte, count int, entry func(b *buffer, index int)) {
	var content buffer
	content.unsigned(count)
	for index := range count {
		entry(&content, index)
	}
	b.op(id)
	b.sized(content)
}
