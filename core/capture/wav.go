package capture

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/prometeu-go/prometeu/core/session"
)

// A WAV is a file of 48 kHz, 16-bit stereo sound.
type WAV struct {
	everyFrame
	file *File
	size int64
}

// CreateWAV starts a WAV file. Until Close its header says "length unknown", so it plays even if the console is killed.
func CreateWAV(path string) (*WAV, error) {
	file, err := Create(path)
	if err != nil {
		return nil, err
	}
	_, err = file.Write(wavHeader(math.MaxUint32))
	return &WAV{file: file}, err
}

func wavHeader(size int64) []byte {
	const rate, channels, bytesPerSample, pcm, formatSize, afterRIFF = 48000, 2, 2, 1, 16, 36
	le := binary.LittleEndian
	header := le.AppendUint32([]byte("RIFF"), uint32(min(size+afterRIFF, math.MaxUint32)))
	header = le.AppendUint32(append(header, "WAVEfmt "...), formatSize)
	header = le.AppendUint16(le.AppendUint16(header, pcm), channels)
	header = le.AppendUint32(le.AppendUint32(header, rate), rate*channels*bytesPerSample)
	header = le.AppendUint16(le.AppendUint16(header, channels*bytesPerSample), 8*bytesPerSample)
	return le.AppendUint32(append(header, "data"...), uint32(min(size, math.MaxUint32)))
}

// Observe appends a frame's samples.
func (w *WAV) Observe(sound session.Capture) error {
	_, _ = w.file.Write(sound.Data) // Close reports it
	w.size += int64(len(sound.Data))
	return nil
}

// Flush writes out the samples so far.
func (w *WAV) Flush() { _ = w.file.Flush() } // Close reports it

// Close fills in the length, unless the file is a pipe.
func (w *WAV) Close() error {
	var err error
	if info, _ := w.file.file.Stat(); info != nil && info.Mode().IsRegular() && !w.file.isShared && w.file.Flush() == nil {
		_, err = w.file.file.WriteAt(wavHeader(w.size), 0)
	}
	return errors.Join(err, w.file.Close())
}
