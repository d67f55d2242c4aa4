package vm

import (
	"slices"
	"testing"

	"github.com/prometeu-go/prometeu/core/vm/internal/heap"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// Each of these tempts the optimizer to move work ahead of what makes it safe, or to drop a check that can fail.
// Random programs seldom do. The globals hide values from it: zero, one, a wild index and a negative one.
func TestOptimizerTakesNoLiberties(t *testing.T) {
	const declarations = `type $ints array (int) type $Box record (int) type $Shelf record (int $Box)
		type $Far record ($Far?) type $Actor interface () -> (int)
		global $zero int global $one int global $wild int global $negative int global $list $ints global $actor $Actor global $late $Box
		global $booted bool global $kept $Far?
		impl $far $Actor $Far ($follow) impl $plain $Actor $Numbers ($nothing) type $Numbers record (bool bool bool bool)
		func $boot () -> () hidden {
			global.get $booted bool.not if call $setup bool true global.set $booted end call $frame FRAME_RET }
		func $setup () -> () {
			int 1 global.set $one int 250000000 global.set $wild int -2 global.set $negative
			int 5 int 6 array.new $ints 2 global.set $list
			bool true dup dup dup record.new $Numbers bind $plain global.set $actor
			global.get $zero int 0 int.eq if RET end
			int 0 record.new $Box global.set $late }
		func $follow ($Far) -> (int) { local.get 0 record.get $Far 0 global.set $kept int 0 }
		func $nothing ($Numbers) -> (int) { int 8 bytes.new bytes.len }`
	inLoop := func(body string) string { return "int -1 global.get $one int 1 for 0 " + body + " end" }
	for name, code := range map[string]string{
		"a load behind a test": inLoop(`global.get $wild global.get $list array.len $ints int.lt if
			global.get $list global.get $wild array.get $ints call_host $number end`),
		"a load whose check fails after an effect": inLoop(`int 7 call_host $number
			global.get $list global.get $wild array.get $ints call_host $number`),
		"a load within a length that the loop sets": inLoop(`global.get $list global.get $wild array.shrink $ints
			global.get $list global.get $wild int 1 int.sub array.get $ints call_host $number`),
		"a division behind a test": inLoop(`global.get $zero int 0 int.ne if
			global.get $wild global.get $zero int.rem call_host $number end`),
		"an index that is only below the length": `global.get $negative global.get $list array.len $ints int.lt if
			global.get $list global.get $negative array.get $ints call_host $number end`,
		"a loop from a negative index": `global.get $negative global.get $list array.len $ints int 1 for 0
			global.get $list local.get 0 array.get $ints call_host $number end`,
		"a loop over an array that shrinks": `int 0 global.get $list array.len $ints int 1 for 0
			global.get $list local.get 0 array.get $ints call_host $number global.get $list array.pop $ints drop end`,
		"a field of another impl's context": inLoop("global.get $actor call_method $Actor 0 call_host $number"),
		"a global that an init may skip":    "int 1 call_host $number global.get $late record.get $Box 0 call_host $number",
		"a field through null": `null $Shelf? local.set 1 global.get $zero int 1 int.eq if
			int 1 int 2 record.new $Box record.new $Shelf local.set 1 end ` + inLoop(`local.get 1 is_null br_if 0
			local.get 1 unwrap record.get $Shelf 1 record.get $Box 0 call_host $number`),
		"a store through another name": `global.get $one record.new $Box dup global.set $late local.set 2 call $unknown
			local.get 2 record.get $Box 0 global.get $late int 9 record.set $Box 0 local.get 2 record.get $Box 0 int.add call_host $number`,
	} {
		program := assemble(t, probeImports+declarations+`func $frame () -> () locals (int $Shelf? $Box) {`+code+`}
			func $unknown () -> () { global.get $late global.set $late `+series(20, "int # call_host $number")+`}`)
		want, _ := interpret(program, 1)
		if got := play(t, pbx.Encode(program), new(probe).config(), 1, heap.AtOnce); got.code != want.code || !slices.Equal(got.output, want.output) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestTemporaryObjectsAreNeverMade(t *testing.T) {
	machine := load(t, `type $Vector record (float float) global $sum float`+eachFrame("int", `
		int 0 int 1000000 int 1 for 0
			local.get 0 int.to_float float 1.0 record.new $Vector call $doubled record.get $Vector 0
			global.get $sum float.add global.set $sum
		end`)+`func $doubled ($Vector) -> ($Vector) {
			local.get 0 record.get $Vector 0 float 2.0 float.mul local.get 0 record.get $Vector 1 record.new $Vector }`, new(probe).config())
	if mustRun(t, machine, 1); machine.Stats().HeapBytes != 0 || machine.Stats().Collections != 0 {
		t.Errorf("%+v", machine.Stats())
	}
}
