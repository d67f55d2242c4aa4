package e2e

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/internal/testenv"
	"github.com/prometeu-go/prometeu/internal/testenv/pulse"
	"github.com/prometeu-go/prometeu/internal/testenv/wave"
	"github.com/prometeu-go/prometeu/sdk/audio"
)

// plugIn gives a machine a sound device.
func plugIn(m *machine) *pulse.Sink {
	needDesktop(m.t)
	sink := pulse.New(m.t)
	m.env = append(m.env, sink.Env()...)
	return sink
}

// heardExactly reports whether a twentieth of a second of the recording is, sample for sample, in the capture.
func heardExactly(recording, capture []int16) bool {
	captured := string(wave.Bytes(capture))
	for piece := range slices.Chunk(recording, 2*audio.SampleRate/20) {
		if len(piece) == 2*audio.SampleRate/20 && wave.Level(piece) > 300 && strings.Contains(captured, string(wave.Bytes(piece))) {
			return true
		}
	}
	return false
}

func TestTheDemoAndTheShowcaseAreHeardAsTheyAreCaptured(t *testing.T) {
	t.Parallel()
	for name, game := range map[string][]string{"demo": nil, "showcase": {showcase()}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			sink := plugIn(m)
			m.run(0, append([]string{"run", "--headless", "--frames", "1200", "--wav", "sound.wav"}, game...)...)
			capture := m.captured("sound.wav")
			c := m.start(append([]string{"run", "--use", "gfx=headless", "--realtime", "--seed", "0"}, game...)...)
			eventually(t, "the game's sound", func() bool { return heardExactly(sink.Record(audio.SampleRate/2), capture) })
			if audio := domainOf(c.awaitFrame(1), "audio"); audio.Plugin != "beep" || !audio.Confined {
				t.Errorf("it was played by %+v", audio)
			}
			c.interrupt()
		})
	}
}

func writeJukebox(m *machine) {
	m.write("prometeu.json", `{"name": "jukebox"}`)
	m.write("src/main.pbs", `import { Audio } from @sdk:audio;
		[Init] fn start() { Audio.play(assets.music, 0, 255, 128, 1.0, true); }
		[Frame] fn frame() { }`)
}

func TestASwapBringsBackSoundThatVanished(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	sink := plugIn(m)
	writeJukebox(m)
	m.write("assets/music.wav", string(wave.File(22050, 1, wave.Sine(22050, 1, 22050, 440, 9000))))
	hear := func() {
		eventually(t, "440 Hz", func() bool {
			return math.Abs(wave.Hertz(wave.Side(sink.Record(pulse.Rate/10), 0), pulse.Rate)-440) < 2
		})
	}
	c := m.start("run", "--use", "gfx=headless", "--realtime")
	hear()
	sink.Unplug()
	c.awaitText("sound device is gone")
	c.awaitMoreFrames(10)
	sink.Plug()
	m.run(0, "swap", "audio", "beep")
	hear()
	c.interrupt()
	if log := c.stderr.String(); strings.Count(log, "WARN") != 1 {
		t.Errorf("want one warning, got:\n%s", log)
	}
}

func TestALongTrackStaysSmallAndSurvivesSwapsExactly(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "oggenc", "lame")
	const rate, seconds = 11025, 300
	sweep := make([]int16, rate*seconds) // no two moments alike
	for i := range sweep {
		second := float64(i) / rate
		sweep[i] = int16(9000 * math.Sin(2*math.Pi*second*(200+2*second)))
	}
	for file, encoder := range map[string][]string{
		"assets/music.ogg": {"oggenc", "music.wav", "-o"},
		"assets/music.mp3": {"lame", "-f", "music.wav"},
	} {
		t.Run(encoder[0], func(t *testing.T) {
			m := newMachine(t)
			writeJukebox(m)
			m.write("music.wav", string(wave.File(rate, 1, sweep)))
			m.write(file, "")
			m.startProgram(encoder[0], append(encoder[1:], file)...).wait(0)
			m.run(0, "build", "-o", "jukebox.pmc")
			if packed, track := len(m.read("jukebox.pmc")), len(m.read(file)); packed > track+4096 {
				t.Errorf("a track of %d bytes made a cartridge of %d", track, packed)
			}

			run := []string{"run", "jukebox.pmc", "--headless", "--frames", "2000", "--wav"}
			m.run(0, append(run, "calm.wav")...)
			m.run(0, append(run, "swapped.wav",
				"--swap", "1:audio=headless", "--swap", "777:audio=headless", "--swap", "1900:audio=headless")...)
			calm := m.captured("calm.wav")
			if !slices.Equal(m.captured("swapped.wav"), calm) {
				t.Error("the swaps changed the sound")
			}
			if hz := wave.Hertz(wave.Side(calm[2*30*audio.SampleRate:][:audio.SampleRate], 0), audio.SampleRate); math.Abs(hz-321) > 2 {
				t.Errorf("after 30 s the sweep is at %.1f Hz, want 321", hz)
			}
		})
	}
}

func TestATruncatedSoundIsABuildErrorThatNamesTheFile(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	writeJukebox(m)
	m.write("assets/music.wav", string(wave.File(8000, 1, make([]int16, 1000))[:500]))
	wantText(t, m.run(1, "build", "-o", "jukebox.pmc").stderr.String(), "assets/music.wav", "cut short")
}
