package beep

import (
	"encoding/binary"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ebitengine/oto/v3"

	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

const (
	sampleBytes = 8 // two sides, in 32-bit floats
	// The game starts without the device if it takes longer than this to open.
	openPatience = 250 * time.Millisecond
)

// A speaker is a Live with a device.
type speaker struct {
	*audio.Live
	session *plugin.Session
	buffer  time.Duration

	start  sync.Once
	opened chan struct{}
	active atomic.Bool

	player  *oto.Player
	samples [][2]float64
}

// Activate never fails: a game without sound is better than none.
func (s *speaker) Activate() error {
	s.Rejoin()
	s.active.Store(true)
	s.start.Do(func() { go s.play() })
	select {
	case <-s.opened:
	case <-time.After(openPatience):
	}
	return nil
}

// Release falls silent. oto can't close its device, which is therefore held until the process ends.
func (s *speaker) Release() { s.active.Store(false) }

// play opens the device, and then watches it, since oto reports its loss only when asked.
func (s *speaker) play() {
	device, err := s.openDevice()
	if err != nil {
		s.session.Log.Warn("there is no sound device, so the game runs in silence; `prometeu doctor` says why")
		s.session.Log.Debug("opening the sound device", "error", err)
	}
	close(s.opened)
	if err != nil {
		return
	}
	for device.Err() == nil {
		time.Sleep(250 * time.Millisecond)
	}
	s.session.Log.Warn("the sound device is gone, so the game goes on in silence; `prometeu swap audio beep` tries again")
	s.session.Log.Debug("playing", "error", device.Err())
}

func (s *speaker) openDevice() (*oto.Context, error) {
	quietDriver()
	device, ready, err := oto.NewContext(&oto.NewContextOptions{
		SampleRate: audio.SampleRate, ChannelCount: 2, Format: oto.FormatFloat32LE, BufferSize: s.buffer})
	if err != nil {
		return nil, err
	}
	<-ready
	if err := device.Err(); err != nil {
		return nil, err
	}
	s.Rejoin()
	s.samples = make([][2]float64, s.buffer*audio.SampleRate/time.Second)
	s.player = device.NewPlayer(s)
	s.player.SetBufferSize(len(s.samples) * sampleBytes)
	s.player.Play()
	return device, nil
}

// Read tops up the player's buffer and no more. oto asks for a whole buffer whenever any of it is
// free, and all that waits there is heard late.
func (s *speaker) Read(out []byte) (int, error) {
	samples := s.samples[:max(len(out)-s.player.BufferedSize(), 0)/sampleBytes]
	if s.active.Load() {
		s.Stream(samples)
	} else {
		clear(samples)
	}
	for i, sample := range samples {
		binary.LittleEndian.PutUint32(out[i*sampleBytes:], math.Float32bits(float32(sample[0])))
		binary.LittleEndian.PutUint32(out[i*sampleBytes+4:], math.Float32bits(float32(sample[1])))
	}
	return len(samples) * sampleBytes, nil
}
