package userdir

import (
	"io/fs"
	"os"
	"path/filepath"
)

// usualPlace is in AppData, unless the folder that Unix would use is there: the first release used those on Windows too.
func usualPlace(variable, asOnUnix string) string {
	if variable == "XDG_CACHE_HOME" {
		return filepath.Join(os.Getenv("LOCALAPPDATA"), "prometeu")
	}
	if _, err := os.Stat(asOnUnix); err == nil {
		return asOnUnix
	}
	return filepath.Join(os.Getenv("APPDATA"), "prometeu")
}

// commonTempDir is the user's own even where TEMP names a shared folder, since what is kept there is secret.
func commonTempDir() string {
	if local := os.Getenv("LOCALAPPDATA"); filepath.IsAbs(local) {
		return filepath.Join(local, "Temp")
	}
	return os.TempDir()
}

func userSuffix() string { return "" }

// isPrivate trusts Windows, where each user has a temporary folder of their own.
func isPrivate(fs.FileInfo) bool { return true }
