package codec

import (
	"bytes"
	"math"
	"strconv"
	"strings"

	"github.com/prometeu-go/prometeu/sdk/audio"
)

// findLoop gives a sound the loop that its file marks: in a WAV file's smpl chunk, or in the comments of Ogg and FLAC.
func findLoop(sound *audio.Sound, file []byte, format string, warn warner) {
	start, end := 0, sound.Length
	switch format {
	case "WAV":
		const firstLoop = 36
		sampler := readChunks(file, le, "data", func(string, ...any) {})["smpl"]
		if !bytes.HasPrefix(file, []byte("RIFF")) || len(sampler) < firstLoop+16 || le.Uint32(sampler[28:]) == 0 {
			return
		}
		start, end = int(le.Uint32(sampler[firstLoop+8:])), int(le.Uint32(sampler[firstLoop+12:]))+1
	case "Ogg", "FLAC":
		tags := loopComments(file, sound.Rate)
		start = tags["LOOPSTART"]
		if length := tags["LOOPLENGTH"]; length != 0 {
			end = start + length
		} else if tags["LOOPEND"] != 0 {
			end = tags["LOOPEND"]
		}
	}
	if start < 0 || start >= min(end, sound.Length) {
		warn("its loop points don't lie within it, so all of it loops")
	} else if start > 0 || end < sound.Length {
		sound.LoopStart, sound.LoopEnd = start, min(end, sound.Length)
	}
}

// loopComments finds the comments that start with LOOP, each by the length that lies before it. It gives them in samples, or -1.
func loopComments(file []byte, rate int) map[string]int {
	const longest = 40
	tags := map[string]int{}
	for _, spelling := range []string{"LOOP", "Loop", "loop"} {
		for rest := file; ; {
			before, after, found := bytes.Cut(rest, []byte("\x00\x00\x00"+spelling))
			if rest = after; !found {
				break
			}
			if len(before) == 0 {
				continue
			}
			if size := int(before[len(before)-1]) - len(spelling); 0 < size && size <= min(longest, len(after)) {
				name, value, _ := strings.Cut(strings.ToUpper(string(after[:size])), "=")
				tags["LOOP"+strings.TrimLeft(name, "_-")] = samplesIn(strings.TrimSpace(value), rate)
			}
		}
	}
	return tags
}

// samplesIn reads a count of samples, or a time such as 1:02.5.
func samplesIn(text string, rate int) int {
	if count, err := strconv.ParseInt(text, 10, 32); err == nil {
		return int(count)
	}
	var seconds float64
	for part := range strings.SplitSeq(text, ":") {
		number, err := strconv.ParseFloat(part, 64)
		if seconds = float64(seconds*60) + number; err != nil || !(0 <= seconds && seconds < 1e5) {
			return -1
		}
	}
	return int(math.Round(seconds * float64(rate)))
}
