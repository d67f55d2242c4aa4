// Package lower translates a verified, linked program to wasm.
//
// It runs each function's code on the optimizer's nodes instead of values, so the stack and the locals vanish. To
// inline a call is to run the callee the same way, on the caller's nodes. The whole program is known, so a call
// through an interface is a choice between direct calls, and only what function 0 reaches is translated.
//
// Every check of a game's safety is made here. The optimizer drops one only when it has proved it.
//
// No verified program is refused, and the time is linear in its size and in the slots that pbx.Verify lets it move.
//
// Start with lower.go and activation.go, whose step has a case for each kind of instruction. analysis.go and
// effects.go learn beforehand what each call may write, and flow.go which locals each block changes: the optimizer
// works in one pass, so it must know both when it opens a loop.
package lower

import (
	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/core/vm/internal/ir"
	"github.com/prometeu-go/prometeu/core/vm/internal/wasm"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// Link is what a program's host call was linked to.
type Link struct {
	Domain, Call int
	Cost         int64
	IsCommand    bool
}

// Translation is a program as wasm.
type Translation struct {
	Wasm  []byte
	Sites []*abi.Site
	// Origins numbers the lines that make host calls.
	Origins map[abi.Position]wire.Origin
	Globals int
	// StaticSize is how much of the memory must start as zeros.
	StaticSize, MemorySize int
	// BootedGlobal is the flag that function 0 boots by, or -1. The code takes SureGlobals to be set once that is.
	BootedGlobal int
	SureGlobals  []int
}

// Translate makes a module of a program. Links has an entry for each of its host calls. The base is wasm.NewModule's.
func Translate(program *pbx.Program, layout *abi.Layout, links []Link, base uint32, profiled bool) (*Translation, error) {
	t := &translator{
		profiled: profiled,
		program:  program, layout: layout, links: links, module: wasm.NewModule(base, layout.LogStart()),
		helpers: map[pbx.Instruction]*function{}, constantLengths: map[int64]int64{}, origins: map[abi.Position]wire.Origin{},
		constantTexts: map[int64]string{}, constantArrays: map[int64][]int64{}, templateIndex: map[template]int{},
	}
	t.numberClasses()
	t.noteConstants()
	t.analyze()
	for t.indexOf(t.functions[0]); len(t.pending) > 0; t.pending = t.pending[1:] {
		t.translate(t.pending[0])
	}
	// After the last check of depth, calls can only go through functions that are not running yet.
	stackSize := (abi.MaxCallDepth+1)*abi.FrameDepth + t.module.FrameBytes
	globals, pages := abi.GlobalCursors+len(layout.Buffers), int((int64(layout.StackStart())+stackSize)/wasm.PageSize)+1
	booted, sure := t.bootedGlobals()
	return &Translation{t.module.Bytes(globals, pages), t.module.Sites, t.origins, globals,
		int(layout.HeapStart), pages * wasm.PageSize, booted, sure}, nil
}

type translator struct {
	program *pbx.Program
	layout  *abi.Layout
	links   []Link
	module  *wasm.Module
	builder ir.Builder
	// profiled has each charge say which lines it is for.
	profiled bool

	functions   []*function // the program's own
	dispatchers map[method]*function
	helpers     map[pbx.Instruction]*function
	pending     []*function
	origins     map[abi.Position]wire.Origin

	firstClass      []int             // by type
	allSlots        []ir.Classes      // by type
	hasConstants    []bool            // by type: some array of it is read-only
	constantLengths map[int64]int64   // by address
	constantTexts   map[int64]string  // by address
	constantArrays  map[int64][]int64 // by address
	setAt           []int             // by global: see findBootOrder

	templates     []template
	templateIndex map[template]int
	numbers       map[*ir.Node]*ir.Node // the int that each str was made of, in the function that is being translated
	toText        pbx.Instruction       // the program's int.to_str

	inlineBudget, inlined int
	nodesLeft             int // when they are spent, nothing more is inlined
}

// function is one of the program's functions, or one that the translator made.
type function struct {
	*pbx.Function
	params, results []ir.Type
	// helps is the operation that a helper performs, in place of Code.
	helps pbx.Instruction

	callees   []callee
	effects   ir.Effects
	size      int // with the callees that are always inlined
	recursive bool
	hot       bool // it may run many times in a frame
	enteredAt int  // see findBootOrder
	flow      *flow

	index         int // in the module, plus one
	order, lowest int // for findCycles
	grouped       bool
}

func (t *translator) irType(slot pbx.Type) ir.Type {
	switch {
	case slot == pbx.Int:
		return ir.Int
	case slot == pbx.Float:
		return ir.Float
	case slot == pbx.Bool:
		return ir.Bool
	case t.layout.Width(slot) == abi.Word:
		return ir.Bound
	}
	return ir.Reference
}

func (t *translator) irTypes(slots []pbx.Type) []ir.Type {
	types := make([]ir.Type, len(slots))
	for index, slot := range slots {
		types[index] = t.irType(slot)
	}
	return types
}

func (t *translator) newFunction(source *pbx.Function) *function {
	return &function{Function: source, params: t.irTypes(source.Params), results: t.irTypes(source.Results)}
}

func (t *translator) noteConstants() {
	t.hasConstants = make([]bool, len(t.program.Types))
	for index, text := range t.program.Strings {
		t.constantLengths[int64(t.layout.Strings[index])] = int64(len(text))
		t.constantTexts[int64(t.layout.Strings[index])] = text
	}
	for index, data := range t.program.Data {
		t.hasConstants[data.Type.Index()] = true
		t.constantArrays[int64(t.layout.Data[index])] = data.Values
		t.constantLengths[int64(t.layout.Data[index])] = int64(len(data.Values) / len(t.layout.Shape(data.Type).Slots))
	}
}

// indexOf returns a function's index in the module, and sees that it gets translated.
func (t *translator) indexOf(f *function) int {
	if f.index == 0 {
		f.index = t.module.NewIndex() + 1
		t.pending = append(t.pending, f)
	}
	return f.index - 1
}

func (t *translator) translate(f *function) {
	a := &activation{translator: t, Builder: &t.builder, function: f}
	if len(f.Code) > 0 {
		a.line = f.Code[0].Line
	}
	t.numbers = map[*ir.Node]*ir.Node{}
	a.bill(a.position)
	params := a.Begin(f.index-1, f.params, a.position())
	a.returnTo = a.Outermost()
	if f.recursive {
		// It has no position, since the fault is at the call, and none of this function has run.
		a.CheckDepth(&abi.Site{Service: abi.TrapDepth})
	}
	if f.helps.Op != 0 {
		a.push(params...)
		a.expand(f.helps)
		a.Branch(a.returnTo, a.stack...)
	} else {
		a.run(params)
	}
	a.Finish(f.results, t.module.NewIndex, t.module.Add)
}
