// Package pbx is Prometeu's bytecode: its Go form, its binary and text forms, and its verifier.
//
// A program is a set of tables that refer to each other by index. Code runs on a stack of typed slots, with
// structured control flow. A source value that needs several slots (a tuple, a result, an optional int) is simply
// several slots: in locals, parameters, results, record fields and array elements alike. Nothing is boxed.
//
// Function 0 runs once a frame and ends it with OpFrameRet. Between frames the stack is empty, so the globals and
// what they reach are the whole state of a game.
//
// A program is untrusted until Verify accepts it.
package pbx

// Program is the content of a program.pbx.
type Program struct {
	Types      []TypeDef
	Strings    []string
	Data       []Data
	Globals    []Global
	HostCalls  []HostCall
	Intrinsics []Intrinsic
	Impls      []Impl
	Functions  []Function
	Exports    []Export
	// Schema is a Schema as JSON, or empty.
	Schema string
}

// Data is a read-only array. Changing it at run time is a Trap; OpArrayClone makes a copy that can be changed.
type Data struct {
	Type Type // an array type
	// Values holds every slot of every element, in order: an int, a float's bits, 0 or 1, an index in Strings, or,
	// for an array, the index of an earlier Data. A nullable slot may be NullValue.
	Values []int64
}

// NullValue stands for a null reference in Data.Values.
const NullValue = -1

// Global is one slot that lives across frames. It starts as zero, false or null. Reading a reference that is not
// nullable before it has been set is a Trap.
type Global struct {
	Name string
	Type Type
}

// Signature lists the slots that a call takes and gives, the deepest first.
type Signature struct {
	Params  []Type
	Results []Type
}

// HostCall is a call to a domain, as the program believes it to be. The VM checks it against the domain's contract.
type HostCall struct {
	Module  string
	Name    string
	Version int
	Signature
}

// Intrinsic is an operation that the VM serves itself: one of Builtins, or a register table of the console.
type Intrinsic struct {
	Name string
	Signature
}

// Impl gives one function for each method of an interface. OpBind pairs it with a context, which every one of
// those functions takes first. Only they ever see the context again, so erasing its type is safe.
type Impl struct {
	Interface Type
	Context   Type // a record type, or Void when the functions take no context
	Functions []int32
}

// Function is a unit of code. Its locals are its parameters followed by Locals, and start as globals do.
type Function struct {
	Name   string
	File   string
	Hidden bool // made by the compiler, and left out of stack traces
	Signature
	Locals []Type
	// Code has no closing OpEnd. Running off its end returns what is on the stack, which must match Results.
	Code []Instruction
}

// Instruction is an operation and its operands. Operands that the operation doesn't use are zero.
type Instruction struct {
	Op   Op
	Line int32 // in the function's File; 0 if unknown
	A    int64
	B    int32
}

// Export names a function for tools. It has no effect on how a program runs.
type Export struct {
	Name     string
	Function int32
}

// Limits on a program's shape. They keep the cost of loading one in proportion to its size.
const (
	MaxSlots     = 1024 // in a signature, a record or an array element
	MaxFunctions = 1 << 18
	MaxLocals    = 1 << 20 // in a function
	MaxStack     = 1 << 16 // slots on a function's stack
	MaxNesting   = 2048    // blocks open at once
)

// LocalType returns the type of a parameter or local.
func (f *Function) LocalType(index int) Type {
	if index < len(f.Params) {
		return f.Params[index]
	}
	return f.Locals[index-len(f.Params)]
}

// LocalCount counts parameters and locals.
func (f *Function) LocalCount() int { return len(f.Params) + len(f.Locals) }
