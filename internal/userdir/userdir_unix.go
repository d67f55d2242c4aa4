//go:build unix

package userdir

import (
	"io/fs"
	"os"
	"strconv"
	"syscall"
)

func usualPlace(_, underHome string) string { return underHome }

func userSuffix() string { return "-" + strconv.Itoa(os.Getuid()) }

// commonTempDir passes over TMPDIR, which differs between shells and may be too long for a socket.
func commonTempDir() string { return "/tmp" }

func isPrivate(info fs.FileInfo) bool {
	return info.Mode().Perm()&0o077 == 0 && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}
