package watch

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/prometeu-go/prometeu/internal/project"
)

const patience = 30 * time.Second

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, path, contents string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(contents), 0o755))
}

func source(word string) string {
	return "import { Log } from @sdk:log;\n[Frame]\nfn frame() { Log.print(\"" + word + "\"); }\n"
}

func watchGame(t testing.TB, path string) <-chan Build {
	game, err := project.Open(path, project.Options{})
	must(t, err)
	builds, err := Project(t.Context(), game)
	must(t, err)
	return builds
}

// await passes over the builds of half-finished saves.
func await(t testing.TB, builds <-chan Build, word string) {
	t.Helper()
	for timeout, seen := time.After(patience), ""; ; {
		select {
		case build := <-builds:
			if seen = build.Diagnostics.String(); build.Err == nil {
				seen = string(build.Cartridge.Program) + string(build.Cartridge.Assets)
			}
			if bytes.Contains([]byte(seen), []byte(word)) {
				return
			}
		case <-timeout:
			t.Fatalf("no build had %q; the last had %q", word, seen)
		}
	}
}

func TestEveryKindOfSaveIsSeen(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "game/prometeu.json", `{"name": "g"}`)
	write(t, "game/src/main.pbs", source("first"))
	builds := watchGame(t, "game")
	await(t, builds, "first")

	write(t, "game/src/main.pbs", source("in place"))
	await(t, builds, "in place")

	for _, word := range []string{"renamed over", "renamed again"} {
		write(t, "game/src/.main.tmp", source(word))
		must(t, os.Rename("game/src/.main.tmp", "game/src/main.pbs"))
		await(t, builds, word)
	}

	must(t, os.Rename("game/src/main.pbs", "game/src/main.pbs~"))
	write(t, "game/src/main.pbs", source("as Vim does"))
	await(t, builds, "as Vim does")

	write(t, "game/src/main.pbs", "[Frame] fn frame() { unheard_of(); }")
	await(t, builds, "unheard_of")
	write(t, "game/src/main.pbs", source("mended"))
	await(t, builds, "mended")

	write(t, "game/assets/new/deep/a.txt", "new folders")
	await(t, builds, "new folders")
	must(t, os.Rename("game/assets/new", "game/assets/moved"))
	await(t, builds, "moved.deep.a")
	write(t, "game/assets/moved/deep/a.txt", "in a moved folder")
	await(t, builds, "in a moved folder")

	write(t, "outside/b.txt", "linked")
	must(t, os.Symlink("../../outside/b.txt", "game/assets/b.txt"))
	await(t, builds, "linked")
	write(t, "outside/b.txt", "behind a link")
	await(t, builds, "behind a link")

	must(t, os.RemoveAll("game"))
	await(t, builds, "prometeu.json")
	write(t, "game/prometeu.json", `{"name": "g"}`)
	write(t, "game/src/main.pbs", source("all anew"))
	await(t, builds, "all anew")
}

func TestATilesetOutsideTheAssetsIsWatched(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "prometeu.json", `{"name": "g"}`)
	write(t, "src/main.pbs", source("")+"declare const LEVEL: Asset = assets.level;")
	write(t, "assets/level.tmx", `<map orientation="orthogonal" width="1" height="1" tilewidth="1" tileheight="1"><tileset firstgid="1" source="../art/sets/a.tsx"/></map>`)
	builds := watchGame(t, ".")
	await(t, builds, "art/sets/a.tsx")
	var picture bytes.Buffer
	must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1, 1))))
	write(t, "art/a.png", picture.String())
	for _, class := range []string{"solid", "water"} {
		write(t, "art/sets/a.tsx", `<tileset tilewidth="1" tileheight="1"><image source="../a.png"/><tile id="0" type="`+class+`"/></tileset>`)
		await(t, builds, class)
	}
}

func TestALoneFileIsWatched(t *testing.T) {
	path := filepath.Join(t.TempDir(), "game.pbs")
	write(t, path, source("first"))
	builds := watchGame(t, path)
	await(t, builds, "first")
	write(t, path, source("second"))
	await(t, builds, "second")
}

func TestOnlyTheGamesOwnFilesAreInScope(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	write(t, filepath.Join(root, "src", "main.pbs"), "")
	watched := projectScope(&project.Project{Kind: project.Folder}, root)
	for name, want := range map[string]bool{
		"prometeu.json": true, "assets": true, "src/new.pbs": true,
		"src/main.pbs~": false, "src/.main.pbs.swp": false, "screenshot.png": false, ".git/index": false,
	} {
		if watched.covers(filepath.Join(root, name)) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func TestAProgramCountsOnceItIsDifferentAndWhole(t *testing.T) {
	folder := t.TempDir()
	slow, touched, quick := filepath.Join(folder, "slow"), filepath.Join(folder, "touched"), filepath.Join(folder, "quick")
	executables, err := NewExecutables(t.Context())
	must(t, err)
	for _, path := range []string{slow, touched, quick} {
		write(t, path, "old")
		must(t, executables.Add(path))
	}
	expect := func(want string) {
		t.Helper()
		select {
		case got := <-executables.Changed:
			if got != want {
				t.Fatalf("%s changed, want %s", got, want)
			}
		case <-time.After(patience):
			t.Fatalf("%s never changed", want)
		}
	}

	linker, err := os.OpenFile(slow, os.O_WRONLY|os.O_TRUNC, 0)
	must(t, err)
	_, err = linker.WriteString("half")
	must(t, err)
	must(t, os.Chtimes(touched, time.Now(), time.Now()))
	// Two rounds of another program show that the watcher has looked at all three.
	for _, contents := range []string{"new", "newer"} {
		write(t, quick+".part", contents)
		must(t, os.Rename(quick+".part", quick))
		expect(quick)
	}
	must(t, linker.Close())
	expect(slow)
}
