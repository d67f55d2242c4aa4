// Package tree finds and ends what a plugin can leave behind: processes and files.
package tree

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

// RemoveFolder removes a folder, even if a plugin made parts of it unreadable.
func RemoveFolder(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	// The walk visits a folder before it lists it. What still fails shows in the second removal.
	var paths []string
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		paths = append(paths, path)
		return nil
	})
	if runtime.GOOS == "windows" { // older versions of Wine lack the call that RemoveAll makes
		for _, path := range slices.Backward(paths) {
			_ = os.Remove(path)
		}
	}
	return os.RemoveAll(dir)
}
