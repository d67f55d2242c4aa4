package pulse

import (
	"bytes"
	"math"
	"os/exec"
	"testing"

	"github.com/prometeu-go/prometeu/internal/testenv/wave"
)

func TestWhatIsPlayedIsRecorded(t *testing.T) {
	sink := New(t)
	play := func() error {
		player := exec.Command("pacat", "--raw", "--format=s16le", "--rate=48000", "--channels=2")
		player.Env, player.Stdin = sink.Env(), bytes.NewReader(wave.Bytes(wave.Sine(Rate, 2, Rate/4, 440, 8000)))
		return player.Run()
	}
	if err := play(); err != nil {
		t.Fatal(err)
	}
	start := sink.AwaitSound(0)
	sink.Record(Rate / 10)
	if hz := wave.Hertz(wave.Side(sink.Since(start), 0), Rate); math.Abs(hz-440) > 1 {
		t.Errorf("recorded %.1f Hz, want 440", hz)
	}
	if sink.Unplug(); play() == nil {
		t.Error("an unplugged sink still plays")
	}
}
