package check

import (
	"math"
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
)

// ordering puts each global after those that its initializer uses, itself or through the functions that it calls.
// The nodes of its graph are a global's *symbol, a *hir.Function and a hir.Method.
type ordering struct {
	globals map[hir.Expr]*symbol
	// bound holds the functions that a call of a method may lead to. It is filled when the first such call is met.
	bound map[hir.Method][]hir.Node
	code  []hir.Node
}

// orderGlobals returns each module's globals in the order in which they are to be set.
func (c *checker) orderGlobals(modules []*module) map[*module][]*symbol {
	o := &ordering{globals: map[hir.Expr]*symbol{}}
	var roots []hir.Node
	for _, m := range modules {
		for s := range m.symbols() {
			if s.initial != nil {
				o.globals[s.value], roots, o.code = s, append(roots, s), append(o.code, s.initial)
			}
		}
	}
	for _, f := range c.pending {
		o.code = append(o.code, &f.Function)
	}
	order := map[*module][]*symbol{}
	// A callback may never be called, so a cycle through one is no error. The sure uses then settle the order.
	components(roots, o.uses, func(group []hir.Node, _ bool) {
		inGroup := map[hir.Node]bool{}
		for _, node := range group {
			inGroup[node] = true
		}
		sureUses := func(node hir.Node) []hir.Node {
			if _, isMethod := node.(hir.Method); isMethod {
				return nil
			}
			return slices.DeleteFunc(o.uses(node), func(used hir.Node) bool { return !inGroup[used] })
		}
		components(group, sureUses, func(group []hir.Node, isCycle bool) {
			var names []string
			var first *symbol
			for _, node := range group {
				switch node := node.(type) {
				case *hir.Function:
					names = append(names, node.Name)
				case *symbol:
					if order[node.file.module] = append(order[node.file.module], node); first == nil {
						first = node
					}
					names = append(names, node.Name.Text)
				}
			}
			if isCycle && first != nil && !first.inCycle {
				c.failCycle(first, names)
			}
		})
	})
	return order
}

func (o *ordering) uses(user hir.Node) (used []hir.Node) {
	switch node := user.(type) {
	case hir.Method:
		return o.boundTo(node)
	case *symbol:
		user = node.initial
	}
	hir.Walk(user, func(node hir.Node) {
		switch node := node.(type) {
		case *hir.Global:
			if s := o.globals[node]; s != nil {
				used = append(used, s)
			}
		case *hir.Call:
			used = append(used, node.Function)
		case *hir.Dispatch:
			used = append(used, hir.MethodOf(node.Args[0].Type(), node.Method))
		}
	})
	return used
}

func (o *ordering) boundTo(method hir.Method) []hir.Node {
	if o.bound != nil {
		return o.bound[method]
	}
	o.bound = map[hir.Method][]hir.Node{}
	seen := map[hir.Node]bool{}
	for i := 0; i < len(o.code); i++ {
		if seen[o.code[i]] {
			continue
		}
		seen[o.code[i]] = true
		hir.Walk(o.code[i], func(node hir.Node) {
			switch node := node.(type) {
			case *hir.Call:
				o.code = append(o.code, node.Function)
			case *hir.Bind:
				for index, function := range node.Functions {
					key := hir.MethodOf(node.T, index)
					o.bound[key], o.code = append(o.bound[key], function), append(o.code, function)
				}
			}
		})
	}
	return o.bound[method]
}

// components yields the strongly connected components that the roots reach, each after those that it leads to. This is
// Tarjan's algorithm.
func components(roots []hir.Node, edges func(hir.Node) []hir.Node, yield func(group []hir.Node, isCycle bool)) {
	var stack []hir.Node
	places := map[hir.Node]int{} // in the stack, or MaxInt once yielded
	var visit func(node hir.Node) int
	visit = func(node hir.Node) int {
		if place, seen := places[node]; seen {
			return place
		}
		place, lowest := len(stack), math.MaxInt
		places[node], stack = place, append(stack, node)
		for _, next := range edges(node) {
			lowest = min(lowest, visit(next))
		}
		if lowest < place {
			return lowest
		}
		group := slices.Clone(stack[place:])
		for _, member := range group {
			places[member] = math.MaxInt
		}
		stack = stack[:place]
		yield(group, lowest == place)
		return math.MaxInt
	}
	for _, root := range roots {
		visit(root)
	}
}
