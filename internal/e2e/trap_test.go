package e2e

import (
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/core/fault"
)

func hostCall(attribute, signature, call string) string {
	return "declare host Low {\n    [Host(" + attribute + ")]\n    fn " + signature +
		";\n}\n[Frame]\nfn frame() {\n    Low." + call + ";\n}\n"
}

func TestTraps(t *testing.T) {
	t.Parallel()
	const clear = `module = "gfx", name = "clear", version = 1`
	for _, each := range []struct {
		name   string
		code   fault.Code
		source string
		line   int
		frame  int64
		flags  []string
	}{
		// A missing argument is the game's fault, never a Panic.
		{"missing argument", fault.BadArity, hostCall(clear, "clear()", "clear()"), 7, 0, nil},
		{"extra argument", fault.BadArity, hostCall(clear, "clear(a: int, b: int)", "clear(1, 2)"), 7, 0, nil},
		{"argument type", fault.BadArgType, hostCall(clear, "clear(a: str)", `clear("red")`), 7, 0, nil},
		{"results", fault.BadCallShape, hostCall(clear, "clear(a: int) -> int", "clear(1)"), 7, 0, nil},
		{"unknown call", fault.UnknownSyscall,
			hostCall(`module = "gfx", name = "sparkle", version = 1`, "sparkle()", "sparkle()"), 7, 0, nil},
		{"unknown version", fault.UnknownSyscall,
			hostCall(`module = "gfx", name = "clear", version = 9`, "clear(a: int)", "clear(1)"), 7, 0, nil},
		{"the console's own call", fault.UnknownSyscall,
			hostCall(`module = "gfx", name = "title", version = 1`, "title(a: str)", `title("x")`), 7, 0, nil},
		{"capability", fault.MissingCapability, hostCall(clear, "clear(a: int)", "clear(1)"), 7, 0, []string{"--deny", "gfx"}},
		{"division", fault.DivZero, "import { System } from @sdk:system;\ndeclare global x: int = 0;\n" +
			"[Frame]\nfn frame() {\n    x = 10 / (12 - System.frame());\n}\n", 5, 12, nil},
		{"index", fault.OutOfBounds, "declare global a: [int] = [1];\n[Frame]\nfn frame() {\n    a[a.len()] = 1;\n}\n", 4, 0, nil},
		{"recursion", fault.StackOverflow, "fn down(n: int) -> int { return down(n + 1) + 1; }\n[Frame]\nfn frame() { let _ = down(0); }\n",
			1, 0, nil},
		{"loop", fault.FrameBudget, "[Frame]\nfn frame() {\n    while true { }\n}\n", 3, 0, []string{"--budget", "50000000"}},
		{"heap", fault.OutOfMemory,
			"declare global kept: [bytes] = [];\n[Frame]\nfn frame() {\n    while true { kept.push(new bytes(4000000)); }\n}\n", 4, 0, nil},
		{"assert", fault.Explicit, "[Frame]\nfn frame() {\n    assert(1 > 2, \"the world is wrong\");\n}\n", 3, 0, nil},
	} {
		t.Run(each.name, func(t *testing.T) {
			m := newMachine(t)
			m.write("game.pbs", each.source)
			c := m.run(3, append([]string{"run", "game.pbs", "--headless", "--frames", "20", "--report",
				"report.json", "--screenshot", "crash.png"}, each.flags...)...)
			r := m.report("report.json")
			if r.Outcome != "trap" || r.Frames != each.frame || len(r.Faults) != 1 {
				t.Fatalf("report: %s", clip(m.read("report.json")))
			}
			f := r.Faults[0]
			if f.Class != fault.Trap || f.Code != each.code || f.Frame != each.frame || len(f.Stack) == 0 ||
				f.Stack[0].File != "game.pbs" || f.Stack[0].Line != each.line {
				t.Errorf("want %s at line %d, got %s", each.code, each.line, clip(m.read("report.json")))
			}
			wantText(t, c.stderr.String(), "Trap "+string(each.code), "game.pbs:")
			if screenColor(m.image("crash.png")) != trapColor {
				t.Error("the screenshot isn't the Trap screen")
			}
		})
	}
}

func TestDamagedBytecodeIsATrap(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("game.pbs", "import { System } from @sdk:system;\ndeclare global x: int = 0;\n[Frame]\nfn frame() { x = System.frame(); }\n")
	m.run(0, "build", "game.pbs", "-o", "cart")
	m.unsign("cart")
	sound := m.read("cart/program.pbx")
	for code, damaged := range map[fault.Code]string{
		fault.BadBytecode:      sound[:len(sound)-3],
		fault.UnknownIntrinsic: strings.ReplaceAll(sound, "system.frame", "system.clock"),
	} {
		m.write("cart/program.pbx", damaged)
		m.run(3, "run", "cart", "--headless", "--frames", "1", "--report", "report.json")
		if r := m.report("report.json"); r.Faults[0].Code != code {
			t.Errorf("want %s, got %s", code, m.read("report.json"))
		}
	}
}

func TestWarningsNameTheFileAndTheLine(t *testing.T) {
	t.Parallel()
	m := newBusyMachine(t)
	m.write("src/main.pbs", `import { Audio } from @sdk:audio;
import { Gfx } from @sdk:gfx;
[Frame]
fn frame() {
    for i from 0 until 100 { Gfx.sprite(assets.early, 0, i, 0); }
    for i from 0 until 100 { Gfx.sprite(assets.early, i, 0, 0); }
    Gfx.image(assets.late, 0, 0);
    Gfx.text("wild", 0, 0, -1);
    let picture = assets.early; Audio.play(picture);
}
`)
	wantText(t, m.run(0, "run", "--headless", "--frames", "2").stderr.String(),
		"src/main.pbs:6: assets/early.png has 1 tiles and no tile 1", "src/main.pbs:7: assets/late.png is not a resident image",
		"src/main.pbs:8: the colour", "src/main.pbs:9: assets/early.png is not played")
}
