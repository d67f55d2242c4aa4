package vm

import (
	"encoding/binary"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// A Debugger serves the probes of a program that was built for one. For as long as a method lasts, the game stands still.
type Debugger interface {
	// Probe answers pbx.ProbeFrame or pbx.ProbeStatement. An error ends the game.
	Probe(m *Machine, name string, flags []byte, told int64) (int64, error)
	// Trapped is told of a Trap, with the globals and the heap as that left them.
	Trapped(m *Machine, trap *fault.Fault)
}

func (m *Machine) probe() int64 {
	answer, err := m.config.Debugger.Probe(m, m.program.Intrinsics[m.site.Operand].Name, m.blob(0), m.argument(1))
	if err != nil {
		m.stop(err)
	}
	return answer
}

// Flush hands over the commands that are waiting, within a Debugger's method.
func (m *Machine) Flush() error { return m.handOverCommands() }

// Revive lets a game that has ended be given other values, and run again.
func (m *Machine) Revive() { m.ended = nil }

// Registers gives the tables that the program reads, as SetRegisters takes them.
func (m *Machine) Registers() map[string][]int64 {
	tables := map[string][]int64{}
	for name, table := range m.layout.Registers {
		tables[name] = make([]int64, table.Length)
		for index := range table.Length {
			tables[name][index] = int64(m.memory.Uint64(table.Address + uint32(index)*abi.Word))
		}
	}
	return tables
}

// An Object is a reference that was read from a machine which has stood still since. An interface value gives its context.
type Object = uint32

// Globals gives the bits of some globals.
func (m *Machine) Globals(first, count int) []uint64 {
	return m.readSlots(0, m.layout.Globals.Slots[first:first+count])
}

// TypeOf gives the type of a record or an array.
func (m *Machine) TypeOf(object Object) pbx.Type {
	return pbx.Declared(int(m.memory.Uint32(object)))
}

// Record gives the bits of a record's slots.
func (m *Machine) Record(record Object) []uint64 {
	return m.readSlots(record, m.layout.Shape(m.TypeOf(record)).Slots)
}

// Length gives that of an array.
func (m *Machine) Length(array Object) int { return int(m.memory.Length(array)) }

// Element gives the bits of an element's slots.
func (m *Machine) Element(array Object, index int) []uint64 {
	shape := m.layout.Shape(m.TypeOf(array))
	return m.readSlots(m.memory.Uint32(array+abi.ArrayData)+uint32(index)*shape.Size, shape.Slots)
}

// Text gives the contents of a str or bytes, without copying.
func (m *Machine) Text(blob Object) []byte { return m.memory.Blob(blob) }

func (m *Machine) readSlots(address uint32, slots []abi.Slot) []uint64 {
	bits := make([]uint64, len(slots))
	for index, slot := range slots {
		var word [abi.Word]byte
		copy(word[:slot.Width], m.memory[address+slot.Offset:])
		bits[index] = binary.LittleEndian.Uint64(word[:])
	}
	return bits
}
