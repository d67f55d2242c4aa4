package vm

import (
	"slices"
	"testing"

	"github.com/prometeu-go/prometeu/core/fault"
)

// rings has a function that makes two records which refer to each other, and keeps only the last such pair.
const rings = `type $Node record ($Node? bytes) global $last $Node
	func $boot () -> () { call $frame FRAME_RET }
	func $ring (int) -> () locals ($Node) {
		null $Node? local.get 0 bytes.new record.new $Node dup local.set 1
		local.get 1 int 8 bytes.new record.new $Node record.set $Node 0
		local.get 1 global.set $last
	}`

// touched returns how far into the heap memory has ever been written, in steps of a mebibyte.
func touched(m *Machine) (mebibytes int) {
	for slices.ContainsFunc(m.memory[m.layout.HeapStart+uint32(mebibytes)<<20:][:1<<20], func(b byte) bool { return b != 0 }) {
		mebibytes++
	}
	return mebibytes
}

func TestMemoryIsFlatOverManyFrames(t *testing.T) {
	machine := load(t, rings+`func $frame () -> () locals (int) { int 0 int 10 int 1 for 0 local.get 0 int 50 int.mul call $ring end }`, new(probe).config())
	mustRun(t, machine, 1000)
	early := touched(machine)
	mustRun(t, machine, 100_000)
	if late, stats := touched(machine), machine.Stats(); late != early || late > 2 || stats.HeapBytes > 2<<20 || stats.Collections < 100 {
		t.Errorf("the heap reached %d MiB early and %d MiB late: %+v", early, late, stats)
	}
}

func TestOneFrameMayMakeGigabytesOfGarbage(t *testing.T) {
	machine := load(t, rings+`func $frame () -> () locals (int) {
		int 0 int 2000000 int 1 for 0 int 1000 call $ring end
		int 0 int 20 int 1 for 0 int 100000000 call $ring end }`, new(probe).config())
	mustRun(t, machine, 1)
	if stats := machine.Stats(); stats.Collections < 1000 || stats.HeapBytes > 256<<20 {
		t.Errorf("%+v", stats)
	}
}

func TestAFullHeapIsATrap(t *testing.T) {
	got := playText(t, `type $Node record ($Node? int int int int int int int)
		func $boot () -> () file "main.pbs" locals ($Node?) {
			loop local.get 0 int 0 dup dup dup dup dup dup record.new $Node @4 local.set 0 br 0 end FRAME_RET }`)
	if got.code != fault.OutOfMemory || got.stack[0].Line != 4 {
		t.Errorf("got %+v", got)
	}
}

func TestAnArrayCanGrowToMuchOfTheHeap(t *testing.T) {
	got := playText(t, `type $ints array (int)`+eachFrame("$ints int", `array.new $ints 0 local.set 0
		int 0 int 13000000 int 1 for 1 local.get 0 local.get 1 array.push $ints end
		local.get 0 array.pop $ints call_host $number`))
	if !slices.Equal(got.output, []string{"number(12999999)"}) {
		t.Errorf("got %+v", got)
	}
}
