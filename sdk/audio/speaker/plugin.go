// Package speaker is an audio plugin that plays through the machine's sound device. The built-in beep plugin is
// this package as it is. Give it an effect, and it is a plugin of your own. It needs the sound grant, and on Linux cgo.
//
// The device pulls from an audio.Live, whose voices beep mixes, on a goroutine of its own. Nothing
// that the game sees depends on the device: without one, or once it vanishes, there is one warning
// and the same frames.
//
// On Linux the device is ALSA's, called directly, since oto hides how much a device asks for. Elsewhere it is oto's.
package speaker

import (
	"fmt"
	"strconv"

	"github.com/faiface/beep"

	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

const (
	bufferSetting = "buffer_ms"
	millisecond   = audio.SampleRate / 1000
	// A command is heard after about this many samples. Fewer risk gaps on a busy machine.
	defaultBuffer = 26 * millisecond
)

// largerBuffer is the size to try when a device takes more than a whole buffer at once. Periods are
// mostly powers of two, and a quarter more leaves room for resampling. It stops at the longest period in use.
func largerBuffer(size int) int {
	for period := 256; period <= 8192; period *= 2 {
		if larger := period + period/4; larger > size+size/8 {
			return larger
		}
	}
	return size
}

// Options says what is special about a speaker plugin.
type Options struct {
	Name string
	// Effect, if set, is given the game's sound and returns what the device plays. It is streamed on the device's goroutine.
	Effect func(session *plugin.Session, sound beep.Streamer) (beep.Streamer, error)
	// Settings lists the keys that Effect reads.
	Settings []string
}

// NewPlugin returns the plugin. A process can open it only once, as it holds its device to the end.
func NewPlugin(options Options) plugin.Plugin {
	return plugin.Plugin{Name: options.Name, Settings: append([]string{bufferSetting}, options.Settings...), Open: options.open}
}

func (o Options) open(session *plugin.Session) (plugin.Handler, error) {
	buffer := defaultBuffer
	if text, given := session.Settings[bufferSetting]; given {
		milliseconds, err := strconv.Atoi(text)
		if err != nil || milliseconds < 4 || milliseconds > 250 {
			return plugin.Handler{}, fmt.Errorf("%s is %q; it takes a number from 4 to 250", bufferSetting, text)
		}
		buffer = milliseconds * millisecond
	}
	s := &speaker{Live: audio.NewLive(session), session: session, buffer: buffer, opened: make(chan struct{})}
	if s.heard = s.Live; o.Effect != nil {
		effect, err := o.Effect(session, s.Live)
		if err != nil {
			return plugin.Handler{}, err
		}
		s.heard = beep.Seq(effect, beep.Silence(-1))
	}
	return audio.Bind(s), nil
}
