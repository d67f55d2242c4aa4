package main

import (
	"errors"
	"os/exec"
	"slices"
	"strconv"
	"time"

	"github.com/prometeu-go/prometeu/core/sandbox"
)

// sandboxSuite measures what confinement adds to a process's start and to a frame.
func sandboxSuite(s *session) error {
	if support := sandbox.Available(); !support.Confines() {
		return errors.New("nothing can be confined here: " + support.Reason)
	}
	results := newTable("Median of alternating runs", "Without", "Confined", "Added", "Target")
	for _, row := range []struct {
		name   string
		grants []sandbox.Grant
	}{{"start a program that only exits", nil}, {"the same with the display grant", []sandbox.Grant{{Kind: sandbox.Display}}}} {
		if !s.wants(row.name) {
			continue
		}
		// --sandbox=off also goes through the launcher, so the base is a bare fork and exec.
		without, confined, err := startTimes(100*s.runs, sandbox.Program{Path: "/bin/true", Grants: row.grants})
		if err != nil {
			return err
		}
		results.add(row.name, duration(without), duration(confined), duration(confined-without),
			verdict("5 ms", confined-without < 5*time.Millisecond))
	}
	if name := "a frame of the demo, headless and unpaced, with its share of the start"; s.wants(name) {
		// Runs differ by more than the sandbox costs, so there are many.
		const frames = 5000
		play := func(setting string) func() error {
			return func() error {
				return s.prometeu("run", "--headless", "--frames", strconv.Itoa(frames), "--sandbox="+setting).Run()
			}
		}
		without, confined, err := medians(20*s.runs, play("off"), play("on"))
		if err != nil {
			return err
		}
		added := 100 * (confined - without).Seconds() / without.Seconds()
		results.add(name, duration(without/frames), duration(confined/frames), figures(added)+"%", verdict("3%", added < 3))
	}
	results.print()
	return nil
}

func startTimes(rounds int, program sandbox.Program) (bare, confined time.Duration, err error) {
	dir, err := sandbox.TempDir()
	if err != nil {
		return 0, 0, err
	}
	defer sandbox.RemoveTempDir(dir)
	return medians(rounds, func() error { return exec.Command(program.Path).Run() }, func() error {
		process, err := sandbox.Start(sandbox.Launch{Program: program, Dir: dir})
		if err != nil {
			return err
		}
		if <-process.Done(); process.Ending() != "exit status 0" {
			return errors.New(process.Ending())
		}
		return nil
	})
}

// medians times two things in turn, so that the machine's moods fall on both.
func medians(rounds int, first, second func() error) (time.Duration, time.Duration, error) {
	var took [2][]time.Duration
	work := [2]func() error{first, second}
	for round := range max(rounds, 1) {
		for _, i := range []int{round % 2, 1 - round%2} {
			start := time.Now()
			if err := work[i](); err != nil {
				return 0, 0, err
			}
			took[i] = append(took[i], time.Since(start))
		}
	}
	slices.Sort(took[0])
	slices.Sort(took[1])
	return took[0][len(took[0])/2], took[1][len(took[1])/2], nil
}
