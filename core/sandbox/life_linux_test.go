package sandbox

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"github.com/prometeu-go/prometeu/internal/testenv/probe"
)

// family prints the pids of a shell, its child, an orphan and, where that is allowed, a daemon.
func family(unconfined bool, last string) Program {
	daemon := ""
	if unconfined {
		daemon = `$(setsid -f env -i sh -c 'echo $$; exec sleep 600 >/dev/null')`
	}
	program := shell(`mkdir -m 0 locked 2>/dev/null; sleep 600 & echo $$ $! $(sleep 600 >/dev/null & echo $!) ` + daemon + `; ` + last)
	program.Unconfined = unconfined
	return program
}

func confinedAndNot(t *testing.T, test func(t *testing.T, unconfined bool)) {
	t.Run("confined", func(t *testing.T) { needSandbox(t); test(t, false) })
	t.Run("unconfined", func(t *testing.T) { test(t, true) })
}

func awaitGone(t *testing.T, pids string) {
	t.Helper()
	if len(strings.Fields(pids)) < 3 {
		t.Fatalf("not a family: %s", pids)
	}
	for pid := range strings.FieldsSeq(pids) {
		eventually(t, "process "+pid+" of "+pids+" is gone", func() bool { return isGone(pid) })
	}
}

func TestTreeIsKilledEvenIfStopped(t *testing.T) {
	confinedAndNot(t, func(t *testing.T, unconfined bool) {
		process := begin(t, Launch{Program: family(unconfined, "wait")})
		pids := readLine(t, process.output)
		if slices.ContainsFunc(strings.Fields(pids), isGone) || process.Ending() != "" {
			t.Fatalf("the family %s isn't alive", pids)
		}
		check(t, unix.Kill(-process.Pid(), unix.SIGSTOP))
		process.Kill()
		awaitGone(t, pids)
		if process.Ending() != "signal: killed" {
			t.Error(process.Ending())
		}
	})
}

func TestTreeEndsWithItsFirstProcess(t *testing.T) {
	confinedAndNot(t, func(t *testing.T, unconfined bool) {
		process := begin(t, Launch{Program: family(unconfined, "exit 7")})
		awaitGone(t, process.finish(t))
		if process.Ending() != "exit status 7" {
			t.Error(process.Ending())
		}
	})
}

func TestTreeOutlivesTheThreadThatStartedIt(t *testing.T) {
	reader, writer, err := os.Pipe()
	check(t, err)
	defer reader.Close()
	program := shell("read line <&3; exit 5")
	program.Builtin = true
	var process *Process
	thread := make(chan int)
	go func() {
		runtime.LockOSThread() // and so it ends with this goroutine
		process, err = Start(Launch{Program: program, Dir: t.TempDir(), Files: []*os.File{reader}})
		thread <- unix.Gettid()
	}()
	tid := <-thread
	check(t, err)
	eventually(t, "the thread has ended", func() bool { return tid == os.Getpid() || isGone(strconv.Itoa(tid)) })
	writer.Close()
	if <-process.Done(); process.Ending() != "exit status 5" {
		t.Error(process.Ending())
	}
}

const terminalReset = "\x1b[?1049l"

// actAsCore starts a family, takes the terminal that is its input, and waits to be killed.
func actAsCore(args []string) error {
	dir, err := TempDir()
	if err != nil {
		return err
	}
	if _, err = GuardTerminal(os.Stdin, terminalReset, func() error { _, err := term.MakeRaw(0); return err }); err != nil {
		return err
	}
	fmt.Println(dir)
	if _, err = Start(Launch{Program: family(args[0] == "true", "wait"), Dir: dir, Stdout: os.Stdout}); err == nil {
		time.Sleep(10 * time.Minute)
	}
	return err
}

func TestKilledCoreLeavesNothing(t *testing.T) {
	confinedAndNot(t, func(t *testing.T, unconfined bool) {
		terminal := probe.Terminal(t)
		echoes := func() bool {
			modes, err := unix.IoctlGetTermios(int(terminal.Fd()), unix.TCGETS)
			check(t, err)
			return modes.Lflag&unix.ECHO != 0
		}
		core := exec.Command(role(t).Path, "core", strconv.FormatBool(unconfined))
		core.Stdin, core.SysProcAttr = terminal.File, &syscall.SysProcAttr{Setpgid: true}
		output, err := core.StdoutPipe()
		check(t, errors.Join(err, core.Start()))
		defer core.Wait()
		defer core.Process.Kill()
		lines := bufio.NewReader(output)
		dir, pids := readLine(t, lines), readLine(t, lines)
		if _, err := os.Stat(dir); err != nil || echoes() {
			t.Fatalf("before the kill: %v, echo %t", err, echoes())
		}

		check(t, unix.Kill(-core.Process.Pid, unix.SIGKILL))
		awaitGone(t, pids)
		eventually(t, "the folder is gone", func() bool { _, err := os.Stat(dir); return errors.Is(err, os.ErrNotExist) })
		eventually(t, "the terminal echoes", echoes)
		check(t, terminal.Screen.SetReadDeadline(time.Now().Add(30*time.Second)))
		if shown, err := bufio.NewReader(terminal.Screen).ReadString('l'); shown != terminalReset {
			t.Errorf("the terminal got %q, %v", shown, err)
		}
	})
}

