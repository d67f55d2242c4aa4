package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/internal/testenv"
	"github.com/prometeu-go/prometeu/internal/testenv/pulse"
	"github.com/prometeu-go/prometeu/internal/testenv/xvfb"
	"github.com/prometeu-go/prometeu/sdk/conformance"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

// check runs plugin check, and gives its report.
func (m *machine) check(exitCode int, args ...string) (report conformance.Report) {
	m.t.Helper()
	c := m.run(exitCode, slices.Concat([]string{"plugin", "check", "--json"}, args)...)
	if err := json.Unmarshal([]byte(c.stdout.String()), &report); err != nil {
		m.t.Fatal(err)
	}
	if report.Passed != (exitCode == 0) || len(report.Results) == 0 {
		m.t.Fatalf("exit code %d with the report %+v", exitCode, report)
	}
	return report
}

func TestBuiltinsPassTheChecks(t *testing.T) {
	t.Parallel()
	for _, domain := range contract.Domains {
		m := newMachine(t)
		if report := m.check(0, domain, builtin(domain)); report.Approximate || report.Plugin != builtin(domain) {
			t.Errorf("%s: %q, approximate: %v", domain, report.Plugin, report.Approximate)
		}
		for _, folder := range []string{".tmp", ".local"} {
			if left, _ := os.ReadDir(m.path(folder)); len(left) > 0 {
				t.Errorf("checking %s left %v in %s", domain, left, folder)
			}
		}
	}
}

func TestGLFWPassesTheChecks(t *testing.T) {
	t.Parallel()
	needDesktop(t)
	m := newMachine(t)
	wantText(t, m.run(1, "plugin", "check", "gfx", "glfw").stdout.String(), "FAIL  start", "failed 1 of 1 case")
	m.env = append(m.env, xvfb.New(t).Env()...)
	m.check(0, "gfx", "glfw")
}

func TestBeepPassesTheChecks(t *testing.T) {
	t.Parallel()
	needDesktop(t)
	m := newMachine(t)
	m.env = append(m.env, pulse.New(t).Env()...)
	m.check(0, "audio", "beep")
}

func TestTermPassesTheChecks(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "tmux")
	m := newMachine(t)
	tmux := func(args ...string) error {
		cmd := exec.Command("tmux", append([]string{"-S", m.path("tmux"), "-f", os.DevNull}, args...)...)
		cmd.Dir, cmd.Env = m.dir, m.env
		return cmd.Run()
	}
	if err := tmux("new-session", "-d", "-x", "100", "-y", "30", "prometeu plugin check gfx term >out; mv out report"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = tmux("kill-server") })
	eventually(t, "the report", func() bool {
		_, err := os.Stat(m.path("report"))
		return err == nil
	})
	wantText(t, m.read("report"), "The gfx plugin term passed")
}

func TestWrongProgramsFailTheChecks(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("dies", "#!/bin/sh\necho 'my last words' >&2\nexit 9\n")
	wantText(t, m.check(1, "fs", "./dies").Results[0].Failure.Problem, "exit status 9", "my last words")

	// Each of these serves rightly, and then ends wrongly.
	for ending, want := range map[string]string{"exit 3": "exit status 3", "sleep 600": "still running"} {
		m.write("wrapper", "#!/bin/sh\n'"+prometeu()+"' serve-plugin system default\n"+ending+"\n")
		report := m.check(1, "system", "./wrapper", "--sandbox=off", "--only", "start,shutdown")
		if failed := report.Failed(); !slices.Equal(failed, []string{"shutdown"}) {
			t.Fatalf("with %q it failed %q", ending, failed)
		}
		wantText(t, report.Results[1].Failure.Problem, want)
	}

	wantText(t, m.run(2, "plugin", "check", "gxf", "headless").stderr.String(), `no domain "gxf"`, "--contract")
	wantText(t, m.run(1, "plugin", "check", "gfx", "headless", "--only", "squares").stderr.String(), `no case "squares"`, "fill-rect")
}

func TestWrongPixelsAreShown(t *testing.T) {
	t.Parallel()
	m, wide := newMachine(t), program(t, "./internal/e2e/internal/wide")
	wantText(t, m.run(1, "plugin", "check", "gfx", wide, "--only", "rect,fill-rect", "--images", "out").stdout.String(),
		"ok    rect\n", "FAIL  fill-rect", "fill_rect(x: 10, y: 20, width: 30", "0x000000 at (40, 20)",
		"0xFFE321 at (40, 20)", "out/fill-rect-difference.png")

	m.write("game.pbs", `import { Gfx } from @sdk:gfx;
import { System } from @sdk:system;
[Frame]
fn frame() { if System.frame() >= 6 { Gfx.fill_rect(10, 20, 30, 15, 0xFFFFFF); } }`)
	m.run(0, "run", "game.pbs", "--headless", "--frames", "9", "--trace", "gfx=trace")
	wantText(t, m.run(1, "plugin", "replay", "trace", wide, "--images", "out").stdout.String(), "differs at frame 6", "Time per frame")
	for _, name := range []string{"fill-rect", "frame-6"} {
		if m.image("out/"+name+"-expected.png").At(40, 20) == m.image("out/"+name+"-actual.png").At(40, 20) {
			t.Errorf("the images of %s don't show the extra column", name)
		}
	}
}

