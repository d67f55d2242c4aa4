package codec

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/prometeu-go/prometeu/sdk/audio"
)

var be = binary.BigEndian

// decodeAIFF reads AIFF and AIFF-C.
func decodeAIFF(file []byte, warn warner) (sound audio.Sound, err error) {
	const commonSize, dataHeaderSize = 18, 8
	if len(file) < riffHeaderSize {
		return sound, errShortHeader
	}
	form := string(file[8:12])
	if form != "AIFF" && form != "AIFC" {
		return sound, fmt.Errorf("it holds %q, not a sound", form)
	}
	chunks := readChunks(file, be, "SSND", warn)
	common, data := chunks["COMM"], chunks["SSND"]
	if len(common) < commonSize || len(data) < dataHeaderSize {
		return sound, errors.New("it is cut short, or lacks a COMM or an SSND chunk")
	}
	data = data[min(dataHeaderSize+int64(be.Uint32(data)), int64(len(data))):]
	channels, length, size := int(be.Uint16(common)), int64(be.Uint32(common[2:])), (int(be.Uint16(common[6:]))+7)/8
	if err := checkChannels(channels); err != nil {
		return sound, err
	}
	// The rate is a float of 80 bits.
	rate := int(min(math.Round(math.Ldexp(float64(be.Uint64(common[10:])), int(be.Uint16(common[8:]))-16383-63)), math.MaxInt32))
	compression := "none"
	if form == "AIFC" && len(common) >= commonSize+4 {
		compression = strings.ToLower(string(common[commonSize:][:4]))
	}
	samples := map[string]sampleFormat{
		"none": integerSamples(size, be), "twos": integerSamples(size, be), "sowt": integerSamples(size, le),
		"in24": integerSamples(3, be), "in32": integerSamples(4, be), "fl32": floatSamples(4, be), "fl64": floatSamples(8, be),
		"raw ": unsignedSamples, "alaw": aLawSamples, "ulaw": muLawSamples,
	}[compression]
	switch {
	case compression == "ima4":
		sound, err = imaInAIFF(channels).decodeAll(data, channels, rate)
	case samples.convert == nil:
		return sound, fmt.Errorf("its samples are of the kind %q, in %d bytes; save it as PCM", compression, size)
	default:
		sound, err = samples.decode(data[:min(int64(len(data)), length*int64(channels*samples.size))], channels, rate)
	}
	if err != nil {
		return sound, err
	}
	return mixDown(sound, flacSpeakers[channels]), nil
}
