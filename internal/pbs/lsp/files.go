package lsp

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing/fstest"
	"time"
)

// trusted is how long what was read from the disk is used again, unless the editor says that a file has changed.
const trusted = time.Second

// A disk is a folder of which each thing is read once.
type disk struct {
	fs.FS
	readAt  time.Time
	infos   remembered[fs.FileInfo]
	texts   remembered[[]byte]
	folders remembered[[]fs.DirEntry]
}

func newDisk(folder string) *disk {
	return &disk{os.DirFS(folder), time.Now(), remembered[fs.FileInfo]{}, remembered[[]byte]{}, remembered[[]fs.DirEntry]{}}
}

type remembered[T any] map[string]T

func (known remembered[T]) get(files fs.FS, name string, read func(fs.FS, string) (T, error)) (value T, err error) {
	value, isKnown := known[name]
	if !isKnown {
		if value, err = read(files, name); err == nil {
			known[name] = value
		}
	}
	return value, err
}

// overlay is a disk with some files' text replaced, or added. The compiler reads it only through these three methods.
type overlay struct {
	*disk
	unsaved fstest.MapFS
}

func (o overlay) Stat(name string) (fs.FileInfo, error) {
	if o.unsaved[name] != nil {
		return o.unsaved.Stat(name)
	}
	return o.infos.get(o.FS, name, fs.Stat)
}

func (o overlay) ReadFile(name string) ([]byte, error) {
	if file := o.unsaved[name]; file != nil {
		return file.Data, nil
	}
	return o.texts.get(o.FS, name, fs.ReadFile)
}

func (o overlay) ReadDir(name string) ([]fs.DirEntry, error) {
	unsaved, _ := o.unsaved.ReadDir(name) // most folders have none
	entries, err := o.folders.get(o.FS, name, fs.ReadDir)
	if len(unsaved) == 0 {
		return entries, err
	}
	entries = append(unsaved, entries...)
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() }), nil
}
