//go:build unix

package output

import (
	"io/fs"
	"syscall"
)

func hasOtherNames(info fs.FileInfo) bool {
	status, known := info.Sys().(*syscall.Stat_t)
	return known && status.Nlink > 1
}
