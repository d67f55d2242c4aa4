package vm

import (
	"slices"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A deep stack is reported by its two ends.
const innermostKept, outermostKept = 56, 8

// eachFrame visits the shadow stack from the outermost frame to that of the service in progress.
func (m *Machine) eachFrame(visit func(frame uint32, site *abi.Site)) {
	if m.site == nil {
		return
	}
	for frame := m.layout.StackStart(); frame < m.frame; {
		site := m.sites[m.memory.Uint32(frame)]
		visit(frame, site)
		frame += site.Frame.Size
	}
	visit(m.frame, m.site)
}

func (m *Machine) visitRoots(visit func(reference uint32)) {
	m.eachFrame(func(frame uint32, site *abi.Site) {
		offsets := m.rootsAt(site)
		for _, offset := range offsets {
			visit(m.memory.Uint32(frame + offset))
		}
		m.heap.Work += 32 + int64(len(offsets))
	})
	for _, reference := range m.held {
		visit(reference)
	}
}

func (m *Machine) rootsAt(site *abi.Site) []uint32 {
	offsets, known := m.liveRoots[site]
	if !known {
		for _, root := range site.Frame.Roots {
			if root.From < site.Point && site.Point < root.Until {
				offsets = append(offsets, root.Offset)
			}
		}
		m.liveRoots[site] = offsets
	}
	return offsets
}

// stackTrace returns the game's stack at the service in progress, innermost first.
func (m *Machine) stackTrace() []fault.Site {
	var stack []fault.Site
	m.eachFrame(func(_ uint32, site *abi.Site) { stack = appendPositions(stack, site.Position) })
	slices.Reverse(stack)
	return shortened(stack)
}

func appendPositions(stack []fault.Site, position *abi.Position) []fault.Site {
	if position == nil {
		return stack
	}
	stack = appendPositions(stack, position.Caller)
	if position.Function.Hidden {
		return stack
	}
	return append(stack, sourceSite(position.Function, position.Line))
}

func sourceSite(function *pbx.Function, line int32) fault.Site {
	return fault.Site{Function: function.Name, File: function.File, Line: int(line)}
}

func shortened(stack []fault.Site) []fault.Site {
	if len(stack) <= innermostKept+outermostKept {
		return stack
	}
	return slices.Concat(stack[:innermostKept], stack[len(stack)-outermostKept:])
}

// nativeOverflow is the Trap for calls whose frames are so large that the engine's stack ends before the limit on
// depth. Where they ended is not known, but the outer frames are sure to be in use.
func (m *Machine) nativeOverflow() *fault.Fault {
	trap := fault.New(fault.StackOverflow, "calls nest too deep for the size of their frames")
	frame := m.layout.StackStart()
	for range outermostKept {
		site := m.sites[min(int(m.memory.Uint32(frame)), len(m.sites)-1)]
		trap.Stack = appendPositions(trap.Stack, site.Position)
		frame += site.Frame.Size
	}
	slices.Reverse(trap.Stack)
	return trap
}

// SourceOf finds the line that a command came from. Any goroutine may call it.
func (m *Machine) SourceOf(origin wire.Origin) (site fault.Site, isKnown bool) {
	for position, number := range m.origins {
		if number == origin {
			return sourceSite(position.Function, position.Line), true
		}
	}
	return fault.Site{}, false
}
