package player

import "time"

// A pacer turns a display's refreshes, at whatever rate, into 60 frames a second.
//
// Each refresh earns the frames of the time since the last, and each frame spends one. A browser stops the
// refreshes of a hidden tab, and so the game.
type pacer struct {
	last   time.Duration // the page's time at the last refresh
	earned float64
	// hasRun says that this refresh has had a frame.
	hasRun bool
}

const (
	frameTime = time.Second / 60
	// longestGap is the most that is made up for. After a longer one, a burst of frames would be worse.
	longestGap = 6 * frameTime
)

func (p *pacer) refresh(now time.Duration) {
	gap := now - p.last
	if gap > longestGap {
		gap = frameTime
	}
	p.last, p.earned, p.hasRun = now, p.earned+float64(gap)/float64(frameTime), false
}

// TakeFrame rounds a refresh's first frame in sooner than a second one. With one threshold for both,
// the jitter of a 60 Hz display near it would give now no frame and now two.
func (p *pacer) TakeFrame() bool {
	needed := 0.4
	if p.hasRun {
		needed = 0.8
	}
	if p.earned < needed {
		return false
	}
	p.earned, p.hasRun = p.earned-1, true
	return true
}

// Restart makes one frame due.
func (p *pacer) Restart() { p.earned = 1 }

// NextDue is far off, since each refresh wakes the shell.
func (p *pacer) NextDue() time.Time { return time.Now().Add(time.Hour) }
