package codec

import (
	"errors"
	"slices"

	"github.com/prometeu-go/prometeu/sdk/audio"
)

// ADPCM keeps four bits a sample: a step from a prediction, whose size adapts. Each block starts afresh from its header.

// An adpcm is one of the three layouts. Its decode appends a block's interleaved samples.
type adpcm struct {
	blockSize, headerSize int // of all channels together
	decode                func(out []int16, block []byte) []int16
}

func (a adpcm) decodeAll(data []byte, channels, rate int) (audio.Sound, error) {
	if a.blockSize < a.headerSize {
		return audio.Sound{}, errors.New("its ADPCM blocks are too short for their headers")
	}
	if err := checkDecodedSize(2*(len(data)/channels), channels); err != nil {
		return audio.Sound{}, err
	}
	samples := make([]int16, 0, 2*len(data))
	for block := range slices.Chunk(data, a.blockSize) {
		if len(block) >= a.headerSize {
			samples = a.decode(samples, block)
		}
	}
	length := len(samples) / channels
	return audio.Sound{Channels: channels, Rate: rate, Length: length, Data: audio.AppendSamples(nil, samples[:length*channels])}, nil
}

func clamp16(sample int) int { return max(-1<<15, min(sample, 1<<15-1)) }

var imaSteps = [...]int{
	7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66, 73, 80, 88, 97, 107, 118, 130, 143,
	157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449, 494, 544, 598, 658, 724, 796, 876, 963, 1060, 1166, 1282, 1411, 1552,
	1707, 1878, 2066, 2272, 2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894, 6484, 7132, 7845, 8630, 9493, 10442, 11487,
	12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767,
}

type imaChannel struct{ sample, index int }

// decode writes the samples of some bytes, low half first, to every stride-th place.
func (c *imaChannel) decode(out []int16, stride int, codes []byte) {
	for i := range 2 * len(codes) {
		code := int(codes[i/2] >> (i % 2 * 4) & 15)
		c.index = max(0, min(c.index, len(imaSteps)-1))
		step := imaSteps[c.index]
		change := step>>3 + code&1*(step>>2) + code>>1&1*(step>>1) + code>>2&1*step
		c.sample = clamp16(c.sample + change*(1-code>>3*2))
		c.index += [...]int{-1, -1, -1, -1, 2, 4, 6, 8}[code&7]
		out[i*stride] = int16(c.sample)
	}
}

// imaInWAV has a header for each channel, which is its first sample too, and then four bytes of each channel in turn.
func imaInWAV(channels, blockSize int) adpcm {
	return adpcm{blockSize, 4 * channels, func(out []int16, block []byte) []int16 {
		start, words := len(out), len(block)/(4*channels)-1
		out = append(out, make([]int16, channels*(1+8*words))...)
		for channel := range channels {
			state := imaChannel{int(int16(le.Uint16(block[4*channel:]))), int(block[4*channel+2])}
			out[start+channel] = int16(state.sample)
			for word := range words {
				state.decode(out[start+(1+8*word)*channels+channel:], channels, block[4*((word+1)*channels+channel):][:4])
			}
		}
		return out
	}}
}

// imaInAIFF has a packet of 64 samples for each channel in turn. Its header has 9 bits of sample and 7 of index.
func imaInAIFF(channels int) adpcm {
	const packetSize, packetSamples = 34, 64
	return adpcm{packetSize * channels, packetSize * channels, func(out []int16, block []byte) []int16 {
		start := len(out)
		out = append(out, make([]int16, channels*packetSamples)...)
		for channel := range channels {
			packet := block[channel*packetSize:][:packetSize]
			state := imaChannel{int(int16(be.Uint16(packet) &^ 127)), int(packet[1] & 127)}
			state.decode(out[start+channel:], channels, packet[2:])
		}
		return out
	}}
}

// microsoftADPCM predicts from the last two samples, by one of the pairs of weights that its format chunk lists.
func microsoftADPCM(channels, blockSize int, weights []byte) adpcm {
	growth := [...]int{230, 230, 230, 230, 307, 409, 512, 614, 768, 614, 512, 409, 307, 230, 230, 230}
	word := func(data []byte, index int) int { return int(int16(le.Uint16(data[2*index:]))) }
	return adpcm{blockSize, 7 * channels, func(out []int16, block []byte) []int16 {
		header, codes := block[channels:], block[7*channels:]
		start, length := len(out), 2+2*len(codes)/channels
		out = append(out, make([]int16, channels*length)...)
		for channel := range channels {
			pair := min(int(block[channel]), len(weights)/4-1)
			step, last, older := word(header, channel), word(header, channels+channel), word(header, 2*channels+channel)
			out[start+channel], out[start+channels+channel] = int16(older), int16(last)
			for i := channel; i < (length-2)*channels; i += channels {
				code := codes[i/2] >> (4 - i%2*4) & 15
				predicted := (last*word(weights, 2*pair) + older*word(weights, 2*pair+1)) >> 8
				last, older = clamp16(predicted+int(int8(code<<4)>>4)*step), last
				step = max(16, min(step*growth[code]>>8, 1<<20))
				out[start+2*channels+i] = int16(last)
			}
		}
		return out
	}}
}
