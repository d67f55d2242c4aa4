package conformance_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/faiface/beep"

	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/conformance"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// A device fails with its error, and does something of its own as it is activated.
type device struct {
	err      error
	activate func()
}

func (d device) Show(*gfx.Frame) error { return d.err }
func (d device) Write([]int16) error   { return d.err }
func (d device) Release()              {}
func (d device) Activate() error       { d.activate(); return nil }

func TestFiltersAndDevicesAreGraded(t *testing.T) {
	display := func(err error, activate func(*gfx.Console)) plugin.Plugin {
		return gfx.NewPlugin("test", func(c *gfx.Console) (gfx.Display, error) { return device{err, func() { activate(c) }}, nil })
	}
	speaker := func(err error) plugin.Plugin {
		return audio.NewPlugin("test", func(*plugin.Session) (audio.Output, error) { return device{err, func() {}}, nil })
	}
	effect := func(effect func(beep.Streamer) beep.Streamer) plugin.Plugin {
		return audio.NewFilter("test", func(_ *plugin.Session, sound beep.Streamer) (beep.Streamer, error) { return effect(sound), nil })
	}
	short := plugin.Plugin{Name: "test", Open: func(*plugin.Session) (plugin.Handler, error) {
		return plugin.BindFilter("gfx", gfx.FrameSize, func(input []byte) []byte { return input[2:] }), nil
	}}
	pictures, sounds, broken := contract.Builtin("gfx"), contract.Builtin("audio"), errors.New("out of ink")
	for _, each := range []struct {
		contract      *contract.Contract
		plugin        plugin.Plugin
		only, problem string
	}{
		{pictures, display(nil, func(*gfx.Console) {}), "display", ""},
		{pictures, display(broken, func(*gfx.Console) {}), "display", "out of ink"},
		{pictures, display(nil, func(c *gfx.Console) { c.Key("space", true) }), "input-events", ""},
		{pictures, display(nil, func(c *gfx.Console) { c.Key("Space", true) }), "input-events", `the key "Space"`},
		{sounds, speaker(nil), "speaker", ""},
		{sounds, speaker(broken), "speaker", "out of ink"},
		{contract.Filter("audio"), effect(func(sound beep.Streamer) beep.Streamer { return sound }), "passes-something", ""},
		{contract.Filter("audio"), effect(func(beep.Streamer) beep.Streamer { return beep.Silence(9) }), "passes-something", "the same as"},
		{contract.Filter("gfx"), short, "start", "115198 bytes"},
	} {
		report, err := conformance.Check(t.Context(), each.contract, conformance.InProcess(each.plugin), conformance.Options{Only: []string{each.only}})
		if err != nil {
			t.Fatal(err)
		}
		result := report.Results[0]
		if result.Skipped != "" || result.Passed != (each.problem == "") || !result.Passed && !strings.Contains(result.Failure.Problem, each.problem) {
			t.Errorf("%s should have the problem %q, and gave %+v %v", each.only, each.problem, result, result.Failure)
		}
	}
}
