package codec

import (
	"bytes"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/internal/testenv/wave"
	"github.com/prometeu-go/prometeu/sdk/audio"
)

var rates = []int{8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000, 96000}

func TestEachFormatKeepsPitchLengthAndLevelAtEachRate(t *testing.T) {
	var logged bytes.Buffer
	log.SetOutput(&logged)
	defer log.SetOutput(os.Stderr)
	for _, rate := range rates {
		for channels := 1; channels <= 2; channels++ {
			want := wave.Sine(rate, channels, rate/2+1, 440, 12000)
			wav := wave.File(rate, channels, want)
			files := map[string][]byte{"wav": wav, "flac": toFLAC(t, wav), "ogg": ogg(t, wav)}
			if rate <= 48000 {
				files["mp3"] = lame(t, wav, "-V2", "--resample", fmt.Sprint(float64(rate)/1000))
			}
			for format, file := range files {
				t.Run(fmt.Sprint(format, "/", rate, "/", channels), func(t *testing.T) {
					sound, got := decode(t, file)
					if sound.Rate != rate || sound.Channels != channels || len(got) != len(want) {
						t.Fatalf("%d Hz, %d channels, %d samples; want %d samples", sound.Rate, sound.Channels, len(got), len(want))
					}
					if format == "wav" || format == "flac" {
						requireNear(t, got, want, 0)
					}
					// Being this near all through, it is in phase: a loop is seamless.
					edge := len(want) / 4
					requireNear(t, got[edge:3*edge], want[edge:3*edge], 1000)
					if ratio := wave.Level(got) / wave.Level(want); math.Abs(ratio-1) > 0.03 {
						t.Errorf("its level is %.3f of the original's", ratio)
					}
				})
			}
		}
	}
	if logged.Len() > 0 {
		t.Errorf("importing logged: %.200s", &logged)
	}
}

func TestFLACOfOtherDepthsAndWithTags(t *testing.T) {
	for _, bits := range []int{8, 24} {
		data := make([]byte, 6000)
		rand.NewChaCha8([32]byte{}).Read(data)
		wav := wave.RIFF(wave.Chunk("fmt ", wave.Format(1, 44100, 2, bits)), wave.Chunk("data", data))
		_, want := decode(t, wav)
		_, got := decode(t, slices.Concat([]byte("ID3\x03\x00\x00\x00\x00\x00\x02ab"), toFLAC(t, wav), []byte("TAG")))
		requireNear(t, got, want, 0)
	}
}

func TestVorbisMatchesTheReferenceDecoder(t *testing.T) {
	for _, rate := range []int{8000, 22050, 44100, 96000} {
		for channels := 1; channels <= 2; channels++ {
			for _, quality := range []string{"-1", "4", "10"} {
				t.Run(fmt.Sprint(rate, "/", channels, "/", quality), func(t *testing.T) {
					file := ogg(t, music(rate, channels, rate*5/4), "-q", quality)
					_, got := decode(t, file)
					requireNear(t, got, wave.Samples(convert(t, file, "oggdec", "--raw", "-o", "OUT", "IN")), 1)
				})
			}
		}
	}
}

func requireDecodedAsByLame(t *testing.T, file []byte) {
	t.Helper()
	sound, got := decode(t, file)
	want := wave.Samples(convert(t, file, "lame", "--mp3input", "--decode", "-t", "IN", "OUT"))
	if !bytes.Contains(file, []byte("Xing")) && !bytes.Contains(file, []byte("Info")) {
		want = want[576*sound.Channels:] // lame keeps the encoder's delay, unless the file states it
	}
	requireNear(t, got, want, 1)
}

func TestMP3MatchesTheReferenceDecoder(t *testing.T) {
	for _, rate := range rates[:len(rates)-1] {
		for _, options := range []string{"-V0", "-V9 -m m", "-b 32 -m j", "-b 64 -m s -p", "-b 64 -t --tt title --add-id3v2"} {
			t.Run(fmt.Sprint(rate, options), func(t *testing.T) {
				file := lame(t, music(rate, 2, rate*5/4), append(strings.Fields(options), "--resample", fmt.Sprint(float64(rate)/1000))...)
				requireDecodedAsByLame(t, file)
			})
		}
	}
}

