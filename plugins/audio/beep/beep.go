// Package beep is the audio plugin that plays through the machine's sound device.
//
// The device pulls from an audio.Live, whose voices beep mixes, on a goroutine of its own. Nothing
// that the game sees depends on the device: without one, or once it vanishes, there is one warning
// and the same frames.
//
// On Linux the device is ALSA's, called directly, since oto hides how much a device asks for. Elsewhere it is oto's.
package beep

import (
	"fmt"
	"strconv"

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

// Plugin returns the plugin. A process can open it only once, as it holds its device to the end.
func Plugin() plugin.Plugin {
	return plugin.Plugin{Name: "beep", Settings: []string{bufferSetting}, Open: open}
}

func open(session *plugin.Session) (plugin.Handler, error) {
	buffer := defaultBuffer
	if text, given := session.Settings[bufferSetting]; given {
		milliseconds, err := strconv.Atoi(text)
		if err != nil || milliseconds < 4 || milliseconds > 250 {
			return plugin.Handler{}, fmt.Errorf("%s is %q; it takes a number from 4 to 250", bufferSetting, text)
		}
		buffer = milliseconds * millisecond
	}
	return audio.Bind(&speaker{Live: audio.NewLive(session), session: session, buffer: buffer, opened: make(chan struct{})}), nil
}
