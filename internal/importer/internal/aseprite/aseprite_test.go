package aseprite

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/prometeu-go/prometeu/internal/importer/internal/raster"
)

func words(values ...int) (data []byte) {
	for _, value := range values {
		data = le.AppendUint16(data, uint16(value))
	}
	return data
}

func dwords(values ...int) (data []byte) {
	for _, value := range values {
		data = le.AppendUint32(data, uint32(value))
	}
	return data
}

func text(value string) []byte { return append(words(len(value)), value...) }

func packed(data ...byte) []byte {
	var out bytes.Buffer
	writer := zlib.NewWriter(&out)
	writer.Write(data)
	writer.Close()
	return out.Bytes()
}

func chunk(kind int, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	return slices.Concat(dwords(chunkHeaderSize+len(body)), words(kind), body)
}

func layerChunk(flags, kind, level, mode int, opacity byte) []byte {
	return chunk(0x2004, words(flags, kind, level, 0, 0, mode), []byte{opacity, 0, 0, 0}, text("layer"), dwords(0))
}

func celChunk(layer, x, kind, z int, body ...[]byte) []byte {
	return chunk(0x2005, words(layer, x, 0), []byte{255}, words(kind, z), make([]byte, 5), slices.Concat(body...))
}

// dot is a cel of one pixel.
func dot(layer, x, z int, pixel ...byte) []byte {
	return celChunk(layer, x, compressedCel, z, words(1, 1), packed(pixel...))
}

// sprite is a file of 2 x 1 pixels, whose frame i lasts 10*(i+1) ms.
func sprite(bits, flags int, frames ...[][]byte) []byte {
	file := slices.Concat(dwords(0), words(fileMagic, len(frames), 2, 1, bits), dwords(flags), make([]byte, headerSize-18))
	for index, chunks := range frames {
		body := slices.Concat(chunks...)
		file = slices.Concat(file, dwords(16+len(body)), words(frameMagic, len(chunks), 10*(index+1), 0), dwords(0), body)
	}
	return file
}

var (
	plain     = layerChunk(visibleLayer, 0, 0, normalMode, 255)
	red, blue = []byte{255, 0, 0, 255}, []byte{0, 0, 255, 255}
	inGroup   = [][]byte{
		layerChunk(visibleLayer, groupLayer, 0, normalMode, 128), layerChunk(visibleLayer, 0, 1, normalMode, 255),
		layerChunk(visibleLayer, 0, 1, normalMode, 255), dot(1, 0, 0, red...), dot(2, 0, 0, blue...),
	}
	palette = chunk(0x2019, dwords(2, 0, 1, 0, 0), words(0), red, words(0), blue)
)

// Each case gives the pixels of its last frame.
var cases = map[string]struct {
	file []byte
	want string
}{
	"opacity": {sprite(32, 1, [][]byte{plain, layerChunk(visibleLayer, 0, 0, normalMode, 51),
		dot(0, 0, 0, red...), celChunk(1, 0, rawCel, 0, words(2, 1), blue, blue)}), "cc0033ff0000ff33"},
	"hidden and reference layers": {sprite(32, 1, [][]byte{layerChunk(0, groupLayer, 0, 0, 255), layerChunk(visibleLayer, 0, 1, 0, 255),
		layerChunk(visibleLayer|referenceLayer, 0, 0, 0, 255), plain,
		dot(1, 0, 0, red...), dot(2, 0, 0, red...), dot(3, 1, 0, blue...)}), "000000000000ffff"},
	"a group's opacity, where it counts":  {sprite(32, 3, inGroup), "0000ff8000000000"},
	"a group's opacity, where it doesn't": {sprite(32, 1, inGroup), "0000ffff00000000"},
	"z-index":                             {sprite(32, 1, [][]byte{plain, plain, dot(0, 0, 1, red...), dot(1, 0, 0, blue...)}), "ff0000ff00000000"},
	"a linked cel": {sprite(32, 1, [][]byte{plain, dot(0, 1, 0, red...)}, [][]byte{celChunk(0, 0, linkedCel, 0, words(0))}),
		"00000000ff0000ff"},
	"grey":    {sprite(16, 1, [][]byte{plain, dot(0, 0, 0, 7, 9)}), "0707070900000000"},
	"indexed": {sprite(8, 1, [][]byte{palette, plain, celChunk(0, 0, rawCel, 0, words(2, 1), []byte{0, 1})}), "000000000000ffff"},
	"an indexed background": {sprite(8, 1, [][]byte{palette, layerChunk(visibleLayer|backgroundLayer, 0, 0, 0, 255), dot(0, 0, 0, 0)}),
		"ff0000ff00000000"},
	"a flipped tile": {sprite(32, 1, [][]byte{
		chunk(0x2023, dwords(0, 6, 2), words(2, 1, 1), make([]byte, 14), text(""),
			dwords(len(packed(slices.Concat(red, red, red, blue)...))), packed(slices.Concat(red, red, red, blue)...)),
		layerChunk(visibleLayer, tilemapLayer, 0, 0, 255),
		celChunk(0, 0, tilemapCel, 0, words(1, 1, 32), dwords(1<<29-1, 1<<31, 1<<30, 1<<29), make([]byte, 10), packed(dwords(1|1<<31)...)),
	}), "0000ffffff0000ff"},
}

