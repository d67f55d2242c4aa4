package gfx

import (
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// Display shows finished frames somewhere. It may also be a [Titled], an [Iconed], a [plugin.Device]
// and an [io.Closer]. Their methods are called on another goroutine than Show, and
// Release and Close may come in the middle of a Show that is slow.
type Display interface {
	// Show shows a frame, with the console's overlay on it. The frame is valid until Show
	// returns. Show is always called on the same goroutine, and only while the plugin is
	// active. It may take as long as it likes: frames are skipped, and the game goes on.
	// An error is logged, and the next frame is tried.
	Show(frame *Frame) error
}

// Titled is a [Display] that has a place for the game's name.
type Titled interface {
	// SetTitle is given one line of printable text, and must not block.
	SetTitle(title string)
}

const everyFrameSetting = "every_frame"

// NewPlugin makes a gfx plugin that draws with the reference rasterizer, and shows its frames
// on the display that open returns. A nil display shows nothing. An error from open means that
// the plugin can't serve here. The settings are the keys of [Console.Settings] that the display reads.
func NewPlugin(name string, open func(*Console) (Display, error), settings ...string) plugin.Plugin {
	openDomain := func(session *plugin.Session) (plugin.Handler, error) {
		console := newConsole(session)
		var err error
		if console.presenter.everyFrame, err = console.Switch(everyFrameSetting, false); err != nil {
			return plugin.Handler{}, err
		}
		display, err := open(console)
		if err != nil {
			return plugin.Handler{}, err
		}
		d := &domain{Canvas: NewCanvas(), console: console, display: display}
		d.Odd = session.Odd
		if display != nil {
			go console.presenter.run(display, session)
		}
		return Bind(d), nil
	}
	return plugin.Plugin{Name: name, Settings: append([]string{everyFrameSetting}, settings...), Open: openDomain}
}

// Switch reads a setting that is true or false.
func (c *Console) Switch(key string, unset bool) (bool, error) {
	text, isSet := c.Settings[key]
	if !isSet {
		return unset, nil
	}
	on, err := strconv.ParseBool(text)
	if err != nil {
		return false, fmt.Errorf("the setting %s is %q, and must be true or false", key, text)
	}
	return on, nil
}

// domain adds the console's own calls to a canvas, which makes it the whole gfx domain.
type domain struct {
	*Canvas
	console *Console
	display Display
}

func (d *domain) Tick(_ int64, capture bool) (pixels []byte) {
	if capture || d.display != nil {
		finished := d.console.presenter.submit(d.Frame())
		if capture {
			pixels = finished.Bytes()
		}
	}
	d.StartFrame()
	return pixels
}

func (d *domain) Feed(pixels []byte) {
	if len(pixels) == FrameSize {
		copy(d.Frame().Bytes(), pixels)
	}
}

func (d *domain) Overlay(pixels []byte) {
	if len(pixels) == 0 {
		d.console.presenter.setOverlay(nil)
	} else if overlay, err := DecodeFrame(pixels); err != nil {
		d.odd("overlay", "an overlay was ignored: %v", err)
	} else {
		d.console.presenter.setOverlay(overlay)
	}
}

func (d *domain) Title(text string) {
	if titled, is := d.display.(Titled); is {
		titled.SetTitle(wire.PrintableLine(text))
	}
}

// GamepadMapper is a [Display] that can learn more gamepads.
type GamepadMapper interface {
	// MapGamepads is given lines of SDL's gamecontrollerdb.txt, and must not block.
	MapGamepads(lines string)
}

func (d *domain) GamepadMappings(lines string) {
	if mapper, is := d.display.(GamepadMapper); is {
		mapper.MapGamepads(lines)
	}
}

func (d *domain) Shown() (pixels []byte, problem string) {
	if d.display == nil {
		return nil, ""
	}
	witness := make(chan showing, 1)
	d.console.presenter.change(func() { d.console.presenter.witness = witness })
	select {
	case shown := <-witness:
		if shown.err != nil {
			problem = shown.err.Error()
		}
		return shown.pixels, problem
	case <-time.After(6 * stuckTimeout):
		return nil, "it showed no frame in three seconds"
	}
}

func (d *domain) Activate() error {
	if device, is := d.display.(plugin.Device); is {
		if err := device.Activate(); err != nil {
			return err
		}
	}
	d.console.presenter.setActive(d.display != nil)
	d.console.setActive(true)
	return nil
}

func (d *domain) Release() {
	d.console.setActive(false)
	d.console.presenter.setActive(false)
	if device, is := d.display.(plugin.Device); is {
		device.Release()
	}
}

func (d *domain) Close() error {
	d.console.presenter.stop()
	if closer, is := d.display.(io.Closer); is {
		return closer.Close()
	}
	return nil
}
