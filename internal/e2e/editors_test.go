package e2e

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/internal/testenv"
	"github.com/prometeu-go/prometeu/internal/testenv/wave"
)

// editorImports gives a frame's code the services that it names, since an unused import is a warning.
func editorImports(frame string) (imports string) {
	for _, service := range []string{"Animations", "Audio", "Gfx", "Log", "Maps", "System", "Assets"} {
		module := cmp.Or(map[string]string{"Animations": "animation", "Maps": "map"}[service], strings.ToLower(service))
		if strings.Contains(frame, service+".") {
			imports += "import { " + service + " } from @sdk:" + module + "; "
		}
	}
	return imports + "\n\n"
}

func (m *machine) writeGame(frame string) {
	m.write("prometeu.json", `{"name": "editors"}`)
	m.write("src/main.pbs", editorImports(frame)+"[Frame] fn frame() {\n"+frame+"\n}")
}

func TestEveryOrientationIsDrawnAsTmxrasterizerDrawsIt(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "tmxrasterizer")
	for _, attributes := range []string{
		`orientation="orthogonal"`, `orientation="isometric"`, `orientation="staggered" staggeraxis="y" staggerindex="odd"`,
		`orientation="staggered" staggeraxis="x" staggerindex="even"`,
		`orientation="hexagonal" hexsidelength="4" staggeraxis="x" staggerindex="odd"`,
		`orientation="hexagonal" hexsidelength="2" staggeraxis="y" staggerindex="even"`,
	} {
		t.Run(attributes, func(t *testing.T) {
			t.Parallel()
			m, random := newMachine(t), rand.New(rand.NewPCG(1, 2))
			var art []byte
			for i := range 14 * 37 {
				if art = append(art, "RGBWY..."[random.IntN(8)]); i%37 == 36 {
					art[i] = ' '
				}
			}
			m.paint("assets/tiles.png", string(art))
			cells := make([]uint32, 90*80)
			for i := range cells {
				cells[i] = uint32(random.IntN(4)) | uint32(random.IntN(4))<<30
			}
			m.write("assets/level.tmx", `<map `+attributes+` width="90" height="80" tilewidth="12" tileheight="8">
				<tileset firstgid="1" name="t" tilewidth="12" tileheight="14"><tileoffset x="1" y="2"/><image source="tiles.png"/></tileset>`+
				csvLayer("", 90, cells...)+`<group opacity="0.8">`+csvLayer(`opacity="0.5" tintcolor="#80ff80"`, 90, append(cells[1:], 0)...)+
				`</group><objectgroup><object gid="1" x="300" y="300" width="36" height="28"/><object gid="2147483650" x="296" y="296"/>
				<object gid="3" x="336" y="280" width="24" height="28" rotation="90"/></objectgroup></map>`)
			command := exec.Command("tmxrasterizer", "--no-smoothing", m.path("assets/level.tmx"), m.path("tiled.png"))
			command.Env = append(os.Environ(), "QT_QPA_PLATFORM=offscreen")
			if text, err := command.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, text)
			}
			// Every cell must hold its own middle, and touch a rectangle of one pixel only if it holds that too.
			m.writeGame(`let map = Maps.load(assets.level).map; map.draw_all(251, 203); let wrong = 0;
				for x from 0 until 90 { for y from 0 until 80 {
					let middle = map.center_of(x, y); let back = map.cell_at(middle.x, middle.y);
					if back.column != x || back.row != y { wrong += 1; }
					if map.overlaps(0, x + 300, y + 250, 1, 1) != (map.tile_at(0, x + 300, y + 250) != 0) { wrong += 1; }
				} }
				Log.print("(\{map.width},\{map.height}) \{wrong}");`)
			printed := m.run(0, "run", "--headless", "--frames", "1", "--screenshot", "last.png").stdout.String()
			got, want := m.image("last.png"), m.image("tiled.png")
			if printed != fmt.Sprintln(want.Bounds().Size(), 0) {
				t.Errorf("printed %q for a picture of %v", printed, want.Bounds().Size())
			}
			for i := range 320 * 180 {
				if !image.Pt(251+i%320, 203+i/320).In(want.Bounds()) {
					continue // Tiled crops what sticks out of the map.
				}
				a, b := color.RGBAModel.Convert(got.At(i%320, i/320)).(color.RGBA),
					color.RGBAModel.Convert(want.At(251+i%320, 203+i/320)).(color.RGBA)
				for _, difference := range []int{int(a.R) - int(b.R), int(a.G) - int(b.G), int(a.B) - int(b.B)} {
					if max(difference, -difference) > 24 { // three roundings to five bits
						t.Fatalf("the pixel (%d, %d) is %v, want %v", i%320, i/320, a, b)
					}
				}
			}
		})
	}
}

