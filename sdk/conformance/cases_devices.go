package conformance

import (
	"fmt"
	"slices"

	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// deviceCases are about what a player gets, by domain.
var deviceCases = map[string][]testCase{
	"gfx": {
		{name: "display", rule: "its display takes the newest frame, with the overlay on it", probe: (*probe).display},
		{name: "input-events", rule: "its events are in range, and once it is released it holds nothing and sends no more", probe: (*probe).input},
	},
	"audio": {{name: "speaker", rule: "a tone reaches its speaker", probe: (*probe).speaker}},
}

func (p *probe) display() {
	overlay := gfx.Frame(slices.Repeat([]gfx.Color{gfx.Transparent}, gfx.Width*gfx.Height))
	overlay[1] = gfx.RGB(0x00FF00)
	for _, color := range []int64{0xFF0000, 0x2040C0} {
		var batch gfx.Batch
		batch.Clear(color)
		batch.Overlay(overlay.Bytes())
		p.tick(batch)
		want := gfx.Frame(slices.Repeat([]gfx.Color{gfx.RGB(color)}, len(overlay)))
		want.Cover(&overlay)
		if !slices.Equal(p.reached("shown", "display"), want.Bytes()) {
			p.fail(fmt.Sprintf("after a frame of #%06X with one green pixel over it, its display was given something else", color))
		}
	}
}

func (p *probe) speaker() {
	var batch audio.Batch
	batch.Tone(0, audio.WaveSine, 440, 600, 32)
	p.tick(batch)
	if !slices.ContainsFunc(p.reached("heard", "speaker"), func(part byte) bool { return part != 0 }) {
		p.fail("its speaker was given silence")
	}
}

// reached asks what a device was given.
func (p *probe) reached(call, device string) []byte {
	results := p.query(nil, call)
	if problem := results[1].Str(); problem != "" {
		p.fail("its " + device + " failed: " + problem)
	} else if len(results[0].Bytes) == 0 {
		panic(skipped("it has no " + device + " here"))
	}
	return results[0].Bytes
}

func (p *probe) input() {
	for range 10 {
		p.tick(nil)
	}
	p.do(&wire.Request{Op: wire.OpRelease})
	held := map[string]bool{}
	for _, event := range p.events {
		control, isHeld, isValid := readEvent(event)
		if held[control] = isHeld; !isValid {
			p.fail("an event is out of range, or ends the game unasked: " + control)
		}
	}
	for control, isHeld := range held {
		if isHeld {
			p.fail("after its release it still holds " + control)
		}
	}
	p.events = nil
	for range 10 {
		p.tick(nil)
	}
	if len(p.events) > 0 {
		p.fail("after its release it sent the event " + p.events[0].Name)
	}
}

func readEvent(event wire.Effect) (control string, isHeld, isValid bool) {
	args := event.Args
	within := func(index int, limit int64) bool { return 0 <= args[index].Int && args[index].Int < limit }
	switch event.Name {
	case "pad":
		return fmt.Sprint("pad ", args[0].Int), args[1].Int != 0, within(0, gfx.PadCount) && within(1, 2*int64(gfx.ButtonSelect))
	case "gamepad":
		return fmt.Sprint("gamepad ", args[0].Int), false, within(0, gfx.PadCount)
	case "pointer":
		return "the pointer", args[2].Bool(), within(0, gfx.Width) && within(1, gfx.Height)
	case "mouse":
		return fmt.Sprint("mouse button ", args[0].Int), args[1].Bool(), within(0, int64(gfx.MouseMiddle)+1)
	case "key":
		key := gfx.Key(args[0].Str())
		return fmt.Sprintf("the key %q", key), args[1].Bool(), slices.Contains(gfx.Keys, key) || slices.Contains(gfx.FunctionKeys, key)
	case "hotkey":
		return fmt.Sprintf("the hotkey %q", args[0].Str()), false, slices.Contains(gfx.Hotkeys, gfx.Hotkey(args[0].Str()))
	}
	return event.Name, false, event.Name != "quit"
}
