package e2e

import (
	"debug/elf"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/internal/testenv/pulse"
)

const bundledGame = `import { Audio, Wave } from @sdk:audio;
import { Gfx } from @sdk:gfx;
import { System } from @sdk:system;
[Frame]
fn frame() {
    Gfx.clear(0x00FF00);
    Gfx.text("\{System.frame()}", 100, 0, 0);
    Audio.tone(0, Wave.Square, 440.0, 2, 255);
}`

// newPlayer is a machine that has the bundle, and nothing else of Prometeu.
func newPlayer(t *testing.T, bundle string) *machine {
	player := newMachine(t)
	player.env = append(player.env, "PATH=/usr/bin:/bin")
	if err := os.Rename(bundle, player.path("the game")); err != nil {
		t.Fatal(err)
	}
	return player
}

func TestABundlePlaysAsTheGameDoes(t *testing.T) {
	t.Parallel()
	author := newMachine(t)
	author.write("game.pbs", bundledGame)
	author.run(0, "run", "game.pbs", "--headless", "--frames", "5", "--hashes", "hashes", "--wav", "sound")
	author.run(0, "bundle", "game.pbs", "-o", "out/game")
	wantText(t, author.run(1, "bundle", "game.pbs", "-o", "game.pbs").stderr.String(), "among the game's own files")

	player := newPlayer(t, author.path("out/game"))
	player.startProgram(player.path("the game"), "--headless", "--frames", "5", "--hashes", "hashes", "--wav", "sound").wait(0)
	if player.read("hashes") != author.read("hashes") || player.read("sound") != author.read("sound") {
		t.Error("the bundle gave other frames or another sound")
	}
	licences := player.startProgram(player.path("the game"), "--licenses")
	licences.wait(0)
	wantText(t, licences.stdout.String(), "The Prometeu authors", "The Go Authors", "github.com/hashicorp/go-plugin@v", "Mozilla Public License",
		"Camilla Löwy")
	player.startProgram(player.path("the game"), "another.pmc").wait(2)
}

func TestABundleIsASmallPlayer(t *testing.T) {
	t.Parallel()
	needDesktop(t)
	author := newMachine(t)
	author.run(0, "bundle", filepath.Join(repository, "internal/games/demo"), "-o", "game")
	if size := len(author.read("game")); size > 20e6 {
		t.Errorf("the demo's bundle has %d bytes", size)
	}
	author.startProgram(author.path("game"), "--headless", "--frames", "1").wait(0)
	players, _ := filepath.Glob(author.path(".cache/prometeu/bundles/*/prometeu-player"))
	if len(players) != 1 {
		t.Fatalf("it unpacked the players %q", players)
	}
	// A headless game needs only these two, so it plays where there is no OpenGL, X11 or ALSA.
	for _, path := range []string{author.path("game"), players[0]} {
		program, err := elf.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		defer program.Close()
		if libraries, err := program.ImportedLibraries(); len(libraries) > 0 || err != nil {
			t.Errorf("%s needs the libraries %q (%v)", path, libraries, err)
		}
	}
}

func TestBundlesStartTogetherAndMendTheirCache(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("game.pbs", bundledGame)
	m.run(0, "bundle", "game.pbs", "-o", "game")
	play := func() *console { return m.startProgram(m.path("game"), "--headless", "--frames", "1") }
	for _, c := range []*console{play(), play(), play()} {
		c.wait(0)
	}
	unpacked, _ := filepath.Glob(m.path(".cache/prometeu/bundles/*"))
	if len(unpacked) != 1 {
		t.Fatalf("the cache has %q", unpacked)
	}
	if err := os.Truncate(filepath.Join(unpacked[0], "prometeu-player"), 5000); err != nil {
		t.Fatal(err)
	}
	play().wait(0)

	whole := m.read("game")
	middle := len(whole) / 2
	for name, damaged := range map[string]string{"cut": whole[:middle], "changed": whole[:middle] + "damage" + whole[middle+6:]} {
		other := newMachine(t)
		if err := os.Chmod(other.write(name, damaged), 0o755); err != nil {
			t.Fatal(err)
		}
		c := other.startProgram(other.path(name), "--headless", "--frames", "1")
		c.wait(1)
		wantText(t, c.stderr.String(), "this bundle is damaged")
	}
}

func TestABundleCarriesItsWindowAndSound(t *testing.T) {
	t.Parallel()
	needDesktop(t)
	author := newMachine(t)
	author.write("game.pbs", bundledGame)
	author.run(0, "bundle", "game.pbs", "-o", "game")
	player := newDesk(newPlayer(t, author.path("game")))
	player.env = append(player.env, pulse.New(t).Env()...)

	// The second time, a file is in the way of the cache.
	for _, cache := range []string{"cache", "the game"} {
		player.env = append(player.env, "XDG_CACHE_HOME="+player.path(cache))
		c := player.startProgram(player.path("the game"))
		player.awaitColor(green)
		status, pids := c.awaitMoreFrames(2), map[int]bool{c.pid(): true}
		for _, domain := range status.Domains {
			if !domain.Confined || pids[domain.Pid] {
				t.Errorf("not a confined process of its own: %+v", domain)
			}
			pids[domain.Pid] = true
		}
		if gfx, audio := domainOf(status, "gfx").Plugin, domainOf(status, "audio").Plugin; gfx != "glfw" || audio != "beep" {
			t.Errorf("served by %s and %s:\n%s", gfx, audio, c.stderr.String())
		}
		c.interrupt()
	}
}

func TestABundleCarriesADomainOfItsOwn(t *testing.T) {
	t.Parallel()
	example := filepath.Join(repository, "examples", "plugins", "achievements")
	game, contract := filepath.Join(example, "game"), "--contract="+filepath.Join(example, "achievements.json")
	use := "--use=achievements=" + program(t, "./examples/plugins/achievements")
	author := newMachine(t)
	wantText(t, author.run(2, "bundle", game, contract, "-o", "game").stderr.String(), "--use achievements=PLUGIN")
	author.run(0, "bundle", game, contract, use, "-o", "game")
	want := author.run(0, "run", game, contract, use, "--headless", "--frames", "300").stdout.String()

	player := newPlayer(t, author.path("game"))
	c := player.startProgram(player.path("the game"), "--headless", "--frames", "300")
	if c.wait(0); c.stdout.String() != want || strings.TrimSpace(want) == "" {
		t.Errorf("the bundle printed %q, and the game %q", c.stdout.String(), want)
	}
}
