package host

import (
	"slices"
	"time"
)

// A plugin is given up after crashLimit crashes within crashWindow, or on one call however slowly.
const (
	crashLimit  = 3
	crashWindow = 30 * time.Second
)

// A crashLog remembers one plugin's recent crashes.
type crashLog struct {
	recent  []time.Time
	call    uint64 // the request that was due at the last crash, or 0
	repeats int    // crashes in a row on that request
}

func (l *crashLog) add(now time.Time, call uint64) {
	l.recent = append(slices.DeleteFunc(l.recent, func(t time.Time) bool { return now.Sub(t) > crashWindow }), now)
	if call == 0 || call != l.call {
		l.repeats = 0
	}
	l.call = call
	l.repeats++
}

func (l *crashLog) overLimit() bool { return len(l.recent) >= crashLimit || l.repeats >= crashLimit }
