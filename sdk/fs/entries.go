package fs

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"
)

// stat treats a path through a file as one that leads nowhere.
func (s *Store) stat(name string) (fs.FileInfo, error) {
	info, err := s.root.Stat(name)
	if errors.Is(err, syscall.ENOTDIR) {
		return nil, fs.ErrNotExist
	}
	return info, err
}

func (s *Store) fileSize(name string) (int64, error) {
	info, err := s.stat(name)
	switch {
	case err != nil:
		return 0, err
	case info.IsDir():
		return 0, failure(StatusBadPath)
	case !info.Mode().IsRegular(): // opening a pipe would block
		return 0, failure(StatusDenied)
	}
	return info.Size(), nil
}

// Exists reports whether there is a file or a folder at a path.
func (s *Store) Exists(name string) (FsStatus, bool) {
	name, err := s.beginAt(name)
	if err == nil {
		_, err = s.stat(name)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return StatusOk, false
	}
	return statusOf(err), err == nil
}

// Size returns a file's size.
func (s *Store) Size(name string) (FsStatus, int64) {
	name, err := s.beginAt(name)
	if err != nil {
		return statusOf(err), 0
	}
	size, err := s.fileSize(name)
	return statusOf(err), size
}

// List returns the names in a folder, a line each.
func (s *Store) List(name string) (FsStatus, string) {
	if err := s.begin(); err != nil {
		return statusOf(err), ""
	}
	name, legal := CleanPath(name)
	if !legal {
		return StatusBadPath, ""
	}
	entries, err := s.readFolder(name)
	if err != nil {
		return statusOf(err), ""
	}
	var names []string
	for _, entry := range entries {
		// A name that the game could not open is of no use to it, and might hold a line break.
		if _, legal := CleanPath(entry.Name()); legal && entry.IsDir() {
			names = append(names, entry.Name()+"/")
		} else if legal {
			names = append(names, entry.Name())
		}
	}
	slices.Sort(names)
	return StatusOk, strings.Join(names, "\n")
}

func (s *Store) readFolder(name string) ([]fs.DirEntry, error) {
	if info, err := s.stat(name); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, failure(StatusBadPath)
	}
	return s.root.ReadDir(name)
}

// Delete removes a file or an empty folder.
func (s *Store) Delete(name string) FsStatus {
	name, err := s.beginAt(name)
	if err != nil {
		return statusOf(err)
	}
	s.Serial++
	grave := s.tempBeside(name, s.Serial)
	if _, err := s.root.Lstat(grave); err != nil {
		if err := s.bury(name, grave); err != nil {
			return statusOf(err)
		}
	}
	s.Trash = append(s.Trash, grave)
	s.noteUnlinked(name)
	return fullOrIo(s.root.Sync(path.Dir(name)))
}

func (s *Store) bury(name, grave string) error {
	info, err := s.stat(name)
	if err != nil {
		return err
	}
	if info.IsDir() {
		if entries, err := s.readFolder(name); err != nil || len(entries) > 0 {
			return failure(StatusDenied)
		}
	}
	err = s.root.Rename(name, grave)
	if statusOf(err) == StatusFull { // making room matters more than a repeat's status
		err = s.root.Remove(name)
	}
	if err == nil {
		s.usage.add(info, -1)
	}
	return err
}
