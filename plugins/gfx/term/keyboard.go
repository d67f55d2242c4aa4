package term

import (
	"maps"
	"slices"
	"time"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

const (
	// defaultHold outlasts the gap between a held key's repeats, and still feels like a tap.
	defaultHold = 150 * time.Millisecond
	// carryOn is how long a held direction lasts once another key has silenced its repeats: about a jump.
	carryOn = 700 * time.Millisecond
)

var opposites = map[gfx.Key]gfx.Key{"up": "down", "down": "up", "left": "right", "right": "left"}

// tapped lists the keys that are the console's by default. Each press of one counts, however soon it follows the last.
var tapped = append([]gfx.Key{"escape", "p", "n"}, gfx.FunctionKeys...)

// keyboard works out which keys are held. Most terminals send a key's press and its repeats
// but never its release, so a key is let go when they stop. Once the terminal has reported
// a key's release, that key is no longer guessed at.
type keyboard struct {
	hold   time.Duration
	report func(key gfx.Key, down bool)
	// expiries has each key that is held. The time is zero for one that is no guess.
	expiries        map[gfx.Key]time.Time
	reportsReleases map[gfx.Key]bool
	repeating       gfx.Key // the last key, if it has repeated
}

func newKeyboard(hold time.Duration, report func(gfx.Key, bool)) *keyboard {
	return &keyboard{hold: hold, report: report, expiries: map[gfx.Key]time.Time{}, reportsReleases: map[gfx.Key]bool{}}
}

func (k *keyboard) isGuessed(key gfx.Key) bool { return !k.expiries[key].IsZero() }

func (k *keyboard) press(key gfx.Key, now time.Time) {
	k.report(key, true)
	if k.reportsReleases[key] {
		k.expiries[key] = time.Time{}
		return
	}
	// Only the last key repeats, so the silence of a direction that was held says nothing.
	if k.isGuessed(k.repeating) && k.repeating != key && opposites[k.repeating] != "" {
		k.expiries[k.repeating] = now.Add(carryOn)
	}
	if k.repeating = ""; k.isGuessed(key) {
		k.repeating = key
	}
	if k.isGuessed(opposites[key]) {
		k.letGo(opposites[key])
	}
	if k.expiries[key] = now.Add(k.hold); slices.Contains(tapped, key) {
		k.letGo(key)
	}
}

func (k *keyboard) release(key gfx.Key) {
	k.reportsReleases[key] = true
	k.letGo(key)
}

func (k *keyboard) letGo(key gfx.Key) {
	delete(k.expiries, key)
	k.report(key, false)
}

func (k *keyboard) releaseAll() {
	for _, key := range slices.Sorted(maps.Keys(k.expiries)) {
		k.letGo(key)
	}
}

func (k *keyboard) expire(now time.Time) {
	for key, expiry := range k.expiries {
		if k.isGuessed(key) && !expiry.After(now) {
			k.letGo(key)
		}
	}
}

func (k *keyboard) nextExpiry() (next time.Time, isAny bool) {
	for key, expiry := range k.expiries {
		if k.isGuessed(key) && (!isAny || expiry.Before(next)) {
			next, isAny = expiry, true
		}
	}
	return next, isAny
}
