package importer

import (
	"io/fs"
	"syscall"
	"time"
)

// stampOf gives what changes whenever a file's bytes do, or zero. Unlike the time of modification, a program can't set
// the time of the last change. One that is too recent for a coarse clock to tell from the next is not trusted.
func stampOf(info fs.FileInfo) stamp {
	status, isFile := info.Sys().(*syscall.Stat_t)
	if !isFile || status.Ctim.Sec <= 1 || time.Since(time.Unix(status.Ctim.Unix())) < 2*time.Second {
		return stamp{}
	}
	return stamp{int64(status.Ino), status.Size, status.Mtim.Nano(), status.Ctim.Nano()}
}
