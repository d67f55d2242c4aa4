package e2e

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/shell"
)

// attended gives the flags of live play with no display: the console takes any gfx plugin but its own headless to be seen.
func attended(t *testing.T) []string {
	return append(flawed(t, "gfx", "", 0), "--use", "audio=headless")
}

func TestPluginsStartAfterTheCommandIsUpgraded(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("idle.pbs", idleGame)
	program, err := os.ReadFile(prometeu())
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Chmod(m.write("installed", string(program)), 0o755); err != nil {
		t.Fatal(err)
	}
	c := m.startProgram(m.path("installed"), "run", "idle.pbs", "--headless", "--realtime", "--recover")
	fs := domainOf(c.awaitFrame(1), "fs")
	if err := os.Rename(m.write("upgrade", "#!/bin/sh\nexit 9\n"), m.path("installed")); err != nil {
		t.Fatal(err)
	}
	signal(t, fs.Pid, syscall.SIGKILL)
	c.await("a recovery", func(s *shell.Status) bool { return domainOf(s, "fs").Restarts == 1 && domainOf(s, "fs").Confined })
	m.run(0, "swap", "gfx", "headless")
	c.interrupt()
}

func TestSwapOfADeadPluginEndsItsPanicScreen(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("idle.pbs", idleGame)
	c := m.start(append([]string{"run", "idle.pbs"}, attended(t)...)...)
	signal(t, domainOf(c.awaitFrame(1), "assets").Pid, syscall.SIGKILL)
	c.awaitText("PLUGIN_CRASHED")
	m.run(0, "swap", "assets", "default")
	c.awaitMoreFrames(3)
	c.interrupt()
}

func TestAllPluginsKilledAtOnceStillHalt(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("idle.pbs", idleGame)
	c := m.start(append([]string{"run", "idle.pbs"}, attended(t)...)...)
	domains := c.awaitFrame(1).Domains
	for _, d := range domains {
		signal(t, d.Pid, syscall.SIGKILL)
	}
	eventually(t, "five Panics", func() bool { return strings.Count(c.stderr.String(), "PLUGIN_CRASHED") == len(domains) })
	for _, d := range slices.Backward(domains) {
		m.run(0, "swap", d.Domain, builtin(d.Domain))
	}
	c.awaitMoreFrames(3)
	c.interrupt()
}

func TestCrashBetweenTwoGamesIsRecovered(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("first.pbs", "import { System } from @sdk:system;\n[Frame]\nfn frame() { let _ = System.run_cart(\"second\"); }\n")
	m.write("second.pbs", idleGame)
	m.run(0, "build", "second.pbs", "-o", "library/second.pmc")
	starts := m.write("starts", "")
	diesOnce := wrapper(m, "echo >> "+starts+"; [ $(wc -l < "+starts+") = 2 ] && exit 9")
	m.run(0, append([]string{"run", "first.pbs", "--headless", "--library", "library", "--frames", "5", "--recover",
		"--report", "report.json", "--allow", "fs=write:" + starts}, diesOnce...)...)
	if r := m.report("report.json"); r.Frames != 5 || len(r.Faults) != 1 || r.Faults[0].Ending != "exit status 9" {
		t.Errorf("report: %s", m.read("report.json"))
	}
}

func TestEndlessPreloadIsThePluginsPanic(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("idle.pbs", idleGame)
	c := m.start(append([]string{"run", "idle.pbs", "--headless", "--report", "report.json"},
		flawed(t, "assets", "endless preload", 0)...)...)
	wantPanic(m, c, fault.BadReply, "assets", "mischief")
}

func TestOneFrameCannotPileUpAssetsInTheCore(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	var big bytes.Buffer
	if err := png.Encode(&big, image.NewGray(image.Rect(0, 0, 1024, 1024))); err != nil {
		t.Fatal(err)
	}
	m.write("assets/big.png", big.String())
	m.write("prometeu.json", `{"name": "churn", "assets": {"big": {"preload": false}}}`)
	m.write("src/main.pbs", `import { Assets } from @sdk:assets;
import { System } from @sdk:system;
[Frame]
fn frame() {
    for i from 1 until 200 {
        if System.frame() == 0 { let _ = Assets.load(assets.big); } else { let _ = Assets.commit(i); let _ = Assets.unload(assets.big); }
    }
}`)
	wantText(t, m.run(3, "run", "--headless", "--frames", "2").stderr.String(), "FRAME_BUDGET", "512 MiB of assets")
}

func TestLivePlayIsRecordedOnlyUpToALimit(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("game.pbs", `import { Fs } from @sdk:fs;
[Frame]
fn frame() {
    let text = "x";
    for i from 0 until 22 { text = text + text; }
    let _ = Fs.save("large", text);
    for i from 0 until 33 { let _ = Fs.load("large"); }
}`)
	wantText(t, m.run(0, append([]string{"run", "game.pbs", "--frames", "1"}, attended(t)...)...).stderr.String(),
		"a Trap will leave no replay")
}

func TestInterruptedRunTellsOfAFullDisk(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("idle.pbs", idleGame)
	c := m.startProgram("nohup", prometeu(), "run", "idle.pbs", "--headless", "--realtime", "--wav", "/dev/full")
	c.awaitFrame(1)
	signal(t, c.pid(), syscall.SIGHUP)
	c.awaitMoreFrames(3)
	c.interrupt()
	wantText(t, c.stderr.String(), "no space left")
}

func TestHubOutlivesADamagedAssetAndAPause(t *testing.T) {
	t.Parallel()
	m := newBusyMachine(t)
	m.run(0, "build", "-o", "library/a")
	m.unsign("library/a")
	pack := []byte(m.read("library/a/assets.pa"))
	slices.Reverse(pack[len(pack)-1000:])
	m.write("library/a/assets.pa", string(pack))
	m.write("b.pbs", idleGame)
	m.run(0, "build", "b.pbs", "-o", "library/b")
	m.write("keys", "1 start\n2\n4 down\n5 start\n6\n")

	p := newPane(m, image.Pt(80, 24))
	p.enter("prometeu --library library --input keys --use audio=headless 2> log")
	eventually(t, "the second cartridge", func() bool { return strings.HasPrefix(m.run(0, "ps").stdout.String(), "b (") })
	wantText(t, m.read("log"), "Corrupt")
	paused := p.status().Frame
	p.tmux("send-keys", "p", "Escape")
	eventually(t, "the hub to run", func() bool { s := p.status(); return s.Title != "b" && s.Frame > paused+60 })
}
