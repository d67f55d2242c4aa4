package shell

import "time"

const (
	frameTime = time.Second / 60
	// catchUp is the longest delay that is made up for. After a longer one, such as Ctrl-Z, a burst of frames would be worse.
	catchUp = 6 * frameTime
)

// A Pacer says when frames are due in real time.
type Pacer interface {
	// Restart forgets the frames that are overdue.
	Restart()
	// TakeFrame reports whether a frame is due, and if so counts it.
	TakeFrame() bool
	// NextDue is when to ask again, at the latest.
	NextDue() time.Time
}

// A wallClock is the usual Pacer. It follows no display, so a game runs at 60 Hz on any.
type wallClock struct{ due time.Time }

func (w *wallClock) Restart()           { w.due = time.Now() }
func (w *wallClock) NextDue() time.Time { return w.due }

func (w *wallClock) TakeFrame() bool {
	delay := time.Since(w.due)
	if delay < 0 {
		return false
	}
	if delay > catchUp {
		w.Restart()
	}
	w.due = w.due.Add(frameTime)
	return true
}

// A clock says when frames start: as its pacer has them, unless the player has paused.
type clock struct {
	pacer  Pacer
	paused bool
	steps  int // frames to run although paused
}

func (k *clock) restart() { k.pacer.Restart() }

// startFrame reports whether a frame should start now, and if so counts it.
func (k *clock) startFrame(paced bool) bool {
	if !k.paused {
		return !paced || k.pacer.TakeFrame()
	}
	k.restart()
	stepping := k.steps > 0
	k.steps = max(k.steps-1, 0)
	return stepping
}

// nextLook is when to ask again. Keys are only seen when the loop looks, so it does while paused too.
func (k *clock) nextLook() time.Time {
	if k.paused {
		return time.Now().Add(frameTime)
	}
	return k.pacer.NextDue()
}

// late reports whether the frame that has just ended ran into the next one's time.
func (k *clock) late() bool { return !k.paused && time.Now().After(k.pacer.NextDue()) }
