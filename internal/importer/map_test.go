package importer_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/prometeu-go/prometeu/internal/importer"
)

// What a map looks like once drawn is tested through the console, in e2e. Here,
// each way to save a map must give the pack that the plainest way gives.

const (
	plainCells  = "1,0,2147483650,536870915"
	plainLayer  = `<layer name="ground" width="2" height="2"><data encoding="csv">` + plainCells + `</data></layer>`
	binaryCells = "\x01\x00\x00\x00\x00\x00\x00\x00\x02\x00\x00\x80\x03\x00\x00\x20"
)

func mapProject(layers string) project {
	return project{
		"assets/level.tmx": `<?xml version="1.0" encoding="UTF-8"?>
			<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">
			<editorsettings><export format="json"/></editorsettings>
			<tileset firstgid="1" source="../art/tiles.tsx"/>` + layers + `</map>`,
		"art/tiles.tsx": `<tileset name="tiles" tilewidth="8" tileheight="8"><image source="tiles.png"/></tileset>`,
		"art/tiles.png": plainPNG(32, 32, 9),
	}
}

func jsonProject(layers string) project {
	return project{
		"assets/level.tmj": `{"orientation": "orthogonal", "width": 2, "height": 2, "tilewidth": 8, "tileheight": 8,
			"tilesets": [{"firstgid": 1, "source": "level.json"}], "layers": [` + layers + `]}`,
		"assets/level.json": `{"name": "tiles", "tilewidth": 8, "tileheight": 8, "image": "..\/art\/tiles.png"}`,
		"art/tiles.png":     plainPNG(32, 32, 9),
	}
}

func (p project) replacing(path, old, replacement string) project {
	return p.with(path, strings.Replace(p[path], old, replacement, 1))
}

