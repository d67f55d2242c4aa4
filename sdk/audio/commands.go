package audio

import "math"

const (
	pitchRange    = 16
	maxHertz      = SampleRate / 2
	maxToneFrames = 1 << 31
)

// Play plays a sound once, on the lowest free voice, else the oldest that isn't looping.
func (m *Mixer) Play(sound int64) {
	if chosen := m.chooseVoice(0, 1); chosen >= 0 {
		m.PlayOn(sound, chosen, maxLevel, centre, 1, false)
	}
}

// chooseVoice gives the first free voice in a direction, else the oldest that isn't looping, else -1.
func (m *Mixer) chooseVoice(first, direction int64) int64 {
	chosen := int64(-1)
	for number := first; 0 <= number && number < Voices; number += direction {
		v := &m.voices[number]
		if !v.playing() {
			return number
		}
		if !v.loop && (chosen < 0 || v.serial < m.voices[chosen].serial) {
			chosen = number
		}
	}
	if chosen < 0 {
		m.session.Odd("no voice", "a sound is not played: all %d voices are looping", Voices)
	}
	return chosen
}

// PlayOn plays a sound on a voice, from its start.
func (m *Mixer) PlayOn(sound, voice, volume, pan int64, pitch float64, loop bool) {
	v, resident := m.voice(voice), m.sounds[sound]
	if resident == nil {
		m.session.Odd("asset", "asset %d is not played: it isn't a resident sound", sound)
	} else if v != nil {
		m.start(v, note{kind: sampled, asset: sound, sound: resident, loop: loop,
			volume: m.level("volume", volume), pan: m.level("pan", pan), pitch: m.pitch(pitch)})
		if loop {
			v.loopStart, v.loopEnd = int64(resident.LoopStart), int64(resident.LoopEnd)
		}
	}
}

// Tone plays a wave on a voice, carrying on the phase of any tone that it holds.
func (m *Mixer) Tone(voice int64, wave Wave, hz float64, frames, volume int64) {
	v := m.voice(voice)
	if v == nil {
		return
	}
	if wave < 0 || wave > WaveNoise {
		m.session.Odd("wave", "a tone is not played: there is no wave %d", int64(wave))
		return
	}
	if hz != 0 && !(1 <= hz && hz <= maxHertz) || frames < 0 || frames > maxToneFrames {
		m.session.Odd("tone", "a tone of %g Hz for %d frames is out of range: it is clamped, or stops the voice", hz, frames)
	}
	if !(hz >= 1) || frames < 1 {
		m.start(v, note{})
		return
	}
	tone := note{kind: tonal, volume: m.level("volume", volume), pan: centre, pitch: unitPitch,
		tone:      event{wave: wave, base: baseOf(min(hz, maxHertz))},
		remaining: uint64(min(frames, maxToneFrames)) * FrameSamples}
	if v.kind == tonal {
		tone.position, tone.pan = v.position, v.pan
	}
	m.start(v, tone)
}

// Stop silences a voice.
func (m *Mixer) Stop(voice int64) {
	if v := m.voice(voice); v != nil {
		m.start(v, note{})
	}
}

// SetVolume sets the volume of what a voice is playing.
func (m *Mixer) SetVolume(voice, volume int64) {
	if v := m.voice(voice); v != nil {
		v.setVolume(m.level("volume", volume))
		v.edits++
	}
}

// SetPan sets the pan of what a voice is playing.
func (m *Mixer) SetPan(voice, pan int64) {
	if v := m.voice(voice); v != nil {
		v.pan = m.level("pan", pan)
	}
}

// SetPitch sets the pitch of what a voice is playing.
func (m *Mixer) SetPitch(voice int64, pitch float64) {
	if v := m.voice(voice); v != nil {
		v.pitch = m.pitch(pitch)
	}
}

// Playing reports whether a voice will sound at this frame's first sample.
func (m *Mixer) Playing(voice int64) bool {
	v := m.voice(voice)
	return v != nil && v.sounding()
}

func (m *Mixer) voice(number int64) *voice {
	if number < 0 || number >= Voices {
		m.session.Odd("voice", "voice %d is ignored: voices run from 0 to %d", number, Voices-1)
		return nil
	}
	return &m.voices[number]
}

func (m *Mixer) level(name string, level int64) int64 {
	clamped := min(max(level, 0), maxLevel)
	if clamped != level {
		m.session.Odd(name, "%s %d is clamped to %d", name, level, clamped)
	}
	return clamped
}

func (m *Mixer) pitch(pitch float64) uint64 {
	clamped := min(max(pitch, 1.0/pitchRange), pitchRange)
	if math.IsNaN(pitch) {
		clamped = 1
	}
	if clamped != pitch {
		m.session.Odd("pitch", "pitch %g is clamped to %g", pitch, clamped)
	}
	return uint64(clamped * unitPitch)
}
