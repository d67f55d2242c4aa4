package main

import (
	"fmt"
	"os/exec"
	"strconv"
)

// callsSuite times host calls through the whole command, so its start is part of their time.
func callsSuite(s *session) error {
	stock, err := timeStockCall(s.runs)
	if err != nil {
		return err
	}
	results := newTable("Call", "Prometeu", "One stock go-plugin call", "Ratio", "Target")
	for _, row := range []struct {
		name, program string
		frames        int
		target        float64
	}{
		{"a command, from PBS to its pixel", "commands.pbs", 10_000, 5000},
		{"a query, back to back", "queries.pbs", 100, 10},
	} {
		if !s.wants(row.name) {
			continue
		}
		took, _, err := s.fastest(func() *exec.Cmd {
			return s.prometeu("run", "--headless", "--frames", strconv.Itoa(row.frames), "internal/bench/console/"+row.program)
		})
		if err != nil {
			return err
		}
		const callsPerFrame = 10_000
		each := float64(took) / float64(row.frames*callsPerFrame)
		ratio := float64(stock) / each
		results.add(row.name, figures(each)+" ns", duration(stock), times(ratio),
			verdict(fmt.Sprintf("%.0fx", row.target), ratio >= row.target))
	}
	results.print()
	return nil
}
