package e2e

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/internal/testenv/wave"
)

// newBusyMachine has the shared testdata/busy as the project in its current folder.
func newBusyMachine(t *testing.T) *machine {
	m := newMachine(t)
	if err := os.CopyFS(m.dir, os.DirFS(filepath.Join(repository, "testdata", "busy"))); err != nil {
		t.Fatal(err)
	}
	for name, second := range map[string]color.RGBA{"early": {0, 0, 255, 255}, "late": {255, 255, 0, 255}} {
		picture := image.NewRGBA(image.Rect(0, 0, 8, 8))
		for i := range 64 {
			picture.Set(i%8, i/8, []color.RGBA{{255, 0, 0, 255}, second, {}}[i%3])
		}
		var encoded bytes.Buffer
		if err := png.Encode(&encoded, picture); err != nil {
			t.Fatal(err)
		}
		m.write("assets/"+name+".png", encoded.String())
	}
	m.write("assets/note.wav", string(wave.File(22050, 1, wave.Sine(22050, 1, 9000, 330, 9000))))
	return m
}

// observed gives run's flags that keep all that a game does, in a folder of that name.
func observed(name string, more ...string) []string {
	return append([]string{"run", "--headless", "--data-dir", name, "--hashes", name + "/hashes",
		"--wav", name + "/sound.wav", "--report", name + ".json"}, more...)
}

// wantSameAsCalm checks an observed run against an undisturbed one of as many frames:
// the same pixels, samples, lines and saved files.
func wantSameAsCalm(m *machine, name string, disturbed *console) {
	m.t.Helper()
	frames := m.report(name + ".json").Frames
	calm := m.run(0, observed(name+"-calm", "--frames", fmt.Sprint(frames))...)
	if lines := int64(strings.Count(calm.stdout.String(), "\n")); lines != frames || frames < 10 {
		m.t.Fatalf("the calm run printed %d lines in %d frames", lines, frames)
	}
	got, want := strings.Split(disturbed.stdout.String(), "\n"), strings.Split(calm.stdout.String(), "\n")
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			m.t.Fatalf("line %d is %q, and undisturbed %q", i, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		m.t.Errorf("%d lines, and undisturbed %d", len(got), len(want))
	}
	gotFiles, wantFiles := digests(m, name), digests(m, name+"-calm")
	if !maps.Equal(gotFiles, wantFiles) || len(wantFiles) < 3 {
		m.t.Errorf("the files differ:\n got %v\nwant %v", gotFiles, wantFiles)
	}
}

func digests(m *machine, folder string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(m.path(folder)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != "stop" {
			files[name] = fmt.Sprintf("%.6x", sha256.Sum256([]byte(m.read(folder+"/"+name))))
		}
		return err
	})
	if err != nil {
		m.t.Fatal(err)
	}
	return files
}

// stopBusy has the busy game quit by itself, and waits for that.
func stopBusy(c *console, dataDir string) {
	c.m.t.Helper()
	folders, _ := filepath.Glob(c.m.path(dataDir + "/saves/*"))
	if len(folders) != 1 {
		c.m.t.Fatalf("save folders: %v", folders)
	}
	c.m.write(strings.TrimPrefix(folders[0], c.m.dir)+"/stop", "")
	c.wait(0)
}

// flawed gives the flags that put the mischief plugin, with a flaw, in a domain.
func flawed(t *testing.T, domain, flaw string, frame int) []string {
	return slices.Concat([]string{"--use", domain + "=" + mischief(t)}, flawSettings(domain, flaw, frame))
}

func flawSettings(domain, flaw string, frame int) []string {
	return []string{"--set", domain + ".domain=" + domain, "--set", domain + ".flaw=" + flaw, "--set",
		fmt.Sprintf("%s.frame=%d", domain, frame)}
}

func mischief(t *testing.T) string { return program(t, "./internal/e2e/internal/mischief") }

// builtin names the plugin that a headless run has in a domain.
func builtin(domain string) string {
	if domain == "gfx" || domain == "audio" {
		return "headless"
	}
	return "default"
}

// idleGame calls no domain.
const idleGame = "[Frame]\nfn frame() {}\n"
