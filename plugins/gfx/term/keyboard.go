package term

import (
	"maps"
	"time"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

const (
	// defaultHold outlasts the gap between a held key's repeats, and still feels like a tap.
	defaultHold = 150 * time.Millisecond
	// carryOn is how long a held direction lasts once another key has silenced its repeats: about a jump.
	carryOn = 700 * time.Millisecond
)

const (
	vertical   = gfx.ButtonUp | gfx.ButtonDown
	horizontal = gfx.ButtonLeft | gfx.ButtonRight
)

// keyboard works out which buttons are held. Most terminals send a key's press and its repeats
// but never its release, so a key is let go when they stop. Once the terminal has reported
// a key's release, that key is no longer guessed at.
type keyboard struct {
	hold            time.Duration
	expiries        map[gfx.Buttons]time.Time // of each button that is held by guess
	heldForSure     gfx.Buttons
	reportsReleases gfx.Buttons
	repeating       gfx.Buttons // the last key, if it has repeated
}

func (k *keyboard) held() gfx.Buttons {
	held := k.heldForSure
	for button := range k.expiries {
		held |= button
	}
	return held
}

func (k *keyboard) press(button gfx.Buttons, now time.Time) {
	if k.reportsReleases&button != 0 {
		k.heldForSure |= button
		return
	}
	if k.expiries == nil {
		k.expiries = map[gfx.Buttons]time.Time{}
	}
	// Only the last key repeats, so the silence of a direction that was held says nothing.
	if _, isHeld := k.expiries[k.repeating]; isHeld && k.repeating != button && k.repeating&(vertical|horizontal) != 0 {
		k.expiries[k.repeating] = now.Add(carryOn)
	}
	k.repeating = button & k.held()
	for _, axis := range []gfx.Buttons{vertical, horizontal} {
		if axis&button != 0 {
			delete(k.expiries, axis&^button)
		}
	}
	k.expiries[button] = now.Add(k.hold)
}

func (k *keyboard) release(button gfx.Buttons) {
	k.reportsReleases |= button
	k.heldForSure &^= button
	delete(k.expiries, button)
}

func (k *keyboard) releaseAll() {
	k.heldForSure = 0
	clear(k.expiries)
}

func (k *keyboard) expire(now time.Time) {
	maps.DeleteFunc(k.expiries, func(_ gfx.Buttons, expiry time.Time) bool { return !expiry.After(now) })
}

func (k *keyboard) nextExpiry() (next time.Time, isAny bool) {
	for _, expiry := range k.expiries {
		if !isAny || expiry.Before(next) {
			next, isAny = expiry, true
		}
	}
	return next, isAny
}
