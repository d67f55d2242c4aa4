package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/prometeu-go/prometeu/core/shell"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

// Twelve frames in a row meet every step of the busy game's loads and saves.
func TestScheduledSwapsChangeNothing(t *testing.T) {
	t.Parallel()
	m := newBusyMachine(t)
	args := observed("swapped", "--frames", "80", "--log-level", "debug")
	for frame := 50; frame < 62; frame++ {
		for _, domain := range contract.Domains {
			args = append(args, "--swap", fmt.Sprintf("%d:%s=%s", frame, domain, builtin(domain)))
		}
	}
	c := m.run(0, args...)
	if swaps := strings.Count(c.stderr.String(), "swapped:"); swaps != 60 {
		t.Errorf("%d swaps were made:\n%s", swaps, c.stderr.String())
	}
	wantSameAsCalm(m, "swapped", c)
}

func TestBrokenSwapsAreRefusedUnnoticed(t *testing.T) {
	t.Parallel()
	m := newBusyMachine(t)
	m.write("text.txt", "not a program")
	m.write("quits", "#!/bin/sh\necho hello\n")
	m.write("silent", "#!/bin/sh\nsleep 600\n")
	c := m.start(observed("refused", "--realtime")...)
	before := c.awaitFrame(5)
	with := func(domain, flaw string) []string {
		return append([]string{"swap", domain, mischief(t)}, flawSettings(domain, flaw, 0)...)
	}
	// These two take a deadline each, so they run beside the rest.
	silent, hanging := m.start("swap", "audio", "./silent"), m.start(with("assets", "hangs in restore")...)
	for reason, args := range map[string][]string{
		"nowhere":                       {"swap", "gfx", "./nowhere"},
		"text.txt":                      {"swap", "gfx", "./text.txt"},
		"exit status 0":                 {"swap", "gfx", "./quits"},
		`serves the domain "system"`:    {"swap", "gfx", mischief(t), "--set", "gfx.domain=system"},
		"announces tick":                with("gfx", "wrong signature"),
		"doesn't serve the call fill_t": with("gfx", "older contract"),
		"exit status 7":                 with("fs", "dies in restore"),
		"ended: exit status 7":          with("gfx", "dies in activate"),
		"the device is taken":           with("gfx", "refuses to activate"),
		`no domain "weather"`:           {"swap", "weather", "default"},
	} {
		wantText(t, m.run(1, args...).stderr.String(), "refused", reason)
	}
	for _, slow := range []*console{silent, hanging} {
		slow.wait(1)
		wantText(t, slow.stderr.String(), "hung")
	}
	if after := c.awaitMoreFrames(3); !slices.EqualFunc(before.Domains, after.Domains, func(a, b shell.DomainStatus) bool {
		return a.Pid == b.Pid
	}) {
		t.Errorf("the plugins were %v, and are %v", before.Domains, after.Domains)
	}
	wantText(t, m.run(0, with("gfx", "newer contract")...).stdout.String(), "the game paused for")
	m.run(0, "swap", "audio", "headless")
	c.awaitMoreFrames(3)
	stopBusy(c, "refused")
	wantSameAsCalm(m, "refused", c)
	if faults := m.report("refused.json").Faults; len(faults) > 0 {
		t.Errorf("faults: %v", faults)
	}
}

func TestOlderContractServesAGameThatFitsIt(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("game.pbs", "import { Gfx } from @sdk:gfx;\n[Frame]\nfn frame() { Gfx.clear(1); }\n")
	c := m.start("run", "game.pbs", "--headless", "--realtime")
	c.awaitFrame(1)
	m.run(0, append([]string{"swap", "gfx", mischief(t)}, flawSettings("gfx", "older contract", 0)...)...)
	if plugin := domainOf(c.awaitMoreFrames(2), "gfx").Plugin; !strings.HasSuffix(plugin, "mischief") {
		t.Errorf("gfx is %s", plugin)
	}
	wantText(t, m.run(0, "ps").stdout.String(), "mischief", "confined")
	for _, path := range []string{".run/prometeu", fmt.Sprintf(".run/prometeu/%d.sock", c.pid())} {
		if info, err := os.Stat(m.path(path)); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s isn't its owner's alone: %v, %v", path, info, err)
		}
	}
	c.interrupt()
}

func TestApproximatePluginCannotServeHashes(t *testing.T) {
	t.Parallel()
	m := newBusyMachine(t)
	m.env = append(m.env, "APPROXIMATE=1")
	args := append([]string{"run", "--headless", "--frames", "2", "--allow", "gfx=env:APPROXIMATE"}, flawed(t, "gfx", "", 0)...)
	m.run(0, args...)
	wantText(t, m.run(1, append(args, "--hashes", "hashes")...).stderr.String(), "approximate")
}

func TestCallThatAlwaysKillsEndsInTheFallbackOrAHalt(t *testing.T) {
	t.Parallel()
	m := newBusyMachine(t)
	m.run(4, observed("halted", append(flawed(t, "gfx", "panics", 20), "--recover", "--frames", "40")...)...)
	if r := m.report("halted.json"); r.Outcome != "panic" || len(r.Faults) != 3 || r.Frames != 20 {
		t.Errorf("report: %s", m.read("halted.json"))
	}

	m.write("fallback.toml", fmt.Sprintf("version = 1\n[gfx]\nuse = %q\nfallbacks = [\"headless\"]\n", mischief(t)))
	c := m.run(0, observed("fell", append(flawSettings("gfx", "panics", 20), "--config", "fallback.toml",
		"--recover", "--frames", "40")...)...)
	wantText(t, c.stderr.String(), "keeps crashing; using headless")
	if r := m.report("fell.json"); r.Outcome != "ok" || len(r.Faults) != 3 || !r.Faults[2].Recovered {
		t.Errorf("report: %s", m.read("fell.json"))
	}
	wantSameAsCalm(m, "fell", c)
}

func TestStoppedPluginsAreSwappedOutWithoutAPanic(t *testing.T) {
	t.Parallel()
	m := newBusyMachine(t)
	c := m.start(observed("stopped", "--realtime")...)
	for _, domain := range contract.Domains {
		stopped := domainOf(c.awaitMoreFrames(3), domain).Pid
		signal(t, stopped, syscall.SIGSTOP)
		m.run(0, "swap", domain, builtin(domain))
		if syscall.Kill(stopped, 0) == nil {
			t.Errorf("the stopped %s plugin is still there", domain)
		}
	}
	c.awaitMoreFrames(10)
	stopBusy(c, "stopped")
	wantSameAsCalm(m, "stopped", c)
	if r := m.report("stopped.json"); len(r.Faults) > 0 {
		t.Errorf("report: %s", m.read("stopped.json"))
	}
}

// The game ends long before the hanging plugin's deadline, so a run that waited for that would report it.
func TestScheduledSwapToAHangingPluginDoesNotStallTheGame(t *testing.T) {
	t.Parallel()
	m := newBusyMachine(t)
	m.write("silent", "#!/bin/sh\nsleep 600\n")
	for _, pace := range []string{"--realtime", "--unpaced"} {
		c := m.run(0, observed("run"+pace, pace, "--frames", "20", "--swap", "5:audio=./silent")...)
		wantText(t, c.stderr.String(), "a swap of audio was refused: the game ended first")
		wantSameAsCalm(m, "run"+pace, c)
	}
}
