package e2e

import (
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/prometeu-go/prometeu/core/shell"
	"github.com/prometeu-go/prometeu/internal/testenv"
	"github.com/prometeu-go/prometeu/internal/testenv/gfxtest"
)

// A pane is a shell in a tmux server of its own.
type pane struct{ *machine }

// fullSize is the terminal that shows each of the game's pixels.
var fullSize = image.Pt(320, 90)

func newPane(m *machine, cells image.Point) pane {
	testenv.Need(m.t, "tmux", "bash")
	p := pane{m}
	p.tmux("new-session", "-d", "-x", strconv.Itoa(cells.X), "-y", strconv.Itoa(cells.Y), "env",
		"PS1=ready> ", "HISTFILE=", "bash", "--norc")
	m.t.Cleanup(func() { p.tmux("kill-server") })
	p.awaitText("ready>")
	return p
}

func (p pane) tmux(args ...string) string {
	p.t.Helper()
	command := exec.Command("tmux", append([]string{"-u", "-f", "/dev/null", "-S", p.path("tmux.socket")}, args...)...)
	command.Dir, command.Env = p.dir, p.env
	output, err := command.CombinedOutput()
	if err != nil {
		p.t.Fatalf("tmux %q: %v\n%s", args, err, output)
	}
	return string(output)
}

func (p pane) enter(line string) { p.tmux("send-keys", line, "Enter") }

// play starts a console, in a script so that the shell goes on after Ctrl-C. After a
// SIGKILL the script waits for the guardian, which would otherwise race the shell for the modes.
func (p pane) play(flags string) {
	p.write("play", `#!/bin/sh
trap : INT
prometeu run --use audio=headless `+flags+`
code=$?
while [ $code = 137 ] && stty -a | grep -q -e -icanon; do sleep 0.05; done
echo exit code $code
`)
	p.enter("./play")
}

func (p pane) status() *shell.Status {
	p.t.Helper()
	var consoles []*shell.Status
	if err := json.Unmarshal([]byte(p.run(0, "ps", "--json").stdout.String()), &consoles); err != nil || len(consoles) != 1 {
		p.t.Fatalf("%d consoles are running (%v)", len(consoles), err)
	}
	return consoles[0]
}

func (p pane) awaitText(want string) (text string) {
	p.t.Helper()
	gfxtest.Eventually(p.t, func() error {
		if text = p.tmux("capture-pane", "-p", "-J"); !strings.Contains(text, want) {
			return fmt.Errorf("the terminal lacks %q:\n%s", want, clip(strings.TrimSpace(text)))
		}
		return nil
	})
	return text
}

// pixels reads the pane's half blocks back as a picture.
func (p pane) pixels(cells image.Point) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, cells.X, 2*cells.Y))
	var at image.Point
	var upper, lower color.RGBA
	for _, piece := range regexp.MustCompile(`\x1b\[[\d;]*m|.|\n`).FindAllString(p.tmux("capture-pane", "-p", "-e", "-N"), -1) {
		switch {
		case piece == "\n":
			at = image.Pt(0, at.Y+2)
		case piece[0] == '\x1b':
			_, _ = fmt.Sscanf(piece, "\x1b[38;2;%d;%d;%dm", &upper.R, &upper.G, &upper.B) // At most one of these matches.
			_, _ = fmt.Sscanf(piece, "\x1b[48;2;%d;%d;%dm", &lower.R, &lower.G, &lower.B)
		default:
			picture.SetRGBA(at.X, at.Y, map[bool]color.RGBA{true: upper, false: lower}[piece == "▀"])
			picture.SetRGBA(at.X, at.Y+1, lower)
			at.X++
		}
	}
	return picture
}

func (p pane) awaitPicture(picture image.Image) {
	p.t.Helper()
	gfxtest.Eventually(p.t, func() error { return gfxtest.CheckEnlarged(p.pixels(fullSize), picture, 1) })
}

// awaitUsable checks that the console ends with a code, and leaves the shell a terminal as it was.
func (p pane) awaitUsable(exitCode int) (text string) {
	p.t.Helper()
	p.awaitText(fmt.Sprintf("exit code %d", exitCode))
	p.enter(`echo "$((6 * 7)) and $(stty -a | grep -ow -e -icanon -e icanon)"`)
	text = p.awaitText("42 and icanon")
	if modes := p.tmux("display", "-p", "#{alternate_on} #{cursor_flag} #{wrap_flag} #{mouse_any_flag}"); modes != "0 1 1 0\n" {
		p.t.Errorf("the alternate screen, the cursor, wrapping and the mouse are %q", modes)
	}
	return text
}

