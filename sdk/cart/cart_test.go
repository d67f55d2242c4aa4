package cart_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/cart/pack"
)

const manifestText = `{"magic": "PMTU", "cartridge_version": 1, "app_id": 7}`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

func sample(t *testing.T) *cart.Cartridge {
	assets, err := pack.Write([]pack.Asset{{Name: "notes", Kind: pack.Data, Payload: []byte("hello")}})
	must(t, err)
	manifest := cart.Manifest{AppID: 1<<64 - 1, Title: "Ação <1>", AppVersion: "1.0", AppMode: cart.Game, Capabilities: []string{"gfx"}}
	return &cart.Cartridge{Manifest: manifest, Program: []byte("program"), Assets: assets}
}

func TestWriteThenOpen(t *testing.T) {
	for _, name := range []string{"new/meu jogo", "new/game.pmc", "GAME.PMC"} {
		path, want := filepath.Join(t.TempDir(), name), sample(t)
		for range 2 {
			must(t, cart.Write(want, path))
			got, err := cart.Open(path)
			must(t, err)
			manifest, err := cart.ReadManifest(path)
			must(t, err)
			if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(manifest, want.Manifest) {
				t.Errorf("%s: got %+v, want %+v", name, got, want)
			}
			want.Assets = nil // The second write must not leave the first one's pack.
		}
	}
}

func TestAnArchiveHoldsNothingOfTheMomentItWasMade(t *testing.T) {
	var written bytes.Buffer
	must(t, cart.WriteArchive(sample(t), &written))
	reader, err := zip.NewReader(bytes.NewReader(written.Bytes()), int64(written.Len()))
	must(t, err)
	var names []string
	for _, file := range reader.File {
		names = append(names, file.Name+" "+file.Modified.UTC().Format("2006-01-02 15:04"))
	}
	if want := "manifest.json 1980-01-01 00:00, program.pbx 1980-01-01 00:00, assets.pa 1980-01-01 00:00"; strings.Join(names, ", ") != want {
		t.Errorf("got %q", names)
	}
}

func TestWriteNeverDestroysWhatIsNotACartridge(t *testing.T) {
	for name, contents := range map[string]string{"thesis.txt": "years", "manifest.json": `{"name": "a web app"}`, "program.pbx": "mine"} {
		folder := t.TempDir()
		file := filepath.Join(folder, name)
		must(t, os.WriteFile(file, []byte(contents), 0o644))
		wantError(t, cart.Write(sample(t), folder), "is not a cartridge")
		wantError(t, cart.Write(sample(t), file), "is a file")
		entries, _ := os.ReadDir(folder)
		if kept, _ := os.ReadFile(file); string(kept) != contents || len(entries) != 1 {
			t.Errorf("the folder with %s was changed", name)
		}
	}

	folder := filepath.Join(t.TempDir(), "folder.pmc")
	must(t, os.Mkdir(folder, 0o755))
	wantError(t, cart.Write(sample(t), folder), "not a plain file")

	folder = t.TempDir()
	must(t, cart.Write(sample(t), folder))
	must(t, os.WriteFile(filepath.Join(folder, "README"), nil, 0o644))
	must(t, cart.Write(sample(t), folder))
	_, err := os.Stat(filepath.Join(folder, "README"))
	must(t, err)
}

func TestAFailedReplacementLeavesTheOldFile(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "game")
	must(t, os.WriteFile(path, []byte("old"), 0o644))
	wantError(t, cart.ReplaceFile(path, 0o644, func(file io.Writer) error {
		_, err := file.Write([]byte("half"))
		return errors.Join(err, errors.New("disk full"))
	}), "disk full")
	entries, _ := os.ReadDir(folder)
	if kept, _ := os.ReadFile(path); string(kept) != "old" || len(entries) != 1 {
		t.Errorf("left %q and %d files", kept, len(entries))
	}
}

