package codec

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"sync"

	"github.com/mewkiz/flac"

	"github.com/prometeu-go/prometeu/sdk/audio"
)

func decodeFLAC(file []byte, _ warner) (sound audio.Sound, err error) {
	defer func() {
		// The library indexes by what a frame says before it checks the frame's CRC.
		if recover() != nil {
			err = errors.New("it is damaged")
		}
	}()
	stream, err := flac.New(bytes.NewReader(file))
	if err != nil {
		return sound, flacError(err)
	}
	info := stream.Info
	sound = audio.Sound{Channels: int(info.NChannels), Rate: int(info.SampleRate)}
	if info.BitsPerSample > 24 {
		return sound, fmt.Errorf("it has %d bits a sample; save it with 24 or fewer", info.BitsPerSample)
	}
	if sound.Rate == 24000 || sound.Rate == 176400 {
		defer muteStandardLog()()
	}
	// A length of zero is unknown. A known one is where to stop, since a tag may follow.
	for info.NSamples == 0 || uint64(sound.Length) < info.NSamples {
		if err := checkDecodedSize(max(sound.Length, int(min(info.NSamples, maxDecodedBytes))), sound.Channels); err != nil {
			return sound, err
		}
		frame, err := stream.ParseNext()
		if err == io.EOF && info.NSamples == 0 {
			break
		}
		if err != nil {
			return sound, flacError(err)
		}
		if len(frame.Subframes) != sound.Channels {
			return sound, errors.New("it is damaged: its channels change")
		}
		for i := range int(frame.BlockSize) {
			for _, channel := range frame.Subframes {
				sound.Data = le.AppendUint16(sound.Data, uint16(to16Bits(channel.Samples[i]<<(32-info.BitsPerSample))))
			}
		}
		sound.Length += int(frame.BlockSize)
	}
	return mixDown(sound, flacSpeakers[sound.Channels]), nil
}

func flacError(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("it is cut short")
	}
	return fmt.Errorf("it is damaged (%w)", err)
}

// standardLog guards the output of package log, so that parallel imports don't restore each other's muted one.
var standardLog sync.Mutex

// muteStandardLog hides the plea for test files that the library logs, at two rates, for every frame.
func muteStandardLog() (restore func()) {
	standardLog.Lock()
	output := log.Writer()
	log.SetOutput(io.Discard)
	return func() {
		log.SetOutput(output)
		standardLog.Unlock()
	}
}
