package audio

import (
	"math"
	"strings"
)

// This file has the commands that change what a voice is playing, beyond its volume, pan and pitch.

const (
	maxShapeFrames      = 60 * 60 * 10
	maxVibratoSemitones = 12
	maxVibratoHertz     = 60
)

// edit gives a voice's note to change, if it is of a kind that the call is for.
func (m *Mixer) edit(number int64, call string, isFor func(*note) bool) *voice {
	v := m.voice(number)
	if v == nil || !v.playing() {
		return nil
	}
	if isFor != nil && !isFor(&v.note) {
		m.session.Odd(call, "%s is ignored: it isn't for what voice %d is playing", call, number)
		return nil
	}
	v.edits++
	return v
}

func isSound(n *note) bool { return n.kind == sampled }
func isTone(n *note) bool  { return n.kind == tonal && n.tune == nil }

func (m *Mixer) frames(frames int64) int64 {
	return int64(m.clamp("frames", float64(frames), maxShapeFrames))
}

// clamp gives a number from 0 to a limit. NaN is 0.
func (m *Mixer) clamp(name string, number, most float64) float64 {
	clamped := min(max(number, 0), most)
	if math.IsNaN(number) {
		clamped = 0
	}
	if clamped != number {
		m.session.Odd(name, "%s %g is clamped to %g", name, number, clamped)
	}
	return clamped
}

func (m *Mixer) isBus(bus Bus) bool {
	if bus != BusEffects && bus != BusMusic {
		m.session.Odd("bus", "there is no bus %d", int64(bus))
	}
	return bus == BusEffects || bus == BusMusic
}

// BusVolume scales all the voices on a bus.
func (m *Mixer) BusVolume(bus Bus, volume int64) {
	if m.isBus(bus) {
		m.busCuts[bus] = maxLevel - m.level("volume", volume)
	}
}

// SetBus moves what a voice is playing to a bus.
func (m *Mixer) SetBus(voice int64, bus Bus) {
	if v := m.edit(voice, "set_bus", nil); v != nil && m.isBus(bus) {
		v.bus = bus
	}
}

// PauseVoice holds a voice where it is.
func (m *Mixer) PauseVoice(voice int64) {
	if v := m.edit(voice, "pause", nil); v != nil {
		v.paused = true
	}
}

// Resume has a paused voice go on.
func (m *Mixer) Resume(voice int64) {
	if v := m.edit(voice, "resume", nil); v != nil {
		v.paused = false
	}
}

// Position gives a voice's place in its sound or tune, in seconds.
func (m *Mixer) Position(voice int64) float64 {
	switch v := m.voice(voice); {
	case v != nil && v.kind == sampled:
		return float64(v.position>>fractionBits) / float64(v.sound.Rate)
	case v != nil && v.playing() && v.tune != nil:
		return float64(v.time) / secondSteps
	}
	return 0
}

// samplesIn gives the sample of a voice's sound that is nearest to a time.
func (m *Mixer) samplesIn(v *voice, seconds float64) int64 {
	return int64(math.Round(m.clamp("seconds", seconds, maxLength) * float64(v.sound.Rate)))
}

// SeekVoice moves a voice to a place in its sound or tune. Past the end it wraps, if it loops, and otherwise stops.
func (m *Mixer) SeekVoice(voice int64, seconds float64) {
	v := m.edit(voice, "seek", func(n *note) bool { return !isTone(n) })
	if v == nil {
		return
	}
	if v.seeks++; v.kind == sampled {
		sample := m.samplesIn(v, seconds)
		if start, end := v.loopPoints(); v.loop && sample >= end {
			sample = start + (sample-start)%(end-start)
		}
		v.position = uint64(min(sample, int64(v.sound.Length))) << fractionBits
		if v.wrap(); !v.playing() {
			m.start(v, note{})
		}
	} else if v.time = int64(math.Round(m.clamp("seconds", seconds, maxLength) * secondSteps)); v.loop {
		v.time %= v.tune.length
	} else if v.remaining = uint64(max(v.tune.length-v.time, 0)) * controlSamples; v.remaining == 0 {
		m.start(v, note{})
	}
}

// SetLoop has a voice repeat a part of its sound. An end that isn't after the start is the sound's end.
func (m *Mixer) SetLoop(voice int64, start, end float64) {
	if v := m.edit(voice, "set_loop", isSound); v != nil {
		length := int64(v.sound.Length)
		v.loop, v.loopStart, v.loopEnd = true, min(m.samplesIn(v, start), length-1), min(m.samplesIn(v, end), length)
		if v.loopEnd <= v.loopStart {
			v.loopEnd = length
		}
		v.wrap()
	}
}

