package main

import (
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/host/process"
	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/internal/testenv/pulse"
	"github.com/prometeu-go/prometeu/internal/testenv/wave"
	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
	"github.com/prometeu-go/prometeu/sdk/wire/grpcstream"
)

var bufferSetting = flag.String("buffer", "", "the plugin's buffer_ms")

// The test binary is the plugin too.
func TestMain(m *testing.M) {
	if os.Getenv(grpcstream.Handshake.MagicCookieKey) != "" {
		main()
	} else {
		m.Run()
	}
}

// A console runs the plugin, confined, and checks each of its frames against the reference mixer's.
type console struct {
	*process.Process
	t         testing.TB
	logFile   string
	commands  audio.Batch
	reference *wire.Client
}

const music = 1 // a loop of 440 Hz, at a peak of 10,000

func start(t testing.TB, sink *pulse.Sink) *console { return startWithBuffer(t, sink, *bufferSetting) }

func startWithBuffer(t testing.TB, sink *pulse.Sink, milliseconds string) *console {
	t.Helper()
	for _, variable := range sink.Env() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	c := &console{t: t, logFile: filepath.Join(t.TempDir(), "log")}
	self, err := os.Executable()
	c.must(err)
	logFile, err := os.Create(c.logFile)
	c.must(err)
	t.Cleanup(func() { logFile.Close() })
	program := process.Plugin{Program: sandbox.Program{Name: "beep", Path: self, Builtin: true}}
	program.Grants = []sandbox.Grant{{Kind: sandbox.Sound}}
	if milliseconds != "" {
		program.Settings = map[string]string{"buffer_ms": milliseconds}
	}
	site := host.Site{Contract: audio.Contract(), Log: hclog.New(&hclog.LoggerOptions{Output: logFile})}
	c.Process, err = process.Launch(t.Context(), program, site)
	c.must(err)
	t.Cleanup(c.Close)
	c.Deadline = time.Minute
	c.must(c.Greet())

	c.reference = wire.NewClient(plugin.Pipe(plugin.Plugin{Name: "reference", Open: func(s *plugin.Session) (plugin.Handler, error) {
		return audio.Bind(audio.NewMixer(s)), nil
	}}), audio.Contract())
	t.Cleanup(func() { c.reference.Conn.Close() })
	c.must(c.reference.Greet(wire.Setup{}))

	sound := audio.EncodePCM(44100, 1, wave.Sine(44100, 1, 44100, 440, 10000))
	c.do(wire.Request{Op: wire.OpPutAsset, Args: []wire.Value{wire.Int(music)}, Data: sound})
	c.do(wire.Request{Op: wire.OpActivate})
	return c
}

func (c *console) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *console) do(request wire.Request) {
	c.t.Helper()
	got, err := c.Do(&request)
	c.must(err)
	want, err := c.reference.Do(&request)
	c.must(err)
	if request.Op == wire.OpCall && !slices.Equal(got.Results[0].Bytes, want.Results[0].Bytes) {
		c.t.Fatal("a frame's samples aren't the reference's")
	}
}

func (c *console) frame() {
	c.do(wire.Request{Op: wire.OpCall, Call: audio.CallTick, Args: []wire.Value{wire.Int(0), wire.Bool(true)}, Data: c.commands})
	c.commands = nil
}

// runUntil runs frames at 60 Hz.
func (c *console) runUntil(what string, done func() bool) {
	c.t.Helper()
	clock := time.NewTicker(time.Second / 60)
	defer clock.Stop()
	for frames := 0; !done(); frames++ {
		if frames == 60*30 {
			c.t.Fatalf("gave up waiting for %s; the log has:\n%s", what, c.log())
		}
		c.frame()
		<-clock.C
	}
}

func (c *console) run(frames int) {
	c.runUntil("frames", func() bool { frames--; return frames < 0 })
}

func (c *console) log() string {
	text, err := os.ReadFile(c.logFile)
	c.must(err)
	return string(text)
}

// lately returns the last tenth of a second on one side.
func lately(sink *pulse.Sink, side int) []int16 {
	return wave.Side(sink.Since(max(sink.Now()-pulse.Rate/10, 0)), side)
}