func TestTermShowsTheHeadlessPixelsAndTakesKeys(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	picture := m.stillPicture()
	p := newPane(m, image.Pt(80, 24))
	p.play("still.pbs") // With no display, term is the first that can serve.
	gfxtest.Eventually(t, func() error {
		if disc := p.pixels(image.Pt(80, 24)).RGBAAt(40, 16); disc != (color.RGBA{R: 255, G: 130}) {
			return fmt.Errorf("in a small terminal, the disc is %v", disc)
		}
		return nil
	})
	p.tmux("resize-window", "-x", "320", "-y", "90")
	p.awaitPicture(picture)
	p.tmux("send-keys", "Left", "z", "Enter")
	wantText(t, p.awaitUsable(0), "left down", "a down")
}

func TestTerminalIsUsableHoweverTermEnds(t *testing.T) {
	t.Parallel()
	picture := newMachine(t).stillPicture()
	for name, end := range map[string]func(p pane) (exitCode int){
		"interrupted": func(p pane) int {
			p.tmux("send-keys", "C-c")
			return 130
		},
		"term killed": func(p pane) int {
			signal(p.t, domainOf(p.status(), "gfx").Pid, syscall.SIGKILL)
			eventually(p.t, "the Panic screen", func() bool { return screenColor(p.pixels(fullSize)) == panicColor })
			p.tmux("send-keys", "Escape")
			return 4
		},
		"console killed": func(p pane) int {
			signal(p.t, p.status().Pid, syscall.SIGKILL)
			eventually(p.t, "the shell's screen", func() bool { return p.tmux("display", "-p", "#{alternate_on}") == "0\n" })
			p.enter("clear; echo exit code 137") // The script's own line went to the screen that was just left.
			return 137
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPane(newMachine(t), fullSize)
			p.write("still.pbs", stillGame)
			p.play("still.pbs --use gfx=term")
			p.awaitPicture(picture)
			p.awaitUsable(end(p))
		})
	}
}

func TestTermCanBeCheckedWithNoTerminal(t *testing.T) {
	t.Parallel()
	wantText(t, newMachine(t).run(0, "plugin", "check", "gfx", "term").stdout.String(), "The gfx plugin term passed")
}

func TestGameMovesFromWindowToTerminalAndBack(t *testing.T) {
	t.Parallel()
	d := newDesk(newMachine(t))
	picture := d.stillPicture()
	p := newPane(d.machine, fullSize)
	p.play("still.pbs")
	d.awaitEnlarged(picture, 3)
	d.run(0, "swap", "gfx", "term")
	p.awaitPicture(picture)
	d.run(0, "swap", "gfx", "glfw")
	d.awaitEnlarged(picture, 3)
	d.press("Return")
	p.awaitUsable(0)
}

func TestTermComesBackAfterAStop(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	picture := m.stillPicture()
	p := newPane(m, fullSize)
	p.enter("prometeu run still.pbs --use audio=headless")
	p.awaitPicture(picture)
	pid := p.status().Pid
	for _, stop := range []func(){func() { p.tmux("send-keys", "C-z") }, func() { signal(t, pid, syscall.SIGSTOP) }} {
		stop()
		p.awaitText("Stopped")
		p.enter("clear; fg; echo exit code $?")
		p.awaitPicture(picture)
	}
	p.tmux("send-keys", "Escape") // It arrives only if the terminal is raw again.
	p.awaitUsable(0)
}

func TestGameNeverGoesOnUnseenByItself(t *testing.T) {
	t.Parallel()
	p := newPane(newMachine(t), fullSize)
	p.write("idle.pbs", idleGame)
	p.play("idle.pbs --recover")
	eventually(t, "the console", func() bool { return strings.Contains(p.run(0, "ps").stdout.String(), "term") })
	for kills := 1; kills <= 3; kills++ {
		signal(t, domainOf(p.status(), "gfx").Pid, syscall.SIGKILL)
		eventually(t, "a new gfx plugin", func() bool { return domainOf(p.status(), "gfx").Restarts == kills })
	}
	eventually(t, "the Panic screen", func() bool { return screenColor(p.pixels(fullSize)) == panicColor })
	p.tmux("send-keys", "Escape")
	p.awaitUsable(4)
}
