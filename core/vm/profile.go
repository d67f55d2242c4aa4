package vm

import (
	"math/rand/v2"
	"slices"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
)

// A Profile samples where cycles and bytes go, on one machine after another. The zero value is ready.
//
// It gives the code only enough fuel, and only enough heap, to reach the next sample. The translator has noted which lines
// each charge of fuel is for, so a sample is shared out among those, inlined or not.
type Profile struct {
	cycles, bytes sampler
	random        rand.PCG
	root          callNode
}

// A Sample is what was spent at one stack, which is innermost first, and has the library's functions and host calls too.
type Sample struct {
	Stack                  []fault.Site
	Cycles, Bytes, Objects float64
}

// A sampler's steps are random, so as to keep time with no loop. They grow with the total, so a short run is
// measured finely and a long one cheaply.
type sampler struct{ left, step, total int64 }

// take gives the weight of the samples that are due within the next so many units.
func (s *sampler) take(ahead int64, random *rand.PCG) (weight int64) {
	const shortest, longest, share = 16, 1 << 19, 512
	for s.left < ahead {
		weight, s.total = weight+s.step, s.total+s.step
		mean := min(max(s.total/share, shortest), longest)
		s.step = mean/2 + int64(random.Uint64()%uint64(mean))
		s.left += s.step
	}
	return weight
}

// A callNode is a site, as reached through the sites above it.
type callNode struct {
	callees                map[*abi.Site]*callNode
	position               *abi.Position
	cycles, bytes, objects float64
}

// sampledNode counts a function that calls itself as one call, or a recursion that forks would give each sample a stack of its own.
func (m *Machine) sampledNode() *callNode {
	const deepest = 256
	node, depth := &m.config.Profile.root, 0
	var caller *abi.Site
	m.eachFrame(func(_ uint32, site *abi.Site) {
		if caller != nil && caller.Frame != site.Frame && depth < deepest {
			node, depth = m.callee(node, caller), depth+1
		}
		caller = site
	})
	return m.callee(node, m.site)
}

func (m *Machine) callee(node *callNode, site *abi.Site) *callNode {
	callee := node.callees[site]
	if callee != nil {
		return callee
	} else if node.callees == nil {
		node.callees = map[*abi.Site]*callNode{}
	}
	if callee = (&callNode{position: site.Position}); site.Service == abi.Host {
		callee.position = abi.HostPosition(&m.program.HostCalls[site.Operand], site.Position)
	}
	node.callees[site] = callee
	return callee
}

func (m *Machine) sampleCycles() {
	if p := m.config.Profile; p.cycles.left < m.site.Ahead {
		m.sampledNode().cycles += float64(p.cycles.take(m.site.Ahead, &p.random))
	}
}

// countAllocated counts what translated code has taken from the bump span since Go last had it.
func (m *Machine) countAllocated() {
	m.config.Profile.bytes.left -= m.engine.get(abi.GlobalNext) - int64(m.heap.Next)
}

func (m *Machine) sampleAllocation(size int64) {
	p := m.config.Profile
	if p.bytes.left -= size; p.bytes.left < 0 {
		node, weight := m.sampledNode(), float64(p.bytes.take(0, &p.random))
		node.bytes, node.objects = node.bytes+weight, node.objects+weight/float64(max(size, 1))
	}
}

func (m *Machine) limitToNextSample() {
	m.engine.set(abi.GlobalLimit, min(int64(m.heap.Limit), int64(m.heap.Next)+max(m.config.Profile.bytes.left, 0)))
}

// Samples gives all that has been measured, in no order. A stack may come more than once.
func (p *Profile) Samples() (samples []Sample) {
	var visit func(node *callNode, callers []fault.Site)
	visit = func(node *callNode, callers []fault.Site) {
		for site, callee := range node.callees {
			stack, own, billed := within(callers, callee.position), callee.cycles, int64(0)
			for _, share := range site.Bill {
				billed += share.Cycles
			}
			for _, share := range site.Bill {
				own = 0
				samples = append(samples, Sample{Stack: within(callers, share.Position),
					Cycles: callee.cycles * float64(share.Cycles) / float64(billed)})
			}
			if own > 0 || callee.bytes > 0 {
				samples = append(samples, Sample{stack, own, callee.bytes, callee.objects})
			}
			visit(callee, stack)
		}
	}
	visit(&p.root, nil)
	return samples
}

// within puts a position on a stack. What the translator made has no name, and counts as its caller.
func within(callers []fault.Site, position *abi.Position) (stack []fault.Site) {
	for ; position != nil; position = position.Caller {
		if position.Function.Name != "" {
			stack = append(stack, sourceSite(position.Function, position.Line))
		}
	}
	return slices.Concat(stack, callers)
}
