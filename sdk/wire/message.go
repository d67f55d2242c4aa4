// Package wire is both ends of the protocol between the core and a plugin.
//
// The core sends Requests, and the plugin answers each with one Reply, in
// order. Between replies a plugin may send events. Messages are plain bytes
// with a length in front, so any carrier of bytes is a Conn. This package knows
// none of them: see grpcstream, which every plugin serves, and rings, which the
// Go SDK moves to after its greeting. A Client is the core's end, and a
// recording is the same messages in a file.
package wire

import (
	"encoding/binary"
	"errors"
	"math"
	"time"
)

// An Op is what a Request asks for.
type Op uint8

// The ops, by their numbers on the wire.
const (
	OpHello     Op = 1 + iota // Data is a Setup as JSON; the one result is an Announcement as JSON
	OpCall                    // run the commands packed in Data, then the query Call, if there is one
	OpPutAsset                // Args is the asset's id, Data its payload
	OpDropAsset               // Args is the asset's id
	OpRestore                 // Data is a checkpoint; an empty one is the initial state
	OpActivate                // take the window, device or port
	OpRelease                 // give it up, because another plugin is taking over
)

// NoQuery is the Call of a Request that holds only commands.
const NoQuery = -1

// A Request goes from the core to a plugin.
type Request struct {
	Op Op
	// Seq numbers a game's traffic from 1, and stays the same when a request is
	// sent again to a rebuilt plugin. It is 0 in the requests that set a plugin up.
	Seq  uint64
	Call int // for OpCall, the query's index in the core's contract, or NoQuery
	Args []Value
	Data []byte
}

// Query gives the index of the request's query, or NoQuery.
func (r *Request) Query() int {
	if r.Op != OpCall {
		return NoQuery
	}
	return r.Call
}

// A State says what a Reply tells of the plugin's state.
type State uint8

// The states, by their numbers on the wire.
const (
	StateUntold    State = iota
	StateUnchanged       // as in the last checkpoint sent or restored
	StateChanged         // as in Checkpoint
)

// A Reply goes from a plugin to the core.
type Reply struct {
	Event bool // it answers nothing, and holds only Effects
	Seq   uint64
	// Busy is how long the request took the plugin, for statistics. It travels as 32 bits of nanoseconds.
	Busy time.Duration
	// Refusal says why the plugin can't greet, restore or activate.
	Refusal    string
	Results    []Value
	Effects    []Effect
	State      State
	Checkpoint []byte
}

// An Effect asks the console for something that the contract allows.
type Effect struct {
	Name string
	Args []Value
}

var le = binary.LittleEndian

// AppendHead appends all of the request's encoding that comes before Data.
func (r *Request) AppendHead(out []byte) []byte {
	out = le.AppendUint64(append(out, byte(r.Op)), r.Seq)
	return appendValues(le.AppendUint32(out, uint32(r.Call)), r.Args)
}

// Encode gives the whole request as a message.
func (r *Request) Encode() []byte { return append(r.AppendHead(nil), r.Data...) }

// Decode reads a message into r, reusing its slices. Byte slices alias the message.
func (r *Request) Decode(message []byte) error {
	in := decoder{rest: message}
	r.Op, r.Seq, r.Call = Op(in.uint8()), in.uint64(), int(int32(in.uint32()))
	r.Args = in.values(r.Args[:0])
	r.Data = in.rest
	return in.err
}

// Append appends the reply's encoding.
func (r *Reply) Append(out []byte) []byte {
	// Growing by steps would copy a reply of several large assets many times over.
	if size := len(out) + r.bulk(); size > max(cap(out), reusedSize) {
		room := make([]byte, size+reusedSize)
		preferHugePages(room)
		out = append(room[:0], out...)
	}
	out = le.AppendUint64(append(out, byte(Bool(r.Event).Int)), r.Seq)
	out = le.AppendUint32(out, uint32(min(r.Busy, math.MaxUint32)))
	out = appendValues(appendBlob(out, r.Refusal), r.Results)
	out = le.AppendUint32(out, uint32(len(r.Effects)))
	for _, effect := range r.Effects {
		out = appendValues(appendBlob(out, effect.Name), effect.Args)
	}
	return append(append(out, byte(r.State)), r.Checkpoint...)
}

// bulk is about the size of the reply's encoding, where that is large.
func (r *Reply) bulk() int {
	const perValue = 16
	size := len(r.Checkpoint)
	add := func(values []Value) {
		for _, value := range values {
			size += perValue + len(value.Bytes)
		}
	}
	add(r.Results)
	for _, effect := range r.Effects {
		add(effect.Args)
	}
	return size
}

// Decode reads a message into r, reusing its slices. Byte slices alias the message.
func (r *Reply) Decode(message []byte) error {
	in := decoder{rest: message}
	event := in.uint8()
	r.Event, r.Seq, r.Busy, r.Refusal = event == 1, in.uint64(), time.Duration(in.uint32()), string(in.blob())
	r.Results = in.values(r.Results[:0])
	r.Effects = r.Effects[:0]
	for count := in.count(maxEffects); count > 0 && in.err == nil; count-- {
		r.Effects = append(r.Effects, Effect{Name: string(in.blob()), Args: in.values(nil)})
	}
	r.State, r.Checkpoint = State(in.uint8()), in.rest
	if event > 1 || r.State > StateChanged || r.State != StateChanged && len(r.Checkpoint) > 0 {
		in.fail()
	}
	return in.err
}

func appendBlob[T string | []byte](out []byte, blob T) []byte {
	return append(le.AppendUint32(out, uint32(len(blob))), blob...)
}

func appendValues(out []byte, values []Value) []byte {
	out = le.AppendUint32(out, uint32(len(values)))
	for _, value := range values {
		out = append(out, byte(value.Kind))
		if value.Kind >= KindStr {
			out = appendBlob(out, value.Bytes)
		} else {
			out = le.AppendUint64(out, uint64(value.Int))
		}
	}
	return out
}

// These keep a decoded message from being many times larger than its bytes.
const (
	maxValues  = 32
	maxEffects = 1 << 17
)

var errMalformed = errors.New("a malformed message")

// A decoder gives zeros after its first error, so callers check once.
type decoder struct {
	rest []byte
	err  error
}

func (d *decoder) fail() { d.rest, d.err = nil, errMalformed }

var zeros [8]byte

func (d *decoder) fixed(size int) []byte {
	if len(d.rest) < size {
		d.fail()
		return zeros[:]
	}
	taken := d.rest[:size]
	d.rest = d.rest[size:]
	return taken
}

func (d *decoder) uint8() uint8   { return d.fixed(1)[0] }
func (d *decoder) uint32() uint32 { return le.Uint32(d.fixed(4)) }
func (d *decoder) uint64() uint64 { return le.Uint64(d.fixed(8)) }

func (d *decoder) count(limit int) int {
	count := d.uint32()
	if int64(count) > int64(min(limit, len(d.rest))) {
		d.fail()
		return 0
	}
	return int(count)
}

func (d *decoder) blob() []byte {
	size := d.count(MaxMessage)
	return d.fixed(size)[:size:size]
}

func (d *decoder) values(values []Value) []Value {
	for range d.count(maxValues) {
		value := Value{Kind: Kind(d.uint8())}
		switch value.Kind {
		case KindInt, KindFloat, KindBool:
			value.Int = int64(d.uint64())
		case KindStr, KindBytes:
			value.Bytes = d.blob()
		default:
			d.fail()
			return values
		}
		values = append(values, value)
	}
	return values
}
