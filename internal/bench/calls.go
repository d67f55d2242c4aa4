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
		perStockCall  float64 // the target: how many fit in the time of one stock call
		isRoundTrip   bool
	}{
		{"a query, back to back", "queries.pbs", 100, 10, true},
		{"a command, from PBS to its pixel", "commands.pbs", 10_000, 5000, false},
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
		met := ratio >= row.perStockCall
		if row.isRoundTrip {
			results.add(row.name, figures(each)+" ns", duration(stock), times(ratio), verdict(fmt.Sprintf("%.0fx", row.perStockCall), met))
		} else { // a ratio would compare a share of a batch with a round trip
			results.add(row.name, figures(each)+" ns", "", "", verdict(figures(float64(stock)/row.perStockCall)+" ns", met))
		}
	}
	results.print()
	return nil
}
