// Package headless is the audio plugin with no speaker. It mixes only the frames that are captured.
package headless

import (
	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// Plugin returns the plugin.
func Plugin() plugin.Plugin {
	return plugin.Plugin{Name: "headless", Settings: []string{}, Open: func(session *plugin.Session) (plugin.Handler, error) {
		return audio.Bind(audio.NewMixer(session)), nil
	}}
}
