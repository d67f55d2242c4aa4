//go:build unix

package config

import (
	"io/fs"
	"os"
	"syscall"
)

// commonTempDir passes over TMPDIR, which differs between shells and may be too long for a socket.
func commonTempDir() string { return "/tmp" }

func isPrivate(info fs.FileInfo) bool {
	return info.Mode().Perm()&0o077 == 0 && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}
