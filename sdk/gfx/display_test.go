package gfx_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometeu-go/prometeu/internal/testenv/gfxtest"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

const red, green, blue = 0xFF0000, 0x00FF00, 0x0000FF

// handDisplay finishes showing a frame only when the test takes it.
type handDisplay struct {
	console *gfx.Console
	frames  chan []gfx.Color
	titles  chan string
	closed  chan struct{}
}

func (d *handDisplay) Show(frame *gfx.Frame) error { d.frames <- slices.Clone(frame[:]); return nil }
func (d *handDisplay) SetTitle(title string)       { d.titles <- title }
func (d *handDisplay) Close() error                { close(d.closed); return nil }

func openDisplay(t *testing.T, settings map[string]string) (*handDisplay, *gfxtest.Console) {
	display := &handDisplay{frames: make(chan []gfx.Color), titles: make(chan string, 1), closed: make(chan struct{})}
	console := gfxtest.Open(t, gfx.NewPlugin("hand", func(console *gfx.Console) (gfx.Display, error) {
		display.console = console
		return display, nil
	}), settings)
	return display, console
}

func receive[T any](t *testing.T, channel <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-channel:
	case <-time.After(gfxtest.Patience):
		t.Fatal("nothing came")
	}
	return value
}

func cleared(color int64) func(*gfx.Batch) {
	return func(batch *gfx.Batch) { batch.Clear(color) }
}

func TestStuckDisplaySkipsToTheLatestFrame(t *testing.T) {
	for _, everyFrame := range []string{"false", "true"} {
		display, console := openDisplay(t, map[string]string{"every_frame": everyFrame})
		console.Ask(wire.OpActivate)
		for range 100 {
			console.Frame(cleared(red))
		}
		console.Frame(cleared(green))
		shown := receive(t, display.frames)
		if shown[0] == gfx.RGB(red) {
			shown = receive(t, display.frames)
		}
		if shown[0] != gfx.RGB(green) {
			t.Errorf("with every_frame=%s, the frame after the stuck one is %#x, not the latest", everyFrame, shown[0])
		}
	}
}

// slowDisplay takes until the drawing side can get no further ahead of it.
type slowDisplay chan gfx.Color

func (d slowDisplay) Show(frame *gfx.Frame) error {
	synctest.Wait()
	d <- frame[0]
	return errors.New("an error must not stop the next frame")
}

func TestEveryFrameIsShownOnRequest(t *testing.T) { synctest.Test(t, showEveryFrame) }

func showEveryFrame(t *testing.T) {
	display := make(slowDisplay, 32)
	console := gfxtest.Open(t, gfx.NewPlugin("slow", func(*gfx.Console) (gfx.Display, error) { return display, nil }),
		map[string]string{"every_frame": "true"})
	console.Ask(wire.OpActivate)
	for frame := range int64(cap(display)) {
		console.Frame(cleared(frame << 3))
	}
	console.Conn.Close()
	for frame := range gfx.Color(cap(display)) {
		if shown := receive(t, display); shown != frame {
			t.Fatalf("frame %d was shown in place of %d", shown, frame)
		}
	}
}

func TestStuckDisplayHoldsUpNeitherReleaseNorClose(t *testing.T) {
	display, console := openDisplay(t, nil)
	console.Ask(wire.OpActivate)
	console.Frame(cleared(red))
	console.Ask(wire.OpRelease)
	console.Conn.Close()
	receive(t, display.closed)
}

func TestNothingIsShownUntilActivation(t *testing.T) {
	display, console := openDisplay(t, nil)
	console.Frame(cleared(red))
	console.Frame(cleared(green))
	console.Ask(wire.OpActivate)
	if shown := receive(t, display.frames); shown[0] != gfx.RGB(green) {
		t.Errorf("the first frame shown is %#x", shown[0])
	}
}

func TestOverlayCoversTheLastFinishedFrameButNoCapture(t *testing.T) {
	display, console := openDisplay(t, nil)
	expectShown := func(when string, corner, rest int64) {
		t.Helper()
		if shown := receive(t, display.frames); shown[0] != gfx.RGB(corner) || shown[1] != gfx.RGB(rest) {
			t.Fatalf("%s, the display shows %#x", when, shown[:2])
		}
	}
	console.Ask(wire.OpActivate)
	console.Frame(cleared(red))
	expectShown("at first", red, red)

	overlay := gfx.NewCanvas()
	overlay.Clear(0xFF00FF)
	overlay.Pixel(0, 0, blue)
	console.Command(func(batch *gfx.Batch) {
		batch.Clear(green)
		batch.Overlay([]byte("the wrong size"))
		batch.Overlay(overlay.Frame().Bytes())
	})
	expectShown("in mid-frame", blue, red)
	if capture := console.Frame(func(*gfx.Batch) {}); capture[0] != gfx.RGB(green) {
		t.Errorf("the capture has %#x", capture[0])
	}
	expectShown("after the tick", blue, green)
	display.console.Redraw()
	expectShown("when redrawn", blue, green)
	console.Command(func(batch *gfx.Batch) { batch.Overlay(nil) })
	expectShown("with the overlay removed", green, green)
}

func TestInputIsSentOnChangeAndLetGoOnRelease(t *testing.T) {
	display, console := openDisplay(t, nil)
	display.console.Pad(1, gfx.ButtonSelect)
	console.Ask(wire.OpActivate)
	display.console.Pad(1, gfx.ButtonSelect)
	display.console.Pad(gfx.PadCount, gfx.ButtonA)
	display.console.Pad(0, gfx.ButtonUp|gfx.ButtonA)
	display.console.Pointer(-5, 900, true)
	display.console.Hotkey(gfx.HotkeyPause)
	display.console.Quit()
	console.Ask(wire.OpRelease)
	console.Expect("pad 1 2048", "pad 0 17", "pointer 0 179 1", "hotkey pause", "quit", "pad 0 0", "pad 1 0", "pointer 0 179 0")
}

func TestTitleIsShownAsText(t *testing.T) {
	display, console := openDisplay(t, nil)
	console.Command(func(batch *gfx.Batch) { batch.Title("Ação\x1b[2J\x00\n") })
	if title := receive(t, display.titles); title != `Ação\x1b[2J\x00\n` {
		t.Errorf("the title is %q", title)
	}
}

func TestBadSettingIsRefusedByName(t *testing.T) {
	client := wire.NewClient(plugin.Pipe(gfx.NewPlugin("any", nil)), gfx.Contract())
	defer client.Conn.Close()
	err := client.Greet(wire.Setup{Settings: map[string]string{"every_frame": "often"}})
	if err == nil || !strings.Contains(err.Error(), `every_frame is "often"`) {
		t.Errorf("the error is %v", err)
	}
}
