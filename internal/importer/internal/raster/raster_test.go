package raster

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/image/bmp"

	"github.com/prometeu-go/prometeu/internal/testenv"
)

func ramp(shift int) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, 33, 18))
	for y := range 18 {
		for x := range 33 {
			picture.SetNRGBA(x, y, color.NRGBA{uint8(x * 7), uint8(y * 14), uint8(max(0, x-20) * shift), 255})
		}
	}
	return picture
}

func encoded(write func(*bytes.Buffer) error) []byte {
	var file bytes.Buffer
	if err := write(&file); err != nil {
		panic(err)
	}
	return file.Bytes()
}

func asPNG(picture image.Image) []byte {
	return encoded(func(b *bytes.Buffer) error { return png.Encode(b, picture) })
}

func asJPEG() []byte {
	return encoded(func(b *bytes.Buffer) error { return jpeg.Encode(b, ramp(0), &jpeg.Options{Quality: 100}) })
}

func mustDecode(t *testing.T, file []byte) *Sprites {
	t.Helper()
	sprites, err := Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	return sprites
}

func requireNear(t *testing.T, got, want *image.NRGBA, tolerance int) {
	t.Helper()
	if got.Rect != want.Rect {
		t.Fatalf("got %v, want %v", got.Rect, want.Rect)
	}
	for y, row := range rows(got, got.Rect) {
		for i, level := range row {
			if difference := int(level) - int(want.Pix[y*want.Stride+i]); max(difference, -difference) > tolerance {
				t.Fatalf("the pixel (%d, %d) is off by %d", i/4, y, difference)
			}
		}
	}
}

func TestAPNGThatBrowsersShowIsRead(t *testing.T) {
	whole := asPNG(ramp(1))
	with := func(name, body string, damage uint32) []byte {
		chunk := append(be.AppendUint32(nil, uint32(len(body))), name+body...)
		return slices.Concat(whole[:33], be.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:])+damage), whole[33:])
	}
	for name, file := range map[string][]byte{
		"a text's checksum": with("tEXt", "a\x00b", 1), "a misfit tRNS": with("tRNS", "x", 0),
		"no end": whole[:len(whole)-12], "no checksum of the pixels": whole[:len(whole)-20],
	} {
		t.Run(name, func(t *testing.T) { requireNear(t, mustDecode(t, file).Picture, ramp(1), 0) })
	}
	whole[60] ^= 1
	if _, err := Decode(whole); err == nil {
		t.Error("damaged pixels were read")
	}
}

func TestAPhotographIsTurnedUpright(t *testing.T) {
	plain := mustDecode(t, asJPEG()).Picture
	requireNear(t, plain, ramp(0), 16)
	// Where the stored top left corner is seen, and the pixel after it.
	for index, want := range [][4]int{
		{0, 0, 1, 0}, {32, 0, 31, 0}, {32, 17, 31, 17}, {0, 17, 1, 17}, {0, 0, 0, 1}, {17, 0, 17, 1}, {17, 32, 17, 31}, {0, 32, 0, 31},
	} {
		exif := "\xFF\xE1\x00\x1EExif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00"
		file := slices.Concat([]byte("\xFF\xD8"+exif), []byte{byte(index + 1), 0, 0}, asJPEG()[2:])
		got := mustDecode(t, file).Picture
		if size, _ := Size(file); size != got.Rect.Size() ||
			got.NRGBAAt(want[0], want[1]) != plain.NRGBAAt(0, 0) || got.NRGBAAt(want[2], want[3]) != plain.NRGBAAt(1, 0) {
			t.Errorf("orientation %d is wrong", index+1)
		}
	}
}

