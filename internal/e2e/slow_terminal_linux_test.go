package e2e

import (
	"bufio"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/prometeu-go/prometeu/internal/testenv/probe"
)

// farTerminal is a terminal at the end of a long line: it takes any amount of output, and answers questions late.
// Its clock is the game, which prints a line in each frame, so a busy machine doesn't change how late that is.
type farTerminal struct {
	probe.Pair
	output lockedBuffer

	lock    sync.Mutex // guards pending, and so keeps the answers in order
	pending string
}

const (
	framesPerRoundTrip = 6
	// shellQuestion is the script's, and its answer ends the line that the script reads.
	shellQuestion = "\x1b[6n"
)

func (f *farTerminal) serve() {
	const statusQuestion = "\x1b[5n"
	answers := map[string]string{statusQuestion: "\x1b[0n", "\x1b[c": "\x1b[?1;2c", shellQuestion: "\n"}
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
			if answer := answers[string(sequence)]; answer != "" {
				f.lock.Lock()
				f.pending += answer
				f.lock.Unlock()
				// The other questions come after the last frame, when the clock has stopped.
				if string(sequence) != statusQuestion {
					f.deliver()
				}
			}
		}
	}
}

func (f *farTerminal) deliver() {
	f.lock.Lock()
	defer f.lock.Unlock()
	_, _ = f.Screen.WriteString(f.pending)
	f.pending = ""
}

func TestFarTerminalSkipsFramesAndLeavesNothingForTheShell(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("noise.pbs", `import { Gfx } from @sdk:gfx;
import { Log } from @sdk:log;
import { Random } from @core:random;
[Frame] fn frame() -> void {
    for y from 0 until 180 { Gfx.line(0, y, 319, Random.int(0, 180), Random.int(0, 0xFFFFFF)); }
    Log.print("frame");
}`)
	far := &farTerminal{Pair: probe.Terminal(t)}
	if err := unix.IoctlSetWinsize(int(far.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 80}); err != nil {
		t.Fatal(err)
	}
	go far.serve()

	// After the game, the script reads the terminal as a shell would, up to the answer to a last question.
	session := exec.Command("sh", "-c", `prometeu run noise.pbs --use gfx=term --use audio=headless --frames 120 --report report.json
printf '\033[6n' >&2; head -n 1 > unread`)
	session.Dir, session.Env, session.Stdin, session.Stderr = m.dir, m.env, far.File, far.File
	session.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	printed, err := session.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := session.Start(); err != nil {
		t.Fatal(err)
	}
	frames := 0
	for lines := bufio.NewScanner(printed); lines.Scan(); {
		if frames++; frames%framesPerRoundTrip == 0 && frames < 120 {
			far.deliver()
		}
	}
	if err := session.Wait(); err != nil {
		t.Fatal(err)
	}
	if ended := m.report("report.json"); ended.Outcome != "ok" || ended.Frames != 120 {
		t.Errorf("the report is %+v", ended)
	}
	// Two frames may be on their way in each round trip, and some go before the first answer.
	shown, limit := strings.Count(far.output.String(), "\x1b[?2026h"), 15+2*frames/framesPerRoundTrip
	if shown == 0 || shown > limit {
		t.Errorf("%d frames were sent, want 1 to %d", shown, limit)
	}
	if unread := m.read("unread"); unread != "\n" {
		t.Errorf("the shell would read %q", unread)
	}
}
