// Package abi is what translated code and the Go side of the VM agree on: where things are in linear memory, how
// objects look, and the sites at which the code calls out.
//
// Memory, from address 0: a page of zeros, the scratch words, the static area (globals, registers, command buffers,
// constants), the heap, the shadow stack. A reference is a 32-bit address, and null is 0.
package abi

import (
	"encoding/binary"

	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

const (
	// Word is the size of an int, and the alignment of every object.
	Word = 8
	// ZeroPage is never written, and is larger than any record that a program declares. A load through null therefore
	// gives zero, which lets the optimizer move a load ahead of the check that guards it.
	ZeroPage = 16 << 10
	// Scratch holds the arguments and results of a service that don't travel in registers, a word each.
	Scratch = ZeroPage
	// MaxArguments is the most that a service takes: an array, an index and an element.
	MaxArguments = pbx.MaxSlots + 2
	staticStart  = Scratch + MaxArguments*Word

	// HeapSize is the address space of the heap. Objects never move, so it is well above the limit on live bytes.
	HeapSize = 1 << 30
	// LogSize is the end of that space, where translated code lists where it stores references while the heap is marking. It is
	// read at every Yield, long before it is full. Should it wrap, that collection starts again.
	LogSize = 8 << 20
	// MaxCallDepth is how deep calls may nest.
	MaxCallDepth = 10_000
	// CommandBufferSize is how many bytes of commands a domain gathers before they are handed over.
	CommandBufferSize = 64 << 10
)

// Every object starts with a 32-bit header: its index in Layout.Shapes, or BlobHeader.
const (
	HeaderSize = 4
	// BlobHeader marks a str or bytes. The other 31 bits cache a string's hash, 0 until it is known.
	BlobHeader = 1 << 31
	// LengthOffset is where a blob or an array has its length.
	LengthOffset = 4
	// BlobData is where a blob's bytes start. Zeros pad them to a word, so that strings compare a word at a time.
	BlobData = 8
	// ArrayData holds the address of an array's elements, which have no header and belong to the array alone.
	ArrayData     = 8
	ArrayCapacity = 12
	ArraySize     = 16
	// MinCapacity is the least room that an array grows to.
	MinCapacity = 4
)

// The wasm globals, all 64 bits wide. Unlike memory, they cost no bounds check.
const (
	GlobalFuel  = iota // cycles left before the next return to Go
	GlobalNext         // the allocator's bump pointer
	GlobalLimit        // where it must stop
	GlobalLog          // 0 unless the heap is marking; then LogSize, plus the bytes in the log
	// GlobalCursors is the first of the cursors into the command buffers, one for each domain.
	GlobalCursors
)

// Align rounds a size up to whole words.
func Align[T int | int64 | uint32](size T) T { return (size + Word - 1) &^ (Word - 1) }

// BlobSize is the size of a str or bytes object.
func BlobSize(length int64) int64 { return BlobData + Align(length) }

// Memory is the linear memory.
type Memory []byte

// Uint32 reads a header, a length or a reference.
func (m Memory) Uint32(address uint32) uint32 { return binary.LittleEndian.Uint32(m[address:]) }

// SetUint32 is the inverse of Uint32.
func (m Memory) SetUint32(address, value uint32) { binary.LittleEndian.PutUint32(m[address:], value) }

// Uint64 reads a word.
func (m Memory) Uint64(address uint32) uint64 { return binary.LittleEndian.Uint64(m[address:]) }

// SetUint64 is the inverse of Uint64.
func (m Memory) SetUint64(address uint32, value uint64) {
	binary.LittleEndian.PutUint64(m[address:], value)
}

// Length returns the length of a blob or an array.
func (m Memory) Length(object uint32) int64 { return int64(m.Uint32(object + LengthOffset)) }

// Blob returns the bytes of a str or bytes, without copying.
func (m Memory) Blob(object uint32) []byte {
	end := int64(object) + BlobData + m.Length(object)
	return m[object+BlobData : end : end]
}

// InitBlob makes a blob at an address, and returns its bytes for the caller to fill.
func (m Memory) InitBlob(object uint32, length int64) []byte {
	m.SetUint64(object+uint32(BlobSize(length))-Word, 0)
	m.SetUint64(object, uint64(length)<<32|BlobHeader)
	return m.Blob(object)
}

// InitArray makes an array at an address. Its elements follow it, and are the caller's to fill.
func (m Memory) InitArray(object uint32, shape *Shape, length int64) {
	m.SetUint64(object, uint64(length)<<32|uint64(shape.Header))
	m.SetUint64(object+ArrayData, uint64(length)<<32|uint64(object+ArraySize))
}

// Elements returns the bytes of a range of an array's elements, without copying.
func (m Memory) Elements(array uint32, shape *Shape, from, until int64) []byte {
	data, stride := int64(m.Uint32(array+ArrayData)), int64(shape.Size)
	return m[data+from*stride : data+until*stride]
}
