// Package pulse gives a test a sound device of its own: a private PulseAudio server with a null
// sink, which plays in real time and is recorded. The machine's own devices are never reached.
package pulse

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/prometeu-go/prometeu/internal/testenv"
	"github.com/prometeu-go/prometeu/internal/testenv/wave"
)

// Rate is that of the sink and its recording.
const Rate = 48000

const (
	sampleBytes = 4
	patience    = 30 * time.Second
)

// A Sink is a sound device. It starts out unplugged.
type Sink struct {
	t      testing.TB
	folder string

	processes []*exec.Cmd
	recording recording
}

type recording struct {
	sync.Mutex
	data []byte
}

func (r *recording) Write(data []byte) (int, error) {
	r.Lock()
	defer r.Unlock()
	r.data = append(r.data, data...)
	return len(data), nil
}

// Unplugged returns a sink with no server: to a program with its Env, the machine has no sound device.
func Unplugged(t testing.TB) *Sink {
	t.Helper()
	folder, err := os.MkdirTemp("", "pulse") // t.TempDir is too long for a socket
	if err != nil {
		t.Fatal(err)
	}
	s := &Sink{t: t, folder: folder}
	t.Cleanup(func() {
		s.Unplug()
		os.RemoveAll(folder)
	})
	if err := os.WriteFile(s.path("alsa.conf"), []byte("pcm.default { type pulse }\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	return s
}

// New returns a sink that is playing and being recorded.
func New(t testing.TB) *Sink {
	t.Helper()
	s := Unplugged(t)
	s.Plug()
	return s
}

func (s *Sink) path(name string) string { return filepath.Join(s.folder, name) }

// Env returns the variables that send a program's sound here, and nowhere else.
func (s *Sink) Env() []string {
	return []string{"PULSE_SERVER=unix:" + s.path("socket"), "ALSA_CONFIG_PATH=" + s.path("alsa.conf")}
}

// Plug starts the server, and waits until the recording runs.
func (s *Sink) Plug() {
	s.t.Helper()
	testenv.Need(s.t, "pulseaudio", "parec")
	os.Remove(s.path("socket"))
	s.start(exec.Command("pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no",
		"--realtime=no", "--high-priority=no", "--log-level=0",
		"-L", "module-null-sink rate=48000 channels=2 format=s16le norewinds=1",
		"-L", "module-native-protocol-unix auth-anonymous=1 socket="+s.path("socket")))
	s.await("the sound server's socket", func() bool {
		_, err := os.Stat(s.path("socket"))
		return err == nil
	})
	recorder := exec.Command("parec", "--device=null.monitor", "--raw", "--format=s16le", "--rate=48000", "--channels=2", "--latency-msec=5")
	recorder.Stdout = &s.recording
	before := s.Now()
	s.start(recorder)
	s.await("the recording", func() bool { return s.Now() > before })
}

func (s *Sink) start(command *exec.Cmd) {
	s.t.Helper()
	command.Env = append(s.Env(), "HOME="+s.folder, "XDG_RUNTIME_DIR="+s.folder, "DBUS_SESSION_BUS_ADDRESS=disabled:")
	endWithParent(command)
	if err := command.Start(); err != nil {
		s.t.Fatal(err)
	}
	s.processes = append(s.processes, command)
}

// Unplug ends the server at once, as if the device had been pulled out.
func (s *Sink) Unplug() {
	for _, command := range slices.Backward(s.processes) {
		_ = command.Process.Kill()
		_ = command.Wait()
	}
	s.processes = nil
}

// Now returns how many samples have been recorded on each side.
func (s *Sink) Now() int {
	s.recording.Lock()
	defer s.recording.Unlock()
	return len(s.recording.data) / sampleBytes
}

// Since returns the stereo samples from a value of Now onwards.
func (s *Sink) Since(start int) []int16 {
	end := s.Now()
	s.recording.Lock()
	defer s.recording.Unlock()
	return wave.Samples(s.recording.data[start*sampleBytes : end*sampleBytes])
}

// Record returns the next stereo samples, so many on each side.
func (s *Sink) Record(length int) []int16 {
	s.t.Helper()
	start := s.Now()
	s.await("the recording", func() bool { return s.Now() >= start+length })
	return s.Since(start)[:2*length]
}

// AwaitSound returns the position of the first sample, from start on, that isn't silent.
func (s *Sink) AwaitSound(start int) int {
	s.t.Helper()
	s.await("a sound", func() bool {
		s.recording.Lock()
		defer s.recording.Unlock()
		rest := len(bytes.TrimLeft(s.recording.data[start*sampleBytes:], "\x00"))
		start = (len(s.recording.data) - rest) / sampleBytes
		return rest > 0
	})
	return start
}

func (s *Sink) await(what string, done func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("waited %s for %s", patience, what)
		}
	}
}
