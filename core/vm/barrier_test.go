package vm

import (
	"slices"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/core/vm/internal/heap"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// Each way to move a reference is repeated while the heap is marking. A store that the collector misses frees a string that is in use.
func TestReferencesMayMoveDuringACollection(t *testing.T) {
	// Locals 0 and 1 are arrays, 2 is a str, and 3 counts rounds. I and J are indexes that wander, and NEW is a new str.
	expand := strings.NewReplacer("A", "local.get 0", "B", "local.get 1", "NEW", "local.get 3 call_intrinsic $int.to_str",
		"I", "local.get 3 int 7 int.mul int 23 int.rem", "J", "local.get 3 int 5 int.mul int 19 int.rem").Replace
	for name, move := range map[string]string{
		"set":    "A I array.get $texts local.set 2 A I B J array.get $texts array.set $texts B J local.get 2 array.set $texts",
		"push":   "A B array.pop $texts array.push $texts B A I array.remove $texts array.push $texts",
		"insert": "A I B J array.remove $texts array.insert $texts B J A I int 1 int.add array.remove $texts array.insert $texts",
		"shift":  "A int 0 A array.pop $texts array.insert $texts",
		"copy":   "A I array.get $texts local.set 2 A I B J int 1 array.copy $texts B J local.get 2 array.set $texts",
		"grow":   "A NEW array.push $texts",
	} {
		program := pbx.Encode(assemble(t, probeImports+builtinImports()+"type $texts array (str)\n"+eachFrame("$texts $texts str int", expand(`
			array.new $texts 0 local.set 0 array.new $texts 0 local.set 1
			int 0 int 25 int 1 for 3 A NEW array.push $texts B NEW array.push $texts end
			int 0 int 1000 int 1 for 3 `+move+` NEW call_host $text end
			A for_index 3 $texts A local.get 3 array.get $texts call_host $text end
			B for_index 3 $texts B local.get 3 array.get $texts call_host $text end`))))
		want, got := play(t, program, new(probe).config(), 1, heap.Relaxed), play(t, program, new(probe).config(), 1, heap.InSteps)
		if want.code != "" || got.code != "" || !slices.Equal(got.output, want.output) {
			t.Errorf("%s: ends with %q %q, or prints something else", name, want.message, got.message)
		}
	}
}