func animatedGIF() []byte {
	colors := color.Palette{color.RGBA{}, color.RGBA{1, 0, 0, 255}, color.RGBA{2, 0, 0, 255}, color.RGBA{3, 0, 0, 255}}
	change := func(x int, inks ...byte) *image.Paletted {
		return &image.Paletted{Pix: inks, Stride: len(inks), Rect: image.Rect(x, 0, x+len(inks), 1), Palette: colors}
	}
	return encoded(func(b *bytes.Buffer) error {
		return gif.EncodeAll(b, &gif.GIF{
			Image: []*image.Paletted{change(0, 1, 1, 1), change(0, 2, 0), change(2, 3), change(1, 2)}, Delay: []int{5, 0, 1, 2},
			Disposal: []byte{gif.DisposalNone, gif.DisposalPrevious, gif.DisposalBackground, gif.DisposalNone},
		})
	})
}

func TestAGIFIsPlayed(t *testing.T) {
	sprites := mustDecode(t, bytes.TrimSuffix(animatedGIF(), []byte{gifTrailer}))
	var reds []byte
	for pixel := range slices.Chunk(sprites.Picture.Pix, 4) {
		reds = append(reds, '0'+pixel[0])
	}
	if got := fmt.Sprint(string(reds), sprites.Size, sprites.Durations); got != "111211113120(3,1) [50 100 100 20]" {
		t.Error("got", got)
	}
}

// webpTool runs a program of libwebp's in a folder with these files, and gives its output.
func webpTool(t testing.TB, files map[string][]byte, program string, args ...string) []byte {
	testenv.Need(t, program)
	command := exec.Command(program, append(args, "-o", "out")...)
	command.Dir = t.TempDir()
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(command.Dir, name), data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	text, runErr := command.CombinedOutput()
	output, err := os.ReadFile(filepath.Join(command.Dir, "out"))
	if err = errors.Join(runErr, err); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return output
}

func animatedWebP(t testing.TB) []byte {
	return webpTool(t, map[string][]byte{"a": asPNG(ramp(1)), "b": asPNG(ramp(9))}, "img2webp", "-d", "40", "a", "-d", "70", "b")
}

func TestWebPMatchesTheReferenceDecoder(t *testing.T) {
	faint := ramp(9)
	faint.Pix[3], faint.Pix[7] = 128, 1
	for _, picture := range []*image.NRGBA{ramp(9), faint} {
		for _, option := range []string{"-lossless", "-exact"} {
			file := webpTool(t, map[string][]byte{"in": asPNG(picture)}, "cwebp", option, "in")
			requireNear(t, mustDecode(t, file).Picture, mustDecode(t, webpTool(t, map[string][]byte{"in": file}, "dwebp", "in")).Picture, 2)
		}
	}
	sprites := mustDecode(t, animatedWebP(t))
	requireNear(t, sprites.Frame(0), ramp(1), 0)
	requireNear(t, sprites.Frame(1), ramp(9), 0)
	if !slices.Equal(sprites.Durations, []int{40, 70}) {
		t.Error("got the durations", sprites.Durations)
	}
}

func TestTooManyPixelsAreRefusedUnread(t *testing.T) {
	file := animatedGIF()
	copy(file[6:], []byte{0, 16, 0, 16}) // four frames of 4096 x 4096
	if _, err := Decode(file); !errors.Is(err, ErrLimit) {
		t.Errorf("got %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	asBMP := encoded(func(b *bytes.Buffer) error { return bmp.Encode(b, ramp(1)) })
	files, random := [][]byte{asPNG(ramp(1)), asJPEG(), animatedGIF(), asBMP, animatedWebP(f)}, rand.New(rand.NewPCG(1, 2))
	for round := range 1000 {
		damaged := slices.Clone(files[round%len(files)])
		for range round % 3 {
			damaged[random.IntN(len(damaged))] = byte(random.IntN(16))
		}
		f.Add(damaged[:len(damaged)-round%2*random.IntN(len(damaged))])
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		size, _ := Size(file)
		if sprites, err := Decode(file); err == nil && sprites.Size != size {
			t.Errorf("its header says %v, and its frames are %v", size, sprites.Size)
		}
	})
}
