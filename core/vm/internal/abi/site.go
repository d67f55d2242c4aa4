package abi

import (
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// Site is a place in translated code that calls another function or calls out to Go. The code passes only the
// site's number; everything that is known in advance is here.
//
// Each running function has a frame on the shadow stack: the number of the site at which it is waiting, then the
// references that it will still need. Walking the frames gives both the collector's roots and a stack trace.
type Site struct {
	Service  Service
	Origin   wire.Origin // of a Host service that is a command
	Operand  int32       // see each Service
	Position *Position
	Frame    *Frame
	Point    int32 // where in its function it is, on the scale of Frame.Roots
	// Bill says what a Yield's charge is for, in a program that is profiled. Ahead is that charge, if it is yet to be made.
	Bill  []Share
	Ahead int64
}

// Share is the cycles that a line has in a charge.
type Share struct {
	Position *Position
	Cycles   int64
}

// Position is a line of source. Inlined code has one for each call that it was inlined through.
type Position struct {
	Function *pbx.Function
	Line     int32
	Caller   *Position
}

// HostPosition stands for a host call in a profile, as if it were a function.
func HostPosition(call *pbx.HostCall, caller *Position) *Position {
	return &Position{Function: &pbx.Function{Name: "host " + call.Module + "." + call.Name, Hidden: true}, Caller: caller}
}

// Frame describes one function's frames.
type Frame struct {
	Size  uint32
	Roots []Root
}

// Root is a place in a frame that holds a reference at the points strictly between From and Until.
type Root struct {
	From, Until int32
	Offset      uint32
}

// FrameDepth is one call's worth of depth. Every function's first parameter is its frame's address, with the depth
// so far in the upper 32 bits. A larger frame counts as its size, so a limit on depth also bounds the shadow stack.
const FrameDepth = 4096

// Service is what a site asks of Go.
type Service uint8

// RegisterArguments is how many of a service's arguments travel in registers. Its first result does too.
const RegisterArguments = 2

// Each comment gives the site's Operand, if any, and the arguments and results.
const (
	Call Service = iota // none: the site calls translated code

	Yield    // the fuel has run out
	Allocate // size -- address
	Flush    // a command buffer is full
	Host     // host call: params -- results

	ArrayGrow   // type: array --
	ArrayFilled // type: as the operations of these names
	ArrayClone
	ArrayInsert
	ArrayDelete // type: array index --
	ArrayCopy
	BytesNew

	FloatRem // as the intrinsics of these names
	FloatToStr
	IntToStr
	StrCompare
	StrFind
	StrToInt
	StrToFloat
	StrToBytes
	Slice // of a str or bytes
	BytesCopy
	BytesFill
	Probe // intrinsic: flags tick -- alarm

	TrapRaised      // pbx.TrapKind: message --
	TrapIndex       // index length --
	TrapShrink      // new length --
	TrapEmpty       // pop on an empty array
	TrapReadOnly    // a write to a constant array
	TrapDivZero     //
	TrapStep        // a counted loop with step 0
	TrapDepth       //
	TrapUnsetGlobal // global
	TrapNull        // a local that was never set, or an unwrapped null

	ServiceCount
)

// Collects tells whether the collector may run during the service.
func (s Service) Collects() bool {
	switch s {
	case Allocate, Host, ArrayGrow, ArrayFilled, ArrayClone, ArrayInsert, BytesNew, FloatToStr, IntToStr, StrToBytes, Slice:
		return true
	}
	return false
}
