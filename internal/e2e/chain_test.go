package e2e

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/prometeu-go/prometeu/core/shell"
	"github.com/prometeu-go/prometeu/internal/testenv/wave"
)

// chainGame is red and green in turn, and hums on the left.
const chainGame = `
import { Audio, Wave } from @sdk:audio;
import { Gfx } from @sdk:gfx;
import { Input } from @sdk:input;
import { Log } from @sdk:log;
import { System } from @sdk:system;

[Frame]
fn frame() {
    Gfx.clear(if System.frame() % 2 == 0 { 0xFF0000 } else { 0x00FF00 });
    Audio.tone(0, Wave.Saw, 220.0, 2, 255);
    Audio.set_pan(0, 0);
    if Input.pad().a().pressed() { Log.print("a"); }
}
`

// newChainMachine has chainGame, a tap as ./display and ./audio, and the folder out for it.
func newChainMachine(t *testing.T, tap string) *machine {
	m := newMachine(t)
	m.write("game.pbs", chainGame)
	m.write("out/empty", "")
	m.copy(tap, "display")
	m.copy(tap, "audio")
	return m
}

func tap(t *testing.T) string { return program(t, "./internal/e2e/internal/tap") }

var tapped = []string{"--use=gfx=./display", "--set=gfx.out=out/shown", "--allow=gfx=write:out", "--set=gfx.every_frame=true",
	"--use=audio=./audio", "--set=audio.out=out/heard", "--allow=audio=write:out"}

func rowOf(status *shell.Status, role, plugin string) (row shell.DomainStatus) {
	if index := slices.IndexFunc(status.Domains, func(d shell.DomainStatus) bool { return d.Role == role && d.Plugin == plugin }); index >= 0 {
		row = status.Domains[index]
	}
	return row
}

func TestFiltersChangeOnlyWhatIsShownAndHeard(t *testing.T) {
	t.Parallel()
	wantFilteredThrough(t, tap(t))
}

func wantFilteredThrough(t *testing.T, tap string) {
	m := newChainMachine(t, tap)
	run := func(name string, more ...string) {
		c := m.run(0, slices.Concat([]string{"run", "game.pbs", "--headless", "--frames=4", "--hashes", name + ".hashes", "--wav", name + ".wav"}, more)...)
		if said := c.stderr.String(); said != "" {
			t.Errorf("the console said:\n%s", said)
		}
	}
	run("plain")
	m.write("chain.toml", "[gfx]\nfilters = ['no-flash']\n[gfx.plugins.no-flash]\nsettings = { flashes = 3 }\n")
	run("chained", append(tapped, "--config=chain.toml", "--filter=gfx=grey", "--filter=audio=mono", "--set=audio.mono.pan=1")...)
	wantSameFile(m, "chained.hashes", "plain.hashes")
	wantSameFile(m, "chained.wav", "plain.wav")
	if shown := m.read("out/shown"); shown != "7BEF\nDEDB\n7BEF\nDEDB\n" {
		t.Errorf("the display got %q, and should get every frame in grey", shown)
	}
	const header = 44
	played, heard := wave.Samples([]byte(m.read("plain.wav")[header:])), wave.Samples([]byte(m.read("out/heard")))
	for i := 0; i < len(played); i += 2 {
		if off := heard[i+1] - played[i]/2; len(heard) != len(played) || heard[i] != 0 || off*off > 1 {
			t.Fatalf("sample %d is %v, and the game's %v: half of it should be on the other side, with no delay", i/2, heard[i:i+2], played[i:i+2])
		}
	}
}

