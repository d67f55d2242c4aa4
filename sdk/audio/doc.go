// Package audio is the audio domain: sixteen voices, mixed into 48 kHz stereo.
//
// A Mixer is the reference for the contract. Commands start and change its voices, and each tick
// advances them by a frame. It computes in integers, and a voice is only a few numbers, so every
// machine gives the same samples and any plugin can take over in mid-note.
//
// There are five ways to write a plugin:
//
//   - To change the sound, give NewFilter any beep effect.
//   - To play through the machine's own device, use the speaker package.
//   - To send the samples somewhere new, give NewPlugin an Output. It gets each frame's samples.
//   - To feed a device that has a clock of its own, bind a Live and let the device pull from it.
//   - To mix in your own way, implement Calls.
package audio

const (
	// SampleRate is the rate of the output, in samples a second.
	SampleRate = 48000
	// FrameSamples is how many samples each side has in a frame.
	FrameSamples = 800
	// Voices is how many sounds and tones can play at once.
	Voices = 16
)