// Fade moves a voice's volume evenly to another.
func (m *Mixer) Fade(voice, volume, frames int64) {
	if v := m.edit(voice, "fade", nil); v != nil {
		steps := m.frames(frames) * frameSteps
		from := v.fade.value(v.volume << levelBits)
		if v.setVolume(m.level("volume", volume)); steps > 0 {
			v.fade = ramp{from, steps, steps}
		}
	}
}

// FadeOut fades a voice to silence, and stops it.
func (m *Mixer) FadeOut(voice, frames int64) {
	m.Fade(voice, 0, frames)
	if v := m.voice(voice); v != nil && v.fade.left > 0 && !v.paused {
		v.stopsAfterFade = true
	} else if v != nil {
		m.start(v, note{})
	}
}

// StopMusic fades out every voice on the music bus.
func (m *Mixer) StopMusic(frames int64) {
	for number := range m.voices {
		if v := &m.voices[number]; v.playing() && v.bus == BusMusic {
			m.FadeOut(int64(number), frames)
		}
	}
}

// Music cross-fades from whatever is on the music bus to a looping sound, and gives its voice, or -1.
func (m *Mixer) Music(sound, frames int64) int64 {
	if m.sounds[sound] == nil {
		m.session.Odd("asset", "asset %d is not played: it isn't a resident sound", sound)
		return -1
	}
	m.StopMusic(frames)
	number := m.chooseVoice(Voices-1, -1)
	if number >= 0 {
		m.PlayOn(sound, number, 0, centre, 1, true)
		m.SetBus(number, BusMusic)
		m.Fade(number, maxLevel, frames)
	}
	return number
}

// shape gives a voice's tone to change.
func (m *Mixer) shape(voice int64, call string) *voice {
	v := m.edit(voice, call, isTone)
	if v != nil {
		v.isShaped = true
	}
	return v
}

func (t *timbre) setEnvelope(attack, decay, sustain, release int64) {
	t.attack, t.decay, t.sag, t.release = attack*frameSteps, decay*frameSteps, maxLevel-sustain, release*frameSteps
}

func (t *timbre) setVibrato(semitones, hertz float64) {
	const semitone = 3786 // ln(2) / 12, in 65,536ths
	t.vibratoDepth, t.vibratoRate = int64(semitones*semitone), int64(hertz*65536/secondSteps)
}

// Envelope gives a voice's tone a rise and a fall. The release follows the tone's own frames.
func (m *Mixer) Envelope(voice, attack, decay, sustain, release int64) {
	if v := m.shape(voice, "envelope"); v != nil {
		if v.tone.gate == 0 {
			v.tone.gate = v.time + int64(v.remaining/controlSamples)
		}
		v.tone.setEnvelope(m.frames(attack), m.frames(decay), m.level("sustain", sustain), m.frames(release))
		v.remaining = uint64(min(max(v.tone.gate+v.tone.release-v.time, 0), maxToneFrames*frameSteps)) * controlSamples
	}
}

// Duty sets for how many 256ths of its cycle a square tone is high.
func (m *Mixer) Duty(voice, duty int64) {
	if v := m.shape(voice, "duty"); v != nil {
		v.tone.duty = m.level("duty", duty) - evenDuty
	}
}

// Slide moves a voice's tone evenly to another frequency.
func (m *Mixer) Slide(voice int64, hz float64, frames int64) {
	if v := m.shape(voice, "slide"); v != nil {
		tone := &v.tone
		tone.glideFrom = tone.baseAt(v.time)
		tone.base, tone.glideStart, tone.glide = baseOf(m.clamp("hz", hz, maxHertz)), v.time, m.frames(frames)*frameSteps
	}
}

// Vibrato swings a voice's tone around its frequency.
func (m *Mixer) Vibrato(voice int64, semitones, hz float64) {
	if v := m.shape(voice, "vibrato"); v != nil {
		v.tone.setVibrato(m.clamp("semitones", semitones, maxVibratoSemitones), m.clamp("hz", hz, maxVibratoHertz))
	}
}

// Tune plays MML on a voice. One that loops is on the music bus.
func (m *Mixer) Tune(voice int64, mml string, loop bool) {
	v := m.voice(voice)
	if v == nil {
		return
	}
	read, err := readTune(strings.Clone(mml))
	if err != nil {
		m.session.Odd("tune", "a tune is not played: %v", err)
		return
	}
	next := note{kind: tonal, tune: read, isShaped: true, loop: loop, volume: maxLevel, pan: centre, pitch: unitPitch,
		remaining: uint64(read.length) * controlSamples}
	if loop {
		next.bus, next.remaining = BusMusic, maxToneFrames*FrameSamples
	}
	m.start(v, next)
}
