package conformance

import "github.com/prometeu-go/prometeu/sdk/audio"

func audioStateCases() []testCase {
	return []testCase{
		audioCase("pause", "pause changes no capture", func(m audioScript) {
			m.PlayOn(stereoSound, 0, 2, centre, 1, true)
			for _, paused := range []bool{false, true, true, false} {
				m.Pause(paused)
				m.tick()
			}
		}),
		audioCase("checkpoint-to-reference", "its checkpoint lets the reference plugin go on in mid-note", func(m audioScript) {
			m.startVoices()
			m.swapToReference()
			m.playOn()
		}),
		audioCase("checkpoint-from-reference", "it goes on in mid-note from the reference plugin's checkpoint", func(m audioScript) {
			m.swapToReference()
			m.startVoices()
			m.swapToSubject()
			m.playOn()
		}),
		audioCase("restore-while-active", "a restore replaces all of the voices, and the empty checkpoint silences them",
			func(m audioScript) {
				m.startVoices()
				earlier := m.checkpoint()
				m.Tone(12, audio.WaveSaw, 300, 100, fullVolume)
				m.ticks(2)
				for _, checkpoint := range [][]byte{earlier, nil} {
					m.restore(checkpoint)
					m.ticks(2)
				}
				m.dropAsset(stereoSound)
				m.restore(earlier)
				m.playing(9, false)
				m.tick()
			}),
		audioCase("crash-in-mid-frame", "the frame in which it crashed is mixed again, to the same samples", func(m audioScript) {
			m.startVoices()
			m.Play(slowSound)
			m.playing(0, true)
			m.SetPitch(9, 2)
			m.crashInNextCall()
			m.tick()
			m.playOn()
		}),
	}
}

// startVoices leaves every field of a checkpoint in use, and the voices' ages unlike their numbers.
func (m audioScript) startVoices() {
	m.PlayOn(stereoSound, 9, 200, 60, 0.83, false)
	m.PlayOn(monoSound, 4, 120, 220, 1.21, true)
	m.Tone(2, audio.WaveTriangle, 331, 5, 150)
	m.SetPan(2, 90)
	m.SetPitch(2, 1.5)
	m.Tone(7, audio.WaveSine, 123, 2, 170)
	m.ticks(2)
}

// playOn brings out each of those fields.
func (m audioScript) playOn() {
	m.Pause(true)
	m.Tone(7, audio.WaveSine, 123, 60, 170)
	m.ticks(4)
	for range voiceCount - 2 {
		m.Play(stereoSound)
	}
	for voice := range int64(voiceCount) {
		if voice != 9 && voice != 7 {
			m.SetVolume(voice, 0)
		}
	}
	m.tick()
}
