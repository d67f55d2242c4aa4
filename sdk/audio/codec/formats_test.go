package codec

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/internal/testenv/wave"
	"github.com/prometeu-go/prometeu/sdk/audio"
)

// sox converts a WAV file to a type and its options, with no dither.
func sox(t testing.TB, wav []byte, form string) []byte {
	return convert(t, wav, "sox", slices.Concat([]string{"-D", "-t", "wav", "IN", "-t"}, strings.Fields(form), []string{"OUT"})...)
}

var soxForms = []string{
	"wav -e ima-adpcm", "wav -e ms-adpcm", "wav -e a-law", "wav -e u-law", "wav -B", "aiff", "aiff -b 8", "aiff -b 24", "aifc",
	"aifc -e floating-point -b 32",
}

func TestOldFormatsMatchTheReferenceDecoder(t *testing.T) {
	for _, form := range soxForms {
		for channels := 1; channels <= 2; channels++ {
			t.Run(fmt.Sprint(form, "/", channels), func(t *testing.T) {
				const length = 9001
				file := sox(t, music(22050, channels, length), form)
				want := wave.Samples(convert(t, file, "sox", "-D", "-t", strings.Fields(form)[0], "IN", "-t", "s16", "-L", "OUT"))
				sound, got := decode(t, file)
				if sound.Rate != 22050 || sound.Channels != channels || sound.Length != length {
					t.Fatalf("%d Hz, %d channels, %d samples", sound.Rate, sound.Channels, sound.Length)
				}
				requireNear(t, got, want[:len(got)], 0)
			})
		}
	}
}

func TestADPCMInAIFFIsThatOfWAV(t *testing.T) {
	codes := make([]byte, 32)
	rand.NewChaCha8([32]byte{}).Read(codes)
	inWAV := imaInWAV(1, 36).decode(nil, slices.Concat([]byte{0x80, 0x01, 20, 0}, codes))
	requireNear(t, imaInAIFF(1).decode(nil, slices.Concat([]byte{0x01, 0x80 | 20}, codes)), inWAV[1:], 0)
}

func TestFLACInOggAndMP3InWAV(t *testing.T) {
	wav := music(44100, 2, 50000)
	_, want := decode(t, wav)
	_, got := decode(t, toFLAC(t, wav, "--ogg"))
	requireNear(t, got, want, 0)
	mpeg := lame(t, wav)
	_, want = decode(t, mpeg)
	_, got = decode(t, wave.RIFF(wave.Chunk("fmt ", wave.Format(wavMP3, 44100, 2, 0)), wave.Chunk("data", mpeg)))
	requireNear(t, got, want, 0)
}

func TestEachSpeakerOfSurroundSoundGoesToItsSide(t *testing.T) {
	const length = 8000
	tone := wave.Sine(48000, 1, length, 100, 10000)
	for channel, gains := range [][2]float64{{1, 0}, {0, 1}, {0.707, 0.707}, {0, 0}, {0.707, 0}, {0, 0.707}} {
		samples, want := make([]int16, 6*length), make([]int16, 2*length)
		for i, sample := range tone {
			samples[6*i+channel], want[2*i], want[2*i+1] = sample, int16(gains[0]*float64(sample)), int16(gains[1]*float64(sample))
		}
		wav := wave.File(48000, 6, samples)
		for format, file := range map[string][]byte{"wav": wav, "flac": toFLAC(t, wav, "--channel-map=none"), "ogg": ogg(t, wav, "-q", "3")} {
			t.Run(fmt.Sprint(format, channel), func(t *testing.T) {
				_, got := decode(t, file)
				requireNear(t, got[length/2:length], want[length/2:length], map[string]int{"wav": 1, "flac": 1, "ogg": 800}[format])
			})
		}
	}
	_, loud := decode(t, wave.File(8000, 6, []int16{32767, 0, 32767, 0, 32767, 0, 100, 0, 0, 0, 0, 0}))
	requireNear(t, loud, []int16{32767, 9596, 41, 0}, 1)
}

func TestAWAVWithWrongSizesPlaysWhatIsThere(t *testing.T) {
	want := wave.Sine(8000, 1, 100, 440, 9000)
	whole, doubled := wave.File(8000, 1, want), wave.File(8000, 1, want)
	le.PutUint32(doubled[40:], 400)
	for length, file := range map[int][]byte{99: whole[:len(whole)-1], 100: doubled} {
		_, got := decode(t, file)
		requireNear(t, got, want[:length], 0)
		if _, warnings, _ := ImportWithWarnings(file); len(warnings) != 1 {
			t.Errorf("got the warnings %q", warnings)
		}
	}
}

func TestALongWAVIsPackedAndLosesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for channels := 1; channels <= 2; channels++ {
		want := wave.Samples(music(8000, channels, 11*8000+random.IntN(2000))[44:])
		for range 20 { // bursts of the widest swings, in music and in silence
			for i, at := 0, random.IntN(len(want)-3000); i < random.IntN(3000); i++ {
				want[at+i] = []int16{32767, -32768, 0}[random.IntN(3)]
			}
		}
		sound, got := decode(t, wave.File(8000, channels, want))
		requireNear(t, got, want, 0)
		if sound.Encoding != audio.Lossless || len(sound.Data) > len(want)*2*9/10 {
			t.Errorf("%d samples take %d bytes in encoding %d", len(want), len(sound.Data), sound.Encoding)
		}
	}
}
