package vm

import (
	"context"
	"errors"
	"runtime"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/prometeu-go/prometeu/core/vm/internal/lower"
	"github.com/prometeu-go/prometeu/core/vm/internal/wasm"
)

var errNativeOverflow = errors.New("stack overflow")

// engine is all that the VM knows of wazero: one module, its memory and its globals.
type engine struct {
	runtime wazero.Runtime
	entry   api.Function
	globals []api.MutableGlobal
	memory  []byte
}

// newEngine compiles a module. Its calls to Go come to serve, with the import's parameters, and serve leaves the
// result in the first of them.
func newEngine(translation *lower.Translation, serve func(parameters []uint64)) (*engine, error) {
	memory, err := reserveMemory(translation.MemorySize)
	if err != nil {
		return nil, err
	}
	e := &engine{memory: memory}
	ctx := experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0))
	ctx = experimental.WithMemoryAllocator(ctx, fixedMemory(memory))
	e.runtime = wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithDebugInfoEnabled(false))

	const i32, i64 = api.ValueTypeI32, api.ValueTypeI64
	service := api.GoFunc(func(_ context.Context, parameters []uint64) { serve(parameters) })
	_, err = e.runtime.NewHostModuleBuilder(wasm.ImportModule).
		NewFunctionBuilder().WithGoFunction(service, []api.ValueType{i64, i32, i64, i64}, []api.ValueType{i64}).Export(wasm.ImportName).
		Instantiate(ctx)
	var module api.Module
	if err == nil {
		module, err = e.runtime.Instantiate(ctx, translation.Wasm)
	}
	if err != nil {
		return nil, errors.Join(err, e.close())
	}
	e.entry = module.ExportedFunction(wasm.EntryName)
	for index := range translation.Globals {
		e.globals = append(e.globals, module.ExportedGlobal(wasm.GlobalName(index)).(api.MutableGlobal))
	}
	return e, nil
}

func (e *engine) run(frame uint32) error {
	err := e.entry.CallWithStack(context.Background(), []uint64{uint64(frame)})
	// wazero doesn't export this error.
	if err != nil && strings.Contains(err.Error(), errNativeOverflow.Error()) {
		return errNativeOverflow
	}
	return err
}

func (e *engine) get(global int) int64        { return int64(e.globals[global].Get()) }
func (e *engine) set(global int, value int64) { e.globals[global].Set(uint64(value)) }

func (e *engine) close() error {
	if e.memory == nil {
		return nil
	}
	memory := e.memory
	e.memory = nil
	return errors.Join(e.runtime.Close(context.Background()), releaseMemory(memory))
}

// fixedMemory gives wazero memory from outside Go's heap, where its mostly untouched gigabyte would put off Go's
// collector for good.
type fixedMemory []byte

func (m fixedMemory) Allocate(_, _ uint64) experimental.LinearMemory { return m }
func (m fixedMemory) Reallocate(size uint64) []byte                  { return m[:size] }
func (m fixedMemory) Free()                                          {}