// No encoder at hand writes intensity stereo, so this sets its flag in every frame of a file
// whose second channel is muffled. The top of the first is then spread by the second's scale factors.
func TestMP3IntensityStereoMatchesTheReferenceDecoder(t *testing.T) {
	for _, rate := range []int{24000, 48000} {
		_, samples := decode(t, music(rate, 2, rate))
		for i, smooth := range wave.Sine(rate, 1, rate, 300, 9000) {
			samples[2*i+1] = int16(float64(smooth) * math.Sin(math.Pi*float64(i)/float64(rate)))
		}
		file := lame(t, wave.File(rate, 2, samples), "-t", "-b", "96", "-m", "s", "--noshort", "--resample", fmt.Sprint(rate/1000))
		_, plain := decode(t, file)
		const frameSize, jointStereoWithIntensity = 288, 0x50
		for frame := range slices.Chunk(file, frameSize) {
			frame[3] = frame[3]&0x0F | jointStereoWithIntensity
		}
		if _, spread := decode(t, file); wave.LargestDifference(plain, spread) < 1000 {
			t.Error("the flag changed nothing")
		}
		requireDecodedAsByLame(t, file)
	}
}

func TestTagsAroundAnMP3ArePassedOver(t *testing.T) {
	file, picture := lame(t, music(44100, 2, 20000)), make([]byte, 1<<20)
	rand.NewChaCha8([32]byte{}).Read(picture)
	tag := slices.Concat([]byte("ID3\x04\x00\x00\x00\x40\x00\x00"), picture)
	_, want := decode(t, file)
	_, got := decode(t, slices.Concat(tag, tag, make([]byte, 100), file, []byte("APETAGEX"), picture, []byte("TAG")))
	requireNear(t, got, want, 0)
}

func longTracks(t testing.TB) map[string][]byte {
	return map[string][]byte{
		"ogg":          ogg(t, music(44100, 2, 4*44100)),
		"mp3":          lame(t, music(44100, 2, 4*44100), "-V4"),
		"wav":          music(8000, 2, 11*8000),
		"low-rate mp3": lame(t, music(22050, 1, 4*22050), "-b", "8", "--resample", "22.05"),
	}
}

func TestALongTrackStaysCompressedAndSeeksExactly(t *testing.T) {
	for name, file := range longTracks(t) {
		t.Run(name, func(t *testing.T) {
			sound, whole := decode(t, file)
			if len(sound.Data) > len(file) {
				t.Fatalf("a file of %d bytes became %d", len(file), len(sound.Data))
			}
			_, reader := open(t, file)
			random := rand.New(rand.NewPCG(3, 4))
			position := 0
			for range 300 {
				position = []int{0, sound.Length - 1, random.IntN(sound.Length), max(position-3, 0)}[random.IntN(4)]
				part := make([]int16, sound.Channels*min(1+random.IntN(3000), sound.Length-position))
				if reader.Read(part, position); !slices.Equal(part, whole[sound.Channels*position:][:len(part)]) {
					t.Fatalf("the samples at %d differ after a seek", position)
				}
				position += len(part) / sound.Channels
			}
		})
	}
}

func TestABadFileIsRefusedWithItsCause(t *testing.T) {
	wav := music(44100, 2, 44100)
	vorbis, mpeg, lossless := ogg(t, wav), lame(t, wav), toFLAC(t, wav)
	flipped := func(file []byte) []byte {
		file = slices.Clone(file)
		file[len(file)*3/4] ^= 1
		return file
	}
	wavOf := func(tag, rate, channels, bits int) []byte {
		return wave.RIFF(wave.Chunk("fmt ", wave.Format(tag, rate, channels, bits)), wave.Chunk("data", make([]byte, 240)))
	}
	for i, test := range []struct {
		file []byte
		want string
	}{
		{nil, "empty"},
		{[]byte("<html>Not found</html>"), "isn't WAV, AIFF, Ogg Vorbis, MP3 or FLAC"},
		{[]byte("version https://git-lfs.github.com/spec/v1\n"), "git lfs pull"},
		{[]byte("FORM\x00\x00\x00\x04AIFF"), "AIFF file: it is cut short"},
		{wav[:30], "WAV file: it is cut short"},
		{wave.Chunk("RIFF", []byte("WEBP")), `holds "WEBP"`},
		{wave.File(44100, 2, nil), "no samples"},
		{wavOf(0x31, 44100, 1, 0), "format 0x31"},
		{wavOf(0x11, 44100, 1, 4), "blocks are too short"},
		{wavOf(1, 44100, 40, 16), "40 channels"},
		{wavOf(1, 44100, 0, 16), "no channels"},
		{wavOf(1, 0, 1, 16), "rate, 0 Hz"},
		{vorbis[:len(vorbis)-100], "Ogg file: it is cut short"},
		{vorbis[:bytes.LastIndex(vorbis, []byte("OggS"))], "Ogg file: it is cut short"},
		{flipped(vorbis), "Ogg file: it is damaged"},
		{slices.Concat(vorbis, vorbis), "joined end to end"},
		{ogg(t, wavOf(1, 44100, 10, 16)), "10 channels"},
		{flipped(toFLAC(t, wav, "--ogg")), "Ogg file: it is damaged"},
		{mpeg[:len(mpeg)-100], "MP3 file: it is cut short"},
		{mpeg[:bytes.LastIndex(mpeg[:len(mpeg)/2], mpeg[:2])], "MP3 file: it is cut short"},
		{slices.Concat(mpeg, lame(t, wav, "--resample", "32")), "rate or channels change"},
		{lame(t, wav, "--freeformat", "-b", "100"), "free bit rate"},
		{lossless[:len(lossless)/2], "FLAC file: it is cut short"},
		{flipped(lossless), "FLAC file: it is damaged"},
	} {
		if _, err := Import(test.file); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("case %d: got %v, want an error with %q", i, err, test.want)
		}
	}
}

