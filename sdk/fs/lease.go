package fs

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
)

// A Lease is a console's claim on a save folder, for as long as the game runs. It tells the console's
// temporary files, which a crashed plugin's successor needs, from those that a dead console left.
// Any number of consoles may hold one on the same folder.
type Lease struct {
	console string
	root    *os.Root
	folder  *os.File // its lock goes with the process, however that ends
}

// Claim makes a save folder, if need be, and clears it of dead consoles' temporary files.
func Claim(folder string) (*Lease, error) {
	if err := makeDurably(folder); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	var id [7]byte
	rand.Read(id[:])
	l := &Lease{console: hex.EncodeToString(id[:]), root: root}
	if l.folder, err = root.Open("."); err != nil {
		root.Close()
		return nil, err
	}
	l.announce()
	l.sweep()
	return l, nil
}

// Console returns the id to give to every fs plugin of this run, as Session.Console.
func (l *Lease) Console() string { return l.console }

// Release removes the files that the game never closed. Call it once the fs plugin has ended.
func (l *Lease) Release() {
	l.sweep()
	l.folder.Close()
	l.root.Close()
}

// sweep does what it can. Whatever it leaves is harmless, and the next one tries again.
func (l *Lease) sweep() {
	_ = fs.WalkDir(l.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && isTemp(entry.Name()) {
			if owner := consoleOf(entry.Name()); owner == l.console || l.abandoned(owner, entry) {
				_ = diskFolder{l.root}.Remove(name)
			}
		}
		return nil
	})
}

// isStale stands in for the lock on systems that have none.
func isStale(temp fs.DirEntry) bool {
	info, err := temp.Info()
	return err == nil && time.Since(info.ModTime()) > 7*24*time.Hour
}

// makeDurably makes a folder whose name will survive a power cut, as the saves in it must.
func makeDurably(folder string) error {
	parent := filepath.Dir(folder)
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) || parent == folder {
		return err
	}
	if err := makeDurably(parent); err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(parent)
	if err != nil {
		return err
	}
	defer root.Close()
	return syncFolder(root, ".")
}

func syncFolder(root *os.Root, name string) error {
	if runtime.GOOS == "windows" { // which has no such call
		return nil
	}
	folder, err := root.Open(name)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := folder.Sync(); !errors.Is(err, syscall.EINVAL) { // nor have some network disks
		return err
	}
	return nil
}
