package main

import (
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

const demo = "internal/games/demo"

// demoFrame gives the time of one unpaced headless frame of the demo, less the start.
func (s *session) demoFrame(flags ...string) (time.Duration, error) {
	const frames = 6000
	run := func(frames int) (time.Duration, error) {
		took, _, err := s.fastest(func() *exec.Cmd {
			return s.prometeu(append([]string{"run", demo, "--headless", "--frames", strconv.Itoa(frames), "--data-dir", s.freshFolder()}, flags...)...)
		})
		return took, err
	}
	start, startErr := run(1)
	whole, wholeErr := run(1 + frames)
	return (whole - start) / frames, errors.Join(startErr, wholeErr)
}

// chainsSuite times filters. The game waits for each, so what they add to a frame is also all their delay.
func chainsSuite(s *session) error {
	plain, err := s.demoFrame()
	results := newTable("Added to a frame of the demo by", "Measured", "Target")
	for _, row := range []struct {
		name, flags string
		target      time.Duration
	}{
		{"grey, with the renderer that it needs", "--filter gfx=grey", 200 * time.Microsecond},
		{"no-flash, likewise", "--filter gfx=no-flash", 200 * time.Microsecond},
		{"three gfx filters", "--filter gfx=grey --filter gfx=protanopia --filter gfx=tritanopia", 600 * time.Microsecond},
		{"three audio filters", "--filter audio=mono --filter audio=limiter --filter audio=mono", 5 * time.Millisecond},
	} {
		took, runErr := s.demoFrame(strings.Fields(row.flags)...)
		results.add(row.name, duration(took-plain), verdict(duration(row.target), took-plain < row.target))
		err = errors.Join(err, runErr)
	}
	pause, plugErr := s.timePlugs()
	results.add("plug or unplug: the longest of 40 pauses", duration(pause), verdict("16 ms", pause < 16*time.Millisecond))
	results.print()
	return errors.Join(err, plugErr)
}

func (s *session) timePlugs() (longest time.Duration, err error) {
	game, err := s.writeFile("beat.pbs", []byte(beat))
	if err != nil {
		return 0, err
	}
	console, err := s.start(s.prometeu("run", game, "--headless", "--realtime"))
	if err == nil {
		_, err = console.nextLine()
	}
	if err != nil {
		return 0, err
	}
	defer console.stop()
	for round := range 40 {
		verb, filter := []string{"plug", "unplug"}[round%2], [][]string{{"gfx", "grey"}, {"audio", "mono"}}[round/2%2]
		pause, err := console.pauseOf(verb, filter[0], filter[1])
		if err != nil {
			return 0, err
		}
		longest = max(longest, pause)
	}
	return longest, nil
}

const beat = "import { Log } from @sdk:log;\n[Frame]\nfn frame() { Log.print(\"\"); }\n"

// pauseOf runs a command on the console, and gives the pause that it reports.
func (r *running) pauseOf(args ...string) (time.Duration, error) {
	output, err := r.session.prometeu(append(args, "--pid", strconv.Itoa(r.cmd.Process.Pid))...).CombinedOutput()
	_, text, _ := strings.Cut(string(output), "paused for ")
	pause, parseErr := time.ParseDuration(strings.Join(strings.Fields(text), ""))
	if err != nil || parseErr != nil {
		return 0, fmt.Errorf("%s: %s", args[0], output)
	}
	return pause, nil
}