func compressed(compression, data string) string {
	var packed bytes.Buffer
	var writer io.WriteCloser
	switch compression {
	case "zlib":
		writer = zlib.NewWriter(&packed)
	case "gzip":
		writer = gzip.NewWriter(&packed)
	case "zstd":
		writer, _ = zstd.NewWriter(&packed)
	default:
		return base64.StdEncoding.EncodeToString([]byte(data))
	}
	io.WriteString(writer, data)
	writer.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

func base64Layer(compression, data string) string {
	return fmt.Sprintf("<layer name='ground' width='2' height='2'><data encoding='base64' compression=%q>\r\n  %s\r\n</data></layer>",
		compression, data)
}

func TestEveryWayToSaveAMapGivesOnePack(t *testing.T) {
	plain := mapProject(plainLayer)
	const jsonLayer = `{"type": "tilelayer", "name": "ground", "width": 2, "height": 2, "visible": true, "opacity": 1, %s}`
	forms := map[string]project{
		"tile elements": mapProject(`<layer name="ground" width="2" height="2"><data><tile gid="1"/>` +
			`<tile/><tile gid="2147483650"/><tile gid="536870915"/></data></layer>`),
		"mark and CRLF": plain.with("assets/level.tmx",
			"\uFEFF"+strings.ReplaceAll(strings.ReplaceAll(plain["assets/level.tmx"], "\n", "\r\n"), ",", ",\r\n")),
		"backslashes": plain.replacing("assets/level.tmx", "../art/", `..\art\`),
		"embedded tileset": plain.replacing("assets/level.tmx", `source="../art/tiles.tsx"/>`,
			`tilewidth="8" tileheight="8"><image source="../art/tiles.png"/></tileset>`),
		"chunks": mapProject(`<layer name="ground" width="9" height="9"><data encoding="csv">
			<chunk x="0" y="0" width="2" height="1">1,0</chunk>
			<chunk x="0" y="1" width="2" height="1">2147483650,536870915</chunk></data></layer>`).replacing("assets/level.tmx",
			`width="2"`, `infinite="1" width="30"`),
		"JSON": jsonProject(fmt.Sprintf(jsonLayer, `"data": [`+plainCells+`]`)),
		"JSON chunks": jsonProject(fmt.Sprintf(jsonLayer,
			`"chunks": [{"x": 0, "y": 0, "width": 2, "height": 2, "data": [ `+plainCells+` ]}]`)),
	}
	forms["saved as .json"] = forms["JSON"].with("assets/tiles.json", forms["JSON"]["assets/level.json"]).
		with("assets/level.json", strings.Replace(forms["JSON"]["assets/level.tmj"], "level.json", "tiles.json", 1))
	delete(forms["saved as .json"], "assets/level.tmj")
	for _, compression := range []string{"", "zlib", "gzip", "zstd"} {
		data := compressed(compression, binaryCells)
		forms["base64 "+compression] = mapProject(base64Layer(compression, data))
		forms["JSON base64 "+compression] = jsonProject(fmt.Sprintf(jsonLayer,
			fmt.Sprintf(`"encoding": "base64", "compression": %q, "data": "%s"`, compression, strings.ReplaceAll(data, "/", `\/`))))
	}
	want := plain.mustImport(t, nil)
	for name, form := range forms {
		if got := form.mustImport(t, nil); !bytes.Equal(got.Pack, want.Pack) || len(got.Warnings) > 0 {
			t.Errorf("%s: got another pack, with the warnings %v", name, got.Warnings)
		}
	}
}

const richLayers = `<group name="town" offsetx="1.5" parallaxx="0.5">` + plainLayer + `
	<imagelayer name="sky" repeatx="1" visible="0"><image source="../art/tiles.png" trans="090909"/></imagelayer>
	<objectgroup name="things">
	<object id="1" name="door" type="exit" gid="2" x="4" y="8"><properties><property name="open" type="bool" value="true"/>
	<property name="to" type="class"><properties><property name="x" type="float" value="0.1"/></properties></property>
	<property name="note">two
lines</property></properties></object>
	<object id="2" x="1" y="2" rotation="90"><polygon points="0,0 3.5,-1e1"/></object>
	<object id="3" width="5" height="6"><ellipse/></object><object id="4"><text>Olá</text></object>
	</objectgroup></group>`

func TestObjectsAndGroupsAreAlikeInJSON(t *testing.T) {
	got := jsonProject(`{"type": "group", "name": "town", "offsetx": 1.5, "parallaxx": 0.5, "layers": [
		{"type": "tilelayer", "name": "ground", "width": 2, "height": 2, "data": [`+plainCells+`]},
		{"type": "imagelayer", "name": "sky", "repeatx": true, "visible": false,
			"image": "../art/tiles.png", "transparentcolor": "#090909"},
		{"type": "objectgroup", "name": "things", "objects": [
		{"id": 1, "name": "door", "class": "exit", "gid": 2, "x": 4, "y": 8, "properties": [{"name": "open", "type": "bool", "value": true},
			{"name": "to", "type": "class", "value": {"x": 0.1}}, {"name": "note", "type": "string", "value": "two\nlines"}]},
		{"id": 2, "x": 1, "y": 2, "rotation": 90, "polygon": [{"x": 0, "y": 0}, {"x": 3.5, "y": -10}]},
		{"id": 3, "width": 5, "height": 6, "ellipse": true}, {"id": 4, "text": {"text": "Olá"}}]}]}`).mustImport(t, nil)
	if want := mapProject(richLayers).mustImport(t, nil); !bytes.Equal(got.Pack, want.Pack) {
		t.Error("the packs differ")
	}
}

func TestAMapBringsItsImages(t *testing.T) {
	files := mapProject(richLayers+`<imagelayer><image source="sky.png"/></imagelayer>`).with("assets/sky.png", plainPNG(4, 4, 0))
	got := listing(t, files.mustImport(t, nil))
	if want := "level:map[2 3 4] sky:image ~art/tiles.png:image? ~art/tiles.png#090909:image?"; got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestAMapFindsFilesWhoseAccentsAreSpelledOtherwise(t *testing.T) {
	const whole, split = "c\u00e9u", "ce\u0301u"
	for inMap, onDisk := range map[string]string{whole: split, split: whole} {
		files := mapProject(`<imagelayer><image source="`+inMap+`.png"/></imagelayer>`).with("assets/"+onDisk+".png", plainPNG(4, 4, 0))
		if got, want := listing(t, files.mustImport(t, nil)), "ceu:image level:map[1 3] ~art/tiles.png:image?"; got != want {
			t.Errorf("%+q\n got %s\nwant %s", inMap, got, want)
		}
	}
}

func TestWhatCannotBeDrawnIsNamed(t *testing.T) {
	plain := mapProject(plainLayer)
	for want, files := range map[string]project{
		`blend mode "overlay"`:        plain.replacing("assets/level.tmx", "<layer", `<layer mode="overlay"`),
		"first 17 at column 1, row 0": plain.replacing("assets/level.tmx", "1,0,", "1,17,"),
		"saved with 3 columns":        plain.replacing("art/tiles.tsx", "<tileset", `<tileset columns="3"`),
		"a frame that doesn't exist": plain.replacing("art/tiles.tsx", "<image",
			`<tile id="0"><animation><frame tileid="99" duration="1"/></animation></tile><image`),
		`"hologram" is not a kind`: mapProject("<hologram/>"),
	} {
		if warnings := files.mustImport(t, nil).Warnings; len(warnings) != 1 ||
			warnings[0].Path != "assets/level.tmx" || !strings.Contains(warnings[0].Message, want) {
			t.Errorf("got %v, want one warning with %q", warnings, want)
		}
	}
}

func TestABadMapIsAnErrorThatNamesTheCause(t *testing.T) {
	plain := mapProject(plainLayer)
	changed := func(old, replacement string) project { return plain.replacing("assets/level.tmx", old, replacement) }
	const far = `<chunk x="-9000" y="-9000" width="1" height="1">1</chunk><chunk x="9000" y="9000" width="1" height="1">1</chunk>`
	for want, files := range map[string]project{
		`orientation is "spherical"`:                   changed("orthogonal", "spherical"),
		"not a Tiled map":                              plain.with("assets/level.tmx", "<html/>"),
		"has no XML":                                   plain.with("assets/level.tmx", ""),
		"not valid XML: unexpected EOF":                changed("</map>", ""),
		`"wide" is not a value`:                        changed(`width="2"`, `width="wide"`),
		"tiles are 0 x 8 pixels":                       changed(`tilewidth="8"`, `tilewidth="0"`),
		"art/gone.tsx: file does not exist":            changed("tiles.tsx", "gone.tsx"),
		`"../../art/tiles.tsx" is outside the project`: changed("../", "../../"),
		`"C:/art/tiles.tsx" is outside the project`:    changed("../", "C:/"),
		"art/tiles.png: this is not a PNG":             plain.with("art/tiles.png", "<svg/>"),
		"embedded in the map": plain.replacing("art/tiles.tsx",
			`source="tiles.png"/>`, `format="png"><data/></image>`),
		`layer "ground": it has 3 cells`: changed("1,0,", "1,"),
		`cell 2 is "x"`:                  changed("1,0,", "1,x,"),
		"more cells than the 4":          mapProject(base64Layer("zlib", compressed("zlib", strings.Repeat("\x00", 1<<20)))),
		"its gzip data is damaged":       mapProject(base64Layer("gzip", compressed("zlib", binaryCells))),
		`compression "lzma" is unknown`:  mapProject(base64Layer("lzma", "")),
		"limit of 16777216 cells":        changed(`"ground" width="2" height="2"`, `"ground" width="9999" height="9999"`),
		"18001 x 18001":                  changed(plainCells, far).replacing("assets/level.tmx", "<map", `<map infinite="1"`),
		`template "gone.tx"`:             mapProject(`<objectgroup><object template="gone.tx"/></objectgroup>`),
		"limit of 1048576 elements":      mapProject(strings.Repeat("<a/>", 1<<20)),
		"nest deeper":                    mapProject(strings.Repeat("<group>", 200) + strings.Repeat("</group>", 200)),
	} {
		files.wantError(t, nil, "assets/level.tmx:", want)
	}
}

func TestNoNumberInAMapCrashesTheImporter(t *testing.T) {
	base := mapProject(richLayers).with("art/tiles.tsx",
		`<tileset tilewidth="8" tileheight="8" margin="1" spacing="1"><tileoffset x="1" y="1"/>
		<image source="tiles.png"/><tile id="1"><animation><frame tileid="2" duration="9"/></animation></tile></tileset>`).
		replacing("assets/level.tmx", "<group",
			`<tileset firstgid="5"><tile id="3" x="1" width="4"><image source="../art/tiles.png"/></tile></tileset><group`)
	odd := []string{"0", "-1", "1", "3", "4097", "-70000", "4294967295", "9223372036854775807", "-9223372036854775808", "NaN", "1e308", ""}
	number, random := regexp.MustCompile(`"\d+"`), rand.New(rand.NewPCG(3, 4))
	accepted := 0
	for range 1500 {
		files := base
		for _, path := range []string{"assets/level.tmx", "art/tiles.tsx"} {
			files = files.with(path, number.ReplaceAllStringFunc(files[path], func(found string) string {
				if random.IntN(15) > 0 {
					return found
				}
				return `"` + odd[random.IntN(len(odd))] + `"`
			}))
		}
		if _, err := files.tryImport(new(importer.Importer), nil); err == nil {
			accepted++
		}
	}
	if accepted < 100 || accepted > 1400 {
		t.Errorf("%d of 1500 maps were accepted, so the test reaches too little", accepted)
	}
}
