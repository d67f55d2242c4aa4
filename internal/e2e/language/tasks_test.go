package language

import (
	"errors"
	"fmt"
	"testing"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/internal/pbs"
)

func TestATrapInATaskShowsWhereItStarted(t *testing.T) {
	program, diagnostics := pbs.Compile(pbs.Input{Files: parseCase("", `import { Task } from @core:task;
		fn fall(n: int) -> int { Task.wait(2); return 1 / n; }
		fn script() { fall(0); }
		[Init] fn setup() {
			Task.start(script);
		}`).files})
	if program == nil {
		t.Fatal(diagnostics)
	}
	_, err := play(program, 3)
	const want = "[fall (src/main.pbs:2) script (src/main.pbs:3) a task started in setup (src/main.pbs:5)]"
	if trap, trapped := errors.AsType[*fault.Fault](err); !trapped || fmt.Sprint(trap.Stack) != want {
		t.Errorf("ended with %#v", err)
	}
}
