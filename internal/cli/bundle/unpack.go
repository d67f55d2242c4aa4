package bundle

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"github.com/prometeu-go/prometeu/internal/runtimes"
	"github.com/prometeu-go/prometeu/internal/runtimes/programs"
	"github.com/prometeu-go/prometeu/internal/userdir"
	"github.com/prometeu-go/prometeu/sdk/cart"
)

// TryCaches calls use with the folder that bundles unpack into. If use fails there, as in a home folder
// that is full, read-only or forbids programs, it is called again with a spare folder.
func TryCaches(use func(cache string) error) error {
	var failures []error
	for _, find := range []func() (string, error){userdir.Cache, userdir.SpareCache} {
		cache, err := find()
		if err == nil {
			err = use(filepath.Join(cache, "bundles"))
		}
		if err == nil || errors.Is(err, ErrDamaged) || errors.Is(err, ErrNotCarried) {
			return err
		}
		failures = append(failures, err)
	}
	return fmt.Errorf("there is nowhere to unpack this game's programs; XDG_CACHE_HOME can name a folder: %w", errors.Join(failures...))
}

// UnpackPrograms gives the folder, under a cache folder, that has the player and its plugins. It makes that unless it is there already.
func (b *Bundle) UnpackPrograms(cache string) (folder string, err error) {
	member, err := b.member(runtimes.ProgramsFile)
	if err != nil {
		return "", damaged(err)
	}
	if folder = filepath.Join(cache, member.Comment); programs.AreIn(folder) {
		return folder, nil
	}
	source, err := member.Open()
	if err != nil {
		return "", damaged(err)
	}
	defer source.Close()
	if err = programs.Unpack(source, folder); errors.Is(err, programs.ErrDamaged) {
		return "", damaged(err)
	}
	return folder, err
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
	return path, cart.ReplaceFile(path, 0o700, func(destination io.Writer) error { return b.Copy(name, destination) })
}

// Copy writes out a carried file.
func (b *Bundle) Copy(name string, destination io.Writer) error {
	member, err := b.member(name)
	if err != nil {
		return err
	}
	source, err := member.Open()
	if err != nil {
		return damaged(err)
	}
	defer source.Close()
	if _, err = io.Copy(destination, source); errors.Is(err, zip.ErrChecksum) {
		return damaged(err)
	}
	return err
}
