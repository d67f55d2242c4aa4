package fs

import (
	"errors"
	"io/fs"
	"syscall"
)

// A failure is a status as an error.
type failure FsStatus

func (f failure) Error() string { return FsStatus(f).String() }

// statusOf is the one place where an error becomes a status.
func statusOf(err error) FsStatus {
	var status failure
	var errno syscall.Errno
	switch {
	case err == nil:
		return StatusOk
	case errors.As(err, &status):
		return FsStatus(status)
	case errors.Is(err, fs.ErrNotExist):
		return StatusNotFound
	case errors.Is(err, fs.ErrPermission):
		return StatusDenied
	case !errors.As(err, &errno): // errNotFolder, or os.Root's own refusal of a link that leads outside
		return StatusBadPath
	}
	switch unixErrno(errno) {
	case syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG:
		return StatusFull
	case syscall.EROFS:
		return StatusDenied
	case syscall.ENOTDIR, syscall.EISDIR, syscall.EEXIST, syscall.ELOOP, syscall.ENAMETOOLONG:
		return StatusBadPath
	case syscall.EMFILE, syscall.ENFILE:
		return StatusTooManyOpen
	}
	return StatusIo
}
