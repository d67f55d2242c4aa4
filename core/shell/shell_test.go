package shell_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/host/inprocess"
	"github.com/prometeu-go/prometeu/core/shell"
	"github.com/prometeu-go/prometeu/core/storage"
	"github.com/prometeu-go/prometeu/internal/reference"
	"github.com/prometeu-go/prometeu/internal/testenv/gametest"
	audioheadless "github.com/prometeu-go/prometeu/plugins/audio/headless"
	gfxheadless "github.com/prometeu-go/prometeu/plugins/gfx/headless"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/fs"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A player is a fake display with somebody at it, who answers each screen that covers the game with the next key.
type player struct {
	t       *testing.T
	keys    []key
	letGo   func()
	screens int
	stdout  strings.Builder
	options shell.Options
}

type key func(gfx.Effects) (letGo func())

// enter is tapped until the screen goes, since a press that was on its way when the screen came doesn't count.
func enter(events gfx.Effects) func() {
	stop := make(chan struct{})
	go func() {
		for {
			select {
			case <-stop:
				return
			case <-time.After(time.Millisecond):
				events.Pad(0, int64(gfx.ButtonStart))
				events.Pad(0, 0)
			}
		}
	}()
	return sync.OnceFunc(func() { stop <- struct{}{} })
}

func escape(events gfx.Effects) func() {
	events.Hotkey(string(gfx.HotkeyEscape))
	return func() {}
}

func newPlayer(t *testing.T, keys ...key) *player {
	p := &player{t: t, keys: keys, letGo: func() {}}
	p.options = shell.Options{Plugins: reference.Plugins(new(fs.MemoryFolder)), Frames: -1, Stdout: &p.stdout}
	p.use("gfx", plugin.Plugin{Name: "watched", Open: p.openDisplay})
	return p
}

func (p *player) use(domain string, served plugin.Plugin) {
	p.options.Plugins[domain] = []host.Plugin{inprocess.Of(served)}
}

func (p *player) openDisplay(session *plugin.Session) (plugin.Handler, error) {
	handler, err := gfxheadless.Plugin().Open(session)
	command := handler.Command
	handler.Command = func(call int, args wire.Packed) {
		if command(call, args); call != gfx.CallOverlay {
			return
		}
		if p.letGo(); args.Int(0) > 0 && p.screens < len(p.keys) {
			p.letGo = p.keys[p.screens](gfx.Effects{Session: session})
			p.screens++
		}
	}
	return handler, err
}

func (p *player) run(cartridge *cart.Cartridge) *fault.Report {
	p.t.Helper()
	console, err := shell.New(p.t.Context(), p.options)
	if err != nil {
		p.t.Fatal(err)
	}
	report, err := console.Run(cartridge)
	if err != nil || p.screens != len(p.keys) {
		p.t.Fatalf("the run gave %v, after %d screens of %d", err, p.screens, len(p.keys))
	}
	return report
}

func (p *player) wantLines(want string) {
	p.t.Helper()
	if got := strings.Join(strings.Fields(p.stdout.String()), " "); got != want {
		p.t.Errorf("printed %q, want %q", got, want)
	}
}

const (
	counting   = `Log.print("\{System.frame()}");`
	trapsAtOne = counting + `assert(System.frame() < 1, "enough");`
)

func TestTrapScreenRestartsOrQuits(t *testing.T) {
	p := newPlayer(t, enter, escape)
	report := p.run(gametest.Compile(t, trapsAtOne))
	p.wantLines("0 1 0 1")
	if len(report.Faults) != 2 || !report.Faults[0].Recovered || report.Fatal() != report.Faults[1] || report.Frames != 2 {
		t.Errorf("report: %+v", report)
	}
}

func TestLeavingATrapReturnsHome(t *testing.T) {
	p := newPlayer(t, escape)
	p.options.Home = gametest.Compile(t, `Log.print("home"); System.quit();`)
	p.run(gametest.Compile(t, trapsAtOne))
	p.wantLines("0 1 home")
}

func TestPanicScreenResumesFromTheSameFrame(t *testing.T) {
	p := newPlayer(t, enter)
	p.options.Frames = 4
	p.use("audio", gametest.CrashesOnce(audioheadless.Plugin(), 1))
	report := p.run(gametest.Compile(t, counting))
	p.wantLines("0 1 2 3")
	if len(report.Faults) != 1 || report.Faults[0].Frame != 1 || report.Fatal() != nil || report.Frames != 4 {
		t.Errorf("report: %+v", report)
	}
}

func TestHeadlessFaultEndsTheRun(t *testing.T) {
	p := newPlayer(t)
	p.options.Headless = true
	p.use("audio", gametest.CrashesOnce(audioheadless.Plugin(), 1))
	if report := p.run(gametest.Compile(t, counting)); report.Fatal().Code != fault.PluginCrashed || report.Frames != 1 {
		t.Errorf("report: %+v", report)
	}
}

func TestScheduledSwapIsMadeAtItsFrame(t *testing.T) {
	p := newPlayer(t)
	var ticked []int64
	next := gametest.AfterTick(audioheadless.Plugin(), func(_ *plugin.Session, frame int64) { ticked = append(ticked, frame) })
	p.options.Frames, p.options.Swaps = 5, []shell.ScheduledSwap{{Frame: 3, Domain: "audio", Plugin: inprocess.Of(next)}}
	if p.run(gametest.Compile(t, counting)); !slices.Equal(ticked, []int64{3, 4}) {
		t.Errorf("the new plugin served the frames %v", ticked)
	}
}

func TestPlayerIsAskedAboutTheSaveFolder(t *testing.T) {
	for want, answer := range map[string]key{"true": enter, "false": escape} {
		p, data := newPlayer(t, answer), t.TempDir()
		p.options.Frames, p.options.Folders = 1, storage.In(data)
		p.options.SaveFolder = func(_ *cart.Cartridge, ask func(string) bool) (string, error) {
			return strconv.FormatBool(ask("Hand the saves over?")), nil
		}
		p.run(gametest.Compile(t, `let _ = Fs.save("a", "b");`))
		if _, err := os.Stat(filepath.Join(data, "saves", want)); err != nil {
			t.Error(err)
		}
	}
}

func TestConsoleWithoutPluginsIsAnError(t *testing.T) {
	if _, err := shell.New(t.Context(), shell.Options{}); err == nil || errors.As(err, new(*fault.Fault)) {
		t.Errorf("got %v", err)
	}
}

func TestShippedGameIgnoresDeveloperKeysAndAsksBeforeQuitting(t *testing.T) {
	p := newPlayer(t)
	p.options.Shipped, p.options.Frames = true, 50
	presses := map[int64]gfx.Hotkey{0: gfx.HotkeyStep, 2: gfx.HotkeyEscape, 5: gfx.HotkeyEscape}
	p.use("gfx", gametest.AfterTick(gfxheadless.Plugin(), func(session *plugin.Session, frame int64) {
		if key, isPressed := presses[frame]; isPressed {
			gfx.Effects{Session: session}.Hotkey(string(key))
		}
	}))
	p.run(gametest.Compile(t, counting))
	p.wantLines("0 1 2 3 4 5")
}
