package fs

import (
	"io"
	"io/fs"
	"os"
)

// A Folder is where a Store keeps a game's files. Its methods are those of os.Root, on clean paths with
// slashes, and their errors are the system's: fs.ErrNotExist, syscall.ENOTDIR, syscall.ENOSPC and so on.
type Folder interface {
	Stat(name string) (fs.FileInfo, error)
	Lstat(name string) (fs.FileInfo, error)
	ReadDir(name string) ([]fs.DirEntry, error)
	// OpenFile opens a file that is there, or with os.O_CREATE makes one that is not.
	OpenFile(name string, flag int, mode fs.FileMode) (File, error)
	MkdirAll(name string, mode fs.FileMode) error
	Link(oldName, newName string) error
	Rename(oldName, newName string) error
	Remove(name string) error
	RemoveAll(name string) error
	// Sync makes the names in a folder survive a power cut.
	Sync(name string) error
}

// A File is an open file of a Folder.
type File interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
	Stat() (fs.FileInfo, error)
	Sync() error
}

// A diskFolder is a Folder that no path can leave.
type diskFolder struct{ *os.Root }

func (d diskFolder) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(d.FS(), name) }
func (d diskFolder) Sync(name string) error                     { return syncFolder(d.Root, name) }

func (d diskFolder) OpenFile(name string, flag int, mode fs.FileMode) (File, error) {
	file, err := d.Root.OpenFile(name, flag, mode)
	if err != nil {
		return nil, err // a nil *os.File would make a File that isn't nil
	}
	return file, nil
}
