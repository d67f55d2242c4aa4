package e2e

import (
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-dap"

	"github.com/prometeu-go/prometeu/internal/testenv/editor"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

const debuggedGame = `import { Task } from @core:task;
import { Log } from @sdk:log;
declare enum Mode(Title, Play);
declare enum Shape(Dot, Ring(radius: int));
declare struct Foe(pub mut hp: int, pub name: str, pub shape: Shape);
declare global foes: [Foe] = [new Foe(3, "bat", Shape.Ring(4))];
declare global ages: [str: optional float] = ["bat": some(1.5)];
declare global mode: Mode = Mode.Play;
declare global count: int = 0;
declare const LAST: int = 200;
fn patrol(speed: int) {
    for lap from 0 until 1000 {
        Task.wait(speed);
        foes[0].hp += lap;
    }
}
declare global guard = Task.start(fn() { patrol(7); });
fn share(n: int) -> int {
    let left = LAST - n;
    return 1000 / left;
}
[Frame] fn frame() {
    count += 1;
    Log.print("frame \{count}");
    let got = share(count);
    let add = fn() { got += 1; };
    add();
}
`

type debugging struct {
	*editor.Client
	t      *testing.T
	game   string
	thread int
	frames []dap.StackFrame
}

func (d *debugging) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatalf("%v\n%s", err, d.Printed)
	}
}

func debug(t *testing.T, game string, args ...string) *debugging {
	client, err := editor.Start(exec.Command(prometeu(), "dap"))
	if err != nil {
		t.Fatal(err)
	}
	d := &debugging{Client: client, t: t, game: game}
	t.Cleanup(func() { d.must(d.Close()) })
	d.must(d.Request("initialize", editor.Object{"adapterID": "prometeu"}, nil))
	if err := d.Request("launch", editor.Object{"program": game + ".missing"}, nil); err == nil {
		t.Error("a missing game was launched")
	}
	d.must(d.Request("launch", editor.Object{"program": game, "args": append(args, "--headless", "--data-dir", t.TempDir())}, nil))
	d.must(d.Event("initialized", nil))
	return d
}

func (d *debugging) breakAt(breakpoints ...dap.SourceBreakpoint) {
	d.must(d.Request("setBreakpoints", editor.Object{"source": editor.Object{"path": d.game}, "breakpoints": breakpoints}, nil))
}

func (d *debugging) stack(thread int) string {
	var trace dap.StackTraceResponseBody
	d.must(d.Request("stackTrace", editor.Object{"threadId": thread}, &trace))
	var places []string
	for _, frame := range trace.StackFrames {
		places = append(places, fmt.Sprint(frame.Name, ":", frame.Line))
	}
	d.frames = trace.StackFrames
	return strings.Join(places, " ")
}

// move gives an order, and wants the reason of the next stop and the start of its stack.
func (d *debugging) move(command, want string) {
	d.t.Helper()
	var stopped dap.StoppedEventBody
	d.must(d.Request(command, editor.Object{"threadId": d.thread}, nil))
	d.must(d.Event("stopped", &stopped))
	if d.thread = stopped.ThreadId; !strings.HasPrefix(stopped.Reason+" "+d.stack(d.thread), want) {
		d.t.Fatalf("%s came to %s %s, not %s\n%s", command, stopped.Reason, d.stack(d.thread), want, d.Printed)
	}
}

func (d *debugging) watch(expression, want string) {
	d.t.Helper()
	var value dap.EvaluateResponseBody
	if err := d.Request("evaluate", editor.Object{"expression": expression, "frameId": d.frames[0].Id}, &value); err != nil {
		value.Result = err.Error()
	}
	if value.Result != want {
		d.t.Errorf("%s is %s, not %s", expression, value.Result, want)
	}
}

func (d *debugging) locals(frame int, want string) {
	d.t.Helper()
	var scopes dap.ScopesResponseBody
	var found dap.VariablesResponseBody
	d.must(d.Request("scopes", editor.Object{"frameId": d.frames[frame].Id}, &scopes))
	d.must(d.Request("variables", editor.Object{"variablesReference": scopes.Scopes[0].VariablesReference}, &found))
	var got []string
	for _, v := range found.Variables {
		got = append(got, v.Name+"="+v.Value)
	}
	if strings.Join(got, " ") != want {
		d.t.Errorf("the locals are %q, not %q", got, want)
	}
}

