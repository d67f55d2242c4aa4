//go:build cgo && linux

package main

import (
	"fmt"
	"image"
	"strings"
	"syscall"
	"testing"

	"github.com/prometeu-go/prometeu/internal/testenv/gfxtest"
	"github.com/prometeu-go/prometeu/internal/testenv/windowtest"
	"github.com/prometeu-go/prometeu/internal/testenv/xvfb"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

func TestMain(m *testing.M) { windowtest.Main(m, main) }

var firstSize = image.Pt(960, 540)

// colorful paints each pixel in a colour of its own.
func colorful(batch *gfx.Batch) {
	for i := range int64(gfx.Width * gfx.Height) {
		color := i * 40503 & 0xFFFF
		batch.Pixel(i%gfx.Width, i/gfx.Width, color>>11<<19|color>>5&63<<10|color&31<<3)
	}
}

func enlarged(frame *gfx.Frame, scale int) func(*image.RGBA) error {
	return func(pixels *image.RGBA) error { return gfxtest.CheckEnlarged(pixels, frame, scale) }
}

func showing(t *testing.T, settings map[string]string) (*windowtest.Desktop, *gfx.Frame, xvfb.Window) {
	desktop := windowtest.Start(t, settings)
	desktop.Ask(wire.OpActivate)
	frame := desktop.Frame(colorful)
	return desktop, frame, desktop.Await(firstSize, enlarged(frame, 3))
}

func TestWindowShowsExactPixelsAtAnySize(t *testing.T) {
	for _, openGL := range []string{"true", "false"} {
		t.Run("opengl="+openGL, func(t *testing.T) {
			desktop, frame, window := showing(t, map[string]string{"opengl": openGL})
			// No further frame comes, as in a paused game.
			for size, scale := range map[image.Point]int{{1440, 810}: 4, {701, 995}: 2, {333, 181}: 1, {200, 100}: 1} {
				desktop.Xdotool("windowsize %d %d %d", window.ID, size.X, size.Y)
				desktop.Await(size, enlarged(frame, scale))
			}
		})
	}
}

func TestWindowShowsOnlyWhileActive(t *testing.T) {
	desktop := windowtest.Start(t, map[string]string{"scale": "2"})
	noWindow := func() error {
		if windows, err := desktop.Server.Windows(); err != nil || len(windows) > 0 {
			return fmt.Errorf("the windows are %v (%v)", windows, err)
		}
		return nil
	}
	desktop.Command(func(batch *gfx.Batch) { batch.Title("Lamplighter") })
	for range 2 {
		frame := desktop.Frame(colorful)
		gfxtest.Eventually(t, noWindow)
		desktop.Ask(wire.OpActivate)
		window := desktop.Await(image.Pt(640, 360), enlarged(frame, 2))
		if title := desktop.Xdotool("getwindowname %d", window.ID); title != "Lamplighter" {
			t.Errorf("the title is %q", title)
		}
		desktop.Ask(wire.OpRelease)
	}
}

func TestFramesGoOnWhileTheDisplayIsFrozen(t *testing.T) {
	for _, openGL := range []string{"true", "false"} {
		desktop, _, _ := showing(t, map[string]string{"opengl": openGL})
		if err := desktop.Server.Signal(syscall.SIGSTOP); err != nil {
			t.Fatal(err)
		}
		thaw := func() { _ = desktop.Server.Signal(syscall.SIGCONT) } // If that fails, so does the wait below.
		t.Cleanup(thaw)
		var last *gfx.Frame
		for frame := range int64(200) {
			last = desktop.Frame(func(batch *gfx.Batch) { batch.Clear(frame << 16) })
		}
		thaw()
		desktop.Await(firstSize, enlarged(last, 3))
	}
}

func TestFullscreenAndBack(t *testing.T) {
	desktop, frame, window := showing(t, nil)
	desktop.Xdotool("windowfocus --sync %d key F11", window.ID)
	desktop.Await(image.Pt(xvfb.ScreenWidth, xvfb.ScreenHeight), enlarged(frame, 5))
	desktop.Xdotool("key alt+Return")
	desktop.Await(firstSize, enlarged(frame, 3))
}

func TestKeysAreSentByNameWithTheirText(t *testing.T) {
	desktop, _, window := showing(t, nil)
	desktop.Xdotool("windowfocus --sync %d", window.ID)
	desktop.SkipEvents("pointer")
	for _, key := range strings.Fields("Up Down Left Right BackSpace Escape F3 F5 F6 F7 F8") {
		desktop.Xdotool("key %s", key)
		desktop.Expect("key "+strings.ToLower(key)+" 1 0", "key "+strings.ToLower(key)+" 0 0")
	}
	for _, key := range strings.Fields("z x a s q w p n") {
		desktop.Xdotool("key %s", key)
		desktop.Expect("key "+key+" 1 0", "text "+key, "key "+key+" 0 0")
	}
	desktop.Xdotool("key Return")
	desktop.Expect("key enter 1 0", "key enter 0 0")
	if err := desktop.Server.AskToClose(window); err != nil {
		t.Fatal(err)
	}
	desktop.Expect("quit")
}

func TestNoButtonSticks(t *testing.T) {
	desktop, _, window := showing(t, nil)
	desktop.SkipEvents("pointer")
	desktop.Xdotool("mousemove 1500 900 windowfocus --sync %d keydown z", window.ID)
	desktop.Expect("key z 1 0", "text z")
	desktop.Xdotool("windowfocus %d", desktop.Server.Root())
	desktop.Expect("key z 0 0")

	desktop.Xdotool("keyup z windowfocus --sync %d keydown x", window.ID)
	desktop.Expect("key x 1 0", "text x")
	desktop.Ask(wire.OpRelease)
	desktop.Expect("key x 0 0")
}

func TestPointerMapsToTheGamesPixels(t *testing.T) {
	desktop := windowtest.Start(t, nil)
	desktop.Xdotool("mousemove 1599 999")
	desktop.Ask(wire.OpActivate)
	frame := desktop.Frame(colorful)
	desktop.Xdotool("windowsize %d 1440 810", desktop.Await(firstSize, enlarged(frame, 3)).ID)
	desktop.Await(image.Pt(1440, 810), enlarged(frame, 4))

	const left, top = 80, 45
	desktop.Xdotool("mousemove %d %d click 1", left+4*100+3, top+4*50)
	desktop.Expect("pointer 100 50 0", "pointer 100 50 1", "pointer 100 50 0")
	desktop.Xdotool("mousemove 1439 0")
	desktop.Expect("pointer 319 0 0")
}

func TestWhatCannotServeSaysWhyInOneLine(t *testing.T) {
	server := xvfb.New(t)
	for _, c := range []struct{ display, authority, scale, want string }{
		{"", "", "", "there is no display"},
		{server.Display, server.Authority + ".missing", "", fmt.Sprintf("the display %q can't be opened", server.Display)},
		{server.Display, server.Authority, "1.5", `the setting scale is "1.5"`},
	} {
		t.Setenv("DISPLAY", c.display)
		t.Setenv("XAUTHORITY", c.authority)
		_, err := windowtest.Launch(t, map[string]string{"scale": c.scale})
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("the error is %q, want %q", err, c.want)
		}
	}
}