func TestWorldsAndSheets(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	if err := os.CopyFS(m.path("assets"), os.DirFS("../../testdata/editors")); err != nil {
		t.Fatal(err)
	}
	m.paint("assets/tiles.png", "RGYYW. BWYY..")
	m.paint("assets/hero.png", "RGYY BWY.")
	code := `let top = Maps.load(assets.caves, "Top").map; let door = top.object("door-id") else { return; }; let own = door.properties;
		let deep = Maps.load(assets.caves, own.str("to.level") else "").map; let town = Maps.levels(assets.town);
		let street = Maps.load(assets.town, "street_1_0").map; let hit = Animations.slice(assets.hero, "hit", 1) else { return; };
		top.draw_all(0, 0); deep.draw(-deep.level.x, -deep.level.y); street.draw(-2, -4);
		Animations.draw(assets.hero, "run", 0, 6); Animations.draw(assets.hero, "run", 3, 6, 0, 6);`
	var want string
	for _, each := range [][2]string{
		{`\{top.width} \{top.level.neighbours[0].name} \{top.level.neighbours[0].direction} \{top.properties.float("wind") else 0.0}`,
			"8 Deep s 0.5"},
		{`\{door.class} \{door.x} \{door.y} \{own.int("path.count") else 0} \{own.int("path.1.cy") else 0} \{own.has("key")}`,
			"Door 6.0 0.0 2 4 false"},
		{`\{top.stack("Rock", 0, 0)[0]} \{top.tile("Rock", 0, 0)} \{top.tile_class(2)} \{top.tile_properties(2).str("data") else ""}`,
			"2 3 Solid hard"},
		{`\{top.set_tile("Rock", 0, 0, 1)} \{top.stack("Rock", 0, 0).len()} \{Maps.load(assets.caves, "None").status}`, "true 1 NotFound"},
		{`\{top.value_at("Hazards", 5, 3)} \{top.value_name("Hazards", 7)} \{top.overlaps("Hazards", 3, 0, 2, 1, "lava")}`, "7 lava true"},
		{`\{town.len()} \{town[1].x} \{town[0].neighbours[0].direction} \{street.tile_class(2)} \{street.properties.int("lamps") else 0}`,
			"2 4 e wall 3"},
		{`\{Animations.length(assets.hero, "run")} \{Animations.sprite(assets.hero, "run", 9)} \{hit.width} \{assets.hero_png.width()}`,
			"9 1 2 4"},
	} {
		code, want = code+`Log.print("`+each[0]+`");`, want+each[1]+"\n"
	}
	m.writeGame(code)
	if c := m.run(0, "run", "--headless", "--frames", "1", "--screenshot", "last.png"); c.stdout.String() != want || c.stderr.String() != "" {
		t.Errorf("got\n%s%swant\n%s", c.stdout.String(), c.stderr.String(), want)
	}
	const picture = "YW..MMMM YY..MMMM .BW.MMRG .RG.MMBW WBYYRG.. GRYYBW.. YY..GW.. Y...RB.."
	if got := letters(m.image("last.png"), image.Rect(0, 0, 8, 8)); got != picture {
		t.Errorf("\n got %s\nwant %s", got, picture)
	}
}

