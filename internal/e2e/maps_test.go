package e2e

import (
	"fmt"
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing"
)

// Pictures here are text: a letter for each colour, and a dot for black or transparent.
var inks = map[rune]color.NRGBA{
	'R': {0xFF, 0, 0, 0xFF}, 'G': {0, 0xFF, 0, 0xFF}, 'B': {0, 0, 0xFF, 0xFF},
	'W': {0xFF, 0xFF, 0xFF, 0xFF}, 'Y': {0xFF, 0xFF, 0, 0xFF}, 'M': {0xFF, 0, 0xFF, 0xFF},
}

func (m *machine) paint(name, art string) {
	rows := strings.Fields(art)
	picture := image.NewNRGBA(image.Rect(0, 0, len(rows[0]), len(rows)))
	for y, row := range rows {
		for x, letter := range row {
			picture.SetNRGBA(x, y, inks[letter])
		}
	}
	var file strings.Builder
	if err := png.Encode(&file, picture); err != nil {
		m.t.Fatal(err)
	}
	m.write(name, file.String())
}

// letters gives a part of the screen as text.
func letters(screen image.Image, part image.Rectangle) string {
	var rows []string
	for y := part.Min.Y; y < part.Max.Y; y++ {
		row := []rune(strings.Repeat(".", part.Dx()))
		for letter, ink := range inks {
			for x := range row {
				if color.NRGBAModel.Convert(screen.At(part.Min.X+x, y)) == ink {
					row[x] = letter
				}
			}
		}
		rows = append(rows, string(row))
	}
	return strings.Join(rows, " ")
}

// newMapProject has tiles of 2 x 2 pixels: 1 shows every flip, 2 is yellow, 3
// blinks between those two, and 10 is 3 x 4, from a collection of images.
func newMapProject(t *testing.T, attributes, layers, frame string) *machine {
	m := newMachine(t)
	m.paint("art/tiles.png", "MMMMMMMMMM MRGMYYMMWM MBWMYYMWMM MMMMMMMMMM")
	m.paint("art/tall.png", "RRR G.G B.B WWW")
	m.write("art/tiles.tsx", `<tileset tilewidth="2" tileheight="2" margin="1" spacing="1"><image source="tiles.png" trans="ff00ff"/>
		<tile id="1" type="solid"><properties><property name="grip" type="float" value="0.1"/>
			<property name="lives" value="1"/></properties>
		<objectgroup><object x="0" y="1" width="2" height="1"/></objectgroup></tile>
		<tile id="2"><animation><frame tileid="0" duration="50"/><frame tileid="1" duration="100"/></animation></tile></tileset>`)
	m.write("assets/level.tmx", `<map orientation="orthogonal" tilewidth="2" tileheight="2" `+attributes+`>
		<tileset firstgid="1" source="../art/tiles.tsx"/>
		<tileset firstgid="8"><tile id="2"><image source="../art/tall.png"/></tile></tileset>`+layers+`</map>`)
	m.write("prometeu.json", `{"name": "maps"}`)
	m.write("src/main.pbs",
		`import { Assets } from @sdk:assets; import { Gfx } from @sdk:gfx; import { Log } from @sdk:log; import { Maps } from @sdk:map;
		[Frame] fn frame() { let map = Maps.load(assets.level).map; `+frame+` }`)
	return m
}

func csvLayer(attributes string, width int, cells ...uint32) string {
	text := strings.ReplaceAll(strings.Trim(fmt.Sprint(cells), "[]"), " ", ",")
	return fmt.Sprintf(`<layer %s width="%d" height="%d"><data encoding="csv">%s</data></layer>`, attributes, width, len(cells)/width, text)
}

