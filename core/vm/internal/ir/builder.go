package ir

import (
	"math"
	"slices"

	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
)

// maxHoisted bounds what moves out of one loop. Each value that does competes for a register all through it.
const maxHoisted = 48

// maxHoistedLoops bounds how many loops a value moves out of, since it then lives through all of them.
const maxHoistedLoops = 6

// maxReuseDistance is how many nodes later a value may still be reused. Further on it is computed again, which keeps
// a long function from holding any number of values at once.
const maxReuseDistance = 4000

// Builder makes one function after another. Its methods do nothing harmful in unreachable code.
type Builder struct {
	// Line, if set, is billed for the nodes that follow.
	Line *abi.Position

	function  *Function
	nodes     []*Node // the lists of all open blocks, one after another
	blocks    []openBlock
	loops     []openLoop
	scope     *scope
	reachable bool
	values    map[valueKey]numbered
	clock     int32
	written   [classCount]int32 // when each class of memory last changed

	arena     [][]Node
	allocated int32
	arguments []*Node
}

// scope is a stretch of code that its first node dominates. Values and facts from it hold until it closes.
type scope struct {
	closed bool
	joined *scope // it turned out to be part of this one
}

func (s *scope) open() bool {
	for s != nil && s.joined != nil {
		if s.joined.joined != nil {
			s.joined = s.joined.joined
		}
		s = s.joined
	}
	return s != nil && !s.closed
}

// valueKey identifies a computation for value numbering: two nodes with one key give the same value.
type valueKey struct {
	imm       int64
	arguments [3]int32
	op        Op
	valueType Type
	class     Class
	width     uint8
}

type numbered struct {
	value *Node
	scope *scope
	time  int32
	size  int32 // of the function, when it was computed
}

type openLoop struct {
	writes  Classes
	outer   *scope
	hoisted []*Node
}

// Begin starts a function, and returns its parameters. The nodes of the last function are reused.
func (b *Builder) Begin(index int, params []Type, position *abi.Position) []*Node {
	*b = Builder{Line: b.Line, arena: b.arena, nodes: b.nodes[:0], scope: &scope{}, reachable: true, values: map[valueKey]numbered{}}
	b.function = &Function{Index: index, Position: position, Params: b.results(nil, params)}
	b.function.Block = b.BeginBlock()
	return b.function.Params
}

// Outermost is the block that a branch returns from the function by.
func (b *Builder) Outermost() *Node { return b.function.Block }

// Reachable tells whether the next node can ever run.
func (b *Builder) Reachable() bool { return b.reachable }

// LoopDepth counts the open loops.
func (b *Builder) LoopDepth() int { return len(b.loops) }

// Size counts the function's nodes so far.
func (b *Builder) Size() int { return int(b.allocated) }

func (b *Builder) newNode(op Op, t Type, args ...*Node) *Node {
	const chunk = 256
	if int(b.allocated) == len(b.arena)*chunk {
		b.arena = append(b.arena, make([]Node, chunk))
	}
	node := &b.arena[b.allocated/chunk][b.allocated%chunk]
	b.allocated++
	if len(b.arguments) < len(args) {
		b.arguments = make([]*Node, len(args)+chunk)
	}
	*node = Node{Op: op, Type: t, id: b.allocated, scope: b.scope, loopDepth: int32(len(b.loops)), low: math.MinInt64, high: math.MaxInt64}
	node.position = b.Line
	node.Args, b.arguments = b.arguments[:len(args):len(args)], b.arguments[len(args):]
	copy(node.Args, args)
	return node
}

func (b *Builder) newControl(op Op, detail Detail, args ...*Node) *Node {
	node := b.newNode(op, Void, args...)
	node.Detail = &detail
	return node
}

func (b *Builder) results(source *Node, types []Type) []*Node {
	results := make([]*Node, len(types))
	for index, t := range types {
		results[index] = b.result(source, index, t)
	}
	return results
}

func (b *Builder) result(source *Node, index int, t Type) *Node {
	result := b.newNode(Result, t)
	result.source, result.Imm = source, int64(index)
	return result
}

func (b *Builder) append(node *Node) *Node {
	if b.reachable {
		b.nodes = append(b.nodes, node)
		b.reachable = !node.Op.Terminates()
	}
	return node
}

// Constant returns a value of any type, given its bits.
func (b *Builder) Constant(t Type, bits int64) *Node {
	key := valueKey{op: Const, valueType: t, imm: bits}
	if known, found := b.values[key]; found {
		return known.value
	}
	node := b.newNode(Const, t)
	node.Imm, node.low, node.high, node.loopDepth, node.scope = bits, bits, bits, 0, &scope{}
	b.values[key] = numbered{value: node}
	return node
}

// Int returns a constant.
func (b *Builder) Int(value int64) *Node { return b.Constant(Int, value) }

// Bool returns a constant.
func (b *Builder) Bool(value bool) *Node {
	if value {
		return b.Constant(Bool, 1)
	}
	return b.Constant(Bool, 0)
}

func keyOf(op Op, t Type, imm int64, args ...*Node) valueKey {
	key := valueKey{op: op, valueType: t, imm: imm}
	for index, arg := range args {
		key.arguments[index] = arg.id
	}
	return key
}

// lookupValue returns a value that was computed earlier, if it is still good here.
func (b *Builder) lookupValue(key valueKey) *Node {
	known, found := b.values[key]
	if found && known.scope.open() && known.time >= b.written[key.class] && b.allocated-known.size <= maxReuseDistance {
		return known.value
	}
	return nil
}

