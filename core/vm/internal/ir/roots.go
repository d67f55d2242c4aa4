package ir

import (
	"cmp"
	"slices"

	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
)

// lifetime is the stretch of a function, in the order of its text, over which a reference may still be used.
type lifetime struct {
	value       *Node
	from, until int32
	loopDepth   int
	loopEnd     *int32 // the end of the outermost loop that uses the value without defining it
}

// rootFinder numbers the points of a function in the order of its text, and notes where each reference is made and
// last used. That is coarser than liveness on each path, but takes one walk.
type rootFinder struct {
	frame       *abi.Frame
	point       int32
	lifetimes   []lifetime
	lifetimeOf  map[*Node]int
	loopEnds    []*int32
	collections []int32 // the points at which the collector may run
}

// placeRoots gives a place in the frame to each reference that is live while the collector may run. Such a value
// is stored once, when it is made; objects never move, so it is never read back. Other references cost nothing.
func placeRoots(function *Function) {
	function.Frame = &abi.Frame{Size: abi.HeaderSize}
	finder := rootFinder{frame: function.Frame, lifetimeOf: map[*Node]int{}}
	finder.define(function.Params...)
	finder.walk(function.Block.Body)

	var roots []abi.Root
	var values []*Node
	for _, life := range finder.lifetimes {
		if life.loopEnd != nil {
			life.until = max(life.until, *life.loopEnd)
		}
		if next, _ := slices.BinarySearch(finder.collections, life.from+1); next < len(finder.collections) &&
			finder.collections[next] < life.until {
			roots, values = append(roots, abi.Root{From: life.from, Until: life.until}), append(values, life.value)
		}
	}
	shareOffsets(function.Frame, roots)
	for index, root := range roots {
		values[index].RootOffset = root.Offset
	}
}

// shareOffsets lets roots whose lifetimes don't overlap use one place. They come in order of From.
func shareOffsets(frame *abi.Frame, roots []abi.Root) {
	ending := make([]*abi.Root, len(roots))
	for index := range roots {
		ending[index] = &roots[index]
	}
	slices.SortStableFunc(ending, func(a, b *abi.Root) int { return cmp.Compare(a.Until, b.Until) })
	for index := range roots {
		if ending[0].Until <= roots[index].From {
			roots[index].Offset, ending = ending[0].Offset, ending[1:]
		} else {
			roots[index].Offset = frame.Size
			frame.Size += 4
		}
	}
	frame.Roots = roots
}

func (f *rootFinder) define(values ...*Node) {
	for _, value := range values {
		if value.RootOffset = 0; value.Type >= Reference {
			f.lifetimeOf[value] = len(f.lifetimes)
			f.lifetimes = append(f.lifetimes, lifetime{value: value, from: f.point, loopDepth: len(f.loopEnds)})
		}
	}
}

// use extends a lifetime. A value from outside a loop is needed again in the next round, so it lives to the loop's
// end.
func (f *rootFinder) use(value *Node, point int32) {
	if value.Type < Reference || value.Op == Const {
		return
	}
	life := &f.lifetimes[f.lifetimeOf[value]]
	life.until = point
	if len(f.loopEnds) > life.loopDepth {
		life.loopEnd = f.loopEnds[life.loopDepth]
	}
}

// walk gives each node two points, so that an argument can die either before the node's collection or after it.
func (f *rootFinder) walk(nodes []*Node) {
	for _, node := range nodes {
		f.point += 2
		usedAt := f.point
		if node.Op == Serve {
			// A called function looks after its own parameters, but Go does not.
			usedAt++
		}
		for _, arg := range node.Args {
			f.use(arg, usedAt)
		}
		if node.Detail == nil {
			f.define(node)
			continue
		}
		if node.Site != nil {
			node.Site.Frame, node.Site.Point = f.frame, f.point
		}
		if node.Collects {
			f.collections = append(f.collections, f.point)
		}
		if node.Op == Loop {
			f.walkLoop(node)
			continue
		}
		f.walk(node.Body)
		f.walk(node.Else)
		f.point++
		f.define(node)
		f.define(node.Results...)
	}
}

func (f *rootFinder) walkLoop(loop *Node) {
	end := new(int32)
	f.loopEnds = append(f.loopEnds, end)
	f.define(loop.Results...)
	f.walk(loop.Body)
	f.loopEnds = f.loopEnds[:len(f.loopEnds)-1]
	f.point++
	*end = f.point
}
