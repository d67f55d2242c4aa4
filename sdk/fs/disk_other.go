//go:build !windows

package fs

import "syscall"

func withExactNames(disk Folder) Folder { return disk }

func unixErrno(errno syscall.Errno) syscall.Errno { return errno }
