package pbs

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

// What programs mean is tested in internal/e2e/language, on the real VM. These tests are about what Compile hands back.

func lone(text string) Input {
	return Input{Files: fstest.MapFS{"game.pbs": {Data: []byte(text)}}, LoneFile: "game.pbs"}
}

func mustCompile(t *testing.T, input Input) *Program {
	t.Helper()
	program, diagnostics := Compile(input)
	if diagnostics.HasErrors() {
		t.Fatalf("%.2000s", diagnostics)
	}
	return program
}

func TestOnlyWhatIsReachedIsEmitted(t *testing.T) {
	program := mustCompile(t, lone(`
		import { Gfx } from @sdk:gfx; import { Audio } from @sdk:audio; import { Fs } from @sdk:fs;
		import { Input } from @sdk:input; import { Log } from @sdk:log; import { System } from @sdk:system;
		declare const DEBUG = false;
		declare callback Action();
		declare global action: Action = through_callback;
		fn through_callback() { Audio.stop(0); }
		fn unused() { let _ = Fs.delete("x"); }
		[Frame] fn frame() {
			Gfx.clear(System.frame() + Input.touch().x());
			if DEBUG && System.frame() > 0 { Log.print("x"); }
			return;
			System.quit();
		}`))
	if !slices.Equal(program.Domains, []string{"audio", "gfx"}) || len(program.PBX.HostCalls) != 2 {
		t.Errorf("domains %v, calls %v", program.Domains, program.PBX.HostCalls)
	}
	if slices.ContainsFunc(program.PBX.Functions, func(f pbx.Function) bool { return f.Name == "unused" }) {
		t.Error("an unreachable function was emitted")
	}
}

func TestVectorsAreNeverAllocated(t *testing.T) {
	program := mustCompile(t, lone(`import { Vec2, Rect } from @core:geometry;
		declare global at = new Vec2(1, 2);
		[Frame] fn frame() { at += new Rect(0, 0, 9, 9).nearest(at.rotated(1) * 2 - at).normalized(); }`))
	if slices.ContainsFunc(program.PBX.Types, func(t pbx.TypeDef) bool { return t.Kind == pbx.Record }) {
		t.Errorf("the program has records: %v", program.PBX.Types)
	}
}

func TestAContractIsAModule(t *testing.T) {
	trophies := contract.MustParse(`{"format": 1, "domain": "trophies", "version": 1, "status": "Outcome", "bad_window": "BadRange",
		"enums": [{"name": "Outcome", "cases": [{"name": "Ok"}, {"name": "BadRange"}]}],
		"calls": [
			{"name": "tick", "version": 1, "console": true, "method": "Trophies.tick", "params": [{"name": "frame", "type": "int"}]},
			{"name": "unlock", "version": 1, "method": "Trophies.unlock", "params": [{"name": "new", "type": "str"}]},
			{"name": "unlock", "version": 2, "method": "Trophies.unlock", "params": [{"name": "new", "type": "str"}]},
			{"name": "swap", "version": 1, "method": "Shelf.switch",
				"params": [{"name": "a", "type": "send_window"}, {"name": "b", "type": "send_window"}, {"name": "icon", "type": "asset"}],
				"results": [{"name": "status", "type": "Outcome"}, {"name": "share", "type": "float"}]}]}`)
	input := lone(`import { Trophies, Shelf, Outcome } from @sdk:trophies;
		[Frame] fn frame() {
			let b = new bytes(1);
			if Shelf.switch(b, 0, 1, b, 0, 1, assets.cup).status == Outcome.Ok { Trophies.unlock("first"); }
		}`)
	input.Contracts, input.Assets = append(contract.Builtins(), trophies), []Asset{{Name: "cup"}}
	calls := mustCompile(t, input).PBX.HostCalls
	if len(calls) != 2 || len(calls[0].Params) != 7 || calls[1].Module != "trophies" || calls[1].Version != 2 {
		t.Errorf("host calls: %+v", calls)
	}
	input.Files = lone(`import { Trophies } from @sdk:trophies; [Frame] fn frame() { Trophies.tick(0); }`).Files
	if _, diagnostics := Compile(input); len(diagnostics) != 1 || diagnostics[0].Code != "E_UNKNOWN_MEMBER" {
		t.Errorf("a game reached a console call: %s", diagnostics)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const text = "// Olá\nimport { Log } from @sdk:log;\n[Frame]\nfn frame() {\n\tlet café = \"é\";\n\tLog.print(café);\n}"
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+windows)))
	build := func(data []byte) []byte {
		return pbx.Encode(mustCompile(t, Input{Files: fstest.MapFS{
			"src/meu jogo é.pbs": {Data: data}, "src/mod.barrel": {Data: []byte("\uFEFFpub fn frame;\r\n")},
			"src/.DS_Store": {Data: []byte{0}}, "src/._main.pbs": {Data: []byte{0xFF}}, "src/main.pbs~": {Data: data},
			"src/.#main.pbs": {Data: data}, "src/notes.txt": {Data: data},
		}}).PBX)
	}
	for name, data := range map[string][]byte{
		"again": []byte(text), "BOM and CRLF": []byte("\uFEFF" + windows), "UTF-16": wide,
		"CR": []byte(strings.ReplaceAll(text, "\n", "\r")),
	} {
		if !bytes.Equal(build(data), build([]byte(text))) {
			t.Errorf("%s gives other bytes", name)
		}
	}
	_, diagnostics := Compile(lone("\n// caf\xe9"))
	if len(diagnostics) != 1 || !strings.HasPrefix(diagnostics[0].Headline(), "game.pbs:2:7: error[E_ENCODING]") {
		t.Errorf("Latin-1 gave %s", diagnostics)
	}
}

func TestDiagnosticText(t *testing.T) {
	_, diagnostics := Compile(lone("[Frame] fn frame() {\r\n\tlet é: str   = 12; // \x1b[2J\r\n}"))
	const want = `game.pbs:2:17: error[E_TYPE]: expected ` + "`str`, found `int`" + `
  2 |     let é: str   = 12; // \x1b[2J
    |                    ^^
    = hint: write ` + "`12 as str`\n"
	if got := diagnostics.String(); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	encoded, err := json.Marshal(diagnostics)
	if start := `[{"file":"game.pbs","line":2,"column":17,"end_line":2,"end_column":19,"severity":"error","code":"E_TYPE",`; err != nil ||
		!strings.HasPrefix(string(encoded), start) {
		t.Errorf("JSON: %s, %v", encoded, err)
	}
}

func TestALongLineIsClipped(t *testing.T) {
	numbers := strings.Repeat("1, ", 50_000)
	_, diagnostics := Compile(lone("[Frame] fn frame() { let a = [" + numbers + "wrong, " + numbers + "]; }"))
	lines := strings.Split(diagnostics.String(), "\n")
	if len(lines[1]) > 300 || strings.Index(lines[1], "wrong") != strings.Index(lines[2], "^^^^^") {
		t.Errorf("%.1000s", diagnostics)
	}
}
