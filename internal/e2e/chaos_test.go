package e2e

import (
	"flag"
	"math/rand/v2"
	"syscall"
	"testing"
	"time"

	"github.com/prometeu-go/prometeu/core/shell"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

var (
	chaosFaults = flag.Int("chaos.faults", 40, "how many faults TestChaos makes")
	chaosSeed   = flag.Uint64("chaos.seed", 1, "the seed that chooses them")
)

// A saboteur kills, stops and swaps a console's plugins.
type saboteur struct {
	c      *console
	random *rand.Rand
	// kills counts each plugin's crashes, since a third within 30 s rightly halts the console.
	kills                   map[string]int
	killed, paused, swapped int
}

func newSaboteur(c *console, seed uint64) *saboteur {
	return &saboteur{c: c, random: rand.New(rand.NewPCG(seed, 0)), kills: map[string]int{}}
}

// strike disturbs some domains at once, each in a way that choose picks, and waits until all serve again.
func (s *saboteur) strike(count int, choose func() string) {
	t, status := s.c.m.t, s.c.awaitFrame(1)
	var afterwards []func()
	for _, index := range s.random.Perm(len(contract.Domains))[:count] {
		d := status.Domains[index]
		switch way := choose(); {
		case way == "stop":
			s.paused++
			signal(t, d.Pid, syscall.SIGSTOP)
			time.Sleep(time.Duration(s.random.IntN(20)) * time.Millisecond)
			signal(t, d.Pid, syscall.SIGCONT)
		case way == "swap" || s.kills[d.Domain] == 2:
			s.swapped++
			s.kills[d.Domain] = 0
			swap := s.c.m.start("swap", d.Domain, builtin(d.Domain))
			afterwards = append(afterwards, func() { swap.wait(0) })
		default:
			s.killed++
			s.kills[d.Domain]++
			// Stopping it first leaves a call in flight, half done perhaps, when it dies.
			signal(t, d.Pid, syscall.SIGSTOP)
			time.Sleep(time.Duration(s.random.IntN(3)) * time.Millisecond)
			signal(t, d.Pid, syscall.SIGKILL)
			afterwards = append(afterwards, func() {
				s.c.await("a recovery", func(now *shell.Status) bool {
					return now.Domains[index].Restarts > d.Restarts && now.Domains[index].Pid != 0
				})
			})
		}
	}
	for _, wait := range afterwards {
		wait()
	}
}

func TestChaos(t *testing.T) {
	t.Parallel()
	m := newBusyMachine(t)
	c := m.start(observed("chaos", "--recover", "--log-level", "off")...)
	s := newSaboteur(c, *chaosSeed)
	for made := 0; made < *chaosFaults; made = s.killed + s.paused + s.swapped {
		s.strike(min(1+s.random.IntN(3), *chaosFaults-made), func() string {
			return []string{"kill", "kill", "kill", "stop", "swap"}[s.random.IntN(5)]
		})
	}
	c.awaitMoreFrames(20)
	stopBusy(c, "chaos")
	r := m.report("chaos.json")
	if r.Outcome != "ok" || len(r.Faults) != s.killed {
		t.Errorf("%d kills gave the outcome %s, with %d faults", s.killed, r.Outcome, len(r.Faults))
	}
	wantSameAsCalm(m, "chaos", c)
	t.Logf("%d kills, %d stops and %d swaps in %d frames", s.killed, s.paused, s.swapped, r.Frames)
}
