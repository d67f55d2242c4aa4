package shell

import (
	"testing"
	"time"
)

func framesDueNow(k *clock) (count int) {
	for k.pacer.NextDue().Before(time.Now().Add(-frameTime/2)) && k.startFrame(true) {
		count++
	}
	return count
}

func TestClockGivesNoBurstAfterALongStop(t *testing.T) {
	k := clock{pacer: &wallClock{due: time.Now().Add(-time.Minute)}}
	if count := framesDueNow(&k); count < 1 || count > 10 {
		t.Errorf("%d frames at once", count)
	}
}

func TestPausedClockRunsOnlySteps(t *testing.T) {
	k := clock{pacer: new(wallClock), paused: true, steps: 2}
	if got := [3]bool{k.startFrame(false), k.startFrame(true), k.startFrame(false)}; got != [3]bool{true, true, false} {
		t.Errorf("got %v", got)
	}
}
