package heap

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// world is a heap of records (int, record?), arrays of them and blobs, without any translated code.
type world struct {
	*Heap
	t            *testing.T
	record, list *abi.Shape
	roots        []uint32
}

func newWorld(t *testing.T, size int) *world {
	record := pbx.Declared(0)
	layout, err := abi.NewLayout(&pbx.Program{Types: []pbx.TypeDef{
		{Kind: pbx.Record, Slots: []pbx.Type{pbx.Int, record.Nullable()}},
		{Kind: pbx.Array, Slots: []pbx.Type{record.Nullable()}},
	}}, nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	w := &world{t: t, record: &layout.Shapes[0], list: &layout.Shapes[1]}
	w.Heap = New(make(abi.Memory, size), layout, func(visit func(uint32)) {
		for _, root := range w.roots {
			visit(root)
		}
	})
	return w
}

func (w *world) allocate(size int64) uint32 {
	address, err := w.Allocate(size)
	if err != nil {
		w.t.Fatal(err)
	}
	return address
}

func (w *world) newRecord(value uint64, next uint32) uint32 {
	object := w.allocate(int64(w.record.Size))
	w.memory.SetUint32(object, w.record.Header)
	w.record.Slots[0].Store(w.memory[object:], value)
	w.link(object, next)
	return object
}

func (w *world) link(object, next uint32) { w.record.Slots[1].Store(w.memory[object:], uint64(next)) }

func TestCyclesAreFreed(t *testing.T) {
	w := newWorld(t, 4<<20)
	first := w.newRecord(1, 0)
	w.link(first, w.newRecord(2, first))
	w.roots = []uint32{first}
	if w.Collect(); w.Size() != 2*int64(w.record.Size) {
		t.Errorf("a reachable cycle of two records takes %d bytes", w.Size())
	}
	w.roots = nil
	if w.Collect(); w.Size() != 0 {
		t.Errorf("an unreachable cycle still takes %d bytes", w.Size())
	}
}

func TestAnArrayKeepsOnlyTheElementsWithinItsLength(t *testing.T) {
	w := newWorld(t, 4<<20)
	array := w.allocate(w.list.ArraySize(4))
	w.memory.InitArray(array, w.list, 4)
	for index := range int64(4) {
		w.list.Slots[0].Store(w.memory.Elements(array, w.list, index, index+1), uint64(w.newRecord(0, 0)))
	}
	w.memory.SetUint32(array+abi.LengthOffset, 1)
	w.roots = []uint32{array}
	if w.Collect(); w.Size() != w.list.ArraySize(4)+int64(w.record.Size) {
		t.Errorf("%d bytes are live", w.Size())
	}
}

func TestALongChainIsMarkedWithoutRecursion(t *testing.T) {
	const length = 1_000_000
	w := newWorld(t, 32<<20)
	w.roots = []uint32{0}
	for range length {
		w.roots[0] = w.newRecord(0, w.roots[0])
	}
	if w.Collect(); w.Size() != length*int64(w.record.Size) {
		t.Errorf("%d bytes are live", w.Size())
	}
}

// The memory here is far smaller than the total that is allocated, so the test also shows that holes are reused.
func TestLiveObjectsAreNeverOverwritten(t *testing.T) {
	w, random := newWorld(t, 8<<20), rand.New(rand.NewPCG(1, 1))
	w.roots = make([]uint32, 500)
	fills := make([]byte, len(w.roots))
	for round := range 200_000 {
		slot, length := random.IntN(len(w.roots)), random.Int64N(1<<random.IntN(14))
		if old := w.roots[slot]; old != 0 {
			for _, found := range w.memory.Blob(old) {
				if found != fills[slot] {
					t.Fatalf("round %d: the blob at %d was overwritten", round, old)
				}
			}
		}
		w.roots[slot], fills[slot] = w.allocate(abi.BlobSize(length)), byte(round)
		blob := w.memory.InitBlob(w.roots[slot], length)
		for index := range blob {
			blob[index] = fills[slot]
		}
	}
	if w.Collections < 50 {
		t.Errorf("only %d collections", w.Collections)
	}
}

func TestTheLimitIsOnLiveBytes(t *testing.T) {
	const size = MaxLive / 4
	w := newWorld(t, 2*MaxLive)
	keep := func() {
		w.roots = append(w.roots, w.allocate(size))
		w.memory.InitBlob(w.roots[len(w.roots)-1], size-abi.BlobData)
	}
	for range 4 {
		keep()
	}
	if _, err := w.Allocate(size); !errors.Is(err, ErrFull) {
		t.Fatalf("past the limit: %v", err)
	}
	for range 20 {
		w.roots = w.roots[1:]
		keep()
	}
}

// Each round leaves small objects among holes that are too short for the next round's large ones.
func TestSurvivorsDoNotPinEverMoreMemory(t *testing.T) {
	const roundBytes = 8 << 20
	w := newWorld(t, 6*roundBytes)
	keep := func(length int64) uint32 {
		w.roots = append(w.roots, w.allocate(abi.BlobSize(length)))
		w.memory.InitBlob(w.roots[len(w.roots)-1], length)
		return w.roots[len(w.roots)-1]
	}
	var survivors []uint32
	for length := int64(4000); length < roundBytes; length *= 2 {
		for range roundBytes / length {
			keep(length)
			survivors = append(survivors, keep(300))
		}
		w.roots = slices.Clone(survivors)
		if highest := slices.Max(survivors); highest > 3*roundBytes {
			t.Fatalf("a survivor lies at %d MiB", highest>>20)
		}
	}
}

func TestALargeHeapIsMarkedInSmallSteps(t *testing.T) {
	const length = 1_000_000
	w := newWorld(t, 128<<20)
	w.roots = []uint32{0}
	for range length {
		w.roots[0] = w.newRecord(0, w.roots[0])
		w.newRecord(0, 0) // a hole too small to use
	}
	w.Collect()
	for until := w.Collections + 3; w.Collections < until; {
		w.Work = 0
		if w.newRecord(0, 0); w.Work > w.lastWork/50 {
			t.Fatalf("one allocation takes %d cycles, of a collection's %d", w.Work, w.lastWork)
		}
	}
	if w.live != length*int64(w.record.Size) {
		t.Errorf("%d bytes are live", w.live)
	}
}

func TestSkippingShortRunsMissesNoHole(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 20_000 {
		var b bitmap
		b.grow(400)
		for range random.IntN(40) {
			b.claim(random.Uint32N(400))
		}
		from, length := random.Uint32N(400), 1+random.Uint32N(100)
		for bit := range b.skipShortRuns(from, length) {
			if bit >= from && b.nextSet(bit, bit+length) == bit+length {
				t.Fatalf("%x from %d: it passes the run of %d at %d", b, from, length, bit)
			}
		}
	}
}