func TestDebuggerStepsBothWays(t *testing.T) {
	t.Parallel()
	d := debug(t, writeGame(t, debuggedGame))
	d.breakAt(dap.SourceBreakpoint{Line: 25, Condition: "count % 50 == 0 && mode == Mode.Play"})
	d.move("configurationDone", "breakpoint frame:25")
	d.watch("count", "50")
	d.watch("foes", `[Foe(hp: 18, name: "bat", shape: Shape.Ring(radius: 4))]`)
	d.watch(`(ages["bat"] else 0.0) * 2 + foes.len() as float`, "4.0")
	d.watch("foes[1]", "index 1 is out of range for length 1")
	d.watch("count + true", "`+` does not apply to `int` and `bool`")
	d.move("stepIn", "step share:19 frame:25")
	d.move("next", "step share:20")
	d.locals(0, "n=50 left=150")
	d.move("stepOut", "step frame:26")
	d.move("next", "step frame:27")
	d.move("stepIn", "step frame.fn:26 frame:27")
	d.locals(0, "got=6")

	// No plugin is blamed for a stop that outlasts its deadline.
	time.Sleep(contract.Builtin("gfx").Deadline() + time.Second/2)
	d.move("continue", "breakpoint frame:25")
	d.move("stepBack", "step frame:24")
	d.move("stepBack", "step frame:23")
	d.move("stepBack", "step frame:27")
	d.watch("count", "99")
	d.move("reverseContinue", "breakpoint frame:25")
	d.watch("count", "50")
	d.move("reverseContinue", "entry")
	d.move("continue", "breakpoint frame:25")
	d.move("continue", "breakpoint frame:25")
	d.watch("count", "100")

	var all dap.ThreadsResponseBody
	if d.must(d.Request("threads", nil, &all)); len(all.Threads) != 2 ||
		!strings.HasPrefix(d.stack(all.Threads[1].Id), "patrol:13 guard.fn:17") {
		t.Fatalf("the threads are %v, with %v", all.Threads, d.frames)
	}
	d.locals(0, "speed=7 lap=14")
	d.breakAt(dap.SourceBreakpoint{Line: 13})
	d.move("continue", "breakpoint patrol:13 guard.fn:17")
	d.move("next", "step patrol:14")
	d.watch("count", "113")
	d.move("stepBack", "step patrol:13")
	d.watch("count", "106")

	d.breakAt()
	d.move("continue", "exception share:20 frame:25")
	var exited dap.ExitedEventBody
	d.must(d.Request("continue", nil, nil))
	if d.must(d.Event("exited", &exited)); exited.ExitCode != 3 || strings.Count(d.Printed, "frame 60\n") != 1 {
		t.Errorf("it ended with %d, and printed %s", exited.ExitCode, d.Printed)
	}
}

func TestDebuggerStopsAtAReplaysFault(t *testing.T) {
	t.Parallel()
	game := writeGame(t, debuggedGame)
	replay := filepath.Join(t.TempDir(), "crash.replay")
	if exec.Command(prometeu(), "run", game, "--headless", "--record", replay).Run() == nil {
		t.Fatal("the game didn't crash")
	}
	d := debug(t, game, "--replay", replay)
	d.move("configurationDone", "exception share:20 frame:25")
	d.locals(0, "n=200 left=0")
	d.move("stepBack", "step share:20")
	d.move("stepBack", "step share:19")
	d.locals(0, "n=200")
	d.move("continue", "exception share:20")
}

func TestDebuggerPausesAnEndlessLoopAndOutlivesBadMessages(t *testing.T) {
	t.Parallel()
	d := debug(t, writeGame(t, "[Frame] fn frame() {\n    while true { }\n}\n"), "--budget", "0")
	for _, bad := range []string{"Content-Length: 3\r\n\r\n{{{", "Nonsense: 1\r\n\r\n", "Content-Length: 2\r\n\r\n{}"} {
		_, err := io.WriteString(d.In, bad)
		if d.must(err); d.Await(func(m editor.Message) bool { return m.Message != "" }, nil) == nil {
			t.Errorf("%q got no error", bad)
		}
	}
	d.must(d.Request("configurationDone", nil, nil))
	d.move("pause", "pause frame:2")
	if d.Request("variables", editor.Object{"variablesReference": 99}, nil) == nil {
		t.Error("a variable that isn't there was shown")
	}
	d.must(d.Request("continue", nil, nil))
}
