package e2e

import (
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/core/shell"
	"github.com/prometeu-go/prometeu/internal/testenv/gfxtest"
	"github.com/prometeu-go/prometeu/internal/testenv/probe"
	"github.com/prometeu-go/prometeu/internal/testenv/pulse"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

// A probing is the prober plugin in one domain, with targets of its own.
type probing struct {
	*machine
	domain, plugin string
	targets        probe.Targets
}

func newProbing(t *testing.T, domain string) probing {
	m := newBusyMachine(t)
	m.env = append(m.env, probe.SecretVariable+"=1")
	m.write(".local/share/prometeu/library/.keep", "")
	return probing{m, domain, program(t, "./internal/e2e/internal/prober"), probe.NewTargets(t, m.path(".local/share/prometeu/saves"))}
}

// flags grant nothing but the folder for the results.
func (p probing) flags(more ...string) []string {
	set := func(key, value string) string { return "--set=" + p.domain + "." + key + "=" + value }
	return append(more, set("domain", p.domain), set("targets", p.targets.JSON()), set("results", p.path(".probe/results")),
		"--allow="+p.domain+"=write:.probe")
}

// results gives those of the last launch, once.
func (p probing) results() string {
	p.t.Helper()
	defer os.Remove(p.path(".probe/results"))
	return p.read(".probe/results")
}

func TestProbeIsRefusedInEveryDomain(t *testing.T) {
	t.Parallel()
	for _, domain := range contract.Domains {
		for _, abi := range []string{"1", "2", "newest"} {
			t.Run(domain+" on ABI "+abi, func(t *testing.T) {
				p := newProbing(t, domain)
				p.env = append(p.env, sandbox.ABIVariable+"="+abi)
				p.run(0, p.flags("run", "--headless", "--frames", "12", "--use", domain+"="+p.plugin)...)
				results := p.results()
				probe.ExpectRefused(t, results)
				if path := contract.Builtin(domain).Path; path != "" {
					wantText(t, results, fmt.Sprint("writes its own path: ", path == "write"))
				}
			})
		}
		t.Run(domain+" with the sandbox off", func(t *testing.T) {
			p := newProbing(t, domain)
			p.run(0, p.flags("run", "--headless", "--frames", "1", "--use", domain+"="+p.plugin, "--sandbox=off")...)
			probe.ExpectAllowed(t, p.results())
		})
	}
}

func TestProbeIsRefusedInSwapAndRecovery(t *testing.T) {
	t.Parallel()
	for name, socket := range map[string]string{
		"the control socket": ".run/prometeu/*.sock", "another plugin's socket": ".tmp/prometeu-*/*/plugin*",
	} {
		t.Run(name, func(t *testing.T) {
			p := newProbing(t, "fs")
			c := p.start("run", "--headless", "--realtime", "--recover")
			c.awaitFrame(1)
			sockets, _ := filepath.Glob(p.path(socket))
			// The fs plugin is swapped out below, so its own socket won't do.
			own, _ := os.Readlink(fmt.Sprintf("/proc/%d/cwd", domainOf(c.awaitFrame(1), "fs").Pid))
			sockets = slices.DeleteFunc(sockets, func(socket string) bool { return filepath.Dir(socket) == filepath.Dir(own) })
			if len(sockets) == 0 {
				t.Fatalf("the console has no %s", socket)
			}
			p.targets.Socket = sockets[0]

			p.run(0, p.flags("swap", "fs", p.plugin)...)
			probe.ExpectRefused(t, p.results())
			signal(t, domainOf(c.awaitMoreFrames(1), "fs").Pid, syscall.SIGKILL)
			c.await("the recovery", func(s *shell.Status) bool { return domainOf(s, "fs").Restarts == 1 })
			if status := c.awaitMoreFrames(1); !domainOf(status, "fs").Confined {
				t.Errorf("ps says %+v", status)
			}
			probe.ExpectRefused(t, p.results())

			p.run(0, p.flags("swap", "fs", p.plugin, "--sandbox=off")...)
			probe.ExpectAllowed(t, p.results())
			if status := c.awaitMoreFrames(1); domainOf(status, "fs").Confined || !domainOf(status, "gfx").Confined {
				t.Errorf("ps says %+v", status)
			}
			c.interrupt()
		})
	}
}

func TestProbeIsRefusedInCheckAndReplay(t *testing.T) {
	t.Parallel()
	p := newProbing(t, "system")
	p.run(0, p.flags("plugin", "check", "system", p.plugin)...)
	probe.ExpectRefused(t, p.results())
	p.run(0, "run", "--headless", "--frames", "3", "--trace", "system=system.trace")
	p.run(0, p.flags("plugin", "replay", "system.trace", p.plugin)...)
	probe.ExpectRefused(t, p.results())
	p.run(0, p.flags("plugin", "replay", "system.trace", p.plugin, "--sandbox=off")...)
	probe.ExpectAllowed(t, p.results())
}

func TestPassingACapIsThePluginsPanic(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("idle.pbs", idleGame)
	m.write("small.toml", "fs.limits.scratch_mib = 1")
	hog := wrapper(m, fmt.Sprintf("(until [ -e %s ]; do sleep 0.02; done; head -c 1500000 /dev/zero > big) &", m.path("go")))
	run := []string{"run", "idle.pbs", "--headless", "--realtime", "--config", "small.toml", "--report", "report.json"}
	c := m.start(append(run, hog...)...)
	c.awaitFrame(1)
	m.write("go", "")
	c.wait(4)
	if faults := m.report("report.json").Faults; len(faults) != 1 || faults[0].Code != fault.PluginCrashed || faults[0].Domain != "fs" {
		t.Errorf("%+v", faults)
	}
	wantText(t, c.stderr.String(), "passed its cap of 1 MiB of scratch space")
	wantHint(t, c, "")
}

// wantHint checks that the one --allow which the console names is this one, or that it names none.
func wantHint(t *testing.T, c *console, grant string) {
	t.Helper()
	said := c.stderr.String()
	if got := regexp.MustCompile(`--allow \S*`).FindAllString(said, -1); strings.TrimPrefix(strings.Join(got, " "), "--allow ") != grant {
		t.Errorf("want a hint for %q, got:\n%s", grant, said)
	}
}

func TestAMissingGrantIsNamedAsItsFlag(t *testing.T) {
	t.Parallel()
	d := newDesk(newMachine(t))
	sink := plugIn(d.machine)
	d.write("idle.pbs", idleGame)
	run := []string{"run", "idle.pbs", "--headless", "--frames", "2"}
	with := func(flags ...string) []string { return slices.Concat(run, flags) }

	// By their paths, the console's own plugins have been granted nothing.
	window, speaker := "--use=gfx="+filepath.Join(binDir, "prometeu-gfx-glfw"), "--use=audio="+filepath.Join(binDir, "prometeu-audio-beep")
	refused := d.run(4, with(window)...)
	if wantHint(t, refused, "gfx=display"); strings.Contains(refused.stderr.String(), "not set") {
		t.Errorf("DISPLAY is set, but it said:\n%s", refused.stderr.String())
	}
	wantHint(t, d.run(0, with(window, "--allow=gfx=display")...), "")
	wantHint(t, d.run(0, with(speaker)...), "audio=sound")
	wantHint(t, d.run(0, with(speaker, "--allow=audio=sound")...), "")
	sink.Unplug()
	wantHint(t, d.run(0, with(speaker, "--allow=audio=sound")...), "")

	d.write("table.txt", "")
	reader := wrapper(d.machine, "cat "+d.path("table.txt")+" || exit 1")
	wantHint(t, d.run(4, with(reader...)...), "fs=read:"+d.path("table.txt"))
	wantHint(t, d.run(0, with(append(reader, "--allow=fs=read:"+d.path("table.txt"))...)...), "")
	// A kill is not the sandbox's doing, whatever the plugin had said before.
	wantHint(t, d.run(4, with(wrapper(d.machine, "cat "+d.path("table.txt")+"; kill -9 $$")...)...), "")
}

// Ubuntu 22.04 has ABI 1, and Debian 12 has ABI 2.
func TestRealPluginsWorkOnOldKernels(t *testing.T) {
	t.Parallel()
	for _, abi := range []string{"1", "2"} {
		t.Run("ABI "+abi, func(t *testing.T) {
			d, sink := newDesk(newBusyMachine(t)), pulse.New(t)
			usual := slices.Clone(d.env)
			d.env = slices.Concat(usual, sink.Env(), []string{sandbox.ABIVariable + "=" + abi})
			wantText(t, d.run(0, "doctor").stdout.String(), "Landlock ABI "+abi, "ok  gfx glfw", "ok  audio beep")

			start := sink.Now()
			c := d.start("run", "--use", "gfx=glfw", "--use", "audio=beep", "--set", "gfx.opengl=true")
			d.awaitPicture("a window", func(*image.RGBA) bool { return true })
			sink.AwaitSound(start)
			for _, domain := range c.awaitFrame(1).Domains {
				if !domain.Confined {
					t.Errorf("%+v", domain)
				}
			}
			c.interrupt()

			// The game saves in a folder, and ABI 1 can't move a file between two.
			old := d.run(0, observed("old", "--frames", "40")...)
			d.env = usual
			wantSameAsCalm(d.machine, "old", old)
		})
	}
}

// These are the commands of docs/config.md.
func TestCRTExampleShipsAsAPackage(t *testing.T) {
	t.Parallel()
	d := newDesk(newMachine(t))
	build := exec.Command("go", "build", "-o", filepath.Join(binDir, "crt"), ".")
	build.Dir = filepath.Join(repository, "examples/plugins/crt")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	d.run(0, "plugin", "pack", "gfx", filepath.Join(binDir, "crt"), "--version", "1.0.0", "--grant", "display")
	wantText(t, d.run(0, "plugin", "install", "crt-1.0.0.pmplugin", "--grant=display").stderr.String(), "display: open windows")

	plain := d.stillPicture()
	c := d.start("run", "still.pbs", "--use", "gfx=crt", "--use", "audio=headless")
	d.awaitPicture("the game, through the shader", func(pixels *image.RGBA) bool {
		orange := pixels.RGBAAt(pixels.Rect.Dx()/2, pixels.Rect.Dy()*2/3)
		return orange.R > 100 && orange.B < 50 && gfxtest.CheckEnlarged(pixels, plain, 3) != nil
	})
	if gfx := domainOf(c.awaitFrame(1), "gfx"); gfx.Plugin != "crt" || !gfx.Confined {
		t.Errorf("%+v", gfx)
	}
	c.interrupt()

	// By its path, the same program has been granted nothing.
	refused := d.start("run", "still.pbs", "--headless", "--frames", "1", "--use", "gfx="+filepath.Join(binDir, "crt"))
	refused.awaitText("--allow gfx=display")
	if strings.Contains(refused.stderr.String(), "goroutine") {
		t.Error(refused.stderr.String())
	}
}
