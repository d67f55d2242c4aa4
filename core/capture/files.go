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
	// isShared marks standard output or error, which others write to as well.
	isShared bool
}

// Create makes a file, and its folders.
func Create(path string) (*File, error) {
	// To open /dev/stdout again would empty the file that it is redirected to, and then write over the game's own lines.
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		for _, stream := range []*os.File{os.Stdout, os.Stderr} {
			if streamInfo, _ := stream.Stat(); os.SameFile(info, streamInfo) {
				return &File{bufio.NewWriterSize(stream, 64<<10), stream, true}, nil
			}
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if err != nil {
		return nil, err
	}
	return &File{bufio.NewWriterSize(file, 64<<10), file, false}, nil
}

// Close flushes and closes the file.
func (f *File) Close() error {
	if f.isShared {
		return f.Flush()
	}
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
