package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/prometeu-go/prometeu/core/shell"
)

func TestWatchSwapsInARebuiltPluginAndReloadsAnAsset(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	built, err := os.ReadFile(program(t, "./examples/plugins/achievements"))
	if err != nil {
		t.Fatal(err)
	}
	install := func(ending string) {
		syscall.ForkLock.RLock()
		defer syscall.ForkLock.RUnlock()
		if err := errors.Join(os.WriteFile(m.path("next"), append(built, ending...), 0o755),
			os.Rename(m.path("next"), m.path("plugin"))); err != nil {
			t.Fatal(err)
		}
	}
	install("")
	m.write("prometeu.json", `{"name": "watched"}`)
	m.write("assets/notes.txt", "abc")
	m.write("src/main.pbs", `import { Assets } from @sdk:assets; import { Log } from @sdk:log;
		[Init] fn start() { Log.print("size \{Assets.size(assets.notes).size}"); }
		[Frame] fn frame() {}`)
	c := m.start("run", "--watch", "--headless", "--realtime", "--use", "achievements=./plugin",
		"--contract", filepath.Join(repository, "examples", "plugins", "achievements", "achievements.json"))
	before := domainOf(c.awaitFrame(1), "achievements").Pid

	install("a later build")
	c.awaitText("swapped in the rebuilt achievements plugin")
	if domainOf(c.awaitMoreFrames(1), "achievements").Pid == before || c.stdout.String() != "size 3\n" {
		t.Errorf("want a new process under the same game, which printed %q", c.stdout.String())
	}

	m.write("assets/notes.txt", "abcde")
	c.awaitText("size 5")
	c.interrupt()
}

func TestWatchSwapsInARebuiltFilter(t *testing.T) {
	t.Parallel()
	m := newChainMachine(t, tap(t))
	m.copy(program(t, "./internal/e2e/internal/unfiltered"), "filter")
	c := m.start("run", "game.pbs", "--watch", "--headless", "--realtime", "--filter=gfx=./filter")
	before := rowOf(c.awaitFrame(1), "filter", "filter").Pid

	if err := errors.Join(os.Chmod(m.write("next", m.read("filter")+"a later build"), 0o755),
		os.Rename(m.path("next"), m.path("filter"))); err != nil {
		t.Fatal(err)
	}
	c.await("a new process", func(s *shell.Status) bool {
		return !slices.Contains([]int{0, before}, rowOf(s, "filter", "filter").Pid)
	})
	c.awaitMoreFrames(3)
	c.interrupt()
}
