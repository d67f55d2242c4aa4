package ir

import (
	"slices"

	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
)

type openBlock struct {
	node    *Node
	start   int // in Builder.nodes
	outer   *scope
	entered bool // it opened in reachable code
	// skipsElse and skipsThen mark an If whose condition is known. Its node is a plain Block.
	skipsElse, skipsThen bool
	thenEdges            int
}

func (b *Builder) openBlock(node *Node) *openBlock {
	b.blocks = append(b.blocks, openBlock{node: node, start: len(b.nodes), outer: b.scope, entered: b.reachable})
	b.scope = &scope{}
	return &b.blocks[len(b.blocks)-1]
}

// takeList ends the list of nodes that the innermost block is gathering.
func (b *Builder) takeList(block *openBlock) []*Node {
	list := slices.Clone(b.nodes[block.start:])
	b.nodes = b.nodes[:block.start]
	b.scope.closed = true
	b.scope = block.outer
	return list
}

func (b *Builder) popBlock() openBlock {
	block := b.blocks[len(b.blocks)-1]
	b.blocks = b.blocks[:len(b.blocks)-1]
	return block
}

// BeginBlock opens a block, which a branch leaves. End closes it.
func (b *Builder) BeginBlock() *Node { return b.openBlock(b.newControl(Block, Detail{})).node }

// BeginIf opens a block that runs if the condition holds. It must have an Else before its End.
func (b *Builder) BeginIf(condition *Node) *Node {
	holds, known := b.knownCondition(condition)
	if known {
		block := b.openBlock(b.newControl(Block, Detail{}))
		block.skipsElse, block.skipsThen = holds, !holds
		b.reachable = b.reachable && holds
		return block.node
	}
	block := b.openBlock(b.newControl(If, Detail{}, condition))
	b.Assume(condition, true)
	return block.node
}

// Else ends the first arm of an If, with the values that it passes out.
func (b *Builder) Else(values ...*Node) {
	block := &b.blocks[len(b.blocks)-1]
	b.Branch(block.node, values...)
	b.reachable = block.entered && !block.skipsElse
	if block.node.Op == If {
		block.node.Body, block.thenEdges = b.takeList(block), len(block.node.users)
		b.scope = &scope{}
		b.Assume(block.node.Args[0], false)
	}
}

// End closes a block or an If, with the values that its last node passes out, and returns the block's results.
// If nothing leaves the block, there are none and the code after it is unreachable.
func (b *Builder) End(values ...*Node) []*Node {
	node := b.blocks[len(b.blocks)-1].node
	b.Branch(node, values...)
	block := b.popBlock()
	if node.Op == Block && len(node.users) == 1 && node.users[0] == b.nodes[len(b.nodes)-1] {
		// Only its last node leaves it, so it need not be a block at all.
		b.nodes, b.reachable = b.nodes[:len(b.nodes)-1], true
		b.scope.joined, b.scope = block.outer, block.outer
		return node.users[0].Args
	}
	if node.Op == Block && len(node.users) == 0 {
		b.scope.closed, b.scope = true, block.outer
		return nil
	}
	if node.Op == If {
		node.Else = b.takeList(&block)
	} else {
		node.Body = b.takeList(&block)
	}
	b.reachable = block.entered
	if len(node.users) == 0 {
		b.append(node)
		b.append(b.newControl(Unreachable, Detail{}))
		return nil
	}
	if selected, ok := b.asSelects(node); ok {
		return selected
	}
	b.append(node)
	if node.Op == If && (block.thenEdges == 0 || block.thenEdges == len(node.users)) {
		b.Assume(node.Args[0], block.thenEdges > 0)
	}
	return b.merge(node)
}

// merge gives a block a result for each value that its branches don't agree on.
func (b *Builder) merge(block *Node) []*Node {
	merged := slices.Clone(block.users[0].Values())
	block.Results = make([]*Node, len(merged))
	for index, first := range merged {
		result := b.result(block, index, first.Type)
		result.low, result.high = first.low, first.high
		agree := first.scope.open()
		for _, branch := range block.users[1:] {
			value := branch.Values()[index]
			agree = agree && value == first
			result.low, result.high = min(result.low, value.low), max(result.high, value.high)
		}
		block.Results[index] = result
		if !agree {
			merged[index] = result
		}
	}
	return merged
}

// Branch leaves a block, or starts a loop's next round.
func (b *Builder) Branch(target *Node, values ...*Node) {
	if b.reachable {
		target.users = append(target.users, b.append(b.newControl(Branch, Detail{Target: target}, values...)))
	}
}

// BranchIf is Branch if the condition holds.
func (b *Builder) BranchIf(condition, target *Node, values ...*Node) {
	holds, known := b.knownCondition(condition)
	if known && holds {
		b.Branch(target, values...)
	} else if !known && b.reachable {
		branch := b.newControl(BranchIf, Detail{Target: target}, slices.Concat([]*Node{condition}, values)...)
		target.users = append(target.users, b.append(branch))
		b.Assume(condition, false)
	}
}

// BeginLoop opens a loop that may write these classes of memory. Its Results are its variables.
func (b *Builder) BeginLoop(site *abi.Site, writes Classes, first ...*Node) *Node {
	node := b.newControl(Loop, Detail{Site: site}, first...)
	b.invalidate(writes)
	b.loops = append(b.loops, openLoop{writes: writes, outer: b.scope})
	b.openBlock(node)
	for index, value := range first {
		node.Results = append(node.Results, b.result(node, index, value.Type))
	}
	return node
}

// EndLoop closes a loop. Its last node must be a branch: only a branch to an outer block leaves a loop.
func (b *Builder) EndLoop() {
	block := b.popBlock()
	block.node.Body = b.takeList(&block)
	b.nodes = append(b.nodes, b.loops[len(b.loops)-1].hoisted...)
	b.loops = b.loops[:len(b.loops)-1]
	b.reachable = block.entered
	b.append(block.node)
}

// Bound narrows the range of an Int that the caller has just made, to what it knows.
func (n *Node) Bound(low, high int64) *Node {
	n.low, n.high = max(n.low, low), min(n.high, high)
	return n
}
