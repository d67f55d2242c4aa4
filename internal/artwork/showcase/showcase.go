// Package showcase makes the showcase's pictures, and a sound in each format that the console imports.
// It runs sox, oggenc and lame.
package showcase

import (
	"image"
	"image/color"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/prometeu-go/prometeu/internal/artwork/paint"
	"github.com/prometeu-go/prometeu/internal/artwork/synth"
)

// Files gives the showcase's assets by name.
func Files() map[string][]byte {
	bell := synth.Instrument{Shape: synth.Bell, Level: 1, Decay: 8}
	chip := synth.Instrument{Shape: synth.Pulse(0.25), Level: 1, Decay: 10}
	laser := synth.Instrument{Shape: synth.Triangle, Level: 1, Decay: 6, Slide: -6}
	bass := synth.Instrument{Shape: synth.Triangle, Level: 0.5, Decay: 2}
	lead := synth.Instrument{Shape: synth.Bell, Level: 0.3, Decay: 7, Echo: 0.3}
	theme := synth.Song{Tempo: 240, Chords: []string{"A2 A4 C5 E5", "F2 A4 C5 F5", "C3 G4 C5 E5", "G2 G4 B4 D5"},
		Parts: []synth.Part{{Instrument: bass, Steps: 4, Score: "1 . 1 -"}, {Instrument: lead, Steps: 8, Score: "2 3 4 3 2 4 3 4"}}}
	drums := synth.Song{Tempo: 120, Chords: []string{"A2", "A2"}, Parts: synth.Drums(1)}
	description, page := paint.BoldFont()
	return map[string][]byte{
		"bold.fnt":   description,
		"bold.png":   page,
		"glow.png":   glow(),
		"flame.png":  paint.Sheet(4, paint.Animate(4, func(phase float64) *paint.Canvas { return paint.Flame(16, phase) })...).PNG(),
		"flag.png":   flag().PNG(),
		"sunset.png": sunset().PNG(),
		"coin.wav":   synth.NewTape(0.3).Score(chip, 0.05, "B5 E6 . . . .").WAV(),
		"bell.wav":   convert(synth.NewTape(0.4).Score(bell, 0.1, "A5 . . ."), "sox IN -b 24 -r 22050 OUT.wav gain -6 remix 1 1v0.5"),
		"hum.wav":    convert(synth.NewTape(0.1), "sox -r 8000 -n -e float -b 32 OUT.wav synth 0.1 sine 220 gain -10"),
		"chime.flac": convert(synth.NewTape(0.4).Score(bell, 0.05, "C5 E5 G5 C6 . . . ."), "sox IN -b 16 -r 32000 OUT.flac gain -6"),
		"laser.ogg":  convert(synth.NewTape(0.4).Score(laser, 0.1, "C7 . . ."), "oggenc --serial 1 IN -o OUT.ogg"),
		"theme.ogg":  convert(theme.Record(), "oggenc --serial 1 -q 4 IN -o OUT.ogg"),
		"drums.mp3":  convert(drums.Record(), "lame -V5 --resample 44.1 IN OUT.mp3"),
	}
}

// convert runs a command, in which IN is the tape, and returns the file that it wrote.
func convert(tape synth.Tape, command string) []byte {
	folder, err := os.MkdirTemp("", "showcase")
	check(err)
	defer os.RemoveAll(folder)
	check(os.WriteFile(filepath.Join(folder, "in.wav"), tape.WAV(), 0o644))
	words := strings.Fields(strings.Replace(command, "IN", "in.wav", 1))
	program := exec.Command(words[0], words[1:]...)
	program.Dir, program.Env = folder, append(os.Environ(), "SOX_OPTS=-R") // the same dither on every run
	check(program.Run())
	output, err := os.ReadFile(filepath.Join(folder, strings.Fields(command[strings.Index(command, "OUT"):])[0]))
	check(err)
	return output
}

func check(err error) {
	if err != nil {
		log.Fatal("the showcase's sounds: ", err)
	}
}

// flag looks different under each of the eight flips.
func flag() *paint.Canvas {
	return paint.New(12, 12).Polygon(paint.Path(3, 0, 12, 3.5, 3, 7), 0x50D0F8).Rect(2, 0, 1, 12, 0xF8F8F8).Rect(1, 11, 4, 1, 0xF8F8F8)
}

func sunset() *paint.Canvas {
	const width, height = 56, 30
	sky := paint.Ramp{0x402870, 0xA03878, 0xF06848, 0xFFB850}
	picture := paint.New(width, height).Shade(func(x, y int) paint.Color { return sky.Dither(float64(y)/24, x, y) })
	return picture.Disc(34, 17, 7, 0xFFF4B0).
		Polygon(paint.Path(0, 30, 0, 20, 12, 11, 26, 24, 38, 20, 46, 23, 56, 20, 56, 30), 0x382050).
		Polygon(paint.Path(0, 30, 0, 26, 18, 23, 36, 28, 56, 26, 56, 30), 0x181028)
}

// glow is white, with an alpha that falls off toward its rim.
func glow() []byte {
	const side = 24
	picture := image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		dx, dy := 2*(i%side)+1-side, 2*(i/side)+1-side
		picture.SetNRGBA(i%side, i/side, color.NRGBA{255, 255, 255, uint8(max(0, 255-255*(dx*dx+dy*dy)/(side*side)))})
	}
	return paint.Encode(picture)
}
