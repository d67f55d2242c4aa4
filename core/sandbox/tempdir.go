package sandbox

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"github.com/prometeu-go/prometeu/core/sandbox/internal/guardian"
	"github.com/prometeu-go/prometeu/core/sandbox/internal/tree"
)

// A Unix socket's whole path must fit in about a hundred bytes.
const longestTempRoot = 60

// TempDir makes a private folder with a path short enough for sockets. On
// Linux it goes when this process does, even by SIGKILL.
func TempDir() (string, error) {
	root, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	if len(root) > longestTempRoot && filepath.Separator == '/' {
		root = "/tmp"
	}
	dir := filepath.Join(root, "prometeu-"+rand.Text()[:10])
	// The guardian hears first, so that there is no moment in which a kill leaves the folder.
	if err := guardian.Watch(guardian.Folder(dir)); err != nil {
		return "", err
	}
	if err := os.Mkdir(dir, 0o700); err != nil {
		guardian.Forget(guardian.Folder(dir))
		return "", err
	}
	return dir, nil
}

// RemoveTempDir removes a folder that TempDir made, or one inside it, whatever a plugin left there.
func RemoveTempDir(dir string) error {
	defer guardian.Forget(guardian.Folder(dir))
	return tree.RemoveFolder(dir)
}
