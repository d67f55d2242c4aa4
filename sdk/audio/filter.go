package audio

import (
	"math"

	"github.com/faiface/beep"

	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// frameSize is that of a capture, in bytes.
const frameSize = FrameSamples * 4

// NewFilter makes a plugin for --filter out of any beep effect. open is given the game's sound, at SampleRate, and
// returns what is heard. The settings are the keys that it reads.
//
// The effect is asked for one frame at a time. If it reads ahead, it finds silence once, and is then that much late.
func NewFilter(name string, open func(session *plugin.Session, sound beep.Streamer) (beep.Streamer, error), settings ...string) plugin.Plugin {
	return plugin.Plugin{Name: name, Settings: append([]string{}, settings...), Open: func(session *plugin.Session) (plugin.Handler, error) {
		source := new(queue)
		effect, err := open(session, source)
		// Behind an effect that ends, or gives less than it is asked for, there is silence.
		effect = beep.Seq(effect, beep.Silence(-1))
		samples, output := make([][2]float64, FrameSamples), make([]byte, 0, frameSize)
		return plugin.BindFilter("audio", frameSize, func(input []byte) []byte {
			source.push(input, FrameSamples)
			source.dropBeyond(SampleRate)
			effect.Stream(samples)
			output = output[:0]
			for _, sample := range samples {
				output = le.AppendUint16(le.AppendUint16(output, quantize(sample[0])), quantize(sample[1]))
			}
			return output
		}), err
	}}
}

func quantize(level float64) uint16 {
	if math.IsNaN(level) {
		return 0
	}
	return uint16(int16(math.RoundToEven(min(max(level*fullScale, math.MinInt16), math.MaxInt16))))
}
