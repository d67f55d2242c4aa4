package pbx

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
)

// MaxSize is the largest program.pbx that Decode reads, in bytes.
const MaxSize = 64 << 20

// maxItems bounds the entries of all of a program's lists together, and so the memory that reading it takes.
const maxItems = 16 << 20

// CheckSize tells whether Decode would find what Encode gave too large. It reads only a program that might be.
func CheckSize(encoded []byte) error {
	if len(encoded) <= maxItems { // an entry takes a byte at least
		return nil
	}
	_, err := Decode(encoded)
	return err
}

// Decode reads a program's binary form. The result still needs Verify.
func Decode(encoded []byte) (*Program, error) {
	if len(encoded) > MaxSize {
		return nil, fmt.Errorf("the program is %w of %d MiB", ErrLimit, MaxSize>>20)
	}
	rest, found := bytes.CutPrefix(encoded, []byte(magic))
	if !found {
		return nil, errors.New("the program does not start as PBX does")
	}
	r := &reader{rest: rest, size: len(encoded)}
	version := r.number()
	if r.err == nil && (version < 1 || version > Version) {
		return nil, fmt.Errorf("the program is PBX version %d, and this console reads up to version %d", version, Version)
	}
	p := &Program{
		Types:   readList(r, r.definition),
		Strings: readList(r, r.text),
		Data:    readList(r, func() Data { return Data{r.slotType(), readList(r, r.number)} }),
		Globals: readList(r, func() Global { return Global{r.text(), r.slotType()} }),
		HostCalls: readList(r, func() HostCall {
			return HostCall{r.text(), r.text(), int(r.small()), r.signature()}
		}),
		Intrinsics: readList(r, func() Intrinsic { return Intrinsic{r.text(), r.signature()} }),
		Impls:      readList(r, func() Impl { return Impl{r.slotType(), r.slotType(), readList(r, r.small)} }),
		Functions:  readList(r, r.function),
		Exports:    readList(r, func() Export { return Export{r.text(), r.small()} }),
	}
	if version > 1 {
		p.Schema = r.text()
	}
	if len(r.rest) > 0 {
		r.fail("there are bytes after the last table")
	}
	if r.err != nil {
		return nil, r.err
	}
	return p, nil
}

// reader gives zeros after its first error, so that its callers need not check each step.
type reader struct {
	rest  []byte
	size  int
	items int
	err   error
}

func (r *reader) fail(reason string) {
	if r.err == nil {
		r.err = fmt.Errorf("the program is damaged at byte %d: %s", r.size-len(r.rest), reason)
	}
	r.rest = nil
}

func readList[T any](r *reader, read func() T) []T {
	count := r.length()
	if r.items += count; r.items > maxItems && r.err == nil {
		r.err, r.rest = fmt.Errorf("the program's tables and code are %w of %d entries", ErrLimit, maxItems), nil
	}
	if count == 0 {
		return nil
	}
	// A count is only a claim until its items have been read.
	items := make([]T, 0, min(count, 4096))
	for len(items) < count && r.err == nil {
		items = append(items, read())
	}
	return items
}

func (r *reader) number() int64 {
	value, size := binary.Varint(r.rest)
	if size <= 0 {
		r.fail("a number is cut short or too long")
		return 0
	}
	r.rest = r.rest[size:]
	return value
}

func (r *reader) numberIn(lowest, highest int64) int64 {
	value := r.number()
	if value < lowest || value > highest {
		r.fail(fmt.Sprintf("%d is out of range", value))
		return 0
	}
	return value
}

func (r *reader) small() int32   { return int32(r.numberIn(-1<<31, 1<<31-1)) }
func (r *reader) slotType() Type { return Type(r.numberIn(0, 1<<31-1)) }
func (r *reader) types() []Type  { return readList(r, r.slotType) }

// length reads the size of something that takes at least a byte for each unit.
func (r *reader) length() int {
	length := r.number()
	if length < 0 || length > int64(len(r.rest)) {
		r.fail("a length runs past the end")
		return 0
	}
	return int(length)
}

func (r *reader) text() string {
	length := r.length()
	text := string(r.rest[:length])
	r.rest = r.rest[length:]
	return text
}

func (r *reader) signature() Signature { return Signature{r.types(), r.types()} }

func (r *reader) definition() TypeDef {
	definition := TypeDef{Kind(r.numberIn(int64(Record), int64(Interface))), r.text(), r.types(), readList(r, r.signature)}
	if definition.Kind == Interface && definition.Slots != nil || definition.Kind != Interface && definition.Methods != nil {
		r.fail("a type has parts that its kind can't have")
	}
	return definition
}

func (r *reader) function() Function {
	function := Function{Name: r.text(), File: r.text(), Hidden: r.numberIn(0, 1) == 1, Signature: r.signature(), Locals: r.types()}
	var line int32
	function.Code = readList(r, func() Instruction {
		if len(r.rest) == 0 || !Op(r.rest[0]&^newLineFlag).valid() {
			r.fail("an operation is missing or unknown")
			return Instruction{}
		}
		first := r.rest[0]
		r.rest = r.rest[1:]
		if first&newLineFlag != 0 {
			line += r.small()
		}
		in := Instruction{Op: Op(first &^ newLineFlag), Line: line}
		if opTable[in.Op].a != noOperand {
			in.A = r.number()
		}
		if opTable[in.Op].b != noOperand {
			in.B = r.small()
		}
		return in
	})
	return function
}
