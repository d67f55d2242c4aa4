// Package term is the gfx plugin that plays a game in a terminal, over SSH too.
//
// Each cell is a half block in true colour, which makes it two pixels. The picture is
// fitted to the terminal, and only the cells that changed are sent.
//
// The console owns the terminal, and puts it right again however this plugin ends. The plugin
// has two pipes to it, and learns its size from reports that the console mixes into the input.
package term

import (
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"strconv"
	"sync"
	"time"

	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// holdSetting is how many milliseconds a key stays down, in a terminal that doesn't say when it comes up.
const holdSetting = "hold_ms"

// Plugin returns the plugin.
func Plugin() plugin.Plugin {
	return newPlugin(func() (io.Reader, io.Writer, error) {
		var in, out uintptr
		if _, err := fmt.Sscanf(os.Getenv("PROMETEU_TERMINAL"), "%d,%d", &in, &out); err != nil {
			return nil, nil, errors.New("there is no terminal")
		}
		return os.NewFile(in, "terminal input"), os.NewFile(out, "terminal output"), nil
	})
}

func newPlugin(connect func() (io.Reader, io.Writer, error)) plugin.Plugin {
	return gfx.NewPlugin("term", func(console *gfx.Console) (gfx.Display, error) {
		hold := defaultHold
		if setting, isSet := console.Settings[holdSetting]; isSet {
			milliseconds, err := strconv.ParseUint(setting, 10, 16)
			if err != nil {
				return nil, fmt.Errorf("the setting %s is %q, and must be a number of milliseconds", holdSetting, setting)
			}
			hold = time.Duration(milliseconds) * time.Millisecond
		}
		in, out, err := connect()
		if err != nil {
			return nil, err
		}
		t := &terminal{console: console, link: newLink(out), keyboard: newKeyboard(hold, console.Key)}
		go t.listen(in)
		return t, nil
	}, holdSetting)
}

// terminal is the plugin's [gfx.Display].
type terminal struct {
	console *gfx.Console
	link    *link

	// These belong to the goroutine that listens.
	keyboard    *keyboard
	pointerDown bool

	// mutex guards the screen pointer, which the goroutine that reads the terminal replaces while another shows frames.
	mutex sync.Mutex
	// screen is nil until the size is known, and is replaced whenever all must be drawn anew.
	screen *screen
}

func (t *terminal) currentScreen() *screen {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.screen
}

func (t *terminal) startAfresh(cells image.Point) {
	fresh := newScreen(cells)
	t.mutex.Lock()
	t.screen = fresh
	t.mutex.Unlock()
	t.console.Redraw()
}

// Show implements [gfx.Display].
func (t *terminal) Show(frame *gfx.Frame) error {
	if screen := t.currentScreen(); screen != nil {
		return t.link.send(screen.update(frame))
	}
	return nil
}
