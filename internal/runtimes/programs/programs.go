// Package programs packs a player and its plugins into one small file, and unpacks them where a game is played.
//
// Each of the three has its own copy of Go, go-plugin and gRPC, which is most of its size. So they are one
// tar archive in one Zstandard stream, whose window is wide enough to find in each program what the last one had.
package programs

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/zstd"
)

const (
	window = 32 << 20
	// inventoryFile lists what was unpacked into a folder. It is written last.
	inventoryFile = "inventory.txt"
)

// ErrDamaged means that what is being unpacked is not what Pack wrote.
var ErrDamaged = errors.New("the packed programs are damaged")

// Pack writes some files as one. The same files always give the same bytes.
func Pack(destination io.Writer, paths []string) error {
	compressor, err := zstd.NewWriter(destination, zstd.WithWindowSize(window), zstd.WithEncoderLevel(zstd.SpeedBestCompression))
	if err != nil {
		return err
	}
	archive := tar.NewWriter(compressor)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if err := archive.WriteHeader(&tar.Header{Name: filepath.Base(path), Size: int64(len(data)), Mode: 0o700}); err != nil {
			return err
		}
		if _, err := archive.Write(data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressor.Close())
}

// AreIn reports whether Unpack has filled a folder, and nothing has since been removed from it or cut short.
func AreIn(folder string) bool {
	listed, err := os.ReadFile(filepath.Join(folder, inventoryFile))
	return err == nil && len(listed) > 0 && bytes.Equal(listed, inventory(folder))
}

func inventory(folder string) (text []byte) {
	entries, _ := os.ReadDir(folder) // what can't be listed is missing
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && entry.Name() != inventoryFile {
			text = fmt.Appendf(text, "%s %d\n", entry.Name(), info.Size())
		}
	}
	return text
}

// Unpack makes a folder of what Pack wrote. The folder appears whole or not at all, however many games start at once.
func Unpack(source io.Reader, folder string) error {
	if err := os.MkdirAll(filepath.Dir(folder), 0o700); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(filepath.Dir(folder), ".draft-")
	if err != nil {
		return err
	}
	defer remove(draft)
	if err := extract(source, draft); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(draft, inventoryFile), inventory(draft), 0o600); err != nil {
		return err
	}
	if os.Rename(draft, folder) == nil || AreIn(folder) {
		return nil
	}
	// What is in the way has been damaged.
	if err = errors.Join(remove(folder), os.Rename(draft, folder)); AreIn(folder) {
		return nil
	}
	return err
}

// remove removes a folder of files. RemoveAll would fail under older versions of Wine.
func remove(folder string) error {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		_ = os.Remove(filepath.Join(folder, entry.Name())) // whatever stays keeps the folder from going
	}
	return os.Remove(folder)
}

func extract(source io.Reader, folder string) error {
	decompressor, err := zstd.NewReader(source, zstd.WithDecoderLowmem(false))
	if err != nil {
		return err
	}
	defer decompressor.Close()
	stream := blamingReader{decompressor}
	archive := tar.NewReader(stream)
	for {
		header, err := archive.Next()
		if err == io.EOF {
			_, err = io.Copy(io.Discard, stream) // the checksum is at the very end
			return err
		} else if err != nil {
			return errors.Join(ErrDamaged, err)
		}
		file, err := os.OpenFile(filepath.Join(folder, filepath.Base(header.Name)), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o700)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, archive)
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
}

// A blamingReader marks its errors as ErrDamaged, which tells them from those of a full disk.
type blamingReader struct{ io.Reader }

func (r blamingReader) Read(buffer []byte) (int, error) {
	count, err := r.Reader.Read(buffer)
	if err != nil && err != io.EOF {
		err = fmt.Errorf("%w: %v", ErrDamaged, err)
	}
	return count, err
}
