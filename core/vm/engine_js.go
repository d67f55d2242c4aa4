package vm

import (
	"encoding/binary"
	"errors"
	"fmt"
	"syscall/js"
	"unsafe"

	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/core/vm/internal/lower"
	"github.com/prometeu-go/prometeu/core/vm/internal/wasm"
)

// ExportsName is the JavaScript global in which a page must put the exports of this program's own instance.
const ExportsName = "prometeuExports"

// engine runs the module on the browser's WebAssembly. The module imports Go's memory and calls Go's exported
// function directly, so neither a service nor a command passes through JavaScript.
type engine struct {
	translation *lower.Translation
	memory      []byte

	// region is the mailbox, and then the memory.
	region     []byte
	exports    js.Value
	serve      server
	parameters [4]uint64
	// failure is what a service panicked with.
	failure error
}

var (
	// running is the engine whose frame is being run. A page has one thread, so there is at most one.
	running *engine
	// spareRegion is the last game's. A browser never takes memory back, and Go would clear all of it for the next.
	spareRegion []byte
)

func newEngine(translate translator, serve server) (*engine, error) {
	const usualStatic, usualStack = 4 << 20, 48 << 20
	e := &engine{serve: serve}
	// The code has the region's address in it, and only the translation tells what size that must have.
	for size := usualStatic + abi.HeapSize + usualStack; len(e.memory) < size; size = e.translation.MemorySize {
		if e.region, spareRegion = spareRegion, nil; len(e.region) < wasm.MailboxSize+size {
			e.region = make([]byte, wasm.MailboxSize+size)
		}
		e.memory = e.region[wasm.MailboxSize:]
		var err error
		if e.translation, err = translate(uint32(uintptr(unsafe.Pointer(&e.memory[0])))); err != nil {
			return nil, errors.Join(err, e.close())
		}
	}
	// The heap and the stack are written before they are read.
	clear(e.region[:wasm.MailboxSize+e.translation.StaticSize])
	if err := e.instantiate(); err != nil {
		return nil, errors.Join(err, e.close())
	}
	return e, nil
}

func (e *engine) instantiate() (err error) {
	code, own := js.Global().Get("Uint8Array").New(len(e.translation.Wasm)), js.Global().Get(ExportsName)
	js.CopyBytesToJS(code, e.translation.Wasm)
	imports := map[string]any{wasm.ImportModule: map[string]any{wasm.ImportName: own.Get("serve"), wasm.MemoryName: own.Get("mem")}}
	done := make(chan struct{})
	settle := js.FuncOf(func(_ js.Value, args []js.Value) any {
		if instance := args[0].Get("instance"); instance.Truthy() {
			e.exports = instance.Get("exports")
		} else {
			err = js.Error{Value: args[0]}
		}
		close(done)
		return nil
	})
	defer settle.Release()
	js.Global().Get("WebAssembly").Call("instantiate", code, imports).Call("then", settle, settle)
	<-done
	return err
}

// serveRunning is the module's import. A Go panic can't pass through the module's frames, so
// one ends here, and the module is told through its mailbox to trap.
//
//go:wasmexport serve
func serveRunning(frame int64, site int32, first, second int64) int64 {
	e := running
	e.region[wasm.MailboxStop] = 1
	defer recoverService()
	e.parameters = [4]uint64{uint64(frame), uint64(site), uint64(first), uint64(second)}
	e.serve(e.parameters[:])
	e.region[wasm.MailboxStop] = 0
	return int64(e.parameters[0])
}

func recoverService() {
	if running.region[wasm.MailboxStop] != 0 {
		running.failure = fmt.Errorf("%v", recover())
	}
}

func (e *engine) run(frame uint32) (err error) {
	defer func() {
		switch thrown, isThrown := recover().(js.Error); {
		case e.failure != nil:
			err = e.failure
		case isThrown && thrown.InstanceOf(js.Global().Get("WebAssembly").Get("RuntimeError")):
			err = thrown
		case isThrown: // a RangeError, or in Firefox an InternalError
			e.exports.Call(wasm.PublishName)
			err = errNativeOverflow
		}
	}()
	running = e
	e.exports.Call(wasm.EntryName, frame)
	return nil
}

func (e *engine) get(global int) int64 {
	return int64(binary.LittleEndian.Uint64(e.region[wasm.MailboxGlobal(global):]))
}

func (e *engine) set(global int, value int64) {
	binary.LittleEndian.PutUint64(e.region[wasm.MailboxGlobal(global):], uint64(value))
}

func (e *engine) close() error {
	if e.region != nil {
		spareRegion, e.region, e.memory = e.region, nil, nil
	}
	return nil
}
