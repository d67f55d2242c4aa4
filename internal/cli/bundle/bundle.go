// Package bundle makes and reads the one executable that plays one game.
//
// A bundle is a launcher with a zip archive after it, which the system's loader ignores. The archive has the
// cartridge, which is read in place, and what must exist by itself to be used: the packed player, and the
// carried contracts and plugins. Each of those is unpacked when it is first wanted, into a folder named by its hash.
package bundle

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/prometeu-go/prometeu/sdk/cart"
)

const (
	// mark is the archive's comment, and so the last bytes of a bundle. It
	// ends in the version, which is always that of the programs in the bundle.
	mark          = markStart + "2"
	markStart     = "prometeu bundle, format "
	cartridgeName = "game" + cart.Extension
)

const (
	// Contracts is a folder with a file for each domain beyond the five, and Plugins one with a package for each carried plugin.
	Contracts = "contracts"
	Plugins   = "plugins"
	// Choices is the author's flags, as a config.Layer in JSON.
	Choices = "choices.json"
	// Rewind is an empty file, which is there if players may rewind.
	Rewind = "options/rewind"
)

// PathVariable is the environment variable by which the launcher tells the player where the bundle is.
const PathVariable = "PROMETEU_BUNDLE"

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
	if _, err := file.ReadAt(ending, info.Size()-int64(len(mark))); err != nil || !strings.HasPrefix(string(ending), markStart) {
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

func (b *Bundle) member(name string) (*zip.File, error) {
	for _, member := range b.archive.File {
		if member.Name == name {
			return member, nil
		}
	}
	return nil, fmt.Errorf("%s %w", name, ErrNotCarried)
}

func damaged(err error) error { return fmt.Errorf("%w (%v)", ErrDamaged, err) }
