package main

import (
	"fmt"
	"image"
	"testing"

	"github.com/prometeu-go/prometeu/internal/testenv/windowtest"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

func TestMain(m *testing.M) { windowtest.Main(m, main) }

func TestWindowLooksLikeATubeAndCapturesStayExact(t *testing.T) {
	const grey, red = 0xA0A0A0, 0xC00000
	desktop := windowtest.Start(t, map[string]string{"scale": "4"})
	desktop.Ask(wire.OpActivate)
	capture := desktop.Frame(func(batch *gfx.Batch) {
		batch.Clear(grey)
		batch.FillRect(40, 20, 40, 40, red)
	})
	if capture[0] != gfx.RGB(grey) {
		t.Errorf("the capture's corner is %#x", capture[0])
	}

	desktop.Await(image.Pt(1280, 720), func(pixels *image.RGBA) error {
		corner, square := pixels.RGBAAt(2, 2), pixels.RGBAAt(240, 160)
		onLine, betweenLines := pixels.RGBAAt(640, 362), pixels.RGBAAt(640, 360)
		switch {
		case square.R < 100 || square.G != 0:
			return fmt.Errorf("the red square is %v", square)
		case corner.G != 0:
			return fmt.Errorf("the corner is %v, and should be beyond the glass", corner)
		case int(onLine.G) < int(betweenLines.G)+20:
			return fmt.Errorf("a scanline is %v, and the gap beside it %v", onLine, betweenLines)
		}
		return nil
	})
}
