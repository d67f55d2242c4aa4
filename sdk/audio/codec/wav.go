package codec

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/audio/internal/dsp"
)

const (
	wavInteger    = 1
	wavFloat      = 3
	wavExtensible = 0xFFFE

	riffHeaderSize  = 12
	chunkHeaderSize = 8
	// A writer that can't seek back states a size near 2^31 or 2^32, or else zero.
	unknownSize = 0x7FFF0000
)

var le = binary.LittleEndian

func decodeWAV(file []byte) (audio.Sound, error) {
	format, data, err := wavChunks(file)
	if err != nil {
		return audio.Sound{}, err
	}
	tag, channels, bits := le.Uint16(format), int(le.Uint16(format[2:])), int(le.Uint16(format[14:]))
	if tag == wavExtensible && len(format) >= 26 {
		tag = le.Uint16(format[24:])
	}
	if channels == 0 {
		return audio.Sound{}, errors.New("it has no channels")
	}
	size := (bits + 7) / 8
	convert := wavConverter(tag, size)
	if convert == nil {
		return audio.Sound{}, fmt.Errorf("its samples are %s; save it as PCM of 8 to 32 bits, or as float", wavEncodingName(tag, bits))
	}
	sound := audio.Sound{Channels: channels, Rate: int(le.Uint32(format[4:])), Length: len(data) / (size * channels)}
	if tag == wavInteger && size == 2 {
		sound.Data = data[:2*channels*sound.Length]
		return sound, nil
	}
	sound.Data = make([]byte, 2*channels*sound.Length)
	for i := range channels * sound.Length {
		le.PutUint16(sound.Data[2*i:], uint16(convert(data[i*size:])))
	}
	return sound, nil
}

func wavConverter(tag uint16, size int) func([]byte) int16 {
	switch {
	case tag == wavInteger && size == 1:
		return func(b []byte) int16 { return (int16(b[0]) - 128) << 8 }
	case tag == wavInteger && size == 2:
		return func(b []byte) int16 { return int16(le.Uint16(b)) }
	case tag == wavInteger && size == 3:
		return func(b []byte) int16 { return to16Bits(int32(b[0])<<8 | int32(le.Uint16(b[1:]))<<16) }
	case tag == wavInteger && size == 4:
		return func(b []byte) int16 { return to16Bits(int32(le.Uint32(b))) }
	case tag == wavFloat && size == 4:
		return func(b []byte) int16 { return dsp.Sample(math.Float32frombits(le.Uint32(b))) }
	case tag == wavFloat && size == 8:
		return func(b []byte) int16 { return dsp.Sample(float32(math.Float64frombits(le.Uint64(b)))) }
	}
	return nil
}

func wavEncodingName(tag uint16, bits int) string {
	names := map[uint16]string{2: "ADPCM", 6: "A-law", 7: "mu-law", 0x11: "IMA ADPCM", 0x31: "GSM", 0x55: "MP3"}
	if name, known := names[tag]; known {
		return name
	}
	return fmt.Sprintf("of format %#x, in %d bits", tag, bits)
}

// wavChunks finds the format and the samples, in either order and among any other chunks.
func wavChunks(file []byte) (format, data []byte, err error) {
	if len(file) < riffHeaderSize {
		return nil, nil, errors.New("it is cut short in its header")
	}
	if string(file[8:12]) != "WAVE" {
		return nil, nil, fmt.Errorf("it holds %q, not a sound", file[8:12])
	}
	finished := int64(le.Uint32(file[4:])) == int64(len(file)-chunkHeaderSize)
	for rest := file[riffHeaderSize:]; format == nil || data == nil; {
		if len(rest) < chunkHeaderSize {
			return nil, nil, errors.New("it is cut short, or lacks a format or a data chunk")
		}
		name, size, body := string(rest[:4]), int64(le.Uint32(rest[4:])), rest[chunkHeaderSize:]
		if name == "data" && format != nil && (size >= unknownSize || size == 0 && !finished) {
			return format, withoutPadding(format, body), nil
		}
		if size > int64(len(body)) {
			return nil, nil, fmt.Errorf("it is cut short: its %q chunk has %d of its %d bytes", name, len(body), size)
		}
		switch {
		case name == "fmt " && size < 16:
			return nil, nil, errors.New("its format chunk is too short")
		case name == "fmt ":
			format = body[:size]
		case name == "data":
			data = body[:size]
		}
		// A zero pads an odd chunk, though some writers forget it.
		if rest = body[size:]; size%2 == 1 && len(rest) > 0 && rest[0] == 0 {
			rest = rest[1:]
		}
	}
	return format, data, nil
}

// withoutPadding drops the zero that may end data of unknown length. In 8-bit mono it would pass
// for a sample at full level, and click.
func withoutPadding(format, data []byte) []byte {
	if blockSize := le.Uint16(format[12:]); blockSize == 1 && len(data) > 0 && len(data)%2 == 0 && data[len(data)-1] == 0 {
		return data[:len(data)-1]
	}
	return data
}
