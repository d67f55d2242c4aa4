package ir

import "slices"

// Finish ends the function, which returns values of these types, and readies it for wasm. It passes emit the
// function and any that were split off it, which newIndex numbers. They share nodes, so each is only valid while
// emit has it.
func (b *Builder) Finish(results []Type, newIndex func() int, emit func(*Function)) {
	block := b.popBlock()
	block.node.Body = b.takeList(&block)
	block.node.Results = b.results(block.node, results)
	eliminateDeadCode(block.node)
	for _, function := range b.split(b.function, newIndex) {
		b.meter(function)
		function.Nodes = b.Size() + 1
		placeRoots(function)
		emit(function)
	}
}

// eliminateDeadCode removes every node and result that has no effect and that nothing needs.
func eliminateDeadCode(outermost *Node) {
	var pending []*Node
	need := func(node *Node) {
		if !node.live {
			node.live = true
			pending = append(pending, node)
		}
	}
	for _, result := range outermost.Results {
		need(result)
	}
	Walk(outermost.Body, func(node *Node) {
		if node.Op > Initialize && !(node.Op == Call && node.optional) {
			need(node)
		}
		if node.Op == Loop {
			// A list that a loop builds must fill the heap, as its author expects, even if nothing reads it.
			for _, variable := range node.Results {
				if variable.Type >= Reference {
					need(variable)
				}
			}
		}
	})
	for len(pending) > 0 {
		node := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		visitInputs(node, need)
	}
	outermost.Body = sweep(outermost.Body)
}

// visitInputs visits what a node can't do without. A branch's values are needed only through its target's results.
func visitInputs(node *Node, visit func(*Node)) {
	inputs := node.Args
	switch node.Op {
	case Branch, Loop:
		return
	case BranchIf:
		inputs = inputs[:1]
	case Allocate:
		inputs = slices.Concat(inputs, node.users)
	case Result:
		if node.source == nil {
			return
		}
		if node.source.Op == Call {
			visit(node.source)
		}
		if node.source.Op == Loop {
			visit(node.source.Args[node.Imm])
		}
		for _, branch := range node.source.users {
			visit(branch.Values()[node.Imm])
		}
	}
	for _, input := range inputs {
		visit(input)
	}
}

// sweep drops the nodes that aren't marked live. A dead result goes from its block and from every branch to it, so
// that they stay in step.
func sweep(nodes []*Node) []*Node {
	nodes = slices.DeleteFunc(nodes, func(node *Node) bool { return !node.live })
	for _, node := range nodes {
		switch node.Op {
		case Branch, BranchIf:
			kept := liveValues(node.Values(), node.Target.Results)
			node.Args = node.Args[:len(node.Args)-len(node.Values())+len(kept)]
		case Block, If, Loop:
			node.Body, node.Else = sweep(node.Body), sweep(node.Else)
			if node.Op == Loop {
				node.Args = liveValues(node.Args, node.Results)
			}
			node.Results = liveValues(node.Results, node.Results)
		}
	}
	return nodes
}

// liveValues moves the values for live results to the front, and returns them.
func liveValues(values, results []*Node) []*Node {
	kept := values[:0]
	for index, result := range results {
		if result.live {
			kept = append(kept, values[index])
		}
	}
	return kept
}
