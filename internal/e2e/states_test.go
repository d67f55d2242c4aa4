package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/core/shell"
	"github.com/prometeu-go/prometeu/core/state"
	"github.com/prometeu-go/prometeu/sdk/audio"
)

func linesFrom(text string, first int) string {
	return strings.Join(strings.SplitAfter(text, "\n")[first:], "")
}

func TestAStateGoesOnAsAnUnbrokenRun(t *testing.T) {
	t.Parallel()
	platformer := filepath.Join(repository, "examples/platformer")
	for name, game := range map[string][]string{
		"demo": nil, "showcase": {showcase()}, "platformer": {platformer, "--input", platformer + "/testdata/playthrough.input"},
	} {
		m := newMachine(t)
		run := append([]string{"run", "--headless", "--hashes=hashes", "--wav=sound.wav"}, game...)
		m.run(0, append(run, "--frames=1500", "--save-state=0:0.pmstate", "--save-state=317:317.pmstate", "--save-state=1400:1400.pmstate")...)
		hashes, samples := m.read("hashes"), m.captured("sound.wav")
		for _, frame := range []int{0, 317, 1400} {
			m.run(0, append(run, "--data-dir", fmt.Sprint(frame), "--frames", fmt.Sprint(1500-frame), fmt.Sprintf("--load-state=%d.pmstate", frame))...)
			if m.read("hashes") != linesFrom(hashes, frame) || !slices.Equal(m.captured("sound.wav"), samples[2*audio.FrameSamples*frame:]) {
				t.Errorf("%s differs from frame %d on", name, frame)
			}
		}
	}
}

// diaryGame writes a file over many frames, and has a task and a closure.
const diaryGame = `
import { Fs, FsMode } from @sdk:fs;
import { Input } from @sdk:input;
import { Log } from @sdk:log;
import { System } from @sdk:system;
import { Task } from @core:task;

declare global words: [str] = [];

[Init]
fn start() {
    Task.start(fn() {
        let (_, file) = Fs.open("diary/today", FsMode.Write);
        for page from 0 until 8 {
            words.push("page \{page} held \{Input.pad().a().hold()};");
            let text = words[page].to_bytes();
            let (status, _) = Fs.write(file, 20 * page, text, 0, text.len());
            Log.print("\{System.frame()} \{words[page]} \{status}");
            Task.wait(5);
        }
        Log.print("closed \{Fs.close(file)}");
    });
}

[Frame]
fn frame() {}
`

func TestAStateHoldsTasksAndOpenFilesAndHarmsNoSave(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("game.pbs", diaryGame)
	m.write("input", "3 a\n")
	run := func(folder string, more ...string) string {
		return m.run(0, append([]string{"run", "game.pbs", "--headless", "--input=input", "--data-dir", folder}, more...)...).stdout.String()
	}
	whole := run("first", "--frames=50", "--save-state=12:s.pmstate")
	saved := digests(m, "first")
	if run("first", "--load-state=s.pmstate", "--frames=10"); !maps.Equal(digests(m, "first"), saved) {
		t.Errorf("loading changed the saves to %v", digests(m, "first"))
	}
	if rest := run("second", "--load-state=s.pmstate", "--frames=38", "--record=r.replay"); rest != linesFrom(whole, 3) || !maps.Equal(digests(m, "second"), saved) {
		t.Errorf("after the load it printed:\n%swhere the whole run has:\n%s", rest, whole)
	}
	if replayed := m.run(0, "run", "game.pbs", "--headless", "--replay=r.replay").stdout.String(); replayed != linesFrom(whole, 3) {
		t.Errorf("its replay printed:\n%s", replayed)
	}
}

func TestABadStateIsRefusedAndNeverAPanic(t *testing.T) {
	t.Parallel()
	m := newBusyMachine(t)
	m.run(0, "run", "--headless", "--frames=40", "--save-state=33:good.pmstate")
	m.write("idle.pbs", idleGame)
	wantText(t, m.run(1, "run", "idle.pbs", "--headless", "--load-state=good.pmstate").stderr.String(), "another game", "usy")
	wantText(t, m.run(1, "run", "--headless", "--save-state=1:src/main.pbs").stderr.String(), "main.pbs")
	m.write("short.pmstate", m.read("good.pmstate")[:200])
	wantText(t, m.run(1, "run", "--headless", "--load-state=short.pmstate").stderr.String(), "checksum")

	c := m.start(observed("live")...)
	c.awaitFrame(5)
	for _, domain := range []string{"gfx", "audio", "assets", "fs"} {
		saved, err := state.Read(m.path("good.pmstate"))
		if err != nil {
			t.Fatal(err)
		}
		saved.Domains[domain] = state.Domain{Checkpoint: []byte("not a checkpoint")}
		m.write("bad.pmstate", string(saved.Encode()))
		wantText(t, m.run(1, "state", "load", "bad.pmstate").stderr.String(), "can't be loaded")
		m.run(1, "run", "--headless", "--load-state=bad.pmstate")
	}
	c.awaitMoreFrames(5)
	stopBusy(c, "live")
	if faults := m.report("live.json").Faults; len(faults) > 0 {
		t.Errorf("it had the faults %v", faults)
	}
}

// finalLines gives, for lines that start with their frame, the last of each frame.
func finalLines(text string) map[string]string {
	final := map[string]string{}
	for line := range strings.Lines(text) {
		frame, _, _ := strings.Cut(line, " ")
		final[frame] = line
	}
	return final
}