// If the guardian is killed first, the kernel still ends each plugin's first process.
func TestKilledGuardianAndCoreLeaveNoPlugin(t *testing.T) {
	confinedAndNot(t, func(t *testing.T, unconfined bool) {
		core := exec.Command(role(t).Path, "lone core", strconv.FormatBool(unconfined), t.TempDir())
		output, err := core.StdoutPipe()
		check(t, errors.Join(err, core.Start()))
		defer core.Wait()
		defer core.Process.Kill()
		plugin := readLine(t, bufio.NewReader(output))

		lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", core.Process.Pid))
		guardians := 0
		for _, list := range lists {
			children, _ := os.ReadFile(list)
			for child := range strings.FieldsSeq(string(children)) {
				if pid, err := strconv.Atoi(child); err == nil && child != plugin {
					check(t, unix.Kill(pid, unix.SIGKILL))
					eventually(t, "the guardian is gone", func() bool { return isGone(child) })
					guardians++
				}
			}
		}
		if guardians != 1 || isGone(plugin) {
			t.Fatalf("%d guardians, and the plugin %s", guardians, plugin)
		}
		check(t, core.Process.Kill())
		eventually(t, "the plugin is gone", func() bool { return isGone(plugin) })
	})
}

func actAsLoneCore(args []string) error {
	process, err := Start(Launch{Program: Program{Path: "/bin/sleep", Args: []string{"600"}, Unconfined: args[0] == "true"}, Dir: args[1]})
	if err == nil {
		fmt.Println(process.Pid())
		<-process.Done()
	}
	return err
}

func TestProgramGetsOnlyWhatItIsGiven(t *testing.T) {
	confinedAndNot(t, func(t *testing.T, unconfined bool) {
		for _, name := range []string{"SECRET", "SHARED", "DISPLAY", "PULSE_SERVER"} {
			t.Setenv(name, "from-the-core")
		}
		// As if a shell had left the core a descriptor.
		stray, err := unix.FcntlInt(2, unix.F_DUPFD, 50)
		check(t, err)
		defer unix.Close(stray)
		given, err := os.Open(os.DevNull)
		check(t, err)
		defer given.Close()

		program := shell(`echo "$SECRET,$SHARED,$DISPLAY,$PULSE_SERVER,$ADDED"; cat; ls /proc/$$/fd; ` +
			`read pid name state parent group session rest < /proc/$$/stat; echo $((group - pid)) $((session - pid)); ` +
			`[ "$TMPDIR" -ef . ] && echo scratch`)
		program.Unconfined, program.Grants = unconfined, grants(t, "env:SHARED", "env:UNSET", "display")
		got := begin(t, Launch{Program: program, Env: []string{"ADDED=added"}, Files: []*os.File{given}}).finish(t)
		if want := ",from-the-core,from-the-core,,added\n0\n1\n2\n3\n0 0\nscratch\n"; got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	})
}

func TestStartNamesTheCause(t *testing.T) {
	needSandbox(t)
	dir := t.TempDir()
	file := func(name, text string, mode os.FileMode) Program {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), mode))
		return Program{Path: filepath.Join(dir, name)}
	}
	refused := shell("true")
	refused.Verify = func() error { return errors.New("it has changed") }
	for cause, program := range map[string]Program{
		"no such file":                {Path: filepath.Join(dir, "missing")},
		"is a folder":                 {Path: dir},
		"is not executable":           file("plain", "#!/bin/sh\n", 0o644),
		"is not a program":            file("text", "hello", 0o755),
		"interpreter that is missing": file("crlf", "#!/bin/sh\r\n", 0o755),
		"outside the sandbox":         file("venv", "#!"+role(t).Path+"\n", 0o755),
		"it has changed":              refused,
	} {
		if _, err := Start(Launch{Program: program, Dir: t.TempDir()}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
}

func TestManyLaunchesLeakNothing(t *testing.T) {
	needSandbox(t)
	t.Setenv("TMPDIR", t.TempDir())
	count := func(dir string) int {
		entries, err := os.ReadDir(dir)
		check(t, err)
		return len(entries)
	}
	launch := func() { t.Run("", func(t *testing.T) { begin(t, Launch{Program: shell("sleep 600")}) }) }
	launch()
	descriptors, goroutines := count("/proc/self/fd"), runtime.NumGoroutine()
	for range 50 {
		launch()
	}
	eventually(t, "all is as it was", func() bool {
		return count("/proc/self/fd") <= descriptors && runtime.NumGoroutine() <= goroutines && count(os.TempDir()) == 0
	})
	if _, err := unix.Wait4(-1, nil, unix.WNOHANG, nil); err != unix.ECHILD {
		t.Errorf("a child is left: %v", err)
	}
}
