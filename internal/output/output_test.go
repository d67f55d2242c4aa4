package output

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/core/saves"
	"github.com/prometeu-go/prometeu/internal/project"
	"github.com/prometeu-go/prometeu/sdk/cart"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// enterSamples goes to a copy of the released formats' samples.
func enterSamples(t *testing.T) {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("../../testdata/v1")))
	t.Chdir(dir)
}

func wantObjection(t *testing.T, err error, path, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got %v, want %q", path, err, want)
	}
}

func TestWhereAnOutputMayLand(t *testing.T) {
	enterSamples(t)
	picture, err := os.ReadFile("project/assets/hero.png")
	check(t, err, os.CopyFS("other", os.DirFS("project")), os.CopyFS("elsewhere", os.DirFS("data")), os.Mkdir("art", 0o777))
	for _, name := range []string{"old.png", "input.png", "art/linked.png", "data/saves/1001/photo.png"} {
		check(t, os.WriteFile(name, picture, 0o666))
	}
	check(t, os.Link("project/assets/hero.png", "hard-asset"), os.Link("data/saves/1001/photo.png", "hard-save"),
		os.Link("input.png", "hard-input"), os.Link("other/assets/hero.png", "hard-other"),
		os.Symlink("other/assets/hero.png", "soft"), os.Symlink("other/assets/new.png", "dangling"),
		os.Symlink("other/src", "sources"), os.Symlink("../../art", "project/assets/art"), os.Symlink("old.png", "to-old"),
		os.Symlink("loop", "loop"), os.WriteFile("empty", nil, 0o666))
	_, err = saves.Store{Dir: "elsewhere"}.Adopt(&cart.Cartridge{})
	check(t, err)
	game, err := project.Open("project", project.Options{})
	check(t, err)
	guard := Guard{Inputs: []string{"input.png", "", "missing"}, Game: game, DataDirs: []string{"data", "unused"}}
	for want, paths := range map[string][]string{
		"": {"new.png", "old.png", "to-old", "empty", "project/shot.png", "project/assets2/x", "cartridge/shot.png", "data/captures/x",
			"saves/x", "new/deep/x", "loop", os.DevNull},
		"game's own files": {"project/assets/hero.png", "project/src/new/x", "project/prometeu.json", "other/assets/hero.png", "hard-asset",
			"soft", "dangling", "sources/x", "sources/../assets/x", "nothing/../other/src/x", "art/linked.png", "art/new.png",
			"cartridge/program.pbx", "cartridge/signature.minisig"},
		"save folder": {"data/saves/1001/photo.png", "data/saves/2/x", "data/domains/dice/1/x", "data/owners/x", "unused/saves/1/x",
			"hard-save", "elsewhere/saves/1001/x"},
		"an input":    {"input.png", "./input.png", "hard-input"},
		"hard link":   {"hard-other"},
		"is a folder": {"saves/..", "data"},
	} {
		for _, path := range paths {
			wantObjection(t, guard.Check(File{path, PNG}), path, want)
		}
	}
	check(t, os.Link("empty", "hard-empty"), os.Symlink("new.png", "to-new"))
	for pair, want := range map[[2]string]string{
		{"new.png", "./new.png"}: "two outputs", {"new.png", "to-new"}: "two outputs", {"empty", "hard-empty"}: "two outputs",
		{"new.png", "old.png"}: "", {os.DevNull, os.DevNull}: "", {"", ""}: "",
	} {
		wantObjection(t, guard.Check(File{pair[0], PNG}, File{pair[1], PNG}), pair[1], want)
	}
}

func TestAnOutputReplacesOnlyItsOwnKind(t *testing.T) {
	enterSamples(t)
	check(t, os.Rename("project/assets/hero.png", "hero.png"), os.Rename("cartridge/program.pbx", "program.pbx"),
		os.WriteFile("report", []byte("{\n  \"outcome\": \"ok\",\n"), 0o666), os.WriteFile("input", []byte("60 a\n"), 0o666))
	kinds := map[string]Kind{
		"hero.png": PNG, "sound.wav": WAV, "replay.hashes": Hashes, "report": Report, "keepsake.replay": Replay, "gfx.trace": Trace,
		"program.pbx": Program, "keepsake.pmc": Cartridge, "loaded-1.0.0.pmplugin": Package,
		"dice.pbs": {}, "dice.json": {}, "config.toml": {}, "input": {},
	}
	for _, kind := range []Kind{PNG, GIF, WAV, Hashes, Report, Replay, Trace, Program, Assembly, Bindings, Package, Bundle, Cartridge} {
		for path, own := range kinds {
			want := "is not " + kind.name
			if own.name == kind.name {
				want = ""
			}
			wantObjection(t, Guard{}.Check(File{path, kind}), path, want)
		}
	}
}

func TestWriteFollowsLinksAndKeepsTheOldFileOnFailure(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.Symlink("real", "link"), WriteBytes("link", []byte("first")))
	if Write("link", 0o666, func(io.Writer) error { return io.ErrShortWrite }) == nil {
		t.Error("the failure was lost")
	}
	if got, err := os.ReadFile("real"); string(got) != "first" {
		t.Errorf("got %q, %v", got, err)
	}
}
