package vm

import (
	"errors"

	"github.com/prometeu-go/prometeu/core/vm/internal/lower"
)

// The engine is what compiles and runs the translated module: wazero, or in a browser that browser's own.
// Each is one file, chosen by the build, with a type engine that has:
//
//	newEngine(translate, serve)  compiles a program, whose calls to Go will come to serve
//	translation, memory          what was compiled, and its linear memory from address 0
//	run(frame)                   calls function 0; a panic in serve ends that call with an error
//	get(global), set(global, v)  reach the globals, between calls and within a service
//	close()

// A translator gives the program as a module. With a base of 0 the module has a memory of its own.
// With any other, it lives in the memory that it imports, from that address on.
type translator func(base uint32) (*lower.Translation, error)

// A server is given the parameters of the module's one import, and leaves the result in the first of them.
type server func(parameters []uint64)

// errNativeOverflow says that the engine's own stack ended.
var errNativeOverflow = errors.New("stack overflow")