func TestTracesOfAGameReplay(t *testing.T) {
	t.Parallel()
	m := newBusyMachine(t)
	m.run(0, "build", "-o", "library/other.pmc")
	args := []string{"run", "--headless", "--frames", "40", "--data-dir", "data", "--library", "library"}
	m.run(0, args...) // leaves the saves that the traced run starts from
	for _, domain := range contract.Domains {
		args = append(args, "--trace", domain+"="+domain+".trace")
	}
	m.run(0, args...)
	// A trace stands alone, and its replay touches nothing.
	for _, folder := range []string{"data", "library", "assets", "src"} {
		if err := os.RemoveAll(m.path(folder)); err != nil {
			t.Fatal(err)
		}
	}
	for _, domain := range contract.Domains {
		wantText(t, m.run(0, "plugin", "replay", domain+".trace", builtin(domain)).stdout.String(), "matched the trace", "Time per frame")
	}
	if _, err := os.Stat(m.path("data")); err == nil {
		t.Error("a replay wrote saves")
	}
	wantText(t, m.run(0, "plugin", "replay", "fs.trace", "--print").stdout.String(), "\nfile \"", "mode: Write", "-> status: Ok")

	crashing := slices.Concat([]string{"plugin", "replay", "gfx.trace", mischief(t)}, flawSettings("gfx", "panics", 12))
	wantText(t, m.run(1, crashing...).stdout.String(), "failed at frame 12", "panic:")
	m.write("cut.trace", m.read("gfx.trace")[:len(m.read("gfx.trace"))/2])
	wantText(t, m.run(1, "plugin", "replay", "cut.trace", "headless").stderr.String(), "cut.trace", "damaged")
}

func TestTracesHoldEmptyFoldersAndMissingFiles(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("game.pbs", `import { Assets } from @sdk:assets;
import { Fs } from @sdk:fs;
import { System } from @sdk:system;
[Frame]
fn frame() {
    let _ = Fs.exists("empty");
    let _ = Fs.save("empty/file", "gone at once");
    let _ = Fs.delete("empty/file");
    let _ = Assets.find("none");
    let _ = System.has_cart("none");
}`)
	for range 2 {
		m.run(0, "run", "game.pbs", "--headless", "--frames", "2", "--trace", "fs=fs", "--trace",
			"assets=assets", "--trace", "system=system")
		for _, domain := range []string{"fs", "assets", "system"} {
			m.run(0, "plugin", "replay", domain, "default")
		}
	}
}

func pythonMixer(t *testing.T) string {
	if exec.Command("/usr/bin/python3", "-c", "import grpc").Run() != nil {
		testenv.Missing(t, "python3-grpcio")
	}
	return filepath.Join(repository, "examples/plugins/python/mixer.py")
}

func TestPythonPluginPassesTheChecks(t *testing.T) {
	t.Parallel()
	if report := newMachine(t).check(0, "audio", pythonMixer(t)); report.Plugin != "python" || report.Approximate {
		t.Errorf("%q, approximate: %v", report.Plugin, report.Approximate)
	}
}

func TestPythonPluginIsSwappedInMidGame(t *testing.T) {
	t.Parallel()
	m := newBusyMachine(t)
	m.write("out/song.raw", "")
	c := m.run(0, observed("python", "--frames", "60", "--swap", "20:audio="+pythonMixer(t), "--swap", "45:audio=headless",
		"--set", "audio.output="+m.path("out/song.raw"), "--allow", "audio=write:out")...)
	wantSameAsCalm(m, "python", c)
	const frameBytes = 3200
	if heard := m.read("out/song.raw"); len(heard) != 25*frameBytes || strings.Trim(heard, "\x00") == "" ||
		!strings.Contains(m.read("python/sound.wav"), heard) {
		t.Errorf("the %d bytes that Python mixed are not its 25 frames of the game's sound", len(heard))
	}
}

func TestATraceWithOptionalCallsPlaysIntoAPluginThatLacksThem(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("diary.pbs", diaryGame)
	m.run(0, "run", "diary.pbs", "--headless", "--frames=50", "--save-state=12:12.pmstate", "--trace=fs=fs.trace")
	wantText(t, m.run(0, "plugin", "replay", "fs.trace", "--print").stdout.String(), "export")
	m.run(0, append([]string{"plugin", "replay", "fs.trace", mischief(t)}, flawSettings("fs", "no optional calls", 0)...)...)
}
