package ir

// maxSelectWork is the most operations that may run needlessly to spare a branch.
const maxSelectWork = 3

// asSelects replaces a block that only chooses between cheap values, as min and abs do, with conditional moves,
// which can't be mispredicted. It returns the block's results.
func (b *Builder) asSelects(block *Node) ([]*Node, bool) {
	if len(block.users) != 2 || len(block.Body)+len(block.Else) > 3*maxSelectWork {
		return nil, false
	}
	condition, work, ok := choiceOf(block)
	if !ok {
		return nil, false
	}
	ifTrue, ifFalse := block.users[0].Values(), block.users[1].Values()
	cost := 0
	for index, value := range ifTrue {
		if value == ifFalse[index] {
			continue
		}
		// wazero chooses between floats with a branch, and so gains nothing.
		if cost++; value.Type == Float {
			return nil, false
		}
	}
	for _, node := range work {
		if cost++; !isCheap(node) {
			return nil, false
		}
	}
	if cost > maxSelectWork+1 {
		return nil, false
	}
	for _, node := range work {
		node.scope, node.factScope = b.scope, nil
		b.append(node)
	}
	results := make([]*Node, len(ifTrue))
	for index := range results {
		results[index] = b.Select(condition, ifTrue[index], ifFalse[index])
	}
	return results, true
}

func isCheap(node *Node) bool {
	return node.Op >= Add && node.Op <= ShrUnsigned && node.Op != Div && node.Op != Rem || node.Op.IsCondition() || node.Op == Select
}

// choiceOf matches a block that is left by its first branch if one condition holds, and by its second otherwise.
// It returns the condition and every other node of the block.
func choiceOf(block *Node) (condition *Node, work []*Node, ok bool) {
	first, second := block.users[0], block.users[1]
	if block.Op == If {
		if block.Body[len(block.Body)-1] != first || block.Else[len(block.Else)-1] != second {
			return nil, nil, false
		}
		return block.Args[0], append(append(work, block.Body[:len(block.Body)-1]...), block.Else[:len(block.Else)-1]...), true
	}
	for _, node := range block.Body[:len(block.Body)-1] {
		switch {
		case node == first:
			condition = node.Args[0]
		case node.Op == If && len(node.Results) == 0 && node.Body[len(node.Body)-1] == first &&
			len(node.Else) == 1 && node.Else[0].Op == Branch && node.Else[0].Target == node:
			condition, work = node.Args[0], append(work, node.Body[:len(node.Body)-1]...)
		default:
			work = append(work, node)
		}
	}
	return condition, work, condition != nil && block.Body[len(block.Body)-1] == second
}
