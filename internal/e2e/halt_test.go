package e2e

import (
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/prometeu-go/prometeu/core/shell"
	"github.com/prometeu-go/prometeu/internal/testenv/gfxtest"
	"github.com/prometeu-go/prometeu/internal/testenv/xvfb"
	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// The backgrounds of the two crash screens, and of the games below.
var trapColor, panicColor, green, blue = gfx.RGB(0x181C38), gfx.RGB(0x301018), gfx.RGB(0x00FF00), gfx.RGB(0x0000FF)

// screenColor reads a screen, at any scale, at a place that the console's own text never reaches.
func screenColor(screen image.Image) gfx.Color {
	r, g, b, _ := screen.At(screen.Bounds().Dx()/160, screen.Bounds().Dy()/2).RGBA()
	return gfx.RGB(int64(r>>8<<16 | g>>8<<8 | b>>8))
}

// A desk is a machine with a display.
type desk struct {
	*machine
	server *xvfb.Server
}

func newDesk(m *machine) desk {
	needDesktop(m.t)
	server := xvfb.New(m.t)
	m.env = append(m.env, server.Env()...)
	return desk{m, server}
}

func (d desk) awaitPicture(what string, met func(*image.RGBA) bool) (window xvfb.Window) {
	d.t.Helper()
	eventually(d.t, what, func() bool {
		shown, picture, err := d.server.OnlyWindow()
		window = shown
		return err == nil && met(picture)
	})
	return window
}

func (d desk) awaitColor(want gfx.Color) xvfb.Window {
	d.t.Helper()
	return d.awaitPicture("a colour in the window", func(picture *image.RGBA) bool { return screenColor(picture) == want })
}

func (d desk) press(key string) {
	d.t.Helper()
	window := d.awaitPicture("a window", func(*image.RGBA) bool { return true })
	if _, err := d.server.Xdotool("windowfocus", "--sync", fmt.Sprint(window.ID), "key", key); err != nil {
		d.t.Fatal(err)
	}
}

func TestTrapScreenRestartsOrQuitsAndLeavesAReplay(t *testing.T) {
	t.Parallel()
	d := newDesk(newMachine(t))
	d.write("game.pbs", `import { Gfx } from @sdk:gfx;
import { Input } from @sdk:input;
import { Log } from @sdk:log;
import { Random } from @core:random;
[Init]
fn start() { Log.print("booted"); }
[Frame]
fn frame() {
    Gfx.clear(0x00FF00);
    Gfx.pixel(Random.int(100, 300), 9, 0);
    assert(!Input.pad().a().pressed(), "you pressed A");
}`)
	c := d.start("run", "game.pbs", "--use", "audio=headless", "--data-dir", "data", "--screenshot", "end.png")
	var shown *image.RGBA
	for _, answer := range []string{"Return", "Escape"} {
		d.awaitColor(green)
		d.press("z")
		d.awaitColor(trapColor)
		shown = nil
		d.awaitPicture("a steady screen", func(picture *image.RGBA) (steady bool) {
			steady, shown = shown != nil && slices.Equal(shown.Pix, picture.Pix), picture
			return steady
		})
		d.press(answer)
	}
	c.wait(3)
	if err := gfxtest.CheckEnlarged(shown, d.image("end.png"), 3); err != nil {
		t.Errorf("the Trap screen isn't the one that the report gives: %v", err)
	}
	replays, _ := filepath.Glob(d.path("data/crashes/*.replay"))
	reports, _ := filepath.Glob(d.path("data/crashes/*.json"))
	if c.stdout.String() != "booted\nbooted\n" || len(replays) != 2 || len(reports) != 2 {
		t.Fatalf("output %q, replays %v, reports %v", c.stdout.String(), replays, reports)
	}
	wantText(t, d.run(3, "run", "game.pbs", "--headless", "--replay", replays[1]).stderr.String(), "you pressed A")
}

func TestPanicScreenResumesFromTheSameFrame(t *testing.T) {
	t.Parallel()
	d := newDesk(newBusyMachine(t))
	c := d.start(append(slices.DeleteFunc(observed("halted"), func(arg string) bool {
		return arg == "--headless"
	}), "--seed", "0", "--use", "audio=headless")...)
	for _, domain := range []string{"fs", "gfx", "assets"} {
		signal(t, domainOf(c.awaitMoreFrames(10), domain).Pid, syscall.SIGKILL)
		d.awaitColor(panicColor)
		if !c.standsStill() {
			t.Errorf("the game went on behind the Panic screen of %s", domain)
		}
		if domain == "assets" {
			d.run(0, "swap", "assets", "default")
		} else {
			d.press("Return")
		}
	}
	c.awaitMoreFrames(10)
	stopBusy(c, "halted")
	wantSameAsCalm(d.machine, "halted", c)
	if r := d.report("halted.json"); r.Outcome != "ok" || len(r.Faults) != 3 {
		t.Errorf("report: %s", d.read("halted.json"))
	}
}

func TestAuthorsKeysAndReload(t *testing.T) {
	t.Parallel()
	d := newDesk(newMachine(t))
	game := "import { Gfx } from @sdk:gfx;\n[Frame]\nfn frame() { Gfx.clear(0x00FF00); }\n"
	d.write("game.pbs", game)
	c := d.start("run", "game.pbs", "--watch", "--use", "audio=headless", "--data-dir", "data", "--stats")
	window := d.awaitColor(green)
	covered := func(across, down int) func(*image.RGBA) bool {
		return func(picture *image.RGBA) bool {
			return picture.RGBAAt(picture.Rect.Dx()*across/320, picture.Rect.Dy()*down/180).G < 200
		}
	}

	d.press("p")
	d.awaitPicture("the word Paused", covered(316, 2))
	paused := c.awaitFrame(0).Frame
	d.press("n")
	c.await("one step", func(s *shell.Status) bool { return s.Frame == paused+1 })
	d.press("F3")
	d.awaitPicture("the costs", covered(2, 2))
	d.press("F7")
	c.awaitText(".png")
	d.press("F8")
	c.awaitText(".gif")
	shots, _ := filepath.Glob(d.path("data/captures/*.png"))
	if len(shots) != 1 || covered(2, 2)(d.image(strings.TrimPrefix(shots[0], d.dir)).(*image.RGBA)) {
		t.Errorf("the screenshots %v should be one, without the overlay", shots)
	}
	if now := c.awaitFrame(0).Frame; now != paused+1 {
		t.Errorf("one step from frame %d led to %d", paused, now)
	}
	d.run(0, "swap", "gfx", "glfw")
	window = d.awaitColor(green) // the paused picture, which this window never drew
	d.press("p")

	d.write("game.pbs", strings.Replace(game, "clear", "claer", 1))
	d.awaitPicture("the compile error", covered(2, 178))
	c.awaitMoreFrames(5)
	d.write("game.pbs", strings.Replace(game, "00FF00", "0000FF", 1))
	if reloaded := d.awaitColor(blue); reloaded.ID != window.ID {
		t.Error("the reload opened another window")
	}
	if err := d.server.AskToClose(window); err != nil {
		t.Fatal(err)
	}
	c.wait(0)
	wantText(t, c.stderr.String(), "claer", "A mean frame", "cycles", "gfx")
}
