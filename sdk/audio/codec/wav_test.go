package codec

import (
	"math"
	"slices"
	"testing"

	"github.com/prometeu-go/prometeu/internal/testenv/wave"
)

func TestEveryFormOfWAVGivesTheSameSamples(t *testing.T) {
	// An odd number of samples that 8 bits hold exactly.
	want := wave.Sine(22050, 1, 1001, 440, 100)
	for i := range want {
		want[i] <<= 8
	}
	encode := func(appendSample func([]byte, int16) []byte) (data []byte) {
		for _, sample := range want {
			data = appendSample(data, sample)
		}
		return data
	}
	bits8 := encode(func(b []byte, s int16) []byte { return append(b, byte(s>>8+128)) })
	bits24 := encode(func(b []byte, s int16) []byte { return le.AppendUint16(append(b, 0x7F), uint16(s)) })
	bits32 := encode(func(b []byte, s int16) []byte { return le.AppendUint32(b, uint32(int32(s)<<16-100)) })
	floats := encode(func(b []byte, s int16) []byte { return le.AppendUint32(b, math.Float32bits(float32(s)/32768)) })
	doubles := encode(func(b []byte, s int16) []byte { return le.AppendUint64(b, math.Float64bits(float64(s)/32768)) })

	format := func(tag, bits int) []byte { return wave.Chunk("fmt ", wave.Format(tag, 22050, 1, bits)) }
	extensible := func(tag byte, bits int) []byte {
		return wave.Chunk("fmt ", wave.Format(0xFFFE, 22050, 1, bits), []byte{22, 0, byte(bits), 0, 4, 0, 0, 0, tag}, make([]byte, 15))
	}
	data, list := wave.Chunk("data", wave.Bytes(want)), wave.Chunk("LIST", []byte("INFOodd"))
	withSizes := func(file []byte, riff, data uint32) []byte {
		le.PutUint32(file[4:], riff)
		le.PutUint32(file[40:], data)
		return file
	}
	plain := func() []byte { return wave.File(22050, 1, want) }

	for name, file := range map[string][]byte{
		"8 bits":                  wave.RIFF(format(1, 8), wave.Chunk("data", bits8)),
		"16 bits":                 plain(),
		"24 bits":                 wave.RIFF(format(1, 24), wave.Chunk("data", bits24)),
		"32 bits":                 wave.RIFF(format(1, 32), wave.Chunk("data", bits32)),
		"float":                   wave.RIFF(format(3, 32), wave.Chunk("fact", make([]byte, 4)), wave.Chunk("data", floats)),
		"double":                  wave.RIFF(format(3, 64), wave.Chunk("data", doubles)),
		"extensible":              wave.RIFF(extensible(1, 24), wave.Chunk("data", bits24)),
		"extensible float":        wave.RIFF(extensible(3, 32), wave.Chunk("data", floats)),
		"odd chunks all around":   wave.RIFF(list, format(1, 16), list, data, list),
		"odd chunk with no pad":   wave.RIFF(format(1, 16), list[:len(list)-1], data),
		"data before format":      wave.RIFF(data, format(1, 16)),
		"length of all ones":      withSizes(plain(), math.MaxUint32, math.MaxUint32),
		"length as sox leaves it": withSizes(plain(), 0x7FFFF024, 0x7FFFF000),
		"length of zero":          withSizes(plain(), 36, 0),
		"unknown and padded":      withSizes(wave.RIFF(format(1, 8), wave.Chunk("data", bits8)), math.MaxUint32, math.MaxUint32),
		"RF64":                    slices.Concat([]byte("RF64"), withSizes(plain(), math.MaxUint32, math.MaxUint32)[4:]),
		"bytes after the end":     append(plain(), "TAG and more"...),
	} {
		t.Run(name, func(t *testing.T) {
			sound, got := decode(t, file)
			if sound.Rate != 22050 || sound.Channels != 1 {
				t.Errorf("%d Hz in %d channels", sound.Rate, sound.Channels)
			}
			requireNear(t, got, want, 0)
		})
	}
}

func TestFloatsOutOfRangeAreClipped(t *testing.T) {
	var data []byte
	for _, level := range []float64{1, -1, 7, math.Inf(-1), math.NaN()} {
		data = le.AppendUint32(data, math.Float32bits(float32(level)))
	}
	_, got := decode(t, wave.RIFF(wave.Chunk("fmt ", wave.Format(3, 8000, 1, 32)), wave.Chunk("data", data)))
	requireNear(t, got, []int16{32767, -32768, 32767, -32768, 0}, 0)
}
