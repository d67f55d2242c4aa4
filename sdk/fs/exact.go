package fs

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"syscall"
)

// An exactFolder gives a game Linux's names on a disk that folds case and reserves some, as Windows's do.
//
// A name stays as it is wherever it can, so players know their saves, and a folder copied from Linux opens. It is
// escaped only if the disk would refuse it, or would take it for another that is there: "Save" beside "save".
type exactFolder struct{ disk Folder }

// errNotFolder is ENOTDIR, which on Windows would also pass for fs.ErrNotExist.
var errNotFolder error = notFolderError{}

type notFolderError struct{}

func (notFolderError) Error() string        { return "not a folder" }
func (notFolderError) Is(target error) bool { return target == syscall.ENOTDIR }

// locate gives the path on the disk that a game's path has, or would get if it were made now.
func (e exactFolder) locate(name string) (onDisk string, err error) {
	if name == "." {
		return name, nil
	}
	folder, err := e.locate(path.Dir(name))
	if err != nil {
		return "", err
	}
	if info, err := e.disk.Stat(folder); err == nil && !info.IsDir() {
		return "", errNotFolder
	}
	base := path.Base(name)
	plain, escaped := path.Join(folder, base), path.Join(folder, escapeName(base))
	if isTemp(base) {
		return plain, nil
	}
	if _, err := e.disk.Lstat(escaped); err == nil || !isPlainName(base) {
		return escaped, nil
	}
	if _, err := e.disk.Lstat(plain); errors.Is(err, fs.ErrNotExist) {
		return plain, nil
	}
	// Something answers to the name, and only the listing tells whether it is spelled so.
	entries, err := e.disk.ReadDir(folder)
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == base }) {
		return plain, nil
	}
	return escaped, err
}

// at calls use with where a path is on the disk.
func at[T any](e exactFolder, name string, use func(onDisk string) (T, error)) (result T, err error) {
	if name, err = e.locate(name); err != nil {
		return result, err
	}
	return use(name)
}

func (e exactFolder) change(name string, use func(onDisk string) error) error {
	_, err := at(e, name, func(onDisk string) (struct{}, error) { return struct{}{}, use(onDisk) })
	return err
}

func (e exactFolder) changeBoth(oldName, newName string, use func(oldName, newName string) error) error {
	return e.change(oldName, func(from string) error { return e.change(newName, func(to string) error { return use(from, to) }) })
}

func (e exactFolder) Stat(name string) (fs.FileInfo, error)  { return at(e, name, e.disk.Stat) }
func (e exactFolder) Lstat(name string) (fs.FileInfo, error) { return at(e, name, e.disk.Lstat) }
func (e exactFolder) Link(oldName, newName string) error {
	return e.changeBoth(oldName, newName, e.disk.Link)
}
func (e exactFolder) Rename(oldName, newName string) error {
	return e.changeBoth(oldName, newName, e.disk.Rename)
}
func (e exactFolder) Remove(name string) error    { return e.change(name, e.disk.Remove) }
func (e exactFolder) RemoveAll(name string) error { return e.change(name, e.disk.RemoveAll) }
func (e exactFolder) Sync(name string) error      { return e.change(name, e.disk.Sync) }

func (e exactFolder) OpenFile(name string, flag int, mode fs.FileMode) (File, error) {
	return at(e, name, func(onDisk string) (File, error) { return e.disk.OpenFile(onDisk, flag, mode) })
}

func (e exactFolder) MkdirAll(name string, mode fs.FileMode) error {
	return e.change(name, func(onDisk string) error { return e.disk.MkdirAll(onDisk, mode) })
}

func (e exactFolder) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := at(e, name, e.disk.ReadDir)
	for i, entry := range entries {
		entries[i] = unescapedEntry{entry}
	}
	return entries, err
}

type unescapedEntry struct{ fs.DirEntry }

func (u unescapedEntry) Name() string { return unescapeName(u.DirEntry.Name()) }
