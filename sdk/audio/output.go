package audio

import (
	"io"

	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// An Output is somewhere to send samples. If it needs something exclusive, such as a port, it
// implements plugin.Device as well. If it is an io.Closer, it is closed when the plugin ends.
type Output interface {
	// Write gets one frame: 800 samples at 48 kHz, left and right in turn, valid until it returns.
	// The game waits for it. An error is one warning, and the game goes on without the output.
	Write(samples []int16) error
}

// NewPlugin returns a whole audio plugin, checkpoints included, that sends its samples to an Output.
// If it names the settings that it reads, any other gets a warning.
func NewPlugin(name string, open func(*plugin.Session) (Output, error), settings ...string) plugin.Plugin {
	return plugin.Plugin{Name: name, Settings: settings, Open: func(session *plugin.Session) (plugin.Handler, error) {
		output, err := open(session)
		if err != nil {
			return plugin.Handler{}, err
		}
		return Bind(&outputMixer{Mixer: NewMixer(session), output: output, volume: maxLevel}), nil
	}}
}

type outputMixer struct {
	*Mixer
	output  Output
	active  bool
	volume  int64
	paused  bool
	written []int16
	problem string
}

func (o *outputMixer) Heard() ([]byte, string) { return AppendSamples(nil, o.written), o.problem }

func (o *outputMixer) Pause(paused bool) { o.paused = paused }

func (o *outputMixer) MasterVolume(volume int64) { o.volume = o.level("volume", volume) }

func (o *outputMixer) Tick(frame int64, capture bool) []byte {
	if !o.active || o.paused {
		return o.Mixer.Tick(frame, capture)
	}
	samples := o.MixFrame()
	var captured []byte
	if capture {
		captured = o.encode(samples)
	}
	for i := 0; i < len(samples) && o.volume != maxLevel; i++ {
		samples[i] = int16(int64(samples[i]) * o.volume / maxLevel)
	}
	o.written = samples
	if err := o.output.Write(samples); err != nil {
		o.active, o.problem = false, err.Error()
		o.session.Odd("output", "the game goes on in silence: %v", err)
	}
	return captured
}

func (o *outputMixer) Activate() error {
	if device, is := o.output.(plugin.Device); is {
		if err := device.Activate(); err != nil {
			return err
		}
	}
	o.active = true
	return nil
}

func (o *outputMixer) Release() {
	o.active = false
	if device, is := o.output.(plugin.Device); is {
		device.Release()
	}
}

func (o *outputMixer) Close() error {
	if closer, is := o.output.(io.Closer); is {
		return closer.Close()
	}
	return nil
}
