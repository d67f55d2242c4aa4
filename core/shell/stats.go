package shell

import (
	"fmt"
	"strings"
	"time"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/session"
)

// stats adds up what a run's frames have cost.
type stats struct {
	domains []*host.Domain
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
	busy           []time.Duration // each domain's, in a mark
}

func (s *stats) add(cost session.Cost, wasLate bool) {
	s.frames++
	s.vm += cost.Time
	s.cycles += cost.Cycles
	s.mostCycles = max(s.mostCycles, cost.Cycles)
	s.heap, s.mostHeap = cost.HeapBytes, max(s.mostHeap, cost.HeapBytes)
	if wasLate {
		s.late++
	}
}

// isStale reports whether half a second of frames has passed since recent was called.
func (s *stats) isStale() bool { return s.frames-s.mark.frames >= 30 }

// recent describes the frames since it was last called, for the overlay.
func (s *stats) recent() string {
	text := strings.Join(s.since(s.mark), "\n")
	s.mark = s.totals
	for _, d := range s.domains {
		s.mark.busy = append(s.mark.busy, d.Busy)
	}
	return text
}

// since gives the mean cost of a frame, a line for each figure.
func (s *stats) since(mark totals) []string {
	frames := max(s.frames-mark.frames, 1)
	perFrame := func(name string, total time.Duration) string {
		return fmt.Sprintf("%-6s %8.3f ms", name, total.Seconds()*1000/float64(frames))
	}
	lines := []string{
		fmt.Sprintf("cycles %11d", (s.cycles-mark.cycles)/frames),
		fmt.Sprintf("heap   %7d KiB", s.heap>>10),
		perFrame("vm", s.vm-mark.vm),
	}
	for i, d := range s.domains {
		spent := d.Busy
		if i < len(mark.busy) {
			spent -= mark.busy[i]
		}
		lines = append(lines, perFrame(d.Contract.Domain, spent))
	}
	return lines
}

// Stats describes the run after it has ended. The VM's time includes its waits for queries.
func (s *Shell) Stats() string {
	all := &s.stats
	return fmt.Sprintf("%d frames, %d late; at most %d cycles and %d KiB of heap. A mean frame:\n  %s\n",
		all.frames, all.late, all.mostCycles, all.mostHeap>>10, strings.Join(all.since(totals{}), "\n  "))
}
