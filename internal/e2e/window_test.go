package e2e

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/internal/testenv"
	"github.com/prometeu-go/prometeu/internal/testenv/gfxtest"
	"github.com/prometeu-go/prometeu/internal/testenv/xvfb"
)

// stillGame always draws the same picture, and prints what it sees of the input.
const stillGame = `
import { Gfx } from @sdk:gfx;
import { Input } from @sdk:input;
import { Log } from @sdk:log;
import { System } from @sdk:system;

[Frame]
fn frame() -> void {
    for x from 0 until 320 { Gfx.line(x, 0, 319 - x, 179, x * 0x010305 & 0xFFFFFF); }
    Gfx.fill_circle(160, 90, 40, 0xFF8000);
    Gfx.text("Ação!", 140, 85, 0xFFFFFF);
    let pad = Input.pad();
    if pad.a().pressed() { Log.print("a down"); }
    if pad.a().released() { Log.print("a up"); }
    if pad.left().pressed() { Log.print("left down"); }
    if Input.touch().button().pressed() { Log.print("click \{Input.touch().x()} \{Input.touch().y()}"); }
    if pad.start().pressed() { System.quit(); }
}
`

// stillPicture writes stillGame, and returns what a headless run draws.
func (m *machine) stillPicture() image.Image {
	m.write("still.pbs", stillGame)
	m.run(0, "run", "still.pbs", "--headless", "--frames", "2", "--screenshot", "still.png")
	return m.image("still.png")
}

func (d desk) xdotool(format string, args ...any) {
	d.t.Helper()
	if _, err := d.server.Xdotool(strings.Fields(fmt.Sprintf(format, args...))...); err != nil {
		d.t.Fatal(err)
	}
}

func (d desk) awaitEnlarged(picture image.Image, scale int) xvfb.Window {
	d.t.Helper()
	return d.awaitPicture(fmt.Sprint("the headless picture at scale ", scale), func(pixels *image.RGBA) bool {
		return gfxtest.CheckEnlarged(pixels, picture, scale) == nil
	})
}

func TestWindowShowsTheHeadlessPixelsAndTakesInput(t *testing.T) {
	t.Parallel()
	d := newDesk(newMachine(t))
	picture := d.stillPicture()
	c := d.start("run", "still.pbs", "--use", "audio=headless")
	window := d.awaitEnlarged(picture, 3)

	d.xdotool("windowsize %d 1400 900", window.ID)
	d.awaitEnlarged(picture, 4)
	d.xdotool("mousemove %d %d click 1", 60+4*25, 90+4*170)
	c.awaitText("click 25 170\n")
	d.xdotool("mousemove 1599 999 windowfocus --sync %d key --delay 0 Left", window.ID) // a tap shorter than a frame
	c.awaitText("left down\n")
	d.xdotool("keydown z")
	c.awaitText("a down\n")
	d.xdotool("windowfocus %d", d.server.Root())
	c.awaitText("a up\n")

	if err := d.server.AskToClose(window); err != nil {
		t.Fatal(err)
	}
	c.wait(0)
}

func TestSwappedWindowLeavesNoButtonStuck(t *testing.T) {
	t.Parallel()
	d := newDesk(newMachine(t))
	picture := d.stillPicture()
	c := d.start("run", "still.pbs", "--use", "audio=headless")
	d.xdotool("windowfocus --sync %d keydown z", d.awaitEnlarged(picture, 3).ID)
	c.awaitText("a down\n")
	d.run(0, "swap", "gfx", "headless")
	c.awaitText("a up\n")
	d.xdotool("keyup z")
	d.run(0, "swap", "gfx", "glfw", "--set", "gfx.scale=2")
	d.awaitEnlarged(picture, 2)
	d.press("Return")
	c.wait(0)
}

func TestDemoInAWindowIsTheHeadlessRunEnlarged(t *testing.T) {
	t.Parallel()
	d := newDesk(newMachine(t))
	c := d.start("run", "--use", "audio=headless", "--seed", "0", "--unpaced")
	c.awaitFrame(300)
	d.press("F5")
	d.awaitPicture("the headless picture of the frame that it is paused at", func(pixels *image.RGBA) bool {
		d.run(0, "run", "--headless", "--frames", fmt.Sprint(c.awaitFrame(0).Frame), "--screenshot", "headless.png")
		// The console's word that it is paused covers some rows at the edge.
		return gfxtest.CheckEnlargedWithin(image.Rect(0, 3*20, 960, 3*160), pixels, d.image("headless.png"), 3) == nil
	})
	c.interrupt()
}

func TestWithNoDisplayTheNextPluginServes(t *testing.T) {
	t.Parallel()
	needDesktop(t)
	m := newMachine(t)
	m.write("still.pbs", stillGame)
	said := m.run(0, "run", "still.pbs", "--use", "audio=headless", "--frames", "3").stderr.String()
	if strings.Count(said, "there is no display") != 1 || strings.Contains(said, "goroutine") {
		t.Errorf("the console said:\n%s", said)
	}
	wantText(t, m.run(4, "run", "still.pbs", "--use", "gfx=glfw", "--use", "audio=headless").stderr.String(), "no display")
}

// brokenDriver stands in for an OpenGL driver that fails as it loads if it can't read a file, which the sandbox keeps from it.
const brokenDriver = `
#include <fcntl.h>
#include <stdlib.h>
__attribute__((constructor)) static void start(void) { if (open(%q, O_RDONLY) < 0) %s; }
`

func TestWindowOutlivesADriverThatDies(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "gcc")
	for name, c := range map[string]struct{ code, reason string }{
		"crash": {"*(volatile int *)0 = 1", "its driver crashed as it started (segmentation fault)"},
		"abort": {"abort()", "its driver crashed as it started (aborted)"},
		"exit":  {"exit(1)", "its driver ended the process as it started"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(newMachine(t))
			picture := d.stillPicture()
			d.write("driver/broken.c", fmt.Sprintf(brokenDriver, d.path("still.pbs"), c.code))
			d.startProgram("gcc", "-shared", "-fPIC", "-o", "driver/libGLX_broken.so.0", "driver/broken.c").wait(0)
			d.env = append(d.env, "__GLX_VENDOR_LIBRARY_NAME=broken", "LD_LIBRARY_PATH="+d.path("driver"))

			console := d.start("run", "still.pbs", "--use", "audio=headless", "--allow", "gfx=read:driver")
			d.awaitEnlarged(picture, 3)
			console.awaitText(c.reason)
			d.press("Return")
			console.wait(0)
			wantText(t, d.run(0, "doctor", "--allow", "gfx=read:driver").stdout.String(), "ok  gfx glfw", c.reason, "it works unconfined")
		})
	}
}
