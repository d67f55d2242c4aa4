package importer_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/prometeu-go/prometeu/internal/importer"
	"github.com/prometeu-go/prometeu/internal/testenv/wave"
	"github.com/prometeu-go/prometeu/sdk/cart/pack"
)

// project is files by their paths.
type project map[string]string

func (p project) files() fstest.MapFS {
	files := fstest.MapFS{}
	for path, contents := range p {
		files[path] = &fstest.MapFile{Data: []byte(contents)}
	}
	return files
}

func (p project) with(path, contents string) project {
	changed := maps.Clone(p)
	changed[path] = contents
	return changed
}

// tryImport counts a file at fault as an error.
func (p project) tryImport(with *importer.Importer, settings map[string]importer.Settings) (*importer.Result, error) {
	result, err := with.Import(p.files(), settings)
	for _, fault := range result.Faults {
		err = errors.Join(err, fault.Err)
	}
	return result, err
}

func (p project) mustImport(t testing.TB, settings map[string]importer.Settings) *importer.Result {
	t.Helper()
	result, err := p.tryImport(new(importer.Importer), settings)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func (p project) wantError(t *testing.T, settings map[string]importer.Settings, wanted ...string) {
	t.Helper()
	_, err := p.tryImport(new(importer.Importer), settings)
	for _, text := range wanted {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("got the error %v, want one with %q", err, text)
		}
	}
}

func openPack(t testing.TB, result *importer.Result) *pack.Reader {
	reader, err := pack.Open(bytes.NewReader(result.Pack), int64(len(result.Pack)))
	if err != nil {
		t.Fatal(err)
	}
	return reader
}

