package pbs_test

import (
	"slices"
	"testing"
	"testing/fstest"

	"github.com/prometeu-go/prometeu/internal/pbs"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

func TestOnlyTextBeyondLatin1NeedsVersion2(t *testing.T) {
	for text, want := range map[string]int{
		`"ação \{Gfx.text_width("é")}"`: 1, `"żółw"`: 2, `new bytes(2).to_str()`: 2, `Fs.list("").names[0]`: 2,
	} {
		source := "import { Gfx } from @sdk:gfx;\nimport { Fs } from @sdk:fs;\n[Frame]\nfn frame() { Gfx.text(" + text + ", 0, 0, 0); }"
		program, diagnostics := pbs.Compile(pbs.Input{Files: fstest.MapFS{"src/main.pbs": {Data: []byte(source)}}})
		if program == nil {
			t.Fatal(diagnostics)
		}
		calls := slices.DeleteFunc(program.PBX.HostCalls, func(call pbx.HostCall) bool { return call.Module != "gfx" })
		if len(calls) != 1 || calls[0].Version != want {
			t.Errorf("%s makes the calls %v, want only text version %d", text, calls, want)
		}
	}
}
