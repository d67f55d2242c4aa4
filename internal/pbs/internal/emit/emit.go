// Package emit turns a checked program into PBX.
//
// It starts from the entrypoint and numbers each function, type, string and host call as it first meets it, so
// nothing unreachable is emitted and the same source always gives the same bytes. A value is a list of slots
// (layout.go). It does not optimize: the VM inlines and folds.
//
// The checker has found every mistake, so the only errors here are the bytecode's limits. The verifier is simpler than
// the checker, and the code must satisfy it alone: that is why a nullable slot is unwrapped when it is read, and why a
// function can end with a trap that never runs.
//
// emit.go has the program's tables, function.go statements and control flow, values.go expressions, and places.go the
// reading and writing of variables, fields and elements.
package emit

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// maxInstructions is room for about two million lines. Copies of large tuples could pass it with far fewer.
const maxInstructions = 1 << 24

type emitter struct {
	out    *pbx.Program
	report *diag.List

	// queue holds every function that has a number; the one at index i is function i+1.
	queue     []*hir.Function
	functions map[*hir.Function]int64
	globals   map[*hir.Global]int64
	strings   map[string]int64
	data      map[*hir.Table]int64
	externals map[string]int64
	impls     map[implKey]int64
	layouts   map[*types.Type][]pbx.Type
	// declared holds the source of each entry of out.Types.
	declared []*types.Type

	instructions int
}

// Tables leads from a checked program to its bytecode: each global's first slot, and the source of each type.
type Tables struct {
	Globals map[*hir.Global]int64
	Types   []*types.Type
}

// Program emits everything that a program can reach.
func Program(program *hir.Program, report *diag.List) (*pbx.Program, Tables) {
	e := &emitter{
		out: &pbx.Program{}, report: report,
		functions: map[*hir.Function]int64{}, globals: map[*hir.Global]int64{}, strings: map[string]int64{},
		data: map[*hir.Table]int64{}, externals: map[string]int64{}, impls: map[implKey]int64{},
		layouts: map[*types.Type][]pbx.Type{},
	}
	e.out.Functions = []pbx.Function{e.entrypoint(program)}
	var scratch []pbx.Instruction
	for i := 0; i < len(e.queue) && e.instructions <= maxInstructions; i++ {
		function := e.function(e.queue[i], scratch[:0])
		scratch, function.Code = function.Code, slices.Clone(function.Code)
		e.out.Functions = append(e.out.Functions, function)
		if e.queue[i].Exported {
			e.out.Exports = append(e.out.Exports, pbx.Export{Name: function.Name, Function: int32(i + 1)})
		}
	}
	if e.defineTypes(); e.instructions <= maxInstructions {
		e.describe()
	}
	return e.out, Tables{e.globals, e.declared}
}

// entrypoint is function 0, the synthetic wrapper. It boots once, calls the [Frame] function, resumes the tasks,
// and holds the program's only FRAME_RET.
func (e *emitter) entrypoint(program *hir.Program) pbx.Function {
	booted := e.global(&hir.Global{Typed: hir.Of(types.Bool), Name: "<booted>"})
	frame := e.number(program.Frame)
	code := []pbx.Instruction{{Op: pbx.OpGlobalGet, A: booted}, {Op: pbx.OpBoolNot}, {Op: pbx.OpIf}}
	if program.Prologue != nil {
		code = slices.Insert(code, 0, pbx.Instruction{Op: pbx.OpCall, A: e.number(program.Prologue)})
	}
	for _, step := range program.Boot {
		code = append(code, pbx.Instruction{Op: pbx.OpCall, A: e.number(step)})
	}
	code = append(code, []pbx.Instruction{
		{Op: pbx.OpBool, A: 1}, {Op: pbx.OpGlobalSet, A: booted}, {Op: pbx.OpEnd}, {Op: pbx.OpCall, A: frame},
	}...)
	if program.Tasks != nil {
		code = append(code, pbx.Instruction{Op: pbx.OpCall, A: e.number(program.Tasks.Resume)})
	}
	code = append(code, pbx.Instruction{Op: pbx.OpFrameRet})
	return pbx.Function{Name: "<entrypoint>", Hidden: true, Code: code}
}

