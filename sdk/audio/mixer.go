package audio

import (
	"math"

	"github.com/prometeu-go/prometeu/sdk/plugin"
)

const fullScale = 1 << 15

// A Mixer implements Calls, exactly as the contract describes them, with no device.
type Mixer struct {
	session *plugin.Session
	sounds  map[int64]*Sound
	voices  [Voices]voice
	serial  uint64
	// busCuts is how far each bus is under its full volume.
	busCuts [2]int64

	fed        []byte // this frame's, if any
	window     []int16
	samples    [2 * FrameSamples]int16
	capture    []byte
	checkpoint []byte
}

// NewMixer returns a silent mixer, which warns through the session of each kind of odd argument.
func NewMixer(session *plugin.Session) *Mixer {
	m := &Mixer{session: session, sounds: map[int64]*Sound{}}
	for i := range m.voices {
		m.voices[i].mixer = m
	}
	return m
}

// PutAsset makes a sound resident. It keeps the payload, and decodes nothing yet.
func (m *Mixer) PutAsset(id int64, payload []byte) error {
	m.DropAsset(id)
	sound, err := DecodeSound(payload)
	if err == nil {
		m.sounds[id] = &sound
	}
	return err
}

// DropAsset forgets a sound, and stops the voices that play it.
func (m *Mixer) DropAsset(id int64) {
	if sound := m.sounds[id]; sound != nil {
		delete(m.sounds, id)
		m.forget(sound)
	}
}

func (m *Mixer) forget(sound *Sound) {
	for i := range m.voices {
		v := &m.voices[i]
		if v.sound == sound {
			v.note = note{serial: v.serial}
		}
		if v.opened == sound {
			v.opened, v.reader = nil, nil
		}
	}
}

func (m *Mixer) start(v *voice, n note) {
	m.serial++
	v.note, v.serial = n, m.serial
}

// Tick ends a frame. Without capture nothing is mixed or decoded: the voices only move on.
func (m *Mixer) Tick(_ int64, capture bool) []byte {
	if capture {
		return m.encode(m.MixFrame())
	}
	m.clearEndedTones()
	m.fed = m.fed[:0]
	for i := range m.voices {
		m.voices[i].skip(FrameSamples)
	}
	return nil
}

// MixFrame ends a frame, as Tick does, and returns its interleaved samples. The next call reuses them.
func (m *Mixer) MixFrame() []int16 {
	m.clearEndedTones()
	var sums [FrameSamples][2]int32
	m.addFed(&sums)
	for i := range m.voices {
		m.voices[i].addTo(sums[:])
	}
	for i, sum := range &sums {
		m.samples[2*i] = int16(min(max(sum[0], math.MinInt16), math.MaxInt16))
		m.samples[2*i+1] = int16(min(max(sum[1], math.MinInt16), math.MaxInt16))
	}
	return m.samples[:]
}

func (m *Mixer) encode(samples []int16) []byte {
	m.capture = AppendSamples(m.capture[:0], samples)
	return m.capture
}

// clearEndedTones silences the tones that the game didn't carry on in the frame after their end.
func (m *Mixer) clearEndedTones() {
	for i := range m.voices {
		if v := &m.voices[i]; !v.playing() {
			v.note = note{serial: v.serial}
		}
	}
}

// Pause does nothing, since a Mixer has no speaker.
func (m *Mixer) Pause(bool) {}
