package vm

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/vm/internal/heap"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// throughLibrary makes a program in which line 3 of frame calls a hidden function, which calls one with this code.
func throughLibrary(declarations, code string) string {
	return declarations + `
		type $ints array (int)
		type $Box record (int)
		data $fixed $ints { 1 2 3 }
		global $box $Box
		global $zero int
		func $boot () -> () hidden { call $frame FRAME_RET }
		func $frame () -> () file "main.pbs" { str "before" @2 call_host $text call $library @3 }
		func $library () -> () hidden file "library.pbs" { call $faulty @50 }
		func $faulty () -> () file "faulty.pbs" locals ($ints $Box int) { array.new $ints 0 @6 local.set 0 int 0 @7 drop ` + code + `}`
}

var stackThroughLibrary = []fault.Site{{Function: "faulty", File: "faulty.pbs", Line: 7}, {Function: "frame", File: "main.pbs", Line: 3}}

func TestExecutionTraps(t *testing.T) {
	const intrinsics = `intrinsic $str.slice (str int int) -> (str) intrinsic $bytes.copy (bytes int bytes int int) -> ()
		intrinsic $bytes.fill (bytes int int int) -> () intrinsic $str.find (str str int) -> (int) host $heavy "probe" "heavy" 1 () -> ()`
	const huge = "int 9223372036854775807 "
	for _, test := range []struct {
		code    fault.Code
		message string
		faulty  string
	}{
		{fault.DivZero, "division by zero", "int 1 global.get $zero int.div drop"},
		{fault.DivZero, "division by zero", "int 1 int 0 int.rem drop"},
		{fault.OutOfBounds, "index 0 is out of range for length 0", "local.get 0 global.get $zero array.get $ints drop"},
		{fault.OutOfBounds, "index -1 is out of range for length 3", "data.get $fixed int -1 array.get $ints drop"},
		{fault.OutOfBounds, "index 4294967296 is", "data.get $fixed global.get $zero int 4294967296 int.add array.get $ints drop"},
		{fault.OutOfBounds, "index 3 is out of range for length 3", "int 0 int 4 int 1 for 2 data.get $fixed local.get 2 array.get $ints drop end"},
		{fault.OutOfBounds, "index 1 is", "local.get 0 int 1 int 5 array.insert $ints"},
		{fault.OutOfBounds, "index 0 is", "local.get 0 int 0 array.remove $ints drop"},
		{fault.OutOfBounds, "pop on an empty array", "local.get 0 array.pop $ints drop"},
		{fault.OutOfBounds, "can't shrink to 1", "local.get 0 int 1 array.shrink $ints"},
		{fault.OutOfBounds, "constant array", "data.get $fixed int 0 int 9 array.set $ints"},
		{fault.OutOfBounds, "constant array", "data.get $fixed int 9 array.push $ints"},
		{fault.OutOfBounds, "constant array", "data.get $fixed int 0 data.get $fixed int 1 int 1 array.copy $ints"},
		{fault.OutOfBounds, "the range", "data.get $fixed array.clone $ints int 1 data.get $fixed int 1 " + huge + "array.copy $ints"},
		{fault.OutOfBounds, "can't be negative", "int -1 int 0 array.filled $ints drop"},
		{fault.OutOfBounds, "can't be negative", "int -1 bytes.new drop"},
		{fault.OutOfBounds, "index 2 is", "int 2 bytes.new int 2 int 0 bytes.set"},
		{fault.OutOfBounds, "from 2 until 1", `str "abc" int 2 int 1 call_intrinsic $str.slice drop`},
		{fault.OutOfBounds, "from -1 until 1", `str "abc" int -1 int 1 call_intrinsic $str.slice drop`},
		{fault.OutOfBounds, "from 4 until 3", `str "abc" dup int 4 call_intrinsic $str.find drop`},
		{fault.OutOfBounds, "from -1 until 1", "int 4 bytes.new int -1 int 4 bytes.new int 0 int 2 call_intrinsic $bytes.copy"},
		{fault.OutOfBounds, "the range", "int 4 bytes.new int 0 int 4 bytes.new " + huge + "int 2 call_intrinsic $bytes.copy"},
		{fault.OutOfBounds, "from 0 until 5", "int 4 bytes.new int 0 int 5 int 1 call_intrinsic $bytes.fill"},
		{fault.OutOfBounds, "no such key", `str "no such key" trap OUT_OF_BOUNDS`},
		{fault.Explicit, "100% wrong", `str "100% wrong" trap EXPLICIT`},
		{fault.Explicit, "step", "int 0 int 1 global.get $zero for 2 end"},
		{fault.BadBytecode, "the global box is read before it is set", "global.get $box record.get $Box 0 drop"},
		{fault.BadBytecode, "never set", "local.get 1 int 5 record.set $Box 0"},
		{fault.BadBytecode, "null", "null $Box? unwrap drop"},
		{fault.OutOfMemory, "256 MiB", huge + "int 0 array.filled $ints drop"},
		{fault.OutOfMemory, "256 MiB", "int 40000000 int 0 array.filled $ints drop"},
		{fault.FrameBudget, "budget of 50000000 cycles", "loop br 0 end"},
		{fault.FrameBudget, "budget", "int 0 " + huge + "int 1 for 2 end"},
		{fault.FrameBudget, "budget", "loop int 1000000 bytes.new drop br 0 end"},
		{fault.FrameBudget, "budget", "int 0 int 1000 int 1 for 2 call_host $heavy end"},
	} {
		config := new(probe).config()
		config.Budget = 50_000_000
		got := play(t, pbx.Encode(assemble(t, probeImports+throughLibrary(intrinsics, test.faulty))), config, 1, heap.Relaxed)
		if got.code != test.code || !strings.Contains(got.message, test.message) || !slices.Equal(got.stack, stackThroughLibrary) {
			t.Errorf("%s\ngot %s: %s at %v, want %s: %s", test.faulty, got.code, got.message, got.stack, test.code, test.message)
		}
		if len(got.output) == 0 || got.output[0] != "text(before)" {
			t.Errorf("%s: the call before the Trap was lost", test.faulty)
		}
	}
}