func (b *Builder) recordValue(key valueKey, value *Node, within *scope) {
	if b.reachable {
		b.values[key] = numbered{value, within, b.clock, b.allocated}
	}
}

// pure returns an operation's value, computed at most once and in as few loops as may be.
func (b *Builder) pure(op Op, t Type, imm int64, args ...*Node) *Node {
	return b.number(keyOf(op, t, imm, args...), 0, args...)
}

// pinned is pure for an operation that is only safe behind the checks before it.
func (b *Builder) pinned(op Op, t Type, imm int64, args ...*Node) *Node {
	return b.number(keyOf(op, t, imm, args...), len(b.loops), args...)
}

// number finds or makes a node. It places a new one outside every loop that it can leave, down to leastDepth.
func (b *Builder) number(key valueKey, leastDepth int, args ...*Node) *Node {
	if known := b.lookupValue(key); known != nil {
		return known
	}
	node := b.newNode(key.op, key.valueType, args...)
	node.Imm, node.Width = key.imm, key.width
	if depth := b.placement(leastDepth, args...); depth < len(b.loops) && b.reachable {
		loop := &b.loops[depth]
		loop.hoisted = append(loop.hoisted, node)
		node.scope, node.loopDepth = loop.outer, int32(depth)
	} else {
		b.append(node)
	}
	b.recordValue(key, node, node.scope)
	return node
}

// placement returns how many loops a new node with these arguments must stay inside.
func (b *Builder) placement(depth int, args ...*Node) int {
	depth = max(depth, len(b.loops)-maxHoistedLoops)
	for _, arg := range args {
		depth = max(depth, int(arg.loopDepth))
	}
	for depth < len(b.loops) && len(b.loops[depth].hoisted) >= maxHoisted {
		depth++
	}
	return depth
}

// knownCondition returns a condition's value, if the code so far settles it.
func (b *Builder) knownCondition(condition *Node) (value, known bool) {
	switch {
	case condition.Op == Const:
		return condition.Imm != 0, true
	case condition.Op == Not:
		value, known = b.knownCondition(condition.Args[0])
		return !value, known
	case condition.factScope.open():
		return condition.fact, true
	case condition.Op == LessUnsigned && b.nonNegative(condition.Args[0]):
		if signed := b.lookupValue(keyOf(Less, Bool, 0, condition.Args...)); signed != nil && signed.factScope.open() && signed.fact {
			return true, true
		}
	}
	return false, false
}

func (b *Builder) nonNegative(value *Node) bool {
	if value.low >= 0 {
		return true
	}
	negative := b.lookupValue(keyOf(Less, Bool, 0, value, b.Int(0)))
	return negative != nil && negative.factScope.open() && !negative.fact
}

// Assume records a condition's value for the rest of the current block.
func (b *Builder) Assume(condition *Node, value bool) {
	if condition.Op == Not {
		condition, value = condition.Args[0], !value
	}
	if condition.Op != Const && b.reachable && !condition.factScope.open() {
		condition.fact, condition.factScope = value, b.scope
	}
}

// Check Traps at the site unless the condition holds. The details, two or none, go to the Trap's message.
func (b *Builder) Check(condition *Node, site func() *abi.Site, details ...*Node) {
	if holds, known := b.knownCondition(condition); !known {
		b.append(b.newControl(Check, Detail{Site: site()}, slices.Concat([]*Node{condition}, details)...))
		b.Assume(condition, true)
	} else if !holds {
		b.Trap(site(), details...)
	}
}

// Trap ends the game.
func (b *Builder) Trap(site *abi.Site, details ...*Node) {
	b.append(b.newControl(Trap, Detail{Site: site}, details...))
}

// CheckDepth Traps if calls nest too deep. Only a function that may be called while it runs needs to.
func (b *Builder) CheckDepth(site *abi.Site) { b.append(b.newControl(CheckDepth, Detail{Site: site})) }

// Effects is what a call may do to memory.
type Effects struct {
	Writes   Classes
	Collects bool
}

// Include adds another's effects.
func (e *Effects) Include(other Effects) {
	e.Writes.Include(other.Writes)
	e.Collects = e.Collects || other.Collects
}

// Call calls translated code, from depth source-level calls below this function's own frame.
func (b *Builder) Call(function int, site *abi.Site, depth int, effects Effects, results []Type, args ...*Node) []*Node {
	node := b.newControl(Call, Detail{Site: site, Depth: depth}, args...)
	node.Imm = int64(function)
	return b.finishCall(node, effects, results)
}

// Optional says that the Call which gave a value is for nothing else.
func (b *Builder) Optional(result *Node) { result.source.optional = true }

// Serve calls out to Go.
func (b *Builder) Serve(site *abi.Site, writes Classes, results []Type, args ...*Node) []*Node {
	return b.finishCall(b.newControl(Serve, Detail{Site: site}, args...), Effects{writes, site.Service.Collects()}, results)
}

func (b *Builder) finishCall(node *Node, effects Effects, results []Type) []*Node {
	node.Collects, node.Results = effects.Collects, b.results(node, results)
	b.append(node)
	b.invalidate(effects.Writes)
	return node.Results
}

// Spend adds cycles to the cost of the code here.
func (b *Builder) Spend(cycles int64) { b.append(b.newControl(Charge, Detail{})).Imm = cycles }
