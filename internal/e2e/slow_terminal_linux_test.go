package e2e

import (
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/prometeu-go/prometeu/internal/testenv/probe"
)

// farTerminal is a terminal at the end of a long line: it takes any amount of output, and answers questions late.
type farTerminal struct {
	probe.Pair
	output lockedBuffer
}

func (f *farTerminal) serve() {
	const roundTrip = 100 * time.Millisecond
	answers := make(chan func(), 1000)
	defer close(answers)
	go func() {
		for answer := range answers {
			answer()
		}
	}()
	var sequence []byte
	chunk := make([]byte, 64<<10)
	for {
		size, err := f.Screen.Read(chunk)
		if err != nil {
			return
		}
		_, _ = f.output.Write(chunk[:size])
		for _, next := range chunk[:size] {
			if next == '\x1b' {
				sequence = sequence[:0]
			}
			sequence = append(sequence, next)
			if answer := map[string]string{"\x1b[5n": "\x1b[0n", "\x1b[c": "\x1b[?1;2c"}[string(sequence)]; answer != "" {
				due := time.Now().Add(roundTrip)
				answers <- func() {
					time.Sleep(time.Until(due))
					_, _ = f.Screen.WriteString(answer)
				}
			}
		}
	}
}

func TestFarTerminalSkipsFramesAndLeavesNothingForTheShell(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("noise.pbs", `import { Gfx } from @sdk:gfx;
import { Random } from @core:random;
[Frame] fn frame() -> void { for y from 0 until 180 { Gfx.line(0, y, 319, Random.int(0, 180), Random.int(0, 0xFFFFFF)); } }`)
	far := &farTerminal{Pair: probe.Terminal(t)}
	if err := unix.IoctlSetWinsize(int(far.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 80}); err != nil {
		t.Fatal(err)
	}
	go far.serve()

	// After the game, the script reads the terminal as a shell would, for longer than any answer takes.
	session := exec.Command("sh", "-c", `prometeu run noise.pbs --use gfx=term --use audio=headless --frames 120 --report report.json
stty -icanon min 0 time 5; cat > unread`)
	session.Dir, session.Env, session.Stdin, session.Stdout, session.Stderr = m.dir, m.env, far.File, far.File, far.File
	session.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	start := time.Now()
	if err := session.Run(); err != nil {
		t.Fatal(err)
	}
	if ended := m.report("report.json"); ended.Outcome != "ok" || ended.Frames != 120 {
		t.Errorf("the report is %+v", ended)
	}
	// Two frames may be on their way in each round trip, and some go before the first answer.
	shown, limit := strings.Count(far.output.String(), "\x1b[?2026h"), 15+int(time.Since(start)/(50*time.Millisecond))
	if shown == 0 || shown > limit {
		t.Errorf("%d frames were sent, want 1 to %d", shown, limit)
	}
	if unread := m.read("unread"); unread != "" {
		t.Errorf("the shell would read %q", unread)
	}
}
