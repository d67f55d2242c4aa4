package fs

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
)

// Open opens a file to read it as it is now, or to write its replacement.
func (s *Store) Open(name string, mode FsMode) (FsStatus, int64) {
	name, err := s.beginAt(name)
	h := &handle{Handle: s.Serial + 1, Mode: mode, Path: name, Temp: s.tempBeside(name, s.Serial+1)}
	switch {
	case err != nil:
	case len(s.Handles) == MaxOpen:
		err = failure(StatusTooManyOpen)
	case mode == FsModeRead:
		err = s.openToRead(h)
	case mode == FsModeWrite:
		err = s.openToWrite(h)
	default:
		err = failure(StatusDenied)
	}
	if err != nil {
		return statusOf(err), 0
	}
	s.Serial, s.Handles = h.Handle, append(s.Handles, h)
	return StatusOk, h.Handle
}

func (s *Store) openToRead(h *handle) error {
	if _, err := s.fileSize(h.Path); err != nil {
		return err
	}
	_ = s.root.Remove(h.Temp) // left by this same call, if it was sent before
	if s.root.Link(h.Path, h.Temp) != nil {
		h.Temp = "" // a disk that is full, read-only or without links can still be read
	}
	err := s.reopen(h)
	if err != nil && h.Temp != "" {
		_ = s.root.Remove(h.Temp)
	}
	return err
}

func (s *Store) openToWrite(h *handle) error {
	mode := fs.FileMode(0o666)
	old, err := s.root.Stat(h.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = s.makeFolders(h.Path)
	case err == nil:
		if mode = old.Mode().Perm(); old.IsDir() {
			err = failure(StatusBadPath)
		} else if !old.Mode().IsRegular() || mode&0o200 == 0 {
			err = failure(StatusDenied)
		}
	}
	if err != nil {
		return err
	}
	_ = s.root.Remove(h.Temp) // never truncated: it could be a reader's link to a save
	h.file, err = s.root.OpenFile(h.Temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	return err
}

// makeFolders makes the folders of a new file, if the quota has room for them and the file.
func (s *Store) makeFolders(name string) error {
	missing := 0
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if _, err := s.root.Lstat(folder); err == nil {
			break
		}
		missing++
	}
	if !s.hasRoom(0, missing+1) {
		return failure(StatusFull)
	}
	if missing == 0 {
		return nil
	}
	if err := s.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		s.usage = usage{}
		return err
	}
	s.usage.entries += missing
	return nil
}

func (s *Store) reopen(h *handle) (err error) {
	if h.file != nil {
		return nil
	}
	flag := os.O_RDONLY
	if h.Mode == FsModeWrite {
		flag = os.O_WRONLY
	}
	h.file, err = s.root.OpenFile(cmp.Or(h.Temp, h.Path), flag, 0)
	return err
}

// beginWith starts a call about an open file.
func (s *Store) beginWith(number int64) (*handle, error) {
	index := slices.IndexFunc(s.Handles, func(h *handle) bool { return h.Handle == number })
	if index < 0 {
		return nil, failure(StatusBadHandle)
	}
	return s.Handles[index], s.begin()
}

func (s *Store) beginTransfer(number int64, mode FsMode, offset int64) (*handle, error) {
	h, err := s.beginWith(number)
	switch {
	case err != nil:
		return nil, err
	case h.Mode != mode:
		return nil, failure(StatusDenied)
	case offset < 0:
		return nil, failure(StatusBadRange)
	}
	return h, nil
}

