//go:build targets

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/core/shell"
	"github.com/prometeu-go/prometeu/internal/runtimes"
	"github.com/prometeu-go/prometeu/internal/testenv"
	"github.com/prometeu-go/prometeu/internal/testenv/pulse"
	"github.com/prometeu-go/prometeu/internal/testenv/xvfb"
)

const mingw = "x86_64-w64-mingw32-gcc"

// Go won't start without bcryptprimitives.dll, which Wine 8 lacks. This one forwards the only call that Go makes.
const randomLibrary = "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"

// A wine is one Windows of a test's own, with a screen and a speaker. Making one is slow, so tests take turns on it.
type wine struct {
	prefix  string
	env     []string
	screen  *xvfb.Server
	speaker *pulse.Sink
	kernel  *console // wineserver
}

func newWine(t *testing.T) *wine {
	testenv.Need(t, "wine", "wineserver", mingw)
	t.Setenv("TARGET", string(runtimes.Windows))
	for _, args := range [][]string{{"build.sh", filepath.Dir(windowsCommand())}, {"build-runtime.sh", binDir, string(runtimes.Windows)}} {
		if err := script(args[0], append(args[1:], "-trimpath")...); err != nil {
			t.Fatal(err)
		}
	}
	m := newMachine(t)
	w := &wine{prefix: m.path("prefix"), screen: xvfb.New(t), speaker: pulse.New(t)}
	// The overrides keep Wine from offering to download its browser and .NET, and from making menu entries.
	w.env = slices.Concat(m.env, w.screen.Env(), w.speaker.Env(),
		[]string{"WINEPREFIX=" + w.prefix, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe="})
	m.env = w.env
	m.write("prefix/random.def", randomLibrary)
	w.kernel = m.startProgram("wineserver", "--foreground", "--persistent")
	t.Cleanup(func() { m.startProgram("wineserver", "--kill").wait(0) })
	eventually(t, "Wine's server", func() bool { return len(w.sockets()) > 0 })
	m.startProgram("wine", "cmd", "/c", "exit").wait(0) // the first program fills the prefix
	library := "prefix/drive_c/windows/system32/bcryptprimitives.dll"
	if _, err := os.Stat(m.path(library)); err != nil {
		m.startProgram(mingw, "-shared", "-nostdlib", "-Wl,-e,0", "-o", library, "prefix/random.def").wait(0)
	}
	return w
}

func windowsCommand() string { return filepath.Join(binDir, "windows", "prometeu.exe") }

// sockets gives the inodes of the sockets of all of this Wine's programs, which its server holds.
func (w *wine) sockets() (inodes []string) {
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", w.kernel.pid()))
	for _, descriptor := range descriptors {
		target, _ := os.Readlink(descriptor)
		if inode, isSocket := strings.CutPrefix(target, "socket:["); isSocket {
			inodes = append(inodes, strings.TrimSuffix(inode, "]"))
		}
	}
	return inodes
}

// A pc is a machine whose programs can also be Windows's.
type pc struct {
	desk
	*wine
}

func (w *wine) on(m *machine) pc {
	m.env = w.env
	return pc{desk{m, w.screen}, w}
}

func (p pc) startWindows(program string, args ...string) *console {
	p.t.Helper()
	return p.startProgram("wine", append([]string{program}, args...)...)
}

// runWindows runs a program, which must succeed, and gives what it printed.
func (p pc) runWindows(program string, args ...string) string {
	p.t.Helper()
	c := p.startWindows(program, args...)
	c.wait(0)
	return c.stdout.String()
}

// awaitFrames asks Windows's ps until the one console has run some more frames.
func (p pc) awaitFrames(c *console, count int64) (status *shell.Status) {
	p.t.Helper()
	var first *shell.Status
	eventually(p.t, "more frames", func() bool {
		var consoles []*shell.Status
		if err := json.Unmarshal([]byte(p.runWindows(windowsCommand(), "ps", "--json")), &consoles); err != nil || c.hasEnded() {
			p.t.Fatalf("ps: %v; the console: %v\n%s", err, c.cmd.ProcessState, clip(c.stderr.String()))
		}
		if len(consoles) != 1 {
			return false
		}
		if status = consoles[0]; first == nil {
			first = status
		}
		return status.Frame >= first.Frame+count
	})
	return status
}

// kill ends a process as Task Manager does.
func (p pc) kill(pid int) { p.runWindows("taskkill", "/f", "/pid", strconv.Itoa(pid)) }

// ports lists where this Wine's programs listen, each as /proc writes it: an address and a port in hex.
func (p pc) ports() (ports []string) {
	own := p.sockets()
	for _, name := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		table, _ := os.ReadFile(name) // a kernel may lack IPv6
		for line := range strings.Lines(string(table)) {
			const listening = "0A"
			if fields := strings.Fields(line); fields[3] == listening && slices.Contains(own, fields[9]) {
				ports = append(ports, fields[1])
			}
		}
	}
	return ports
}

// userFiles finds files under the Windows user's own folder.
func (p pc) userFiles(pattern string) []string {
	paths, _ := filepath.Glob(filepath.Join(p.prefix, "drive_c/users/*", pattern))
	return paths
}
