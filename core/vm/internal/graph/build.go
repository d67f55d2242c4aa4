package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/core/vm/internal/heap"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// An Image is a graph laid out for a program: its memory from address 0, of which only the globals and the heap count.
type Image struct {
	Memory abi.Memory
	// Notes says what could not be kept as it was.
	Notes []string
}

type builder struct {
	*Program
	old               *scanned
	oldAssets, assets []string

	memory abi.Memory
	// placed has each of the graph's objects, once it has an address, and queue those whose slots are yet to be filled.
	placed  []queued
	queue   []uint64
	scratch []value
	notes   []string

	pairings     map[pairing][]source
	renumberings map[string]func(int64) int64
	impls        map[string]int
	isFresh      map[uint64]bool
	staleName    string
}

// Read lays a graph out. The names of the assets, by id, are those of the graph's build and of this one.
func (p *Program) Read(graph []byte, oldAssets, assets []string) (image *Image, err error) {
	defer func() {
		if ended := recover(); ended != nil {
			refused, isRefusal := ended.(refusal)
			if !isRefusal {
				panic(ended)
			}
			err = refused.error
		}
	}()
	old := p.scan(graph)
	b := &builder{Program: p, old: old, oldAssets: oldAssets, assets: assets,
		memory: make(abi.Memory, p.layout.HeapStart, int(p.layout.HeapStart)+2*len(graph)), placed: make([]queued, len(old.starts)),
		pairings: map[pairing][]source{}, renumberings: map[string]func(int64) int64{}, isFresh: map[uint64]bool{}}
	b.globals()
	for next := 0; next < len(b.queue); next++ {
		b.fill(b.queue[next])
	}
	slices.Sort(b.notes)
	return &Image{b.memory, slices.Compact(b.notes)}, nil
}

// globals carries those that both builds have. A program with guards then boots again, to set only the new ones.
func (b *builder) globals() {
	labels, places := b.Program.header.Globals, b.layout.Globals.Slots
	sources := b.match("", b.old.Globals, labels)
	isCarried, hasGuards := map[string]bool{}, false
	for index, from := range sources {
		if isCarried[labels[index].Name] = from.index >= 0; from.index >= 0 && b.old.globals[from.index] != (value{}) {
			bits := b.convert(b.old.globals[from.index], from, b.Globals[index].Type, labels[index].Name, false)
			places[index].Store(b.memory, bits)
		}
		hasGuards = hasGuards || labels[index].Name == pbx.InitGuard
	}
	if b.booted >= 0 && b.memory[places[b.booted].Offset] == 0 {
		return
	}
	for index, label := range labels {
		guarded, isGuard := strings.CutPrefix(label.Name, pbx.GuardPrefix)
		switch {
		case isGuard && label.Form == boolean:
			if isCarried[guarded] || label.Name == pbx.InitGuard {
				places[index].Store(b.memory, 1)
			} else {
				places[index].Store(b.memory, 0)
			}
		case !hasGuards && sources[index].index < 0:
			refuse("the global `%s` is new, and only --hot can give it its first value in mid-game", label.Name)
		}
	}
	if b.booted >= 0 && hasGuards {
		places[b.booted].Store(b.memory, 0)
		return
	}
	for _, index := range b.sure {
		isSet := slices.ContainsFunc(b.memory[places[index].Offset:][:places[index].Width], func(part byte) bool { return part != 0 })
		// With no flag, every frame boots.
		require(isSet || b.booted < 0 || !b.Globals[index].Type.IsReference() || b.Globals[index].Type.IsNullable())
	}
}

// convert gives what a slot of a type holds in memory. The name is for messages.
func (b *builder) convert(old value, from source, t pbx.Type, name string, isInFrame bool) uint64 {
	switch {
	case from.renumber != nil && t.NonNull() == pbx.Int:
		return uint64(from.renumber(int64(old.bits)))
	case !t.IsReference():
		return old.bits
	case old == value{}:
		require(t.IsNullable())
		return 0
	case b.formOf(t) == reference:
		return uint64(b.place(old.bits, t.NonNull()))
	case !isInFrame && t.IsNullable() && b.isStale(old):
		b.notes = append(b.notes, fmt.Sprintf("a task starts again, since `%s` has changed", strings.TrimSuffix(b.staleName, ".<frame>")))
		return 0
	}
	index := b.implFor(old.impl)
	if index < 0 {
		refuse("`%s` holds `%s`, which is gone or has moved", name, b.old.Impls[old.impl-1])
	}
	impl, context := &b.Impls[index], uint32(0)
	if impl.Interface != t.NonNull() || (impl.Context == pbx.Void) != (old.bits == 0) {
		refuse("`%s` holds `%s`, which has changed its kind", name, b.old.Impls[old.impl-1])
	}
	if impl.Context != pbx.Void {
		context = b.place(old.bits, impl.Context)
	}
	return uint64(index+1)<<32 | uint64(context)
}

