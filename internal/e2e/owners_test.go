package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

// buildAsStranger builds a game with a key that is not the user's.
func buildAsStranger(m *machine, args ...string) {
	stranger := &machine{m.t, m.dir, append(m.env[:len(m.env):len(m.env)], "XDG_CONFIG_HOME="+m.path("stranger"))}
	stranger.run(0, append([]string{"build"}, args...)...)
}

func TestALivePlayerIsAskedBeforeSavesChangeHands(t *testing.T) {
	t.Parallel()
	for key, want := range map[string]string{"Return": "run 5 at", "Escape": "run 1 at"} {
		d := newDesk(newV1Machine(t))
		d.run(0, "run", "keepsake.pmc", "--headless", "--frames", "1", "--data-dir", "data")
		buildAsStranger(d.machine, "project", "-o", "copy.pmc")
		run := []string{"run", "copy.pmc", "--use", "audio=headless", "--frames", "2", "--data-dir", "data"}
		c := d.start(run...)
		d.awaitColor(trapColor)
		if printed := c.stdout.String(); printed != "" {
			t.Fatalf("the game ran before the answer: %q", printed)
		}
		d.press(key)
		c.wait(0)
		wantText(t, c.stdout.String(), want)
		d.run(0, run...) // it isn't asked again
	}
}

func TestAnAddedDomainsFolderHasTheSameOwner(t *testing.T) {
	t.Parallel()
	pythonMixer(t) // the package's plugin needs the same Python
	m := newV1Machine(t)
	m.run(0, "plugin", "install", "--grant", "loaded-1.0.0.pmplugin")
	m.write("dice.json", strings.Replace(m.read("dice.json"), "{", `{"path": "write",`, 1))
	buildAsStranger(m, "dice.pbs", "--contract", "dice.json", "-o", "copy.pmc")
	for played, game := range []string{"dice.pbs", "copy.pmc"} {
		m.run(0, "run", game, "--contract", "dice.json", "--config", "config.toml", "--frames", "1")
		if folders, _ := filepath.Glob(m.path("data/domains/dice/*")); len(folders) != played+1 {
			t.Errorf("after %s there are %q", game, folders)
		}
	}
}

func TestASettingNamesAGrantedFileFromTheUsersFolder(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("game.pbs", orangeGame)
	m.run(0, "run", "game.pbs", "--headless", "--frames", "2", "--use", "audio="+pythonMixer(t),
		"--allow", "audio=write:out", "--set", "audio.output=out/song.raw")
	if size := len(m.read("out/song.raw")); size != 2*800*4 {
		t.Errorf("the plugin wrote %d bytes", size)
	}
}
