package vm

import "github.com/prometeu-go/prometeu/core/vm/internal/abi"

// drainLog tells a collection in progress where translated code has stored references since it last did.
// It may be called at any site.
func (m *Machine) drainLog() {
	if !m.heap.Marking() {
		return
	}
	logged := m.engine.get(abi.GlobalLog) - abi.LogSize
	if logged > abi.LogSize {
		m.heap.Abandon()
	}
	for at := range uint32(min(logged, abi.LogSize) / 4) {
		m.heap.Written(m.memory.Uint32(m.layout.LogStart() + 4*at))
	}
	m.resetLog()
}

// resetLog empties the log, and has translated code keep one only while the heap is marking.
func (m *Machine) resetLog() {
	var cursor int64
	if m.heap.Marking() {
		cursor = abi.LogSize
	}
	m.engine.set(abi.GlobalLog, cursor)
}

// beforeMove readies a collection in progress for a service that moves an array's elements to other indexes.
func (m *Machine) beforeMove(array uint32) {
	m.tellHeap(func() {
		m.drainLog()
		m.heap.BeforeMove(array)
	})
}

// tellHeap is the write barrier of a service. It charges for the work.
func (m *Machine) tellHeap(tell func()) {
	if m.heap.Marking() {
		m.heap.Work = 0
		tell()
		m.charge(m.heap.Work)
	}
}
