// Package pulse gives a test a sound device of its own: a private PulseAudio or PipeWire server with a null
// sink, which plays in real time and is recorded. The machine's own devices are never reached.
package pulse

import (
	"bytes"
	"fmt"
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
	route  Route
	period int // in samples; 0 leaves it to the server and its clients

	processes []*exec.Cmd
	recording recording
}

type recording struct {
	sync.Mutex // guards data, which the recorder appends to while a test reads it
	data       []byte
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
	s := &Sink{t: t, folder: folder, route: PulseAudio}
	t.Cleanup(func() {
		s.Unplug()
		os.RemoveAll(folder)
	})
	s.write("alsa.conf", "pcm.default { type pulse }\n")
	return s
}

// New returns a sink that is playing and being recorded.
func New(t testing.TB) *Sink {
	t.Helper()
	s := Unplugged(t)
	s.Plug()
	return s
}

func (s *Sink) write(name, text string) {
	if err := os.WriteFile(s.path(name), []byte(text), 0o644); err != nil {
		s.t.Fatal(err)
	}
}

func (s *Sink) path(name string) string { return filepath.Join(s.folder, name) }

// Env returns the variables that send a program's sound here, and nowhere else.
func (s *Sink) Env() []string {
	env := []string{"PULSE_SERVER=unix:" + s.path("socket"), "PIPEWIRE_RUNTIME_DIR=" + s.folder, "PIPEWIRE_REMOTE=pipewire-0",
		"ALSA_CONFIG_PATH=" + s.path("alsa.conf")}
	if s.route == PulseAudio && s.period > 0 {
		// Its null sink runs at the shortest period that a client needs, the recorder included.
		env = append(env, fmt.Sprint("PULSE_LATENCY_MSEC=", max(4*s.period*1000/Rate, 26)))
	}
	return env
}

// Plug starts the server, and waits until the recording runs.
func (s *Sink) Plug() {
	s.t.Helper()
	if s.route == PulseAudio {
		s.startPulseAudio()
	} else {
		s.startPipeWire()
	}
	recorder := s.recorder()
	recorder.Env = []string{"PULSE_LATENCY_MSEC="}
	recorder.Stdout = &s.recording
	before := s.Now()
	s.start(recorder)
	s.await("the recording", func() bool { return s.Now() > before })
}

func (s *Sink) start(command *exec.Cmd) {
	s.t.Helper()
	private := []string{"HOME=" + s.folder, "XDG_RUNTIME_DIR=" + s.folder, "DBUS_SESSION_BUS_ADDRESS=disabled:"}
	command.Env = slices.Concat(s.Env(), private, command.Env)
	endWithParent(command)
	if err := command.Start(); err != nil {
		s.t.Fatal(err)
	}
	s.processes = append(s.processes, command)
}

// Pids lists the server's processes, and the recorder's.
func (s *Sink) Pids() (pids []int) {
	for _, command := range s.processes {
		pids = append(pids, command.Process.Pid)
	}
	return pids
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
	testenv.AwaitCondition(s.t, patience, what, done)
}
