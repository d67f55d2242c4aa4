package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/prometeu-go/prometeu/internal/testenv/wave"
)

// projectFiles is a project's files by their paths.
type projectFiles map[string][]byte

func (s *session) writeProject(name string, files projectFiles) (string, error) {
	all := projectFiles{"prometeu.json": []byte(`{"name": "bench"}`), "src/main.pbs": []byte("[Frame]\nfn frame() {}\n")}
	maps.Copy(all, files)
	for path, content := range all {
		if _, err := s.writeFile(filepath.Join(name, path), content); err != nil {
			return "", err
		}
	}
	return filepath.Join(s.scratch, name), nil
}

// pixelArt is a PNG of short runs of sixteen colours, which packs about as drawn art does.
func pixelArt(width, height int, seed uint64) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	var ink color.NRGBA
	for index := range width * height {
		if random.IntN(6) == 0 {
			shade := uint8(random.IntN(16))
			ink = color.NRGBA{shade * 16, shade * 37, shade * 91, 0xFF * min(shade, 1)}
		}
		picture.SetNRGBA(index%width, index/width, ink)
	}
	var file bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, picture) // A buffer takes any write.
	return file.Bytes()
}

func manySprites(count int) projectFiles {
	files := projectFiles{}
	for index := range count {
		files[fmt.Sprintf("assets/set%d/sprite%d.png", index/50, index)] = pixelArt(64, 64, uint64(index))
	}
	return files
}

func oneImage(rows int) projectFiles {
	return projectFiles{"assets/subject.png": pixelArt(4096, rows, 1)}
}

func oneSound(seconds int) projectFiles {
	random := rand.New(rand.NewPCG(1, 0))
	samples := make([]int16, seconds*44100*2)
	for index := range samples {
		samples[index] = int16(index%400*60 + random.IntN(200) - 12000)
	}
	return projectFiles{"assets/subject.wav": wave.File(44100, 2, samples)}
}

// oneMap has three layers of 100 rows, one full and two a quarter full, and an object for each column.
func oneMap(columns int) projectFiles {
	const rows = 100
	random := rand.New(rand.NewPCG(1, 0))
	var text strings.Builder
	fmt.Fprintf(&text, `<map orientation="orthogonal" width="%d" height="%d" tilewidth="16" tileheight="16">
		<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="../tiles.png"/></tileset>`, columns, rows)
	for _, rarity := range []int{1, 4, 4} {
		cells := make([]string, columns*rows)
		for index := range cells {
			if cells[index] = "0"; random.IntN(rarity) == 0 {
				cells[index] = strconv.Itoa(1 + random.IntN(256))
			}
		}
		fmt.Fprintf(&text, `<layer width="%d" height="%d"><data encoding="csv">%s</data></layer>`, columns, rows, strings.Join(cells, ","))
	}
	text.WriteString("<objectgroup>")
	for column := range columns {
		fmt.Fprintf(&text,
			`<object id="%d" type="coin" x="%d.5" y="8"><properties><property name="worth" value="5"/></properties></object>`,
			column+1, column*16)
	}
	text.WriteString("</objectgroup></map>")
	return projectFiles{"assets/subject.tmx": []byte(text.String()), "tiles.png": pixelArt(256, 256, 1)}
}
