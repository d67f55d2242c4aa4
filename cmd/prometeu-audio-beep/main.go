// Prometeu-audio-beep is the audio plugin for the machine's sound device.
// It is apart from the prometeu command because it needs cgo and ALSA.
package main

import (
	"github.com/prometeu-go/prometeu/plugins/audio/beep"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

func main() { plugin.Serve(beep.Plugin()) }
