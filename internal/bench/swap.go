package main

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/prometeu-go/prometeu/internal/testenv/xvfb"
)

// swapSuite swaps and kills plugins under a game that has 64 MiB of images resident.
func swapSuite(s *session) error {
	game, err := buildHeartbeat(s)
	if err != nil {
		return err
	}
	server, err := xvfb.Start(s.scratch)
	if err != nil {
		return err
	}
	defer server.Close()
	results := newTable("Plugin", "Swap: pause, median", "99th percentile", "Target", "Killed: game stands, median", "Worst", "Target")
	for _, row := range []struct {
		domain, plugin string
		recovery       time.Duration
	}{
		{"gfx", "headless", 100 * time.Millisecond}, {"audio", "headless", 100 * time.Millisecond},
		{"assets", "default", 100 * time.Millisecond}, {"fs", "default", 100 * time.Millisecond},
		{"system", "default", 100 * time.Millisecond}, {"gfx", "glfw", 400 * time.Millisecond},
	} {
		name := row.domain + " " + row.plugin
		if !s.wants(name) {
			continue
		}
		cmd := s.prometeu("run", game, "--recover", "--headless", "--realtime")
		if row.plugin == "glfw" {
			cmd = s.windowed(server, "run", game, "--recover")
		}
		pauses, outages, err := disturb(s, cmd, row.domain, row.plugin)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		pause, outage := percentile(pauses, 99), percentile(outages, 100)
		results.add(name, duration(percentile(pauses, 50)), duration(pause), verdict("16 ms", pause < 16*time.Millisecond),
			duration(percentile(outages, 50)), duration(outage), verdict(duration(row.recovery), outage < row.recovery))
	}
	results.print()
	return nil
}

func buildHeartbeat(s *session) (cartridge string, err error) {
	// At three bytes a pixel, two of these are just over 64 MiB.
	picture := image.NewGray(image.Rect(0, 0, 4096, 2731))
	for i := range picture.Pix {
		picture.Pix[i] = byte(i / 64)
	}
	var encoded bytes.Buffer
	source, err := os.ReadFile("internal/bench/console/heartbeat.pbs")
	err = errors.Join(err, png.Encode(&encoded, picture))
	for name, content := range map[string][]byte{"prometeu.json": []byte(`{"name": "heartbeat"}`),
		"src/main.pbs": source, "assets/first.png": encoded.Bytes(), "assets/second.png": encoded.Bytes()} {
		_, writeErr := s.writeFile("heartbeat/"+name, content)
		err = errors.Join(err, writeErr)
	}
	cartridge = filepath.Join(s.scratch, "heartbeat-cartridge")
	if output, buildErr := s.prometeu("build", filepath.Join(s.scratch, "heartbeat"), "-o", cartridge).CombinedOutput(); buildErr != nil {
		err = errors.Join(err, errors.New(string(output)))
	}
	return cartridge, err
}

// disturb makes 100 swaps, and a kill after every tenth. A pause is what the swap command reports. An outage is the
// longest time between two of the game's frames as seen from outside, so it includes up to a frame of ordinary waiting.
func disturb(s *session, cmd *exec.Cmd, domain, plugin string) (pauses, outages []time.Duration, err error) {
	console, err := s.start(cmd)
	if err != nil {
		return nil, nil, err
	}
	defer console.stop()
	if _, err := console.longestGap(func() error { return nil }, 30); err != nil {
		return nil, nil, err
	}
	for swap := range 100 {
		pause, err := console.pauseOf("swap", domain, plugin)
		if err != nil {
			return nil, nil, err
		}
		if pauses = append(pauses, pause); swap%10 != 9 {
			continue
		}
		// The swap's old process is given time to end, so that the kill is measured alone.
		time.Sleep(100 * time.Millisecond)
		pid, err := console.pluginPid(domain)
		if err != nil {
			return nil, nil, err
		}
		outage, err := console.longestGap(func() error { return kill(pid) }, 8)
		if err != nil {
			return nil, nil, err
		}
		outages = append(outages, outage)
	}
	return pauses, outages, nil
}

func kill(pid int) error {
	process, err := os.FindProcess(pid)
	if err != nil {
		return err
	}
	return process.Kill()
}
