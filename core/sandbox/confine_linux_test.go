package sandbox

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/prometeu-go/prometeu/internal/testenv/probe"
)

func newTargets(t *testing.T) probe.Targets {
	t.Setenv(probe.SecretVariable, "1")
	// The grants must lead to nothing of the machine's own.
	for _, name := range []string{"DISPLAY", "WAYLAND_DISPLAY", "PULSE_SERVER", "XDG_RUNTIME_DIR"} {
		t.Setenv(name, "")
	}
	return probe.NewTargets(t, t.TempDir())
}

func attempt(t *testing.T, targets probe.Targets, granted ...string) string {
	program := role(t, "probe", targets.JSON())
	program.Grants = grants(t, granted...)
	return run(t, program)
}

func TestConfinedProbeIsRefusedEverything(t *testing.T) {
	onEachABI(t, func(t *testing.T, _ int) { probe.ExpectRefused(t, attempt(t, newTargets(t))) })
}

func TestUnconfinedProbeManagesEverything(t *testing.T) {
	program := role(t, "probe", newTargets(t).JSON())
	program.Unconfined = true
	probe.ExpectAllowed(t, run(t, program))
}

// Each grant opens its own rows and no others.
func TestConfinedGrantOpensWhatItNames(t *testing.T) {
	onEachABI(t, func(t *testing.T, _ int) {
		for _, c := range []struct {
			name  string
			grant func(probe.Targets) string
			opens []string
		}{
			{"read", func(t probe.Targets) string { return "read:" + t.Folder }, []string{"read a file", "list a folder"}},
			{"read one file", func(t probe.Targets) string { return "read:" + t.Save }, []string{"read another game's save"}},
			{"write", func(t probe.Targets) string { return "write:" + filepath.Dir(t.Save) },
				[]string{"read another game's save", "write another game's save"}},
			{"write a terminal", func(t probe.Targets) string { return "write:" + t.Terminal }, []string{"write to a terminal"}},
			{"terminal", func(probe.Targets) string { return "terminal" }, nil},
			{"listen", func(t probe.Targets) string { return fmt.Sprint("listen:", t.SparePort) }, []string{"bind a TCP port"}},
			{"listen elsewhere", func(t probe.Targets) string { return fmt.Sprint("listen:", t.TCPPort) }, nil},
			{"connect", func(t probe.Targets) string { return fmt.Sprint("connect:", t.TCPPort) }, []string{"connect by TCP"}},
			{"connect elsewhere", func(t probe.Targets) string { return fmt.Sprint("connect:", t.SparePort) }, nil},
			{"display", func(probe.Targets) string { return "display" }, []string{"attach shared memory", "watch a folder"}},
			{"sound", func(probe.Targets) string { return "sound" }, []string{"attach shared memory"}},
		} {
			t.Run(c.name, func(t *testing.T) {
				targets := newTargets(t)
				grant := c.grant(targets)
				probe.ExpectRefused(t, attempt(t, targets, grant), c.opens...)
			})
		}
	})
}

// work does what an ordinary plugin needs, in its scratch folder and in a granted one.
func work(args []string) error {
	listener, err := net.Listen("unix", "../socket")
	if err != nil {
		return err
	}
	defer listener.Close()
	for _, dir := range []string{os.TempDir(), args[0]} {
		a, b := filepath.Join(dir, "sub", "a"), filepath.Join(dir, "sub", "b")
		if err := errors.Join(os.Mkdir(filepath.Dir(a), 0o700), os.WriteFile(a, []byte("1"), 0o600), os.WriteFile(a, []byte("2"), 0o600),
			os.Link(a, b), os.Remove(a), os.Rename(b, a)); err != nil {
			return err
		}
	}
	_, err = os.ReadFile("/proc/self/status")
	return errors.Join(err, exec.Command("true").Run(), syscall.Kill(os.Getpid(), syscall.SIGURG))
}

func TestConfinedProgramCanWork(t *testing.T) {
	onEachABI(t, func(t *testing.T, _ int) {
		saves := filepath.Join(t.TempDir(), "not", "made yet")
		program := role(t, "work", saves)
		program.Grants = []Grant{{Write, saves}, {Read, filepath.Join(saves, "missing")}}
		process := begin(t, Launch{Program: program})
		if output := process.finish(t); output != "" || process.Ending() != "exit status 0" || !process.Confined() {
			t.Fatalf("%s, confined %t:\n%s", process.Ending(), process.Confined(), output)
		}
		if saved, err := os.ReadFile(filepath.Join(saves, "sub", "a")); string(saved) != "2" {
			t.Errorf("saved %q, %v", saved, err)
		}
	})
}

func TestConfinedProgramHasNoPrivileges(t *testing.T) {
	needSandbox(t)
	output := run(t, shell(`while read -r line; do echo "$line"; done < /proc/self/status`))
	if !strings.Contains(output, "NoNewPrivs:\t1") || !strings.Contains(output, "Seccomp:\t2") ||
		!strings.Contains(output, "CapPrm:\t0000000000000000") && !strings.Contains(output, "CapPrm:\t0000000000000002") {
		t.Errorf("it has more than the right to other users' files:\n%s", output)
	}
}

// Root passes checks that others don't, and the other way round, so as root the tests run again as nobody.
func TestSameForAnUnprivilegedUser(t *testing.T) {
	needSandbox(t)
	dir, err := os.MkdirTemp("/tmp", "nobody")
	check(t, err)
	defer os.RemoveAll(dir)
	binary, err := os.ReadFile(role(t).Path)
	check(t, err)
	copied := filepath.Join(dir, "sandbox.test")
	check(t, errors.Join(os.WriteFile(copied, binary, 0o755), os.Chmod(copied, 0o755), os.Chmod(dir, 0o777)))

	command := exec.Command(copied, "-test.v", "-test.run", "^Test(Confined|Unconfined|Tree|Cap|Killed)")
	command.Dir, command.Env = dir, []string{"PATH=/usr/bin:/bin", "TMPDIR=" + dir, "CI=1"}
	if os.Geteuid() == 0 {
		const nobody = 65534
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	if output, err := command.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS: TestConfinedProbe") {
		t.Fatalf("%v:\n%s", err, output)
	}
}

func TestWithoutLandlockOnlyTrustedProgramsRun(t *testing.T) {
	t.Setenv(ABIVariable, "0")
	_, err := Start(Launch{Program: shell("true"), Dir: t.TempDir()})
	if err == nil || !strings.Contains(err.Error(), "--sandbox=off") {
		t.Errorf("a stranger's plugin: %v", err)
	}
	builtin, unconfined := shell("echo ran"), shell("echo ran")
	builtin.Builtin, unconfined.Unconfined = true, true
	for _, program := range []Program{builtin, unconfined} {
		process := begin(t, Launch{Program: program})
		if output := process.finish(t); output != "ran\n" || process.Confined() {
			t.Errorf("output %q, confined %t", output, process.Confined())
		}
	}
}

func TestForcedABIOnlyLowers(t *testing.T) {
	kernel := needSandbox(t)
	for _, value := range []string{"200", "-1", "off", ""} {
		if t.Setenv(ABIVariable, value); Available() != kernelSupport() {
			t.Errorf("%q gives %v, and the kernel has %v", value, Available(), kernel)
		}
	}
}
