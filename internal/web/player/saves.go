package player

import (
	"io"
	iofs "io/fs"
	"os"
	"path"
	"strings"

	"github.com/prometeu-go/prometeu/sdk/fs"
)

// A keyStore is one game's part of the browser's storage. A key is a file's path, or a folder's with a slash at its end.
type keyStore interface {
	all() map[string][]byte
	// put fails with syscall.ENOSPC if the storage is full, and with fs.ErrPermission if it is blocked.
	put(key string, data []byte) error
	remove(key string)
}

// A storedFolder is a game's saves in memory, each of them also kept in a keyStore.
//
// The fs domain writes a file under a temporary name and then renames it. So a save is stored whole, at
// that rename, and if it can't be, the rename fails: the old save stays, and the game gets the status.
type storedFolder struct {
	fs.MemoryFolder
	store keyStore
}

func loadFolder(store keyStore) *storedFolder {
	f := &storedFolder{store: store}
	for key, data := range store.all() {
		// Any script of the site can write keys. One that fits no save is left where it is.
		name, isFolder := strings.CutSuffix(key, "/")
		if !isSave(name) {
			continue
		}
		if isFolder {
			_ = f.MemoryFolder.MkdirAll(name, 0)
		} else if f.MemoryFolder.MkdirAll(path.Dir(name), 0) == nil {
			if file, err := f.OpenFile(name, os.O_CREATE, 0); err == nil {
				_, _ = file.WriteAt(data, 0) // memory can't fail
			}
		}
	}
	return f
}

// isSave tells a game's own path from a temporary one.
func isSave(name string) bool {
	clean, isLegal := fs.CleanPath(name)
	return isLegal && clean == name
}

func (f *storedFolder) MkdirAll(name string, mode iofs.FileMode) error {
	for folder := name; folder != "."; folder = path.Dir(folder) {
		if err := f.store.put(folder+"/", nil); err != nil {
			return err
		}
	}
	return f.MemoryFolder.MkdirAll(name, mode)
}

func (f *storedFolder) Rename(oldName, newName string) error {
	if isSave(newName) {
		data, err := f.readFile(oldName)
		if err == nil {
			err = f.store.put(newName, data)
		}
		if err != nil {
			return err
		}
	}
	return f.forget(oldName, f.MemoryFolder.Rename(oldName, newName))
}

func (f *storedFolder) Remove(name string) error { return f.forget(name, f.MemoryFolder.Remove(name)) }

// forget takes a name out of the store, unless the error says that it is still in memory.
func (f *storedFolder) forget(name string, err error) error {
	if err == nil && isSave(name) {
		f.store.remove(name)
		f.store.remove(name + "/")
	}
	return err
}

func (f *storedFolder) readFile(name string) ([]byte, error) {
	file, err := f.OpenFile(name, os.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.NewSectionReader(file, 0, fs.MaxBytes))
}
