// Package capture observes a session, and writes what it showed, played and was told to files.
//
// Hashes, a WAV, a Clip and the LastFrame are given each frame's pixels or samples. A Recorder notes what
// a game learns of the world, a Player gives it that again, and a Trace holds one domain's traffic. Plugins
// only hand over pixels and samples, so none of them needs the right to write.
package capture

import (
	"bufio"
	"cmp"
	"io"
	"os"
	"path/filepath"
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
