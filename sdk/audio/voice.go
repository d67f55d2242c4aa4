package audio

const (
	fractionBits = 32 // of a position
	pitchBits    = 16
	gainBits     = 16

	unitPitch = 1 << pitchBits
	maxLevel  = 255 // of volume and pan
	centre    = 128

	// Voices are mixed this many samples at a time, which bounds the scratch space.
	chunkSamples = 256
)

type kind uint8

const (
	silent kind = iota
	sampled
	tonal
)

// A note is all the state of a voice.
type note struct {
	kind kind
	// serial rises with every start and stop. It gives the voices' ages.
	serial      uint64
	volume, pan int64
	pitch       uint64
	position    uint64

	asset int64
	sound *Sound
	loop  bool

	// loopEnd is 0 for the whole sound.
	loopStart, loopEnd int64

	// A tonal note is a tune, or if that is nil, one tone.
	tone      event
	tune      *tune
	remaining uint64
	// time counts the control steps for which it has been shaped, and phase the samples within the present one.
	time     int64
	phase    int
	isShaped bool

	bus                    Bus
	fade                   ramp
	paused, stopsAfterFade bool
	// edits and seeks count the commands that the speaker's clock must take over.
	edits, seeks uint64
}

// playing reports whether the voice is taken, even if it is paused.
func (n *note) playing() bool { return n.kind == sampled || n.kind == tonal && n.remaining > 0 }

func (n *note) sounding() bool { return n.playing() && !n.paused }

func (n *note) loopPoints() (start, end int64) {
	if n.loopEnd == 0 {
		return 0, int64(n.sound.Length)
	}
	return n.loopStart, n.loopEnd
}

// end is the position at which a sound wraps or stops.
func (n *note) end() uint64 {
	_, end := n.loopPoints()
	return uint64(end) << fractionBits
}

// wrap deals with a position that may have passed the end.
func (n *note) wrap() {
	switch start, end := uint64(n.loopStart)<<fractionBits, n.end(); {
	case n.position < end:
	case n.loop:
		n.position = start + (n.position-start)%(end-start)
	default:
		*n = note{serial: n.serial}
	}
}

func (n *note) setVolume(volume int64) { n.volume, n.fade, n.stopsAfterFade = volume, ramp{}, false }

func (v *voice) gains() (left, right int64) {
	level := v.fade.value(v.volume<<levelBits) * (maxLevel - v.mixer.busCuts[v.bus]) / maxLevel
	if v.isShaped {
		current, age := v.current()
		level = current.levelAt(level, age)
	}
	left = level * min(maxLevel-v.pan, maxLevel-centre) << (gainBits - levelBits) / (maxLevel * (maxLevel - centre))
	right = level * min(v.pan, centre) << (gainBits - levelBits) / (maxLevel * centre)
	return left, right
}

// A voice plays one note at a time. It is a beep.Streamer.
type voice struct {
	note
	mixer *Mixer
	// trim, in 512ths of the step, lets the speaker's clock drift back to the game's.
	trim int64

	opened *Sound
	reader *Reader // nil if opened is damaged
}

func (v *voice) step() uint64 {
	if v.kind == tonal {
		current, age := v.current()
		return min(uint64(current.stepAt(age))*v.pitch>>pitchBits, 1<<(fractionBits-1))
	}
	// Rounding up makes a second of sound last exactly 60 frames.
	step := int64((uint64(v.sound.Rate)*v.pitch<<(fractionBits-pitchBits) + SampleRate - 1) / SampleRate)
	return uint64(step + step/512*v.trim)
}

// within returns for how many of the next samples the voice plays as it does now.
func (v *voice) within(samples int) int {
	if v.isChanging() {
		samples = min(samples, controlSamples-v.phase)
	}
	switch {
	case v.kind == tonal:
		return int(min(uint64(samples), v.remaining))
	case v.loop && v.loopStart == 0:
		return samples
	}
	return int(min(uint64(samples), (v.end()-v.position-1)/v.step()+1))
}

// advance moves the voice on by some samples, which within has allowed.
func (v *voice) advance(samples int) {
	v.position += uint64(samples) * v.step()
	if v.kind == tonal {
		v.remaining -= uint64(samples)
	} else {
		v.wrap()
	}
	if v.isChanging() {
		if v.phase += samples; v.phase == controlSamples {
			v.phase = 0
			v.endStep()
		}
	}
}

func (v *voice) skip(samples int) {
	for samples > 0 && v.sounding() {
		span := v.within(samples)
		v.advance(span)
		samples -= span
	}
}

// addTo adds the voice's next samples to sums. It returns how many it played.
func (v *voice) addTo(sums [][2]int32) (played int) {
	for played < len(sums) && v.sounding() {
		span := sums[played:][:v.within(min(len(sums)-played, chunkSamples))]
		switch left, right := v.gains(); {
		case left == 0 && right == 0:
		case v.kind == tonal:
			v.addTone(span, left, right)
		default:
			v.addSound(span, left, right)
		}
		v.advance(len(span))
		played += len(span)
	}
	return played
}

// Stream implements beep.Streamer. Floats hold the integer samples, and their sums, exactly.
func (v *voice) Stream(samples [][2]float64) (count int, ok bool) {
	var chunk [chunkSamples][2]int32
	for count < len(samples) && v.sounding() {
		clear(chunk[:])
		for _, sum := range chunk[:v.addTo(chunk[:min(len(samples)-count, chunkSamples)])] {
			samples[count] = [2]float64{float64(sum[0]) / fullScale, float64(sum[1]) / fullScale}
			count++
		}
	}
	return count, count > 0
}

// Err implements beep.Streamer.
func (v *voice) Err() error { return nil }
