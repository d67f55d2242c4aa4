package audio

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/prometeu-go/prometeu/sdk/audio/internal/lossless"
	"github.com/prometeu-go/prometeu/sdk/audio/internal/mp3"
	"github.com/prometeu-go/prometeu/sdk/audio/internal/track"
	"github.com/prometeu-go/prometeu/sdk/audio/internal/vorbis"
)

// An Encoding says what a Sound's data is.
type Encoding uint8

const (
	PCM      Encoding = iota // interleaved little-endian 16-bit samples
	Vorbis                   // an Ogg Vorbis file
	MP3                      // an MP3 file
	Lossless                 // samples packed by internal/lossless, in a payload of version 2
)

const (
	soundMagic      = "PSND"
	soundVersion    = 2
	soundHeaderSize = 16
	minRate         = 1000
	maxRate         = 384000
	maxLength       = 1 << 30
)

// A Sound is the payload of a sound asset.
type Sound struct {
	Encoding Encoding
	Channels int
	Rate     int // samples a second
	Length   int // samples a channel
	Data     []byte
	// A looping voice repeats from LoopEnd to LoopStart. Both are 0 for the whole sound.
	LoopStart, LoopEnd int
}

// EncodePCM returns the payload of a sound with these interleaved samples.
func EncodePCM(rate, channels int, samples []int16) []byte {
	return Sound{Channels: channels, Rate: rate, Length: len(samples) / channels, Data: AppendSamples(nil, samples)}.Encode()
}

// AppendSamples appends samples as little-endian bytes, as captures, PCM and most devices have them.
func AppendSamples(data []byte, samples []int16) []byte { return append(data, memoryOf(samples)...) }

// memoryOf is little-endian, on the machines that the VM needs.
func memoryOf(samples []int16) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(samples))), 2*len(samples))
}

// Encode returns the sound as a payload.
func (s Sound) Encode() []byte {
	payload := append(make([]byte, 0, soundHeaderSize+len(s.Data)), soundMagic...)
	// Whatever a plugin of the first release can play keeps its version.
	version := byte(1)
	if s.Encoding > MP3 || s.LoopEnd > 0 {
		version = soundVersion
	}
	payload = append(payload, version, byte(s.Encoding), byte(s.Channels), byteOf(s.LoopEnd > 0))
	payload = le.AppendUint32(payload, uint32(s.Rate))
	payload = le.AppendUint32(payload, uint32(s.Length))
	if s.LoopEnd > 0 {
		payload = le.AppendUint32(le.AppendUint32(payload, uint32(s.LoopStart)), uint32(s.LoopEnd))
	}
	return append(payload, s.Data...)
}

// DecodeSound reads a payload's header, in constant time. The sound's data is part of the payload.
func DecodeSound(payload []byte) (Sound, error) {
	if len(payload) < soundHeaderSize || string(payload[:4]) != soundMagic {
		return Sound{}, errors.New("it isn't a sound")
	}
	if payload[4] < 1 || payload[4] > soundVersion {
		return Sound{}, fmt.Errorf("it is a sound of version %d, and this console reads up to %d", payload[4], soundVersion)
	}
	s := Sound{
		Encoding: Encoding(payload[5]),
		Channels: int(payload[6]),
		Rate:     int(le.Uint32(payload[8:])),
		Length:   int(le.Uint32(payload[12:])),
		Data:     payload[soundHeaderSize:],
	}
	if hasLoop := payload[4] > 1 && payload[7] != 0; hasLoop && len(s.Data) >= 8 {
		s.LoopStart, s.LoopEnd, s.Data = int(le.Uint32(s.Data)), int(le.Uint32(s.Data[4:])), s.Data[8:]
	}
	return s, s.Check()
}

// ContractVersionOf gives the oldest version of the contract that can read a payload.
func ContractVersionOf(payload []byte) int {
	if len(payload) < soundHeaderSize || string(payload[:4]) != soundMagic {
		return 1
	}
	return int(payload[4])
}

// Check reports why the console can't play the sound, or nil.
func (s Sound) Check() error {
	switch {
	case s.Encoding > Lossless:
		return fmt.Errorf("its encoding, %d, is unknown", s.Encoding)
	case s.Channels != 1 && s.Channels != 2:
		return fmt.Errorf("it has %d channels; save it as mono or stereo", s.Channels)
	case s.Rate < minRate || s.Rate > maxRate:
		return fmt.Errorf("its rate, %d Hz, is outside %d to %d", s.Rate, minRate, maxRate)
	case s.Length < 1:
		return errors.New("it has no samples")
	case s.Length > maxLength:
		return fmt.Errorf("it is past the limit of %d samples", maxLength)
	case s.LoopEnd > s.Length || s.LoopStart > 0 && s.LoopStart >= s.LoopEnd:
		return errors.New("its loop doesn't lie within it")
	case s.Encoding == PCM && len(s.Data) != 2*s.Channels*s.Length:
		return fmt.Errorf("it has %d bytes for %d samples", len(s.Data), s.Length)
	}
	return nil
}

// A Reader gives any part of a sound, decoding only that part. It is for one goroutine.
type Reader struct {
	sound Sound
	track *track.Track
}

// NewReader opens a sound that has passed Check. It fails if compressed data is damaged.
func NewReader(sound Sound) (*Reader, error) {
	r := &Reader{sound: sound}
	var err error
	switch sound.Encoding {
	case PCM:
		return r, nil
	case Vorbis:
		r.track, err = vorbis.Open(sound.Data, false)
	case Lossless:
		r.track, err = lossless.Open(sound.Data, sound.Channels, sound.Length)
	default:
		r.track, err = mp3.Open(sound.Data)
	}
	if err != nil {
		return nil, err
	}
	if r.track.Channels != sound.Channels || r.track.Length != sound.Length {
		return nil, errors.New("its data doesn't match its header")
	}
	return r, nil
}

// Read fills out with interleaved samples from a position on. They must lie within the sound.
func (r *Reader) Read(out []int16, position int) {
	if r.track != nil {
		r.track.Read(out, position)
		return
	}
	copy(memoryOf(out), r.sound.Data[2*r.sound.Channels*position:][:2*len(out)])
}
