package codec

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/audio/internal/dsp"
)

// A sampleFormat is how a WAV or AIFF file writes one sample. With no convert, it is not one that can be read.
type sampleFormat struct {
	size    int
	convert func([]byte) int16
}

func integerSamples(size int, order binary.ByteOrder) sampleFormat {
	if size < 1 || size > 4 {
		return sampleFormat{}
	}
	isBig := order == binary.ByteOrder(binary.BigEndian)
	if size == 2 && !isBig { // the usual case, made quick
		return sampleFormat{2, func(b []byte) int16 { return int16(le.Uint16(b)) }}
	}
	return sampleFormat{size, func(b []byte) int16 {
		var sample int32
		for i := range size {
			if isBig {
				sample |= int32(b[i]) << (24 - 8*i)
			} else {
				sample |= int32(b[size-1-i]) << (24 - 8*i)
			}
		}
		return to16Bits(sample)
	}}
}

func floatSamples(size int, order binary.ByteOrder) sampleFormat {
	switch size {
	case 4:
		return sampleFormat{4, func(b []byte) int16 { return dsp.Sample(math.Float32frombits(order.Uint32(b))) }}
	case 8:
		return sampleFormat{8, func(b []byte) int16 { return dsp.Sample(float32(math.Float64frombits(order.Uint64(b)))) }}
	}
	return sampleFormat{}
}

var unsignedSamples = sampleFormat{1, func(b []byte) int16 { return (int16(b[0]) - 128) << 8 }}

// The two laws of ITU-T G.711 are a sign, three bits of exponent and four of mantissa.
var (
	aLawSamples = sampleFormat{1, func(b []byte) int16 {
		code := int16(b[0] ^ 0x55)
		level := code&15<<4 + 8
		if exponent := code >> 4 & 7; exponent > 0 {
			level = (level + 256) << (exponent - 1)
		}
		return level * (code>>7*2 - 1)
	}}
	muLawSamples = sampleFormat{1, func(b []byte) int16 {
		code := int16(^b[0])
		return ((code&15<<3+132)<<(code>>4&7) - 132) * (1 - code>>7*2)
	}}
)

// decode gives the whole frames that data has.
func (f sampleFormat) decode(data []byte, channels, rate int) (audio.Sound, error) {
	sound := audio.Sound{Channels: channels, Rate: rate, Length: len(data) / (f.size * channels)}
	if err := checkDecodedSize(sound.Length, channels); err != nil {
		return sound, err
	}
	sound.Data = make([]byte, 2*channels*sound.Length)
	for i := range channels * sound.Length {
		le.PutUint16(sound.Data[2*i:], uint16(f.convert(data[i*f.size:])))
	}
	return sound, nil
}

func checkDecodedSize(length, channels int) error {
	if length > maxDecodedBytes/(2*channels) {
		return fmt.Errorf("its samples are past the limit of %d MiB; save it as Ogg Vorbis", maxDecodedBytes>>20)
	}
	return nil
}