// intern returns the index of key, which add provides the first time.
func intern[Key comparable](indexes map[Key]int64, key Key, add func() int) int64 {
	index, known := indexes[key]
	if !known {
		index = int64(add())
		indexes[key] = index
	}
	return index
}

// push appends an entry to a table, and returns its index.
func push[Entry any](table *[]Entry, entry Entry) int {
	*table = append(*table, entry)
	return len(*table) - 1
}

func (e *emitter) number(function *hir.Function) int64 {
	return intern(e.functions, function, func() int { return push(&e.queue, function) + 1 })
}

// global returns the index of a global's first slot.
func (e *emitter) global(global *hir.Global) int64 {
	return intern(e.globals, global, func() int {
		first, slots := len(e.out.Globals), e.slots(global.T)
		for i, slot := range slots {
			name := global.Name
			if len(slots) > 1 {
				name = fmt.Sprintf("%s.%d", name, i)
			}
			e.out.Globals = append(e.out.Globals, pbx.Global{Name: name, Type: slot})
		}
		return first
	})
}

func (e *emitter) text(text string) int64 {
	return intern(e.strings, text, func() int { return push(&e.out.Strings, text) })
}

// external returns the index of a host call or an intrinsic. Its signature is part of its identity, because the
// compiler takes each declaration at its word.
func (e *emitter) external(call *hir.External) int64 {
	signature := pbx.Signature{Results: e.slots(call.T)}
	for _, arg := range call.Args {
		signature.Params = append(signature.Params, e.slots(arg.Type())...)
	}
	target := call.Target
	key := binary.AppendVarint([]byte(target.Domain+"\x00"+target.Name+"\x00"), int64(target.Version))
	for _, slot := range slices.Concat(signature.Params, []pbx.Type{pbx.Void}, signature.Results) {
		key = binary.AppendVarint(key, int64(slot))
	}
	return intern(e.externals, string(key), func() int {
		if target.Domain == "" {
			return push(&e.out.Intrinsics, pbx.Intrinsic{Name: target.Name, Signature: signature})
		}
		return push(&e.out.HostCalls, pbx.HostCall{Module: target.Domain, Name: target.Name, Version: target.Version, Signature: signature})
	})
}

type implKey struct {
	face, context pbx.Type
	first         *hir.Function
}

func (e *emitter) impl(bind *hir.Bind) int64 {
	key := implKey{face: e.slots(bind.T)[0]}
	if bind.Context != nil {
		key.context = e.slots(bind.Context.Type())[0]
	}
	if len(bind.Functions) > 0 {
		key.first = bind.Functions[0]
	}
	return intern(e.impls, key, func() int {
		impl := pbx.Impl{Interface: key.face, Context: key.context}
		for _, function := range bind.Functions {
			impl.Functions = append(impl.Functions, int32(e.number(function)))
		}
		return push(&e.out.Impls, impl)
	})
}

func (e *emitter) table(data *hir.Data) int64 {
	return intern(e.data, data.Table, func() int {
		values := make([]int64, 0, len(data.Elements)*data.T.Element.Slots)
		for _, element := range data.Elements {
			values = e.appendConstant(values, element)
		}
		return push(&e.out.Data, pbx.Data{Type: e.slots(data.T)[0], Values: values})
	})
}

func (e *emitter) appendConstant(values []int64, constant hir.Expr) []int64 {
	switch constant := constant.(type) {
	case *hir.Const:
		if constant.T == types.Str {
			return append(values, e.text(constant.Text))
		}
		return append(values, constant.Bits)
	case *hir.Data:
		return append(values, e.table(constant))
	case *hir.Tuple:
		for _, part := range constant.Parts {
			values = e.appendConstant(values, part)
		}
	case *hir.Wrap:
		tag, absent := e.wrapping(constant)
		values = e.appendConstant(e.appendConstant(values, tag), constant.Value)
		for _, slot := range absent {
			if slot.IsReference() {
				values = append(values, pbx.NullValue)
			} else {
				values = append(values, 0)
			}
		}
	}
	return values
}
