package e2e

import (
	"fmt"
	"image/png"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/prometeu-go/prometeu/core/shell"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

// goTool runs the go command in one of the machine's folders. It can fetch
// nothing, so what builds needs only what the console itself was built with.
func (m *machine) goTool(folder string, args ...string) {
	m.t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = m.path(folder), append(os.Environ(), "GOPROXY=off", "GOWORK=off")
	cmd.Env = append(cmd.Env, "PATH="+filepath.Dir(prometeu())+string(filepath.ListSeparator)+os.Getenv("PATH"))
	if output, err := cmd.CombinedOutput(); err != nil {
		m.t.Fatalf("go %v: %v\n%s", args, err, output)
	}
}

// guideBlock gives the plugin guide's first block of code in a language.
func guideBlock(t *testing.T, language string) string {
	guide, err := os.ReadFile(filepath.Join(repository, "docs/plugins.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(guide), "```"+language+"\n")
	block, _, found := strings.Cut(rest, "```")
	if !found {
		t.Fatalf("the guide has no block of %s", language)
	}
	return block
}

// The projects take turns in one folder, so that the go command compiles their copies of the SDK once.
func TestNewPluginsBuildAndPass(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	const folder, executable = "Meu Plugin", "Meu Plugin/meu-plugin"
	begin := func(args ...string) {
		if err := os.RemoveAll(m.path(folder)); err != nil {
			t.Fatal(err)
		}
		wantText(t, m.run(0, append([]string{"plugin", "new", args[0], folder}, args[1:]...)...).stdout.String(),
			"go build -o meu-plugin .")
	}
	build := func() { m.goTool(folder, "build", "-ldflags=-s", "-o", "meu-plugin", ".") }
	for _, domain := range contract.Domains {
		begin(domain)
		m.goTool(folder, "test")
		build()
		m.check(0, domain, executable)
	}
	for _, domain := range []string{"gfx", "audio"} {
		begin(domain, "--filter")
		m.goTool(folder, "test")
		build()
		m.check(0, domain, executable)
		m.run(0, "run", "--headless", "--frames=3", "--filter", domain+"="+executable)
	}
	wantText(t, m.run(1, "plugin", "new", "gfx", folder).stderr.String(), "already holds")

	m.write("dice.json", guideBlock(t, "json"))
	m.write("game.pbs", guideBlock(t, "pbs"))
	begin("dice", "--contract", "dice.json")
	scaffolded := m.read(folder + "/calls.gen.go")
	m.write(folder+"/calls.gen.go", "")
	m.goTool(folder, "generate", "main.go")
	if m.read(folder+"/calls.gen.go") != scaffolded {
		t.Error("go generate didn't write the bindings again")
	}
	m.goTool(folder, "test")
	build()
	m.check(0, "dice", executable, "--contract", "dice.json")
	wantText(t, m.run(0, "run", "game.pbs", "--headless", "--frames", "3", "--contract", "dice.json",
		"--use", "dice="+executable).stdout.String(), "rolled 0\n")

	begin("gfx")
	port := unusedPort(t)
	m.write(folder+"/main.go", strings.ReplaceAll(guideBlock(t, "go"), "8080", port))
	m.goTool(folder, "test")
	build()
	wantGuidesPluginInALiveGame(m, executable, port)
}

func unusedPort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

const orangeGame = "import { Gfx } from @sdk:gfx;\n[Frame]\nfn frame() { Gfx.clear(0xFF8200); }\n"

func wantGuidesPluginInALiveGame(m *machine, executable, port string) {
	grant := "--allow=gfx=listen:" + port
	m.check(0, "gfx", executable, grant)
	wantText(m.t, m.run(1, "plugin", "check", "gfx", executable).stdout.String(), "FAIL  start", "--allow gfx=")
	m.write("orange.pbs", orangeGame)
	c := m.start("run", "orange.pbs", "--headless", "--realtime")
	c.awaitFrame(1)
	m.run(0, "swap", "gfx", executable, grant)
	eventually(m.t, "an orange frame in the browser", func() bool {
		response, err := http.Get("http://127.0.0.1:" + port + "/frame")
		if err != nil {
			m.t.Fatal(err)
		}
		defer response.Body.Close()
		frame, err := png.Decode(response.Body)
		if err != nil {
			return false
		}
		red, green, blue, _ := frame.At(160, 90).RGBA()
		return red>>8 == 0xFF && green>>8 == 0x82 && blue == 0
	})
	c.interrupt()
}

// achievementsRun gives the flags that play the example of a sixth domain.
func achievementsRun(executable string, more ...string) []string {
	example := filepath.Join(repository, "examples/plugins/achievements")
	return append([]string{"run", filepath.Join(example, "game"), "--headless",
		"--contract", filepath.Join(example, "achievements.json"), "--use", "achievements=" + executable}, more...)
}

func achievements(t *testing.T) string { return program(t, "./examples/plugins/achievements") }

func TestSixthDomainIsSwappedAndRecovered(t *testing.T) {
	t.Parallel()
	m, executable := newMachine(t), achievements(t)
	m.check(0, "achievements", executable, "--contract", filepath.Join(repository, "examples/plugins/achievements/achievements.json"))

	c := m.start(achievementsRun(executable, "--realtime", "--recover", "--hashes", "disturbed", "--report", "report.json")...)
	first := domainOf(c.awaitFrame(5), "achievements")
	m.run(0, "swap", "achievements", executable)
	second := domainOf(c.awaitMoreFrames(2), "achievements")
	if second.Pid == first.Pid || !second.Confined {
		t.Fatalf("before the swap %+v, and after it %+v", first, second)
	}
	signal(t, second.Pid, syscall.SIGKILL)
	c.await("the recovery", func(s *shell.Status) bool { return domainOf(s, "achievements").Restarts == 1 })
	c.awaitMoreFrames(5)
	c.interrupt()
	report := m.report("report.json")
	if len(report.Faults) != 1 || report.Faults[0].Domain != "achievements" || !report.Faults[0].Recovered {
		t.Errorf("the faults are %+v", report.Faults)
	}

	calm := m.run(0, achievementsRun(executable, "--frames", fmt.Sprint(report.Frames+300), "--hashes", "calm")...)
	wantText(t, calm.stdout.String(), "Achievement unlocked: patience\n")
	if disturbed := m.read("disturbed"); strings.Count(disturbed, "\n") < 12 || !strings.HasPrefix(m.read("calm"), disturbed) {
		t.Errorf("the frames differ from an undisturbed run's:\n%s", clip(disturbed))
	}
}

func TestAttachedPluginHasNoDeadline(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	unattached := m.startProgram(achievements(t))
	unattached.wait(2)
	wantText(t, unattached.stderr.String(), "--use", "--attach")

	debugged := m.startProgram(achievements(t), "--attach")
	debugged.awaitText("attach:")
	name := regexp.MustCompile(`attach:\S+`).FindString(debugged.stdout.String())
	c := m.start(achievementsRun(name, "--realtime")...)
	if domain := domainOf(c.awaitFrame(2), "achievements"); domain.Pid != debugged.pid() || domain.Confined {
		t.Errorf("the console has %+v, not process %d", domain, debugged.pid())
	}
	// This is what a breakpoint does.
	signal(t, debugged.pid(), syscall.SIGSTOP)
	c.awaitBlocked()
	outlastDeadline(t)
	signal(t, debugged.pid(), syscall.SIGCONT)
	if domain := domainOf(c.awaitMoreFrames(5), "achievements"); domain.Pid != debugged.pid() {
		t.Errorf("after the breakpoint the console has %+v", domain)
	}
	c.interrupt()
	debugged.wait(0)
}

func TestRebuiltPluginIsSwappedInUnderWatch(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	built, err := os.ReadFile(achievements(t))
	if err != nil {
		t.Fatal(err)
	}
	// As the go command does, this replaces the file and doesn't write into it.
	rebuild := func(content string) {
		m.write("next", content)
		if err := os.Chmod(m.path("next"), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.Rename(m.path("next"), m.path("plugin")); err != nil {
			t.Fatal(err)
		}
	}
	rebuild(string(built))
	c := m.start(achievementsRun("./plugin", "--realtime", "--watch")...)
	first := domainOf(c.awaitFrame(5), "achievements")

	rebuild("#!/bin/sh\nexit 5\n")
	c.awaitText("exit status 5")
	if domain := domainOf(c.awaitMoreFrames(2), "achievements"); domain.Pid != first.Pid {
		t.Errorf("a broken build replaced the plugin: %+v", domain)
	}
	rebuild(string(built))
	c.await("the new build", func(s *shell.Status) bool { return domainOf(s, "achievements").Pid != first.Pid })
	c.awaitText("Achievement unlocked") // so the goal that was defined at boot has come across
	c.interrupt()
}
