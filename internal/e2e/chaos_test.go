package e2e

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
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
	// swapArgs gives the arguments of a swap, after the domain.
	swapArgs func(domain string) []string
	// kills counts each plugin's crashes, since a third within 30 s rightly halts the console.
	kills                   map[int]int
	killed, paused, swapped int
}

func newSaboteur(c *console, seed uint64) *saboteur {
	return &saboteur{c: c, random: rand.New(rand.NewPCG(seed, 0)), kills: map[int]int{},
		swapArgs: func(domain string) []string { return []string{builtin(domain)} }}
}

// strike disturbs some domains at once, each in a way that choose picks, and waits until all serve again.
func (s *saboteur) strike(count int, choose func() string) {
	t, status := s.c.m.t, s.c.awaitFrame(1)
	var afterwards []func()
	for _, index := range s.random.Perm(len(status.Domains))[:count] {
		d := status.Domains[index]
		isStage := index >= len(contract.Domains)
		switch way := choose(); {
		// A stage can't be swapped, and would be dropped at its third crash.
		case way == "stop" || isStage && (way == "swap" || s.kills[index] == 2):
			s.paused++
			signal(t, d.Pid, syscall.SIGSTOP)
			time.Sleep(time.Duration(s.random.IntN(20)) * time.Millisecond)
			signal(t, d.Pid, syscall.SIGCONT)
		case way == "swap" || s.kills[index] == 2:
			s.swapped++
			s.kills[index] = 0
			swap := s.c.m.start(append([]string{"swap", d.Domain}, s.swapArgs(d.Domain)...)...)
			afterwards = append(afterwards, func() { swap.wait(0) })
		default:
			s.killed++
			s.kills[index]++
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
	newSaboteur(m.start(observed("chaos", "--recover", "--log-level", "off")...), *chaosSeed).wantNoTrace()
}

// A plugin in another language has only the gRPC stream. So has a Go plugin whose wrapper closes the shared memory.
func TestChaosOverPlainGRPC(t *testing.T) {
	t.Parallel()
	m := newBusyMachine(t)
	args := observed("chaos", "--recover", "--log-level", "off")
	for _, domain := range contract.Domains {
		m.write("plain-"+domain, fmt.Sprintf("#!/bin/sh\nexec %q serve-plugin %s %s 3<&- 4<&-\n", prometeu(), domain, builtin(domain)))
		args = append(args, "--use", domain+"=./plain-"+domain, "--allow", domain+"=read:"+prometeu())
	}
	s := newSaboteur(m.start(args...), *chaosSeed)
	s.swapArgs = func(domain string) []string { return []string{"./plain-" + domain} }
	for _, d := range s.c.awaitFrame(1).Domains {
		if memory, err := os.ReadFile(fmt.Sprintf("/proc/%d/maps", d.Pid)); err != nil || bytes.Contains(memory, []byte("prometeu-rings")) {
			t.Fatalf("%s is not on the stream alone (%v)", d.Domain, err)
		}
	}
	s.wantNoTrace()
}

// wantNoTrace makes the faults, and checks the run against an undisturbed one.
func (s *saboteur) wantNoTrace() {
	c, m, t := s.c, s.c.m, s.c.m.t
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
