// Package codec turns the sound files that people have into the payloads of sound assets.
//
// WAV, FLAC and short effects in any format become 16-bit samples at the file's own rate. A long Ogg
// Vorbis or MP3 track is only checked and indexed: it stays compressed, and is decoded as it plays.
package codec

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/audio/internal/mp3"
	"github.com/prometeu-go/prometeu/sdk/audio/internal/track"
	"github.com/prometeu-go/prometeu/sdk/audio/internal/vorbis"
)

// Extensions lists how the names of sound files end, in lower case.
var Extensions = []string{".wav", ".wave", ".ogg", ".oga", ".mp3", ".flac"}

const (
	// A sound up to this long is decoded at once, so that playing it costs no decoder.
	effectSeconds = 3
	// No more than this can be resident.
	maxDecodedBytes = 512 << 20
)

// Import returns the payload for a file, whose format it tells from the content.
// An error names the format and the cause; the caller adds the file's name.
func Import(file []byte) ([]byte, error) {
	for mp3.TagSize(file) > 0 { // which taggers put before any format, pictures and all
		file = file[mp3.TagSize(file):]
	}
	format, err := detect(file)
	if err != nil {
		return nil, err
	}
	sound, err := format.decode(file)
	if err == nil {
		err = sound.Check()
	}
	if err != nil {
		return nil, fmt.Errorf("can't use this %s file: %w", format.name, err)
	}
	return sound.Encode(), nil
}

type format struct {
	name   string
	decode func(file []byte) (audio.Sound, error)
}

func detect(file []byte) (format, error) {
	startsWith := func(magic string) bool { return bytes.HasPrefix(file, []byte(magic)) }
	switch {
	case startsWith("RIFF"), startsWith("RF64"):
		return format{"WAV", decodeWAV}, nil
	case startsWith("fLaC"):
		return format{"FLAC", decodeFLAC}, nil
	case startsWith("OggS"):
		return format{"Ogg", decodeOgg}, nil
	case mp3.Detect(file):
		return format{"MP3", decodeMP3}, nil
	case startsWith("RIFX"), startsWith("FORM"):
		return format{}, errors.New("the file is big-endian WAV or AIFF; save it as plain WAV")
	case len(file) == 0:
		return format{}, errors.New("the file is empty, or cut short before its sound")
	case startsWith("version https://git-lfs"):
		return format{}, errors.New("the file is a Git LFS pointer; run `git lfs pull` to get the sound")
	}
	return format{}, errors.New("the file isn't WAV, Ogg Vorbis, MP3 or FLAC; save it as one of those")
}

func decodeOgg(file []byte) (audio.Sound, error) {
	t, err := vorbis.Open(file, true)
	if err != nil {
		return audio.Sound{}, err
	}
	return fromTrack(t, audio.Vorbis, file), nil
}

func decodeMP3(file []byte) (audio.Sound, error) {
	t, err := mp3.Open(file)
	if err != nil {
		return audio.Sound{}, err
	}
	return fromTrack(t, audio.MP3, file), nil
}

func fromTrack(t *track.Track, encoding audio.Encoding, file []byte) audio.Sound {
	sound := audio.Sound{Encoding: encoding, Channels: t.Channels, Rate: t.Rate, Length: t.Length, Data: file}
	if sound.Check() == nil && t.Length <= effectSeconds*t.Rate {
		samples := make([]int16, t.Length*t.Channels)
		t.Read(samples, 0)
		sound.Encoding, sound.Data = audio.PCM, audio.AppendSamples(nil, samples)
	}
	return sound
}

// to16Bits rounds a sample that fills 32 bits.
func to16Bits(sample int32) int16 { return int16(min((int64(sample)+1<<15)>>16, 1<<15-1)) }
