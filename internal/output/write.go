package output

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/prometeu-go/prometeu/sdk/cart"
)

// IsStream tells whether a path is a device, a pipe or standard output, which is written to and never replaced.
func IsStream(path string) bool {
	target := locate(path)
	return target.isDevice() || target.isDescriptor
}

// Write puts what write produces at a path that passed Check. It follows links, and an old file stands until the new one is whole.
func Write(path string, permissions fs.FileMode, write func(io.Writer) error) error {
	if !IsStream(path) {
		return cart.ReplaceFile(locate(path).path, permissions, write)
	}
	stream, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return errors.Join(write(stream), stream.Close())
}

// WriteBytes is Write for an ordinary file whose contents are at hand.
func WriteBytes(path string, contents []byte) error {
	return Write(path, 0o666, func(file io.Writer) error {
		_, err := file.Write(contents)
		return err
	})
}

// WriteCartridge writes one file if the path ends in .pmc or is a file or a stream already, and else a folder.
func WriteCartridge(cartridge *cart.Cartridge, path string) error {
	target := locate(path)
	if strings.EqualFold(filepath.Ext(path), cart.Extension) || target.info != nil && !target.info.IsDir() {
		return Write(path, 0o666, func(file io.Writer) error { return cart.WriteArchive(cartridge, file) })
	}
	return cart.Write(cartridge, target.path)
}
