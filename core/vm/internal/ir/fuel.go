package ir

import (
	"slices"

	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
)

const (
	// maxPrepaid is the most cycles that are charged ahead for code that a branch may then skip.
	maxPrepaid = 16
	// maxUnchecked is the most cycles that are charged without a look at what is left.
	maxUnchecked = 4096
	roundCost    = 2
)

// meter makes a function pay for its work. It charges once on entry and once in each round of a loop, for the
// longest way through; code that is both costly and conditional pays for itself. Any endless run must pass a
// loop's charge or a calling function's, so those are the ones that look whether fuel is left; a function
// that pays ahead for a short loop looks in its stead.
func (b *Builder) meter(function *Function) {
	checks := false
	Walk(function.Block.Body, func(node *Node) { checks = checks || node.Op == Call || node.Op == Loop && node.Imm > 0 })
	body, cost := b.meterList(function.Block.Body, function.Position)
	function.Block.Body = slices.Insert(body, 0, b.charge(cost, checks, function.Position))
}

func (b *Builder) charge(cycles int64, checks bool, position *abi.Position) *Node {
	node := b.newControl(Charge, Detail{})
	node.Imm = cycles
	if checks || cycles >= maxUnchecked {
		node.Site = &abi.Site{Service: abi.Yield, Position: position}
	}
	return node
}

// meterList returns the list with its charges, and the cycles that must be paid before it starts.
func (b *Builder) meterList(nodes []*Node, position *abi.Position) ([]*Node, int64) {
	metered := make([]*Node, 0, len(nodes)+1)
	var unpaid int64
	for _, node := range slices.Backward(nodes) {
		mayLeave := node.Op == BranchIf || node.Op == If && (leaves(node, node.Body) || leaves(node, node.Else))
		if unpaid >= maxUnchecked || mayLeave && unpaid > maxPrepaid {
			metered, unpaid = append(metered, b.charge(unpaid, false, position)), 0
		}
		switch node.Op {
		case Charge:
			unpaid += node.Imm
			continue
		case Block:
			var cost int64
			node.Body, cost = b.meterList(node.Body, position)
			unpaid += cost
		case If:
			unpaid = 1 + max(b.meterArm(node, &node.Body, unpaid, position), b.meterArm(node, &node.Else, unpaid, position))
		case Loop:
			unpaid += b.meterLoop(node)
		default:
			unpaid += costOf(node.Op)
		}
		metered = append(metered, node)
	}
	slices.Reverse(metered)
	return metered, unpaid
}

// leaves tells whether an arm ends by going somewhere other than the node after its If.
func leaves(node *Node, arm []*Node) bool {
	last := arm[len(arm)-1]
	return last.Op == Trap || last.Op == Branch && last.Target != node
}

func (b *Builder) meterArm(node *Node, arm *[]*Node, after int64, position *abi.Position) int64 {
	if leaves(node, *arm) && len(node.users) == 1 {
		after = 0
	}
	var cost int64
	if *arm, cost = b.meterList(*arm, position); cost > maxPrepaid {
		*arm, cost = slices.Insert(*arm, 0, b.charge(cost, false, position)), 0
	}
	return cost + after
}

// meterLoop returns the cycles to pay ahead: those of the whole loop if it is known to be short.
func (b *Builder) meterLoop(loop *Node) int64 {
	loop.Body, loop.Cost = b.meterList(loop.Body, loop.Site.Position)
	loop.Cost += roundCost
	if rounds := loop.Imm; rounds > 0 && rounds < maxUnchecked && rounds*loop.Cost < maxUnchecked {
		total := rounds * loop.Cost
		loop.Cost = 0
		return total
	}
	return 0
}

// costOf is roughly an operation's time, in cycles of 0.3 ns. The simplest run beside the others, for free.
func costOf(op Op) int64 {
	switch op {
	case Serve:
		return 40
	case Copy:
		return 16
	case Call, Div, Rem, FloatDiv, FloatSqrt:
		return 6
	}
	if op.IsCondition() || op == Cast || op == Index || op == Branch || op == Check || op == Add || op == And || op == Shl || op == Shr {
		return 0
	}
	return 1
}
