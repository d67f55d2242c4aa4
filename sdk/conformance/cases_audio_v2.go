package conformance

import (
	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// swapping plays some frames, with a swap each way and a crash among them.
func (m audioScript) swapping(frames int) {
	m.ticks(1)
	m.swapToReference()
	m.ticks(1)
	m.swapToSubject()
	m.crashInNextCall()
	m.ticks(frames - 2)
}

// audioCasesV2 are skipped for a plugin of the contract's first version.
func audioCasesV2() []testCase {
	cases := []testCase{
		audioCase("buses", "music cross-fades on its own bus, and each bus has a volume", func(m audioScript) {
			m.BusVolume(audio.BusEffects, 40)
			m.Play(stereoSound)
			m.ask(15, "music", wire.Int(stereoSound), wire.Int(2))
			m.swapping(4)
			m.BusVolume(audio.BusMusic, 150)
			m.ask(14, "music", wire.Int(monoSound), wire.Int(5))
			m.SetBus(0, audio.BusMusic)
			m.swapping(6)
			m.StopMusic(2)
			m.ticks(3)
			m.playing(14, false)
		}),
		audioCase("transport", "a voice can be paused, moved, asked where it is, and faded", func(m audioScript) {
			m.Play(stereoSound)
			m.PauseVoice(0)
			m.playing(0, false)
			m.SeekVoice(0, 0.1)
			m.swapping(3)
			m.Resume(0)
			m.Fade(0, 60, 4)
			m.swapping(3)
			m.call(m.contract.CallIndex("position"), wire.Int(0))
			m.FadeOut(0, 3)
			m.swapping(4)
		}),
		audioCase("loop-points", "a loop of the payload's, or of the game's, leaves the intro out", func(m audioScript) {
			marked, _ := audio.DecodeSound(testSound(32000, 1, 2000))
			marked.LoopStart, marked.LoopEnd = 700, 1500
			m.putAsset(spareSound, marked.Encode())
			m.PlayOn(spareSound, 0, fullVolume, centre, 1.1, true)
			m.swapping(7)
			m.SetLoop(0, 0.005, 0.02)
			m.swapping(4)
		}),
		audioCase("shapes", "a tone has an envelope, a duty, a slide and a vibrato", func(m audioScript) {
			m.Tone(0, audio.WaveSquare, 300, 5, fullVolume)
			m.Envelope(0, 1, 2, 100, 3)
			m.Duty(0, 50)
			m.swapping(3)
			m.Slide(0, 700, 3)
			m.Vibrato(0, 1.5, 20)
			m.swapping(6)
			m.playing(0, false)
		}),
		audioCase("tunes", "MML plays, loops, and is ignored if it has a mistake", func(m audioScript) {
			m.Tune(0, "T600 L16 @2 V100 [C D# E-.]2 R @ENV{1,1,90,1} @SLIDE{2} > G8&16 @VIB{50,30} K-3 A&B", true)
			m.Tune(1, "T400 @3 Q50 O6 C16 C16", false)
			m.Tune(0, "C D H", false)
			m.swapping(12)
			m.swapping(20)
			m.playing(1, false)
		}),
	}
	for i := range cases {
		cases[i].since = 2
	}
	return cases
}
