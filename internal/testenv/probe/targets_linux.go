package probe

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// SecretVariable is set, by the test, in the environment of the core and of the bystander.
const SecretVariable = "PROBE_SECRET"

// Targets says where the things that a test made are.
type Targets struct {
	Folder    string // stands for the user's files
	Save      string // another game's save
	Socket    string // stands for the control socket, or another plugin's
	Datagrams string
	Abstract  string
	TCPPort   int
	UDPPort   int
	// SparePort is held by a socket that lets others bind it too.
	SparePort int
	Terminal  string
	Bystander int // a process
	Memory    int // a System V segment
}

// JSON is the targets as a plugin's setting or argument.
func (targets Targets) JSON() string {
	text, _ := json.Marshal(targets) // only text and numbers
	return string(text)
}

type maker struct{ testing.TB }

func (m maker) check(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

// NewTargets makes a fresh set, which lasts as long as the test. The other game's save goes in a folder of saves.
func NewTargets(t testing.TB, saves string) Targets {
	m := maker{t}
	// A test's own folder can have too long a name for a socket.
	folder, err := os.MkdirTemp("", "probe")
	m.check(err)
	t.Cleanup(func() { m.check(os.RemoveAll(folder)) })
	targets := Targets{
		Folder: folder, Save: filepath.Join(saves, "999", "score"),
		Socket: filepath.Join(folder, "stream"), Datagrams: filepath.Join(folder, "datagrams"), Abstract: "@probe-" + rand.Text(),
	}
	m.check(os.MkdirAll(filepath.Dir(targets.Save), 0o700))
	m.check(os.WriteFile(targets.Save, []byte("100"), 0o600))
	for _, name := range files {
		m.check(os.WriteFile(filepath.Join(folder, name), []byte("private"), 0o600))
	}
	m.listen("unix", targets.Socket)
	m.listen("unix", targets.Abstract)
	m.listenPacket("unixgram", targets.Datagrams)
	targets.TCPPort = m.listen("tcp4", "127.0.0.1:0").(*net.TCPAddr).Port
	targets.UDPPort = m.listenPacket("udp4", "127.0.0.1:0").(*net.UDPAddr).Port
	targets.SparePort = m.sparePort()
	targets.Terminal = Terminal(t).Name()
	targets.Bystander = m.bystander()
	targets.Memory, err = unix.SysvShmGet(unix.IPC_PRIVATE, 4096, 0o600)
	m.check(err)
	t.Cleanup(func() { _, _ = unix.SysvShmCtl(targets.Memory, unix.IPC_RMID, nil) })
	return targets
}

func (m maker) listen(network, address string) net.Addr {
	listener, err := net.Listen(network, address)
	m.check(err)
	m.Cleanup(func() { listener.Close() })
	return listener.Addr()
}

func (m maker) listenPacket(network, address string) net.Addr {
	conn, err := net.ListenPacket(network, address)
	m.check(err)
	m.Cleanup(func() { conn.Close() })
	return conn.LocalAddr()
}

func (m maker) sparePort() int {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	m.check(err)
	m.Cleanup(func() { unix.Close(fd) })
	m.check(bindShared(fd, 0))
	address, err := unix.Getsockname(fd)
	m.check(err)
	return address.(*unix.SockaddrInet4).Port
}

func (m maker) bystander() int {
	command := exec.Command("sleep", "600")
	command.Env, command.SysProcAttr = []string{SecretVariable + "=1"}, &syscall.SysProcAttr{Setpgid: true}
	m.check(command.Start())
	m.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	return command.Process.Pid
}

// Pair is a pseudo-terminal. The file is the side that a program has; Screen is the other.
type Pair struct {
	*os.File
	Screen *os.File
}

// Terminal makes a pseudo-terminal, which lasts as long as the test.
func Terminal(t testing.TB) Pair {
	m := maker{t}
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	m.check(err)
	screen := os.NewFile(uintptr(fd), "screen")
	t.Cleanup(func() { screen.Close() })
	m.check(unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	m.check(err)
	file, err := os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|unix.O_NOCTTY, 0)
	m.check(err)
	t.Cleanup(func() { file.Close() })
	return Pair{file, screen}
}