// listing gives a pack's index in short: "name:kind", then its needs, and "?" unless it is preloaded.
func listing(t *testing.T, result *importer.Result) string {
	reader := openPack(t, result)
	var lines []string
	for id := range reader.Len() {
		entry := reader.Entry(id + 1)
		line := entry.Name + ":" + string(entry.Kind)
		if len(entry.Needs) > 0 {
			line += fmt.Sprint(entry.Needs)
		}
		if !entry.Preload {
			line += "?"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, " ")
}

func plainPNG(width, height int, shade uint8) string {
	picture := image.NewPaletted(image.Rect(0, 0, width, height), color.Palette{color.Gray{shade}})
	var data bytes.Buffer
	if err := png.Encode(&data, picture); err != nil {
		panic(err)
	}
	return data.String()
}

func shortWAV() string { return string(wave.File(8000, 1, make([]int16, 100))) }

func TestNames(t *testing.T) {
	result := project{
		"assets/sfx/Big Jump.WAV": shortWAV(), "assets/1up.PNG": plainPNG(1, 1, 0), "assets/Herói (2).txt": "",
		"assets/Mu\u0301sica/a.b-c.dat": "", "assets/LICENSE": "", "assets/がん.bin": "", "assets/my__name.x": "",
		"assets/.DS_Store": "", "assets/sfx/._Big Jump.WAV": "", "assets/1up.PNG~": "", "assets/.git/config": "",
		"assets/1up.tsx": "", "assets/game.tiled-project": "", "elsewhere.png": "",
	}.mustImport(t, nil)
	want := "_1up:image heroi_2:data license:data musica.a_b_c:data my__name:data sfx.big_jump:sound がん:data"
	if got := listing(t, result); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestEveryFaultIsReportedWithItsFile(t *testing.T) {
	whole := plainPNG(64, 64, 1)
	project{
		"assets/!!.txt": "", "assets/cut.png": whole[:len(whole)-30], "assets/photo.png": "<html>",
		"assets/wide.png": plainPNG(65537, 1, 0), "assets/noise.ogg": "this is text", "assets/art.psd": "8BPS",
	}.wantError(t, nil,
		`assets/!!.txt: "!!" has no letter or digit`, "assets/cut.png: the PNG file is truncated", "assets/photo.png: this is not a PNG",
		"assets/wide.png: the image is 65537 x 1 pixels, over the limit of 65536", "assets/noise.ogg: ", "assets/art.psd: this is an editor's")
}

func TestFilesThatShareAStemAreFoundByTheirExtensions(t *testing.T) {
	picture := plainPNG(1, 1, 0)
	result := project{
		"assets/coin.png": picture, "assets/coin.wav": shortWAV(), "assets/coin": "", "assets/hero.png": picture,
		"assets/a b.txt": "", "assets/a-b.txt": "", "assets/x.txt": "", "assets/x.bin": "", "assets/x_txt.dat": "",
	}.mustImport(t, map[string]importer.Settings{"coin": {Preload: new(false)}, "coin_wav": {Preload: new(true)}})
	want := "assets/a b.txt:data assets/a-b.txt:data assets/coin:data? assets/x.txt:data coin_png:image? coin_wav:sound " +
		"hero:image x_bin:data x_txt:data"
	if got := listing(t, result); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
	for name, want := range map[string]int64{"hero": 7, "hero_png": 7, "hero_wav": 0, "coin": 0, "coin_wav": 6} {
		if got := openPack(t, result).Find(name); got != want {
			t.Errorf("%s is asset %d, want %d", name, got, want)
		}
	}
}

func TestTheCacheOutlivesTheImporterAndIsNeverTrusted(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "project")
	files := mapProject(plainLayer).with("assets/big.png", plainPNG(300, 300, 1)).with("assets/bulk.bin", strings.Repeat("x", 300<<10))
	step := func(change string, want int) {
		t.Helper()
		last := 0
		result, err := files.tryImport(&importer.Importer{Cache: folder, Progress: func(done, _ int) { last = done }}, nil)
		if err != nil || result.Imported != want || last == 0 || !bytes.Equal(result.Pack, files.mustImport(t, nil).Pack) {
			t.Fatalf("%s: imported %d files, want %d, and the pack of a fresh import (%v)", change, result.Imported, want, err)
		}
	}
	damage := func(pattern string) {
		paths, _ := filepath.Glob(filepath.Join(folder, pattern))
		for _, path := range paths {
			data, _ := os.ReadFile(path)
			if data[len(data)/2] ^= 1; os.WriteFile(path, data, 0o600) != nil {
				t.Fatal("can't write", path)
			}
		}
	}
	step("first", 4)
	step("nothing", 0)
	damage("[0-9a-f]*")
	step("damaged payloads", 2)
	damage("index")
	step("a damaged index", 4)
	files = files.with("assets/big.png", plainPNG(300, 300, 200))
	step("an image", 1)
}

func TestSettings(t *testing.T) {
	sheet := plainPNG(32, 16, 0)
	files := project{"assets/boss/head.png": sheet, "assets/boss/name.txt": "", "assets/boss/tail.png": sheet, "assets/bossy.png": sheet}
	result := files.mustImport(t, map[string]importer.Settings{
		"boss":      {Preload: new(false), Tile: []int{8, 8}},
		"boss.tail": {Preload: new(true), Tile: []int{16, 4}},
	})
	if got, want := listing(t, result), "boss.head:image? boss.name:data? boss.tail:image bossy:image"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	var sizes [][4]int
	for _, asset := range result.Assets {
		sizes = append(sizes, [4]int{asset.Width, asset.Height, asset.TileWidth, asset.TileHeight})
	}
	if want := [][4]int{{32, 16, 8, 8}, {}, {32, 16, 16, 4}, {32, 16, 32, 16}}; !slices.Equal(sizes, want) {
		t.Errorf("got the sizes %v, want %v", sizes, want)
	}
	files.wantError(t, map[string]importer.Settings{
		"ghost": {}, "boss/head.png": {}, "boss.name": {Tile: []int{1, 1}}, "boss.tail": {Tile: []int{8}}, "bossy": {Tile: []int{64, 64}},
	}, `no asset "ghost"`, `write "boss.head" for assets/boss/head.png`, `"boss.name" has a "tile", but is not an image`,
		"must be a width and a height", "assets/bossy.png: a tile of 64 x 64 pixels doesn't fit")
}

func TestOnlyWhatChangedIsImportedAgain(t *testing.T) {
	files := mapProject(plainLayer).with("assets/hero.png", plainPNG(8, 8, 1)).with("assets/jump.wav", shortWAV())
	var cached importer.Importer
	step := func(change string, files project, want int) {
		t.Helper()
		result, err := cached.Import(files.files(), nil)
		if err != nil {
			t.Fatal(err)
		}
		if result.Imported != want || !bytes.Equal(result.Pack, files.mustImport(t, nil).Pack) {
			t.Errorf("%s: imported %d files, want %d, and the pack of a fresh import", change, result.Imported, want)
		}
	}
	step("first", files, 4)
	step("nothing", files, 0)
	files = files.with("assets/hero.png", plainPNG(8, 8, 200))
	step("same size and time", files, 1)
	files = files.with("assets/a.txt", "moves every id")
	step("a new asset", files, 1)
	files = files.with("art/tiles.tsx", strings.Replace(files["art/tiles.tsx"], `name="tiles"`, `name="tiles" spacing="1"`, 1))
	step("a tileset", files, 1)
	if _, err := files.with("assets/level.tmx", "<map").tryImport(&cached, nil); err == nil {
		t.Fatal("imported half a map")
	}
	step("a fault undone", files, 0)
}

func TestLinksAreFollowedButNotRoundInCircles(t *testing.T) {
	root, shared := t.TempDir(), t.TempDir()
	for _, err := range []error{
		os.Mkdir(filepath.Join(root, "assets"), 0o755),
		os.WriteFile(filepath.Join(shared, "font.bin"), nil, 0o644),
		os.Symlink(shared, filepath.Join(root, "assets", "shared")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	result, err := new(importer.Importer).Import(os.DirFS(root), nil)
	if err != nil || listing(t, result) != "shared.font:data" {
		t.Fatalf("got %+v, %v", result, err)
	}
	if err := os.Symlink(filepath.Join(root, "assets"), filepath.Join(shared, "back")); err != nil {
		t.Fatal(err)
	}
	if _, err := new(importer.Importer).Import(os.DirFS(root), nil); err == nil ||
		!strings.Contains(err.Error(), "assets/shared/back: this link leads back") {
		t.Errorf("got %v", err)
	}
}
