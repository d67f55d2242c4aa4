package importer_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"math/rand/v2"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// PNG's colour types.
const (
	grey      = 0
	rgb       = 2
	indexed   = 3
	greyAlpha = 4
	rgba      = 6
)

const sampleWidth, sampleHeight = 13, 11

// pngForm is one way to save a PNG. Go's encoder writes few of them, so this file has its own.
type pngForm struct {
	colorType, depth    int
	interlaced, withKey bool
}

func (f pngForm) channels() int {
	return [...]int{grey: 1, rgb: 3, indexed: 1, greyAlpha: 2, rgba: 4}[f.colorType]
}

// sample makes a random picture in this form, and the colours that it stands for.
func (f pngForm) sample(random *rand.Rand) (string, *image.NRGBA) {
	levels := 1 << f.depth
	widen := func(level int) uint8 { return uint8(level * 0xFFFF / (levels - 1) >> 8) }
	var palette, transparency []byte
	if f.colorType == indexed {
		for range levels {
			palette = append(palette, byte(random.Uint32()), byte(random.Uint32()), byte(random.Uint32()))
			transparency = append(transparency, byte(random.Uint32()))
		}
	}
	pixels := make([][]int, sampleWidth*sampleHeight)
	twin := image.NewNRGBA(image.Rect(0, 0, sampleWidth, sampleHeight))
	for index := range pixels {
		for range f.channels() {
			pixels[index] = append(pixels[index], random.IntN(levels))
		}
		p := pixels[index]
		shown := color.NRGBA{widen(p[0]), widen(p[0]), widen(p[0]), 0xFF}
		switch f.colorType {
		case indexed:
			shown = color.NRGBA{palette[3*p[0]], palette[3*p[0]+1], palette[3*p[0]+2], 0xFF}
		case rgb, rgba:
			shown.G, shown.B = widen(p[1]), widen(p[2])
		}
		switch {
		case f.colorType >= greyAlpha:
			shown.A = widen(p[len(p)-1])
		case f.withKey && f.colorType == indexed:
			shown.A = transparency[p[0]]
		case f.withKey && fmt.Sprint(p) == fmt.Sprint(pixels[0]):
			shown.A = 0
		}
		twin.SetNRGBA(index%sampleWidth, index/sampleWidth, shown)
	}
	if f.colorType != indexed {
		for _, level := range pixels[0] {
			transparency = binary.BigEndian.AppendUint16(transparency, uint16(level))
		}
	}
	return f.encode(pixels, palette, transparency), twin
}

func (f pngForm) encode(pixels [][]int, palette, transparency []byte) string {
	passes, interlace := [][4]int{{0, 0, 1, 1}}, byte(0)
	if f.interlaced {
		passes, interlace = [][4]int{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}, 1
	}
	var packed bytes.Buffer
	compressor := zlib.NewWriter(&packed)
	for _, pass := range passes {
		for y := pass[1]; y < sampleHeight; y += pass[3] {
			line, bits := []byte{0}, 0
			for x := pass[0]; x < sampleWidth; x += pass[2] {
				for _, level := range pixels[y*sampleWidth+x] {
					for bit := f.depth - 1; bit >= 0; bit, bits = bit-1, bits+1 {
						if bits%8 == 0 {
							line = append(line, 0)
						}
						line[len(line)-1] |= byte(level>>bit&1) << (7 - bits%8)
					}
				}
			}
			compressor.Write(line)
		}
	}
	compressor.Close()
	file := []byte("\x89PNG\r\n\x1a\n")
	chunk := func(name string, data []byte) {
		body := append([]byte(name), data...)
		file = append(binary.BigEndian.AppendUint32(file, uint32(len(data))), body...)
		file = binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(body))
	}
	chunk("IHDR", []byte{0, 0, 0, sampleWidth, 0, 0, 0, sampleHeight, byte(f.depth), byte(f.colorType), 0, 0, interlace})
	chunk("tEXt", []byte("Software\x00a test"))
	if palette != nil {
		chunk("PLTE", palette)
	}
	if f.withKey {
		chunk("tRNS", transparency)
	}
	chunk("IDAT", packed.Bytes())
	chunk("IEND", nil)
	return string(file)
}

func TestEveryKindOfPNGIsItsRGBATwin(t *testing.T) {
	var forms []pngForm
	for colorType, depths := range [][]int{grey: {1, 2, 4, 8, 16}, rgb: {8, 16}, indexed: {1, 2, 4, 8}, greyAlpha: {8, 16}, rgba: {8, 16}} {
		for _, depth := range depths {
			for _, interlaced := range []bool{false, true} {
				forms = append(forms, pngForm{colorType, depth, interlaced, false})
				if colorType < greyAlpha {
					forms = append(forms, pngForm{colorType, depth, interlaced, true})
				}
			}
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, form := range forms {
		file, twin := form.sample(random)
		result := project{"assets/a.png": file}.mustImport(t, nil)
		reader := openPack(t, result)
		got, _ := reader.Payload(reader.Entry(1))
		if want, err := gfx.EncodeImage(twin, 0, 0); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%+v differs from its twin (%v)", form, err)
		}
		if partial := form.colorType >= greyAlpha || form.colorType == indexed && form.withKey; len(result.Warnings) > 0 ||
			bytes.Contains(result.Pack, []byte("PIMG\x02")) != partial {
			t.Errorf("%+v: only partial alpha needs version 2, and nothing needs a warning: %v", form, result.Warnings)
		}
	}
}