// Read reads up to limit bytes. They are valid until the next call.
func (s *Store) Read(number, offset, limit int64) (FsStatus, []byte, bool) {
	h, err := s.beginTransfer(number, FsModeRead, offset)
	if err == nil && limit < 0 {
		err = failure(StatusBadRange)
	}
	if err != nil {
		return statusOf(err), nil, false
	}
	if s.reopen(h) != nil {
		return StatusIo, nil, false
	}
	info, err := h.file.Stat()
	if err != nil {
		return StatusIo, nil, false
	}
	size := info.Size()
	if offset >= size {
		return StatusEof, nil, true
	}
	count := min(limit, size-offset)
	s.buffer = slices.Grow(s.buffer[:0], int(count))[:count]
	if _, err := h.file.ReadAt(s.buffer, offset); err != nil {
		return StatusIo, nil, false
	}
	return StatusOk, s.buffer, offset+count == size
}

// Write writes to the temporary file. After a failure that file can never replace the save.
func (s *Store) Write(number, offset int64, data []byte) (FsStatus, int64) {
	h, err := s.beginTransfer(number, FsModeWrite, offset)
	if err != nil {
		return statusOf(err), 0
	}
	if h.Failure == StatusOk && len(data) > 0 {
		h.Failure = fullOrIo(s.write(h, offset, data))
	}
	if h.Failure != StatusOk {
		return h.Failure, 0
	}
	return StatusOk, int64(len(data))
}

func (s *Store) write(h *handle, offset int64, data []byte) error {
	size := max(h.Size, min(offset, MaxBytes)+int64(len(data)))
	if size > MaxBytes || size > h.Size && !s.canGrow(h, size) {
		return failure(StatusFull)
	}
	if err := s.reopen(h); err != nil {
		return err
	}
	h.Size = size
	_, err := h.file.WriteAt(data, offset)
	return err
}

// fullOrIo is the status of work on a temporary file, whose name and absence mean nothing to the game.
func fullOrIo(err error) FsStatus {
	if status := statusOf(err); status == StatusOk || status == StatusFull {
		return status
	}
	return StatusIo
}

// Close ends a handle and, for a file that was written without fault, puts it in place.
func (s *Store) Close(number int64) FsStatus {
	h, err := s.beginWith(number)
	if err != nil {
		return statusOf(err)
	}
	s.Handles = slices.DeleteFunc(s.Handles, func(other *handle) bool { return other == h })
	status := h.Failure
	if h.Mode == FsModeWrite && status == StatusOk {
		if status = s.commit(h); status == StatusOk {
			h.Temp = ""
		}
	}
	h.closeFile()
	if h.Temp != "" {
		s.Trash = append(s.Trash, h.Temp)
	}
	return status
}

func (s *Store) commit(h *handle) FsStatus {
	oldSize, err := s.fileSize(h.Path)
	isNew := errors.Is(err, fs.ErrNotExist)
	switch {
	case err != nil && !isNew:
		return statusOf(err)
	case isNew && !s.hasRoom(0, 1):
		return StatusFull
	}
	switch err := s.reopen(h); {
	case errors.Is(err, fs.ErrNotExist) && !isNew:
		// Only a restored handle is reopened. Its file has gone into place: this call was sent before.
	case err != nil:
		return fullOrIo(err)
	default:
		if err := s.replace(h); err != nil {
			return fullOrIo(err)
		}
		if s.usage.bytes += h.Size - oldSize; isNew {
			s.usage.entries++
		}
	}
	s.noteUnlinked(h.Path)
	return fullOrIo(s.syncFolders(h.Path))
}

func (s *Store) replace(h *handle) error {
	if err := h.file.Sync(); err != nil {
		return err
	}
	h.closeFile()
	// Some of Windows's disks replace no file that is open, under any name. A reader with a link of its own opens that again.
	for _, reader := range s.Handles {
		if reader.Mode == FsModeRead && reader.Temp != "" && runtime.GOOS == "windows" {
			reader.closeFile()
		}
	}
	return s.root.Rename(h.Temp, h.Path)
}

// syncFolders makes a file's name durable, and the names of the folders above it, which may be new.
func (s *Store) syncFolders(name string) error {
	for range strings.Count(name, "/") + 1 {
		name = path.Dir(name)
		if err := s.root.Sync(name); err != nil {
			return err
		}
	}
	return nil
}
