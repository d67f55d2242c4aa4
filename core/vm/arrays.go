package vm

import "github.com/prometeu-go/prometeu/core/vm/internal/abi"

// largeArray is the size past which an array grows by a quarter. Doubling would leave most of the heap unusable.
const largeArray = 16 << 20

func (m *Machine) serveArray(shape *abi.Shape) int64 {
	switch array := m.reference(0); m.site.Service {
	case abi.ArrayGrow:
		m.grow(array, shape)
	case abi.ArrayFilled:
		return int64(m.filledArray(shape, m.argument(0)))
	case abi.ArrayClone:
		length := m.memory.Length(array)
		clone := m.newArray(shape, length)
		copy(m.memory.Elements(clone, shape, 0, length), m.memory.Elements(array, shape, 0, length))
		return int64(clone)
	case abi.ArrayInsert:
		m.insert(array, shape, m.argument(1))
	case abi.ArrayDelete:
		index, length := m.argument(1), m.memory.Length(array)
		m.beforeMove(array)
		m.chargeBytes(copy(m.memory.Elements(array, shape, index, length), m.memory.Elements(array, shape, index+1, length)))
		m.memory.SetUint32(array+abi.LengthOffset, uint32(length-1))
	case abi.ArrayCopy:
		at, source, from, count := m.argument(1), m.reference(2), m.argument(3), m.argument(4)
		m.requireRange(at, at+count, m.memory.Length(array))
		m.requireRange(from, from+count, m.memory.Length(source))
		m.chargeBytes(copy(m.memory.Elements(array, shape, at, at+count), m.memory.Elements(source, shape, from, from+count)))
		m.tellHeap(func() { m.heap.Stored(array, at, at+count) })
	}
	return 0
}

func (m *Machine) newArray(shape *abi.Shape, length int64) uint32 {
	m.requireCount(length)
	array := m.allocate(shape.ArraySize(length))
	m.memory.InitArray(array, shape, length)
	return array
}

// storeElement writes the element that the service's arguments hold, from one of them on.
func (m *Machine) storeElement(element []byte, shape *abi.Shape, firstArgument int) {
	for index, slot := range shape.Slots {
		slot.Store(element, uint64(m.argument(firstArgument+index)))
	}
}

func (m *Machine) filledArray(shape *abi.Shape, length int64) uint32 {
	array := m.newArray(shape, length)
	if elements := m.memory.Elements(array, shape, 0, length); length > 0 {
		m.storeElement(elements, shape, 1)
		repeatPrefix(elements, int(shape.Size))
	}
	return array
}

// repeatPrefix fills a buffer with copies of its start.
func repeatPrefix(buffer []byte, size int) {
	for size < len(buffer) {
		size += copy(buffer[size:], buffer[:size])
	}
}

// grow moves a full array's elements to more room.
func (m *Machine) grow(array uint32, shape *abi.Shape) {
	length := m.memory.Length(array)
	capacity := max(2*length, abi.MinCapacity)
	if length*int64(shape.Size) > largeArray {
		capacity = length + length/4
	}
	elements := m.allocate(abi.Align(capacity * int64(shape.Size)))
	copy(m.memory[elements:], m.memory.Elements(array, shape, 0, length))
	m.memory.SetUint32(array+abi.ArrayData, elements)
	m.memory.SetUint32(array+abi.ArrayCapacity, uint32(capacity))
	m.heap.Grown(array)
}

func (m *Machine) insert(array uint32, shape *abi.Shape, index int64) {
	length := m.memory.Length(array)
	if index < 0 || index > length {
		m.trapIndex(index, length)
	}
	if length == int64(m.memory.Uint32(array+abi.ArrayCapacity)) {
		m.grow(array, shape)
	}
	m.beforeMove(array)
	tail := m.memory.Elements(array, shape, index, length+1)
	m.chargeBytes(copy(tail[shape.Size:], tail))
	m.storeElement(tail, shape, 2)
	m.memory.SetUint32(array+abi.LengthOffset, uint32(length+1))
	m.tellHeap(func() { m.heap.Inserted(array, index) })
}
