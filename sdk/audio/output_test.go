package audio_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/prometeu-go/prometeu/internal/testenv/wave"
	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

type recorder struct {
	events  []string
	samples []int16
	err     error
}

func (r *recorder) note(event string) { r.events = append(r.events, event) }
func (r *recorder) Activate() error   { r.note("activate"); return nil }
func (r *recorder) Release()          { r.note("release") }

func (r *recorder) Write(samples []int16) error {
	r.note("write")
	r.samples = slices.Clone(samples)
	return r.err
}

func TestAnOutputGetsTheFramesWhileItIsActiveAndWorking(t *testing.T) {
	output, session := &recorder{}, &plugin.Session{}
	handler, err := audio.NewPlugin("test", func(*plugin.Session) (audio.Output, error) { return output, nil }).Open(session)
	if err != nil {
		t.Fatal(err)
	}
	calls, device := handler.State.(audio.Calls), handler.State.(plugin.Device)
	calls.Tone(0, audio.WaveSaw, 440, 100, 255)
	calls.Tick(0, false)
	_ = device.Activate()
	if captured := wave.Samples(calls.Tick(1, true)); !slices.Equal(captured, output.samples) || wave.Level(captured) == 0 {
		t.Error("the output doesn't get what is captured")
	}
	device.Release()
	calls.Tick(2, false)
	_ = device.Activate()
	output.err = errors.New("unplugged")
	calls.Tick(3, false)
	if captured := wave.Samples(calls.Tick(4, true)); wave.Level(captured) == 0 || session.OddCount("output") != 1 {
		t.Error("a failed output should be one warning, and the same captures")
	}
	if want := []string{"activate", "write", "release", "activate", "write"}; !slices.Equal(output.events, want) {
		t.Errorf("got %q, want %q", output.events, want)
	}
}
