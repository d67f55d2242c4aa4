//go:build !linux

package speaker

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/ebitengine/oto/v3"

	"github.com/prometeu-go/prometeu/sdk/audio"
)

const sampleBytes = 8 // two sides, in 32-bit floats

// A device is the system's, through oto. That takes a whole period at a time from a player's buffer, fills
// what is missing with zeros, and doesn't say how long a period is. So the buffer grows whenever it is found empty.
type device struct {
	speaker *speaker
	context *oto.Context
	player  *oto.Player

	// These belong to Read.
	samples [][2]float64 // as long as the player's buffer
	started bool
}

func openDevice(s *speaker) (*device, error) {
	context, ready, err := oto.NewContext(&oto.NewContextOptions{SampleRate: audio.SampleRate, ChannelCount: 2,
		Format: oto.FormatFloat32LE, BufferSize: time.Duration(s.buffer) * time.Second / audio.SampleRate})
	if err != nil {
		return nil, err
	}
	<-ready
	return &device{speaker: s, context: context, samples: make([][2]float64, s.buffer)}, context.Err()
}

// play watches the device, since oto reports its loss only when asked.
func (d *device) play() error {
	d.player = d.context.NewPlayer(d)
	d.player.SetBufferSize(len(d.samples) * sampleBytes)
	d.player.Play()
	for d.context.Err() == nil {
		time.Sleep(250 * time.Millisecond)
	}
	return d.context.Err()
}

// Read tops up the player's buffer and no more. oto asks for a whole buffer whenever any of it is
// free, and all that waits there is heard late.
func (d *device) Read(out []byte) (int, error) {
	queued := d.player.BufferedSize()
	samples := d.samples[:min(max(len(out)-queued, 0)/sampleBytes, len(d.samples))]
	d.speaker.fill(samples)
	for i, sample := range samples {
		binary.LittleEndian.PutUint32(out[i*sampleBytes:], math.Float32bits(float32(sample[0])))
		binary.LittleEndian.PutUint32(out[i*sampleBytes+4:], math.Float32bits(float32(sample[1])))
	}
	if d.started && queued == 0 {
		d.samples = make([][2]float64, largerBuffer(len(d.samples)))
		d.player.SetBufferSize(len(d.samples) * sampleBytes)
	}
	d.started = true
	return len(samples) * sampleBytes, nil
}
