package codec

import (
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/prometeu-go/prometeu/internal/testenv"
	"github.com/prometeu-go/prometeu/internal/testenv/wave"
	"github.com/prometeu-go/prometeu/sdk/audio"
)

// convert runs a program on a file. In its arguments, IN and OUT stand for the two files.
func convert(t testing.TB, input []byte, program string, args ...string) []byte {
	t.Helper()
	testenv.Need(t, program)
	folder := t.TempDir()
	files := map[string]string{"IN": filepath.Join(folder, "in"), "OUT": filepath.Join(folder, "out")}
	if err := os.WriteFile(files["IN"], input, 0o644); err != nil {
		t.Fatal(err)
	}
	command := exec.Command(program)
	for _, arg := range args {
		if file, is := files[arg]; is {
			arg = file
		}
		command.Args = append(command.Args, arg)
	}
	if text, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", command.Args, err, text)
	}
	output, err := os.ReadFile(files["OUT"])
	if err != nil {
		t.Fatal(err)
	}
	return output
}

func ogg(t testing.TB, wav []byte, options ...string) []byte {
	return convert(t, wav, "oggenc", append(options, "--serial", "1", "-o", "OUT", "IN")...)
}

func lame(t testing.TB, wav []byte, options ...string) []byte {
	return convert(t, wav, "lame", append(options, "IN", "OUT")...)
}

func toFLAC(t testing.TB, wav []byte, options ...string) []byte {
	return convert(t, wav, "flac", append(options, "-o", "OUT", "IN")...)
}

// music has notes, drum hits, a rest and two different sides, to draw out each kind of block.
func music(rate, channels, length int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	samples := make([]int16, channels*length)
	for i := range samples {
		second, side := float64(i/channels)/float64(rate), float64(i%channels)
		beat, sinceBeat := math.Modf(second * 4)
		note := math.Sin(2 * math.Pi * second * (220 + 55*math.Mod(beat, 5)) * (1 + side*math.Mod(beat, 2)/2))
		if math.Mod(beat, 8) != 3 {
			samples[i] = int16(9000*note + (random.Float64()-0.5)*(30000*math.Exp(-40*sinceBeat)+300))
		}
	}
	return wave.File(rate, channels, samples)
}

func open(t testing.TB, file []byte) (audio.Sound, *audio.Reader) {
	t.Helper()
	payload, err := Import(file)
	if err != nil {
		t.Fatal(err)
	}
	sound, err := audio.DecodeSound(payload)
	if err != nil {
		t.Fatal(err)
	}
	reader, err := audio.NewReader(sound)
	if err != nil {
		t.Fatal(err)
	}
	return sound, reader
}

func decode(t testing.TB, file []byte) (audio.Sound, []int16) {
	t.Helper()
	sound, reader := open(t, file)
	samples := make([]int16, sound.Channels*sound.Length)
	reader.Read(samples, 0)
	return sound, samples
}

func requireNear(t *testing.T, got, want []int16, tolerance int) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%d samples, want %d", len(got), len(want))
	}
	if difference := wave.LargestDifference(got, want); difference > tolerance {
		t.Errorf("a sample is off by %d, want %d at most", difference, tolerance)
	}
}