func TestFiltersAndMirrorsComeAndGoInALiveGame(t *testing.T) {
	t.Parallel()
	m := newChainMachine(t, tap(t))
	c := m.start("run", "game.pbs", "--headless", "--realtime", "--recover")
	device := domainOf(c.awaitFrame(1), "gfx")
	awaitShown := func(color string) {
		t.Helper()
		m.write("out/mirror", "")
		eventually(t, "the mirror to show "+color, func() bool { return strings.Contains(m.read("out/mirror"), color) })
	}
	m.run(0, "plug", "gfx", "./display", "--mirror", "--set=gfx.out=out/mirror", "--set=gfx.press=true", "--allow=gfx=write:out")
	c.awaitText("a\n")
	awaitShown("F800")
	m.run(0, "plug", "gfx", "grey")
	awaitShown("7BEF")
	status := c.awaitFrame(0)
	if filter := rowOf(status, "filter", "grey"); !filter.Confined || len(filter.Grants) > 0 || domainOf(status, "gfx").Pid != device.Pid {
		t.Errorf("the filter should be confined, and the display the same process: %+v", status.Domains)
	}
	wantText(t, m.run(0, "ps").stdout.String(), "gfx filter", "gfx mirror")

	mirror := rowOf(status, "mirror", "display").Pid
	signal(t, mirror, syscall.SIGSTOP)
	c.awaitMoreFrames(30)
	signal(t, mirror, syscall.SIGCONT)

	for range 3 {
		pid := rowOf(c.await("the filter", func(s *shell.Status) bool { return rowOf(s, "filter", "grey").Pid != 0 }), "filter", "grey").Pid
		signal(t, pid, syscall.SIGKILL)
		c.await("its end to be noticed", func(s *shell.Status) bool { return rowOf(s, "filter", "grey").Pid != pid })
	}
	c.awaitText("dropped")
	awaitShown("F800")

	wantText(t, m.run(1, "plug", "gfx", "./display", "--set=gfx.out=/dev/null").stderr.String(), "no filter")
	wantText(t, m.run(1, "plug", "fs", "grey").stderr.String(), "only gfx and audio")
	wantText(t, m.run(1, "swap", "gfx", "grey").stderr.String(), "grey is a filter")
	wantText(t, m.run(1, "unplug", "gfx", "grey").stderr.String(), "it has display")
	m.run(0, "unplug", "gfx", "./display")
	eventually(t, "the mirror to end", func() bool { return !isRunning(mirror) })
	c.awaitMoreFrames(3)
	c.interrupt()
}

func TestAFiltersCrashIsAPanic(t *testing.T) {
	t.Parallel()
	m := newChainMachine(t, tap(t))
	c := m.start("run", "game.pbs", "--headless", "--realtime", "--filter=audio=limiter")
	signal(t, rowOf(c.awaitFrame(1), "filter", "limiter").Pid, syscall.SIGKILL)
	c.wait(4)
	wantText(t, c.stderr.String(), "Panic", "filter", "limiter")
}

func TestChaosInAChain(t *testing.T) {
	t.Parallel()
	m := newBusyMachine(t)
	c := m.start(observed("chaos", "--recover", "--log-level=off", "--filter=gfx=grey", "--filter=gfx=tritanopia", "--filter=audio=mono",
		"--mirror=gfx=headless", "--mirror=audio=headless")...)
	s := newSaboteur(c, *chaosSeed)
	if rows := len(c.awaitFrame(1).Domains); rows != 5+2+3+2 {
		t.Fatalf("%d plugins run", rows)
	}
	s.wantNoTrace()
}

func TestChaosAsAChainIsPluggedIn(t *testing.T) {
	t.Parallel()
	m := newBusyMachine(t)
	c := m.start(observed("plugged")...)
	for round := range 3 {
		c.awaitMoreFrames(5)
		m.run(0, "plug", "gfx", "grey", fmt.Sprint("--set=gfx.strength=0.", round))
		m.run(0, "plug", "audio", "limiter")
		m.run(0, "swap", "gfx", "headless")
		m.run(0, "unplug", "audio", "limiter")
	}
	stopBusy(c, "plugged")
	wantSameAsCalm(m, "plugged", c)
}

func TestWindowShowsTheFilteredPictureBesideAMirror(t *testing.T) {
	t.Parallel()
	d := newDesk(newMachine(t))
	picture := d.stillPicture()
	c := d.start("run", "still.pbs", "--use=audio=headless", "--use=gfx=headless", "--mirror=gfx=glfw", "--filter=gfx=grey", "--set=gfx.grey.strength=0")
	d.xdotool("windowfocus --sync %d key z", d.awaitEnlarged(picture, 3).ID)
	c.awaitText("a down\na up\n")
	d.press("Return")
	c.wait(0)
}

func TestAPluginThatIsTooOldForAGameGetsARenderer(t *testing.T) {
	t.Parallel()
	for _, isSwappedIn := range []bool{false, true} {
		m := newBusyMachine(t)
		var c *console
		if isSwappedIn {
			c = m.start(observed("old")...)
			c.awaitFrame(5)
			m.run(0, append([]string{"swap", "gfx", mischief(t)}, flawSettings("gfx", "first contract", 0)...)...)
		} else {
			c = m.start(observed("old", flawed(t, "gfx", "first contract", 0)...)...)
		}
		if status := c.awaitMoreFrames(10); rowOf(status, "renderer", "headless").Pid == 0 || domainOf(status, "gfx").Plugin != "mischief" {
			t.Errorf("the plugins are %+v", status.Domains)
		}
		stopBusy(c, "old")
		wantSameAsCalm(m, "old", c)
	}
}
