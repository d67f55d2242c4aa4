package language

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu"
	"github.com/prometeu-go/prometeu/internal/pbs"
	"github.com/prometeu-go/prometeu/internal/testenv"
	"github.com/prometeu-go/prometeu/internal/testenv/browser"
	"github.com/prometeu-go/prometeu/internal/testenv/gametest"
	"github.com/prometeu-go/prometeu/internal/web"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Every case that compiles prints the same lines in a browser as here, and ends in the same Trap with the same stack.
func TestCasesInABrowser(t *testing.T) {
	testenv.Need(t, browser.Program)
	repository := must(filepath.Abs("../../.."))
	runtime := must(browser.BuildRuntime(repository, filepath.Join(repository, "bin", "language")))
	must(os.Stat(must(runtime.File(web.RuntimeFile)))) // so that go test's cache knows that the result depends on it
	blank, path := gametest.Compile(t, ""), filepath.Join(t.TempDir(), "blank.html")
	page := must(os.Create(path))
	chromium := must(browser.Start())
	defer chromium.Stop()
	tab := must(chromium.NewTab())
	err := errors.Join(must(web.NewSite(runtime, blank)).WritePage(page), page.Close(), tab.Navigate("file://"+path+"?frames=0"))
	if err := errors.Join(err, tab.AwaitState("stopped")); err != nil {
		t.Fatal(err)
	}
	played, trapped := 0, 0
	for _, c := range readCases(t) {
		program, _ := pbs.Compile(pbs.Input{Files: c.files, Assets: testAssets})
		if program == nil {
			continue
		}
		cartridge := &cart.Cartridge{Manifest: blank.Manifest, Program: pbx.Encode(program.PBX)}
		cartridge.Manifest.Capabilities = program.Domains
		var archive bytes.Buffer
		if err := cart.WriteArchive(cartridge, &archive); err != nil {
			t.Fatal(err)
		}
		wantLines, wantTrap := playEmbedded(cartridge, c.frames)
		outcome, lines := must(tab.Play(archive.Bytes(), c.frames)), must(tab.Take())
		if got := strings.Join(lines["log"], "\n"); got != strings.TrimSuffix(wantLines, "\n") {
			t.Errorf("%s printed:\n%s\nwant:\n%s", c.name, got, wantLines)
		}
		if played++; wantTrap != nil {
			trapped++
		}
		if log := strings.Join(lines["warning"], "\n"); wantTrap == nil && outcome != "ok" || wantTrap != nil && !strings.Contains(log, fmt.Sprint(wantTrap)) {
			t.Errorf("%s ended as %s:\n%s\nwant %v", c.name, outcome, log, wantTrap)
		}
	}
	if t.Logf("%d cases, of which %d Trap", played, trapped); played == 0 || trapped == 0 {
		t.Error("too few cases were played")
	}
}

func playEmbedded(cartridge *cart.Cartridge, frames int) (printed string, ending error) {
	var lines strings.Builder
	console, err := prometeu.OpenCartridge(cartridge, prometeu.Options{Stdout: &lines})
	if err != nil {
		return "", err
	}
	defer console.Close()
	for frame := 0; frame < frames && err == nil; frame++ {
		err = console.Step()
	}
	if err == prometeu.ErrQuit {
		err = nil
	}
	return lines.String(), err
}
