package fs

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"
)

func withExactNames(disk Folder) Folder { return exactFolder{disk} }

// unixErrno gives the Unix twin of those of Windows's errors that have a status of their own.
func unixErrno(errno syscall.Errno) syscall.Errno {
	switch errno {
	case windows.ERROR_DISK_FULL, windows.ERROR_HANDLE_DISK_FULL, windows.ERROR_DISK_QUOTA_EXCEEDED:
		return syscall.ENOSPC
	case windows.ERROR_WRITE_PROTECT:
		return syscall.EROFS
	case windows.ERROR_ALREADY_EXISTS, windows.ERROR_FILE_EXISTS:
		return syscall.EEXIST
	case windows.ERROR_FILENAME_EXCED_RANGE:
		return syscall.ENAMETOOLONG
	}
	return errno
}

// Remove goes by the whole path where a folder's handle won't do, as under older versions
// of Wine. That error comes only once the name has been found inside the folder.
func (d diskFolder) Remove(name string) error {
	err := d.Root.Remove(name)
	if errors.Is(err, windows.ERROR_INVALID_FUNCTION) {
		return os.Remove(filepath.Join(d.Name(), name))
	}
	return err
}

// RemoveAll is only ever given a file or an empty folder.
func (d diskFolder) RemoveAll(name string) error {
	if d.Root.RemoveAll(name) == nil {
		return nil
	}
	return d.Remove(name)
}
