// Package ir is the optimizer: a structured form of SSA, close to wasm.
//
// A function is a tree of blocks, and a node is both an operation and the value that it gives. Values leave a block
// only as the arguments of a branch to it, which become the block's results; a loop's results are its variables.
//
// Most optimization happens while the tree is built: the Builder folds constants, reuses equal values and loads,
// drops checks that can't fail, and moves invariant work out of loops. Finish then removes dead code, splits what
// is too large to compile quickly, meters fuel, and finds the references that the collector must see. Every step
// takes about linear time.
//
// The control flow is structured, so no dominator tree is needed: a value may be used wherever the scope that made it
// is still open. Read it in this order:
//
//	node.go                           the tree
//	builder.go                        value numbering, loop-invariant code motion, and the facts that checks establish
//	control.go, selects.go            blocks and loops; branches that become conditional moves
//	values.go, integers.go            constant folding, and the range analysis that removes checks
//	memory.go                         alias classes, and the reuse of loads
//	finish.go                         dead-code elimination, and then the three passes below
//	split.go, fuel.go, roots.go       outlining, the frame's budget, and the collector's stack maps
package ir

import "github.com/prometeu-go/prometeu/core/vm/internal/abi"

// Type is the type of a value.
type Type uint8

// The types. The collector must see the last two.
const (
	Void Type = iota
	Int
	Float
	Bool
	Address   // 32 bits, within an object that something else keeps alive
	Reference // 32 bits
	Bound     // an interface value: a Reference, with an impl's number in the upper 32 bits
)

// Wide tells whether a value is a 64-bit integer in wasm.
func (t Type) Wide() bool { return t == Int || t == Bound }

// Op is an operation.
type Op uint8

// Values that are not in any block.
const (
	Const  Op = iota // Imm
	Result           // of a block, a loop, a call or a service, or a parameter
)

// Operations without effects.
const (
	Add Op = iota + Result + 1
	Sub
	Mul
	Div // the divisor is neither 0 nor -1
	Rem // the divisor is not 0
	And
	Or
	Xor
	Shl
	Shr
	ShrUnsigned
	FloatAdd
	FloatSub
	FloatMul
	FloatDiv
	FloatNeg
	FloatAbs
	FloatSqrt
	FloatFloor
	FloatCeil
	FloatTrunc
	IntToFloat
	FloatToInt
	TrailingZeros
	Cast   // the same bits as another type, cut or zero-extended
	Index  // an Address or a Reference, an Int; Imm is the stride. It gives an Address.
	Bind   // context; Imm is the impl's number
	Select // if true, if false, condition

	Equal // of two values of any one type but Float
	Less
	LessUnsigned
	FloatEqual
	FloatLess
	FloatLessEqual
	Not
)

// Operations on memory. The owner is the object that holds the address, which must outlive the access.
const (
	Load       Op = iota + Not + 1 // address, owner; Imm is an offset
	GetGlobal                      // Imm is a wasm global
	Allocate                       // size
	Initialize                     // address, owner, value: a Store that is dropped if its object is never used
	Store                          // address, owner, value
	Copy                           // target, source, size, and the owners
	SetGlobal                      // value
)

// Control, and calls.
const (
	Call        Op = iota + SetGlobal + 1 // arguments; Imm is the function
	Serve                                 // arguments
	Check                                 // condition, details: Traps unless the condition holds
	CheckDepth                            // Traps if calls nest too deep
	Charge                                // takes Imm cycles of fuel; with a Site, yields if none is left
	Block                                 //
	If                                    // condition
	Loop                                  // the variables' first values; Imm is the most rounds that it makes, if known
	BranchIf                              // condition, values
	Branch                                // values
	Trap                                  // details
	Unreachable                           //
)

// IsPure tells whether an operation only computes a value from its arguments.
func (op Op) IsPure() bool { return op >= Add && op <= Not }

// IsCondition tells whether an operation is a comparison.
func (op Op) IsCondition() bool { return op >= Equal && op <= Not }

// Terminates tells whether control never goes on to the next node. Every list of nodes ends with one that does.
func (op Op) Terminates() bool { return op >= Branch || op == Loop }

// Node is an operation and its value.
type Node struct {
	Op       Op
	Type     Type
	Width    uint8 // of a memory access, in bytes
	Collects bool  // the collector may run during it
	Imm      int64
	Args     []*Node
	*Detail

	// RootOffset is where the value is kept in its function's frame, or 0 if the collector never needs it.
	RootOffset uint32

	position  *abi.Position // nil unless the program is profiled
	id        int32
	loopDepth int32
	live      bool
	fact      bool    // a condition's value, while factScope is open
	factScope *scope  //
	scope     *scope  // the value is available while this is open
	low, high int64   // the range of an Int
	source    *Node   // the node that a Result belongs to
	users     []*Node // an Allocate's Initialize nodes, or the branches to a block
}

// Detail is the part of a Node that only control and calls have.
type Detail struct {
	Site       *abi.Site
	Cost       int64 // cycles: what a Call or Serve costs beyond itself, or what each round of a Loop is charged
	Depth      int   // how many source-level calls a Call adds to the depth
	Results    []*Node
	Body, Else []*Node
	Target     *Node

	optional bool // a Call that is dropped if its result is never used
}

// Function is a unit for wasm. Besides Params it takes its frame, as abi.FrameDepth describes.
type Function struct {
	Index    int
	Params   []*Node
	Block    *Node // its results are the function's
	Position *abi.Position
	Frame    *abi.Frame
	// Nodes is one more than the highest ID of its nodes.
	Nodes int
}

// ID numbers a node within its function.
func (n *Node) ID() int { return int(n.id) }

// IsConst tells whether the node is that constant.
func (n *Node) IsConst(value int64) bool { return n.Op == Const && n.Imm == value }

// Range returns bounds on an Int.
func (n *Node) Range() (low, high int64) { return n.low, n.high }

// Values returns what a branch passes to its target.
func (n *Node) Values() []*Node {
	if n.Op == BranchIf {
		return n.Args[1:]
	}
	return n.Args
}

// Walk visits nodes and those within them, in order.
func Walk(nodes []*Node, visit func(*Node)) {
	for _, node := range nodes {
		visit(node)
		if node.Detail != nil {
			Walk(node.Body, visit)
			Walk(node.Else, visit)
		}
	}
}
