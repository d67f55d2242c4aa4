package e2e

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

// wantPanic checks that a run ended in one Panic, which names the plugin and doesn't blame the game.
func wantPanic(m *machine, c *console, code fault.Code, domain, plugin string) fault.Fault {
	m.t.Helper()
	c.wait(4)
	r := m.report("report.json")
	if r.Outcome != "panic" || len(r.Faults) != 1 {
		m.t.Fatalf("report: %s", m.read("report.json"))
	}
	f := r.Faults[0]
	if f.Class != fault.Panic || f.Code != code || f.Domain != domain || !strings.HasSuffix(f.Plugin, plugin) ||
		f.Recovered || len(f.Stack) > 0 {
		m.t.Errorf("want %s of %s %s, got %s", code, domain, plugin, m.read("report.json"))
	}
	wantText(m.t, c.stderr.String(), "Panic "+string(code), "the "+domain+" plugin")
	return f.Fault
}

func TestKilledPluginIsAPanicEvenIfUncalled(t *testing.T) {
	t.Parallel()
	for _, domain := range contract.Domains {
		t.Run(domain, func(t *testing.T) {
			m := newMachine(t)
			m.write("idle.pbs", idleGame)
			c := m.start("run", "idle.pbs", "--headless", "--realtime", "--report", "report.json")
			pid := domainOf(c.awaitFrame(2), domain).Pid
			signal(t, pid, syscall.SIGKILL)
			if f := wantPanic(m, c, fault.PluginCrashed, domain, builtin(domain)); f.Ending != "signal: killed" {
				t.Errorf("it ended with %q", f.Ending)
			}
		})
	}
}

func TestFlawedPluginIsAPanic(t *testing.T) {
	t.Parallel()
	cases := []struct {
		flaw    string
		code    fault.Code
		says    string
		domains []string
	}{
		{"panics", fault.PluginCrashed, "panic: mischief was asked to", contract.Domains},
		{"extra result", fault.BadReply, "where the contract has", contract.Domains},
		{"forbidden effect", fault.BadReply, "format_disk", contract.Domains},
		{"wrong signature", fault.BadMetadata, "it announces tick as", contract.Domains},
		{"wrong status", fault.BadReply, "is 99, outside", []string{"assets", "fs"}},
		{"short capture", fault.BadReply, "a capture of 2 bytes", []string{"gfx", "audio"}},
		{"older contract", fault.BadMetadata, "doesn't serve the call fill_triangle", []string{"gfx"}},
	}
	for _, each := range cases {
		for _, domain := range each.domains {
			t.Run(each.flaw+"/"+domain, func(t *testing.T) {
				m := newBusyMachine(t)
				c := m.start(slices.Concat([]string{"run", "--headless", "--frames", "50", "--report", "report.json",
					"--hashes", "hashes", "--wav", "sound.wav"}, flawed(t, domain, each.flaw, 5))...)
				f := wantPanic(m, c, each.code, domain, "mischief")
				if wantText(t, c.stderr.String(), each.says); !f.Confined {
					t.Error("the report should say that the plugin was confined")
				}
				if each.code != fault.BadMetadata && (f.Frame < 5 || f.Frame > 6) {
					t.Errorf("the Panic is at frame %d, and the flaw showed in frame 5", f.Frame)
				}
			})
		}
	}
}

func TestStatusOutsideTheSystemEnumIsAPanic(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("game.pbs", "import { System } from @sdk:system;\n[Frame]\nfn frame() { let _ = System.run_cart(\"none\"); }\n")
	c := m.start(append([]string{"run", "game.pbs", "--headless", "--frames", "3", "--report", "report.json"},
		flawed(t, "system", "wrong status", 0)...)...)
	wantPanic(m, c, fault.BadReply, "system", "mischief")
}

// The consoles wait out their deadlines side by side.
func TestHungPluginIsAPanic(t *testing.T) {
	t.Parallel()
	var consoles []*console
	for _, domain := range contract.Domains {
		consoles = append(consoles,
			newBusyMachine(t).start(append([]string{"run", "--headless", "--report", "report.json"}, flawed(t, domain, "hangs", 3)...)...))
	}
	for i, c := range consoles {
		wantPanic(c.m, c, fault.PluginHung, contract.Domains[i], "mischief")
	}
}

func TestPluginThatDiesWhileStarting(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("idle.pbs", idleGame)
	m.write("broken", "#!/bin/sh\necho 'libfoo.so is missing' >&2\nexit 9\n")
	c := m.start("run", "idle.pbs", "--headless", "--use", "fs=./broken", "--report", "report.json")
	f := wantPanic(m, c, fault.PluginCrashed, "fs", "broken")
	if f.Ending != "exit status 9" || !slices.Equal(f.Stderr, []string{"libfoo.so is missing"}) {
		t.Errorf("ending %q, stderr %q", f.Ending, f.Stderr)
	}
}

// The frame takes the plugin longer than its deadline, but it answers each batch on the way.
func TestHeavyFrameIsNeverAHungPlugin(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("heavy.pbs", "import { Gfx } from @sdk:gfx;\n[Frame]\nfn frame() { for i from 0 until 6000 { Gfx.line(0, 0, i, 9, 1); } }\n")
	c := m.run(0, append([]string{"run", "heavy.pbs", "--headless", "--frames", "1", "--stats"}, flawed(t, "gfx", "slow", 0)...)...)
	_, figure, _ := strings.Cut(c.stderr.String(), "  gfx ")
	var milliseconds float64
	if _, err := fmt.Sscan(figure, &milliseconds); err != nil || milliseconds/1000 <= contract.Builtin("gfx").Deadline().Seconds() {
		t.Errorf("the frame was not heavy enough to show anything:\n%s", c.stderr.String())
	}
}
