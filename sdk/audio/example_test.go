package audio_test

import (
	"fmt"
	"log"
	"slices"

	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A meter prints how loud each frame is.
type meter struct{}

func (meter) Write(samples []int16) error {
	_, err := fmt.Println("peak", slices.Max(samples))
	return err
}

// This is a whole plugin. Its main function would be plugin.Serve(meterPlugin).
func ExampleNewPlugin() {
	meterPlugin := audio.NewPlugin("meter", func(*plugin.Session) (audio.Output, error) { return meter{}, nil })

	// The rest stands in for a console, with a game that plays a tone for two frames.
	console := wire.NewClient(plugin.Pipe(meterPlugin), audio.Contract())
	defer console.Conn.Close()
	if err := console.Greet(wire.Setup{}); err != nil {
		log.Fatal(err)
	}
	if _, err := console.Do(&wire.Request{Op: wire.OpActivate}); err != nil {
		log.Fatal(err)
	}
	var commands audio.Batch
	commands.Tone(0, audio.WaveSquare, 440, 2, 255)
	for frame := range int64(3) {
		if _, err := console.Query(commands, "tick", wire.Int(frame), wire.Bool(false)); err != nil {
			log.Fatal(err)
		}
		commands = nil
	}
	// Output:
	// peak 8192
	// peak 8192
	// peak 0
}

// A checkpoint carries a voice, in mid-note, from one mixer to another.
func ExampleMixer_Checkpoint() {
	first, second := audio.NewMixer(&plugin.Session{}), audio.NewMixer(&plugin.Session{})
	first.Tone(0, audio.WaveSine, 440, 60, 255)
	first.MixFrame()
	if err := second.Restore(first.Checkpoint()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(first.MixFrame()[:4])
	fmt.Println(second.MixFrame()[:4])
	// Output:
	// [7095 7095 6847 6847]
	// [7095 7095 6847 6847]
}

// A device pulls from a Live whenever it needs samples, whether or not a frame has come.
func ExampleLive() {
	live := audio.NewLive(&plugin.Session{}) // a plugin's Open returns audio.Bind(live)
	live.Tone(0, audio.WaveSquare, 440, 60, 255)
	live.Tick(0, false)

	tenthOfASecond := make([][2]float64, audio.SampleRate/10)
	live.Stream(tenthOfASecond)
	fmt.Println(tenthOfASecond[len(tenthOfASecond)-1])
	// Output: [-0.25 -0.25]
}
