// Package beep is the audio plugin that plays through the machine's sound device.
//
// The device pulls from an audio.Live, whose voices beep mixes, on a goroutine of its own. Nothing
// that the game sees depends on the device: without one, or once it vanishes, there is one warning
// and the same frames.
package beep

import (
	"fmt"
	"strconv"
	"time"

	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

const (
	bufferSetting = "buffer_ms"
	// A command is heard after a little over twice this. Less risks gaps on a busy machine.
	defaultBuffer = 18 * time.Millisecond
)

// Plugin returns the plugin. A process can open it only once, as oto allows one device.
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
		buffer = time.Duration(milliseconds) * time.Millisecond
	}
	return audio.Bind(&speaker{Live: audio.NewLive(session), session: session, buffer: buffer, opened: make(chan struct{})}), nil
}
