package e2e

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// devicesGame prints what it reads of every device.
const devicesGame = `
import { Input, Key } from @sdk:input;
import { Log } from @sdk:log;

[Frame]
fn frame() {
    let mouse = Input.mouse();
    if Input.key(Key.P).pressed() { Log.print("p down"); }
    if Input.key(Key.Escape).released() { Log.print("escape up"); }
    if Input.key(Key.LeftShift).pressed() { Log.print("shift down"); }
    if Input.typed() != "" { Log.print("typed \{Input.typed()}"); }
    if mouse.right().pressed() { Log.print("right at \{mouse.x()} \{mouse.y()}"); }
    if mouse.wheel() != 0 { Log.print("wheel \{mouse.wheel()}"); }
    if Input.pad().a().pressed() { Log.print("first a"); }
    if Input.pad(1).a().pressed() { Log.print("second a \{Input.pad(1).connected()} \{Input.pad(1).left_x()} \{Input.pad(2).connected()}"); }
}
`

func TestEveryDeviceIsScriptedAndReplayed(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("game.pbs", devicesGame)
	m.write("input", "1 key:p key:escape type:\"żó #1\"\n2 pad1:a pad1:left_x=-1 mouse:10,20 mouse:right wheel:-2\n3 a\n")
	const want = "p down\ntyped żó #1\nescape up\nright at 10 20\nwheel -2\nsecond a true -1.0 false\nfirst a\n"
	for _, args := range [][]string{{"--input=input", "--record=r.replay", "--frames=5"}, {"--replay=r.replay"}} {
		if got := m.run(0, append([]string{"run", "game.pbs", "--headless"}, args...)...).stdout.String(); got != want {
			t.Errorf("with %v the game read:\n%s", args, got)
		}
	}
}

func TestEachKeyHasItsName(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	var game, script, want strings.Builder
	for frame, key := range gfx.Keys {
		name := ""
		for word := range strings.SplitSeq(string(key), "_") {
			name += strings.ToUpper(word[:1]) + word[1:]
		}
		fmt.Fprintf(&game, "if Input.key(Key.%s).pressed() { Log.print(%q); }\n", name, key)
		fmt.Fprintf(&script, "%d key:%s\n", frame, key)
		fmt.Fprintln(&want, key)
	}
	m.write("game.pbs", "import { Input, Key } from @sdk:input;\nimport { Log } from @sdk:log;\n[Frame]\nfn frame() {\n"+game.String()+"}\n")
	m.write("input", script.String())
	if got := m.run(0, "run", "game.pbs", "--headless", "--input=input", "--frames=128").stdout.String(); got != want.String() {
		t.Errorf("the game read:\n%s", got)
	}
}

func TestWindowGivesAGameTheKeyboardAndTheMouse(t *testing.T) {
	t.Parallel()
	d := newDesk(newMachine(t))
	d.write("game.pbs", devicesGame)
	d.write("pads.txt", "not a mapping\n")
	d.write("keys.toml", "[input]\ngamepad_mappings = ['pads.txt']\n[input.pad0]\na = ['space']\n")
	c := d.start("run", "game.pbs", "--use=audio=headless", "--config=keys.toml")
	c.awaitFrame(2)
	window := d.awaitPicture("a window", func(*image.RGBA) bool { return true })
	d.xdotool("windowfocus --sync %d", window.ID)
	for _, step := range [][2]string{
		{"key p", "p down\n"}, {"key Escape", "escape up\n"}, {"key shift+1", "shift down\n"}, {"", "typed !\n"},
		{"key space", "first a\n"}, {"key g", "second a true 0.0 false\n"},
		{fmt.Sprintf("mousemove --window %d 30 60 click 3", window.ID), "right at 10 20\n"}, {"click 5", "wheel -1\n"},
	} {
		if step[0] != "" {
			d.xdotool("%s", step[0])
		}
		c.awaitText(step[1])
	}
	d.press("F5")
	eventually(t, "the function key to pause", c.standsStill)
	c.interrupt()
}
