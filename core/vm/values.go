package vm

import (
	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/core/vm/internal/graph"
	"github.com/prometeu-go/prometeu/core/vm/internal/heap"
)

// An Image is a game's values, checked and laid out for one machine. Its Notes say what could not be kept as it was.
type Image = graph.Image

func (m *Machine) described() *graph.Program {
	if m.graph == nil {
		translation := m.engine.translation
		m.graph = graph.Describe(m.program, m.encoded, m.layout, translation.BootedGlobal, translation.SureGlobals)
	}
	return m.graph
}

// Values gives all that the game holds between two frames, as a typed graph with no addresses. docs/states.md has its form.
func (m *Machine) Values() []byte {
	values := m.described().Write(m.memory, m.valuesSize)
	m.valuesSize = len(values)
	return values
}

// Prepare reads Values, which are untrusted, and may be those of another build. It changes nothing. The
// names of the assets, by id, are that build's and this one's. An error names the declaration that is its cause.
func (m *Machine) Prepare(values []byte, oldAssets, assets []string) (*Image, error) {
	return m.described().Read(values, oldAssets, assets)
}

// Install puts an image that Prepare gave in place of all that the game holds.
func (m *Machine) Install(image *Image) {
	for _, global := range m.layout.Globals.Slots {
		copy(m.memory[global.Offset:], image.Memory[global.Offset:][:global.Width])
	}
	m.heap = heap.New(m.memory, m.layout, m.visitRoots)
	m.heap.Adopt(graph.Copy(m.memory[m.layout.HeapStart:], image.Memory[m.layout.HeapStart:]))
	m.resetLog()
	m.engine.set(abi.GlobalNext, 0)
	m.engine.set(abi.GlobalLimit, 0)
}
