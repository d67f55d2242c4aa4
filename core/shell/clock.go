package shell

import "time"

const (
	frameTime = time.Second / 60
	// catchUp is the longest delay that is made up for. After a longer one, such as Ctrl-Z, a burst of frames would be worse.
	catchUp = 6 * frameTime
)

// A clock says when frames start. It follows no display, so a game runs at 60 Hz on any.
type clock struct {
	due    time.Time
	paused bool
	steps  int // frames to run although paused
}

func (k *clock) restart() { k.due = time.Now() }

// startFrame reports whether a frame should start now, and if so counts it.
func (k *clock) startFrame(paced bool) bool {
	if k.paused {
		k.restart()
		stepping := k.steps > 0
		k.steps = max(k.steps-1, 0)
		return stepping
	}
	if !paced {
		return true
	}
	delay := time.Since(k.due)
	if delay < 0 {
		return false
	}
	if delay > catchUp {
		k.restart()
	}
	k.due = k.due.Add(frameTime)
	return true
}

// nextLook is when to ask again. Keys are only seen when the loop looks, so it does while paused too.
func (k *clock) nextLook() time.Time {
	if k.paused {
		return time.Now().Add(frameTime)
	}
	return k.due
}

// late reports whether the frame that has just ended ran into the next one's time.
func (k *clock) late() bool { return !k.paused && time.Now().After(k.due) }
