package speaker

import (
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/faiface/beep"

	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// The game starts without the device if it takes longer than this to open.
const openPatience = 250 * time.Millisecond

// A speaker is a Live with a device. Each system has its own type device, with openDevice and play.
type speaker struct {
	*audio.Live
	heard   beep.Streamer
	session *plugin.Session
	buffer  int // the least to keep queued, in samples

	start  sync.Once
	opened chan struct{}
	active atomic.Bool
	// listener, while it is set, is owed a copy of the device's next samples.
	listener atomic.Pointer[chan []int16]
}

// Activate never fails: a game without sound is better than none.
func (s *speaker) Activate() error {
	s.Rejoin()
	s.active.Store(true)
	s.start.Do(func() { go s.run() })
	select {
	case <-s.opened:
	case <-time.After(openPatience):
	}
	return nil
}

// Release falls silent. The device is held until the process ends.
func (s *speaker) Release() { s.active.Store(false) }

// run opens the device, and plays until that is lost.
func (s *speaker) run() {
	device, err := openDevice(s)
	if err != nil {
		s.session.Log.Warn("there is no sound device, so the game runs in silence; `prometeu doctor` says why")
		s.session.Log.Debug("opening the sound device", "error", err)
	}
	s.Rejoin()
	close(s.opened)
	if err != nil {
		return
	}
	err = device.play()
	s.session.Log.Warn("the sound device is gone, so the game goes on in silence; `prometeu swap audio beep` tries again")
	s.session.Log.Debug("playing", "error", err)
}

// fill gives the device its next samples.
func (s *speaker) fill(samples [][2]float64) {
	if s.active.Load() {
		s.heard.Stream(samples)
	} else {
		clear(samples)
	}
	if listener := s.listener.Load(); listener != nil && len(samples) > 0 && s.listener.CompareAndSwap(listener, nil) {
		var given []int16
		for _, sample := range samples {
			given = append(given, int16(sample[0]*math.MaxInt16), int16(sample[1]*math.MaxInt16))
		}
		*listener <- given
	}
}

// Heard listens for a quarter of a second of the device's time, since an effect may be late.
func (s *speaker) Heard() (samples []byte, problem string) {
	for heard := 0; heard < audio.SampleRate/4; {
		listener := make(chan []int16, 1)
		s.listener.Store(&listener)
		select {
		case given := <-listener:
			samples, heard = audio.AppendSamples(samples, given), heard+len(given)/2
		case <-time.After(openPatience):
			return samples, ""
		}
	}
	return samples, ""
}
