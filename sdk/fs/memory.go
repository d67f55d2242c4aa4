package fs

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A MemoryFolder is a Folder that lasts as long as its value. It is for one goroutine at a time, and its zero value is empty.
type MemoryFolder struct{ top node }

// A node is a file or a folder. Several names may lead to one file, as hard links do.
type node struct {
	isFile   bool
	data     []byte
	children map[string]*node
}

func (m *MemoryFolder) find(name string) (*node, error) {
	if name == "." {
		return &m.top, nil
	}
	parent, base, err := m.findParent(name)
	if err != nil {
		return nil, err
	}
	if found := parent.children[base]; found != nil {
		return found, nil
	}
	return nil, fs.ErrNotExist
}

func (m *MemoryFolder) findParent(name string) (parent *node, base string, err error) {
	if parent, err = m.find(path.Dir(name)); err == nil && parent.isFile {
		err = errNotFolder
	}
	return parent, path.Base(name), err
}

// place gives a node a name. It replaces a file only if told to, and never a folder.
func (m *MemoryFolder) place(name string, n *node, replace bool) error {
	parent, base, err := m.findParent(name)
	if err != nil {
		return err
	}
	if old := parent.children[base]; old != nil && (!replace || !old.isFile) {
		return syscall.EEXIST
	}
	if parent.children == nil {
		parent.children = map[string]*node{}
	}
	parent.children[base] = n
	return nil
}

// Stat implements Folder.
func (m *MemoryFolder) Stat(name string) (fs.FileInfo, error) {
	found, err := m.find(name)
	if err != nil {
		return nil, err
	}
	return memoryFile{found, path.Base(name)}, nil
}

// Lstat implements Folder. There are no symbolic links.
func (m *MemoryFolder) Lstat(name string) (fs.FileInfo, error) { return m.Stat(name) }

// ReadDir implements Folder.
func (m *MemoryFolder) ReadDir(name string) (entries []fs.DirEntry, err error) {
	folder, err := m.find(name)
	if err != nil {
		return nil, err
	}
	for _, base := range slices.Sorted(maps.Keys(folder.children)) {
		entries = append(entries, fs.FileInfoToDirEntry(memoryFile{folder.children[base], base}))
	}
	return entries, nil
}

// OpenFile implements Folder.
func (m *MemoryFolder) OpenFile(name string, flag int, _ fs.FileMode) (File, error) {
	if flag&os.O_CREATE != 0 {
		if err := m.place(name, &node{isFile: true}, false); err != nil {
			return nil, err
		}
	}
	found, err := m.find(name)
	if err != nil {
		return nil, err
	}
	return memoryFile{found, path.Base(name)}, nil
}

// MkdirAll implements Folder.
func (m *MemoryFolder) MkdirAll(name string, _ fs.FileMode) error {
	folder := "."
	for part := range strings.SplitSeq(name, "/") {
		folder = path.Join(folder, part)
		if found, err := m.find(folder); err == nil && !found.isFile {
			continue
		}
		if err := m.place(folder, &node{}, false); err != nil {
			return err
		}
	}
	return nil
}

// Link implements Folder.
func (m *MemoryFolder) Link(oldName, newName string) error {
	found, err := m.find(oldName)
	if err != nil {
		return err
	}
	return m.place(newName, found, false)
}

// Rename implements Folder.
func (m *MemoryFolder) Rename(oldName, newName string) error {
	found, err := m.find(oldName)
	if err == nil {
		err = m.place(newName, found, true)
	}
	if err != nil {
		return err
	}
	return m.RemoveAll(oldName)
}

// Remove implements Folder.
func (m *MemoryFolder) Remove(name string) error {
	found, err := m.find(name)
	if err != nil {
		return err
	}
	if len(found.children) > 0 {
		return syscall.ENOTEMPTY
	}
	return m.RemoveAll(name)
}

// RemoveAll implements Folder.
func (m *MemoryFolder) RemoveAll(name string) error {
	if parent, base, err := m.findParent(name); err == nil {
		delete(parent.children, base)
	}
	return nil
}

// Sync implements Folder, and has nothing to do.
func (m *MemoryFolder) Sync(string) error { return nil }

// A memoryFile is a node under one of its names. It is both the File and the fs.FileInfo.
type memoryFile struct {
	*node
	name string
}

func (f memoryFile) ReadAt(buffer []byte, offset int64) (int, error) {
	return bytes.NewReader(f.data).ReadAt(buffer, offset)
}

func (f memoryFile) WriteAt(data []byte, offset int64) (int, error) {
	f.data = append(f.data, make([]byte, max(0, int(offset)+len(data)-len(f.data)))...)
	return copy(f.data[offset:], data), nil
}

func (f memoryFile) Mode() fs.FileMode {
	if f.isFile {
		return 0o666
	}
	return fs.ModeDir | 0o777
}

func (f memoryFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f memoryFile) Sync() error                { return nil }
func (f memoryFile) Close() error               { return nil }
func (f memoryFile) Name() string               { return f.name }
func (f memoryFile) Size() int64                { return int64(len(f.data)) }
func (f memoryFile) ModTime() time.Time         { return time.Time{} }
func (f memoryFile) IsDir() bool                { return !f.isFile }
func (f memoryFile) Sys() any                   { return nil }
