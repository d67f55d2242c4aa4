// Package wave makes and measures sound for tests. Samples are 16 bits, interleaved if stereo.
package wave

import (
	"encoding/binary"
	"math"
	"slices"
)

// Sine returns a sine wave, the same on every channel.
func Sine(rate, channels, length int, hz, peak float64) []int16 {
	samples := make([]int16, channels*length)
	for i := range samples {
		samples[i] = int16(math.Round(peak * math.Sin(2*math.Pi*hz*float64(i/channels)/float64(rate))))
	}
	return samples
}

// Bytes returns samples as little-endian bytes.
func Bytes(samples []int16) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, samples)
	return data
}

// Samples is the reverse of Bytes.
func Samples(data []byte) []int16 {
	samples := make([]int16, len(data)/2)
	_, _ = binary.Decode(data, binary.LittleEndian, samples)
	return samples
}

// Chunk returns a RIFF chunk, padded to an even size.
func Chunk(name string, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	return slices.Concat([]byte(name), binary.LittleEndian.AppendUint32(nil, uint32(len(body))), body, make([]byte, len(body)%2))
}

// Format returns the body of a WAV file's format chunk.
func Format(tag, rate, channels, bits int) []byte {
	block := channels * bits / 8
	body, _ := binary.Append(nil, binary.LittleEndian,
		[]uint32{uint32(tag | channels<<16), uint32(rate), uint32(rate * block), uint32(block | bits<<16)})
	return body
}

// RIFF returns a WAV file of these chunks.
func RIFF(chunks ...[]byte) []byte { return Chunk("RIFF", []byte("WAVE"), slices.Concat(chunks...)) }

// File returns a plain 16-bit WAV file.
func File(rate, channels int, samples []int16) []byte {
	return RIFF(Chunk("fmt ", Format(1, rate, channels, 16)), Chunk("data", Bytes(samples)))
}

// Side returns one channel of stereo samples: 0 is the left.
func Side(stereo []int16, side int) []int16 {
	mono := make([]int16, len(stereo)/2)
	for i := range mono {
		mono[i] = stereo[2*i+side]
	}
	return mono
}

// Level returns the root of the mean square.
func Level(samples []int16) float64 {
	sum := 0.0
	for _, sample := range samples {
		sum += float64(sample) * float64(sample)
	}
	return math.Sqrt(sum / float64(max(len(samples), 1)))
}

// Hertz returns the frequency of a plain mono tone, from the median time between its rises through zero.
// A dropout therefore doesn't change it.
func Hertz(mono []int16, rate int) float64 {
	var periods []float64
	last := -1.0
	for i := 1; i < len(mono); i++ {
		if before, after := float64(mono[i-1]), float64(mono[i]); before < 0 && after >= 0 {
			crossing := float64(i) - after/(after-before)
			if last >= 0 {
				periods = append(periods, crossing-last)
			}
			last = crossing
		}
	}
	if len(periods) == 0 {
		return 0
	}
	slices.Sort(periods)
	return float64(rate) / periods[len(periods)/2]
}

// LargestStep returns the greatest change from one mono sample to the next. A click is a large one.
func LargestStep(mono []int16) int {
	if len(mono) == 0 {
		return 0
	}
	return LargestDifference(mono[1:], mono[:len(mono)-1])
}

// LargestDifference compares samples of the same length.
func LargestDifference(a, b []int16) int {
	largest := 0
	for i := range a {
		largest = max(largest, int(a[i])-int(b[i]), int(b[i])-int(a[i]))
	}
	return largest
}

// Trim drops the silence at both ends of mono samples.
func Trim(mono []int16) []int16 {
	for len(mono) > 0 && mono[0] == 0 {
		mono = mono[1:]
	}
	for len(mono) > 0 && mono[len(mono)-1] == 0 {
		mono = mono[:len(mono)-1]
	}
	return mono
}

// LongestSilence returns the longest run of zeros.
func LongestSilence(mono []int16) int {
	longest, run := 0, 0
	for _, sample := range mono {
		if run++; sample != 0 {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}
