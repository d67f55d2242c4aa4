package fs

import (
	"io/fs"
	"strconv"

	"golang.org/x/sys/unix"
)

// A live console holds a shared lock on one byte of the folder itself, at the offset that its id
// spells. That needs no lock file, and the kernel drops it when the console dies.
func byteLock(console string, kind int16) *unix.Flock_t {
	offset, _ := strconv.ParseInt(console, 16, 57) // no console holds the lock of a stray name
	return &unix.Flock_t{Type: kind, Start: max(offset, 0), Len: 1}
}

func (l *Lease) announce() {
	// On a disk without locks, asking about one fails as well, and files are judged by their age.
	_ = unix.FcntlFlock(l.folder.Fd(), unix.F_OFD_SETLK, byteLock(l.console, unix.F_RDLCK))
}

func (l *Lease) abandoned(owner string, temp fs.DirEntry) bool {
	lock := byteLock(owner, unix.F_WRLCK)
	if unix.FcntlFlock(l.folder.Fd(), unix.F_OFD_GETLK, lock) != nil {
		return isStale(temp)
	}
	return lock.Type == unix.F_UNLCK
}
