package wire

import (
	"bytes"
	"fmt"
	"math"

	"github.com/prometeu-go/prometeu/sdk/contract"
)

// CommandHeader is the size of what precedes a packed command's arguments:
// its call's index in 16 bits, its origin in 16, and the arguments' size in 32.
const CommandHeader = 8

// An Origin numbers the line of a game's source that made a command, or is 0. It means nothing to a plugin,
// which only quotes it in a warning. A plugin that doesn't announce that it reads origins is sent zeros.
type Origin uint16

// OriginShift is the origin's place in a command's header, read as one little-endian word.
const OriginShift = 16

// OriginOf gives the origin of the first command of a batch.
func OriginOf(batch []byte) Origin { return Origin(le.Uint16(batch[OriginShift/8:])) }

// WithoutOrigins gives a copy of a request whose commands have no origins, or the request itself if it has no commands.
func WithoutOrigins(request *Request) *Request {
	if request.Op != OpCall || len(request.Data) == 0 {
		return request
	}
	plain := *request
	plain.Data = bytes.Clone(request.Data)
	for batch := plain.Data; len(batch) > 0; _, _, batch = NextCommand(batch) {
		le.PutUint16(batch[OriginShift/8:], 0)
	}
	return &plain
}

// Warning gives the line that a plugin logs about a command. The console puts the source line in place of its start.
func (o Origin) Warning(text string) string {
	if o == 0 {
		return text
	}
	return fmt.Sprintf("origin %d: %s", o, text)
}

// AppendCommand packs one command onto a batch, as the VM does.
func AppendCommand(batch []byte, call int, args ...Value) []byte {
	start := len(batch)
	batch = le.AppendUint64(batch, uint64(call))
	for _, arg := range args {
		if arg.Kind < KindStr {
			batch = le.AppendUint64(batch, uint64(arg.Int))
			continue
		}
		batch = append(le.AppendUint64(batch, uint64(len(arg.Bytes))), arg.Bytes...)
		batch = append(batch, zeros[:-len(arg.Bytes)&7]...)
	}
	le.PutUint32(batch[start+4:], uint32(len(batch)-start-CommandHeader))
	return batch
}

// NextCommand splits the first command off a batch. It panics on a batch that
// is cut short, which only a damaged recording can hold: see Commands.
func NextCommand(batch []byte) (call int, args Packed, rest []byte) {
	header := le.Uint64(batch)
	end := CommandHeader + header>>32
	return int(uint16(header)), Packed(batch[CommandHeader:end]), batch[end:]
}

// Packed is a command's arguments that are still to be read.
type Packed []byte

// Int reads the word at a position, counted in words.
func (p Packed) Int(word int) int64 { return int64(le.Uint64(p[word*8:])) }

// Float reads the word at a position as a float.
func (p Packed) Float(word int) float64 { return math.Float64frombits(le.Uint64(p[word*8:])) }

// Bool reads the word at a position as a bool.
func (p Packed) Bool(word int) bool { return p.Int(word) != 0 }

// Blob reads the str or bytes at a position, and gives the arguments after it.
func (p Packed) Blob(word int) ([]byte, Packed) {
	size, start := int(p.Int(word)), word*8+8
	return p[start : start+size : start+size], p[start+(size+7)&^7:]
}

// A Command is a packed command, unpacked.
type Command struct {
	Call int
	Args []Value
}

// Commands unpacks a batch for tools, checking it against the contract.
func Commands(c *contract.Contract, batch []byte) ([]Command, error) {
	var commands []Command
	for in := (decoder{rest: batch}); len(in.rest) > 0; {
		call := uint16(in.uint32())
		args := decoder{rest: in.blob()}
		if in.err != nil || int64(call) >= int64(len(c.Calls)) || !c.Calls[call].IsCommand() {
			return nil, errMalformed
		}
		command := Command{Call: int(call)}
		for _, param := range c.Calls[call].Params {
			value := Value{Kind: KindOf(param.Type), Int: int64(args.uint64())}
			if size := value.Int; value.Kind >= KindStr {
				if size < 0 || size > int64(len(args.rest)) {
					return nil, errMalformed
				}
				value = Value{Kind: value.Kind, Bytes: args.fixed(int(size))}
				args.fixed(int(-size & 7))
			}
			command.Args = append(command.Args, value)
		}
		if args.err != nil || len(args.rest) > 0 {
			return nil, errMalformed
		}
		commands = append(commands, command)
	}
	return commands, nil
}
