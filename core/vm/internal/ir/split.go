package ir

import "github.com/prometeu-go/prometeu/core/vm/internal/abi"

// wazero's time grows with the square of a function's size, so a list of nodes that weighs more than maxWeight is
// cut into functions of about chunkWeight.
const maxWeight, chunkWeight = 1500, 500

// It also grows with the square of how deep loops nest, times the square of the values that live through them.
const maxLoopDepth = 12

type splitter struct {
	builder   *Builder
	parent    *Function
	newIndex  func() int
	functions []*Function
	uses      []int32 // by node, in the whole function
}

// split returns the function and those that were cut from it. A small one is passed over without counting its uses.
func (b *Builder) split(function *Function, newIndex func() int) []*Function {
	s := splitter{builder: b, parent: function, newIndex: newIndex, functions: []*Function{function}}
	if b.Size() > maxWeight/2 {
		s.countUses(function.Block.Body, 1)
		function.Block.Body, _ = s.shorten(function.Block.Body, 0)
	}
	return s.functions
}

func (s *splitter) countUses(nodes []*Node, amount int32) {
	s.uses = append(s.uses, make([]int32, s.builder.Size()+1-len(s.uses))...)
	Walk(nodes, func(node *Node) {
		for _, arg := range node.Args {
			s.uses[arg.id] += amount
		}
	})
}

func ownWeight(node *Node) int {
	if node.Op.IsPure() {
		return 1
	}
	return 2 + len(node.Args)/4
}

// shorten returns a list, with runs of it replaced by calls if it is too heavy, and its weight. It lies in that many loops.
func (s *splitter) shorten(nodes []*Node, loops int) ([]*Node, int) {
	weights, total := make([]int, len(nodes)), 0
	for index, node := range nodes {
		weights[index] = ownWeight(node)
		if node.Op == Block || node.Op == If || node.Op == Loop {
			body, other, inner := 0, 0, loops
			if node.Op == Loop {
				inner++
			}
			node.Body, body = s.shorten(node.Body, inner)
			node.Else, other = s.shorten(node.Else, inner)
			weights[index] += body + other
		}
		total += weights[index]
	}
	// A loop is the last node of its list.
	tooDeep := loops > 0 && loops%maxLoopDepth == 0 && len(nodes) > 0 && nodes[len(nodes)-1].Op == Loop
	for ; total > maxWeight || tooDeep; tooDeep = false {
		var shorter []*Node
		for start, end := 0, 0; start < len(nodes); start = end {
			for weight := 0; end < len(nodes) && weight < chunkWeight; end++ {
				weight += weights[end]
			}
			shorter = append(shorter, s.outline(nodes[start:end], end == len(nodes))...)
		}
		before := total
		nodes, weights, total = shorter, weights[:0], 0
		for _, node := range nodes {
			weights = append(weights, ownWeight(node))
			total += ownWeight(node)
		}
		if total > before/2 {
			// What is left mostly passes values along, and a list above this one would do no better with it.
			return nodes, min(total, chunkWeight)
		}
	}
	return nodes, total
}

// chunk is a run of nodes on its way to being a function.
type chunk struct {
	inputs, outputs []*Node
	exits           []*Node // branches to blocks outside
	collects        bool
}

// inspect finds what would cross the edge of a run of nodes if it became a function. Once the run's own uses are taken
// off the counts, any value of it that still has a use is needed afterwards, and is an output.
func (s *splitter) inspect(nodes []*Node) chunk {
	var c chunk
	known := map[*Node]bool{}
	Walk(nodes, func(node *Node) {
		for _, arg := range node.Args {
			if arg.Op != Const && !known[arg] {
				known[arg] = true
				c.inputs = append(c.inputs, arg)
			}
		}
		known[node] = true
		c.collects = c.collects || node.Collects
		if node.Detail == nil {
			return
		}
		for _, result := range node.Results {
			known[result] = true
		}
		if node.Target != nil && !known[node.Target] {
			c.exits = append(c.exits, node)
		}
	})
	s.countUses(nodes, -1)
	for _, node := range nodes {
		defined := []*Node{node}
		if node.Detail != nil && node.Type == Void {
			defined = node.Results
		}
		for _, value := range defined {
			if s.uses[value.id] > 0 {
				c.outputs = append(c.outputs, value)
			}
		}
	}
	return c
}

// outline moves nodes to a new function, and returns those that take their place. The function's results are a
// code for how it was left, the values that later nodes use, and the values for each block that it branches to.
func (s *splitter) outline(nodes []*Node, isLast bool) []*Node {
	b, c := s.builder, s.inspect(nodes)
	code := b.newNode(Result, Int)
	call := b.newControl(Call, Detail{Site: &abi.Site{}, Results: append([]*Node{code}, c.outputs...)}, c.inputs...)
	call.Imm, call.Collects = int64(s.newIndex()), c.collects
	replacement := []*Node{call}

	type exit struct{ code, firstResult int }
	exits := map[*Node]exit{}
	for _, branch := range c.exits {
		if _, seen := exits[branch.Target]; seen {
			continue
		}
		exits[branch.Target] = exit{len(exits) + 1, len(call.Results)}
		taken := b.newNode(Equal, Bool, code, b.Int(int64(len(exits))))
		args := []*Node{taken}
		for _, value := range branch.Values() {
			args = append(args, b.newNode(Result, value.Type))
		}
		call.Results = append(call.Results, args[1:]...)
		replacement = append(replacement, taken, b.newControl(BranchIf, Detail{Target: branch.Target}, args...))
	}

	block := b.newControl(Block, Detail{Body: nodes[:len(nodes):len(nodes)]})
	for _, result := range call.Results {
		block.Results = append(block.Results, b.newNode(Result, result.Type))
	}
	returning := func(code, first int, values []*Node) []*Node {
		all := make([]*Node, len(block.Results))
		for index, result := range block.Results {
			all[index] = b.Constant(result.Type, 0)
		}
		all[0] = b.Int(int64(code))
		copy(all[first:], values)
		return all
	}
	for _, branch := range c.exits {
		exit, conditions := exits[branch.Target], len(branch.Args)-len(branch.Values())
		branch.Args = append(branch.Args[:conditions:conditions], returning(exit.code, exit.firstResult, branch.Values())...)
		branch.Target = block
	}
	if isLast {
		replacement = append(replacement, b.newControl(Unreachable, Detail{}))
	} else {
		block.Body = append(block.Body, b.newControl(Branch, Detail{Target: block}, returning(0, 1, c.outputs)...))
	}
	s.functions = append(s.functions, &Function{Index: int(call.Imm), Params: c.inputs, Block: block, Position: s.parent.Position})
	s.countUses(replacement, 1)
	return replacement
}
