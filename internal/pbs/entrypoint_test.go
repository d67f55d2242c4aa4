package pbs

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

const lifecycleSource = `
	import { Random } from @core:random;
	declare global n: int = 0;
	[Init] fn prepare() { n = Random.int(0, 9); }
	[Frame] fn play() { if n > 3 { return; } n += 1; }`

func callees(program *pbx.Program, function int) (names []string) {
	for _, instruction := range program.Functions[function].Code {
		if instruction.Op == pbx.OpCall {
			names = append(names, program.Functions[instruction.A].Name)
		}
	}
	return names
}

func TestTheWrapperIsFunctionZeroEvenWithNoInit(t *testing.T) {
	program := mustCompile(t, lone("[Frame] fn play() { }")).PBX
	if wrapper := program.Functions[0]; !wrapper.Hidden || wrapper.Name == "play" || !slices.Equal(callees(program, 0), []string{"play"}) {
		t.Errorf("function 0 is not a wrapper:\n%s", pbx.Disassemble(program))
	}
}

func TestTheWrapperBootsBehindAGuardAndThenCallsTheFrame(t *testing.T) {
	program := mustCompile(t, lone(lifecycleSource)).PBX
	var ops []pbx.Op
	for _, instruction := range program.Functions[0].Code {
		ops = append(ops, instruction.Op)
	}
	want := []pbx.Op{pbx.OpGlobalGet, pbx.OpBoolNot, pbx.OpIf, pbx.OpCall, pbx.OpBool, pbx.OpGlobalSet,
		pbx.OpEnd, pbx.OpCall, pbx.OpFrameRet}
	if called := callees(program, 0); !slices.Equal(slices.Compact(ops), want) ||
		!slices.Equal(called[len(called)-3:], []string{"globals", "prepare", "play"}) {
		t.Error(pbx.Disassemble(program))
	}
}

func TestTheOnlyFrameRetIsTheWrappers(t *testing.T) {
	program := mustCompile(t, lone(lifecycleSource)).PBX
	for index, function := range program.Functions {
		count := map[pbx.Op]int{}
		for _, instruction := range function.Code {
			count[instruction.Op]++
		}
		switch {
		case index == 0 && count[pbx.OpFrameRet] != 1, index > 0 && count[pbx.OpFrameRet] != 0:
			t.Errorf("%s has %d FRAME_RET", function.Name, count[pbx.OpFrameRet])
		case function.Name == "play" && (count[pbx.OpRet] != 2 || function.Hidden):
			t.Errorf("the [Frame] function is not an ordinary one with two RETs: %+v", function)
		}
	}
}

func TestFrontendSpecHasNoSayInTheEntrypoint(t *testing.T) {
	var fields []string
	for field := range reflect.TypeFor[FrontendSpec]().Fields() {
		fields = append(fields, field.Name)
	}
	if !slices.Equal(fields, []string{"ID", "Extension", "SourceRoot"}) {
		t.Errorf("FrontendSpec has %v", fields)
	}
	// Nor has any name: only the mark counts.
	program := mustCompile(t, lone("fn main() { } fn frame() { } fn entrypoint() { } [Frame] fn zebra() { }")).PBX
	if called := callees(program, 0); !slices.Equal(called, []string{"zebra"}) {
		t.Errorf("the wrapper calls %v", called)
	}
}

func TestExportsAndHiddenFunctions(t *testing.T) {
	program := mustCompile(t, lone(lifecycleSource)).PBX
	var exports []string
	for _, export := range program.Exports {
		exports = append(exports, export.Name+"="+program.Functions[export.Function].Name)
	}
	if !slices.Equal(exports, []string{"play=play", "prepare=prepare"}) {
		t.Errorf("exports: %v", exports)
	}
	for _, function := range program.Functions {
		if isGames := function.File == "game.pbs"; function.Hidden == isGames {
			t.Errorf("%s, of %q, has Hidden %t", function.Name, function.File, function.Hidden)
		}
	}
}

func TestCompiledCodeSurvivesDisassembly(t *testing.T) {
	program := mustCompile(t, lone(strings.Replace(lifecycleSource, "n += 1;", `let m = ["a": [1.5]]; m["a"].sort();`, 1))).PBX
	again, err := pbx.Assemble(pbx.Disassemble(program))
	if err != nil || !slices.Equal(pbx.Encode(again), pbx.Encode(program)) {
		t.Errorf("the round trip differs: %v", err)
	}
}
