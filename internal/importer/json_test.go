package importer_test

import (
	"math/rand/v2"
	"os"
	"regexp"
	"testing"

	"github.com/prometeu-go/prometeu/internal/importer"
	"github.com/prometeu-go/prometeu/sdk/cart/pack"
)

// worldProject has an LDtk project, a Tiled world and a sheet.
func worldProject(t testing.TB) project {
	files := project{"assets/tiles.png": plainPNG(6, 2, 9), "assets/hero.png": plainPNG(4, 2, 9)}
	for _, name := range jsonFiles {
		data, err := os.ReadFile("../../testdata/editors/" + name)
		if err != nil {
			t.Fatal(err)
		}
		files["assets/"+name] = string(data)
	}
	return files
}

var jsonFiles = []string{"caves.ldtk", "Deep.ldtkl", "hero.json", "town.world", "street_1_0.json"}

func TestJSONIsKnownByItsContent(t *testing.T) {
	files := worldProject(t).with("assets/notes.json", `{"frames": 3, "tilewidth": 8}`)
	want := "caves:map[6] hero:image hero_png:image notes:data street_1_0:map[6] tiles:image town:map[6]"
	if got := listing(t, files.mustImport(t, nil)); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
	raw := files.mustImport(t, map[string]importer.Settings{"hero_json": {Raw: new(true)}})
	if reader := openPack(t, raw); reader.Entry(reader.Find("hero_json")).Kind != pack.Data {
		t.Errorf("got %s", listing(t, raw))
	}
	files.replacing("assets/caves.ldtk", `"__cWid": 4`, `"__cWid": 16000000`).wantError(t, nil, `level "Top"`, "limit of 16777216 cells")
	files.replacing("assets/hero.json", `"sourceSize": {"w": 3`, `"sourceSize": {"w": 99999`).wantError(t, nil, "over the limit")
}

func TestAWorldNoticesANewMapThatFitsItsPattern(t *testing.T) {
	var cached importer.Importer
	files := worldProject(t)
	_, _ = files.tryImport(&cached, nil)
	if result, err := files.with("assets/street_2_0.json", files["assets/street_1_0.json"]).tryImport(&cached, nil); result.Imported != 2 {
		t.Errorf("imported %d files, want the map and the world (%v)", result.Imported, err)
	}
}

func FuzzJSON(f *testing.F) {
	files := worldProject(f)
	odd := []string{"0", "-1", "1", "3", "4097", "-70000", "9223372036854775807", "-9223372036854775808", "1e308", "null", "[]"}
	number, random := regexp.MustCompile(`\b\d+\b`), rand.New(rand.NewPCG(5, 6))
	for round := range 600 {
		f.Add(uint(round), number.ReplaceAllStringFunc(files["assets/"+jsonFiles[round%len(jsonFiles)]], func(found string) string {
			if random.IntN(20) > 0 {
				return found
			}
			return odd[random.IntN(len(odd))]
		}))
	}
	f.Fuzz(func(t *testing.T, which uint, text string) {
		result, err := new(importer.Importer).Import(files.with("assets/"+jsonFiles[which%uint(len(jsonFiles))], text).files(), nil)
		if err != nil || openPack(t, result).Find("tiles") == 0 {
			t.Error("one bad file stopped the import:", err)
		}
	})
}
