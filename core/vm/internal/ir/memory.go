package ir

import (
	"math/bits"

	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
)

// Class groups places in memory, such as one field of every record of a type. Places in different classes never
// overlap, so a store forgets only the loads of its own class.
type Class uint8

const classCount = 256

// Immutable is the class of what never changes once it is initialized.
const Immutable Class = 0

// ClassOf returns the class for a number. Numbers may share a class, which only costs some optimization.
func ClassOf(number int) Class { return Class(number%(classCount-1) + 1) }

// Classes is a set.
type Classes [classCount / 64]uint64

// With returns the set and these too.
func (c Classes) With(classes ...Class) Classes {
	for _, class := range classes {
		c[class/64] |= 1 << (class % 64)
	}
	return c
}

// Include adds another set.
func (c *Classes) Include(other Classes) {
	for index, chunk := range other {
		c[index] |= chunk
	}
}

func (c *Classes) has(class Class) bool { return c[class/64]&(1<<(class%64)) != 0 }

func (b *Builder) invalidate(classes Classes) {
	b.clock++
	for index, chunk := range classes {
		for ; chunk != 0; chunk &= chunk - 1 {
			b.written[index*64+bits.TrailingZeros64(chunk)] = b.clock
		}
	}
}

// Place is a slot in memory.
type Place struct {
	Address *Node
	Owner   *Node // the object that Address points into; Address itself if that is a Reference or a constant
	abi.Slot
	Type  Type
	Class Class
	// Guard is a condition, already checked, without which Address may be wild. It is nil for a field, which is
	// safe to load even through null.
	Guard *Node
	// GuardClass is the class of the length that Guard compares with.
	GuardClass Class
}

func (p Place) key() valueKey {
	key := keyOf(Load, p.Type, int64(p.Offset), p.Address)
	key.class, key.width = p.Class, p.Width
	return key
}

// Load reads a place, unless its value is known. If a loop doesn't change it, it is read before the loop.
func (b *Builder) Load(place Place) *Node {
	key := place.key()
	if known := b.lookupValue(key); known != nil {
		return known
	}
	depth := len(b.loops)
	for depth > int(place.Address.loopDepth) && !b.loops[depth-1].writes.has(place.Class) &&
		!b.loops[depth-1].writes.has(place.GuardClass) {
		depth--
	}
	address := place.Address
	if place.Guard != nil {
		if depth = b.placement(depth, address, place.Owner, place.Guard); depth < len(b.loops) {
			// The check stays in the loop, since it must Trap in its turn. Ahead of it, a bad index reads zeros.
			address = b.choose(place.Guard, address, b.Constant(address.Type, 0))
		}
	}
	node := b.number(key, depth, address, place.Owner)
	if place.Type == Int && place.Width < abi.Word {
		// A byte, or else a length or an address.
		node.Bound(0, min(int64(1)<<(8*place.Width), 1<<31)-1)
	}
	return node
}

// LoadAnew reads a place here and now, for memory that no Class describes.
func (b *Builder) LoadAnew(place Place) *Node {
	node := b.append(b.newNode(Load, place.Type, place.Address, place.Owner))
	node.Imm, node.Width = int64(place.Offset), place.Width
	return node
}

// Store writes a place. For memory that only LoadAnew reads, its Class is Immutable.
func (b *Builder) Store(place Place, value *Node) {
	b.store(Store, place, value)
	if place.Class != Immutable {
		b.invalidate(Classes{}.With(place.Class))
		b.Know(place, value)
	}
}

// Initialize writes a place of an object that Allocate has just made, and that nothing else can reach yet.
func (b *Builder) Initialize(place Place, value *Node) {
	place.Owner.users = append(place.Owner.users, b.store(Initialize, place, value))
	b.Know(place, value)
}

func (b *Builder) store(op Op, place Place, value *Node) *Node {
	node := b.append(b.newNode(op, Void, place.Address, place.Owner, value))
	node.Imm, node.Width = int64(place.Offset), place.Width
	return node
}

// Know records the value that a place holds now.
func (b *Builder) Know(place Place, value *Node) {
	if cutsBits := place.Type == Int && place.Width == 1; !cutsBits {
		b.recordValue(place.key(), value, b.scope)
	}
}

// Allocate returns room for an object. Its header and references must be initialized before anything else that
// may collect. An object that is only ever read back is never made.
func (b *Builder) Allocate(site *abi.Site, size *Node) *Node {
	node := b.append(b.newControl(Allocate, Detail{Site: site}, size))
	node.Type, node.Collects = Reference, true
	return node
}

// Copy moves bytes to places of a class, which is Immutable for a new object. The ranges may overlap.
func (b *Builder) Copy(class Class, target, source, size *Node, owners ...*Node) {
	b.append(b.newNode(Copy, Void, append([]*Node{target, source, size}, owners...)...))
	if class != Immutable {
		b.invalidate(Classes{}.With(class))
	}
}

// GetGlobal reads a wasm global.
func (b *Builder) GetGlobal(index int) *Node {
	node := b.append(b.newNode(GetGlobal, Int))
	node.Imm = int64(index)
	return node
}

// SetGlobal writes a wasm global.
func (b *Builder) SetGlobal(index int, value *Node) {
	b.append(b.newNode(SetGlobal, Void, value)).Imm = int64(index)
}
