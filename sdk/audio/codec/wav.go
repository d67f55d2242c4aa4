package codec

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/prometeu-go/prometeu/sdk/audio"
)

const (
	wavInteger    = 1
	wavADPCM      = 2
	wavFloat      = 3
	wavALaw       = 6
	wavMuLaw      = 7
	wavIMA        = 0x11
	wavMP3        = 0x55
	wavExtensible = 0xFFFE

	riffHeaderSize  = 12
	chunkHeaderSize = 8
	// A writer that can't seek back states a size near 2^31 or 2^32, or else zero.
	unknownSize = 0x7F000000
)

var (
	le             = binary.LittleEndian
	errShortHeader = errors.New("it is cut short in its header")
)

func decodeWAV(file []byte, warn warner) (sound audio.Sound, err error) {
	if len(file) < riffHeaderSize {
		return sound, errShortHeader
	}
	if string(file[8:12]) != "WAVE" {
		return sound, fmt.Errorf("it holds %q, not a sound", file[8:12])
	}
	var order binary.ByteOrder = le
	if string(file[:4]) == "RIFX" {
		order = be
	}
	chunks := readChunks(file, order, "data", warn)
	format, data := chunks["fmt "], chunks["data"]
	if len(format) < 16 || data == nil {
		return sound, errors.New("it is cut short, or lacks a format or a data chunk")
	}
	tag, channels, rate := order.Uint16(format), int(order.Uint16(format[2:])), int(order.Uint32(format[4:]))
	blockSize, bits := int(order.Uint16(format[12:])), int(order.Uint16(format[14:]))
	if err := checkChannels(channels); err != nil {
		return sound, err
	}
	speakers := flacSpeakers[channels]
	if tag == wavExtensible && len(format) >= 26 {
		if tag = order.Uint16(format[24:]); order.Uint32(format[20:]) != 0 {
			speakers = speakersOfMask(order.Uint32(format[20:]))
		}
	}
	const weightsAt = 22
	switch samples := wavSamples(tag, (bits+7)/8, order); {
	case samples.convert != nil:
		sound, err = samples.decode(data, channels, rate)
	case tag == wavIMA && bits == 4:
		sound, err = imaInWAV(channels, blockSize).decodeAll(data, channels, rate)
	case tag == wavADPCM && bits == 4 && len(format) >= weightsAt+4:
		sound, err = microsoftADPCM(channels, blockSize, format[weightsAt:]).decodeAll(data, channels, rate)
	case tag == wavMP3:
		return decodeMP3(data, warn)
	default:
		err = fmt.Errorf("its samples are of format %#x, in %d bits; save it as PCM of 8 to 32 bits, or as float", tag, bits)
	}
	if err != nil {
		return sound, err
	}
	// The last block of ADPCM is padded, and the fact chunk says where the sound ends in it.
	if fact := chunks["fact"]; (tag == wavIMA || tag == wavADPCM) && len(fact) >= 4 {
		if padding := int64(sound.Length) - int64(order.Uint32(fact)); padding > 0 && padding < int64(2*blockSize/channels) {
			sound.Length -= int(padding)
			sound.Data = sound.Data[:2*channels*sound.Length]
		}
	}
	return mixDown(sound, speakers), nil
}

func wavSamples(tag uint16, size int, order binary.ByteOrder) sampleFormat {
	switch {
	case tag == wavInteger && size == 1:
		return unsignedSamples
	case tag == wavInteger:
		return integerSamples(size, order)
	case tag == wavFloat:
		return floatSamples(size, order)
	case tag == wavALaw:
		return aLawSamples
	case tag == wavMuLaw:
		return muLawSamples
	}
	return sampleFormat{}
}

// readChunks gives the first chunk of each name in a WAV or an AIFF file. The one with the samples may claim too many,
// if the file is whole by its own size or lacks no more than a quarter of them. More is a download that broke off.
func readChunks(file []byte, order binary.ByteOrder, samples string, warn warner) map[string][]byte {
	const mostNames = 256
	chunks := map[string][]byte{}
	finished := int64(order.Uint32(file[4:])) == int64(len(file)-chunkHeaderSize)
	for rest := file[riffHeaderSize:]; len(rest) >= chunkHeaderSize && len(chunks) < mostNames; {
		name, size, body := string(rest[:4]), int64(order.Uint32(rest[4:])), rest[chunkHeaderSize:]
		switch isSamples := name == samples && chunks[name] == nil; {
		case isSamples && (size >= unknownSize || size == 0 && !finished):
			chunks[name] = withoutPadding(chunks["fmt "], order, body)
			return chunks
		case isSamples && size > int64(len(body)) && (finished || size-int64(len(body)) <= size/4):
			warn("it has %d of the %d bytes of samples that its header promises; what is there is played", len(body), size)
			chunks[name] = body
			return chunks
		case size > int64(len(body)):
			return chunks
		case chunks[name] == nil:
			chunks[name] = body[:size]
		}
		// A zero pads an odd chunk, though some writers forget it.
		if rest = body[size:]; size%2 == 1 && len(rest) > 0 && rest[0] == 0 {
			rest = rest[1:]
		}
	}
	return chunks
}

// withoutPadding drops the zero that may end data of unknown length. In 8-bit mono it would pass
// for a sample at full level, and click.
func withoutPadding(format []byte, order binary.ByteOrder, data []byte) []byte {
	if len(format) >= 14 && order.Uint16(format[12:]) == 1 && len(data) > 0 && len(data)%2 == 0 && data[len(data)-1] == 0 {
		return data[:len(data)-1]
	}
	return data
}
