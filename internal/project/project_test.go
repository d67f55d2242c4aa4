package project_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/prometeu-go/prometeu/internal/project"
	"github.com/prometeu-go/prometeu/sdk/cart"
)

const (
	quiet   = "[Frame]\nfn frame() {}\n"
	drawing = "import { Gfx } from @sdk:gfx;\n[Frame]\nfn frame() { Gfx.clear(0); }\n"
)

func files(settings, source string) fstest.MapFS {
	return fstest.MapFS{"prometeu.json": {Data: []byte(settings)}, "src/main.pbs": {Data: []byte(source)}}
}

func onDisk(t *testing.T, contents fstest.MapFS) string {
	folder := filepath.Join(t.TempDir(), "meu jogo é")
	if err := os.CopyFS(folder, contents); err != nil {
		t.Fatal(err)
	}
	return folder
}

func load(t *testing.T, path string) *cart.Cartridge {
	t.Helper()
	cartridge, diagnostics, err := project.Load(path, project.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, diagnostics)
	}
	return cartridge
}

func TestTheManifestOfAProject(t *testing.T) {
	for settings, want := range map[string]cart.Manifest{
		// The id is the first 53 bits of SHA-256("abc"). Saves are lost if it ever changes.
		`{"name": "abc"}`: {AppID: 0xba7816bf8f01cfea >> 11, Title: "abc", AppVersion: "0.1.0", AppMode: cart.Game, Capabilities: []string{"gfx"}},
		"\uFEFF" + `{"$schema": "s", "name": "abc", "title": "Jogo", "version": "2", "app_id": 0, "capabilities": ["gfx", "fs", "gfx"]}`: {
			Title: "Jogo", AppVersion: "2", AppMode: cart.Game, Capabilities: []string{"fs", "gfx"}},
	} {
		if got := load(t, onDisk(t, files(settings, drawing))).Manifest; !reflect.DeepEqual(got, want) {
			t.Errorf("%s\n got %+v\nwant %+v", settings, got, want)
		}
	}
}

func TestAProjectBuildsAlikeWhereverAndHoweverItIsKept(t *testing.T) {
	clean := files(`{"name": "g"}`, drawing)
	clean["assets/notes.txt"] = &fstest.MapFile{Data: []byte("hello")}
	want, _, err := project.Build(clean, project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, litter := range []string{".DS_Store", "src/main.pbs~", "src/._main.pbs", "src/#main.pbs#", "assets/Thumbs.db", "assets/notes.txt.bak"} {
		clean[litter] = &fstest.MapFile{Data: []byte("\xFF litter")}
	}
	clean["src/main.pbs"].Data = []byte("\uFEFF" + strings.ReplaceAll(drawing, "\n", "\r\n"))
	folder := onDisk(t, clean)
	for _, path := range []string{folder, filepath.Join(folder, "prometeu.json")} {
		if !reflect.DeepEqual(load(t, path), want) {
			t.Errorf("%s gave another cartridge", path)
		}
	}
}

func TestALoneFileIsKnownByItsFullPath(t *testing.T) {
	here, elsewhere := onDisk(t, files("", quiet)), onDisk(t, files("", quiet))
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(here, link); err != nil {
		t.Fatal(err)
	}
	t.Chdir(link)
	manifest := load(t, filepath.Join(here, "src", "main.pbs")).Manifest
	if manifest.Title != "main" || load(t, "src/main.pbs").Manifest.AppID != manifest.AppID {
		t.Errorf("one file by two paths must be one game; got %+v", manifest)
	}
	if load(t, filepath.Join(elsewhere, "src", "main.pbs")).Manifest.AppID == manifest.AppID {
		t.Error("two files of one name share their saves")
	}
}

func TestAProjectsFileThatFailsAloneNamesItsProject(t *testing.T) {
	contents := files(`{"name": "g"}`, "[Frame]\nfn frame() { helper(); }\n")
	contents["sketch.pbs"] = contents["src/main.pbs"]
	folder := onDisk(t, contents)
	for file, named := range map[string]bool{"src/main.pbs": true, "sketch.pbs": false} {
		_, diagnostics, err := project.Load(filepath.Join(folder, file), project.Options{})
		if err == nil || strings.Contains(diagnostics.String(), filepath.Base(folder)) != named {
			t.Errorf("%s: got %v: %s", file, err, diagnostics)
		}
	}
}

func TestMistakesInTheSettingsAreDiagnostics(t *testing.T) {
	for settings, want := range map[string]string{
		`{}`:                                    `prometeu.json: error[E_PROJECT]: "name" is missing`,
		`{"name": "g", "entrypoint": "main"}`:   "always boots at function 0",
		"{\"name\": \"g\",\n \"titel\": \"G\"}": `prometeu.json:2:2: error[E_PROJECT]: unknown key "titel"`,
		`{"name": "g", "plugins": {}}`:          `unknown key "plugins"`,
		`{"name": "g", "app_id": -1}`:           `"app_id" needs a whole number`,
		`{"name": "g",}`:                        "prometeu.json:1:14: error[E_PROJECT]: not valid JSON",
		`{"name": "g", "assets": {"a": {}}}`:    `prometeu.json: error[E_ASSET]: there is no asset "a"`,
	} {
		_, diagnostics, err := project.Build(files(settings, quiet), project.Options{})
		if !errors.Is(err, project.ErrBuildFailed) || !strings.Contains(diagnostics.String(), want) {
			t.Errorf("%s\n got %v: %s\nwant %s", settings, err, diagnostics, want)
		}
	}
}

func TestCapabilitiesThatLookWrongAreWarnings(t *testing.T) {
	cartridge, diagnostics, err := project.Build(files(`{"name": "g", "capabilities": ["gxf"]}`, drawing), project.Options{})
	if err != nil || len(diagnostics) != 2 || !strings.Contains(diagnostics[0].Message, `"gfx"`) || !strings.Contains(diagnostics[1].Message, `"gxf"`) {
		t.Fatalf("got %v: %s", err, diagnostics)
	}
	if got := cartridge.Manifest.Capabilities; len(got) != 1 || got[0] != "gxf" {
		t.Errorf("the capabilities were widened to %q", got)
	}
}

func TestOneBuildReportsAssetsAndSources(t *testing.T) {
	broken := files(`{"name": "g"}`, "[Frame]\nfn frame() { let hero = assets.hero; missing(hero); }\n")
	broken["assets/hero.png"] = &fstest.MapFile{}
	_, diagnostics, _ := project.Build(broken, project.Options{})
	if len(diagnostics) != 2 || diagnostics[0].File != "assets/hero.png" || !strings.Contains(diagnostics[1].Message, "missing") {
		t.Errorf("got %s", diagnostics)
	}
}
