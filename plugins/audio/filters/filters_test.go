package filters_test

import (
	"slices"
	"testing"

	"github.com/prometeu-go/prometeu/internal/testenv/wave"
	"github.com/prometeu-go/prometeu/plugins/audio/filters"
	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

func TestFiltersOnASteadyLevel(t *testing.T) {
	mono, limiter := filters.All()[0], filters.All()[1]
	for _, each := range []struct {
		plugin.Plugin
		settings    map[string]string
		given, want [2]int16
	}{
		{mono, nil, [2]int16{1000, 3000}, [2]int16{2000, 2000}},
		{mono, map[string]string{"pan": "-1"}, [2]int16{1000, 3000}, [2]int16{2000, 0}},
		{limiter, nil, [2]int16{-16000, 77}, [2]int16{-16000, 77}},
		{limiter, map[string]string{"ceiling_db": "-20"}, [2]int16{-32000, 16000}, [2]int16{-3277, 1638}},
	} {
		handler, err := each.Open(&plugin.Session{Settings: each.settings})
		if err != nil {
			t.Fatal(err)
		}
		frame := audio.AppendSamples(nil, slices.Repeat(each.given[:], audio.FrameSamples))
		got := wave.Samples(handler.Query(0, []wire.Value{wire.Int(0), wire.Bytes(frame)})[0].Bytes)
		if !slices.Equal(got, slices.Repeat(each.want[:], audio.FrameSamples)) {
			t.Errorf("%s with %v makes %v of %v, not %v", each.Name, each.settings, got[:2], each.given, each.want)
		}
	}
}
