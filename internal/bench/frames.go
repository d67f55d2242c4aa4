package main

import (
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/prometeu-go/prometeu/internal/testenv/xvfb"
	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// framesSuite plays each scene in a window of 960 x 540 under one Xvfb, unpaced, with every frame presented.
// Xvfb has no GPU. So LÖVE draws with software OpenGL, and glfw shares memory with the server, unless told to use OpenGL.
func framesSuite(s *session) error {
	server, err := xvfb.Start(s.scratch)
	if err != nil {
		return err
	}
	defer server.Close()
	results := newTable("A frame of", "LÖVE", "Prometeu, the same OpenGL", "Beside LÖVE", "Prometeu, around OpenGL", "Beside LÖVE")
	for _, row := range []struct {
		scene
		target float64
	}{
		{spriteScene("1,000", 1000), 2}, {spriteScene("10,000", 10_000), 10}, {spriteScene("50,000", 50_000), 10},
		{scene{name: "a scrolling map with text", program: "tilemap"}, 2},
	} {
		if !s.wants(row.name) {
			continue
		}
		project, game, err := row.write(s)
		if err != nil {
			return err
		}
		love := func(frames int, screenshot string) *exec.Cmd {
			command := exec.Command("love", game, strconv.Itoa(frames), strconv.Itoa(row.sprites), screenshot)
			command.Env = append(s.prometeu().Env, server.Env()...)
			return command
		}
		ours := func(openGL string) player {
			return func(frames int, screenshot string) *exec.Cmd {
				command := s.prometeu("run", project, "--unpaced", "--use", "gfx=glfw", "--use", "audio=headless",
					"--set", "gfx.scale=3", "--set", "gfx.opengl="+openGL, "--frames", strconv.Itoa(frames), "--screenshot", screenshot)
				command.Env = append(command.Env, server.Env()...)
				return command
			}
		}
		took, err := timePlayers(s, ours("false"), love, ours("true"))
		if err != nil {
			return fmt.Errorf("%s: %w", row.name, err)
		}
		ratio := took[1].Seconds() / took[0].Seconds()
		results.add(row.name, duration(took[1]), duration(took[2]), times(took[1].Seconds()/took[2].Seconds()),
			duration(took[0]), times(ratio)+" ("+verdict(fmt.Sprint(row.target, "x"), ratio >= row.target)+")")
	}
	results.print()
	return nil
}

// player makes a command that plays so many frames, and saves the last.
type player func(frames int, screenshot string) *exec.Cmd

const (
	checkedFrames = 20
	// measuredFor is about how long the frames that are timed take together.
	measuredFor = time.Second
)

// timePlayers returns each player's time for a frame, once it has seen that all draw the same pixels. That time is the
// difference between a long run and a short one, which leaves out the start.
func timePlayers(s *session, players ...player) (took []time.Duration, err error) {
	var expected *gfx.Frame
	for _, play := range players {
		screenshot := filepath.Join(s.scratch, "screenshot.png")
		run := func(frames int) (time.Duration, error) {
			best, _, err := s.fastest(func() *exec.Cmd { return play(frames, screenshot) })
			return best, err
		}
		short, err := run(checkedFrames)
		if err != nil {
			return nil, err
		}
		drawn, err := takeScreenshot(screenshot)
		if err != nil {
			return nil, err
		}
		if expected == nil {
			expected = drawn
		}
		if *drawn != *expected {
			return nil, fmt.Errorf("%s draws other pixels than %s", play(checkedFrames, screenshot), players[0](checkedFrames, screenshot))
		}

		frames, extra := 0, time.Duration(0)
		for extra < measuredFor/2 {
			frames = int(float64(max(frames, 2)) * min(20, measuredFor.Seconds()/max(extra, time.Millisecond).Seconds()))
			long, err := run(checkedFrames + frames)
			if err != nil {
				return nil, err
			}
			extra = long - short
		}
		took = append(took, extra/time.Duration(frames))
	}
	return took, nil
}

// takeScreenshot reads a screenshot and removes it, so that it can't pass for the next command's.
func takeScreenshot(path string) (*gfx.Frame, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	picture, err := png.Decode(file)
	if err != nil {
		return nil, err
	}
	if picture.Bounds() != image.Rect(0, 0, gfx.Width, gfx.Height) {
		return nil, fmt.Errorf("a screenshot is %v", picture.Bounds())
	}
	payload, err := gfx.EncodeImage(picture, 0, 0)
	if err != nil {
		return nil, err
	}
	decoded, err := gfx.DecodeImage(payload)
	if err != nil {
		return nil, err
	}
	return (*gfx.Frame)(decoded.Pixels), os.Remove(path)
}
