// Tap is a display or a speaker that writes down what reaches it: a line with the first pixel of each frame, or the samples.
// It is a speaker if its file's name says "audio". It uses only what the released SDK had.
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

type tap struct{ *os.File }

func open(settings map[string]string) (tap, error) {
	file, err := os.OpenFile(settings["out"], os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	return tap{file}, err
}

func (t tap) Show(frame *gfx.Frame) error {
	_, err := fmt.Fprintf(t.File, "%04X\n", uint16(frame[0]))
	return err
}

func (t tap) Write(samples []int16) error {
	_, err := t.File.Write(audio.AppendSamples(nil, samples))
	return err
}

func main() {
	if strings.Contains(filepath.Base(os.Args[0]), "audio") {
		plugin.Serve(audio.NewPlugin("tap", func(session *plugin.Session) (audio.Output, error) { return open(session.Settings) }))
		return
	}
	plugin.Serve(gfx.NewPlugin("tap", func(console *gfx.Console) (gfx.Display, error) {
		if console.Settings["press"] != "" {
			console.Pad(0, gfx.ButtonA)
		}
		return open(console.Settings)
	}, "out", "press"))
}
