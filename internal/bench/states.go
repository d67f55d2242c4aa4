package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/prometeu-go/prometeu"
)

// statesSuite times save states, rewinding and hot edits.
func statesSuite(s *session) error {
	plain, plainErr := s.demoFrame()
	kept, keptErr := s.demoFrame("--rewind")
	memory, memoryErr := s.rewindMemory()
	saving, loading, statesErr := timeStates()
	gap, gapErr := s.longestGapWithALargeHeap()
	edit, editErr := s.timeHotEdit()
	if err := errors.Join(plainErr, keptErr, memoryErr, statesErr, gapErr, editErr); err != nil {
		return err
	}
	results := newTable("What", "Measured", "Target")
	add := func(name string, took, target time.Duration) {
		results.add(name, duration(took), verdict(duration(target), took < target))
	}
	add("rewind: added to a frame of the demo", max(kept-plain, 0), 100*time.Microsecond)
	results.add("rewind: added to the console's memory, with a full minute", fmt.Sprintf("%.1f MiB", memory), verdict("32 MiB", memory < 32))
	add("rewind: the longest time between frames, with a 64 MiB heap", gap, 2*time.Second/60)
	add("saving the demo's state, embedded", saving, 5*time.Millisecond)
	add("loading it", loading, 5*time.Millisecond)
	add("a hot edit of the platformer, from the save to a finished frame", edit, 100*time.Millisecond)
	results.print()
	return nil
}

// rewindMemory compares the console's own process at its largest, over three minutes of frames.
func (s *session) rewindMemory() (mebibytes float64, err error) {
	for _, sign := range []float64{-1, 1} {
		console, err := s.start(s.prometeu("run", demo, "--headless", "--data-dir", s.freshFolder(), fmt.Sprint("--rewind=", sign > 0)))
		if err != nil {
			return 0, err
		}
		time.Sleep(2 * time.Second)
		mebibytes += sign * float64(numberAfter("/proc/"+strconv.Itoa(console.cmd.Process.Pid)+"/status", "VmHWM:")) / 1024
		console.stop()
	}
	return mebibytes, nil
}

func timeStates() (saving, loading time.Duration, err error) {
	console, err := prometeu.Open(demo, prometeu.Options{})
	if err != nil {
		return 0, 0, err
	}
	defer console.Close()
	var saves, loads []time.Duration
	for len(saves) < 21 && err == nil {
		for range 100 {
			err = console.Step()
		}
		start := time.Now()
		saved, saveErr := console.SaveState()
		saves, start = append(saves, time.Since(start)), time.Now()
		err = errors.Join(err, saveErr, console.LoadState(saved))
		loads = append(loads, time.Since(start))
	}
	return percentile(saves, 50), percentile(loads, 50), err
}

const largeHeap = `import { Log } from @sdk:log;
import { System } from @sdk:system;
declare struct Cell(pub mut age: int, pub mut heat: int, pub name: str);
declare global cells: [Cell] = [];
[Init]
fn start() { for i from 0 until 2_400_000 { cells.push(new Cell(i, 0, "cell")); } }
[Frame]
fn frame() {
    for i from 0 until 1000 { cells[(System.frame() * 1000 + i) * 7919 % cells.len()].heat += 1; }
    Log.print("");
}
`

// longestGapWithALargeHeap watches 20 seconds, which take in two keyframes. A gap of two frames would mean one lost.
func (s *session) longestGapWithALargeHeap() (time.Duration, error) {
	game, err := s.writeFile("large.pbs", []byte(largeHeap))
	if err != nil {
		return 0, err
	}
	console, err := s.start(s.prometeu("run", game, "--headless", "--realtime", "--rewind"))
	for range 10 {
		if err == nil {
			_, err = console.nextLine()
		}
	}
	if err != nil {
		return 0, err
	}
	defer console.stop()
	return console.longestGap(func() error { return nil }, 1200)
}

// timeHotEdit adds a new global each time, whose initializer prints.
func (s *session) timeHotEdit() (time.Duration, error) {
	project := filepath.Join(s.scratch, "hot")
	if err := os.CopyFS(project, os.DirFS("examples/platformer")); err != nil {
		return 0, err
	}
	return timeReloadWith("--hot", "src/probe.pbs", func(round int) []byte {
		return fmt.Appendf(nil, "import { Log } from @sdk:log;\nfn say() -> int { Log.print(\"\"); return 0; }\ndeclare global _probe%d: int = say();\n", round)
	})(s, project)
}
