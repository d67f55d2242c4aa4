//go:build !js

package vm

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/prometeu-go/prometeu/core/vm/internal/lower"
	"github.com/prometeu-go/prometeu/core/vm/internal/wasm"
)

// engine is all that the VM knows of wazero: one module, its memory and its globals.
type engine struct {
	translation *lower.Translation
	runtime     wazero.Runtime
	entry       api.Function
	globals     []api.MutableGlobal
	memory      []byte
}

func newEngine(translate translator, serve server) (*engine, error) {
	translation, err := translate(0)
	if err != nil {
		return nil, err
	}
	memory, err := reserveMemory(translation.MemorySize)
	if err != nil {
		return nil, err
	}
	e := &engine{translation: translation, memory: memory}
	ctx := experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0))
	ctx = experimental.WithMemoryAllocator(ctx, fixedMemory(memory))
	e.runtime = wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithDebugInfoEnabled(false).WithCompilationCache(machineCode.cache))

	const i32, i64 = api.ValueTypeI32, api.ValueTypeI64
	service := api.GoFunc(func(_ context.Context, parameters []uint64) { serve(parameters) })
	_, err = e.runtime.NewHostModuleBuilder(wasm.ImportModule).
		NewFunctionBuilder().WithGoFunction(service, []api.ValueType{i64, i32, i64, i64}, []api.ValueType{i64}).Export(wasm.ImportName).
		Instantiate(ctx)
	var module api.Module
	if err == nil {
		module, err = machineCode.instantiate(ctx, e.runtime, translation.Wasm)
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

// A codeCache keeps the machine code of the last few programs. Compiling is most of a load, and
// a restart, the way back to the hub or a test that opens one game many times needs it only once.
type codeCache struct {
	cache wazero.CompilationCache
	// lock guards recent, oldest first. wazero keeps a program's code for as long as any of these holds it.
	lock   sync.Mutex
	recent []wazero.CompiledModule
}

var machineCode = codeCache{cache: wazero.NewCompilationCache()}

func (c *codeCache) instantiate(ctx context.Context, runtime wazero.Runtime, code []byte) (api.Module, error) {
	const kept = 4
	compiled, err := runtime.CompileModule(ctx, code)
	if err != nil {
		return nil, err
	}
	module, err := runtime.InstantiateModule(ctx, compiled, wazero.NewModuleConfig())
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.recent = append(c.recent, compiled); len(c.recent) > kept {
		err = errors.Join(err, c.recent[0].Close(ctx))
		c.recent = slices.Delete(c.recent, 0, 1)
	}
	return module, err
}
