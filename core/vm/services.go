package vm

import (
	"errors"
	"fmt"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/core/vm/internal/heap"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

const (
	// fuelPerYield is how often translated code comes back to Go, which can't preempt it.
	fuelPerYield = 1 << 20
	// bytesPerCycle prices bulk operations.
	bytesPerCycle = 8
	// maxMessage is the most of a game's own text that a Trap carries.
	maxMessage = 4096
)

// errEnded unwinds the translated code. The reason is in Machine.ended.
var errEnded = errors.New("the game has ended")

// serve is the one way from translated code into Go.
func (m *Machine) serve(parameters []uint64) {
	m.frame, m.site = uint32(parameters[0]), m.sites[uint32(parameters[1])]
	m.arguments = [abi.RegisterArguments]int64{int64(parameters[2]), int64(parameters[3])}
	var result int64
	switch service := m.site.Service; {
	case service == abi.Yield:
		m.yield()
	case service == abi.Allocate:
		result = int64(m.allocate(m.argument(0)))
	case service == abi.Flush:
		m.flush()
	case service == abi.Host:
		result = m.callHost(int(m.site.Operand))
	case service == abi.Probe:
		result = m.probe()
	case service <= abi.ArrayCopy:
		result = m.serveArray(m.layout.Shape(pbx.Type(m.site.Operand)))
	case service < abi.TrapRaised:
		result = m.serveIntrinsic()
	default:
		m.serveTrap()
	}
	parameters[0] = uint64(result)
}

func (m *Machine) argument(index int) int64 {
	if index < abi.RegisterArguments {
		return m.arguments[index]
	}
	return int64(m.memory.Uint64(abi.Scratch + uint32(index)*abi.Word))
}

func (m *Machine) reference(index int) uint32 { return uint32(m.argument(index)) }

// setResult gives a result other than the first.
func (m *Machine) setResult(index int, value int64) {
	m.memory.SetUint64(abi.Scratch+uint32(index)*abi.Word, uint64(value))
}

// stop ends the game. It does not return.
func (m *Machine) stop(err error) {
	if trap := asTrap(err); trap != nil && trap.Stack == nil {
		trap.Stack = m.stackTrace()
	}
	m.ended = err
	panic(errEnded)
}

// trap ends the game with a Trap at the service in progress. It does not return.
func (m *Machine) trap(code fault.Code, format string, args ...any) {
	m.stop(trapf(code, format, args...))
}

// asTrap returns the Trap that an error is, or nil.
func asTrap(err error) *fault.Fault {
	if trap, isFault := errors.AsType[*fault.Fault](err); isFault && trap.Class() == fault.Trap {
		return trap
	}
	return nil
}

func (m *Machine) serveTrap() {
	switch first, second := m.argument(0), m.argument(1); m.site.Service {
	case abi.TrapRaised:
		code := fault.Explicit
		if pbx.TrapKind(m.site.Operand) == pbx.TrapOutOfBounds {
			code = fault.OutOfBounds
		}
		message := m.memory.Blob(uint32(first))
		m.trap(code, "%s", message[:min(len(message), maxMessage)])
	case abi.TrapIndex:
		m.trapIndex(first, second)
	case abi.TrapShrink:
		m.trap(fault.OutOfBounds, "an array of length %d can't shrink to %d", second, first)
	case abi.TrapEmpty:
		m.trap(fault.OutOfBounds, "pop on an empty array")
	case abi.TrapReadOnly:
		m.trap(fault.OutOfBounds, "a constant array can't be changed")
	case abi.TrapDivZero:
		m.trap(fault.DivZero, "division by zero")
	case abi.TrapStep:
		m.trap(fault.Explicit, "the step of a for loop is 0")
	case abi.TrapDepth:
		m.trap(fault.StackOverflow, "calls nest deeper than the limit of %d; only both ends of the stack are shown", abi.MaxCallDepth)
	case abi.TrapUnsetGlobal:
		m.trap(fault.BadBytecode, "the global %s is read before it is set", m.program.Globals[m.site.Operand].Name)
	case abi.TrapNull:
		m.trap(fault.BadBytecode, "a reference that is null or was never set is used")
	}
	m.stop(fault.New(fault.Internal, fmt.Sprintf("service %d did not Trap", m.site.Service)))
}

func (m *Machine) trapIndex(index, length int64) {
	m.trap(fault.OutOfBounds, "index %d is out of range for length %d", index, length)
}

func (m *Machine) requireRange(from, until, length int64) {
	if from < 0 || from > until || until > length {
		m.trap(fault.OutOfBounds, "the range from %d until %d is out of range for length %d", from, until, length)
	}
}

// refuel gives the code enough to reach the next yield, or the end of its budget.
func (m *Machine) refuel() {
	m.fuelGiven = fuelPerYield
	if p := m.config.Profile; p != nil {
		m.fuelGiven = min(m.fuelGiven, p.cycles.left)
	}
	if m.config.Budget > 0 {
		m.fuelGiven = min(m.fuelGiven, m.config.Budget-m.cycles)
	}
	m.engine.set(abi.GlobalFuel, m.fuelGiven)
}

func (m *Machine) countCycles() {
	left := m.engine.get(abi.GlobalFuel)
	if p := m.config.Profile; p != nil {
		p.cycles.left -= m.fuelGiven - left
	}
	m.cycles += m.fuelGiven - left
	m.fuelGiven = left
}

func (m *Machine) yield() {
	m.drainLog()
	if m.countCycles(); m.config.Budget > 0 && m.cycles+m.site.Ahead > m.config.Budget {
		m.trap(fault.FrameBudget, "the frame ran past its budget of %d cycles", m.config.Budget)
	}
	if m.config.Profile != nil {
		m.sampleCycles()
	}
	if m.config.Profile == nil || m.cycles-m.polled >= fuelPerYield {
		m.polled = m.cycles
		m.flush()
		if err := m.config.Host.Poll(); err != nil {
			m.stop(err)
		}
	}
	m.refuel()
}

// charge takes fuel for a service's work.
func (m *Machine) charge(cycles int64) {
	left := m.engine.get(abi.GlobalFuel) - cycles
	if m.engine.set(abi.GlobalFuel, left); left < 0 {
		m.yield()
	}
}

// chargeBytes takes fuel for a pass over some bytes. The cost of any service covers a few.
func (m *Machine) chargeBytes(count int) {
	if count > 256 {
		m.charge(int64(count) / bytesPerCycle)
	}
}

// withHeap lends the heap the bump span, which translated code keeps in its globals.
func (m *Machine) withHeap(use func()) {
	m.drainLog()
	limit, wasMarking := m.heap.Limit, m.heap.Marking()
	if m.config.Profile != nil {
		m.countAllocated()
		defer m.limitToNextSample()
	}
	m.heap.Next, m.heap.Work = uint32(m.engine.get(abi.GlobalNext)), 0
	if use(); m.heap.Marking() != wasMarking {
		m.resetLog()
	}
	if m.engine.set(abi.GlobalNext, int64(m.heap.Next)); m.heap.Limit != limit {
		m.engine.set(abi.GlobalLimit, int64(m.heap.Limit))
	}
}

// allocate may collect, but no object moves, and a service's arguments stay alive.
func (m *Machine) allocate(size int64) (object uint32) {
	var err error
	m.withHeap(func() {
		if object, err = m.heap.Allocate(size); err == nil && m.config.Profile != nil {
			m.sampleAllocation(size)
		}
	})
	if err != nil {
		m.trap(fault.OutOfMemory, "no room for %d more bytes: %v", size, err)
	}
	if m.heap.Work > 0 {
		m.charge(m.heap.Work)
	}
	return object
}

// requireCount checks the length of a new array or buffer, and keeps its size in bytes from wrapping.
func (m *Machine) requireCount(count int64) {
	if count < 0 {
		m.trap(fault.OutOfBounds, "a length can't be negative, and this one is %d", count)
	}
	if count > heap.MaxLive {
		m.trap(fault.OutOfMemory, "no room for a length of %d: %v", count, heap.ErrFull)
	}
}
