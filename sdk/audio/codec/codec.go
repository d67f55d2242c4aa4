// Package codec turns the sound files that people have into the payloads of sound assets.
//
// A short sound in any format becomes 16-bit samples at the file's own rate. A long Ogg Vorbis or MP3 track is only checked and
// indexed, and any other long one is packed with no loss. Those are decoded as they play. More than two channels are mixed down.
package codec

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/audio/internal/lossless"
	"github.com/prometeu-go/prometeu/sdk/audio/internal/mp3"
	"github.com/prometeu-go/prometeu/sdk/audio/internal/track"
	"github.com/prometeu-go/prometeu/sdk/audio/internal/vorbis"
)

// Extensions lists how the names of sound files end, in lower case.
var Extensions = []string{".wav", ".wave", ".ogg", ".oga", ".mp3", ".flac", ".aif", ".aiff", ".aifc"}

const (
	// A sound up to this long is decoded at once, so that playing it costs no decoder.
	effectSeconds = 3
	// Samples past this long are packed. Below it they would save little, and each voice that plays them needs a decoder.
	unpackedSeconds = 10
	// No more than this can be resident.
	maxDecodedBytes = 512 << 20
)

// Import returns the payload for a file, whose format it tells from the content.
// An error names the format and the cause; the caller adds the file's name.
func Import(file []byte) ([]byte, error) {
	payload, _, err := ImportWithWarnings(file)
	return payload, err
}

// ImportWithWarnings is Import, and also says what is wrong with a file that can be played all the same.
func ImportWithWarnings(file []byte) (payload []byte, warnings []string, err error) {
	for mp3.TagSize(file) > 0 { // which taggers put before any format, pictures and all
		file = file[mp3.TagSize(file):]
	}
	format, err := detect(file)
	if err != nil {
		return nil, nil, err
	}
	warn := func(text string, args ...any) { warnings = append(warnings, fmt.Sprintf(text, args...)) }
	sound, err := format.decode(file, warn)
	if err == nil {
		err = sound.Check()
	}
	if err != nil {
		return nil, nil, fmt.Errorf("can't use this %s file: %w", format.name, err)
	}
	findLoop(&sound, file, format.name, warn)
	if sound.Encoding == audio.PCM && sound.Length > unpackedSeconds*sound.Rate {
		if packed := lossless.Encode(sound.Data, sound.Channels); len(packed) < len(sound.Data) {
			sound.Encoding, sound.Data = audio.Lossless, packed
		}
	}
	return sound.Encode(), warnings, nil
}

type warner func(format string, args ...any)

type format struct {
	name   string
	decode func(file []byte, warn warner) (audio.Sound, error)
}

func detect(file []byte) (format, error) {
	startsWith := func(magic string) bool { return bytes.HasPrefix(file, []byte(magic)) }
	switch {
	case startsWith("RIFF"), startsWith("RF64"), startsWith("RIFX"):
		return format{"WAV", decodeWAV}, nil
	case startsWith("fLaC"):
		return format{"FLAC", decodeFLAC}, nil
	case startsWith("OggS"):
		return format{"Ogg", decodeOgg}, nil
	case mp3.Detect(file):
		return format{"MP3", decodeMP3}, nil
	case startsWith("FORM"):
		return format{"AIFF", decodeAIFF}, nil
	case len(file) == 0:
		return format{}, errors.New("the file is empty, or cut short before its sound")
	case startsWith("version https://git-lfs"):
		return format{}, errors.New("the file is a Git LFS pointer; run `git lfs pull` to get the sound")
	}
	return format{}, errors.New("the file isn't WAV, AIFF, Ogg Vorbis, MP3 or FLAC; save it as one of those")
}

func decodeOgg(file []byte, warn warner) (audio.Sound, error) {
	if native, isFLAC, err := vorbis.UnwrapFLAC(file); err != nil {
		return audio.Sound{}, err
	} else if isFLAC {
		return decodeFLAC(native, warn)
	}
	t, err := vorbis.Open(file, true)
	if err != nil {
		return audio.Sound{}, err
	}
	if t.Channels <= 2 {
		return fromTrack(t, audio.Vorbis, file), nil
	}
	if err := checkDecodedSize(t.Length, t.Channels); err != nil {
		return audio.Sound{}, err
	}
	return mixDown(decodeTrack(t), vorbisSpeakers[t.Channels]), nil
}

func decodeMP3(file []byte, _ warner) (audio.Sound, error) {
	t, err := mp3.Open(file)
	if err != nil {
		return audio.Sound{}, err
	}
	return fromTrack(t, audio.MP3, file), nil
}

func fromTrack(t *track.Track, encoding audio.Encoding, file []byte) audio.Sound {
	sound := audio.Sound{Encoding: encoding, Channels: t.Channels, Rate: t.Rate, Length: t.Length, Data: file}
	if sound.Check() == nil && t.Length <= effectSeconds*t.Rate {
		return decodeTrack(t)
	}
	return sound
}

func decodeTrack(t *track.Track) audio.Sound {
	samples := make([]int16, t.Length*t.Channels)
	t.Read(samples, 0)
	return audio.Sound{Channels: t.Channels, Rate: t.Rate, Length: t.Length, Data: audio.AppendSamples(nil, samples)}
}

// to16Bits rounds a sample that fills 32 bits.
func to16Bits(sample int32) int16 { return int16(min((int64(sample)+1<<15)>>16, 1<<15-1)) }
