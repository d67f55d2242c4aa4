package prometeu_test

import (
	"errors"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/prometeu-go/prometeu"
	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/internal/testenv/gametest"
	gfxheadless "github.com/prometeu-go/prometeu/plugins/gfx/headless"
	"github.com/prometeu-go/prometeu/sdk/gfx"
)

const dot = "testdata/dot.pbs"

func open(t *testing.T, path string, options prometeu.Options) *prometeu.Console {
	t.Helper()
	console, err := prometeu.Open(path, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := console.Close(); err != nil {
			t.Error(err)
		}
	})
	return console
}

func hold(t *testing.T, console *prometeu.Console, buttons gfx.Buttons, frames int) {
	t.Helper()
	console.SetPad(0, buttons)
	for range frames {
		if err := console.Step(); err != nil {
			t.Error(err)
		}
	}
}

func wantDot(t *testing.T, console *prometeu.Console, x int) {
	t.Helper()
	if got := console.Screen().At(x, 0); got != (color.RGBA{R: 255, A: 255}) {
		t.Errorf("after %d frames the pixel at %d is %v", console.Frame(), x, got)
	}
}

func TestSavesLastUntilCloseOrInTheDataFolder(t *testing.T) {
	home := t.TempDir()
	for _, variable := range []string{"HOME", "TMPDIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME"} {
		t.Setenv(variable, home)
	}
	for _, each := range []struct {
		options prometeu.Options
		reopens int
	}{{prometeu.Options{}, 0}, {prometeu.Options{DataDir: filepath.Join(home, "data")}, 7}} {
		if left, _ := os.ReadDir(home); len(left) > 0 {
			t.Errorf("zero options left %v", left)
		}
		first := open(t, dot, each.options)
		hold(t, first, gfx.ButtonRight, 7)
		hold(t, first, gfx.ButtonA, 1)
		if err := first.Close(); err != nil || first.Step() != prometeu.ErrClosed {
			t.Errorf("Close gave %v, and then Step %v", err, first.Step())
		}
		wantDot(t, first, 7)
		second := open(t, dot, each.options)
		hold(t, second, 0, 1)
		wantDot(t, second, each.reopens)
	}
}

func TestConsolesRunSideBySide(t *testing.T) {
	var group sync.WaitGroup
	for steps := 1; steps <= 16; steps++ {
		console := open(t, dot, prometeu.Options{})
		group.Go(func() {
			hold(t, console, gfx.ButtonRight, steps*10)
			wantDot(t, console, steps*10)
		})
	}
	group.Wait()
}

func TestScreenIsTheCallersOwn(t *testing.T) {
	console := open(t, dot, prometeu.Options{})
	hold(t, console, 0, 1)
	kept := console.Screen()
	if hold(t, console, gfx.ButtonRight, 1); kept.At(0, 0) == console.Screen().At(0, 0) {
		t.Error("a picture changed with the next step")
	}
}

func TestQuitComesAfterItsFrame(t *testing.T) {
	console := open(t, dot, prometeu.Options{})
	hold(t, console, gfx.ButtonStart, 1)
	if err := console.Step(); err != prometeu.ErrQuit || console.Frame() != 1 {
		t.Errorf("got %v after %d frames", err, console.Frame())
	}
}

func TestTrapIsFinal(t *testing.T) {
	console := open(t, dot, prometeu.Options{})
	hold(t, console, gfx.ButtonRight, 3)
	console.SetPad(0, gfx.ButtonB)
	err := console.Step()
	if trap, is := errors.AsType[*prometeu.Trap](err); !is || trap.Frame != 3 || console.Step() != err {
		t.Errorf("got %v, and then %v", err, console.Step())
	}
	wantDot(t, console, 3)
}

func TestCrashIsAPanicOrIsRecovered(t *testing.T) {
	crashing := func() map[string]prometeu.Plugin {
		return map[string]prometeu.Plugin{"gfx": {InProcess: new(gametest.CrashesOnce(gfxheadless.Plugin(), 0))}}
	}
	err := open(t, dot, prometeu.Options{Plugins: crashing()}).Step()
	if failure, is := errors.AsType[*prometeu.Panic](err); !is || failure.Code != fault.PluginCrashed || failure.Domain != "gfx" {
		t.Errorf("got %v", err)
	}
	console := open(t, dot, prometeu.Options{Plugins: crashing(), Recover: true})
	hold(t, console, gfx.ButtonRight, 1)
	wantDot(t, console, 1)
}

func TestBadInputSaysWhy(t *testing.T) {
	broken := filepath.Join(t.TempDir(), "broken.pbs")
	if err := os.WriteFile(broken, []byte("[Frame]\nfn frame() { nothing(); }\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	_, err := prometeu.Open(broken, prometeu.Options{})
	if failure, is := errors.AsType[*prometeu.BuildError](err); !is || failure.Diagnostics[0].Line != 2 {
		t.Errorf("got %v", err)
	}
	for want, plugins := range map[string]map[string]prometeu.Plugin{
		`no domain "weather"`:     {"weather": {Use: "default"}},
		"either Use or InProcess": {"gfx": {}},
		"no plugin at":            {"gfx": {Use: "./nowhere"}},
		"everything":              {"gfx": {Use: "headless", Allow: []string{"everything"}}},
	} {
		if _, err := prometeu.Open(dot, prometeu.Options{Plugins: plugins}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
