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

	wave      Wave
	base      uint64 // the step at pitch 1
	remaining uint64
}

func (n *note) playing() bool { return n.kind == sampled || n.kind == tonal && n.remaining > 0 }

func (n *note) end() uint64 { return uint64(n.sound.Length) << fractionBits }

func (n *note) gains() (left, right int64) {
	left = n.volume * min(maxLevel-n.pan, maxLevel-centre) << gainBits / (maxLevel * (maxLevel - centre))
	right = n.volume * min(n.pan, centre) << gainBits / (maxLevel * centre)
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
		return min(v.base*v.pitch>>pitchBits, 1<<(fractionBits-1))
	}
	// Rounding up makes a second of sound last exactly 60 frames.
	step := int64((uint64(v.sound.Rate)*v.pitch<<(fractionBits-pitchBits) + SampleRate - 1) / SampleRate)
	return uint64(step + step/512*v.trim)
}

// within returns for how many of the next samples the voice plays.
func (v *voice) within(samples int) int {
	switch {
	case v.kind == tonal:
		return int(min(uint64(samples), v.remaining))
	case v.kind == silent:
		return 0
	case v.loop:
		return samples
	}
	return int(min(uint64(samples), (v.end()-v.position-1)/v.step()+1))
}

func (v *voice) advance(samples int) {
	if samples = v.within(samples); samples == 0 {
		return
	}
	v.position += uint64(samples) * v.step()
	switch {
	case v.kind == tonal:
		v.remaining -= uint64(samples)
	case v.loop:
		v.position %= v.end()
	case v.position >= v.end():
		v.note = note{serial: v.serial}
	}
}

// addTo adds the voice's next samples, at most a chunk, to sums. It returns how many it played.
func (v *voice) addTo(sums [][2]int32) int {
	sums = sums[:v.within(len(sums))]
	switch {
	case len(sums) == 0 || v.volume == 0:
	case v.kind == tonal:
		v.addTone(sums)
	default:
		v.addSound(sums)
	}
	v.advance(len(sums))
	return len(sums)
}

// Stream implements beep.Streamer. Floats hold the integer samples, and their sums, exactly.
func (v *voice) Stream(samples [][2]float64) (count int, ok bool) {
	var chunk [chunkSamples][2]int32
	for count < len(samples) && v.playing() {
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
