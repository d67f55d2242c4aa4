// Package vm runs cartridges.
//
// Load verifies a program, links its host calls against the domains' contracts, translates it to WebAssembly and
// has the engine compile that. Frame then runs function 0 once. The translated code does nearly everything itself, and
// comes back to Go through one function, for services: more fuel, more heap, a query, a bulk operation, a Trap.
//
// The VM has no I/O and knows no domain. All that a game does to the world goes through a Host, and the same
// program, registers and replies always give the same calls and the same count of cycles.
package vm

import (
	"errors"
	"fmt"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/core/vm/internal/graph"
	"github.com/prometeu-go/prometeu/core/vm/internal/heap"
	"github.com/prometeu-go/prometeu/core/vm/internal/lower"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// DefaultBudget is the usual limit on a frame's cycles: a few seconds' worth.
const DefaultBudget = 10_000_000_000

// Host is the console, as a Machine sees it. A domain is an index in Config.Contracts, and a call one in that
// contract's Calls. The bytes that a Host is given are the VM's own memory, and only good until it returns. An error
// ends the game, and comes back from Frame unchanged, but that a Trap gains the game's stack.
type Host interface {
	// Commands takes a batch. Every domain's commands are handed over before a query, when a buffer fills, before
	// each Poll, at the end of a frame and at a Trap.
	Commands(domain int, packed []byte) error
	// Query takes a call's GameParams and gives its GameResults. It may write to a bytes argument.
	Query(domain, call int, args []wire.Value) ([]wire.Value, error)
	// Poll is called about every 2^20 cycles, so that a long frame can be interrupted.
	Poll() error
}

// Config is the console that a program is linked to.
type Config struct {
	Contracts []*contract.Contract
	// Capabilities names the domains that the game may call.
	Capabilities []string
	// Registers gives the length of each table that the game may read through an intrinsic of that name.
	Registers map[string]int
	// Budget is the most cycles in one frame, or 0 for no limit.
	Budget int64
	Host   Host
	// Profile and Debugger are nil unless a tool is at work.
	Profile  *Profile
	Debugger Debugger
}

// Stats describes a machine between frames.
type Stats struct {
	Cycles      int64 // of the last frame
	HeapBytes   int64 // live at the last collection, or allocated since
	Collections int64
}

// Machine is one game in progress. It is for one goroutine at a time.
type Machine struct {
	config  Config
	program *pbx.Program
	encoded []byte
	links   []lower.Link
	layout  *abi.Layout
	sites   []*abi.Site
	origins map[abi.Position]wire.Origin
	engine  *engine
	memory  abi.Memory
	heap    *heap.Heap

	// graph is made when it is first needed.
	graph      *graph.Program
	valuesSize int

	// The service in progress.
	site      *abi.Site
	frame     uint32
	arguments [abi.RegisterArguments]int64
	held      []uint32 // references that only the service knows of yet

	cycles    int64 // in this frame, up to the last refuelling
	polled    int64 // cycles, at the last Poll
	fuelGiven int64
	hostBytes int64
	values    []wire.Value
	liveRoots map[*abi.Site][]uint32
	ended     error
}

// Load readies a program.pbx for its first frame. What is wrong with the program comes back as a *fault.Fault.
func Load(encoded []byte, config Config) (*Machine, error) {
	program, err := pbx.Decode(encoded)
	if err == nil {
		err = pbx.Verify(program)
	}
	if err != nil {
		return nil, badBytecode(err)
	}
	m := &Machine{config: config, program: program, encoded: encoded, liveRoots: map[*abi.Site][]uint32{}}
	if err := m.link(); err != nil {
		return nil, err
	}
	if m.layout, err = abi.NewLayout(program, config.Registers, len(config.Contracts)); err != nil {
		return nil, badBytecode(err)
	}
	m.engine, err = newEngine(func(base uint32) (*lower.Translation, error) {
		translation, err := lower.Translate(program, m.layout, m.links, base, config.Profile != nil)
		if err != nil {
			return nil, badBytecode(err)
		}
		return translation, nil
	}, m.serve)
	if trap := asTrap(err); trap != nil {
		return nil, trap
	} else if err != nil {
		return nil, fault.New(fault.Internal, fmt.Sprintf("the VM can't start: %v", err))
	}
	translation := m.engine.translation
	m.sites, m.origins, m.memory = translation.Sites, translation.Origins, m.engine.memory
	m.layout.WriteConstants(m.memory)
	m.heap = heap.New(m.memory, m.layout, m.visitRoots)
	for domain, buffer := range m.layout.Buffers {
		m.engine.set(abi.GlobalCursors+domain, int64(buffer))
	}
	return m, nil
}

func badBytecode(err error) error {
	trap := fault.New(fault.BadBytecode, err.Error())
	if place, inCode := errors.AsType[*pbx.CodeError](err); inCode && place.File != "" {
		trap.Stack = []fault.Site{{Function: place.Function, File: place.File, Line: place.Line}}
	}
	return trap
}

// Frame runs one frame. A Trap comes back as a *fault.Fault. After any error the game is over, and Frame gives
// the same error again.
func (m *Machine) Frame() error {
	if m.ended != nil {
		return m.ended
	}
	m.cycles, m.polled, m.hostBytes = 0, 0, 0
	m.refuel()
	err := m.engine.run(m.layout.StackStart())
	m.site = nil
	m.countCycles()
	switch {
	case m.ended != nil:
	case errors.Is(err, errNativeOverflow):
		m.ended = m.nativeOverflow()
	case err != nil:
		m.ended = fault.New(fault.Internal, fmt.Sprintf("the VM failed: %v", err))
	}
	if m.ended == nil || asTrap(m.ended) != nil {
		if err := m.handOverCommands(); err != nil && m.ended == nil {
			m.ended = err
		}
	}
	if m.ended == nil {
		m.withHeap(m.heap.CollectIfDue)
	} else if trap := asTrap(m.ended); trap != nil && m.config.Debugger != nil {
		m.config.Debugger.Trapped(m, trap)
	}
	return m.ended
}

// SetRegisters changes the start of one of Config.Registers, between frames.
func (m *Machine) SetRegisters(name string, values []int64) {
	table := m.layout.Registers[name]
	for index, value := range values[:min(len(values), table.Length)] {
		m.memory.SetUint64(table.Address+uint32(index)*abi.Word, uint64(value))
	}
}

// Stats returns the present figures.
func (m *Machine) Stats() Stats {
	return Stats{Cycles: m.cycles, HeapBytes: m.heap.Size(), Collections: m.heap.Collections}
}

// Close frees the machine's code and memory. Only Stats, Uses and SourceOf may be called afterwards.
func (m *Machine) Close() error { return m.engine.close() }
