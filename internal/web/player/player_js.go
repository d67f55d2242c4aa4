package player

import (
	"bytes"
	"context"
	"fmt"
	"runtime/debug"
	"strconv"
	"syscall/js"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/prometeu-go/prometeu/core/capture"
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/host/inprocess"
	"github.com/prometeu-go/prometeu/core/session"
	"github.com/prometeu-go/prometeu/core/shell"
	"github.com/prometeu-go/prometeu/core/state"
	"github.com/prometeu-go/prometeu/core/vm"
	"github.com/prometeu-go/prometeu/internal/reference"
	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// savesVersion is that of the way saves lie in the browser's storage: "prometeu/1/APP_ID/PATH", in Base64.
const savesVersion = 1

// A player runs one game at a time for a page. A page has one thread, so its callbacks need no lock.
type player struct {
	page  page
	pacer pacer
	shell *shell.Shell
	input *gfx.Console
}

// Serve gives the page its console, and never returns.
func Serve() {
	// The game's memory is one object of over a gigabyte, nearly all untouched. As a share of that, this is about 20 MiB of garbage.
	debug.SetGCPercent(2)
	p := &player{page: page{js.Global().Get("prometeuPage")}}
	p.page.Call("connect", map[string]any{
		"play": callback(func(args []js.Value) { go p.playAndReport(args[0], args[1], args[2]) }),
		"refresh": p.whilePlaying(func(args []js.Value) {
			p.pacer.refresh(time.Duration(args[0].Float() * float64(time.Millisecond)))
			p.shell.Wake()
		}),
		"pad":     p.whilePlaying(func(args []js.Value) { p.input.Pad(args[0].Int(), gfx.Buttons(args[1].Int())) }),
		"pointer": p.whilePlaying(func(args []js.Value) { p.input.Pointer(args[0].Int(), args[1].Int(), args[2].Bool()) }),
		"gamepad": p.whilePlaying(func(args []js.Value) { p.input.Gamepad(args[0].Int(), gamepadOf(args[1])) }),
		"mouse": p.whilePlaying(func(args []js.Value) {
			p.input.Mouse(gfx.MouseRight, args[0].Bool())
			p.input.Mouse(gfx.MouseMiddle, args[1].Bool())
		}),
		"wheel":       p.whilePlaying(func(args []js.Value) { p.input.Wheel(args[0].Int()) }),
		"key":         p.whilePlaying(func(args []js.Value) { p.input.Key(gfx.Key(args[0].String()), args[1].Bool()) }),
		"text":        p.whilePlaying(func(args []js.Value) { p.input.Text(args[0].String()) }),
		"showProblem": p.whilePlaying(func(args []js.Value) { go p.shell.ShowProblem(args[0].String()) }),
	})
	select {}
}

func gamepadOf(axes js.Value) gfx.Gamepad {
	if axes.Length() == 0 {
		return gfx.Gamepad{}
	}
	at := func(index int) float64 { return axes.Index(index).Float() }
	return gfx.Gamepad{Connected: true, LeftX: at(0), LeftY: at(1), RightX: at(2), RightY: at(3), LeftTrigger: at(4), RightTrigger: at(5)}
}

func (p *player) whilePlaying(call func(args []js.Value)) js.Func {
	return callback(func(args []js.Value) {
		if p.input != nil {
			call(args)
		}
	})
}

// playAndReport tells done the outcome, as --report names it, or "error" and what went wrong.
func (p *player) playAndReport(archive, choices, done js.Value) {
	outcome, err := p.play(archive, choices)
	if p.input = nil; err != nil {
		done.Invoke("error", err.Error())
		return
	}
	done.Invoke(outcome, "")
}

func (p *player) play(archive, choices js.Value) (outcome string, err error) {
	packed := bytesOf(archive)
	cartridge, err := cart.ReadArchive(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return "", err
	}
	options := shell.Options{
		Plugins: p.plugins(cartridge), Pacer: &p.pacer, Paced: true, Frames: -1, Budget: vm.DefaultBudget,
		// A domain fails here only by a bug of ours, and the Panic screen can't wait for a key in the middle of a frame.
		Recover: true,
		Stdout:  &consoleWriter{method: "log"},
		Log:     hclog.New(&hclog.LoggerOptions{Output: &consoleWriter{method: "warn"}, DisableTime: true}),
	}
	if err := applyChoices(&options, choices); err != nil {
		return "", err
	}
	if p.shell, err = shell.New(context.Background(), options); err != nil {
		return "", err
	}
	report, err := p.shell.Run(cartridge)
	if fatal := report.Fatal(); fatal != nil && err == nil {
		return string(fatal.Class()), p.page.Show(shell.CrashScreen(fatal))
	}
	return "ok", err
}

// applyChoices reads the page's address. With frames, the run is as --headless would be, but for being shown.
func applyChoices(options *shell.Options, choices js.Value) (err error) {
	if frames := choices.Get("frames"); !frames.IsNull() {
		if options.Frames, err = strconv.ParseInt(frames.String(), 10, 64); err != nil || options.Frames < 0 {
			return fmt.Errorf("frames must be a whole number, 0 or more, not %q", frames.String())
		}
		options.Headless, options.Paced, options.Seed = true, false, new(int64)
	}
	if seed := choices.Get("seed"); !seed.IsNull() {
		options.Seed = new(int64)
		if *options.Seed, err = strconv.ParseInt(seed.String(), 10, 64); err != nil {
			return fmt.Errorf("seed must be a whole number, not %q", seed.String())
		}
	}
	if choices.Get("hashes").Bool() {
		options.Observe = func(s *session.Session) {
			s.Picture.Observe(&capture.Hashes{Out: &consoleWriter{method: "debug", prefix: "pixels "}})
			s.Sound.Observe(&capture.Hashes{Out: &consoleWriter{method: "debug", prefix: "samples "}})
		}
	}
	options.Shipped, options.Rewind = !choices.Get("developing").Bool(), choices.Get("rewind").Truthy() && options.Paced
	if saved := choices.Get("state"); saved.Truthy() {
		options.State, err = state.Decode(bytesOf(saved))
	}
	return err
}

func bytesOf(array js.Value) []byte {
	copied := make([]byte, array.Length())
	js.CopyBytesToGo(copied, array)
	return copied
}

func (p *player) plugins(cartridge *cart.Cartridge) map[string][]host.Plugin {
	prefix := fmt.Sprintf("prometeu/%d/%d/", savesVersion, cartridge.Manifest.AppID)
	plugins := reference.Plugins(loadFolder(pageStorage{p.page, prefix}))
	plugins["gfx"] = []host.Plugin{inprocess.Of(gfx.NewPlugin("canvas", func(console *gfx.Console) (gfx.Display, error) {
		p.input = console
		return p.page, nil
	}))}
	plugins["audio"] = []host.Plugin{inprocess.Of(audio.NewPlugin("worklet", func(*plugin.Session) (audio.Output, error) {
		return &speaker{page: p.page}, nil
	}))}
	return plugins
}