func TestChaosThroughTime(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	if err := os.CopyFS(m.dir, os.DirFS(showcase())); err != nil {
		t.Fatal(err)
	}
	c := m.start(observed("chaos", "--rewind", "--recover", "--log-level=off", "--record=r.replay", "--filter=gfx=grey")...)
	s, random := newSaboteur(c, *chaosSeed), rand.New(rand.NewPCG(*chaosSeed, 1))
	c.awaitFrame(100)
	m.run(0, "state", "save", "s.pmstate")
	for range *chaosFaults / 2 {
		s.strike(1, func() string { return []string{"kill", "stop", "swap"}[random.IntN(3)] })
		c.awaitMoreFrames(3)
		m.run(0, [][]string{{"state", "save", "s.pmstate"}, {"state", "load", "s.pmstate"}, {"rewind", fmt.Sprint(1 + random.IntN(200))}}[random.IntN(3)]...)
	}
	c.awaitMoreFrames(3)
	c.interrupt()
	shown := m.read("chaos/hashes")
	calmRun := m.run(0, observed("calm", "--frames", fmt.Sprint(len(finalLines(shown))))...)
	calm, calmSound, sound := finalLines(m.read("calm/hashes")), m.captured("calm/sound.wav"), m.captured("chaos/sound.wav")
	const size = 2 * audio.FrameSamples
	for index, line := range slices.Collect(strings.Lines(shown)) {
		var frame int
		_, _ = fmt.Sscan(line, &frame)
		if line != calm[fmt.Sprint(frame)] || len(sound) >= size*(index+1) && !slices.Equal(sound[size*index:][:size], calmSound[size*frame:][:size]) {
			t.Fatalf("frame %d, the run's %dth, differs from the undisturbed one", frame, index)
		}
	}
	if !maps.Equal(finalLines(c.stdout.String()), finalLines(calmRun.stdout.String())) || strings.Count(shown, "\n") == len(calm) {
		t.Error("the lines differ, or no frame was played twice")
	}
	m.run(0, "run", "--headless", "--replay=r.replay")
}

// hoardGame keeps a heap that is too large to walk in a frame, and prints a sum of it.
const hoardGame = `
import { Fs, FsMode } from @sdk:fs;
import { Gfx } from @sdk:gfx;
import { Log } from @sdk:log;
import { System } from @sdk:system;

declare global hoard: [int] = [1; 600_000];
declare global sum: int = 0;

[Frame]
fn frame() {
    Gfx.clear(sum);
    hoard[System.frame() * 7919 % 600_000] += sum;
    sum = sum * 31 + Gfx.get_pixel(0, 0) + hoard[System.frame() / 2 * 7919 % 600_000];
    Log.print("\{System.frame()} \{sum}");
}
`

func TestALargeHeapRewindsAMinute(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("game.pbs", hoardGame)
	c := m.start("run", "game.pbs", "--headless", "--rewind")
	c.awaitFrame(6000)
	wantText(t, m.run(0, "rewind", "3600").stdout.String(), "went back 3600 frames")
	c.awaitMoreFrames(10)
	c.interrupt()
	played := finalLines(c.stdout.String())
	calm := finalLines(m.run(0, "run", "game.pbs", "--headless", "--frames", fmt.Sprint(len(played))).stdout.String())
	for line := range strings.Lines(c.stdout.String()) {
		if frame, _, _ := strings.Cut(line, " "); calm[frame] != line {
			t.Fatalf("it printed %q, and undisturbed %q", line, calm[frame])
		}
	}
}

func TestAReplayIsHandedOverOrPlayedIntoAChangedGame(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("game.pbs", chainGame)
	m.write("input", "3 a\n4\n5000 a\n")
	m.run(0, "run", "game.pbs", "--headless", "--input=input", "--frames=6000", "--record=r.replay")
	c := m.run(0, "run", "game.pbs", "--headless", "--realtime", "--replay=r.replay", "--until=4990", "--frames=5010")
	if wantText(t, c.stderr.String(), "yours from frame 4990"); c.stdout.String() != "a\n" {
		t.Errorf("it printed %q", c.stdout.String())
	}
	m.write("game.pbs", strings.Replace(chainGame, "0xFF0000", "0x0000FF", 1))
	m.run(1, "run", "game.pbs", "--headless", "--replay=r.replay")
	wantText(t, m.run(0, "run", "game.pbs", "--headless", "--replay=r.replay", "--inputs-only").stdout.String(), "a\na\n")
}

func TestKeysRewindAndKeepSlots(t *testing.T) {
	t.Parallel()
	d := newDesk(newMachine(t))
	picture := d.stillPicture()
	c := d.start("run", "still.pbs", "--use=audio=headless")
	d.xdotool("windowfocus --sync %d", d.awaitEnlarged(picture, 3).ID)
	c.awaitFrame(30)
	d.xdotool("key F12 F1")
	eventually(t, "the second slot", func() bool {
		slots, _ := filepath.Glob(d.path(".local/share/prometeu/states/*/2.pmstate"))
		return len(slots) == 1
	})
	d.xdotool("keydown F4")
	c.await("the start", func(s *shell.Status) bool { return s.Frame == 0 })
	d.xdotool("key F5 keyup F4 key F2")
	c.awaitFrame(30)
	c.interrupt()
}