func TestManifests(t *testing.T) {
	with := func(more string) string { return strings.Replace(manifestText, "}", ", "+more+"}", 1) }
	for text, want := range map[string]string{
		with(`"entrypoint": "main"`):                             "always boots at function 0",
		with(`"entrypoint": 0`):                                  "always boots at function 0",
		with(`"entrypoint": null`):                               "always boots at function 0",
		with(`"app_mode": "root"`):                               `"app_mode" is "root"`,
		with(`"capabilities": "fs"`):                             `"capabilities" needs a list`,
		with(`"app_id": "7"`):                                    `"app_id" needs a whole number`,
		`{"app_id": 7}`:                                          "not a cartridge",
		`{"magic": "PMTU", "cartridge_version": 1}`:              `"app_id" is missing`,
		`{"magic": "PMTU", "cartridge_version": 2, "title": {}}`: "reads version 1",
	} {
		_, err := cart.ParseManifest([]byte(text))
		wantError(t, err, want)
	}
	manifest, err := cart.ParseManifest([]byte("\uFEFF" + with("\r\n"+`"app_mode": "System", "website": "x"`)))
	if err != nil || manifest.AppID != 7 || manifest.AppMode != cart.System {
		t.Errorf("got %+v, %v", manifest, err)
	}
}

type zipEntry struct {
	name, contents string
	mode           fs.FileMode
	claimedSize    uint64
}

func writeZip(t *testing.T, entries ...zipEntry) string {
	var data bytes.Buffer
	writer := zip.NewWriter(&data)
	for _, entry := range entries {
		header := &zip.FileHeader{Name: entry.name}
		header.SetMode(entry.mode | 0o644)
		create := writer.CreateHeader
		if entry.claimedSize > 0 {
			header.UncompressedSize64, header.CompressedSize64, create = entry.claimedSize, uint64(len(entry.contents)), writer.CreateRaw
		}
		file, err := create(header)
		must(t, err)
		_, err = io.WriteString(file, entry.contents)
		must(t, err)
	}
	must(t, writer.Close())
	path := filepath.Join(t.TempDir(), "game.pmc")
	must(t, os.WriteFile(path, data.Bytes(), 0o644))
	return path
}

func TestBadArchivesAreRefused(t *testing.T) {
	for want, extra := range map[string]zipEntry{
		`"../outside" leads outside`:   {name: "../outside"},
		`"a\\..\\..\\b" leads outside`: {name: `a\..\..\b`},
		`"/absolute" leads outside`:    {name: "/absolute"},
		"is a link":                    {name: "assets.pa", contents: "elsewhere", mode: fs.ModeSymlink},
		"limit of 1 GiB":               {name: "padding", claimedSize: 1 << 30},
		"more than the limit":          {name: "assets.pa", claimedSize: 1<<64 - 1},
		"assets.pa is damaged":         {name: "assets.pa", contents: "longer than it claims", claimedSize: 3},
		"there twice":                  {name: "./program.pbx"},
		"assets.pa: not an asset pack": {name: "assets.pa", contents: "junk"},
	} {
		_, err := cart.Open(writeZip(t, zipEntry{name: "manifest.json", contents: manifestText}, zipEntry{name: "program.pbx"}, extra))
		wantError(t, err, want)
	}
	path := writeZip(t, zipEntry{name: "manifest.json", contents: manifestText})
	_, err := cart.Open(path)
	wantError(t, err, "it has no program.pbx")
	must(t, os.Truncate(path, 40))
	_, err = cart.Open(path)
	wantError(t, err, "game.pmc: not a cartridge, or only part of one")
}

func TestAFolderZippedOnAMacIsACartridge(t *testing.T) {
	got, err := cart.Open(writeZip(t, zipEntry{name: "game/", mode: fs.ModeDir}, zipEntry{name: "game/manifest.json", contents: manifestText},
		zipEntry{name: "game/program.pbx", contents: "code"}, zipEntry{name: "game/.DS_Store"}, zipEntry{name: "__MACOSX/game/._manifest.json"}))
	if err != nil || string(got.Program) != "code" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAFolderIsCheckedAsAnArchiveIs(t *testing.T) {
	folder := t.TempDir()
	must(t, cart.Write(sample(t), folder))
	assets, outside := filepath.Join(folder, cart.AssetsFile), filepath.Join(t.TempDir(), "outside")
	must(t, os.Rename(assets, outside))
	must(t, os.Symlink(outside, assets))
	_, err := cart.Open(folder)
	wantError(t, err, "is a link")

	must(t, os.Rename(outside, assets))
	must(t, os.Truncate(assets, cart.MaxSize))
	_, err = cart.Open(folder)
	wantError(t, err, "limit of 1 GiB")
}