func TestOnlyWhatTheProgramNamesMustBeRight(t *testing.T) {
	t.Parallel()
	m := newMapProject(t, `width="1" height="1"`, csvLayer(`name="ground"`, 1, 1), "")
	m.paint("assets/coin.png", strings.Repeat("R ", 4799)+"G")
	m.write("assets/coin.wav", string(wave.File(8000, 1, make([]int16, 100))))
	for _, name := range []string{"coin.psd", "old.png", "older.ogg"} {
		m.write("assets/"+name, "broken")
	}
	m.writeGame(`Gfx.blit(assets.coin, 0, 4798, 1, assets.coin.height(), 0, 0, 0); Audio.play(assets.coin); Audio.play(assets.coin_wav);
		Maps.load(assets.level).map.draw_layer("gruond", 0, 0); Animations.draw(assets.coin, "spin", 9, 9);`)
	expect := func(got string, wanted ...string) {
		t.Helper()
		for _, want := range wanted {
			if strings.Count(got, want) != 1 {
				t.Errorf("want %q once in\n%s", want, got)
			}
		}
	}
	expect(m.run(0, "run", "--headless", "--frames", "2", "--screenshot", "last.png").stderr.String(),
		"assets/coin.psd: warning", "assets/old.png: warning", "assets/older.ogg: warning", `doesn't have the tag "spin"`,
		"src/main.pbs:5:42: warning[W_UNKNOWN_PART]: no map has the layer \"gruond\"; the layers are `ground`")
	if got := letters(m.image("last.png"), image.Rect(0, 0, 1, 3)); got != "R G ." {
		t.Errorf("drew %s", got)
	}
	m.writeGame(`let either = assets.coin; Audio.play(assets.coin_png); Gfx.image(assets.old, 0, 0);`)
	expect(m.run(1, "check").stderr.String(), "could be assets/coin.png or assets/coin.wav", "`assets.coin_png`, `assets.coin_wav`",
		"assets/coin.png is an image, and `Audio.play` wants a sound", "assets/old.png: error", "assets/older.ogg: warning")
	m.writeGame(`let _ = Assets.find("older");`)
	expect(m.run(1, "check").stderr.String(), "assets/older.ogg: error")
}

// Each picture takes 12 MiB, so 14 are more than is preloaded, and more than the working set.
func TestALargeGameFetchesWhatItUses(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.paint("assets/p0.png", strings.Repeat("R"+strings.Repeat(".", 2047)+" ", 2048))
	for i := 1; i < 14; i++ {
		if err := os.Link(m.path("assets/p0.png"), m.path(fmt.Sprintf("assets/p%d.png", i))); err != nil {
			t.Fatal(err)
		}
	}
	// Assets.resident would fetch an asset, so this asks by its number.
	m.writeGame(`let turn = System.frame() / 10 % 14; Gfx.image(Assets.find("p\{turn}").asset, turn, 0);
		if System.frame() % 139 == 0 { Log.print("\{Peek.resident(1).resident} \{Peek.resident(6).resident}"); }
		} declare host Peek {
		[Host(module = "assets", name = "resident", version = 1)] fn resident(id: int) -> (status: int, resident: bool);`)
	m.run(0, "build", "-o", "large.pmc")
	c := m.run(0, "run", "large.pmc", "--headless", "--frames", "155", "--screenshot", "last.png", "--swap", "135:assets=default")
	if got := c.stdout.String(); got != "true false\nfalse true\n" {
		t.Errorf("the first and the last picture were resident like this:\n%s", got)
	}
	if got := letters(m.image("last.png"), image.Rect(0, 0, 3, 1)); got != ".R." || strings.Contains(c.stderr.String(), "resident") {
		t.Errorf("drew %s, and logged %s", got, c.stderr.String())
	}
}
