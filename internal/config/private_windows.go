package config

import (
	"io/fs"
	"os"
)

func commonTempDir() string { return os.TempDir() }

// isPrivate trusts Windows, where each user has a temporary folder of their own.
func isPrivate(fs.FileInfo) bool { return true }
