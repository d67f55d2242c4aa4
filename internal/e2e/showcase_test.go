package e2e

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/internal/testenv/wave"
	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/gfx"
)

var update = flag.Bool("update", false, "write the golden files instead of comparing with them")

// showcaseFrames takes in every act, and the music's first loop.
const showcaseFrames = 960

func showcase() string { return filepath.Join(repository, "examples", "showcase") }

// An act is one of the showcase's sounds, from the frame that it printed to that of the next.
type act struct {
	name        string
	from, until int
}

func showcaseActs(c *console, frames int) (acts []act) {
	for line := range strings.Lines(c.stdout.String()) {
		number, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		frame, _ := strconv.Atoi(number)
		if len(acts) > 0 {
			acts[len(acts)-1].until = frame
		}
		acts = append(acts, act{name, frame, frames})
	}
	return acts
}

// captured returns the stereo samples of a --wav file.
func (m *machine) captured(name string) []int16 {
	const headerSize = 44
	return wave.Samples([]byte(m.read(name)[headerSize:]))
}

func TestShowcaseMatchesItsGoldenFramesAndSamples(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	c := m.run(0, "run", showcase(), "--headless", "--frames", fmt.Sprint(showcaseFrames),
		"--hashes", "hashes.txt", "--wav", "sound.wav", "--screenshot", "last.png")
	if warnings := c.stderr.String(); warnings != "" {
		t.Errorf("it warned:\n%s", warnings)
	}
	hashes, samples := strings.SplitAfter(m.read("hashes.txt"), "\n"), m.captured("sound.wav")
	table := fmt.Sprintf("%5s  %-16s  %-16s  %5s  %5s  %4s  %s\n", "frame", "pixels", "samples", "left", "right", "Hz", "act")
	for _, a := range showcaseActs(c, showcaseFrames) {
		sound := samples[2*audio.FrameSamples*a.from : 2*audio.FrameSamples*a.until]
		left, right := wave.Side(sound, 0), wave.Side(sound, 1)
		pixelSum, sampleSum := sha256.Sum256([]byte(strings.Join(hashes[a.from:a.until], ""))), sha256.Sum256(wave.Bytes(sound))
		table += fmt.Sprintf("%5d  %x  %x  %5.0f  %5.0f  %4.0f  %s\n", a.from, pixelSum[:8], sampleSum[:8],
			wave.Level(left), wave.Level(right), wave.Hertz(left, audio.SampleRate), a.name)
	}

	golden := &machine{t: t, dir: filepath.Join("testdata", "showcase")}
	if *update {
		golden.write("acts.txt", table)
		golden.write("last.png", m.read("last.png"))
	}
	if want := golden.read("acts.txt"); table != want {
		t.Errorf("got\n%swant\n%sIf the change is meant, run: go test ./e2e -run Showcase -update", table, want)
	}
	got, want := m.image("last.png"), golden.image("last.png")
	for i := range gfx.Width * gfx.Height {
		if x, y := i%gfx.Width, i/gfx.Width; got.At(x, y) != want.At(x, y) {
			t.Fatalf("the last frame has %v at (%d, %d), want %v", got.At(x, y), x, y, want.At(x, y))
		}
	}
}

func TestShowcaseMakesEveryCall(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.run(0, "build", showcase(), "-o", "showcase.pmc")
	cartridge, err := cart.Open(m.path("showcase.pmc"))
	if err != nil {
		t.Fatal(err)
	}
	code, err := pbx.Decode(cartridge.Program)
	if err != nil {
		t.Fatal(err)
	}
	for _, domain := range []*contract.Contract{gfx.Contract(), audio.Contract()} {
		for _, call := range domain.Calls {
			same := func(made pbx.HostCall) bool { return made.Module == domain.Domain && made.Name == call.Name }
			if !call.Console && !slices.ContainsFunc(code.HostCalls, same) {
				t.Errorf("it doesn't show %s.%s", domain.Domain, call.Name)
			}
		}
	}
}