func TestContractTrapsAreFoundBeforeFrameZero(t *testing.T) {
	for _, test := range []struct {
		code                 fault.Code
		message, declaration string
	}{
		{fault.UnknownSyscall, `no domain "radio"`, `host $it "radio" "play" 1 (int) -> ()`},
		{fault.UnknownSyscall, "probe has no such call", `host $it "probe" "play" 1 (int) -> ()`},
		{fault.UnknownSyscall, "version 2 of probe.number, but this console has version 1", `host $it "probe" "number" 2 (int) -> ()`},
		{fault.UnknownSyscall, "only the console", `host $it "probe" "tick" 1 (int) -> ()`},
		{fault.BadArity, "probe.mixed takes (float, bool), but the game passes (int)", `host $it "probe" "mixed" 1 (int) -> ()`},
		{fault.BadArgType, "probe.text takes (str), but the game passes (int)", `host $it "probe" "text" 1 (int) -> ()`},
		{fault.BadCallShape, "returns (), but the game expects (int)", `host $it "probe" "number" 1 (int) -> (int)`},
		{fault.UnknownIntrinsic, "int.magic", `intrinsic $it "int.magic" (int) -> ()`},
		{fault.BadArity, "float.rem", `intrinsic $it "float.rem" (int) -> (float)`},
		{fault.BadArgType, "float.sqrt", `intrinsic $it "float.sqrt" (int) -> (float)`},
		{fault.BadCallShape, "probe.table", `intrinsic $it "probe.table" (int) -> (str)`},
	} {
		call := "call_host"
		if strings.HasPrefix(test.declaration, "intrinsic") {
			call = "call_intrinsic"
		}
		got := playText(t, throughLibrary(test.declaration, "int 1 "+call+" $it RET"))
		if got.code != test.code || !strings.Contains(got.message, test.message) || !slices.Equal(got.stack, stackThroughLibrary) || got.output != nil {
			t.Errorf("%s\ngot %+v, want %s: %s", test.declaration, got, test.code, test.message)
		}
	}
}

