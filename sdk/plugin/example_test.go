package plugin_test

import (
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/system"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// playFrame stands in for a console. A real plugin's main calls plugin.Serve(p) instead.
func playFrame(p plugin.Plugin, domain string, commands []byte, tick ...wire.Value) *wire.Reply {
	console := wire.NewClient(plugin.Pipe(p), contract.Builtin(domain))
	if err := console.Greet(wire.Setup{}); err != nil {
		log.Fatal(err)
	}
	if _, err := console.Do(&wire.Request{Op: wire.OpActivate}); err != nil {
		log.Fatal(err)
	}
	reply, err := console.Query(commands, contract.Tick, tick...)
	if err != nil {
		log.Fatal(err)
	}
	return reply
}

// A cornerDisplay shows the top left corner of the screen, as text.
type cornerDisplay chan string

func (d cornerDisplay) Show(frame *gfx.Frame) error {
	var text strings.Builder
	for y := range 5 {
		for _, pixel := range frame.Row(y)[:5] {
			text.WriteByte(".#"[min(pixel, 1)])
		}
		text.WriteByte('\n')
	}
	d <- text.String()
	return nil
}

// To show pixels somewhere new, write a Display. The rasterizer and the checkpoints are the SDK's.
func Example_display() {
	display := make(cornerDisplay)
	p := gfx.NewPlugin("corner", func(*gfx.Console) (gfx.Display, error) { return display, nil })

	var commands gfx.Batch
	commands.Circle(2, 2, 2, 0xFFFFFF)
	playFrame(p, "gfx", commands, wire.Int(0), wire.Bool(false))
	fmt.Print(<-display)
	// Output:
	// .###.
	// #...#
	// #...#
	// #...#
	// .###.
}

type peakMeter struct{}

func (peakMeter) Write(samples []int16) error {
	fmt.Println(len(samples)/2, "samples, peak", slices.Max(samples))
	return nil
}

// To send samples somewhere new, write an Output. The mixer and the checkpoints are the SDK's.
func Example_output() {
	p := audio.NewPlugin("meter", func(*plugin.Session) (audio.Output, error) { return peakMeter{}, nil })

	var commands audio.Batch
	commands.Tone(0, audio.WaveSquare, 440, 1, 255)
	playFrame(p, "audio", commands, wire.Int(0), wire.Bool(false))
	// Output: 800 samples, peak 8192
}

// A shouter implements system.Calls: one call by itself, and the rest by embedding the reference.
type shouter struct {
	*system.Reference
	effects system.Effects
}

func (s shouter) Print(text string) { s.effects.Print(strings.ToUpper(text)) }

// To replace a domain, implement its Calls and bind them.
func Example_wholeDomain() {
	p := plugin.Plugin{Name: "shouter", Open: func(session *plugin.Session) (plugin.Handler, error) {
		return system.Bind(shouter{system.NewReference(session), system.Effects{Session: session}}), nil
	}}

	var commands system.Batch
	commands.Print("hello")
	for _, effect := range playFrame(p, "system", commands, wire.Int(0)).Effects {
		fmt.Println(effect.Name, effect.Args)
	}
	// Output: print ["HELLO"]
}
