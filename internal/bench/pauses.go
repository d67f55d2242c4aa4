package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prometeu-go/prometeu"
)

// pausesSuite times each frame of a game that keeps 100 MiB and makes garbage steadily, through the embedding API.
func pausesSuite(*session) error {
	const frames, target = 2000, 8 * time.Millisecond
	console, err := prometeu.Open("internal/bench/pauses/crowd.pbs", prometeu.Options{})
	if err != nil {
		return err
	}
	var took []time.Duration
	for range 1 + frames {
		start := time.Now()
		if err := console.Step(); err != nil {
			return errors.Join(err, console.Close())
		}
		took = append(took, time.Since(start))
	}
	took = took[1:] // the first frame builds the heap
	slices.Sort(took)
	worst := took[frames-1]
	results := newTable("With 100 MiB live", "Median", "99th percentile", "Worst", "Target")
	results.add(fmt.Sprintf("%d frames", frames), duration(took[frames/2]), duration(took[frames*99/100]), duration(worst),
		verdict("8 ms", worst < target))
	results.print()
	return console.Close()
}
