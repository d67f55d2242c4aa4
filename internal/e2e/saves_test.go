package e2e

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/prometeu-go/prometeu/core/sandbox"
)

var saveKills = flag.Int("saves.kills", 12, "how many times TestKillsNeverTearASave kills the console or fs")

// The saver writes each generation to three files, in pieces, and prints its number once they are closed.
// It Traps if a call gives anything unexpected, as it would if one were lost or done twice.
const saver = `import { Random } from @core:random;
import { Fs, FsMode, FsStatus } from @sdk:fs;
import { Log } from @sdk:log;

declare global generation: int = 0;

[Init]
fn resume() { generation = Fs.load("slots/deep/last").text.split(",")[0].to_int() else 0; }

fn check(status: FsStatus) { assert(status == FsStatus.Ok, "\{status}"); }

[Frame]
fn frame() {
    generation += 1;
    let piece = "\{generation},";
    for i from 0 until 10 { piece = piece + piece; }
    let data = piece.to_bytes();
    for path in ["top", "slots/middle", "slots/deep/last"] {
        let (status, file) = Fs.open(path, FsMode.Write);
        check(status);
        for i from 0 until 4 { check(Fs.write(file, i * data.len(), data, 0, data.len()).status); }
        check(Fs.close(file));
    }
    let saved = Fs.load("top").text;
    assert(saved.len() == 4096 * (saved.split(",")[0].len() + 1), "torn");
    let own = "scratch \{Random.int(0, 1000000000)}";
    check(Fs.save(own, "x"));
    check(Fs.delete(own));
    Log.print("\{generation}");
}
`

const saverFolder = "data/saves/42"

func newSaverMachine(t *testing.T) *machine {
	m := newMachine(t)
	m.write("prometeu.json", `{"name": "saver", "app_id": 42}`)
	m.write("src/main.pbs", saver)
	m.run(0, "build", "-o", "saver.pmc")
	return m
}

func runSaver(more ...string) []string {
	return append([]string{"run", "saver.pmc", "--headless", "--data-dir", "data"}, more...)
}

// lastGeneration returns the last that the game has printed as saved, or 0.
func lastGeneration(c *console) int {
	lines := strings.Split("\n"+c.stdout.String(), "\n")
	generation, _ := strconv.Atoi(lines[len(lines)-2])
	return generation
}

func awaitGenerationAfter(c *console, generation int) {
	eventually(c.m.t, "a save", func() bool {
		if c.hasEnded() {
			c.m.t.Fatalf("the saver ended: %s", clip(c.stderr.String()))
		}
		return lastGeneration(c) > generation
	})
}

func wantWholeSaves(m *machine, oldest int) {
	m.t.Helper()
	for _, name := range []string{"top", "slots/middle", "slots/deep/last"} {
		text := m.read(saverFolder + "/" + name)
		number, _, _ := strings.Cut(text, ",")
		if generation, _ := strconv.Atoi(number); generation < oldest || text != strings.Repeat(number+",", 4096) {
			m.t.Fatalf("%s is torn, or older than generation %d: %d bytes, starting %.20q", name, oldest, len(text), text)
		}
	}
}

func temporaryFiles(m *machine) (names []string) {
	_ = fs.WalkDir(os.DirFS(m.path(saverFolder)), ".", func(name string, _ fs.DirEntry, _ error) error {
		if strings.Contains(name, ".prometeu-") {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func TestKillsNeverTearASave(t *testing.T) {
	t.Parallel()
	m, random := newSaverMachine(t), rand.New(rand.NewPCG(1, 0))
	anInstant := func() { time.Sleep(time.Duration(random.IntN(8000)) * time.Microsecond) }
	interrupted := 0
	for kills := 0; kills < *saveKills; kills += 2 {
		c := m.start(runSaver("--recover")...)
		awaitGenerationAfter(c, 0)
		plugin := domainOf(c.awaitFrame(1), "fs").Pid
		anInstant()
		signal(t, plugin, syscall.SIGKILL)
		saved := lastGeneration(c)
		wantWholeSaves(m, saved)
		c.awaitText("PLUGIN_CRASHED")
		awaitGenerationAfter(c, lastGeneration(c)+1)

		anInstant()
		signal(t, c.pid(), syscall.SIGKILL)
		c.wait(-1)
		wantWholeSaves(m, lastGeneration(c))
		// The saver has one file open at a time, and each start sweeps.
		if left := temporaryFiles(m); len(left) > 2 {
			t.Fatalf("temporary files pile up: %q", left)
		} else if len(left) > 0 {
			interrupted++
		}
	}
	m.run(0, runSaver("--frames", "1")...)
	if left := temporaryFiles(m); len(left) > 0 {
		t.Errorf("a clean run left %q", left)
	}
	t.Logf("%d kills; %d of the console's found a temporary file in use", *saveKills, interrupted)
}

func TestTwoConsolesSaveOneGame(t *testing.T) {
	t.Parallel()
	m := newSaverMachine(t)
	steady := m.start(runSaver("--seed", "1")...)
	awaitGenerationAfter(steady, 0)
	for seed := range 4 { // each sweeps the folder as it starts and ends
		m.run(0, runSaver("--frames", "10", "--seed", fmt.Sprint(seed+2))...)
		wantWholeSaves(m, 1)
	}
	steady.interrupt()
	wantWholeSaves(m, 1)
	if left := temporaryFiles(m); len(left) > 0 {
		t.Errorf("they left %q", left)
	}
}

func TestSavesWorkUnderTheFirstLandlock(t *testing.T) {
	t.Parallel()
	m := newSaverMachine(t)
	m.env = append(m.env, sandbox.ABIVariable+"=1")
	m.run(0, runSaver("--frames", "3", "--swap", "1:fs=default")...)
	wantWholeSaves(m, 3)
}
