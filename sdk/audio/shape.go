package audio

// What changes a note as it plays is counted in control steps. They divide a frame, so every command falls between two.
const (
	controlSamples = 50
	frameSteps     = FrameSamples / controlSamples
	secondSteps    = SampleRate / controlSamples

	levelBits = 8 // the fraction of a volume in a fade or an envelope
	evenDuty  = 128
)

// A ramp moves a value from somewhere to where it is set. The zero ramp has arrived.
type ramp struct{ from, left, length int64 }

func (r ramp) value(target int64) int64 {
	if r.left == 0 {
		return target
	}
	return target + (r.from-target)*r.left/r.length
}

// A timbre is all that shapes a tone. The zero value leaves it plain.
type timbre struct {
	// duty is less evenDuty, and sag is how far the sustain lies under the full level.
	duty, sag              int64
	attack, decay, release int64
	// The vibrato's depth is in 65,536ths of the pitch, and its rate in 65,536ths of a cycle a step.
	vibratoDepth, vibratoRate int64
}

// An event is one note of a tune, or a tone.
type event struct {
	timbre
	wave Wave
	// It starts at a step, and is held for gate steps before its release.
	start, gate int64
	// base is the step at pitch 1. It glides there from glideFrom, over glide steps that start glideStart after the event does.
	base, glideFrom, glideStart, glide int64
	// softness is how far its volume lies under the voice's.
	softness int64
}

// baseAt gives the step at an age, before the vibrato.
func (e *event) baseAt(age int64) int64 {
	return ramp{e.glideFrom, max(e.glide-max(age-e.glideStart, 0), 0), e.glide}.value(e.base)
}

func (e *event) stepAt(age int64) int64 {
	base := e.baseAt(age)
	return base + base*e.vibratoDepth>>16*WaveSine.at(uint64(age*e.vibratoRate)<<16, 0)/tonePeak
}

// levelAt scales a level by the envelope at an age.
func (e *event) levelAt(level, age int64) int64 {
	if e.gate == 0 { // a tone with no envelope
		return level
	}
	level = level * (maxLevel - e.softness) / maxLevel
	switch held, sustain := min(age, e.gate-1), level*(maxLevel-e.sag)/maxLevel; {
	case held < e.attack:
		level = level * (held + 1) / e.attack
	default:
		level = ramp{level, max(e.attack+e.decay-held, 0), e.decay}.value(sustain)
	}
	if age < e.gate {
		return level
	}
	return ramp{level, max(e.gate+e.release-age-1, 0), e.release}.value(0)
}

// current gives the event that a tonal note is at, and its age.
func (n *note) current() (*event, int64) {
	if n.tune == nil {
		return &n.tone, n.time
	}
	return n.tune.at(n.time)
}

// isChanging reports whether the note must be worked out anew at each control step.
func (n *note) isChanging() bool { return n.isShaped || n.fade.left > 0 }

// endStep moves the note on by a control step.
func (n *note) endStep() {
	if n.isShaped {
		n.time++
	}
	if n.tune != nil && n.loop {
		n.time, n.remaining = n.time%n.tune.length, maxToneFrames*FrameSamples
	}
	if n.fade.left > 0 {
		if n.fade.left--; n.fade.left == 0 && n.stopsAfterFade {
			*n = note{serial: n.serial}
		} else if n.fade.left == 0 {
			n.fade = ramp{}
		}
	}
}
