package runtimes_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/prometeu-go/prometeu/internal/runtimes"
)

func TestTargetsByNameAndByExtension(t *testing.T) {
	for text, want := range map[string]runtimes.Target{
		"web": runtimes.Web, "windows/amd64": runtimes.Windows, "windows-amd64": runtimes.Windows, "linux/arm64": "linux/arm64",
		"": "", "windows": "", "../web": "", "linux/../..": "",
	} {
		if got, err := runtimes.ParseTarget(text); got != want || (err == nil) != (want != "") {
			t.Errorf("%q gave %q and %v, want %q", text, got, err, want)
		}
	}
	for output, want := range map[string]runtimes.Target{
		"game.EXE": runtimes.Windows, "game.html": runtimes.Web, "a/game.zip": runtimes.Web,
		"game": runtimes.Host, "game-1.0": runtimes.Host,
	} {
		if got, _ := runtimes.TargetFor(output); got != want {
			t.Errorf("%s is for %s, want %s", output, got, want)
		}
	}
}

func TestWhatIsMissingSaysHowToGetIt(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, fstest.MapFS{"prometeu-runtimes/windows-amd64/prometeu-player.exe": {}}); err != nil {
		t.Fatal(err)
	}
	windows, err := runtimes.FindIn(folder, runtimes.Windows)
	if err != nil {
		t.Fatal(err)
	}
	if path, err := windows.Program("prometeu-player"); err != nil || filepath.Base(path) != "prometeu-player.exe" {
		t.Errorf("the player is %q: %v", path, err)
	}
	_, noFile := windows.File(runtimes.NoticesFile)
	_, noFolder := runtimes.FindIn(folder, runtimes.Web)
	for named, err := range map[string]error{runtimes.NoticesFile: noFile, filepath.Join(runtimes.Folder, "web"): noFolder} {
		if err == nil || !strings.Contains(err.Error(), named) || !strings.Contains(err.Error(), "./task install") {
			t.Errorf("without %s: %v", named, err)
		}
	}
}
