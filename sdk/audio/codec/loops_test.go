package codec

import (
	"testing"

	"github.com/prometeu-go/prometeu/sdk/audio"
)

func TestLoopPointsComeFromTags(t *testing.T) {
	comments := func(texts ...string) (file []byte) {
		for _, text := range texts {
			file = append(le.AppendUint32(file, uint32(len(text))), text...)
		}
		return file
	}
	sampler := make([]byte, 60)
	sampler[28], sampler[44], sampler[48] = 1, 10, 99
	for _, each := range []struct {
		format string
		file   []byte
		want   [3]int // start, end, warnings
	}{
		{"Ogg", comments("TITLE=LOOPSTART=5", "LOOPSTART=100", "LOOPLENGTH=200"), [3]int{100, 300}},
		{"FLAC", comments("loop_start=0:00.5", "Loop_End=900"), [3]int{500, 900}},
		{"Ogg", comments("LOOPSTART=100"), [3]int{100, 1000}},
		{"Ogg", comments("LOOPSTART=0", "LOOPLENGTH=5000"), [3]int{}},
		{"Ogg", comments("LOOPSTART=soon"), [3]int{0, 0, 1}},
		{"WAV", append([]byte("RIFF\x48\x00\x00\x00WAVEsmpl\x3c\x00\x00\x00"), sampler...), [3]int{10, 100}},
	} {
		sound, warnings := audio.Sound{Rate: 1000, Length: 1000}, 0
		findLoop(&sound, each.file, each.format, func(string, ...any) { warnings++ })
		if got := [3]int{sound.LoopStart, sound.LoopEnd, warnings}; got != each.want {
			t.Errorf("%q gives %v, want %v", each.file, got, each.want)
		}
	}
}
