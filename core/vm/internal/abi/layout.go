package abi

import (
	"encoding/binary"
	"fmt"

	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// maxStatic keeps every address below 2^31.
const maxStatic = 256 << 20

// Shape is how the slots of a record, an array element or the globals lie in memory.
type Shape struct {
	Header     uint32
	IsArray    bool
	Size       uint32 // of a record with its header, or of one element
	Slots      []Slot
	References []uint32 // the offsets that the collector follows
}

// Slot is a place within a Shape.
type Slot struct {
	Offset uint32
	Width  uint8
}

// Table is a register table.
type Table struct {
	Address uint32
	Length  int
}

// Layout places everything of one program that is not on the heap.
type Layout struct {
	Shapes    []Shape // one for each declared type, and then those of AddRecord
	Globals   Shape   // its offsets are addresses
	Registers map[string]Table
	Buffers   []uint32 // each domain's commands
	Strings   []uint32
	Data      []uint32
	// HeapStart is above every constant, so an array below it is read-only.
	HeapStart uint32

	program *pbx.Program
	end     int64
}

// NewLayout lays out a verified program, for a console with these register tables and this many domains.
func NewLayout(program *pbx.Program, registers map[string]int, domains int) (*Layout, error) {
	l := &Layout{program: program, Registers: map[string]Table{}}
	for index, definition := range program.Types {
		l.Shapes = append(l.Shapes, l.shapeOf(index, definition))
	}
	globalTypes := make([]pbx.Type, len(program.Globals))
	for index, global := range program.Globals {
		globalTypes[index] = global.Type
	}
	l.Globals = l.pack(globalTypes, staticStart)
	l.end = int64(Align(l.Globals.Size))

	for _, intrinsic := range program.Intrinsics {
		if _, placed := l.Registers[intrinsic.Name]; !placed {
			if length, isTable := registers[intrinsic.Name]; isTable {
				l.Registers[intrinsic.Name] = Table{l.reserve(int64(length) * Word), length}
			}
		}
	}
	for range domains {
		// Translated code appends a command first and looks for room afterwards.
		l.Buffers = append(l.Buffers, l.reserve(CommandBufferSize+MaxArguments*Word))
	}
	for _, text := range program.Strings {
		l.Strings = append(l.Strings, l.reserve(BlobSize(int64(len(text)))))
	}
	for _, data := range program.Data {
		shape := l.Shape(data.Type)
		l.Data = append(l.Data, l.reserve(shape.ArraySize(int64(len(data.Values)/len(shape.Slots)))))
	}
	if l.end > maxStatic {
		return nil, fmt.Errorf("the program's constants and globals are over the limit of %d MiB", maxStatic>>20)
	}
	l.HeapStart = uint32(l.end)
	return l, nil
}

func (l *Layout) reserve(size int64) uint32 {
	address := uint32(l.end)
	l.end += size
	return address
}

// StackStart is where the shadow stack begins.
func (l *Layout) StackStart() uint32 { return l.HeapStart + HeapSize }

// LogStart is where the log of stores begins.
func (l *Layout) LogStart() uint32 { return l.StackStart() - LogSize }

// Shape returns the shape of a record or array type.
func (l *Layout) Shape(t pbx.Type) *Shape { return &l.Shapes[t.Index()] }

// AddRecord lays out a kind of record that the translator needs, and the program doesn't declare.
func (l *Layout) AddRecord(slots []pbx.Type) *Shape {
	shape := l.shapeOf(len(l.Shapes), pbx.TypeDef{Kind: pbx.Record, Slots: slots})
	l.Shapes = append(l.Shapes, shape)
	return &shape
}

// Width returns how many bytes a slot takes. An interface value is its context, with its Impl's number above it.
func (l *Layout) Width(t pbx.Type) uint8 {
	switch definition := l.program.Definition(t); {
	case t == pbx.Bool:
		return 1
	case !t.IsReference() || definition != nil && definition.Kind == pbx.Interface:
		return Word
	}
	return 4
}

func (l *Layout) shapeOf(index int, definition pbx.TypeDef) Shape {
	if definition.Kind != pbx.Array {
		shape := l.pack(definition.Slots, HeaderSize)
		shape.Header, shape.Size = uint32(index), Align(shape.Size)
		return shape
	}
	shape := l.pack(definition.Slots, 0)
	shape.Header, shape.IsArray = uint32(index), true
	if shape.Size > 4 {
		shape.Size = Align(shape.Size)
	}
	return shape
}

// pack places slots from an offset on, the narrow ones first, so that they fill the gap after a header.
func (l *Layout) pack(types []pbx.Type, start uint32) Shape {
	shape := Shape{Size: start, Slots: make([]Slot, len(types))}
	for _, width := range []uint8{4, 1, Word} {
		for index, t := range types {
			if l.Width(t) != width {
				continue
			}
			if width == Word {
				shape.Size = Align(shape.Size)
			}
			shape.Slots[index] = Slot{shape.Size, width}
			if t.IsReference() {
				shape.References = append(shape.References, shape.Size)
			}
			shape.Size += uint32(width)
		}
	}
	return shape
}

// ArraySize is the size of an array object together with room for its elements.
func (s *Shape) ArraySize(capacity int64) int64 { return ArraySize + Align(capacity*int64(s.Size)) }

// Store writes a slot of an object or an element.
func (s Slot) Store(object []byte, value uint64) {
	switch s.Width {
	case 1:
		object[s.Offset] = byte(value)
	case 4:
		binary.LittleEndian.PutUint32(object[s.Offset:], uint32(value))
	default:
		binary.LittleEndian.PutUint64(object[s.Offset:], value)
	}
}

// WriteConstants puts the program's strings and read-only arrays in place.
func (l *Layout) WriteConstants(memory Memory) {
	for index, text := range l.program.Strings {
		copy(memory.InitBlob(l.Strings[index], int64(len(text))), text)
	}
	for index, data := range l.program.Data {
		shape, types := l.Shape(data.Type), l.program.Definition(data.Type).Slots
		length := int64(len(data.Values) / len(types))
		memory.InitArray(l.Data[index], shape, length)
		elements := memory.Elements(l.Data[index], shape, 0, length)
		for at, value := range data.Values {
			element, slot := at/len(types), at%len(types)
			shape.Slots[slot].Store(elements[element*int(shape.Size):], l.constant(types[slot], value))
		}
	}
}

func (l *Layout) constant(t pbx.Type, value int64) uint64 {
	switch {
	case !t.IsReference():
		return uint64(value)
	case value == pbx.NullValue:
		return 0
	case t.NonNull() == pbx.Str:
		return uint64(l.Strings[value])
	}
	return uint64(l.Data[value])
}
