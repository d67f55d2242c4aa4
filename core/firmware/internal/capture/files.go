// Package capture writes what a game showed and played to files. Plugins only
// hand over pixels and samples, so none of them needs the right to write.
package capture

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/zeebo/xxh3"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// A File is buffered output that keeps its first error for Close.
type File struct {
	*bufio.Writer
	file *os.File
}

// Create makes a file, and its folders.
func Create(path string) (*File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if err != nil {
		return nil, err
	}
	return &File{bufio.NewWriterSize(file, 64<<10), file}, nil
}

// Close flushes and closes the file.
func (f *File) Close() error {
	return cmp.Or(f.Flush(), f.file.Close())
}

// WriteFile makes a file of what write produces.
func WriteFile(path string, write func(io.Writer) error) error {
	file, err := Create(path)
	if err != nil {
		return err
	}
	return cmp.Or(write(file), file.Close())
}

// WritePNG saves a frame.
func WritePNG(path string, frame *gfx.Frame) error {
	return WriteFile(path, func(out io.Writer) error { return png.Encode(out, frame.ToRGBA()) })
}

// Hash is the 64-bit XXH3 of a frame's RGB565 pixels.
func Hash(pixels []byte) uint64 { return xxh3.Hash(pixels) }

// WriteHash writes a frame's line of a --hashes file.
func WriteHash(out io.Writer, frame int64, hash uint64) { fmt.Fprintf(out, "%d %016x\n", frame, hash) }

// A WAV is a file of 48 kHz, 16-bit stereo sound.
type WAV struct {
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

// Add appends samples.
func (w *WAV) Add(samples []byte) {
	_, _ = w.file.Write(samples) // Close reports it
	w.size += int64(len(samples))
}

// Close fills in the length, unless the file is a pipe.
func (w *WAV) Close() error {
	var err error
	if info, _ := w.file.file.Stat(); info != nil && info.Mode().IsRegular() && w.file.Flush() == nil {
		_, err = w.file.file.WriteAt(wavHeader(w.size), 0)
	}
	return errors.Join(err, w.file.Close())
}
