package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/contract"
)

// descendants lists the processes under one.
func descendants(pid int) []int {
	var all []int
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		for field := range strings.FieldsSeq(string(text)) {
			child, _ := strconv.Atoi(field)
			all = append(append(all, child), descendants(child)...)
		}
	}
	return all
}

func isRunning(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func isStopped(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return strings.Contains(string(stat), ") T ")
}

func countEntries(folder string) int {
	entries, _ := os.ReadDir(folder)
	return len(entries)
}

// wrapper writes a plugin that runs some shell, and then the built-in fs plugin.
func wrapper(m *machine, shell string) []string {
	m.write("wrapper", fmt.Sprintf("#!/bin/sh\n%s\nexec %s serve-plugin fs default\n", shell, prometeu()))
	return []string{"--use", "fs=./wrapper", "--allow", "fs=read:" + prometeu()}
}

func TestNothingOutlivesTheCore(t *testing.T) {
	t.Parallel()
	const endless = "import { Log } from @sdk:log;\n[Frame]\nfn frame() { Log.print(\"looping\"); while true { } }\n"
	for _, each := range []struct {
		name, game, stopped, sandbox string
		signal                       syscall.Signal
		exitCode                     int
	}{
		{"SIGKILL", idleGame, "", "on", syscall.SIGKILL, -1},
		{"SIGKILL unconfined, a plugin stopped", idleGame, "fs", "off", syscall.SIGKILL, -1},
		{"SIGTERM", idleGame, "", "on", syscall.SIGTERM, 130},
		{"Ctrl-C in an endless loop", endless, "", "on", syscall.SIGINT, 130},
		{"Ctrl-C in a blocked call", idleGame, "gfx", "on", syscall.SIGINT, 130},
	} {
		t.Run(each.name, func(t *testing.T) {
			m := newMachine(t)
			m.write("game.pbs", each.game)
			c := m.start(append([]string{"run", "game.pbs", "--headless", "--realtime", "--budget", "0", "--sandbox=" + each.sandbox},
				wrapper(m, "sleep 600 &")...)...)
			status := c.awaitFrame(0)
			if each.game == endless {
				c.awaitText("looping")
			}
			if each.stopped != "" {
				plugin := domainOf(status, each.stopped).Pid
				signal(t, plugin, syscall.SIGSTOP)
				eventually(t, "the plugin to stop", func() bool { return isStopped(plugin) })
			}
			if each.stopped == "gfx" { // This game waits for no other domain.
				c.awaitBlocked()
			}
			tree := descendants(c.pid())
			if len(tree) <= len(contract.Domains) {
				t.Fatalf("the tree %v lacks a plugin, or the plugin's child", tree)
			}
			signal(t, c.pid(), each.signal)
			c.wait(each.exitCode)
			eventually(t, "every process and temporary file to go", func() bool {
				return !slices.ContainsFunc(tree, isRunning) && countEntries(m.path(".tmp")) == 0
			})
			if strings.Contains(c.stderr.String(), "Panic") {
				t.Errorf("an ending is no Panic:\n%s", c.stderr.String())
			}
		})
	}
}

func TestQuitEndsAStoppedPlugin(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("idle.pbs", idleGame)
	c := m.start("run", "idle.pbs", "--headless", "--realtime")
	stopped := domainOf(c.awaitFrame(1), "fs").Pid
	signal(t, stopped, syscall.SIGSTOP)
	c.interrupt()
	eventually(t, "the stopped plugin to go", func() bool { return !isRunning(stopped) })
}

// The core is suspended in the middle of a wait, for longer than the deadline.
func TestSuspendedCoreBlamesNoPlugin(t *testing.T) {
	t.Parallel()
	m := newBusyMachine(t)
	c := m.start(observed("suspended", "--realtime")...)
	plugin := domainOf(c.awaitFrame(5), "gfx").Pid
	signal(t, plugin, syscall.SIGSTOP)
	c.awaitBlocked()
	signal(t, c.pid(), syscall.SIGSTOP)
	wantText(t, m.run(0, "ps").stderr.String(), "suspended") // It waits two seconds for an answer.
	outlastDeadline(t)
	signal(t, c.pid(), syscall.SIGCONT)
	c.awaitBlocked() // A core that counted its own suspension as silence would end here.
	signal(t, plugin, syscall.SIGCONT)
	c.awaitMoreFrames(5)
	stopBusy(c, "suspended")
	wantSameAsCalm(m, "suspended", c)
}

func TestPluginsOutputGoesToTheLogBounded(t *testing.T) {
	t.Parallel()
	m := newBusyMachine(t)
	c := m.run(0, slices.Concat([]string{"run", "--headless", "--frames", "3"},
		wrapper(m, "echo before the handshake; printf 'no newline '"), flawed(t, "gfx", "long line", 0))...)
	log := c.stderr.String()
	wantText(t, log, "fs: before the handshake", "fs: no newline", "gfx: start of a long line", `a line after it \x1b[2J`)
	if len(log) > 4096 || strings.Count(c.stdout.String(), "\n") != 3 {
		t.Errorf("%d bytes of log; standard output:\n%s", len(log), c.stdout.String())
	}
}

func TestPluginsSeeNoSecrets(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.env = append(m.env, "API_TOKEN=hunter2", "DISPLAY=:4242")
	m.write("idle.pbs", idleGame)
	c := m.start("run", "idle.pbs", "--headless", "--realtime", "--allow", "gfx=display")
	for _, d := range c.awaitFrame(1).Domains {
		environment, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", d.Pid))
		if err != nil || strings.Contains(string(environment), "hunter2") ||
			strings.Contains(string(environment), "DISPLAY=") != (d.Domain == "gfx") {
			t.Errorf("%s has the environment %q (%v)", d.Domain, environment, err)
		}
	}
	c.interrupt()
}

func TestCrashesAndSwapsLeakNothing(t *testing.T) {
	t.Parallel()
	m := newBusyMachine(t)
	c := m.start("run", "--headless", "--realtime", "--recover", "--log-level", "off")
	c.awaitFrame(30)
	holdings := func() [3]int {
		temporary := 0
		_ = filepath.WalkDir(m.path(".tmp"), func(string, os.DirEntry, error) error { temporary++; return nil })
		return [3]int{countEntries(fmt.Sprintf("/proc/%d/fd", c.pid())), len(descendants(c.pid())), temporary}
	}
	before, memory := holdings(), residentKiB(t, c.pid())
	s := newSaboteur(c, 1)
	for s.killed < 50 {
		s.strike(5, func() string { return "kill" })
	}
	for s.swapped < 50 {
		s.strike(5, func() string { return "swap" })
	}
	eventually(t, fmt.Sprintf("descriptors, processes and temporary files to be %v again", before), func() bool {
		now := holdings()
		return now[0] <= before[0] && now[1] == before[1] && now[2] == before[2]
	})
	// One leaked pair of rings for each would be 100 MiB.
	if now := residentKiB(t, c.pid()); now > memory+16<<10 {
		t.Errorf("the core grew from %d to %d KiB", memory, now)
	}
	// SIGQUIT prints every goroutine. A running plugin needs about a dozen.
	signal(t, c.pid(), syscall.SIGQUIT)
	c.wait(2)
	if goroutines := strings.Count(c.stderr.String(), "\ngoroutine "); goroutines < 5 || goroutines > 130 {
		t.Errorf("%d goroutines:\n%s", goroutines, clip(c.stderr.String()))
	}
}

func residentKiB(t *testing.T, pid int) (kib int) {
	t.Helper()
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, after, _ := strings.Cut(string(status), "VmRSS:")
	if _, err := fmt.Sscan(after, &kib); err != nil {
		t.Fatalf("the memory of %d: %v", pid, err)
	}
	return kib
}

func TestMemoryIsFlatOverAnHourOfFrames(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("game.pbs", `import { Gfx } from @sdk:gfx;
import { Audio, Wave } from @sdk:audio;
import { System } from @sdk:system;
declare struct Link(pub mut next: optional Link, pub text: str);
[Frame]
fn frame() {
    let first = new Link(none, "frame \{System.frame()}");
    first.next = some(new Link(some(first), "a cycle"));
    Gfx.recolor(1, 0, System.frame());
    Gfx.text(first.text, 0, 0, 0xFFFFFF);
    if System.frame() % 600 == 0 { Audio.tone(0, Wave.Square, 440.0, 5, 99); }
}`)
	const hour = 60 * 60 * 60
	c := m.start("run", "game.pbs", "--headless")
	early := c.awaitFrame(hour / 4)
	before := residentKiB(t, c.pid())
	for frame := early.Frame; frame < early.Frame+hour; frame += hour / 8 {
		c.awaitFrame(frame + hour/8)
	}
	// Keeping even 40 bytes of each frame would go over this.
	if after := residentKiB(t, c.pid()); after > before+8<<10 {
		t.Errorf("the core grew from %d to %d KiB", before, after)
	}
	c.interrupt()
}
