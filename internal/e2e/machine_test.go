package e2e

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/shell"
	"github.com/prometeu-go/prometeu/internal/testenv"
	"github.com/prometeu-go/prometeu/sdk/cart"
)

// patience is how long a test waits for what should come at once, on however busy a machine.
const patience = 60 * time.Second

// A machine is a user's folders and environment, with no display and no sound device until a test adds them to env.
type machine struct {
	t   *testing.T
	dir string // the current folder of its commands
	env []string
}

func newMachine(t *testing.T) *machine {
	t.Helper()
	// Socket paths are short, so t.TempDir, which holds the test's name, won't do.
	home, err := os.MkdirTemp("", "e2e")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(home) })
	return &machine{t: t, dir: home, env: userEnvironment(t, home)}
}

func userEnvironment(t testing.TB, home string) []string {
	for _, folder := range []string{".run", ".tmp"} {
		if err := os.MkdirAll(filepath.Join(home, folder), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return []string{
		"PATH=" + filepath.Dir(prometeu()) + string(filepath.ListSeparator) + os.Getenv("PATH"),
		"HOME=" + home, "XDG_RUNTIME_DIR=" + filepath.Join(home, ".run"), "TMPDIR=" + filepath.Join(home, ".tmp"),
		"ALSA_CONFIG_PATH=" + os.DevNull, "LANG=C.UTF-8",
	}
}

func (m *machine) path(name string) string { return filepath.Join(m.dir, name) }

// write makes a file and its folders. One that starts with "#!" can be run.
func (m *machine) write(name, content string) string {
	m.t.Helper()
	mode := os.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	if err := os.MkdirAll(filepath.Dir(m.path(name)), 0o755); err != nil {
		m.t.Fatal(err)
	}
	// A fork by a parallel test would hold the file open for writing, and it couldn't be run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := os.WriteFile(m.path(name), []byte(content), mode); err != nil {
		m.t.Fatal(err)
	}
	return m.path(name)
}

// unsign removes a cartridge folder's signature, so that damage done to it is met in play and not when it is opened.
func (m *machine) unsign(folder string) {
	m.t.Helper()
	if err := os.Remove(m.path(filepath.Join(folder, cart.SignatureFile))); err != nil {
		m.t.Fatal(err)
	}
}

func (m *machine) read(name string) string {
	m.t.Helper()
	content, err := os.ReadFile(m.path(name))
	if err != nil {
		m.t.Fatal(err)
	}
	return string(content)
}

func (m *machine) image(name string) image.Image {
	m.t.Helper()
	picture, err := png.Decode(strings.NewReader(m.read(name)))
	if err != nil {
		m.t.Fatal(err)
	}
	return picture
}

// A report is a --report file.
type report struct {
	Outcome string
	Frames  int64
	Faults  []struct {
		Class fault.Class
		fault.Fault
	}
}

func (m *machine) report(name string) (r report) {
	m.t.Helper()
	if err := json.Unmarshal([]byte(m.read(name)), &r); err != nil {
		m.t.Fatal(err)
	}
	return r
}

// run runs prometeu to its end, and checks its exit code.
func (m *machine) run(exitCode int, args ...string) *console {
	m.t.Helper()
	c := m.start(args...)
	c.wait(exitCode)
	return c
}

// A console is a started prometeu command.
type console struct {
	m              *machine
	cmd            *exec.Cmd
	stdout, stderr lockedBuffer
	ended          chan struct{}
}

type lockedBuffer struct {
	lock sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(text []byte) (int, error) {
	b.lock.Lock()
	defer b.lock.Unlock()
	return b.text.Write(text)
}

func (b *lockedBuffer) String() string {
	b.lock.Lock()
	defer b.lock.Unlock()
	return b.text.String()
}

func (m *machine) start(args ...string) *console {
	m.t.Helper()
	return m.startProgram(prometeu(), args...)
}

// startProgram starts any program on the machine. It is killed when the test ends.
func (m *machine) startProgram(path string, args ...string) *console {
	m.t.Helper()
	c := &console{m: m, cmd: exec.Command(path, args...), ended: make(chan struct{})}
	c.cmd.Dir, c.cmd.Env, c.cmd.Stdout, c.cmd.Stderr, c.cmd.WaitDelay = m.dir, m.env, &c.stdout, &c.stderr, time.Second
	if err := c.cmd.Start(); err != nil {
		m.t.Fatal(err)
	}
	go func() {
		_ = c.cmd.Wait()
		close(c.ended)
	}()
	m.t.Cleanup(func() {
		_ = c.cmd.Process.Kill()
		<-c.ended
	})
	return c
}

func (c *console) pid() int { return c.cmd.Process.Pid }

func (c *console) hasEnded() bool {
	select {
	case <-c.ended:
		return true
	default:
		return false
	}
}

// wait waits for the end, and checks the exit code, which is -1 after a signal.
func (c *console) wait(exitCode int) {
	c.m.t.Helper()
	select {
	case <-c.ended:
	case <-time.After(2 * patience):
		_ = c.cmd.Process.Signal(syscall.SIGQUIT)
		<-c.ended
	}
	if got := c.cmd.ProcessState.ExitCode(); got != exitCode {
		c.m.t.Fatalf("%v: exit code %d, want %d\n%s%s", c.cmd.Args, got, exitCode, clip(c.stdout.String()), clip(c.stderr.String()))
	}
}

func clip(text string) string { return text[max(0, len(text)-2000):] }

// interrupt is Ctrl-C.
func (c *console) interrupt() {
	c.m.t.Helper()
	signal(c.m.t, c.pid(), syscall.SIGINT)
	c.wait(130)
}

// await asks ps until the console's status meets a condition.
func (c *console) await(what string, met func(*shell.Status) bool) (status *shell.Status) {
	c.m.t.Helper()
	eventually(c.m.t, what, func() bool {
		c.m.t.Helper()
		if c.hasEnded() {
			c.m.t.Fatalf("the console ended while waiting for %s: %v\n%s", what, c.cmd.ProcessState, clip(c.stderr.String()))
		}
		var consoles []*shell.Status
		if err := json.Unmarshal([]byte(c.m.run(0, "ps", "--json").stdout.String()), &consoles); err != nil {
			c.m.t.Fatal(err)
		}
		for _, status = range consoles {
			if status.Pid == c.pid() {
				return met(status)
			}
		}
		return false
	})
	return status
}

// awaitFrame waits until so many frames have run.
func (c *console) awaitFrame(frame int64) *shell.Status {
	c.m.t.Helper()
	return c.await("a frame", func(s *shell.Status) bool { return s.Frame >= frame })
}

// awaitMoreFrames waits until the game has gone on from where it is now.
func (c *console) awaitMoreFrames(count int64) *shell.Status {
	c.m.t.Helper()
	return c.awaitFrame(c.awaitFrame(0).Frame + count)
}

// awaitText waits for text on standard output or error.
func (c *console) awaitText(text string) {
	c.m.t.Helper()
	eventually(c.m.t, "the text "+text, func() bool {
		c.m.t.Helper()
		ended := c.hasEnded()
		found := strings.Contains(c.stdout.String(), text) || strings.Contains(c.stderr.String(), text)
		if ended && !found {
			c.m.t.Fatalf("the command ended without printing %q\n%s%s", text, clip(c.stdout.String()), clip(c.stderr.String()))
		}
		return found
	})
}

func domainOf(status *shell.Status, name string) shell.DomainStatus {
	for _, domain := range status.Domains {
		if domain.Domain == name {
			return domain
		}
	}
	panic("no domain " + name)
}

func eventually(t *testing.T, what string, met func() bool) {
	t.Helper()
	testenv.AwaitCondition(t, patience, what, met)
}

func signal(t *testing.T, pid int, sig syscall.Signal) {
	t.Helper()
	if pid <= 0 {
		t.Fatalf("no process to send %v to", sig)
	}
	if err := syscall.Kill(pid, sig); err != nil {
		t.Fatalf("sending %v to %d: %v", sig, pid, err)
	}
}

func wantText(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, clip(text))
		}
	}
}
