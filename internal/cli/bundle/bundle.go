// Package bundle makes and reads the one executable that plays one game.
//
// A bundle is the prometeu command with a zip archive after it, which the
// system's loader ignores. The archive has the cartridge and the files that must
// exist by themselves to be used, the plugins that are separate programs above
// all. Each of those is unpacked when it is first wanted, into a folder named by
// its hash. The archive is stored uncompressed and read in place, so a bundle
// starts as fast as the command does, and so do the plugins that re-execute it.
package bundle

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/prometeu-go/prometeu/sdk/cart"
)

const (
	// mark is the archive's comment, and so the last bytes of a bundle. It
	// carries the version, which is always that of the command in front of it.
	mark          = "prometeu bundle, format 1"
	cartridgeName = "game" + cart.Extension
)

var (
	// ErrDamaged means that the executable is a bundle, but not a whole one.
	ErrDamaged = errors.New("this bundle is damaged; get a fresh copy")
	// ErrNotCarried means that the bundle has no such file.
	ErrNotCarried = errors.New("is not in this bundle")
)

// Bundle is an open bundle.
type Bundle struct {
	file    *os.File
	archive *zip.Reader
}

// Open returns the bundle that an executable is, or nil if it is none.
func Open(executable string) (*Bundle, error) {
	file, err := os.Open(executable)
	if err != nil {
		return nil, err
	}
	archive, err := openArchive(file)
	if archive == nil {
		file.Close()
		return nil, err
	}
	return &Bundle{file, archive}, nil
}

func openArchive(file *os.File) (*zip.Reader, error) {
	info, err := file.Stat()
	if err != nil || info.Size() < int64(len(mark)) {
		return nil, err
	}
	ending := make([]byte, len(mark))
	if _, err := file.ReadAt(ending, info.Size()-int64(len(mark))); err != nil || string(ending) != mark {
		return nil, err
	}
	archive, err := zip.NewReader(file, info.Size())
	if err != nil {
		return nil, damaged(err)
	}
	return archive, nil
}

// Close closes the executable.
func (b *Bundle) Close() error { return b.file.Close() }

// Cartridge reads the game.
func (b *Bundle) Cartridge() (*cart.Cartridge, error) {
	member, err := b.member(cartridgeName)
	if err != nil {
		return nil, damaged(err)
	}
	offset, err := member.DataOffset()
	if err != nil {
		return nil, damaged(err)
	}
	size := int64(member.UncompressedSize64)
	cartridge, err := cart.ReadArchive(io.NewSectionReader(b.file, offset, size), size)
	if err != nil {
		return nil, damaged(err)
	}
	return cartridge, nil
}

// List names the files that are carried in a folder of the bundle.
func (b *Bundle) List(folder string) []string {
	var names []string
	for _, member := range b.archive.File {
		if name, inside := strings.CutPrefix(member.Name, folder+"/"); inside {
			names = append(names, name)
		}
	}
	return names
}

// Unpack gives the path of a carried file under a cache folder, and writes it
// there unless it is there already.
func (b *Bundle) Unpack(name, cache string) (string, error) {
	member, err := b.member(name)
	if err != nil {
		return "", err
	}
	path := filepath.Join(cache, member.Comment, filepath.Base(name))
	if info, err := os.Stat(path); err == nil && uint64(info.Size()) == member.UncompressedSize64 {
		return path, nil
	}
	// A child forked meanwhile would hold the file open for writing, and the
	// system then refuses to execute it.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return path, cart.ReplaceFile(path, 0o700, func(destination io.Writer) error {
		source, err := member.Open()
		if err != nil {
			return damaged(err)
		}
		defer source.Close()
		if _, err = io.Copy(destination, source); errors.Is(err, zip.ErrChecksum) {
			return damaged(err)
		}
		return err
	})
}

func (b *Bundle) member(name string) (*zip.File, error) {
	for _, member := range b.archive.File {
		if member.Name == name {
			return member, nil
		}
	}
	return nil, fmt.Errorf("%s %w", name, ErrNotCarried)
}

func damaged(err error) error { return fmt.Errorf("%w (%v)", ErrDamaged, err) }
