package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/prometeu-go/prometeu/internal/testenv/xvfb"
)

// windowed gives the command a display. The sound plugin starts too, and finds no device.
func (s *session) windowed(server *xvfb.Server, args ...string) *exec.Cmd {
	cmd := s.prometeu(append(args, "--use", "gfx=glfw")...)
	cmd.Env = append(append(cmd.Env, server.Env()...), "ALSA_CONFIG_PATH="+os.DevNull)
	return cmd
}

// consoleSuite measures the demo: how fast it starts, and what it costs to keep running.
func consoleSuite(s *session) error {
	server, err := xvfb.Start(s.scratch)
	if err != nil {
		return err
	}
	defer server.Close()
	results := newTable("The demo", "Measured", "Target")
	for _, row := range []struct {
		name    string
		command func() *exec.Cmd
		target  time.Duration
	}{
		{"start, compile, one frame and exit, headless", func() *exec.Cmd {
			return s.prometeu("run", "--headless", "--frames", "1")
		}, 100 * time.Millisecond},
		{"the same in a window", func() *exec.Cmd {
			return s.windowed(server, "run", "--unpaced", "--frames", "1")
		}, 350 * time.Millisecond},
	} {
		if s.wants(row.name) {
			took, _, err := s.fastest(row.command)
			if err != nil {
				return err
			}
			results.add(row.name, duration(took), verdict(duration(row.target), took < row.target))
		}
	}
	if s.wants("at 60 Hz") {
		if err := measureAt60Hz(s, results); err != nil {
			return err
		}
	}
	results.print()
	return nil
}

func measureAt60Hz(s *session, results *table) error {
	const warmUp, length = 2 * time.Second, 20 * time.Second
	console, err := s.start(s.prometeu("run", "--headless", "--realtime", "--stats"))
	if err != nil {
		return err
	}
	time.Sleep(warmUp)
	before, _ := console.usage()
	time.Sleep(length)
	after, memoryKiB := console.usage()
	stats := console.stop()
	var frames, late float64
	if _, err := fmt.Sscanf(stats, "%f frames, %f late", &frames, &late); err != nil {
		return fmt.Errorf("no statistics in %q", stats)
	}
	load, memory := 100*(after-before).Seconds()/length.Seconds(), float64(memoryKiB)/1024
	results.add("at 60 Hz, headless: share of a core, all processes", figures(load)+"%", verdict("5%", load < 5))
	results.add("at 60 Hz: memory (PSS), all processes", figures(memory)+" MiB", verdict("80 MiB", memory < 80))
	results.add("at 60 Hz: frames late", fmt.Sprintf("%.0f of %.0f", late, frames), verdict("0.1%", late/frames < 0.001))
	return nil
}

// outputsSuite times the demo's frames with each of run's files, on a short run and on ten times that.
func outputsSuite(s *session) error {
	file := func(name string) string { return filepath.Join(s.scratch, name) }
	results := newTable("The demo, headless, with", "600 frames", "6,000 frames")
	for _, flags := range [][]string{
		{}, {"--hashes", file("hashes")}, {"--wav", file("sound.wav")}, {"--gif", file("clip.gif")},
		{"--record", file("replay")}, {"--replay", file("replay")}, {"--trace", "gfx=" + file("trace")},
	} {
		name := strings.Join(flags[:min(len(flags), 1)], "")
		if name == "" {
			name = "no file"
		}
		if !s.wants(name) {
			continue
		}
		row := []string{name}
		for _, frames := range []string{"600", "6000"} {
			took, _, err := s.fastest(func() *exec.Cmd {
				return s.prometeu(append([]string{"run", "--headless", "--frames", frames}, flags...)...)
			})
			if err != nil {
				return err
			}
			row = append(row, duration(took))
		}
		results.add(row...)
	}
	results.print()
	return nil
}
