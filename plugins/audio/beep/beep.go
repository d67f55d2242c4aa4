// Package beep is the audio plugin that plays through the machine's sound device: the SDK's speaker, as it is.
package beep

import (
	"github.com/prometeu-go/prometeu/sdk/audio/speaker"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// Plugin returns the plugin.
func Plugin() plugin.Plugin { return speaker.NewPlugin(speaker.Options{Name: "beep"}) }
