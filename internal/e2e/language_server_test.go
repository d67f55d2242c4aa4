package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"go.lsp.dev/uri"

	"github.com/prometeu-go/prometeu/internal/testenv"
	"github.com/prometeu-go/prometeu/internal/testenv/editor"
)

const editedPrelude = `import { Gfx } from @sdk:gfx;
declare enum Mode(Title, Play);
declare contract Mover { fn go(); }
// One who fights.
declare struct Foe(pub hp: int, secret: int) { fn hit(damage: int, loud: bool = false) { } }
implements Mover for Foe { fn go() { } }
declare global x: int = 0;
declare const SPEED: int = 2;
`

func newProject(t *testing.T) string {
	folder := filepath.Join(t.TempDir(), "my game")
	if printed, err := exec.Command(prometeu(), "new", folder).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, printed)
	}
	return folder
}

// Each case is the body of a function, with the cursor at the $, and a pattern for the answer as JSON.
func TestLanguageServerAnswersInHalfTypedCode(t *testing.T) {
	t.Parallel()
	cmd := exec.Command(prometeu(), "lsp")
	cmd.Env = append(os.Environ(), "XDG_CACHE_HOME="+t.TempDir())
	c, err := editor.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	for _, bad := range []string{"Content-Length: 3\r\n\r\n{{{", "Nonsense: 1\r\n\r\n"} {
		if _, err := io.WriteString(c.In, bad); err != nil || c.Await(func(m editor.Message) bool { return m.Error != nil }, nil) == nil {
			t.Errorf("%q got no error", bad)
		}
	}
	document := editor.Object{"uri": uri.File(filepath.Join(newProject(t), "src", "main.pbs"))}
	for _, each := range []struct{ method, body, want string }{
		{"completion", "Gfx.$", `"label":"clear".*?fn clear\(color: int\).*?"value":"\w+`},
		{"completion", "if foe.$", `^\[\{"label":"hp"[^\[]*"hit"[^\[]*"go"[^{]*\{[^{]*\}\]$`},
		{"completion", "Gfx.clear([1].map(fn(n) { \"\\{n}\" })[0].$", `"label":"slice"`},
		{"completion", "Gfx.sprite(assets.$\nfoe.hit(1);", `"chime".*"hero"`},
		{"completion", "switch Mode.Play { Mode.$ }", `"Title".*"Play"`},
		{"completion", "let near = 1;\nfor i from 0 until ne$", `"label":"near".*"label":"Math".*?import \{ Math \} from @core:math`},
		{"completion", "let a: F$", `"label":"Foe"`},
		{"completion", "// foe.$", `^\[\]$`},
		{"completion", "}\nimport { $ } from @core:task;\n{", `^\[\{"label":"Ease"`},
		{"completion", "}\nimport { A } from @co$\n{", `"newText":"@core:json"`},
		{"signatureHelp", "foe.hit(1, $", `fn hit\(damage: int, loud: bool = false\).*"activeParameter":1`},
		{"signatureHelp", "Gfx.clear(new Foe($))", `new Foe\(hp: int, secret: int\).*"activeParameter":0`},
		{"hover", "let s = \"😀😀😀\"; let a = new F$oe(1, 2);", `declare struct Foe.*One who fights.*"character":30\}`},
		{"hover", "let a = [foe]; a$[0].", `^null$`},
		{"hover", "let a = [foe]; a$[0].go(); foe.hit(", `let a: \[Foe\]`},
		{"definition", "Gfx.cl$ear(0);", `library-source/\w+/gfx.contract.pbs`},
		{"references", "foe.g$o();", `^\[[^\[]*"line":2,[^\[]*"line":5,[^\[]*"line":9,`},
		{"rename", "foe.hit(dam$age: 1);", `"line":4,.*"newText":"y".*"line":9,.*"newText":"y"`},
		{"rename", "x$ += 1;", `main.pbs.*"line":6,.*main_test.pbs|main_test.pbs.*main.pbs.*"line":6,`},
		{"rename", "let y = 1; x$ += y;", "`y` is taken"},
		{"rename", "x$ += 1; foe.", "mend this first"},
		{"rename", "Gfx.cl$ear(0);", "the library's"},
		{"codeAction", "x = Ma$th.abs(1);", `"newText":"import \{ Math \} from @core:math;\\n"`},
		{"formatting", "$x=1;", `"newText":"    x = 1;\\n"`},
		{"formatting", "$x=;", `^(null|\[\])$`},
		{"documentSymbol", "$foe.", `"name":"hit".*"name":"edited"`},
	} {
		before, after, _ := strings.Cut(editedPrelude+"fn edited(foe: Foe) {\n"+each.body+"\n}\n[Frame] fn frame() { }\n", "$")
		at := editor.Object{"line": strings.Count(before, "\n"),
			"character": len(utf16.Encode([]rune(before[strings.LastIndexByte(before, '\n')+1:])))}
		var answer json.RawMessage
		err := c.Notify("textDocument/didOpen", editor.Object{"textDocument": editor.Object{"uri": document["uri"],
			"text": before + after}})
		if err == nil {
			err = c.Call("textDocument/"+each.method, editor.Object{"textDocument": document, "position": at, "newName": "y",
				"range": editor.Object{"start": at, "end": at}, "context": editor.Object{"includeDeclaration": true}}, &answer)
		}
		if err != nil {
			answer = []byte(err.Error())
		}
		if !regexp.MustCompile(each.want).Match(answer) {
			t.Errorf("%s in %q gave %.900s", each.method, each.body, answer)
		}
	}
}

func TestLanguageServerThroughNeovim(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "nvim")
	folder := newProject(t)
	script, _ := filepath.Abs("testdata/neovim.lua")
	cmd := exec.Command("nvim", "--headless", "--clean", "-n", filepath.Join(folder, "src", "main.pbs"), "-c", "lua dofile(vim.env.SCRIPT)")
	cmd.Env = append(os.Environ(), "SCRIPT="+script, "PROMETEU="+prometeu(), "XDG_CACHE_HOME="+t.TempDir(), "XDG_STATE_HOME="+t.TempDir())
	if printed, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, printed)
	}
	saved, _ := os.ReadFile(filepath.Join(folder, "src", "main.pbs"))
	tested, err := exec.Command(prometeu(), "test", folder).CombinedOutput()
	if want := fmt.Sprintf("fn extra() { Log.print(%q + (PACE as str)); }\n", "😀"); err != nil || !strings.HasSuffix(string(saved), want) {
		t.Errorf("Neovim left\n%s\nand the tests say %s", saved, tested)
	}
}