func TestMissingCapabilityAndBadBytecode(t *testing.T) {
	config := new(probe).config()
	config.Capabilities = nil
	got := play(t, pbx.Encode(assemble(t, probeImports+throughLibrary("", "int 1 call_host $number"))), config, 1, heap.Relaxed)
	if got.code != fault.MissingCapability || !slices.Equal(got.stack, stackThroughLibrary) {
		t.Errorf("without the capability: %+v", got)
	}
	if got := playText(t, throughLibrary("", "int.add")); got.code != fault.BadBytecode || !slices.Equal(got.stack, stackThroughLibrary[:1]) {
		t.Errorf("unverifiable: %+v", got)
	}
	if got := play(t, []byte("PBX\x00\x02\x02"), new(probe).config(), 1, heap.Relaxed); got.code != fault.BadBytecode {
		t.Errorf("unreadable: %+v", got)
	}
}

// descend makes a program whose frame nests that many calls of a function, with that much live across each.
func descend(depth, liveValues int) string {
	var hold, release strings.Builder
	for index := range liveValues {
		fmt.Fprintf(&hold, "global.get $noise int %d int.add int.to_float ", index)
		release.WriteString("float.add ")
	}
	return fmt.Sprintf(`global $noise int global $sum float
		func $boot () -> () hidden { call $frame FRAME_RET }
		func $frame () -> () file "main.pbs" { int %d @2 call $down global.set $sum }
		func $down (int) -> (float) file "main.pbs" {
			local.get 0 @5 int 1 int.le if float 0.0 RET end
			local.get 0 global.set $noise %s local.get 0 int 1 int.sub call $down @6 %s
		}`, depth, &hold, &release)
}

func TestCallDepth(t *testing.T) {
	if got := playText(t, descend(9999, 1)); got.code != "" {
		t.Errorf("10,000 calls deep: %+v", got.message)
	}
	for _, liveValues := range []int{1, 3000} {
		got := playText(t, descend(10_010, liveValues))
		if got.code != fault.StackOverflow || len(got.stack) > innermostKept+outermostKept ||
			got.stack[0] != (fault.Site{Function: "down", File: "main.pbs", Line: 6}) || got.stack[len(got.stack)-1].Function != "frame" {
			t.Errorf("with %d live values: %+v", liveValues, got)
		}
	}
	if got := playText(t, `func $boot () -> () { call $again FRAME_RET } func $again () -> () hidden { call $again }`); got.code != fault.StackOverflow {
		t.Errorf("hidden recursion: %+v", got)
	}
}

func TestBudgetStopsATreeOfCallsWithoutLoops(t *testing.T) {
	text := "global $count int func $boot () -> () { call $f0 FRAME_RET } func $f60 () -> () { global.get $count int 1 int.add global.set $count }"
	for level := range 60 {
		text += fmt.Sprintf("func $f%d () -> () { call $f%d call $f%[2]d }", level, level+1)
	}
	config := new(probe).config()
	config.Budget = 10_000_000
	if got := play(t, pbx.Encode(assemble(t, probeImports+text)), config, 1, heap.Relaxed); got.code != fault.FrameBudget {
		t.Errorf("got %+v", got)
	}
}

func TestAHostErrorEndsTheGame(t *testing.T) {
	host := &probe{failure: errors.New("interrupted")}
	config := host.config()
	config.Budget = 0
	machine := load(t, throughLibrary("", "loop br 0 end"), config)
	for range 2 {
		if err := machine.Frame(); err != host.failure || host.polls != 1 {
			t.Errorf("got %v after %d polls", err, host.polls)
		}
	}
}