func TestFramesAreFlattened(t *testing.T) {
	for name, c := range cases {
		sprites, err := Decode(c.file)
		if err != nil {
			t.Fatal(name, err)
		}
		if got := fmt.Sprintf("%x", sprites.Frame(len(sprites.Durations) - 1).Pix[:8]); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func annotated() []byte {
	tag := func(name string, direction byte, repeat int) []byte {
		return slices.Concat(words(1, 3), []byte{direction}, words(repeat), make([]byte, 10), text(name))
	}
	tags := chunk(0x2018, words(4), make([]byte, 8), tag("back", 1, 0), tag("swing", 2, 0), tag("thrice", 3, 3), tag("twice", 0, 2))
	return sprite(32, 1, [][]byte{tags, chunk(0x2022, dwords(1, 3, 0), text("hit"), dwords(2, -1, 0, 5, 6, 1, 1, 3, 4, 2, 3))}, nil, nil, nil)
}

func TestTagsDurationsAndSlices(t *testing.T) {
	sprites, err := Decode(annotated())
	if err != nil {
		t.Fatal(err)
	}
	const want = "{[10 20 30 40] [{ [0 1 2 3] false} {back [3 2 1] false} {swing [1 2 3 2] false} {thrice [3 2 1 2 3 2 1] true} " +
		"{twice [1 2 3 1 2 3] true}] [{hit 2 -1 0 5 6 2 3 1 1 3 4}]}"
	if got := fmt.Sprint(sprites.Sheet); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestBlendModesFollowTheirDefinitions(t *testing.T) {
	hard := func(b, s float64) float64 {
		if s <= 0.5 {
			return 2 * b * s
		}
		return 1 - 2*(1-b)*(1-s)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for mode, definition := range map[int]func(b, s float64) float64{
		multiplyMode: func(b, s float64) float64 { return b * s }, screenMode: func(b, s float64) float64 { return b + s - b*s },
		overlayMode: func(b, s float64) float64 { return hard(s, b) }, hardLightMode: hard, darkenMode: math.Min, lightenMode: math.Max,
		dodgeMode: func(b, s float64) float64 { return b / (1 - s) }, burnMode: func(b, s float64) float64 { return 1 - (1-b)/s },
		differenceMode: func(b, s float64) float64 { return math.Abs(b - s) }, divideMode: func(b, s float64) float64 { return b / s },
		exclusionMode: func(b, s float64) float64 { return b + s - 2*b*s },
		additionMode:  func(b, s float64) float64 { return b + s }, subtractMode: func(b, s float64) float64 { return b - s },
	} {
		for range 500 {
			under, over := 1+random.IntN(254), 1+random.IntN(254)
			want := 255 * max(0, min(definition(float64(under)/255, float64(over)/255), 1))
			if got := blend(pixel{under, 0, 0, 255}, pixel{over, 0, 0, 255}, mode, 255); math.Abs(float64(got[0])-want) > 1.5 {
				t.Fatalf("mode %d of %d and %d gives %d, want %.1f", mode, under, over, got[0], want)
			}
		}
	}
	for mode := hueMode; mode <= luminosityMode; mode++ {
		for range 500 {
			under := pixel{random.IntN(256), random.IntN(256), random.IntN(256), 255}
			over := pixel{random.IntN(256), random.IntN(256), random.IntN(256), 255}
			kept := map[bool]pixel{true: over, false: under}[mode == luminosityMode]
			if got := blend(under, over, mode, 255); math.Abs(shadeOf(got).luminosity()-shadeOf(kept).luminosity()) > 1.1/255 {
				t.Fatalf("mode %d of %v and %v gives %v, which has another luminosity", mode, under, over, got)
			}
		}
	}
}

func TestTooMuchWorkIsRefusedBeforeItBegins(t *testing.T) {
	frames := [][][]byte{{plain, celChunk(0, 0, compressedCel, 0, words(5000, 5000))}}
	for range 30 {
		frames = append(frames, [][]byte{celChunk(0, 0, linkedCel, 0, words(0))})
	}
	if _, err := Decode(sprite(32, 1, frames...)); !errors.Is(err, raster.ErrLimit) {
		t.Errorf("got %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	random := rand.New(rand.NewPCG(3, 4))
	files := [][]byte{annotated()}
	for _, c := range cases {
		files = append(files, c.file)
	}
	slices.SortFunc(files, bytes.Compare)
	for round := range 2000 {
		damaged := slices.Clone(files[round%len(files)])
		for range round % 4 {
			damaged[headerSize+random.IntN(len(damaged)-headerSize)] = byte(random.Uint32() >> (24 + random.IntN(8)))
		}
		f.Add(damaged)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if !Detect(file) {
			return
		}
		if sprites, err := Decode(file); err == nil && len(sprites.Durations) != int(le.Uint16(file[6:])) {
			t.Error("it has other frames than its header says")
		}
	})
}
