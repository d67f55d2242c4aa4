package audio

import (
	"sync"

	"github.com/faiface/beep"

	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// Spans of the speaker's time, in samples.
const (
	// A tone is held this long past its end until the game confirms that end. Otherwise a tone
	// that is started again on every frame would break up whenever a frame came late.
	toneGrace = SampleRate / 4
	// Further than this from the game's position, a sound is nudged back towards it.
	driftAllowed = SampleRate / 20
	// After this long without a frame the game isn't stalling but stopped, and the speaker waits.
	longestStall = SampleRate
)

// A Live is a Mixer with a second one beside it, for a device to pull from at its own pace.
//
// The first runs in frame time, and defines captures, Playing and checkpoints. The second runs in
// the device's time. At each tick it takes the notes that began, and the changes to the others,
// but keeps its own place in them: so it never waits for a frame, and plays on through a stall.
type Live struct {
	*Mixer

	lock       sync.Mutex // guards what follows, which the device's goroutine shares with the game's
	speaker    *Mixer
	held       [Voices]bool // whether the voice's tone has its grace
	feed       feed
	output     beep.Mixer
	volume     float64 // the player's own
	paused     bool
	sinceFrame int
}

// NewLive returns a silent Live. Bind it, and have the device call Stream.
func NewLive(session *plugin.Session) *Live {
	return &Live{Mixer: NewMixer(session), speaker: NewMixer(session), volume: 1}
}

// Stream implements beep.Streamer. It never ends or waits, and may be called from any goroutine.
func (l *Live) Stream(samples [][2]float64) (count int, ok bool) {
	l.lock.Lock()
	defer l.lock.Unlock()
	if l.sinceFrame > longestStall {
		l.silence()
	} else {
		l.sinceFrame += len(samples)
	}
	l.output.Clear()
	l.output.Add(&l.feed)
	for i := range l.speaker.voices {
		if v := &l.speaker.voices[i]; v.sounding() && !l.paused {
			l.output.Add(v)
		}
	}
	l.output.Stream(samples)
	const highest = (fullScale - 1.0) / fullScale
	for i, sample := range samples {
		samples[i] = [2]float64{min(max(sample[0], -1), highest) * l.volume, min(max(sample[1], -1), highest) * l.volume}
	}
	return len(samples), true
}

// Err implements beep.Streamer.
func (l *Live) Err() error { return nil }

// Rejoin has the speaker start afresh from the game's next frame. Call it as a device starts to pull.
func (l *Live) Rejoin() {
	l.lock.Lock()
	defer l.lock.Unlock()
	l.silence()
}

func (l *Live) silence() {
	l.feed = feed{pull: l.feed.pull}
	for i := range l.speaker.voices {
		l.speaker.voices[i].note, l.held[i] = note{}, false
	}
}

// Tick hands the frame's commands to the speaker, and ends the frame.
func (l *Live) Tick(frame int64, capture bool) []byte {
	l.lock.Lock()
	if l.sinceFrame = 0; len(l.fed) > 0 && !l.paused {
		l.feed.add(l.fed)
	}
	l.speaker.busCuts = l.busCuts
	for i := range l.voices {
		l.follow(i)
	}
	l.lock.Unlock()
	return l.Mixer.Tick(frame, capture)
}

func (l *Live) follow(number int) {
	game, heard := &l.voices[number], &l.speaker.voices[number]
	isNew := heard.serial != game.serial
	// A voice that the speaker has finished is not heard again for a change of its volume.
	isEdited := game.kind != silent && (heard.seeks != game.seeks || heard.edits != game.edits && heard.playing())
	switch {
	case isNew || isEdited:
		next := game.note
		if l.held[number] = isTone(&next) && next.playing(); l.held[number] {
			next.remaining += toneGrace
		}
		if heard.playing() && (isNew && heard.kind == tonal && next.kind == tonal || !isNew && heard.seeks == game.seeks) {
			next.keepPlace(&heard.note, isNew)
		}
		heard.note, heard.trim = next, 0
	case game.playing():
		heard.pan, heard.pitch = game.pan, game.pitch
		if heard.kind == sampled {
			heard.trim = trimTowards(game, heard.position)
		}
	case l.held[number]:
		heard.remaining, l.held[number] = heard.remaining-min(heard.remaining, toneGrace), false
	}
}

// keepPlace has a note go on from where the speaker is, so that nothing clicks.
func (n *note) keepPlace(heard *note, isNew bool) {
	if !isNew && n.tune != nil {
		n.time, n.phase, n.remaining = heard.time, heard.phase, heard.remaining
	}
	if isNew && n.tune != nil {
		return
	}
	if n.position = heard.position; n.kind == sampled {
		n.wrap()
	}
}

// trimTowards says whether a position should slow down or speed up to meet the game's.
func trimTowards(game *voice, position uint64) int64 {
	lead, allowed := int64(position-game.position), int64(driftAllowed*game.step())
	if length := int64(game.end()) - game.loopStart<<fractionBits; game.loop {
		lead = (lead+length/2+length)%length - length/2
	}
	switch {
	case lead > allowed:
		return -1
	case lead < -allowed:
		return 1
	}
	return 0
}

// Pause holds the speaker, or has it go on from where the game is.
func (l *Live) Pause(paused bool) {
	l.lock.Lock()
	defer l.lock.Unlock()
	if l.paused && !paused {
		l.silence()
	}
	l.paused = paused
}

// MasterVolume scales what the device is given.
func (l *Live) MasterVolume(volume int64) {
	l.lock.Lock()
	defer l.lock.Unlock()
	l.volume = float64(l.level("volume", volume)) / maxLevel
}

// Restore replaces the voices, in both clocks.
func (l *Live) Restore(checkpoint []byte) error {
	l.Rejoin()
	return l.Mixer.Restore(checkpoint)
}

// PutAsset makes a sound resident.
func (l *Live) PutAsset(id int64, payload []byte) error {
	l.DropAsset(id)
	return l.Mixer.PutAsset(id, payload)
}

// DropAsset forgets a sound. Once it returns, the device no longer reads the payload.
func (l *Live) DropAsset(id int64) {
	if sound := l.sounds[id]; sound != nil {
		l.lock.Lock()
		defer l.lock.Unlock()
		l.Mixer.DropAsset(id)
		l.speaker.forget(sound)
	}
}