// hear waits for a clean stretch of a sine on the left. A busy machine may spoil any one stretch.
func (c *console) hear(sink *pulse.Sink, hz, peak float64) {
	c.t.Helper()
	c.runUntil("the sound", func() bool {
		left := lately(sink, 0)
		return math.Abs(wave.Hertz(left, pulse.Rate)-hz) <= hz/200 && math.Abs(wave.Level(left)*math.Sqrt2-peak) <= peak/50
	})
}

func (c *console) wantOneWarning(text string) {
	c.t.Helper()
	c.runUntil("the warning", func() bool { return strings.Contains(c.log(), text) })
	c.run(20)
	if log := c.log(); strings.Count(log, "\n") != 1 || !strings.Contains(log, "[WARN]") {
		c.t.Errorf("want one warning, got:\n%s", log)
	}
}

func TestItIsHeardAtItsOwnPitchAndLevel(t *testing.T) {
	sink := pulse.New(t)
	c := start(t, sink)
	c.commands.PlayOn(music, 0, 255, 0, 1, true)
	c.hear(sink, 440, 10000)
	if level := wave.Level(lately(sink, 1)); level != 0 {
		t.Errorf("panned left, it has a level of %.0f on the right", level)
	}
	c.commands.Tone(0, audio.WaveSine, 1000, math.MaxInt32, 255)
	c.hear(sink, 1000, 8192)

	c.commands.Pause(true)
	c.hear(sink, 0, 0)
	c.commands.Pause(false)
	c.hear(sink, 1000, 8192)
	c.do(wire.Request{Op: wire.OpRelease})
	c.hear(sink, 0, 0)
	c.do(wire.Request{Op: wire.OpActivate})
	c.hear(sink, 1000, 8192)
	if log := c.log(); log != "" {
		t.Errorf("it logged:\n%s", log)
	}
}

// The buffer is long enough that a busy machine makes no gap, and the stall is twice as long again.
func TestMusicHasNoGapWhileTheGameStalls(t *testing.T) {
	sink := pulse.New(t)
	c := startWithBuffer(t, sink, "250")
	c.commands.PlayOn(music, 0, 255, 128, 1, true)
	c.hear(sink, 440, 10000)
	c.frame()
	if silence := wave.LongestSilence(wave.Side(sink.Record(pulse.Rate*6/10), 0)); silence > 1 {
		t.Errorf("there is a gap of %d samples", silence)
	}
}

func TestWithNoDeviceThereIsOneWarningAndTheSameFrames(t *testing.T) {
	c := start(t, pulse.Unplugged(t))
	c.commands.Play(music)
	c.wantOneWarning("no sound device")
}

func TestADeviceThatVanishesIsOneWarningAndANewPluginBringsSoundBack(t *testing.T) {
	sink := pulse.New(t)
	old := start(t, sink)
	old.commands.PlayOn(music, 0, 255, 128, 2, true)
	old.hear(sink, 880, 10000)
	sink.Unplug()
	old.wantOneWarning("sound device is gone")

	sink.Plug()
	successor := start(t, sink)
	successor.commands.PlayOn(music, 0, 255, 128, 1, true)
	successor.hear(sink, 440, 10000)
}

// BenchmarkSpeaker measures how soon a command is heard, and the gaps in a tone while the game stalls for 100 ms.
func BenchmarkSpeaker(b *testing.B) {
	sink := pulse.New(b)
	c := start(b, sink)
	c.run(60)
	var delays []float64
	gaps := 0
	for b.Loop() {
		sent := sink.Now()
		c.commands.PlayOn(music, 0, 255, 128, 1, true)
		c.run(10)
		sink.Record(pulse.Rate / 10)
		c.run(10)
		heard := sink.AwaitSound(sent)
		delays = append(delays, float64(heard-sent)*1000/pulse.Rate)
		if wave.LongestSilence(wave.Side(sink.Since(heard), 0)) > 1 {
			gaps++
		}
		c.commands.Stop(0)
		c.run(8)
	}
	slices.Sort(delays)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(delays[len(delays)/2], "ms-median")
	b.ReportMetric(delays[len(delays)-1], "ms-worst")
	b.ReportMetric(float64(gaps), "gaps")
}
