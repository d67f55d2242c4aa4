package graph

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
)

// maxHeader is far above that of any program that loads.
const maxHeader = 64 << 20

var errDamaged = errors.New("its values are damaged")

// A refusal ends reading, by a panic that Read recovers.
type refusal struct{ error }

func refuse(format string, args ...any) { panic(refusal{fmt.Errorf(format, args...)}) }

func require(condition bool) {
	if !condition {
		panic(refusal{errDamaged})
	}
}

// A cursor is what is left of a graph.
type cursor []byte

func (c *cursor) number() uint64 {
	value, size := binary.Uvarint(*c)
	require(size > 0)
	*c = (*c)[size:]
	return value
}

func (c *cursor) take(size uint64) []byte {
	require(size <= uint64(len(*c)))
	taken := (*c)[:size]
	*c = (*c)[size:]
	return taken
}

// A value is a slot as it was written: its bits, or for a bound value its impl and its context.
type value struct{ bits, impl uint64 }

// values reads a record's slots, or an element's.
func (c *cursor) values(slots []slot, into []value) []value {
	for index := range slots {
		var read value
		switch slots[index].Form {
		case integer:
			zigzag := c.number()
			read.bits = zigzag>>1 ^ -(zigzag & 1)
		case float:
			read.bits = binary.LittleEndian.Uint64(c.take(8))
		case boolean:
			read.bits = uint64(c.take(1)[0])
			require(read.bits <= 1)
		case bound:
			if read.impl = c.number(); read.impl != 0 {
				read.bits = c.number()
			}
		default:
			read.bits = c.number()
		}
		into = append(into, read)
	}
	return into
}

// A scanned is a graph whose objects have all been found.
type scanned struct {
	*header
	isSameProgram bool
	graph         []byte
	globals       []value
	starts        []uint32 // of each object
}

// An opened is the start of an object.
type opened struct {
	cursor
	tag, length uint64
	constant    int // an index in the program's data, or -1
	shape       *shape
}

func (p *Program) scan(graph []byte) *scanned {
	rest := cursor(graph)
	text := rest.take(rest.number())
	s := &scanned{header: &p.header, isSameProgram: bytes.Equal(text, p.text), graph: graph}
	if !s.isSameProgram {
		s.header = new(header)
		require(len(text) <= maxHeader && json.Unmarshal(text, s.header) == nil)
	}
	s.globals = rest.values(s.Globals, nil)
	var scratch []value
	for len(rest) > 0 {
		s.starts = append(grow(s.starts, 1), uint32(len(graph)-len(rest)))
		object := s.open(uint64(len(s.starts)))
		if object.shape == nil {
			object.take(object.length)
		}
		for left := object.length; object.shape != nil && left > 0; left-- {
			scratch = object.values(object.shape.Slots, scratch[:0])
		}
		rest = object.cursor
	}
	return s
}

// open gives a record the length 1.
func (s *scanned) open(number uint64) opened {
	require(0 < number && number <= uint64(len(s.starts)))
	object := opened{cursor: s.graph[s.starts[number-1]:], length: 1, constant: -1}
	if object.tag = object.number(); object.tag == constantTag {
		object.constant = int(min(object.number(), 1<<30))
		object.tag = object.number()
	}
	if object.tag > bytesTag {
		require(object.tag-firstType < uint64(len(s.Types)))
		object.shape = &s.Types[object.tag-firstType]
	}
	if object.shape == nil || object.shape.IsArray {
		object.length = object.number()
		require(object.length <= uint64(len(object.cursor)) && (object.shape == nil || len(object.shape.Slots) > 0))
	}
	return object
}
