package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/prometeu-go/prometeu/internal/testenv/pulse"
	"github.com/prometeu-go/prometeu/internal/testenv/wave"
)

// favour has the scheduler prefer the processes, as a desktop does its sound server. Without the right to, it does nothing.
func favour(pids ...int) {
	for _, pid := range pids {
		threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
		for _, thread := range threads {
			id, _ := strconv.Atoi(thread.Name())
			_ = unix.Setpriority(unix.PRIO_PROCESS, id, -20)
		}
	}
}

// countStalls counts the times that the machine keeps a thread waiting for as long as the limit, while during runs.
// Not even the server can play through those, so each excuses one gap. On a quiet machine there are none.
func countStalls(limit time.Duration, during func()) int {
	var stalls atomic.Int32
	var over atomic.Bool
	var witnesses sync.WaitGroup
	for range 2 {
		witnesses.Go(func() {
			for !over.Load() {
				before, nap := time.Now(), unix.NsecToTimespec(int64(limit/4))
				if _ = unix.Nanosleep(&nap, nil); time.Since(before) > limit {
					stalls.Add(int32(time.Since(before) / limit))
				}
			}
		})
	}
	defer witnesses.Wait()
	defer over.Store(true)
	during()
	return int(stalls.Load())
}

// countGaps counts the breaks in the music, which is a sine: in one, each sample follows from the two before.
// Breaks within 5 ms count as one, and a long silence as several.
func countGaps(mono []int16) (gaps int) {
	for i := 2; i < len(mono); i++ {
		bend := int(mono[i]) - 2*int(mono[i-1]) + int(mono[i-2])
		if bend > 150 || bend < -150 || mono[i] == 0 && mono[i-1] == 0 {
			gaps++
			i += pulse.Rate / 200
		}
	}
	return gaps
}

func TestToneIsUnbrokenAndPromptAtEveryPeriod(t *testing.T) {
	for _, route := range []pulse.Route{pulse.PulseAudio, pulse.PipeWirePulse, pulse.PipeWireALSA} {
		for period := 128; period <= 4096; period *= 2 {
			t.Run(fmt.Sprint(route, " ", period), func(t *testing.T) {
				sink := pulse.NewWithPeriod(t, route, period)
				favour(append(sink.Pids(), os.Getpid())...) // the plugin inherits it
				c := start(t, sink)
				c.commands.PlayOn(music, 0, 255, 128, 1, true)
				c.hear(sink, 440, 10000)

				from := sink.Now()
				// Several threads run in turn in each period, so one that waits for half of it can make the server late.
				stalls := countStalls(time.Duration(min(period/2, 480))*time.Second/pulse.Rate, func() {
					c.runUntil("the recording", func() bool { return sink.Now() > from+pulse.Rate })
				})
				gaps := countGaps(wave.Side(sink.Since(from), 0))

				// A busy machine can only add to a delay, so the least of a few is the plugin's own.
				var delays []int
				for range 3 {
					c.commands.Stop(0)
					c.hear(sink, 0, 0)
					c.commands.PlayOn(music, 0, 255, 128, 1, true)
					sent := sink.Now()
					c.frame()
					delays = append(delays, sink.AwaitSound(sent)-sent)
				}
				delay := slices.Min(delays)
				t.Logf("%d gaps in %d stalls; heard after %d ms", gaps, stalls, delay*1000/pulse.Rate)
				// One period waits, one plays, and the recorder lags by up to one. This PulseAudio is told to keep four.
				allowed := pulse.Rate*30/1000 + 3*period
				if route == pulse.PulseAudio {
					allowed += period
				}
				if gaps > stalls || delay > allowed {
					t.Errorf("want no gap but in a stall, and at most %d ms", allowed*1000/pulse.Rate)
				}
			})
		}
	}
}
