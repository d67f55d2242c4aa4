package main

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/prometeu-go/prometeu"
)

// embedSuite times the embedding API with zero options, on the demo.
func embedSuite(s *session) error {
	cartridge := filepath.Join(s.scratch, "embed.pmc")
	if _, _, err := s.fastest(func() *exec.Cmd { return s.prometeu("build", demo, "-o", cartridge) }); err != nil {
		return err
	}
	opening, openErr := timeOpen(cartridge)
	building, buildErr := timeOpen(demo)
	stepping, stepErr := stepsPerSecond(cartridge, func(*prometeu.Console) {})
	reading, readErr := stepsPerSecond(cartridge, func(c *prometeu.Console) { _, _ = c.Screen(), c.Samples() })
	if err := errors.Join(openErr, buildErr, stepErr, readErr); err != nil {
		return err
	}
	results := newTable("The demo, embedded", "Measured", "Target")
	results.add("open its .pmc", duration(opening), verdict("20 ms", opening < 20*time.Millisecond))
	results.add("open its project", duration(building), "")
	results.add("steps a second", fmt.Sprintf("%.0f", stepping), verdict("30,000", stepping >= 30_000))
	results.add("the same, reading the screen and the samples", fmt.Sprintf("%.0f", reading), "")
	results.print()
	return nil
}

// timeOpen gives the median time of an Open.
func timeOpen(path string) (time.Duration, error) {
	var times []time.Duration
	for range 21 {
		start := time.Now()
		console, err := prometeu.Open(path, prometeu.Options{})
		if err != nil {
			return 0, err
		}
		times = append(times, time.Since(start))
		if err := console.Close(); err != nil {
			return 0, err
		}
	}
	slices.Sort(times)
	return times[len(times)/2], nil
}

func stepsPerSecond(path string, afterStep func(*prometeu.Console)) (float64, error) {
	const steps = 50_000
	console, err := prometeu.Open(path, prometeu.Options{})
	if err != nil {
		return 0, err
	}
	start := time.Now()
	for range steps {
		if err := console.Step(); err != nil {
			return 0, errors.Join(err, console.Close())
		}
		afterStep(console)
	}
	return steps / time.Since(start).Seconds(), console.Close()
}
