package main

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// scene is a program of bench/frames, which has it in PBS and in Lua.
type scene struct {
	name, program string
	sprites       int
}

func spriteScene(name string, count int) scene { return scene{name + " sprites", "sprites", count} }

const (
	tileSize  = 16
	worldSide = 128
)

// write makes the scene a Prometeu project and a LÖVE game, with the same art and the same map.
func (sc scene) write(s *session) (project, love string, err error) {
	folder := fmt.Sprint(sc.program, sc.sprites)
	put := func(name string, content []byte, failure error) {
		_, writeErr := s.writeFile(filepath.Join(folder, name), content)
		err = errors.Join(err, failure, writeErr)
	}
	source, readErr := os.ReadFile("internal/bench/frames/" + sc.program + ".pbs")
	put("project/src/main.pbs", bytes.ReplaceAll(source, []byte("COUNT"), []byte(strconv.Itoa(sc.sprites))), readErr)
	put("project/prometeu.json", []byte(`{"name": "scene", "assets": {"sheet": {"tile": [16, 16]}}}`), nil)
	for name, original := range map[string]string{"main": "main", "conf": "conf", "scene": sc.program} {
		source, readErr := os.ReadFile("internal/bench/frames/" + original + ".lua")
		put("love/"+name+".lua", source, readErr)
	}
	for name, picture := range map[string]image.Image{"project/assets/sheet": sheet(), "love/sheet": sheet(), "love/font": loveFont()} {
		var encoded bytes.Buffer
		encodeErr := png.Encode(&encoded, picture)
		put(name+".png", encoded.Bytes(), encodeErr)
	}
	layers := worldLayers()
	put("project/assets/world.tmj", tiledMap(layers), nil)
	put("love/world.lua", fmt.Appendf(nil, "return {width = %d, layers = {{%s}, {%s}}}", worldSide, layers[0], layers[1]), nil)
	return filepath.Join(s.scratch, folder, "project"), filepath.Join(s.scratch, folder, "love"), err
}

// sheet has eight balls and then eight solid tiles, in colours that RGB565 holds exactly.
func sheet() image.Image {
	picture := image.NewNRGBA(image.Rect(0, 0, 4*tileSize, 4*tileSize))
	for i := range len(picture.Pix) / 4 {
		x, y := i%(4*tileSize), i/(4*tileSize)
		tile, dx, dy := y/tileSize*4+x/tileSize, 2*(x%tileSize)-15, 2*(y%tileSize)-15
		if tile >= 8 || dx*dx+dy*dy <= tileSize*tileSize {
			picture.Set(x, y, gfx.Color(tile*7919+x%tileSize<<11+y%tileSize<<6))
		}
	}
	return picture
}

// loveFont is the console's font as LÖVE reads one: a row of glyphs, parted by columns of one colour.
func loveFont() image.Image {
	const first, count, pitch = ' ', 95, gfx.CharWidth + 1
	picture := image.NewNRGBA(image.Rect(0, 0, count*pitch+1, gfx.LineHeight))
	draw.Draw(picture, picture.Rect, image.NewUniform(gfx.Transparent), image.Point{}, draw.Src)
	canvas := gfx.NewCanvas()
	for index := range count {
		canvas.StartFrame()
		canvas.Text(string(rune(first+index)), 0, 0, 0xFFFFFF)
		for y := range gfx.LineHeight {
			for x, ink := range canvas.Frame().Row(y)[:gfx.CharWidth] {
				picture.SetNRGBA(1+index*pitch+x, y, color.NRGBA{R: 0xFF, G: 0xFF, B: 0xFF, A: uint8(ink)})
			}
		}
	}
	return picture
}

// worldLayers is solid ground, and a layer above it that is a third full, each as tile numbers with commas.
func worldLayers() [2]string {
	random := rand.New(rand.NewPCG(1, 1))
	var ground, things []string
	for range worldSide * worldSide {
		ground = append(ground, strconv.Itoa(9+random.IntN(8)))
		things = append(things, strconv.Itoa(max(0, random.IntN(24)-15)))
	}
	return [2]string{strings.Join(ground, ","), strings.Join(things, ",")}
}

func tiledMap(layers [2]string) []byte {
	return fmt.Appendf(nil,
		`{"type": "map", "orientation": "orthogonal", "width": %[1]d, "height": %[1]d, "tilewidth": 16, "tileheight": 16,
"tilesets": [{"firstgid": 1, "name": "sheet", "image": "sheet.png", "imagewidth": 64,
	"imageheight": 64, "tilewidth": 16, "tileheight": 16, "columns": 4, "tilecount": 16}],
"layers": [{"type": "tilelayer", "name": "ground", "visible": true, "opacity": 1, "width": %[1]d, "height": %[1]d, "data": [%[2]s]},
{"type": "tilelayer", "name": "things", "visible": true, "opacity": 1, "width": %[1]d, "height": %[1]d, "data": [%[3]s]}]}`,
		worldSide, layers[0], layers[1])
}