func (b *builder) allocate(size int64) uint32 {
	address := len(b.memory)
	if int64(address)-int64(b.layout.HeapStart)+size > heap.MaxLive+heap.MaxLive/8 {
		refuse("its values don't fit: %v", heap.ErrFull)
	}
	b.memory = append(grow(b.memory, int(size)), make([]byte, size)...)
	return uint32(address)
}

// create makes an object whose slots are zero.
func (b *builder) create(t pbx.Type, length int64) (address uint32) {
	if t == pbx.Str || t == pbx.Bytes {
		address = b.allocate(abi.BlobSize(length))
		b.memory.InitBlob(address, length)
	} else if shape := b.layout.Shape(t); shape.IsArray {
		address = b.allocate(shape.ArraySize(length))
		b.memory.InitArray(address, shape, length)
	} else {
		address = b.allocate(int64(shape.Size))
		b.memory.SetUint32(address, shape.Header)
	}
	return address
}

// place gives the address of one of the graph's objects, which may only ever be of one type.
func (b *builder) place(number uint64, t pbx.Type) uint32 {
	object := b.old.open(number)
	placed := &b.placed[number-1]
	switch {
	case placed.address != 0:
		require(placed.t == t)
	case t == pbx.Str || t == pbx.Bytes:
		require(object.tag == uint64(strTag+t-pbx.Str))
		*placed = queued{b.create(t, int64(object.length)), t}
		copy(b.memory.Blob(placed.address), object.cursor)
	case object.constant >= 0 && b.old.isSameProgram:
		require(object.constant < len(b.Data) && b.Data[object.constant].Type == t)
		*placed = queued{b.layout.Data[object.constant], t}
	default:
		require(object.shape != nil)
		b.sourcesFor(object.shape, t)
		*placed, b.queue = queued{b.create(t, int64(object.length)), t}, append(grow(b.queue, 1), number)
	}
	return placed.address
}

func (b *builder) fill(number uint64) {
	object, at, t := b.old.open(number), b.placed[number-1].address, b.placed[number-1].t
	shape, types, sources := b.layout.Shape(t), b.Definition(t).Slots, b.sourcesFor(object.shape, t)
	labels := b.schema.Types[t.Index()].Slots
	if shape.IsArray {
		at += abi.ArraySize
	}
	for range object.length {
		b.scratch = object.values(object.shape.Slots, b.scratch[:0])
		for index, from := range sources {
			var bits uint64
			if from.index >= 0 {
				bits = b.convert(b.scratch[from.index], from, types[index], cmp.Or(labels[index].Name, object.shape.Name), object.isFrame())
			} else {
				bits = b.blank(t, index, 0)
			}
			shape.Slots[index].Store(b.memory[at:], bits)
		}
		at += shape.Size
	}
}

// blank gives the default of a new slot: zero, nothing, or something empty.
func (b *builder) blank(owner pbx.Type, index, depth int) uint64 {
	const deepest = 8
	described, t := &b.schema.Types[owner.Index()], b.Definition(owner).Slots[index]
	given := described.Defaults[described.Slots[index].Name]
	if described.Strict || given.IsComputed || b.layout.Shape(owner).IsArray || depth > deepest || b.formOf(t) == bound && !t.IsNullable() {
		refuse("`%s.%s` is new, and has no default that is a constant", b.TypeName(owner), described.Slots[index].Name)
	}
	switch {
	case t == pbx.Bool:
		return uint64(given.Bits & 1)
	case !t.IsReference():
		return uint64(given.Bits)
	case t.IsNullable():
		return 0
	case t == pbx.Str:
		address := b.create(t, int64(len(given.Text)))
		copy(b.memory.Blob(address), given.Text)
		return uint64(address)
	}
	address := b.create(t, 0)
	if definition := b.Definition(t); definition != nil && definition.Kind == pbx.Record {
		for inner, place := range b.layout.Shape(t).Slots {
			bits := b.blank(t, inner, depth+1)
			place.Store(b.memory[address:], bits)
		}
	}
	return uint64(address)
}