// playAnyhow decodes a file as a cartridge could present it: with no importer to check it first.
func playAnyhow(sound audio.Sound, file []byte) {
	_, _ = Import(file)
	sound.Data = file
	if reader, err := audio.NewReader(sound); err == nil && sound.Check() == nil {
		reader.Read(make([]int16, sound.Channels*min(sound.Length, 8000)), 0)
	}
}

func damageable(t testing.TB) (files [][]byte, sounds []audio.Sound) {
	stereo, mono := music(44100, 2, 6000), music(8000, 1, 3000)
	files = [][]byte{ogg(t, stereo), ogg(t, mono), lame(t, stereo), lame(t, music(8000, 2, 3000)), toFLAC(t, mono), mono}
	files = append(files, ogg(t, music(8000, 6, 1000)), toFLAC(t, mono, "--ogg"))
	for _, form := range soxForms {
		files = append(files, sox(t, music(8000, 2, 300), form))
	}
	for i, file := range files {
		sound, _ := open(t, file)
		sound.Encoding = [...]audio.Encoding{audio.Vorbis, audio.MP3, audio.PCM, audio.Lossless}[min(i/2, 3)]
		sounds = append(sounds, sound)
	}
	return files, sounds
}

func TestNoDamageCrashesOrHangsADecoder(t *testing.T) {
	files, sounds := damageable(t)
	random := rand.New(rand.NewPCG(5, 6))
	for round := range 9000 {
		file := slices.Clone(files[round%len(files)])
		for range 1 << random.IntN(7) {
			file[random.IntN(len(file))] = byte(random.Uint32())
		}
		playAnyhow(sounds[round%len(files)], file)
	}
}

func FuzzDecoders(f *testing.F) {
	files, sounds := damageable(f)
	for i, file := range files {
		f.Add(uint8(i), file)
	}
	f.Fuzz(func(_ *testing.T, kind uint8, file []byte) { playAnyhow(sounds[int(kind)%len(sounds)], file) })
}

// On arm64 Go fuses wherever it may, so code without a fused instruction there has none anywhere.
func TestNoMultiplicationIsFused(t *testing.T) {
	command := exec.Command("go", "build", "-gcflags=-S", "../internal/...")
	command.Env = append(os.Environ(), "GOARCH=arm64", "GOOS=darwin", "CGO_ENABLED=0")
	assembly, err := command.CombinedOutput()
	if err != nil || !bytes.Contains(assembly, []byte("FMULS")) {
		t.Fatalf("no assembly (%v): %.500s", err, assembly)
	}
	for _, line := range regexp.MustCompile(`\(.*\)\s+FN?M(ADD|SUB)[SD]`).FindAll(assembly, 10) {
		t.Errorf("fused: %s", line)
	}
}

func BenchmarkTrack(b *testing.B) {
	for _, seconds := range []int{30, 300} {
		wav := music(44100, 2, seconds*44100)
		for format, file := range map[string][]byte{"ogg": ogg(b, wav), "mp3": lame(b, wav, "-f"), "flac": toFLAC(b, wav), "wav": wav} {
			name := format + "/" + strconv.Itoa(seconds) + "s/"
			b.Run(name+"import", func(b *testing.B) {
				for b.Loop() {
					_, _ = Import(file)
				}
			})
			sound, reader := open(b, file)
			if sound.Encoding == audio.PCM {
				continue
			}
			second := make([]int16, 2*44100)
			b.Run(name+"resume", func(b *testing.B) {
				for b.Loop() {
					reader, _ := audio.NewReader(sound)
					reader.Read(second[:2*audio.FrameSamples], sound.Length/2)
				}
			})
			b.Run(name+"second", func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					reader.Read(second, i%(seconds-1)*44100)
				}
			})
		}
	}
}
