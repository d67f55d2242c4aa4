package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"math"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// sprites/peers.c draws the same scene.
const (
	spritesInScene = 200
	untinted       = 0xFFFFFF
)

type ballScene struct {
	name                      string
	side, tint, scale, turned int
}

// spritesSuite times the rasterizers alone, each in its own process's memory.
func spritesSuite(s *session) error {
	peers := filepath.Join(s.scratch, "peers")
	const compile = `cc -O2 -o "$0" internal/bench/sprites/peers.c $(pkg-config --cflags --libs pixman-1 sdl2) -lm`
	if output, err := exec.Command("sh", "-c", compile, peers).CombinedOutput(); err != nil {
		return fmt.Errorf("building the peers, which need scripts/packages.sh bench: %w\n%s", err, output)
	}
	results := newTable("A sprite", "pixman", "SDL2", "Prometeu", "Beside the faster", "Pixels apart")
	for _, scene := range []ballScene{
		{"16 x 16, blended", 16, untinted, 1, 0}, {"64 x 64, blended", 64, untinted, 1, 0},
		{"16 x 16, tinted", 16, 0xFF8040, 1, 0}, {"64 x 64, tinted", 64, 0xFF8040, 1, 0},
		{"16 x 16, tripled", 16, untinted, 3, 0}, {"32 x 32, doubled", 32, untinted, 2, 0},
		{"16 x 16, turned", 16, untinted, 1, 1}, {"64 x 64, turned", 64, untinted, 1, 1},
		{"16 x 16, tripled and turned", 16, untinted, 3, 1},
	} {
		if !s.wants(scene.name) {
			continue
		}
		rounds := 15 * s.runs
		ours, frame, err := scene.time(rounds)
		if err != nil {
			return err
		}
		best, apart := map[string]time.Duration{"pixman": time.Hour, "sdl": time.Hour}, 0.0
		for peer := range best {
			// A peer gets whichever depth of frame suits it better.
			for _, depth := range []string{"16", "32"} {
				took, distance, err := scene.timePeer(exec.Command(peers, peer, depth), rounds, frame)
				if err != nil {
					return fmt.Errorf("%s, %s: %w", scene.name, peer, err)
				}
				best[peer], apart = min(best[peer], took), max(apart, distance)
			}
		}
		ratio := float64(min(best["pixman"], best["sdl"])) / float64(ours)
		results.add(scene.name, duration(best["pixman"]/spritesInScene), duration(best["sdl"]/spritesInScene), duration(ours/spritesInScene),
			fmt.Sprintf("%s (%s)", times(ratio), verdict("2x", ratio >= 2)), figures(apart))
	}
	results.print()
	return nil
}

// picture is a shaded ball: clear at its corners, solid in the middle, and soft between.
func (scene ballScene) picture() *image.NRGBA {
	side := scene.side
	picture := image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		x, y := i%side, i/side
		distance := math.Hypot(float64(2*x+1-side), float64(2*y+1-side)) / float64(side)
		picture.SetNRGBA(x, y, color.NRGBA{uint8(255 * x / side), uint8(255 * y / side), 200, uint8(min(max(1.1-distance, 0)*512, 255))})
	}
	return picture
}

// time gives the fastest round, and the frame after the first.
func (scene ballScene) time(rounds int) (fastest time.Duration, first *image.RGBA, err error) {
	canvas := gfx.NewCanvas()
	payload, err := gfx.EncodeImage(scene.picture(), 0, 0)
	if err == nil {
		err = canvas.PutAsset(1, payload)
	}
	canvas.Clear(0x406080)
	canvas.Tint(int64(scene.tint))
	fastest = time.Hour
	for round := range rounds {
		start := time.Now()
		for i := range int64(spritesInScene) {
			x, y, scale := 40+i*67%240, 40+i*29%100, float64(scene.scale)
			if scene.scale == 1 && scene.turned == 0 {
				canvas.Sprite(1, 0, x-int64(scene.side/2), y-int64(scene.side/2))
			} else {
				canvas.Draw(1, 0, float64(x), float64(y), float64(scene.turned)*(0.1+float64(i)*0.37), scale, scale)
			}
		}
		if fastest = min(fastest, time.Since(start)); round == 0 {
			first = canvas.Frame().ToRGBA()
		}
	}
	return fastest, first, err
}

// timePeer also gives how far a channel of the peer's frame is from ours, on average and out of 255. Each rounds in its own way.
func (scene ballScene) timePeer(peer *exec.Cmd, rounds int, ours *image.RGBA) (fastest time.Duration, apart float64, err error) {
	const tolerance = 8 // one step of a 5-bit channel
	for _, arg := range []int{scene.side, scene.tint, scene.scale, scene.turned, rounds} {
		peer.Args = append(peer.Args, strconv.Itoa(arg))
	}
	peer.Stdin = bytes.NewReader(scene.picture().Pix)
	output, err := peer.Output()
	if err != nil {
		return 0, 0, err
	}
	for i := 0; i < len(ours.Pix); i += 4 {
		for channel := range 3 {
			apart += math.Abs(float64(ours.Pix[i+channel])-float64(output[i+2-channel])) / (3 * gfx.Width * gfx.Height)
		}
	}
	if apart > tolerance {
		return 0, 0, fmt.Errorf("it draws another picture: a channel is %.1f from ours on average", apart)
	}
	nanoseconds, err := strconv.Atoi(string(output[len(ours.Pix):]))
	return time.Duration(nanoseconds), apart, err
}