func TestMapsAreDrawnAsTiledDrawsThem(t *testing.T) {
	t.Parallel()
	const x, y, d = 1 << 31, 1 << 30, 1 << 29
	const row = `width="4" height="1"`
	for name, c := range map[string]struct {
		attributes, layers, draw string
		frames                   int
		corner                   image.Point
		want                     string
	}{
		"all eight flips": {
			attributes: `width="8" height="1"`, layers: csvLayer("", 8, 1, 1|x, 1|y, 1|x|y, 1|d, 1|d|x, 1|d|y, 1|d|x|y),
			draw: "map.draw(0, 0);",
			want: "RGGRBWWBRBBRGWWG BWWBRGGRGWWGRBBR",
		},
		"scrolled, whatever the camera": {
			attributes: row, layers: csvLayer("", 4, 1, 0, 2, 1), draw: "Gfx.camera(50, 50); map.draw(1, -1);",
			want: "........ G..YYRG. W..YYBW.",
		},
		"groups, hidden layers, offsets and a transparent colour": {
			attributes: row, draw: "map.draw(0, 0);",
			layers: csvLayer("", 4, 2, 0, 0, 0) + csvLayer(`visible="0"`, 4, 1, 1, 1, 1) +
				`<group visible="0">` + csvLayer("", 4, 1, 1, 1, 1) + `</group>
				<group offsetx="3">` + csvLayer(`offsety="1"`, 4, 1, 0, 0, 0) +
				`</group><imagelayer offsetx="-7" offsety="-1"><image source="../art/tiles.png" trans="ff00ff"/></imagelayer>`,
			want: "YW.... WY.RG. ...BW.",
		},
		"a hidden layer by its path": {
			attributes: row, layers: csvLayer("", 4, 1, 1, 1, 1) + `<group name="g" visible="0">` +
				csvLayer(`name="l"`, 4, 0, 2, 0, 0) + `</group>`,
			draw: `map.draw_layer("g/l", 0, 0); map.draw_layer("none", 0, 0);`, want: "..YY.. ..YY..",
		},
		"large tiles stand on their cells, in render order": {
			attributes: `width="2" height="2" renderorder="left-down"`, layers: csvLayer("", 2, 0, 0, 10, 10|d), draw: "map.draw(0, 0);",
			want: "RRR... G.GGBW B.B..W WWWGBW",
		},
		"a tile reaches in from left of the screen": {
			attributes: `width="2" height="2"`, layers: csvLayer("", 2, 0, 0, 10, 0), draw: "map.draw(2, 0);", want: "R. G. B. W.",
		},
		"a tile reaches in from below the screen": {
			attributes: `width="2" height="2"`, layers: csvLayer("", 2, 0, 0, 0, 0), draw: "map.set_tile(0, 0, 1, 10); map.draw(0, -178);",
			corner: image.Pt(0, 177), want: "... RRR G.G",
		},
		"an infinite map": {
			attributes: `infinite="1"`, draw: "map.draw(-4, -2);", want: "RG.... BW.... ....YY ....YY",
			layers: `<layer><data encoding="csv"><chunk x="-2" y="-1" width="2" height="1">1,0</chunk>` +
				`<chunk x="0" y="0" width="1" height="1">2</chunk></data></layer>`,
		},
		"parallax and a repeating image": {
			attributes: row + ` parallaxoriginx="160"`, draw: "map.draw(2, 0);", want: "RRRRRR .GG.GG .BB.BB WWWWWW ......",
			layers: `<imagelayer parallaxx="0.5" repeatx="1"><image source="../art/tall.png"/></imagelayer>`,
		},
		"an animation at 33 ms":  {attributes: row, layers: csvLayer("", 4, 3, 0, 0, 0), draw: "map.draw(0, 0);", frames: 2, want: "RG BW"},
		"an animation at 50 ms":  {attributes: row, layers: csvLayer("", 4, 3, 0, 0, 0), draw: "map.draw(0, 0);", frames: 3, want: "YY YY"},
		"an animation at 150 ms": {attributes: row, draw: "Gfx.camera(9, 9); map.draw_tile(3, 9, 9, 1);", frames: 9, want: "GR WB"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMapProject(t, c.attributes, c.layers, c.draw)
			m.run(0, "run", "--headless", "--frames", fmt.Sprint(c.frames+1), "--screenshot", "last.png")
			rows := strings.Fields(c.want)
			if got := letters(m.image("last.png"), image.Rect(0, 0, len(rows[0]), len(rows)).Add(c.corner)); got != c.want {
				t.Errorf("\n got %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestMapsAnswerQueries(t *testing.T) {
	t.Parallel()
	const layers = `<properties><property name="music" value="caverna é"/><property name="sky" type="color" value="#ff102030"/>
		<property name="dark" type="bool" value="true"/><property name="least" type="int" value="-9223372036854775808"/></properties>
		<objectgroup name="ground" offsetx="10">
		<object id="7" name="door" class="exit" x="1.5" y="2" width="3" height="4"><polygon points="0,0 -2.25,1"/></object>
		<object id="8" template="../art/bat.tx" x="20" y="30"><properties><property name="speed" value="9"/>
			</properties></object></objectgroup>`
	questions := [][2]string{
		{`\{map.columns} \{map.rows} \{map.width} \{map.height} \{map.background else 0} \{map.layer("ground")} \{map.layer("none")}`,
			"3 2 6 4 255 1 -1"},
		{
			`\{map.tile("ground", 0, 0)} \{map.flags("ground", 0, 0)} \{map.tile(1, 1, 0)} ` +
				`\{map.tile(1, 3, 0)} \{map.tile(1, -1, 1)} \{map.tile(0, 0, 0)}`, "1 1 0 0 0 0"},
		{`\{map.tile_at(1, 5, 3)} \{map.tile_at(1, -1, 0)} \{map.tile_at(1, 6, 3)} \{map.tile_at(9, 0, 0)}`, "2 0 0 0"},
		{`\{map.overlaps(1, 2, 0, 4, 2)} \{map.overlaps(1, 2, 0, 4, 3)} \{map.overlaps(1, -9, -9, 10, 10)} \{map.overlaps(1, 0, 0, 0, 9)}`,
			"false true true false"},
		{`\{map.overlaps(1, 0, 0, 2, 2, "solid")} \{map.overlaps("ground", 0, 0, 0x7FFFFFFFFFFFFFFF, 9, "solid")}`, "false true"},
		{
			`\{map.set_tile(1, 1, 0, 10)} \{map.tile(1, 1, 0)} \{map.set_tile(1, 1, 0, 9)} ` +
				`\{map.set_tile(1, 3, 0, 1)} \{map.set_tile(1, 1, 0, 0)}`, "true 10 false false true"},
		{`\{map.tile_class(2)} \{map.tile_properties(2).float("grip") else 0.0} \{map.tile_shapes(2)[0].y} [\{map.tile_class(99)}]`,
			"solid 0.1 1.0 []"},
		{
			`\{own.str("music") else ""} \{own.int("sky") else 0} \{own.bool("dark") else false} ` +
				`\{own.int("music") else -1} \{own.int("least") else 0}`, "caverna é 1056816 true -1 -9223372036854775808"},
		{`\{door.id} \{door.class} \{door.layer} \{door.shape} \{door.x} \{door.y} \{door.height} \{door.points[1].x}`,
			"7 exit ground Polygon 11.5 2.0 4.0 -2.25"},
		{
			`\{bat.name} \{bat.tile} \{bat.flags} \{bat.x} \{bat.y} \{bat.width} ` +
				`\{bat.properties.int("speed") else 0} \{bat.properties.int("lives") else 0}`, "bat 2 1 30.0 28.0 2.0 9 1"},
		{
			`\{Maps.load(notes).status} \{Maps.load(Assets.find("none").asset).status} ` +
				`\{Assets.unload(assets.level)} \{Maps.load(assets.level).status}`, "Corrupt NotFound Ok BadState"},
		{`\{empty.width} \{empty.tile(0, 0, 0)} \{empty.overlaps(0, 0, 0, 9, 9)} \{empty.objects.len()}`, "0 0 false 0"},
	}
	code := `let own = map.properties; let door = map.object("door") else { return; }; let bat = map.objects_of("solid")[0];
		let notes = assets.notes; let empty = Maps.load(notes).map;
		 empty.draw(0, 0); map.draw(0x7FFFFFFFFFFFFFFF, -0x7FFFFFFFFFFFFFFF);`
	var want string
	for _, each := range questions {
		code, want = code+`Log.print("`+each[0]+`");`, want+each[1]+"\n"
	}
	m := newMapProject(t, `width="3" height="2" backgroundcolor="#0000ff"`,
		layers+csvLayer(`name="ground"`, 3, 1|1<<31, 0, 0, 0, 0, 2), code)
	m.write("assets/notes.txt", "PM")
	m.write("art/bat.tx", `<template><tileset firstgid="5" source="tiles.tsx"/>
		<object name="bat" gid="2147483654"><properties><property name="speed" value="2"/></properties></object></template>`)
	if got := m.run(0, "run", "--headless", "--frames", "1").stdout.String(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestAMapIsLoadedOnDemandThroughSwaps(t *testing.T) {
	t.Parallel()
	m := newMapProject(t, `width="1" height="1"`, csvLayer("", 1, 1), "")
	m.write("prometeu.json", `{"name": "maps", "assets": {"level": {"preload": false}}}`)
	m.write("src/main.pbs", `import { Assets, AssetStatus } from @sdk:assets; import { Log } from @sdk:log; import { Maps } from @sdk:map;
		declare global handle: int = 0;
		[Frame] fn frame() {
			if handle == 0 { handle = Assets.load(assets.level).handle; }
			let status = Assets.status(handle);
			if status == AssetStatus.Ready { let _ = Assets.commit(handle); }
			let level = Maps.load(assets.level);
			level.map.draw(0, 0);
			Log.print("\{status} \{level.status}");
		}`)
	c := m.run(0, "run", "--headless", "--frames", "3", "--screenshot", "last.png",
		"--swap", "1:assets=default", "--swap", "2:assets=default", "--swap", "2:gfx=headless")
	got, shown := c.stdout.String(), letters(m.image("last.png"), image.Rect(0, 0, 2, 2))
	if got != "Loading BadState\nReady Ok\nCommitted Ok\n" || shown != "RG BW" {
		t.Errorf("printed %q and drew %q", got, shown)
	}
}
