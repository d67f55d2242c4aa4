package firmware

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// stats adds up what a run's frames have cost.
type stats struct {
	totals
	// mark is the totals when the overlay was last written.
	mark           totals
	late           int64
	mostCycles     int64
	heap, mostHeap int64
}

type totals struct {
	frames, cycles int64
	vm             time.Duration
	domains        []time.Duration
}

// overlayFrames is how many frames the overlay's figures average.
const overlayFrames = 30

func (c *Console) countFrame(played time.Duration) {
	s, machine := &c.stats, c.game.machine.Stats()
	s.frames++
	s.vm += played
	s.cycles += machine.Cycles
	s.mostCycles = max(s.mostCycles, machine.Cycles)
	s.heap, s.mostHeap = machine.HeapBytes, max(s.mostHeap, machine.HeapBytes)
	if c.options.Paced && c.clock.late() {
		s.late++
	}
	if c.overlay.stats != "" && (s.frames-s.mark.frames >= overlayFrames || c.clock.paused) {
		c.refreshStats()
	}
}

func (c *Console) toggleStats() {
	if c.overlay.stats != "" {
		c.overlay.stats = ""
		return
	}
	c.refreshStats()
}

func (c *Console) refreshStats() {
	c.overlay.stats = strings.Join(c.statsSince(c.stats.mark), "\n")
	c.stats.mark = c.stats.totals
	c.stats.mark.domains = slices.Clone(c.stats.domains)
}

// statsSince gives the mean cost of a frame, a line for each figure.
func (c *Console) statsSince(mark totals) []string {
	s := &c.stats
	frames := max(s.frames-mark.frames, 1)
	perFrame := func(name string, total time.Duration) string {
		return fmt.Sprintf("%-6s %8.3f ms", name, total.Seconds()*1000/float64(frames))
	}
	lines := []string{
		fmt.Sprintf("cycles %11d", (s.cycles-mark.cycles)/frames),
		fmt.Sprintf("heap   %7d KiB", s.heap>>10),
		perFrame("vm", s.vm-mark.vm),
	}
	s.domains = s.domains[:0]
	for i, d := range c.host.Domains {
		s.domains = append(s.domains, d.Busy)
		spent := d.Busy
		if i < len(mark.domains) {
			spent -= mark.domains[i]
		}
		lines = append(lines, perFrame(d.Contract.Domain, spent))
	}
	return lines
}

// Stats describes the run after it has ended. The VM's time includes its waits for queries.
func (c *Console) Stats() string {
	s := &c.stats
	return fmt.Sprintf("%d frames, %d late; at most %d cycles and %d KiB of heap. A mean frame:\n  %s\n",
		s.frames, s.late, s.mostCycles, s.mostHeap>>10, strings.Join(c.statsSince(totals{}), "\n  "))
}
