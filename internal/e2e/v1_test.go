package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

// newV1Machine has a copy of testdata/v1 in its folder.
func newV1Machine(t *testing.T) *machine {
	m := newMachine(t)
	if err := os.CopyFS(m.dir, os.DirFS(filepath.Join(repository, "testdata/v1"))); err != nil {
		t.Fatal(err)
	}
	return m
}

func wantSameFile(m *machine, got, want string) {
	m.t.Helper()
	if m.read(got) != m.read(want) {
		m.t.Errorf("%s differs from %s", got, want)
	}
}

func TestVersion1GamesPlayWithTheirSaves(t *testing.T) {
	t.Parallel()
	for _, game := range []string{"project", "cartridge", "keepsake.pmc"} {
		m := newV1Machine(t)
		m.write("input", "2 right\n4\n")
		run := []string{"run", game, "--headless", "--data-dir", "data"}
		c := m.run(0, append(run, "--frames", "6", "--seed", "7", "--input", "input", "--hashes", "new.hashes")...)
		wantText(t, c.stdout.String(), "run 4 at")
		wantSameFile(m, "new.hashes", "replay.hashes")
		wantText(t, m.run(0, append(run, "--frames", "2", "--wav", "new.wav")...).stdout.String(), "run 5 at")
		wantSameFile(m, "new.wav", "sound.wav")
		if saved := m.read("data/saves/1001/slots/runs"); saved != "5" {
			t.Errorf("%s saved %q", game, saved)
		}
	}
}

func TestVersion1RecordingsPlay(t *testing.T) {
	t.Parallel()
	m := newV1Machine(t)
	c := m.run(0, "run", "keepsake.pmc", "--headless", "--replay", "keepsake.replay", "--hashes", "new.hashes")
	wantText(t, c.stdout.String(), "run 3 at")
	wantSameFile(m, "new.hashes", "replay.hashes")
	wantText(t, m.run(0, "plugin", "replay", "gfx.trace", "headless").stdout.String(), "6 frames")
}

func TestVersion1PackageConfigAndContractWork(t *testing.T) {
	t.Parallel()
	m := newV1Machine(t)
	m.run(0, "plugin", "install", "--grant=env:LANG", "loaded-1.0.0.pmplugin")
	wantText(t, m.run(0, "plugin", "list").stdout.String(), "loaded", "1.0.0", "env:LANG")
	pythonMixer(t) // the package's plugin needs the same Python
	c := m.run(0, "run", "dice.pbs", "--contract", "dice.json", "--config", "config.toml", "--frames", "2")
	if got := c.stdout.String(); got != "rolled 4\nrolled 4\n" {
		t.Errorf("got %q", got)
	}
}
