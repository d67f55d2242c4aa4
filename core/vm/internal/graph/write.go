package graph

import (
	"encoding/binary"
	"slices"

	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

type writer struct {
	*Program
	memory  abi.Memory
	out     []byte
	numbers map[uint32]uint32 // by address
	queue   []queued
}

type queued struct {
	address uint32
	t       pbx.Type
}

// Write gives the graph of all that the globals reach. The size is a guess at how large that is.
func (p *Program) Write(memory abi.Memory, size int) []byte {
	w := &writer{Program: p, memory: memory, numbers: map[uint32]uint32{}, out: make([]byte, 0, len(p.text)+size+2*binary.MaxVarintLen64)}
	w.number(uint64(len(p.text)))
	w.out = append(w.out, p.text...)
	w.slots(0, &p.layout.Globals, p.globalTypes())
	for next := 0; next < len(w.queue); next++ {
		w.object(w.queue[next].address, w.queue[next].t)
	}
	return w.out
}

func (w *writer) number(value uint64) {
	w.out = binary.AppendUvarint(grow(w.out, binary.MaxVarintLen64), value)
}

func (w *writer) slots(base uint32, shape *abi.Shape, types []pbx.Type) {
	for index, place := range shape.Slots {
		w.out = grow(w.out, binary.MaxVarintLen64)
		switch at, t := base+place.Offset, types[index]; {
		case t == pbx.Int:
			w.out = binary.AppendVarint(w.out, int64(w.memory.Uint64(at)))
		case t == pbx.Float:
			w.out = append(w.out, w.memory[at:at+abi.Word]...)
		case t == pbx.Bool:
			w.out = append(w.out, w.memory[at])
		case place.Width < abi.Word:
			w.reference(w.memory.Uint32(at), t)
		default:
			impl := w.memory.Uint32(at + 4)
			if w.number(uint64(impl)); impl != 0 {
				w.reference(w.memory.Uint32(at), w.Impls[impl-1].Context)
			}
		}
	}
}

func (w *writer) reference(address uint32, t pbx.Type) {
	number := w.numbers[address]
	if number == 0 && address != 0 && t != pbx.Void {
		w.queue = append(grow(w.queue, 1), queued{address, t.NonNull()})
		number = uint32(len(w.queue))
		w.numbers[address] = number
	}
	w.number(uint64(number))
}

func (w *writer) object(address uint32, t pbx.Type) {
	if t == pbx.Str || t == pbx.Bytes {
		w.number(uint64(strTag + t - pbx.Str))
		w.number(uint64(w.memory.Length(address)))
		w.out = append(grow(w.out, len(w.memory.Blob(address))), w.memory.Blob(address)...)
		return
	}
	if index, isConstant := slices.BinarySearch(w.layout.Data, address); isConstant {
		w.number(constantTag)
		w.number(uint64(index))
	}
	w.number(uint64(firstType + t.Index()))
	shape, types := w.layout.Shape(t), w.Definition(t).Slots
	if !shape.IsArray {
		w.slots(address, shape, types)
		return
	}
	length, element := w.memory.Length(address), w.memory.Uint32(address+abi.ArrayData)
	for w.number(uint64(length)); length > 0; length-- {
		w.slots(element, shape, types)
		element += shape.Size
	}
}
