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

// A bill is some cycles and, in a program that is profiled, the lines that they are for.
type bill struct {
	cycles int64
	shares []abi.Share
}

func (due *bill) add(cycles int64, position *abi.Position) {
	if due.cycles += cycles; position != nil && cycles > 0 {
		due.shares = append(due.shares, abi.Share{Position: position, Cycles: cycles})
	}
}

func (due *bill) addAll(other bill, times int64) {
	due.cycles += other.cycles * times
	for _, share := range other.shares {
		due.shares = append(due.shares, abi.Share{Position: share.Position, Cycles: share.Cycles * times})
	}
}

// charge always looks at the fuel in a program that is profiled, so that a sample falls on the charge that it is due in.
func (b *Builder) charge(due bill, checks bool, position *abi.Position) *Node {
	node := b.newControl(Charge, Detail{})
	node.Imm = due.cycles
	if checks || due.cycles >= maxUnchecked || due.shares != nil {
		node.Site = &abi.Site{Service: abi.Yield, Position: position, Bill: due.shares}
	}
	return node
}

// meterList returns the list with its charges, and the cycles that must be paid before it starts.
func (b *Builder) meterList(nodes []*Node, position *abi.Position) ([]*Node, bill) {
	metered := make([]*Node, 0, len(nodes)+1)
	var unpaid bill
	for _, node := range slices.Backward(nodes) {
		mayLeave := node.Op == BranchIf || node.Op == If && (leaves(node, node.Body) || leaves(node, node.Else))
		if unpaid.cycles >= maxUnchecked || mayLeave && unpaid.cycles > maxPrepaid {
			metered, unpaid = append(metered, b.charge(unpaid, false, position)), bill{}
		}
		switch node.Op {
		case Charge:
			unpaid.add(node.Imm, node.position)
			continue
		case Block:
			var cost bill
			node.Body, cost = b.meterList(node.Body, position)
			unpaid.addAll(cost, 1)
		case If:
			first, second := b.meterArm(node, &node.Body, unpaid, position), b.meterArm(node, &node.Else, unpaid, position)
			if unpaid = first; second.cycles > first.cycles {
				unpaid = second
			}
			unpaid.add(1, node.position)
		case Loop:
			unpaid.addAll(b.meterLoop(node))
		default:
			unpaid.add(costOf(node.Op), node.position)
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

func (b *Builder) meterArm(node *Node, arm *[]*Node, after bill, position *abi.Position) bill {
	if leaves(node, *arm) && len(node.users) == 1 {
		after = bill{}
	}
	var cost bill
	if *arm, cost = b.meterList(*arm, position); cost.cycles > maxPrepaid {
		*arm, cost = slices.Insert(*arm, 0, b.charge(cost, false, position)), bill{}
	}
	cost.addAll(after, 1)
	return cost
}

// meterLoop returns the rounds to pay for ahead: all of them if the loop is known to be short.
func (b *Builder) meterLoop(loop *Node) (round bill, rounds int64) {
	loop.Body, round = b.meterList(loop.Body, loop.Site.Position)
	round.add(roundCost, loop.position)
	if rounds := loop.Imm; rounds > 0 && rounds < maxUnchecked && rounds*round.cycles < maxUnchecked {
		loop.Cost = 0
		return round, rounds
	}
	if loop.Cost, loop.Site.Bill = round.cycles, round.shares; round.shares != nil {
		loop.Site.Ahead = round.cycles
	}
	return bill{}, 0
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
