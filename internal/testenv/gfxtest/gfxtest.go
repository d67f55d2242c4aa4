// Package gfxtest plays the console's part for a gfx plugin under test.
package gfxtest

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometeu-go/prometeu/internal/testenv"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// Patience is how long a test waits for something that should take a moment.
const Patience = 30 * time.Second

// Console talks to one plugin, and ends the test on any error.
type Console struct {
	*wire.Client
	t       testing.TB
	events  []string
	skipped string
}

// Open serves a plugin in this process, and greets it.
func Open(t testing.TB, p plugin.Plugin, settings map[string]string) *Console {
	t.Helper()
	client := wire.NewClient(plugin.Pipe(p), gfx.Contract())
	t.Cleanup(client.Conn.Close)
	if err := client.Greet(wire.Setup{Settings: settings, LogLevel: "error"}); err != nil {
		t.Fatal(err)
	}
	return Over(t, client)
}

// Over talks to a plugin that has been greeted.
func Over(t testing.TB, client *wire.Client) *Console {
	c := &Console{Client: client, t: t}
	c.Deadline = Patience
	c.OnEvent = func(event wire.Effect) {
		text := event.Name
		for _, arg := range event.Args {
			if arg.Kind == wire.KindStr {
				text += " " + string(arg.Bytes)
			} else {
				text += fmt.Sprint(" ", arg.Int)
			}
		}
		c.events = append(c.events, text)
	}
	return c
}

// Ask makes a request that has no arguments, such as [wire.OpActivate].
func (c *Console) Ask(op wire.Op) {
	c.t.Helper()
	c.must(c.Do(&wire.Request{Op: op}))
}

// Command sends commands, and doesn't end the frame.
func (c *Console) Command(fill func(*gfx.Batch)) {
	c.t.Helper()
	var batch gfx.Batch
	fill(&batch)
	c.must(c.Do(&wire.Request{Op: wire.OpCall, Call: wire.NoQuery, Data: batch}))
}

// Frame draws a frame and ends it, and returns its capture.
func (c *Console) Frame(fill func(*gfx.Batch)) *gfx.Frame {
	c.t.Helper()
	c.Command(fill)
	frame, err := gfx.DecodeFrame(c.must(c.Query(nil, "tick", wire.Int(0), wire.Bool(true))).Results[0].Bytes)
	if err != nil {
		c.t.Fatal(err)
	}
	return frame
}

// SkipEvents drops all events of a name, past and future.
func (c *Console) SkipEvents(name string) { c.skipped = name + " " }

// Expect takes the next events, each written as its name and arguments: "pad 0 16".
func (c *Console) Expect(want ...string) {
	c.t.Helper()
	for start := time.Now(); time.Since(start) < Patience; c.must(c.Poll(nil, 10*time.Millisecond)) {
		c.events = slices.DeleteFunc(c.events, func(event string) bool { return c.skipped != "" && strings.HasPrefix(event, c.skipped) })
		if len(c.events) >= len(want) {
			break
		}
	}
	if len(c.events) < len(want) || !slices.Equal(c.events[:len(want)], want) {
		c.t.Fatalf("the events are %q, want %q", c.events, want)
	}
	c.events = c.events[len(want):]
}

func (c *Console) must(reply *wire.Reply, err error) *wire.Reply {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
	return reply
}

// Eventually waits until check finds nothing wrong.
func Eventually(t testing.TB, check func() error) {
	t.Helper()
	testenv.Await(t, Patience, check)
}

// CheckEnlarged checks that a window shows a 320 x 180 picture exactly: at a scale, centred, on black.
func CheckEnlarged(window *image.RGBA, picture image.Image, scale int) error {
	return CheckEnlargedWithin(window.Bounds(), window, picture, scale)
}

// CheckEnlargedWithin is [CheckEnlarged] for a region of the window.
func CheckEnlargedWithin(region image.Rectangle, window *image.RGBA, picture image.Image, scale int) error {
	size := window.Bounds().Size()
	part := image.Rect(0, 0, gfx.Width*scale, gfx.Height*scale)
	part = part.Add(size.Sub(part.Max).Div(2))
	for y := region.Min.Y; y < region.Max.Y; y++ {
		for x := region.Min.X; x < region.Max.X; x++ {
			var want [3]uint32
			if image.Pt(x, y).In(part) {
				want[0], want[1], want[2], _ = picture.At((x-part.Min.X)/scale, (y-part.Min.Y)/scale).RGBA()
			}
			if red, green, blue, _ := window.RGBAAt(x, y).RGBA(); [3]uint32{red, green, blue} != want {
				return fmt.Errorf("in a window of %v, (%d, %d) is %04x, want %04x", size, x, y, [3]uint32{red, green, blue}, want)
			}
		}
	}
	return nil
}
